package api_test

import (
	"slices"
	"strconv"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestThePublishRate(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{Limits: ulak.Limits{PublishRate: 1}}, func(t *testing.T, s *apitest.Server) {
		const event, first = `{"type":"a","data":1}`, `"id":"first","type":"a","data":1`
		c := s.Client(t)
		// This overdraws the allowance by minutes, so nothing below depends on the machine's speed.
		c.Post(batch, batchOf(c, append(slices.Repeat([]string{`"type":"a","data":1`}, 199), first)...)).Want(202, "")
		wait := c.Post("T/events", event).Refused(429, "publish_rate_limited", "max-publish-rate", "1 events a second").Header.Get("Retry-After")
		if seconds, _ := strconv.Atoi(wait); seconds < 1 || seconds > 200 {
			t.Errorf("Retry-After is %q", wait)
		}
		c.Post("/svix/api/v1/app/"+c.Tenant+"/msg", `{"eventType":"a","payload":{}}`).Want(429, "")
		c.Post("T/events", "{"+first+"}").Want(202, `{"id":"first"}`)
		s.Client(t).Publish("a")

		c.Put("T", `{"limits":{"publishRate":0}}`).Refused(422, "invalid_value", "limits.publishRate")
		c.Put("T", `{"limits":{"publishRate":1000}}`).Want(200, `{"limits":{"publishRate":1000}}`)
		c.Publish("a")
		c.Publish("a")
		c.Get("/api/v1/export/tenants?tenantId="+c.Tenant).Want(200, `{"data":[{"publishRate":1000}]}`)
		c.Post("/api/v1/import", `{"update":true,"records":[{"record":"tenant","id":"`+c.Tenant+`","publishRate":2}]}`).
			Want(200, `{"results":[{"outcome":"updated"}]}`)
		c.Post(batch, batchOf(c, slices.Repeat([]string{`"type":"a","data":1`}, 200)...)).Want(202, "")
		c.Post("T/events", event).Refused(429, "publish_rate_limited", "2 events a second")
	})
}
