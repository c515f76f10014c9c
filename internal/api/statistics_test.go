package api_test

import (
	"fmt"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestStatistics(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, receiver := s.Client(t), apitest.NewReceiver(t)
		id := c.Endpoint(receiver.URL, `"retry":{"schedule":["1h"]}`).Text("id")
		path := "T/endpoints/" + id + "/statistics"
		c.Get(path).Want(200, `{"window":"24h","step":"1h","total":{"successes":0,"meanResponseMs":null},"backlog":{"size":0,"oldestAt":null}}`)
		c.Get(path+"?window=1y").Refused(422, "invalid_value", "1h, 24h, 7d, 30d")

		c.Post("T/endpoints/"+id+"/test", "").Want(200, `{"success":true}`)
		c.Await(c.Delivery(c.Publish("a")), `{"status":"succeeded"}`)
		c.Get("/api/v1/failing-endpoints").Want(200, `{"data":[]}`)
		receiver.Answer(500)
		c.Publish("a")
		c.Publish("a")

		const counted = `"total":{"successes":1,"failures":2},"backlog":{"size":2,"more":false}`
		for window, steps := range map[string]int{"1h": 60, "24H": 24, "7d": 28, "30d": 30} {
			got := c.Await(path+"?window="+window, "{"+counted+"}")
			if len(got.Texts("steps.*.since")) != steps || got.Text("steps.0.since") != got.Text("total.since") ||
				got.Text("total.meanResponseMs") == "0" {
				t.Errorf("want %d steps and a response time for %s, got %s", steps, window, got.Body)
			}
		}
		c.Get("T/statistics").Want(200, fmt.Sprintf(`{"data":[{"endpointId":%q,%s}]}`, id, counted))
		c.Get("/api/v1/backlog").Want(200, fmt.Sprintf(`{"size":2,"oldestAt":%q}`, c.Get(path).Text("backlog.oldestAt")))
		c.Get("/api/v1/failing-endpoints").Want(200, fmt.Sprintf(`{"data":[{"id":%q,"consecutiveFailures":2}]}`, id))
	})
}
