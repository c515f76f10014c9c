package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func publishTotal(c apitest.Client, total string, deliveries int) string {
	return c.Post("T/events", `{"type":"a","data":{"total":`+total+`}}`).Want(202, fmt.Sprintf(`{"deliveryCount":%d}`, deliveries)).Text("id")
}

func replayMissing(c apitest.Client, endpoint string, total int) {
	replay := c.Post(endpoint+"/replay", `{"which":"missing"}`).Want(202, fmt.Sprintf(`{"total":%d}`, total))
	c.Await("T/replays/"+replay.Text("id"), fmt.Sprintf(`{"status":"completed","done":%d}`, total))
}

func TestChannelsAndFilters(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{BlockedPrefixes: []string{"auth."}}, play(map[string]scenario{
		"an endpoint with channels needs one of them": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL, `"id":"all"`)
			c.Endpoint(r.URL, `"id":"some"`, `"channels":[" eu","us","eu"]`).Want(201, `{"channels":["eu","us"]}`)
			const skipped = `{"endpoints":[{"reason":null},{"status":"skipped","reason":"no_shared_channel"}]}`
			c.Get("T/events/"+c.Publish("a")).Want(200, skipped)
			other := c.Publish("a", `"channels":["EU","asia"]`)
			c.Post("/api/v1/events/batch", `{"events":[{"tenantId":"`+c.Tenant+`","type":"a","data":1,"channels":["asia","us"]}]}`).
				Want(202, `{"data":[{"deliveryCount":2}]}`)

			c.Patch("T/endpoints/some", `{"channels":["asia"]}`).Want(200, "")
			c.Get("T/events/"+other).Want(200, skipped).Want(200, `{"channels":["EU","asia"]}`)
			replayMissing(c, "T/endpoints/some", 1)
		},
		"channels are limited, and part of what a key stands for": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			eleven := `"channels":["a"` + strings.Repeat(`,"a"`, 10) + `]`
			c.Post("T/events", `{"type":"a","data":1,`+eleven+`}`).Refused(422, "limit_exceeded", "10 channels")
			c.Post("T/endpoints", `{"kind":"pull",`+eleven+`}`).Refused(422, "limit_exceeded", "10 channels")
			c.Post("T/events", `{"type":"a","data":1,"channels":["`+strings.Repeat("x", 129)+`"]}`).Refused(422, "limit_exceeded", "128")
			keyed := c.With("Idempotency-Key", "k")
			equal(t, "the repeat's id", keyed.Publish("a", `"channels":["eu"]`), keyed.Publish("a", `"channels":["eu"]`))
			keyed.Post("T/events", `{"type":"a","data":{},"channels":["us"]}`).Refused(409, "idempotency_key_reused")
		},
		"only a plain false skips an event": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint(r.URL, `"filter":"data.total > 9007199254740992"`))
			c.Patch(endpoint, `{"filter":"total > 1"}`).Refused(422, "invalid_filter", "column 1", "total")
			c.Get("T/events/"+publishTotal(c, "9007199254740993", 1)).Want(200, `{"endpoints":[{"filterFailed":null}]}`)
			c.Get("T/events/"+publishTotal(c, "9007199254740992", 0)).Want(200, `{"endpoints":[{"reason":"filtered_out"}]}`)
			c.Get("T/events/"+publishTotal(c, `"text"`, 1)).Want(200, `{"endpoints":[{"filterFailed":true}]}`)
			publishTotal(c, "5", 0)
			c.Publish("auth.login")

			c.Post("T/filters/test", `{"filter":"data.total > 5"}`).
				Want(200, `{"data":[{"delivered":false},{"delivered":true},{"delivered":true,"error":null},{"delivered":true}]}`).Text("data.1.error")
			c.Post("T/filters/test", `{"filter":"true","type":"b"}`).Want(200, `{"data":[]}`)
			c.Post("T/filters/test", `{"filter":"true","limit":0}`).Refused(422, "invalid_value", "limit")

			replayMissing(c, endpoint, 0)
			c.Patch(endpoint, `{"filter":"data.total == 5"}`).Want(200, "")
			replayMissing(c, endpoint, 1)
			c.Patch(endpoint, `{"filter":null}`).Want(200, `{"filter":null}`)
			publishTotal(c, "0", 1)
		},
		"a test passes them by": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint("", pulled, `"filter":"false"`, `"channels":["eu"]`, `"events":["a"]`, `"timeout":"1ms"`))
			c.Put("/api/v1/event-types/sampled", `{"example":1}`).Want(200, "")
			c.Post(endpoint+"/test", "").Want(200, "")
			c.Post(endpoint+"/test", `{"type":"sampled"}`).Want(200, "")
			c.Get(endpoint+"/poll").Want(200, `{"data":[{},{}]}`)
		},
	}))
}

func TestAChangeToAFilterOrASchemaHoldsOnEveryNode(t *testing.T) {
	t.Parallel()
	first := apitest.Start(t, ulak.Config{DatabaseURL: pgtest.URL(t)})
	a := first.Client(t)
	b := a.On(apitest.Start(t, first.Config))
	endpoint := pathOf(a.Endpoint("", pulled))
	publishTotal(b, "1", 1)
	a.Patch(endpoint, `{"filter":"data.total > 1"}`).Want(200, "")
	publishTotal(b, "1", 0)
	a.Patch(endpoint, `{"filter":"data.total < 2"}`).Want(200, "")
	publishTotal(b, "1", 1)

	const entry, event = "/api/v1/event-types/a", `{"type":"a","data":{"total":1}}`
	a.Put(entry, `{"schema":{"type":"array"},"enforce":true}`).Want(200, "")
	b.Post("T/events", event).Refused(422, "schema_violation", "array")
	a.Patch(entry, `{"schema":{"type":"string"}}`).Want(200, "")
	b.Post("T/events", event).Refused(422, "schema_violation", "string")
	a.Delete(entry).Want(204, "")
	publishTotal(b, "1", 1)
}
