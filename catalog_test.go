package ulak_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestAStrictCatalogRefusesUnknownTypes(t *testing.T) {
	config := ulak.Config{Catalog: " Strict ", BlockedPrefixes: []string{"secret."}}
	apitest.OnEachStore(t, config, func(t *testing.T, s *apitest.Server) {
		const code, nearest = "unknown_event_type", `the nearest is "order.paid"`
		c, r := s.Client(t), apitest.NewReceiver(t)
		c.Post("T/events", `{"type":"order.paid","data":{}}`).Refused(422, code, "add it to the catalog")
		c.Put("/api/v1/event-types/order.paid", "").Want(200, "")
		c.Post("/api/v1/import", `{"records":[{"record":"eventType","name":"order.piads","featureFlag":"beta"},
			{"record":"eventType","name":"order.sent","archived":true}]}`).Want(200, "")
		c.Publish("order.paid", `"id":"first"`)
		c.Publish("order.piads")

		c.Post("T/events", `{"type":"order.piad","data":{}}`).Refused(422, code, nearest)
		c.Post("T/events", `{"type":"order.sent","data":{}}`).Refused(422, "event_type_archived")
		item := `{"tenantId":"` + c.Tenant + `","data":{},"type":`
		c.Post("/api/v1/events/batch", `{"events":[`+item+`"order.paid"},`+item+`"order.piad"}]}`).Refused(422, code, "events[1]", nearest)
		_, err := s.Ulak.Publish(t.Context(), ulak.Event{TenantID: c.Tenant, Type: "order.piad", Data: []byte(`{}`)})
		if refusal, is := errors.AsType[*ulak.Error](err); !is || refusal.Code != code {
			t.Errorf("the library answers %v", err)
		}
		svix := c.Post("/svix/api/v1/app/"+c.Tenant+"/msg", `{"eventType":"order.piad","payload":{}}`).Want(422, "")
		want(t, "the Svix API names the nearest", strings.Contains(svix.Body, "order.paid"), true)
		c.Get("T/events").Want(200, `{"data":[{"type":"order.piads"},{"id":"first"}]}`)

		c.Post("T/events", `{"type":"secret.told","data":{}}`).Want(202, `{"blocked":true}`)
		c.Delete("/api/v1/event-types/order.paid").Want(204, "")
		c.Post("T/events", `{"type":"order.paid","data":{}}`).Refused(422, code)
		c.Publish("order.paid", `"id":"first"`)

		watcher := apitest.NewReceiver(t)
		c.Post("/api/v1/tenants/"+webhook.OperatorTenant+"/endpoints", `{"url":"`+watcher.URL+`"}`).Want(201, "")
		c.Post("T/endpoints", `{"id":"e","url":"`+r.URL+`","events":["not.there.yet"]}`).Want(201, "")
		c.Post("T/endpoints/e/test", "").Want(200, `{"success":true}`)
		c.Post("T/endpoints/e/pause", "").Want(200, "")
		want(t, "the operator hears of the pause", strings.Contains(watcher.Next().Body, webhook.EventEndpointPaused), true)
	})
}

func TestAStrictCatalogSetsAsideUntilTheTypeIsAdded(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	config := ulak.Config{DatabaseURL: url, Catalog: "strict"}
	c := apitest.Start(t, config).Client(t)
	other := apitest.Start(t, config).Client(t)
	execSQL(t, url, `SELECT ulak.publish('acme', 'order.paid', '{"order":1}', 'e1')`)
	c.Await(setAsidePath, `{"data":[{"code":"unknown_event_type"}]}`)
	row := c.Get(setAsidePath).Text("data.0.id")

	other.Post("T/events", `{"type":"order.paid","data":{}}`).Refused(422, "unknown_event_type")
	c.Put("/api/v1/event-types/order.paid", "").Want(200, "")
	other.Publish("order.paid")
	c.Post(setAsidePath+"/"+row+"/retry", "").Want(202, "")
	c.Await("/api/v1/tenants/acme/events", `{"data":[{"id":"e1"}]}`)
}
