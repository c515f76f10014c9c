package api_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestReplays(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		// The neighbour has the same ids, and a dead letter that nobody replays.
		neighbour, neighbours := s.Client(t), apitest.NewReceiver(t)
		neighbours.Answer(500)
		neighbour.Endpoint(neighbours.URL, `"id":"ep"`, oneAttempt)
		bystander := neighbour.Delivery(neighbour.Publish("a", `"id":"failed"`))
		untouched := neighbour.Await(bystander, `{"status":"failed"}`).Body
		neighbours.Next()

		for body, want := range map[string]string{
			``:                                "failed",
			`{"which":"ALL"}`:                 "failed succeeded",
			`{"which":"missing"}`:             "before",
			`{"which":"all","since":"{mid}"}`: "succeeded",
			`{"which":"all","until":"{mid}"}`: "failed",
		} {
			t.Run(body, func(t *testing.T) {
				c, r := s.Client(t), apitest.NewReceiver(t)
				c.Publish("a", `"id":"before"`)
				c.Publish("b", `"id":"unmatched"`)
				c.Endpoint(r.URL, `"id":"ep","events":["a"]`, oneAttempt)
				r.Answer(500)
				c.Await(c.Delivery(c.Publish("a", `"id":"failed"`)), `{"status":"failed"}`)
				r.Answer(200)
				mid := c.Await(c.Delivery(c.Publish("a", `"id":"succeeded"`)), `{"status":"succeeded"}`).Text("createdAt")
				r.Next()
				r.Next()
				delivery := c.Delivery("failed")

				replay := c.Post("T/endpoints/ep/replay", strings.ReplaceAll(body, "{mid}", mid)).Want(202, "")
				var sent []string
				for range strings.Fields(want) {
					sent = append(sent, r.Next().Header.Get("Webhook-Id"))
				}
				slices.Sort(sent)
				equal(t, "events sent", strings.Join(sent, " "), want)
				c.Await("T/replays/"+replay.Text("id"), `{"status":"completed","done":`+replay.Text("total")+`}`)
				c.Await("T/deliveries?status=pending", `{"data":[]}`)
				r.WantNoMore()
				equal(t, "the delivery's id", c.Delivery("failed"), delivery)
			})
		}
		neighbour.Get(bystander).Want(200, untouched)
		neighbours.WantNoMore()
	})
}

func TestReplaysCanBeRefusedAndCanceled(t *testing.T) {
	t.Parallel()
	c := apitest.Serve(t, ulak.Config{}).Client(t) // nothing works the replays off
	start := pathOf(c.Endpoint(unreached)) + "/replay"
	c.Post(start, `{"which":"dead"}`).Refused(422, "invalid_value", "failed, all, missing")
	c.Post(start, `{"since":"2026-02-01T00:00:00Z","until":"2026-01-01T00:00:00Z"}`).Refused(422, "invalid_period")
	var replay string
	for range 5 {
		replay = "T/replays/" + c.Post(start, `{"since":"2026-01-01T03:00:00+03:00"}`).
			Want(202, `{"status":"running","since":"2026-01-01T00:00:00Z"}`).Text("id")
	}
	c.Post(start, "").Refused(409, "replay_limit")
	c.Delete(replay).Want(204, "")
	c.Get(replay).Want(200, `{"status":"canceled"}`)
	c.Post(start, "").Want(202, "")
}
