package api_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const ownSecret = "whsec_b25lIHNlY3JldCB0aGF0IGlzIGxvbmcgZW5vdWdo"

// wantSignedBy expects the Standard Webhooks signatures of just these secrets, in this order.
func wantSignedBy(t *testing.T, request apitest.Received, secrets ...string) {
	t.Helper()
	var signatures []string
	for _, secret := range secrets {
		key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_"))
		if err != nil {
			t.Fatal(err)
		}
		mac := hmac.New(sha256.New, key)
		mac.Write([]byte(request.Header.Get("Webhook-Id") + "." + request.Header.Get("Webhook-Timestamp") + "." + request.Body))
		signatures = append(signatures, "v1,"+base64.StdEncoding.EncodeToString(mac.Sum(nil)))
	}
	equal(t, "signatures", request.Header.Get("Webhook-Signature"), strings.Join(signatures, " "))
}

func wantExpiryIn(t *testing.T, rotation *apitest.Response, overlap time.Duration) {
	t.Helper()
	expiry, err := time.Parse(time.RFC3339, rotation.Text("previousSecretExpiresAt"))
	if err != nil || (time.Until(expiry)-overlap).Abs() > time.Minute {
		t.Fatalf("the overlap ends at %v (%v); want in %v", expiry, err, overlap)
	}
}

func TestSecrets(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, play(map[string]scenario{
		"secrets and header values are never shown again": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL, `"secret":" `+ownSecret+`\n"`, `"headers":{"X-Token":"hidden"}`).Want(201,
				`{"secret":"`+ownSecret+`"}`))
			delivery := c.Delivery(c.Publish("a"))
			request := r.Next()
			wantSignedBy(t, request, ownSecret)
			equal(t, "X-Token", request.Header.Get("X-Token"), "hidden")
			for _, answer := range []*apitest.Response{
				c.Get(path), c.Get("T/endpoints"), c.Get("/api/v1/endpoints"), c.Patch(path, `{}`), c.Await(delivery, `{"status":"succeeded"}`),
				c.Post(path+"/pause", ""),
			} {
				if body := answer.Want(200, "").Body; strings.Contains(body, "whsec_") || strings.Contains(body, "hidden") {
					t.Errorf("a secret shows in %s", body)
				}
			}
		},
		"both secrets sign until the overlap is ended": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL, `"secret":"`+ownSecret+`"`))
			rotation := c.Post(path+"/rotate-secret", "")
			wantExpiryIn(t, rotation, 24*time.Hour)
			wantExpiryIn(t, c.Get(path), 24*time.Hour)
			c.Post(path+"/rotate-secret", `{"overlap":"1h"}`).Refused(409, "rotation_in_progress")
			c.Publish("a")
			wantSignedBy(t, r.Next(), rotation.Text("secret"), ownSecret)
			c.Delete(path+"/previous-secret").Want(204, "")
			c.Get(path).Want(200, `{"previousSecretExpiresAt":null}`)
			c.Publish("a")
			wantSignedBy(t, r.Next(), rotation.Text("secret"))
		},
		"0s ends every older secret": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL))
			c.Post(path+"/rotate-secret", `{}`).Want(200, "")
			c.Post(path+"/rotate-secret", `{"overlap":"0s","secret":"`+ownSecret+`"}`).Want(200, `{"previousSecretExpiresAt":null}`)
			c.Publish("a")
			wantSignedBy(t, r.Next(), ownSecret)
		},
		"a rotation after an overlap has a fresh one": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL))
			second := c.Post(path+"/rotate-secret", `{"overlap":"20ms"}`).Text("secret")
			c.Await(path, `{"previousSecretExpiresAt":null}`)
			third := c.Post(path+"/rotate-secret", `{"overlap":"2h"}`)
			wantExpiryIn(t, third, 2*time.Hour)
			c.Publish("a")
			wantSignedBy(t, r.Next(), third.Text("secret"), second)
		},
		"a profile without an overlap has none unless asked": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			rotate := pathOf(c.Endpoint(r.URL, `"profile":"2people"`)) + "/rotate-secret"
			c.Post(rotate, "").Want(200, `{"previousSecretExpiresAt":null}`)
			c.Post(rotate, `{"overlap":"1h"}`).Want(200, "")
			c.Post(rotate, "").Refused(409, "rotation_in_progress")
		},
		"a bad rotation changes nothing": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			rotate := pathOf(c.Endpoint(r.URL, `"secret":"`+ownSecret+`"`)) + "/rotate-secret"
			for body, code := range map[string]string{
				`{"overlap":"-1h"}`: "invalid_value", `{"overlap":"31d"}`: "invalid_value", `{"overlap":3600}`: "invalid_value",
				`{"overlap":""}`:       "invalid_value",
				`{"secret":"whsec_!"}`: "invalid_secret", `{"secret":"` + ownSecret + `"}`: "invalid_secret",
			} {
				c.Post(rotate, body).Refused(422, code)
			}
			c.Publish("a")
			wantSignedBy(t, r.Next(), ownSecret)
		},
		"a new profile needs a secret that fits it": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL, `"profile":"simple"`))
			c.Patch(path, `{"profile":"standard-ed25519"}`).Refused(422, "invalid_secret", "standard-ed25519")
			c.Patch(path, `{"profile":"standard","secret":"`+ownSecret+`"}`).Want(200, `{"profile":"standard"}`)
		},
		"a private key's endpoint shows its public key": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL, `"profile":"standard-ed25519"`))
			before, after := c.Get(path).Text("publicKey"), c.Post(path+"/rotate-secret", "").Text("publicKey")
			if !strings.HasPrefix(before, "whpk_") || !strings.HasPrefix(after, "whpk_") || before == after {
				t.Errorf("public keys %s and %s", before, after)
			}
		},
	}))
}
