package api_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// sentIDs returns the ids of the next events that a receiver gets, sorted, and wants no others.
func sentIDs(r *apitest.Receiver, count int) string {
	var ids []string
	for range count {
		ids = append(ids, r.Next().Header.Get("Webhook-Id"))
	}
	r.WantNoMore()
	slices.Sort(ids)
	return strings.Join(ids, " ")
}

func TestAReplayAcrossTenantsRecoversInOneStep(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		r := apitest.NewReceiver(t)
		tenantWith := func(event string, answer int) apitest.Client {
			c := s.Client(t)
			c.Endpoint(r.URL, `"id":"outage"`, oneAttempt)
			r.Answer(answer)
			c.Await(c.Delivery(c.Publish("order.paid", `"id":"`+event+`"`)), `{"status":"failed"}`)
			r.Next()
			return c
		}
		active, gone := tenantWith("dead", 500), tenantWith("refused", 410)
		gone.Await("T/endpoints/outage", `{"status":"paused","statusReason":"gone"}`)
		gone.Publish("order.paid", `"id":"waiting"`)
		held := tenantWith("held", 410)
		held.Await("T/endpoints/outage", `{"status":"paused"}`)
		held.Post("T/endpoints/outage/pause", "").Want(200, `{"statusReason":"manual"}`)
		tenantWith("disabled", 500).Post("T/endpoints/outage/disable", "").Want(200, "")
		tenantWith("erased", 500).Delete("T/events/erased").Want(204, "")
		r.Answer(200)

		const selection = `"endpointIds":["outage"],"host":" HTTP://127.0.0.1/ "`
		active.Post("/api/v1/replays", `{"dryRun":true,`+selection+`}`).Want(200,
			`{"total":3,"endpointCount":3,"heldCount":1,"erasedCount":1,"disabledCount":1,"resumedEndpointCount":3,"waitingCount":1}`)
		active.Post("/api/v1/replays", `{"dryRun":true,"keepPaused":true,`+selection+`}`).Want(200, `{"heldCount":2,"waitingCount":0}`)
		for _, other := range []string{`"host":"127.0.0"`, `"types":["invoice.*"]`, `"tag":"vip"`, `"until":"2001-01-01T00:00:00Z"`} {
			active.Post("T/replays", `{"dryRun":true,`+other+`}`).Want(200, `{"total":0,"endpointCount":0}`)
		}
		active.Post("T/replays", `{"dryRun":true,"types":["order.*"]}`).Want(200, `{"total":1,"endpointCount":1}`)
		r.WantNoMore()

		id := active.Post("/api/v1/replays", `{`+selection+`}`).
			Want(202, `{"total":3,"endpointCount":3,"tenantId":null,"host":"127.0.0.1"}`).Text("id")
		active.Await("/api/v1/replays/"+id, `{"status":"completed","done":3,"unsent":1}`)
		gone.Await("T/deliveries?status=pending", `{"data":[]}`)
		equal(t, "sent", sentIDs(r, 3), "dead refused waiting")
		held.Get("T/endpoints/outage").Want(200, `{"status":"paused"}`)
		active.Get("T/replays/"+id).Refused(404, "not_found")
		active.Get("T/replays").Want(200, `{"data":[]}`)

		active.Delete("/api/v1/replays/"+id).Want(204, "")
		active.Get("/api/v1/replays?limit=1").Want(200, `{"data":[{"status":"canceled","done":2,"unsent":0}]}`)
		held.Get(held.Delivery("held")).Want(200, `{"status":"failed"}`)
	})
}

func TestAReplaySendsWhatWaitsAtAnEndpointThatFailedTooSeldomForABreaker(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, r := s.Client(t), apitest.NewReceiver(t)
		c.Endpoint(r.URL, `"id":"quiet"`, `"ordered":true`, `"retry":{"schedule":["10h"],"maxAttempts":3}`)
		r.Answer(503)
		c.Publish("order.paid", `"id":"head"`)
		r.Next()
		c.Publish("order.paid", `"id":"next"`)
		c.Await("T/endpoints/quiet", `{"consecutiveFailures":1,"breakerOpen":false}`)
		r.Answer(200)

		c.Post("T/replays", `{"dryRun":true,"keepPaused":true}`).Want(200, `{"resumedEndpointCount":0}`)
		c.Post("T/replays", `{"dryRun":true}`).Want(200, `{"total":0,"resumedEndpointCount":1,"waitingCount":2}`)
		c.Post("T/replays", `{}`).Want(202, "")
		c.Await("T/deliveries?status=pending", `{"data":[]}`)
		equal(t, "sent", sentIDs(r, 2), "head next")
	})
}

func TestADryRunSaysThatAReplayWaitsOutRetryAfter(t *testing.T) {
	t.Parallel()
	c, resting := apitest.Start(t, ulak.Config{}).Client(t), apitest.NewReceiver(t)
	resting.Handle(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	})
	c.Endpoint(resting.URL, `"id":"resting"`)
	c.Publish("order.paid", `"id":"first"`)
	c.Await("T/endpoints/resting", `{"consecutiveFailures":1}`)
	c.Publish("order.paid", `"id":"second"`)

	c.Post("T/replays", `{"dryRun":true}`).Want(200, `{"resumedEndpointCount":0,"waitingCount":0,"restingCount":2}`)
}

func TestAReplayRefusesASelectionThatWouldBeWiderThanMeant(t *testing.T) {
	t.Parallel()
	c := apitest.Serve(t, ulak.Config{}).Client(t)
	c.Endpoint(unreached)
	for _, body := range []string{
		`{"endpointIds":[]}`, `{"endpointIds":[" "]}`, `{"types":[]}`, `{"types":["order*"]}`, `{"tenantId":""}`, `{"tag":" "}`,
		`{"tag":""}`, `{"host":""}`, `{"host":" "}`, `{"host":"h.example:8443"}`, `{"host":"h.example/hooks"}`,
	} {
		equal(t, body, c.Post("/api/v1/replays", body).Status, 422)
	}
	c.Post("T/replays", `{"endpointIds":["a","b"]}`).Refused(404, "not_found")
	c.Post("T/replays", `{"tenantId":"other"}`).Refused(422, "unknown_field")
}
