package api_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const batch = "/api/v1/events/batch"

func batchOf(c apitest.Client, events ...string) string {
	var items []string
	for _, fields := range events {
		items = append(items, fmt.Sprintf(`{"tenantId":%q,%s}`, c.Tenant, fields))
	}
	return `{"events":[` + strings.Join(items, ",") + `]}`
}

// race makes the calls at once, and returns their answers by status.
func race(calls int, call func(i int) *apitest.Response) map[int][]*apitest.Response {
	answers, start := make([]*apitest.Response, calls), make(chan struct{})
	var callers sync.WaitGroup
	for i := range calls {
		callers.Go(func() {
			<-start
			answers[i] = call(i)
		})
	}
	close(start)
	callers.Wait()
	byStatus := map[int][]*apitest.Response{}
	for _, answer := range answers {
		byStatus[answer.Status] = append(byStatus[answer.Status], answer)
	}
	return byStatus
}

func TestRepeatedPublishes(t *testing.T) {
	scenarios := map[string]scenario{}
	for code, send := range map[string]func(c apitest.Client, data int) *apitest.Response{
		"idempotency_key_reused": func(c apitest.Client, data int) *apitest.Response {
			return c.With("Idempotency-Key", "order 1042/paid").Post("T/events", fmt.Sprintf(`{"type":"a","data":%d}`, data))
		},
		"event_id_reused": func(c apitest.Client, data int) *apitest.Response {
			return c.Post("T/events", fmt.Sprintf(`{"id":"evt_1","type":"a","data":%d}`, data))
		},
	} {
		scenarios[code+"/a repeat gets the first answer"] = func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL)
			first := send(c, 1).Want(202, `{"deliveryCount":1}`)
			c.Endpoint(r.URL)
			send(c, 1).Want(202, first.Body)
			send(c, 2).Refused(409, code)
			c.Get("T/deliveries").Want(200, `{"data":[{}]}`)
			c.Tenant += "-other"
			send(c, 2).Want(202, `{"deliveryCount":0}`)
		}
		scenarios[code+"/racing repeats make one event"] = func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL)
			accepted := race(16, func(int) *apitest.Response { return send(c, 1) })[202]
			equal(t, "calls accepted", len(accepted), 16)
			for _, answer := range accepted {
				answer.Want(202, accepted[0].Body)
			}
			c.Await("T/deliveries", `{"data":[{"status":"succeeded"}]}`)
			r.Next()
			r.WantNoMore()
		}
		scenarios[code+"/one of several racing events wins"] = func(t *testing.T, c apitest.Client, _ *apitest.Receiver) {
			answers := race(16, func(i int) *apitest.Response { return send(c, i) })
			equal(t, "calls accepted and refused", [2]int{len(answers[202]), len(answers[409])}, [2]int{1, 15})
			c.Get("T/events").Want(200, `{"data":[{}]}`)
		}
	}
	apitest.OnEachStore(t, ulak.Config{}, play(scenarios))
}

