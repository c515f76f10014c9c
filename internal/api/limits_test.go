package api_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestEachLimitIsExactAndNamed(t *testing.T) {
	t.Parallel()
	letters := func(n int) string { return strings.Repeat("a", n) }
	event := func(c apitest.Client, fields string) *apitest.Response {
		return c.Post("T/events", `{"type":"a","data":1,`+fields+`}`)
	}
	lowered := ulak.Limits{DataBytes: 100, BatchEvents: 3, BatchBytes: 1000, URLLength: 50, EventTypeLength: 5, Tags: 2, TagLength: 4}
	byDefault, bySetting := apitest.Serve(t, ulak.Config{}), apitest.Serve(t, ulak.Config{Limits: lowered})
	for setting, test := range map[string]struct {
		standard, set int
		status        int
		code          string
		send          func(c apitest.Client, n int) *apitest.Response
	}{
		"max-data-size": {1 << 20, lowered.DataBytes, 413, "data_too_large", func(c apitest.Client, n int) *apitest.Response {
			return c.Post("T/events", `{"type":"a","data":"`+letters(n-2)+`"}`)
		}},
		"max-batch-events": {1000, lowered.BatchEvents, 413, "batch_too_large", func(c apitest.Client, n int) *apitest.Response {
			return c.Post(batch, batchOf(c, slices.Repeat([]string{`"type":"a","data":1`}, n)...))
		}},
		"max-batch-size": {16 << 20, lowered.BatchBytes, 413, "batch_too_large", func(c apitest.Client, n int) *apitest.Response {
			body := batchOf(c, `"type":"a","data":1`)
			return c.Post(batch, body+strings.Repeat(" ", n-len(body)))
		}},
		"max-url-length": {2048, lowered.URLLength, 422, "limit_exceeded", func(c apitest.Client, n int) *apitest.Response {
			return c.Post("T/endpoints", `{"url":"`+unreached+letters(n-len(unreached))+`"}`)
		}},
		"max-event-type-length": {256, lowered.EventTypeLength, 422, "limit_exceeded", func(c apitest.Client, n int) *apitest.Response {
			return c.Post("T/events", `{"type":"`+letters(n)+`","data":1}`)
		}},
		"max-tags": {10, lowered.Tags, 422, "limit_exceeded", func(c apitest.Client, n int) *apitest.Response {
			return event(c, `"tags":["`+strings.Join(strings.Split("abcdefghijk"[:n], ""), `","`)+`"]`)
		}},
		"max-tag-length": {128, lowered.TagLength, 422, "limit_exceeded", func(c apitest.Client, n int) *apitest.Response {
			return event(c, `"tags":["`+strings.Repeat("ş", n)+`"]`)
		}},
	} {
		t.Run(setting, func(t *testing.T) {
			for s, limit := range map[*apitest.Server]int{byDefault: test.standard, bySetting: test.set} {
				c := s.Client(t)
				if at := test.send(c, limit); at.Status >= 300 {
					t.Errorf("at the limit of %d: %s", limit, at.Body)
				}
				test.send(c, limit+1).Refused(test.status, test.code, setting, strconv.Itoa(limit))
			}
		})
	}
}

func TestLimitsOfATenant(t *testing.T) {
	create := func(c apitest.Client) *apitest.Response { return c.Post("T/endpoints", `{"url":"`+unreached+`"}`) }
	apitest.OnEachStore(t, ulak.Config{Limits: ulak.Limits{ManualSendsPerMinute: 4, ResponseKeptBytes: 3}}, play(map[string]scenario{
		"endpoints are counted exactly under concurrent creates": func(t *testing.T, c apitest.Client, _ *apitest.Receiver) {
			answers := race(30, func(int) *apitest.Response { return create(c) })
			equal(t, "calls accepted and refused", [2]int{len(answers[201]), len(answers[422])}, [2]int{20, 10})
			answers[422][0].Refused(422, "endpoint_limit", "20", "max-endpoints")
			c.Delete(pathOf(answers[201][0])).Want(204, "")
			create(c).Want(201, "")
		},
		"a tenant can have its own limit": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			c.Put("T", `{"limits":{"endpoints":-1}}`).Refused(422, "invalid_value", "limits.endpoints")
			c.Put("T", `{"limits":{"endpoints":0}}`).Want(200, `{"limits":{"endpoints":0}}`)
			create(c).Refused(422, "endpoint_limit")
			c.Put("T", `{}`).Want(200, `{"limits":{"endpoints":null}}`)
			create(c).Want(201, "")
		},
		"test sends and manual retries share an allowance, which the operator does not use": func(t *testing.T, c apitest.Client,
			r *apitest.Receiver) {
			paths := []string{pathOf(c.Endpoint(r.URL)) + "/test", c.Delivery(c.Publish("a")) + "/retry"}
			tenant := c.As(c.Key("webhooks:manage"))
			byOperator := func() {
				answers := race(10, func(i int) *apitest.Response { return c.Post(paths[i%2], "") })
				equal(t, "the operator's calls accepted", len(answers[200])+len(answers[202]), 10)
			}
			byOperator()
			refused := race(10, func(i int) *apitest.Response { return tenant.Post(paths[i%2], "") })[429]
			equal(t, "calls refused", len(refused), 6)
			wait := refused[0].Refused(429, "rate_limited", "4", "max-manual-sends").Header.Get("Retry-After")
			if seconds, _ := strconv.Atoi(wait); seconds < 1 || seconds > 60 {
				t.Errorf("Retry-After is %q", wait)
			}
			byOperator()
			c.Tenant += "-other"
			c.As(c.Key("webhooks:manage")).Post(pathOf(c.Endpoint(r.URL))+"/test", "").Want(200, "")
		},
		"only the start of a response is kept": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			r.Handle(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "thank you") })
			c.Endpoint(r.URL)
			c.Await(c.Delivery(c.Publish("a")), `{"attempts":[{"response":"tha"}]}`)
		},
	}))
}

func TestABodyPastItsLimitIsNotReadToItsEnd(t *testing.T) {
	t.Parallel()
	handler := apitest.Serve(t, ulak.Config{}).Ulak.Handler()
	for _, path := range []string{"/api/v1/tenants/a/events", "/api/v1/tenants/a/endpoints"} {
		body := strings.NewReader(strings.Repeat(" ", 2<<20))
		request, answer := httptest.NewRequest(http.MethodPost, path, io.NopCloser(body)), httptest.NewRecorder() // of no stated length
		request.Header.Set("Authorization", "Bearer "+apitest.AdminKey)
		handler.ServeHTTP(answer, request)
		if answer.Code != http.StatusRequestEntityTooLarge || body.Len() == 0 {
			t.Errorf("%s: %d, with %d bytes unread", path, answer.Code, body.Len())
		}
	}
}
