package api_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// FuzzBody sends one body to each route that takes one. The server does not deliver, so no URL in it is ever dialled.
func FuzzBody(f *testing.F) {
	s := apitest.Serve(f, ulak.Config{})
	for _, row := range calls {
		if row.body != "" {
			f.Add(strings.ReplaceAll(row.body, "{tenant}", "a"))
		}
	}
	for _, seed := range []string{
		"", "null", "\uFEFF{}", `{"events":[null]}`, `{"events":[{"tenantId":"a","":0}]}`, `{"\ud800":1}`, `{"description":"\ud800","name":"a"}`,
		`{"headers":{"0":{}}}`, `{"retry":{"schedule":[null]}}`, `{"rateLimit":1e999}`, `{"limits":{"endpoints":1e30}}`, `{"since":null}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		c := s.Client(t)
		fill := strings.NewReplacer("{tenant}", c.Tenant, "{id}", c.Endpoint(unreached).Text("id"), "{name}", c.Tenant).Replace
		for _, route := range s.Routes(t) {
			if calls[route.ID].body == "" {
				continue
			}
			answer := c.With("Ulak-Tenant", c.Tenant).Do(route.Method, fill(route.Path), body)
			text := strings.TrimSpace(strings.TrimPrefix(body, "\uFEFF"))
			if answer.Status >= 500 || answer.Status < 300 && text != "" && !json.Valid([]byte(text)) {
				t.Errorf("%s: %d %s", route.ID, answer.Status, answer.Body)
			}
		}
	})
}

// FuzzData holds the decoder to encoding/json's view of what JSON is, and the receiver's copy to the sender's bytes.
func FuzzData(f *testing.F) {
	s := apitest.Start(f, ulak.Config{})
	for _, data := range payloads {
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if !json.Valid([]byte(data)) || data != strings.ToValidUTF8(data, "") || len(data) > 5000 {
			t.Skip("not the data of an event")
		}
		c, r := s.Client(t), apitest.NewReceiver(t)
		c.Endpoint(r.URL, `"profile":"stripe"`, oneAttempt) // its body is the bare data
		id := c.Post("T/events", `{"type":"a","data":`+data+`}`).Want(http.StatusAccepted, "").Text("id")
		equal(t, "the body", r.Next().Body, strings.TrimSpace(data))
		c.Get("T/events/"+id).Want(http.StatusOK, `{"data":`+data+`}`)
	})
}
