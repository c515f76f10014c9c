package api_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func macOf(key []byte, content string) []byte {
	mac := hmac.New(sha256.New, key)
	mac.Write([]byte(content))
	return mac.Sum(nil)
}

func standardSignatures(got apitest.Received, secrets ...string) string {
	var signatures []string
	for _, secret := range secrets {
		key, _ := base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_")) // a wrong key gives a wrong signature
		content := got.Header.Get("webhook-id") + "." + got.Header.Get("webhook-timestamp") + "." + got.Body
		signatures = append(signatures, "v1,"+base64.StdEncoding.EncodeToString(macOf(key, content)))
	}
	return strings.Join(signatures, " ")
}

func TestSigningWithASecondProfile(t *testing.T) {
	const both = `"profile":"simple","alsoSignWith":"standard"`
	apitest.OnEachStore(t, ulak.Config{}, play(map[string]scenario{
		"from the first request to the end of the move": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			created := c.Endpoint(r.URL, `"profile":"simple"`)
			endpoint := pathOf(created)
			old := c.Patch(endpoint, `{"alsoSignWith":"standard"}`).Text("alsoSecret")
			c.Get(endpoint).Want(200, `{"alsoSignWith":"standard","alsoSecret":null}`)
			next := func(secrets ...string) apitest.Received {
				c.Publish("a")
				got := r.Next()
				equal(t, "webhook-signature", got.Header.Get("webhook-signature"), standardSignatures(got, secrets...))
				return got
			}
			next(old)
			rotated := c.As(c.Key(manage)).Post(endpoint+"/rotate-secret", `{"also":true}`).Text("secret")
			got := next(rotated, old)
			equal(t, "X-Signature", got.Header.Get("X-Signature"), hex.EncodeToString(macOf([]byte(created.Text("secret")), got.Body)))
			c.Delete(endpoint+"/previous-secret").Want(204, "")
			next(rotated)
			rotated = c.Post(endpoint+"/rotate-secret", `{"also":true}`).Text("secret")
			c.Post(endpoint+"/rotate-secret", `{"overlap":"0s"}`).Want(200, `{}`)
			next(rotated)
			c.Patch(endpoint, `{"profile":"standard"}`).Want(200, `{"alsoSignWith":null}`)
			equal(t, "X-Signature after the move", next(rotated).Header.Get("X-Signature"), "")
		},
		"a declared header replaces a default": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Post(pathOf(c.Endpoint(r.URL, `"alsoSignWith":"hummytummy"`))+"/test", "").Want(200, "")
			equal(t, "User-Agent", strings.Join(r.Next().Header.Values("User-Agent"), ","), "HummyTummy-Webhook/1")
		},
		"a poll has both": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint("", pulled, both))
			id := c.Publish("a")
			c.Get(endpoint+"/poll").Want(200, `{"data":[{"headers":{"X-Event-Id":"`+id+`","webhook-id":"`+id+`"}}]}`)
		},
		"refusals": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint(unreached, both))
			c.Patch(endpoint, `{"profile":"svix","secret":"whsec_AAECAwQFBgcICQoLDA0ODxAREhMUFRYX"}`).
				Refused(422, "profiles_clash", "webhook-signature")
			c.Patch(endpoint, `{"profile":"hummytummy","alsoSignWith":"2people"}`).Refused(422, "profiles_clash", "User-Agent")
			c.Patch(endpoint, `{"alsoSignWith":"simple"}`).Refused(422, "profiles_clash")
			c.Patch(endpoint, `{"alsoSignWith":"nope"}`).Refused(422, "unknown_profile")
			c.Patch(endpoint, `{"alsoSecret":"not base64!"}`).Refused(422, "invalid_secret", "alsoSecret")
			c.Patch(endpoint, `{"headers":{"Webhook-Id":"1"}}`).Refused(422, "reserved_header")
			c.As(c.Key(manage)).Patch(endpoint, `{"alsoSignWith":null}`).Refused(403, "permission_denied")
			c.As(c.Key(manage)).Patch(endpoint, `{"alsoSecret":null}`).Refused(403, "permission_denied")
			c.Patch(endpoint, `{"alsoSignWith":null,"headers":{"Webhook-Id":"1"}}`).Want(200, "")
			c.Patch(endpoint, `{"alsoSignWith":"standard"}`).Refused(422, "reserved_header")
			c.Patch(endpoint, `{"alsoSecret":"0123456789"}`).Refused(422, "invalid_secret", "alsoSignWith")
			c.Post(endpoint+"/rotate-secret", `{"also":true}`).Refused(422, "invalid_value", "alsoSignWith")
		},
	}))
}
