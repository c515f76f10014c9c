package api_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

const (
	pulled   = `"kind":"pull"`
	nothing  = `{"data":[]}`
	longPoll = "/poll?wait=1m" // outlasts the client's patience, so a poll that is not woken fails its test
	briefly  = "&visibility=1ms"
)

func ack(c apitest.Client, endpoint string, ids ...string) *apitest.Response {
	return c.Post(endpoint+"/ack", `{"deliveryIds":["`+strings.Join(ids, `","`)+`"]}`)
}

func holding(eventIDs ...string) string {
	return `{"data":[{"eventId":"` + strings.Join(eventIDs, `"},{"eventId":"`) + `"}]}`
}

// pollAside starts a long poll. The round trip that follows gives it time to begin waiting.
func pollAside(c apitest.Client, endpoint string) <-chan *apitest.Response {
	answer := make(chan *apitest.Response, 1)
	go func() { answer <- c.Get(endpoint + longPoll) }()
	c.Get(endpoint+"/poll?wait=50ms").Want(200, nothing)
	return answer
}

func TestPulling(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, play(map[string]scenario{
		"a poll gets what a push sends, without the custom headers": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			shared := []string{`"profile":"github"`, `"secret":"a-secret-that-both-endpoints-have"`, `"headers":{"X-Token":"hidden"}`}
			c.Endpoint(r.URL, shared...)
			endpoint := pathOf(c.Endpoint("", append(shared, pulled)...).Want(201, `{"kind":"pull","url":""}`))
			c.Post("T/events", `{"type":"a","data":{ "n": 1.0, "text":"İ<\u2028>\ud83d 🎉`+"\u2028"+`" }}`).Want(202, `{"deliveryCount":2}`)
			got, pushed := c.Get(endpoint+"/poll").Want(200, `{"data":[{"eventType":"a","headers":{"X-Token":null}}]}`), r.Next()
			equal(t, "body", got.Text("data.0.body"), pushed.Body)
			equal(t, "signature", got.Text("data.0.headers.X-Hub-Signature-256"), pushed.Header.Get("X-Hub-Signature-256"))
		},
		"an acknowledgement ends the delivery, and can be repeated": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint("", pulled))
			waiting := pollAside(c, endpoint)
			event := c.Publish("a")
			id := (<-waiting).Want(200, holding(event)).Text("data.0.deliveryId")
			c.Get(endpoint+"/poll").Want(200, nothing)
			c.Get(endpoint+"/statistics").Want(200, `{"backlog":{"size":1}}`)
			ack(c, endpoint, id, " "+strings.ToUpper(id)).Want(200, `{"acknowledged":1}`)
			ack(c, endpoint, id).Want(200, `{"acknowledged":0}`)
			c.Get("T/deliveries/"+id).Want(200, `{"status":"succeeded","attempts":[{"statusCode":200,"error":null}]}`)
			c.Await(endpoint+"/statistics", `{"backlog":{"size":0},"total":{"successes":1,"failures":0}}`)
		},
		"what is never acknowledged comes back, then is a dead letter that can be replayed": func(_ *testing.T, c apitest.Client,
			_ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint("", pulled, `"timeout":"20ms"`, `"retry":{"maxAttempts":2}`))
			event := c.Publish("a")
			c.Get(endpoint+longPoll).Want(200, holding(event))
			c.Get(endpoint+longPoll).Want(200, holding(event))
			c.Await(c.Delivery(event),
				`{"status":"failed","statusReason":"attempts_exhausted","attempts":[{"failure":"unacknowledged","durationMs":20},{}]}`)
			c.Get(endpoint).Want(200, `{"status":"active","consecutiveFailures":2}`)
			waiting := pollAside(c, endpoint)
			c.Post(endpoint+"/replay", `{"which":"failed"}`).Want(202, `{"total":1}`)
			ack(c, endpoint, (<-waiting).Want(200, holding(event)).Text("data.0.deliveryId")).Want(200, `{"acknowledged":1}`)
			c.Get(endpoint).Want(200, `{"consecutiveFailures":0}`)
		},
		"a pause holds deliveries, but not a retry": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint("", pulled))
			c.Post(endpoint+"/pause", "").Want(200, "")
			first, second := c.Publish("a"), c.Publish("a")
			waiting := pollAside(c, endpoint)
			c.Post(c.Delivery(second)+"/retry", "").Want(202, "")
			ack(c, endpoint, (<-waiting).Want(200, holding(second)).Text("data.0.deliveryId"))
			c.Get(c.Delivery(second)).Want(200, `{"status":"succeeded","attempts":[{"manual":true}]}`)
			waiting = pollAside(c, endpoint)
			c.Post(endpoint+"/resume", "").Want(200, "")
			(<-waiting).Want(200, holding(first))
		},
		"a deletion ends a poll": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			for _, deleted := range []string{"", "T"} {
				endpoint := pathOf(c.Endpoint("", pulled))
				waiting := pollAside(c, endpoint)
				if deleted == "" {
					deleted = endpoint
				}
				c.Delete(deleted).Want(204, "")
				(<-waiting).Refused(404, "not_found")
			}
		},
		"a test goes through the queue": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint("", pulled, `"events":["order.*"]`))
			tested := make(chan *apitest.Response, 1)
			go func() { tested <- c.Post(endpoint+"/test", "") }()
			ack(c, endpoint, c.Get(endpoint+longPoll).Want(200, `{"data":[{"eventType":"webhook.test"}]}`).Text("data.0.deliveryId"))
			(<-tested).Want(200, `{"success":true}`)
			c.Patch(endpoint, `{"timeout":"1ms"}`).Want(200, "")
			c.Post(endpoint+"/test", "").Want(200, `{"success":false,"failure":"unacknowledged"}`)
			c.Get(endpoint+"/poll").Want(200, `{"data":[{"eventType":"webhook.test"}]}`)
		},
		"a key can be bound to one endpoint": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			own, other := c.Endpoint("", pulled), c.Endpoint("", pulled)
			create := func(permission, endpointID string) *apitest.Response {
				return c.Post("/api/v1/api-keys", fmt.Sprintf(`{"tenantId":%q,"permissions":[%q],"endpointId":%q}`, c.Tenant, permission, endpointID))
			}
			key := create(poll, own.Text("id")).Want(201, `{"endpointId":"`+own.Text("id")+`"}`)
			bound := c.As(key.Text("key"))
			bound.Get(pathOf(other)+"/poll").Refused(404, "not_found")
			bound.Post(pathOf(other)+"/ack", `{"deliveryIds":[]}`).Refused(404, "not_found")
			bound.Get(pathOf(own)).Refused(403, "permission_denied")

			waiting := pollAside(bound, pathOf(own))
			c.Delete("/api/v1/api-keys/"+key.Text("id")).Want(204, "")
			event := c.Publish("a")
			(<-waiting).Refused(401, "invalid_token")
			c.Get(pathOf(own)+"/poll").Want(200, holding(event))

			create(manage, own.Text("id")).Refused(422, "invalid_permission", poll)
			create(poll, c.Endpoint(r.URL).Text("id")).Refused(422, "invalid_value", "no pull endpoint")
			create(poll, "").Want(422, `{"field":"endpointId"}`)
			c.Post("/api/v1/api-keys", `{"permissions":["webhooks:poll"],"endpointId":"a"}`).Refused(422, "tenant_required")
		},
		"bad input is refused, and takes nothing": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			push := pathOf(c.Endpoint(unreached, `"events":["other"]`).Want(201, `{"kind":"push"}`))
			endpoint := pathOf(c.Post("T/endpoints", `{"kind":" Pull"}`).Want(201, `{"kind":"pull"}`))
			for fields, field := range map[string]string{
				`"url":"` + unreached + `"`: "url", `"rateLimit":1`: "rateLimit", `"concurrency":1`: "concurrency",
			} {
				c.Post("T/endpoints", `{`+pulled+`,`+fields+`}`).Refused(422, "invalid_value", field)
				c.Patch(endpoint, `{`+fields+`}`).Refused(422, "invalid_value", field)
			}
			c.Post("T/endpoints", `{"kind":"poll"}`).Refused(422, "invalid_value", "push, pull")
			c.Patch(push, `{`+pulled+`}`).Refused(422, "invalid_value", "cannot change")
			c.Patch(endpoint, `{`+pulled+`,"profile":"2people"}`).Want(200, `{"kind":"pull"}`)
			c.Get(push+"/poll").Refused(409, "not_pull_endpoint")

			event := c.Publish("a")
			for _, query := range []string{"wait=soon", "wait=-1s", "wait=61", "limit=0", "limit=251", "visibility=0s", "visibility=2h"} {
				name, _, _ := strings.Cut(query, "=")
				c.Get(endpoint+"/poll?"+query).Refused(422, "invalid_value", name)
			}
			id := c.Get(endpoint+"/poll?wait=30").Want(200, holding(event)).Text("data.0.deliveryId")
			ack(c, endpoint, id, event).Refused(422, "unknown_delivery", event)
			ack(c, endpoint, strings.Split(strings.Repeat(id+" ", 1000)+id, " ")...).Refused(422, "invalid_value", "1000")
			c.Post(endpoint+"/ack", `{}`).Refused(422, "invalid_value", "deliveryIds")
			c.Get(c.Delivery(event)).Want(200, `{"status":"pending"}`)
		},
	}))
}

