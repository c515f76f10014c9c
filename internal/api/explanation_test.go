package api_test

import (
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const retriesInAnHour = `"retry":{"schedule":["1h"],"maxAttempts":2}`

func TestADeliverySaysWhatHoldsIt(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{PauseHold: 48 * time.Hour}, play(map[string]scenario{
		"a retry's wait, the head of a key, and a pause": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Answer(http.StatusInternalServerError)
			endpoint := "T/endpoints/" + c.Endpoint(r.URL, `"ordered":true`, retriesInAnHour).Text("id")
			c.Publish("a", `"orderingKey":"other"`)
			head := c.Delivery(c.Publish("a", `"id":"head"`, `"orderingKey":"k"`))
			c.Publish("a", `"orderingKey":"k"`)
			last := c.Delivery(c.Publish("a", `"id":"last"`, `"orderingKey":"k"`))
			waiting := c.Await(head, `{"wait":{"reason":"retry_wait"},"remedies":["mend_receiver","retry_delivery"]}`)
			if waiting.Text("wait.until") != waiting.Text("nextAttemptAt") {
				t.Errorf("the wait ends at %s, but the next attempt is at %s", waiting.Text("wait.until"), waiting.Text("nextAttemptAt"))
			}
			inLine := `{"wait":{"reason":"ordering","until":null,"orderingKey":"k","headEventId":"head","headDeliveryId":"` + path.Base(head) + `"}}`
			c.Get(last).Want(200, inLine)
			c.Get("T/deliveries?limit=1").Want(200, `{"data":[`+inLine+`]}`)
			c.Get("T/events/last").Want(200, `{"endpoints":[`+inLine+`]}`)

			pausedAt, _ := time.Parse(time.RFC3339Nano, c.Post(endpoint+"/pause", "").Text("statusSince"))
			expiresAt := pausedAt.Add(48 * time.Hour).Format(time.RFC3339Nano)
			c.Get(last).Want(200, `{"wait":{"reason":"endpoint_paused","expiresAt":"`+expiresAt+`"},"remedies":["mend_receiver","resume_endpoint"]}`)
		},
		"Retry-After": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Handle(func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", "3000")
				w.WriteHeader(http.StatusTooManyRequests)
			})
			c.Endpoint(r.URL)
			c.Await(c.Delivery(c.Publish("a")), `{"attemptCount":1,"wait":{"reason":"retry_after"}}`)
			c.Get(c.Delivery(c.Publish("a"))).Want(200, `{"attemptCount":0,"wait":{"reason":"retry_after"},"remedies":["retry_delivery"]}`)
		},
		"a rate limit": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL, `"rateLimit":0.002`)
			c.Await(c.Delivery(c.Publish("a")), `{"status":"succeeded","wait":null,"remedies":[]}`)
			c.Get(c.Delivery(c.Publish("a"))).Want(200, `{"wait":{"reason":"rate_limit","rateLimit":0.002},"remedies":["raise_rate_limit"]}`)
		},
		"a poll, then its acknowledgement": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := "T/endpoints/" + c.Post("T/endpoints", "{"+pulled+"}").Text("id")
			delivery := c.Delivery(c.Publish("a"))
			c.Get(delivery).Want(200, `{"wait":{"reason":"poll"},"remedies":["poll"]}`)
			until := c.Get(endpoint + "/poll?visibility=10m").Text("data.0.expiresAt")
			c.Get(delivery).Want(200, `{"wait":{"reason":"acknowledgement","until":"`+until+`"}}`)
		},
		"what a skipped event needs follows the endpoint": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			endpoint := "T/endpoints/" + c.Endpoint(r.URL, `"events":["b"]`).Text("id")
			event := "T/events/" + c.Publish("a")
			c.Get(event).Want(200, `{"endpoints":[{"reason":"not_subscribed","remedies":["subscribe","replay_missing"]}]}`)
			c.Patch(endpoint, `{"events":["a"]}`)
			c.Post(endpoint+"/disable", "")
			c.Get(event).Want(200, `{"endpoints":[{"reason":"not_subscribed","remedies":["resume_endpoint","replay_missing"]}]}`)
		},
	}))
}
