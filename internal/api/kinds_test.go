package api_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// mailbox is a kind of destination that answers each message with the settings that it was given.
type mailbox struct{ destination.Settings }

func (mailbox) Describe() destination.Description {
	return destination.Description{
		Name:        "mailbox",
		Config:      []destination.Field{{Name: "host", Required: true, Address: true}, {Name: "box"}},
		Credentials: []destination.Field{{Name: "password", Help: "Give the box's password.", Required: true}},
	}
}

func (mailbox) Check(settings destination.Settings) error {
	if strings.Contains(settings.Config["box"], " ") {
		return &destination.FieldError{Field: "config.box", Problem: "must be one word"}
	}
	return nil
}

func (mailbox) Destination(e destination.Endpoint) (destination.Destination, error) {
	return mailbox{e.Settings}, nil
}

func (mailbox) Close() error { return nil }

func (m mailbox) Send(_ context.Context, messages []destination.Message) (results []destination.Result) {
	for range messages {
		used := m.Config["host"] + " " + m.Config["box"] + " " + strings.ToUpper(m.Credentials["password"]) // Ulak would hide it as it is
		results = append(results, destination.Result{Outcome: destination.Delivered, Response: []byte(used)})
	}
	return results
}

func TestEndpointOfARegisteredKind(t *testing.T) {
	config := ulak.Config{Destinations: []destination.Kind{mailbox{}}}
	apitest.OnEachStore(t, config, func(t *testing.T, server *apitest.Server) {
		const (
			path     = "T/endpoints/m"
			settings = `"kind":"mailbox","config":{"host":"a"},"credentials":{"password":"hunter2"}`
		)
		c := server.Client(t)
		c.Get("/api/v1/openapi.json").Want(200,
			`{"components":{"schemas":{"Endpoint":{"properties":{"kind":{"enum":["push","pull","mailbox"]}}}}}}`)
		c.Post("T/endpoints", `{"kind":"sqs"}`).Refused(422, "invalid_value", "push, pull, mailbox")
		c.Post("T/endpoints", `{"kind":"mailbox"}`).Refused(422, "invalid_value", "config.host is missing")
		c.Post("T/endpoints", `{"kind":"mailbox","config":{"host":"a"}}`).Refused(422, "invalid_value", "the box's password")
		c.Post("T/endpoints", `{"kind":"mailbox","config":{"hots":"a"}}`).Refused(422, "unknown_field", "host, box")
		c.Post("T/endpoints", `{"kind":"pull","config":{"host":"a"}}`).Refused(422, "invalid_value", "no config")
		c.Post("T/endpoints", `{`+settings+`,"url":"http://127.0.0.1/"}`).Refused(422, "invalid_value", "leave url out")
		created := c.Post("T/endpoints", `{"id":"m",`+settings+`}`).Want(201, `{"kind":"mailbox","url":"","config":{"host":"a"}}`)
		for _, shown := range []*apitest.Response{created, c.Get(path), c.Get("/api/v1/export/endpoints")} {
			if strings.Contains(shown.Body, "hunter2") {
				t.Errorf("the credentials are shown: %s", shown.Body)
			}
		}

		c.Patch(path, `{"config":{"box":"two words"}}`).Refused(422, "invalid_value", "config.box must be one word")
		c.Patch(path, `{"config":{"host":"b"}}`).Refused(422, "credentials_required", "config.host")
		c.Patch(path, `{"kind":"push"}`).Refused(422, "invalid_value", "cannot change")
		c.Patch(path, `{"config":{"box":" in "}}`).Want(200, `{"config":{"host":"a","box":"in"}}`)
		c.Post(path+"/test", `{}`).Want(200, `{"success":true,"response":"a in HUNTER2"}`)
		c.Patch(path, `{"config":{"host":"b"},"credentials":{"password":"other"}}`).Want(200, `{}`)

		link, err := url.Parse(c.Post("T/portal-links", `{}`).Want(201, `{}`).Text("url"))
		if err != nil {
			t.Fatal(err)
		}
		for _, page := range []string{"", "/endpoints/m", "/endpoints/m/edit"} {
			shown := httptest.NewRecorder()
			server.Ulak.Handler().ServeHTTP(shown, httptest.NewRequest(http.MethodGet, link.Path+page, nil))
			if shown.Code != http.StatusOK {
				t.Errorf("the portal's page %q has the status %d", page, shown.Code)
			}
		}

		exported := c.Get("/api/v1/export/endpoints?secrets=true").Body
		records := `{"records":` + exported[strings.Index(exported, "["):strings.LastIndex(exported, "]")+1] + `}`
		c.Post("/api/v1/import", records).Want(200, `{"results":[{"outcome":"unchanged"}]}`)
		c.Delete(path)
		c.Post("/api/v1/import", records).Want(200, `{"results":[{"outcome":"created"}]}`)
		c.Post(path+"/test", `{}`).Want(200, `{"success":true,"response":"b in OTHER"}`)
	})
}
