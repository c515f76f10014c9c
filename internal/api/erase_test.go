package api_test

import (
	"io"
	"net/http"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestErasure(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, play(map[string]scenario{
		"a dead letter loses its data and response, and cannot be sent again": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Handle(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "echo", http.StatusInternalServerError) })
			endpoint := pathOf(c.Endpoint(r.URL, oneAttempt))
			delivery := c.Delivery(c.Publish("a", `"id":"e"`))
			equal(t, "response", c.Await(delivery, `{"status":"failed"}`).Text("attempts.0.response"), "echo\n")
			for range 2 {
				c.Delete("T/events/e").Want(204, "")
			}
			equal(t, "data", len(c.Get("T/events/e").Want(200, `{"erased":true}`).Texts("data")), 0)
			c.Get(delivery).Want(200, `{"status":"failed","erased":true,"attempts":[{"statusCode":500,"response":""}]}`)
			c.Post(delivery+"/retry", "").Refused(409, "event_erased")
			c.Post(endpoint+"/replay", `{"which":"all"}`).Want(202, `{"total":0}`)
			c.Publish("a", `"id":"e"`)
			c.Get("T/events").Want(200, `{"data":[{"erased":true}]}`)
		},
		"what waits in a lane is not sent": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			erased := make(chan struct{})
			r.Handle(func(w http.ResponseWriter, request *http.Request) {
				select {
				case <-erased:
					_, _ = io.WriteString(w, "echo")
				case <-request.Context().Done():
				}
			})
			c.Endpoint(r.URL, `"concurrency":1`)
			underWay := c.Delivery(c.Publish("a", `"tags":["user:7"]`))
			r.Next()
			waiting := c.Delivery(c.Publish("a", `"tags":["user:7"]`))
			c.Publish("a", `"id":"kept"`)
			c.Delete("T/events?tag=user:7").Want(200, `{"eventCount":2,"done":true}`)
			close(erased)
			equal(t, "sent next", r.Next().Header.Get("Webhook-Id"), "kept")
			c.Await(underWay, `{"status":"canceled","statusReason":"erased","attempts":[{"statusCode":200,"response":""}]}`)
			c.Get(waiting).Want(200, `{"status":"canceled","attempts":[]}`)
		},
		"a hand-out is taken back": func(t *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint("", pulled))
			c.Publish("a", `"id":"e"`)
			id := c.Get(endpoint + "/poll").Text("data.0.deliveryId")
			c.Delete("T/events/e").Want(204, "")
			c.Post(endpoint+"/ack", `{"deliveryIds":["`+id+`"]}`)
			c.Get("T/deliveries/"+id).Want(200, `{"status":"canceled","attempts":[]}`)
			equal(t, "polled", len(c.Get(endpoint+"/poll").Texts("data.0.deliveryId")), 0)
		},
		"nothing is erased unless it is named": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			c.Publish("a", `"id":"e"`)
			c.Delete("T/events").Refused(422, "tag_required")
			c.Delete("T/events?tag=+").Refused(422, "tag_required")
			c.Delete("T/events?tag=other").Want(200, `{"eventCount":0,"done":true}`)
			c.Delete("T/events/other").Refused(404, "not_found")
			c.Get("T/events/e").Want(200, `{"erased":false,"data":{}}`)
		},
	}))
}