func TestHeadTakesNothing(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, ulak.Config{})
	c := s.Client(t)
	endpoint, event := pathOf(c.Endpoint("", pulled)), c.Publish("a")
	request, err := http.NewRequestWithContext(t.Context(), http.MethodHead, s.URL+"/api/v1/tenants/"+c.Tenant+endpoint[1:]+"/poll", nil)
	equal(t, "error", err, nil)
	request.Header.Set("Authorization", "Bearer "+apitest.AdminKey)
	answer, err := http.DefaultClient.Do(request)
	equal(t, "error", err, nil)
	equal(t, "error", answer.Body.Close(), nil)
	c.Get(endpoint+"/poll").Want(200, holding(event))
}

func TestStoppingEndsLongPolls(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	running, stop := context.WithCancel(t.Context())
	stopped := make(chan error, 1)
	go func() { stopped <- s.Ulak.Run(running) }()
	c := s.Client(t)
	waiting := pollAside(c, pathOf(c.Endpoint("", pulled)))
	stop()
	(<-waiting).Want(200, nothing)
	equal(t, "Run's error", <-stopped, nil)
}

func TestPullingAcrossNodes(t *testing.T) {
	t.Parallel()
	first := apitest.Start(t, ulak.Config{DatabaseURL: pgtest.URL(t)})
	a := first.Client(t)
	b := a.On(apitest.Start(t, first.Config))
	endpoint := pathOf(a.Endpoint("", pulled, `"ordered":true`))

	waiting := pollAside(b, endpoint)
	one, two := a.Publish("a"), a.Publish("a")
	id := (<-waiting).Want(200, holding(one)).Text("data.0.deliveryId")

	waiting = pollAside(b, endpoint)
	ack(a, endpoint, id).Want(200, `{"acknowledged":1}`)
	ack(a, endpoint, (<-waiting).Want(200, holding(two)).Text("data.0.deliveryId"))

	three := b.Publish("a")
	a.Get(endpoint+longPoll+briefly).Want(200, holding(three))
	b.Get(endpoint+longPoll).Want(200, holding(three))

	waiting = pollAside(b, endpoint)
	a.Delete(endpoint).Want(204, "")
	(<-waiting).Refused(404, "not_found")
	a.Get(a.Delivery(three)).Want(200, `{"status":"canceled"}`)
}
