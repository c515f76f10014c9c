package sample_test

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// request is what the programs in testdata pass to a sample, and the verdict that it should get.
type request struct {
	Profile string            `json:"profile"`
	Secret  string            `json:"secret"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`

	name  string
	valid bool
}

// requestsOf has the server deliver with a profile, before and during a rotation, and adds spoiled copies.
func requestsOf(t *testing.T, server *apitest.Server, p *profile.Profile) (requests []request) {
	add := func(name string, valid bool, secret string, header http.Header, body string) {
		r := request{Profile: p.Name, Secret: cmp.Or(p.PublicKey(secret), secret), Headers: map[string]string{}, Body: body, name: name, valid: valid}
		for name, values := range header {
			r.Headers[strings.ToLower(name)] = values[0]
		}
		requests = append(requests, r)
	}
	c, receiver, recipe := server.Client(t), apitest.NewReceiver(t), p.Recipe()
	deliver := func() apitest.Received {
		c.Post("T/events", `{"type":"order.paid","data":{"s": "<b>&é İıŞğ 🎉"}}`).Want(http.StatusAccepted, "")
		return receiver.Next()
	}
	endpoint := c.Endpoint(receiver.URL, fmt.Sprintf(`"profile":%q`, p.Name))
	secret, sent := endpoint.Text("secret"), deliver()
	add("as sent", true, secret, sent.Header, sent.Body)
	add("another secret", false, p.NewSecret(), sent.Header, sent.Body)
	add("changed body", false, secret, sent.Header, sent.Body+"\n")
	add("no headers", false, secret, nil, sent.Body)
	if recipe.KeyEncoding == "base64" {
		add("unpadded secret", true, strings.TrimRight(cmp.Or(p.PublicKey(secret), secret), "="), sent.Header, sent.Body)
	}
	for _, header := range recipe.Headers {
		value := sent.Header.Get(header.Name)
		for _, spoiled := range []string{"é", "0" + value, value[:len(value)/2], strings.Repeat("9", 400)} {
			changed := maps.Clone(sent.Header)
			changed.Set(header.Name, spoiled)
			add(header.Name+" is "+spoiled, false, secret, changed, sent.Body)
		}
	}

	rotated := c.Post("T/endpoints/"+endpoint.Text("id")+"/rotate-secret", `{"overlap":"1h"}`).Text("secret")
	sent = deliver()
	add("old secret in an overlap", true, secret, sent.Header, sent.Body)
	add("new secret in an overlap", recipe.Separator != "", rotated, sent.Header, sent.Body)

	// The server cannot be made to send at another time, so these are signed here.
	signsTime := slices.ContainsFunc(recipe.Content, func(part profile.RecipePart) bool { return strings.HasPrefix(part.Value, "sent-at") })
	sign := func(age time.Duration, secret string) http.Header {
		m := profile.Message{Event: &webhook.Event{TenantID: "t", ID: "e", Type: "a"}, DeliveryID: "d", SentAt: time.Now().Add(-age)}
		header, err := p.Headers(m, []byte("{}"), []string{secret})
		check(t, err)
		return header
	}
	add("a minute old", true, secret, sign(time.Minute, secret), "{}")
	add("six minutes old", !signsTime, secret, sign(6*time.Minute, secret), "{}")
	add("from the future", !signsTime, secret, sign(-time.Hour, secret), "{}")
	if recipe.Algorithm != "ed25519" {
		zeros := cmp.Or(map[string]string{"": "\x00", "hex": "00"}[recipe.KeyEncoding], "AAAA")
		add("unset secret", false, "", sign(0, zeros), "{}") // HMAC pads a key with zeros
	}
	return requests
}