func TestPublishing(t *testing.T) {
	const good = `"type":"a","data":1`
	apitest.OnEachStore(t, ulak.Config{BlockedPrefixes: []string{"auth.", "user.password"}}, play(map[string]scenario{
		"a batch answers for each event in order, across tenants": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL)
			body := strings.Replace(batchOf(c, `"id":"x",`+good, `"id":"y",`+good, `"type":"auth.login","data":1`, `"id":"z",`+good), c.Tenant,
				c.Tenant+"-other", 1)
			c.Post(batch, body).Want(202,
				`{"data":[{"id":"x","deliveryCount":0},{"id":"y","deliveryCount":1},{"blocked":true},{"id":"z","deliveryCount":1}]}`)
			sequences := c.Get("T/events").Want(200, `{"data":[{"id":"z"},{},{"id":"y"}]}`).Texts("data.*.sequence")
			equal(t, "the sequences rise", sequences[0] > sequences[1] && sequences[1] > sequences[2], true)
		},
		"lists take a family of types": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL)
			for id, eventType := range map[string]string{"in": "order.paid.v1", "out": "orders.paid", "slash": "order/paid"} {
				c.Publish(eventType, `"id":"`+id+`","tags":["t"]`)
			}
			c.Get("T/events?type=order.*").Want(200, `{"data":[{"id":"in"}]}`)
			c.Get("T/events?type=order/*&tag=t").Want(200, `{"data":[{"id":"slash"}]}`)
			c.Get("T/events?type=*").Want(200, `{"data":[{},{},{}]}`)
			c.Get("T/deliveries?type=order.*").Want(200, `{"data":[{"eventId":"in"}]}`)
			c.Get("T/events?type=*.paid").Refused(422, "invalid_events", "order.*")
		},
		"a filter's verdict does not depend on the batch": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			for i := range 4 {
				c.Endpoint(r.URL, fmt.Sprintf(`"filter":"data.lines.exists(line, line == %d)"`, i+1))
			}
			event := `"type":"a","data":{"lines":[` + strings.Repeat("0,", 999) + `0]}`
			counts := c.Post(batch, batchOf(c, slices.Repeat([]string{event}, 100)...)).Want(202, "").Texts("data.*.deliveryCount")
			equal(t, "deliveries", strings.Join(slices.Compact(counts), " "), "0")
		},
		"a batch with a bad event stores none": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			c.Publish("a", `"id":"taken"`)
			c.Post(batch, batchOf(c, good, `"type":"a"`)).Refused(422, "missing_data", "events[1]").Want(422, `{"field":"events[1].data"}`)
			c.Post(batch, batchOf(c, good, good+`,"tag":"a"`)).Refused(422, "unknown_field", "events[1].tag", "tenantId")
			c.Post(batch, batchOf(c, `"idempotencyKey":"k",`+good, `"id":"taken",`+good)).Refused(409, "event_id_reused", "events[1]")
			c.Post(batch, batchOf(c, `"id":"new",`+good, `"id":"new","type":"b","data":1`)).Refused(409, "event_id_reused", "events[1]")
			c.As(c.Key(publish)).Post(batch, batchOf(c, good, good+`,"tenantId":"another"`)).Refused(404, "not_found", "events[1]")
			c.Post(batch, `{"events":[{`+good+`}]}`).Refused(422, "tenant_required", "events[0]")
			c.Post(batch, `{"events":[]}`).Refused(422, "invalid_batch")
			c.Post(batch, `{"events":{}}`).Refused(422, "invalid_value", "events must be a list")
			c.Get("T/events").Want(200, `{"data":[{"id":"taken"}]}`)
			c.With("Idempotency-Key", "k").Publish("b") // the refused batch did not use up its key
		},
		"a batch can be repeated": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			single := c.With("Idempotency-Key", "own").Post("T/events", `{`+good+`}`)
			keyed, body := c.With("Idempotency-Key", "whole"), batchOf(c, good, good, `"idempotencyKey":"own",`+good)
			first := keyed.Post(batch, body).Want(202, `{"data":[{},{},`+single.Body+`]}`)
			keyed.Post(batch, body).Want(202, first.Body)
			c.Get("T/events").Want(200, `{"data":[{},{},{}]}`)
		},
		"the longest key serves a batch too": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			keyed := c.With("Idempotency-Key", strings.Repeat("k", 200))
			keyed.Post(batch, batchOf(c, good)).Want(202, keyed.Post(batch, batchOf(c, good)).Body)
			c.With("Idempotency-Key", strings.Repeat("k", 257)).Post("T/events", `{`+good+`}`).Refused(422, "limit_exceeded", "256")
		},
		"an event tells what became of it at each endpoint": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			for id, events := range map[string]string{"family": "order.*", "off": "*", "other": "Order.paid.v1", "untargeted": "*"} {
				c.Endpoint(r.URL, `"id":"`+id+`","events":["`+events+`"]`)
			}
			c.Post("T/endpoints/off/disable", "").Want(200, "")
			event := c.Publish("order.paid.v1", `"endpointIds":["family","off","other"]`, `"tags":["order:1042"]`)
			c.Await(c.Delivery(event), `{"status":"succeeded","endpointId":"family"}`)
			equal(t, "the tag was sent", strings.Contains(fmt.Sprint(r.Next()), "order:1042"), false)
			found := c.Get("T/events/" + event)
			reasons := slices.Sorted(slices.Values(found.Texts("endpoints.*.reason")))
			equal(t, "reasons", strings.Join(reasons, " "), "endpoint_disabled not_subscribed not_targeted")
		},
		"a blocked event never leaves, and its data is not kept": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			endpoint := pathOf(c.Endpoint(r.URL))
			for eventType, prefix := range map[string]string{
				"auth.login": "auth.", `\tAUTH.Login`: "auth.", "user.password_reset": "user.password",
			} {
				id := c.Post("T/events", `{"type":"`+eventType+`","data":"hidden"}`).
					Want(202, `{"blocked":true,"blockedBy":"`+prefix+`","deliveryCount":0}`).Text("id")
				c.Get("T/events/"+id).Want(200, `{"data":null,"endpoints":[{"status":"skipped","reason":"blocked"}]}`)
				c.Patch(endpoint, `{"events":["`+eventType+`"]}`).Refused(422, "blocked_event_type", prefix)
				c.Post("/api/v1/event-types", `{"name":"`+eventType+`"}`).Refused(422, "blocked_event_type", prefix)
			}
			c.Await("T/replays/"+c.Post(endpoint+"/replay", `{"which":"missing"}`).Text("id"), `{"status":"completed","done":0}`)
			id := c.Publish("author.created")
			equal(t, "the first event to arrive", r.Next().Header.Get("Webhook-Id"), id)
		},
	}))
}

func TestANewBlockedPrefixStopsWhatIsPending(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{BlockedPrefixes: []string{}}, func(t *testing.T, s *apitest.Server) {
		c, r := s.Client(t), apitest.NewReceiver(t)
		endpoint := pathOf(c.Endpoint(r.URL))
		c.Post(endpoint+"/pause", "").Want(200, "")
		delivery := c.Delivery(c.Publish("auth.login"))
		s.Stop()

		s.Config.BlockedPrefixes = []string{"auth."}
		c = c.On(apitest.Start(t, s.Config))
		c.Post(endpoint+"/resume", "").Want(200, "")
		c.Await(delivery, `{"status":"failed","statusReason":"blocked"}`)
		c.Post(delivery+"/retry", "").Refused(409, "event_blocked", "auth.")
		c.Await("T/replays/"+c.Post(endpoint+"/replay", `{"which":"all"}`).Text("id"), `{"status":"completed"}`)
		c.Await(delivery, `{"status":"failed","attempts":[]}`)
		r.WantNoMore()
	})
}
