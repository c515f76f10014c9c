package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

const applicationSecret = "the-secret-that-signs-the-application's-tokens"

// documentedFlags returns the flags that the guide to moving in gives `ulak serve` for a profile.
func documentedFlags(t *testing.T, profile string) []string {
	guide, err := os.ReadFile("../docs/moving.md")
	if err != nil {
		t.Fatal(err)
	}
	command := regexp.MustCompile(`(?m)^ulak serve (--profile ` + profile + ` .*)$`).FindSubmatch(guide)
	if command == nil {
		t.Fatalf("the guide has no command for %s", profile)
	}
	return strings.Fields(strings.Replace(string(command[1]), `"$JWT_SECRET"`, applicationSecret, 1))
}

func hmacOf(key, text string) []byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write([]byte(text))
	return mac.Sum(nil)
}

func applicationToken(claims string) string {
	encode := base64.RawURLEncoding.EncodeToString
	body := fmt.Sprintf(`{"tenantId":"acme","exp":%d,%s}`, time.Now().Add(time.Hour).Unix(), claims)
	signed := encode([]byte(`{"alg":"HS256","typ":"JWT"}`)) + "." + encode([]byte(body))
	return signed + "." + encode(hmacOf(applicationSecret, signed))
}

// signedWith checks a header of the form t=TIME,v1=HEX, as both companies tell their customers to.
func signedWith(secret, header string, body []byte) bool {
	sentAt, signature, _ := strings.Cut(strings.TrimPrefix(header, "t="), ",v1=")
	return signature == hex.EncodeToString(hmacOf(secret, sentAt+"."+string(body)))
}

var internalTypes = []string{
	"user.password_reset", "user.email_verification", "auth.login", "subscription.upgrade.requested",
	"subscription.renewal.failed", "subscription.payment.succeeded", "kms.rotated", "audit.read",
}

func TestHummyTummysCustomersAfterTheMove(t *testing.T) {
	t.Parallel()
	const subscriptions = "/api/v1/webhooks/subscriptions"
	node, receiver := harness.Start(t, documentedFlags(t, "hummytummy")...), harness.NewReceiver(t, nil)
	admin := node.As(applicationToken(`"role":"ADMIN"`))
	created := admin.Do(http.MethodPost, subscriptions, `{"url":"`+receiver.URL+`","events":["*"]}`, "Origin", "https://app.example.com")
	subscription := harness.Decode[harness.Endpoint](t, created)
	if origin := created.Header.Get("Access-Control-Allow-Origin"); origin != "https://app.example.com" ||
		!strings.HasPrefix(subscription.Secret, "whs_") {
		t.Fatalf("the page's origin is allowed as %q, and it gets %+v", origin, subscription)
	}

	for _, eventType := range internalTypes {
		node.Publish("acme", eventType, `{}`)
	}
	id := node.Publish("acme", "order.created.v1", `{"total":1}`)
	node.AwaitSettled("acme")
	requests := receiver.Requests()
	want := `{"id":"` + id + `","type":"order.created.v1","tenantId":"acme","payload":{"total":1}}`
	if len(requests) != 1 || string(requests[0].Body) != want ||
		!signedWith(subscription.Secret, requests[0].Header.Get("X-HummyTummy-Signature"), requests[0].Body) {
		t.Fatalf("got %+v, want only %s, signed", requests, want)
	}

	listed := func() []harness.Endpoint {
		return harness.Decode[[]harness.Endpoint](t, admin.Do(http.MethodGet, subscriptions, ""))
	}
	before := listed()
	admin.Do(http.MethodDelete, subscriptions+"/"+subscription.ID, "")
	if len(before) != 1 || before[0].Secret != "" || len(listed()) != 0 {
		t.Fatalf("listed %+v, and after revoking %+v", before, listed())
	}
}

func Test2peoplesCustomersAfterTheMove(t *testing.T) {
	t.Parallel()
	requests := make(chan harness.Request, len(internalTypes)+1)
	receiver := httptest.NewTLSServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- harness.Request{Header: r.Header, Body: body}
	}))
	t.Cleanup(receiver.Close)
	authority := filepath.Join(t.TempDir(), "ca.pem")
	if err := os.WriteFile(authority, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: receiver.Certificate().Raw}),
		0o600); err != nil {
		t.Fatal(err)
	}
	node := harness.Start(t, append(documentedFlags(t, "2people"), "--egress-ca="+authority)...)
	manager := node.As(applicationToken(`"permissions":["webhooks:manage"]`))
	manager.Do(http.MethodPost, harness.Tenant("acme")+"/portal-links", `{}`)

	first := manager.CreateEndpoint("acme", receiver.URL)
	path := harness.Tenant("acme") + "/endpoints/" + first.ID
	second := harness.Decode[harness.Endpoint](t, manager.Do(http.MethodPost, path+"/rotate-secret", `{}`))
	manager.Do(http.MethodPost, path+"/test", `{}`)
	for _, eventType := range internalTypes {
		node.Publish("acme", eventType, `{}`)
	}
	node.AwaitSettled("acme")
	if len(requests) != cap(requests) {
		t.Fatalf("%d requests arrived, want the test and all %d events", len(requests), len(internalTypes))
	}
	test := <-requests
	signature := test.Header.Get("X-2people-Signature")
	if test.Header.Get("X-2people-Event") != "webhook.test" || !signedWith(second.Secret, signature, test.Body) {
		t.Fatalf("the test is not signed with the new secret alone: %+v", test)
	}
}
