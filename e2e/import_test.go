package e2e

import (
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func runAgainst(t *testing.T, node *harness.Node, args ...string) string {
	t.Helper()
	status, output := harness.Run(t, append(args, "--server="+node.URL(), "--api-key="+node.Token())...)
	if status != 0 {
		t.Fatalf("ulak %s: exit %d: %s", args, status, output)
	}
	return output
}

// exported returns every record of a node with its secrets, in an order that does not depend on the store.
func exported(t *testing.T, node *harness.Node) string {
	t.Helper()
	return strings.Join(slices.Sorted(strings.Lines(runAgainst(t, node, "export", "--secrets"))), "")
}

func verifiesAsStandard(secret string, request harness.Request) bool {
	verifier, err := standardwebhooks.NewWebhook(secret)
	return err == nil && verifier.Verify(request.Body, request.Header) == nil
}

func verifiesAsHummyTummy(secret string, request harness.Request) bool {
	sent, signature, _ := strings.Cut(strings.TrimPrefix(request.Header.Get("X-HummyTummy-Signature"), "t="), ",v1=")
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(sent + "." + string(request.Body)))
	return signature == fmt.Sprintf("%x", mac.Sum(nil))
}

func TestReceiversStillVerifyAfterExportAndImport(t *testing.T) {
	t.Parallel()
	const alsoSecret = "whsec_dGhlIHNlY3JldCBvZiB0aGUgc2Vjb25kIHByb2ZpbGU="
	old, receiver, acme := harness.Start(t), harness.NewReceiver(t, nil), harness.Tenant("acme")
	old.Do(http.MethodPut, acme, `{"name":"=Acme; İzmir","limits":{"endpoints":9}}`)
	old.Do(http.MethodPut, "/api/v1/event-types/order.paid",
		`{"description":" two\r\nlines ","example":{"total": 1.10},"schema":{"type":"object"},"enforce":true,"deprecated":true}`)
	rotating := old.CreateEndpoint("acme", receiver.URL+"/rotating",
		`"headers":{"Authorization":"Bearer t"},"events":["order.*"],"rateLimit":99.125`,
		`"ordered":true,"timeout":"9s","concurrency":3,"retry":{"schedule":["1s","2m"],"maxAttempts":4},"filter":"data.total > 1",`+
			`"channels":["eu, west"]`)
	newSecret := harness.Decode[harness.Endpoint](t, old.Do(http.MethodPost, acme+"/endpoints/"+rotating.ID+"/rotate-secret", "")).Secret
	moving := old.CreateEndpoint("acme", receiver.URL+"/moving",
		`"profile":"hummytummy","alsoSignWith":"standard","alsoSecret":"`+alsoSecret+`"`)
	old.Do(http.MethodPost, acme+"/endpoints/"+old.CreateEndpoint("acme", receiver.URL+"/disabled").ID+"/disable", "")
	old.CreateEndpoint("globex", "", `"kind":"pull","description":"@home"`)
	// These change with the move, or are no settings.
	moments := regexp.MustCompile(`"(statusSince|updatedAt)":"[^"]*"`)
	view := func(node *harness.Node) string {
		return moments.ReplaceAllString(string(node.Do(http.MethodGet, "/api/v1/endpoints", "").Body), "")
	}

	for name, flags := range map[string][]string{"all.jsonl": nil, "all.csv": harness.OnPostgres(pgtest.URL(t))} {
		file, node := filepath.Join(t.TempDir(), name), harness.Start(t, flags...)
		runAgainst(t, old, "export", "--secrets", "--output="+file)
		if info, err := os.Stat(file); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Fatalf("others can read %s (error %v)", name, err)
		}
		for _, want := range []string{"Imported 2 tenants, 4 endpoints and 1 event type;", "0 updated, 7 unchanged, 0 bad"} {
			if output := runAgainst(t, node, "import", file); !strings.Contains(output, want) {
				t.Fatalf("%s: got %s, want %s", name, output, want)
			}
		}
		if before, after := exported(t, old)+view(old), exported(t, node)+view(node); after != before {
			t.Fatalf("through %s,\n%s\nbecame\n%s", name, before, after)
		}

		earlier := len(receiver.Requests())
		node.Do(http.MethodPost, acme+"/events", `{"type":"order.paid","channels":["eu, west"],"data":{"total":2}}`)
		node.AwaitSettled("acme")
		verified := map[string]bool{}
		for _, r := range receiver.Requests()[earlier:] {
			verified[r.Path] = verifiesAsStandard(rotating.Secret, r) && verifiesAsStandard(newSecret, r) &&
				r.Header.Get("Authorization") == "Bearer t" ||
				verifiesAsHummyTummy(moving.Secret, r) && verifiesAsStandard(alsoSecret, r)
		}
		if len(verified) != 2 || !verified["/rotating"] || !verified["/moving"] {
			t.Errorf("through %s, the requests verify as %v", name, verified)
		}
	}
}

func TestImportFromTheSvixAPIOfAnotherUlak(t *testing.T) {
	t.Parallel()
	const app = "/svix/api/v1/app/acme"
	old, node, receiver := harness.Start(t), harness.Start(t), harness.NewReceiver(t, nil)
	old.Do(http.MethodPost, "/svix/api/v1/event-type", `{"name":"order.paid","description":"Paid","schemas":{"1":{"type":"object"}}}`)
	old.Do(http.MethodPost, "/svix/api/v1/app", `{"name":"Acme","uid":"acme","metadata":{"plan":"gold"}}`)
	old.Do(http.MethodPost, app+"/endpoint", `{"url":"`+receiver.URL+`","uid":"main","filterTypes":["order.paid"],"rateLimit":50}`)
	old.Do(http.MethodPut, app+"/endpoint/main/headers", `{"headers":{"X-Shop":"7"}}`)
	old.Do(http.MethodPost, app+"/endpoint", `{"url":"`+receiver.URL+`","disabled":true,"channels":["eu"]}`)

	for _, want := range []string{"Imported 1 tenant, 2 endpoints and 1 event type;", "0 updated, 4 unchanged"} {
		if output := runAgainst(t, node, "import", "svix", "--svix-url="+old.URL()+"/svix",
			"--svix-token="+old.Token()); !strings.Contains(output, want) {
			t.Fatalf("got %s, want %s", output, want)
		}
	}
	if before, after := exported(t, old), exported(t, node); after != before {
		t.Fatalf("%s\nbecame\n%s", before, after)
	}
	status, output := harness.Run(t, "import", "svix", "--svix-url="+old.URL(), "--svix-token="+old.Token(),
		"--server="+node.URL(), "--api-key="+node.Token())
	if status == 0 || !strings.Contains(output, "for another Ulak is in /svix") {
		t.Errorf("without /svix it exited %d: %s", status, output)
	}
	secret := harness.Decode[struct{ Key string }](t, node.Do(http.MethodGet, app+"/endpoint/main/secret", "")).Key
	node.Do(http.MethodPost, app+"/msg", `{"eventType":"order.paid","payload":{"order":1}}`)
	if request := receiver.Await(1)[0]; !verifiesAsStandard(secret, request) || request.Header.Get("X-Shop") != "7" {
		t.Errorf("the request has the headers %v", request.Header)
	}
}
