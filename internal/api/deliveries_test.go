package api_test

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestDeliveryState(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, play(map[string]scenario{
		"a new endpoint gets the next event": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Publish("a")
			c.Endpoint(r.URL)
			id := c.Publish("a")
			equal(t, "the event", r.Next().Header.Get("Webhook-Id"), id)
		},
		"a pending retry uses the new URL and secret": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path, changed := pathOf(c.Endpoint(r.URL+"/old", `"retry":{"schedule":["1ms"]}`)), make(chan struct{})
			r.Handle(func(w http.ResponseWriter, request *http.Request) {
				select {
				case <-changed:
				case <-request.Context().Done():
				}
				w.WriteHeader(http.StatusInternalServerError)
			})
			delivery := c.Delivery(c.Publish("a"))
			r.Next()
			r.Answer(200)
			c.Patch(path, `{"url":"`+r.URL+`/new","secret":"`+ownSecret+`"}`).Want(200, "")
			close(changed)
			wantSignedBy(t, r.Next(), ownSecret)
			c.Await(delivery, `{"status":"succeeded","attempts":[{"url":"`+r.URL+`/old","statusCode":500},{"url":"`+r.URL+`/new","error":null}]}`)
		},
		"deleting an endpoint cancels its backlog": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL))
			c.Post(path+"/pause", "").Want(200, `{"status":"paused","statusReason":"manual"}`)
			delivery := c.Delivery(c.Publish("a"))
			c.Delete(path).Want(204, "")
			c.Await(delivery, `{"status":"canceled","statusReason":"endpoint_deleted","attempts":[]}`)
			c.Post(delivery+"/retry", "").Refused(409, "delivery_canceled")
			r.WantNoMore()
		},
		"paused collects, disabled does not, and resume sends the backlog": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL))
			c.Post(path+"/pause", "").Want(200, "")
			id := c.Publish("a")
			c.Post(path+"/disable", "").Want(200, `{"status":"disabled"}`)
			c.Post("T/events", `{"type":"a","data":1}`).Want(202, `{"deliveryCount":0}`)
			c.Post(c.Delivery(id)+"/retry", "").Refused(409, "endpoint_disabled")
			c.Post(path+"/replay", "").Refused(409, "endpoint_disabled")
			r.WantNoMore()
			c.Post(path+"/resume", "").Want(200, `{"status":"active","statusReason":null}`)
			equal(t, "the event", r.Next().Header.Get("Webhook-Id"), id)
		},
		"three attempts are exactly three": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Answer(403)
			path := pathOf(c.Endpoint(r.URL, `"retry":{"schedule":["1ms"],"maxAttempts":3}`))
			c.Await(c.Delivery(c.Publish("a")),
				`{"status":"failed","statusReason":"attempts_exhausted","attemptCount":3,"nextAttemptAt":null,"attempts":[{},{},{"statusCode":403}]}`)
			c.Await(path, `{"consecutiveFailures":3}`)
			for range 3 {
				r.Next()
			}
			r.WantNoMore()
		},
		"one failure after a resume does not pause again": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Answer(500)
			path := pathOf(c.Endpoint(r.URL, `"profile":"hummytummy"`, `"retry":{"maxAttempts":1}`)) // so that no retry waits for the resume
			c.Post(batch, batchOf(c, slices.Repeat([]string{`"type":"a","data":1`}, 20)...)).Want(202, "")
			c.Await(path, `{"status":"paused","statusReason":"failing","consecutiveFailures":20}`)
			delivery := c.Delivery(c.Publish("a"))
			c.Post(path+"/resume", "").Want(200, `{"consecutiveFailures":0}`)
			c.Await(delivery, `{"attemptCount":1}`)
			c.Await(path, `{"status":"active","consecutiveFailures":1}`)
			c.Get("T/deliveries?status=failed").Want(200, `{"data":[`+strings.Repeat(`{},`, 20)+`{}]}`)
		},
		"a manual retry is one extra attempt": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Answer(500)
			path := pathOf(c.Endpoint(r.URL, longWaits))
			delivery := c.Delivery(c.Publish("a"))
			due := c.Await(delivery, `{"attemptCount":1}`).Text("nextAttemptAt")
			c.Post(delivery+"/retry", "").Want(202, "")
			c.Post(delivery+"/retry", "").Want(202, "")
			c.Await(delivery, `{"status":"pending","nextAttemptAt":"`+due+`","attempts":[{"manual":false},{"manual":true},{"manual":true}]}`)
			r.Answer(204)
			c.Post(path+"/pause", "").Want(200, "")
			c.Post(delivery+"/retry", "").Want(202, "")
			c.Await(delivery, `{"status":"succeeded","attemptCount":4,"nextAttemptAt":null}`)
			r.Answer(500)
			c.Post(delivery+"/retry", "").Want(202, "")
			c.Await(delivery, `{"status":"succeeded","attemptCount":5}`)
			c.Delete(path).Want(204, "")
			c.Post(delivery+"/retry", "").Refused(409, "endpoint_deleted")
		},
		"a test send is answered at once and leaves no trace": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			made := c.Endpoint(r.URL, `"events":["a"]`)
			c.Post(pathOf(made)+"/test", "").Want(200, `{"success":true,"statusCode":200,"error":null}`)
			request := r.Next()
			wantSignedBy(t, request, made.Text("secret"))
			equal(t, "it is webhook.test", strings.HasPrefix(request.Body, `{"type":"webhook.test"`), true)
			r.Answer(410)
			c.Post(pathOf(made)+"/test", "").Want(200, `{"success":false,"statusCode":410,"failure":"status"}`)
			c.Get(pathOf(made)).Want(200, `{"status":"active","consecutiveFailures":0}`)
			c.Get("T/deliveries").Want(200, `{"data":[]}`)
		},
		"any body of a 2xx is shown as text": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL)
			for body, shown := range map[string]string{
				"": "", "\xff\x00<b>": "\uFFFD\x00<b>", strings.Repeat("a", 70_000): strings.Repeat("a", 4096),
			} {
				r.Handle(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
				c.Await(c.Delivery(c.Publish("a")), `{"status":"succeeded","attempts":[{"response":`+quote(shown)+`}]}`)
			}
		},
		"each failure to connect has its own name and counts toward a pause": func(t *testing.T, c apitest.Client, _ *apitest.Receiver) {
			selfSigned := httptest.NewUnstartedServer(http.NotFoundHandler())
			selfSigned.Config.ErrorLog = log.New(io.Discard, "", 0)
			selfSigned.StartTLS()
			defer selfSigned.Close()
			// A connection's own port is taken, yet nothing listens on it.
			taken, err := (&net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}).
				DialContext(t.Context(), "tcp", selfSigned.Listener.Addr().String())
			if err != nil {
				t.Fatal(err)
			}
			defer func() { _ = taken.Close() }()
			for failure, url := range map[string]string{
				"certificate": selfSigned.URL, "dns": unreached, "connection_refused": "http://" + taken.LocalAddr().String(),
			} {
				path := pathOf(c.Endpoint(url, oneAttempt, `"events":["`+failure+`"]`))
				c.Await(c.Delivery(c.Publish(failure)), `{"status":"failed","lastAttempt":{"failure":"`+failure+`"}}`)
				c.Await(path, `{"consecutiveFailures":1}`)
			}
		},
		"a redirect fails and shows where it led": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Handle(http.RedirectHandler(r.URL+"/login", http.StatusFound).ServeHTTP)
			c.Endpoint(r.URL, oneAttempt)
			failed := c.Await(c.Delivery(c.Publish("a")), `{"status":"failed","lastAttempt":{"failure":"redirect","statusCode":302}}`)
			equal(t, "the error shows the location", strings.Contains(failed.Text("lastAttempt.error"), "/login"), true)
			r.Next()
			r.WantNoMore()
		},
	}))
}

func TestNodesSeeEachOthersChanges(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, ulak.Config{DatabaseURL: pgtest.URL(t)})
	here, r := s.Client(t), apitest.NewReceiver(t)
	there := here.On(apitest.Start(t, s.Config))
	key := here.Post("/api/v1/api-keys", `{"permissions":["events:publish"]}`)
	there.As(key.Text("key")).Publish("a")
	here.Endpoint(r.URL)
	accepted := race(8, func(i int) *apitest.Response {
		return []apitest.Client{here, there}[i%2].With("Idempotency-Key", "k").Post("T/events", `{"type":"a","data":1}`)
	})[202]
	equal(t, "calls accepted", len(accepted), 8)
	equal(t, "the event", r.Next().Header.Get("Webhook-Id"), accepted[0].Text("id"))
	there.Post("T/events", `{"type":"b","data":1}`).Want(202, `{"deliveryCount":1}`)
	there.Get("T/events?type=a").Want(200, `{"data":[{},{}]}`)
	here.Delete("/api/v1/api-keys/"+key.Text("id")).Want(204, "")
	there.As(key.Text("key")).Post("T/events", `{"type":"a","data":1}`).Refused(401, "invalid_token")
}
