package api_test

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestPagingWhileRowsAreAdded(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{Limits: ulak.Limits{EndpointsPerTenant: 100}}, func(t *testing.T, s *apitest.Server) {
		c, r := s.Client(t), apitest.NewReceiver(t)
		for _, id := range []string{"live", "held", "held2"} {
			c.Endpoint(r.URL, `"id":"`+id+`","events":["a","b"]`)
			if id != "live" {
				c.Post("T/endpoints/"+id+"/pause", "").Want(200, "")
			}
		}
		added := 0
		addEvents := func() { // in a batch, so that rows share their time of commit
			c.Post(batch, batchOf(c, `"type":"a","data":1,"tags":["x"]`, `"type":"b","data":1,"tags":["x","y"]`, `"type":"a","data":1`)).
				Want(202, "")
			c.Await("T/deliveries?endpointId=live&status=pending", `{"data":[]}`)
		}
		addEndpoint := func() { c.Endpoint(unreached, `"events":["never"]`) }
		addTenant := func() { s.Client(t).Put("T", "").Want(200, "") }
		addKey := func() { c.Key(read) }
		addType := func() {
			added++
			c.Put(fmt.Sprint("/api/v1/event-types/t", added*7%10), "").Want(200, "")
		}
		c.Publish("a", `"id":"first"`)
		for range 3 {
			for _, add := range []func(){addEvents, addEndpoint, addTenant, addKey, addType} {
				add()
			}
		}

		const period = "since=2020-01-01T00:00:00Z&until=9999-01-01T00:00:00Z"
		for _, test := range []struct {
			list, key string
			add       func()
			filters   []string
		}{
			{"T/events", "id", addEvents, []string{"", "type=a", "tag=x", "type=b&tag=x", period}},
			{"T/deliveries", "id", addEvents, []string{
				"", "status=pending", "status=succeeded", "endpointId=held", "eventId=first", "type=b", "tag=y", period, "status=pending&tag=x&type=a",
			}},
			{"/api/v1/deliveries", "id", addEvents, []string{
				"", "status=pending", "tenantId=" + c.Tenant, "endpointId=live", "eventId=first", "type=b", "tag=y",
			}},
			{"T/endpoints", "id", addEndpoint, []string{"", "status=active", "status=paused"}},
			{"/api/v1/endpoints", "id", addEndpoint, []string{"", "status=active", "tenantId=" + c.Tenant}},
			{"/api/v1/tenants", "id", addTenant, []string{""}},
			{"/api/v1/api-keys", "id", addKey, []string{""}},
			{"/api/v1/event-types", "name", addType, []string{""}},
		} {
			for _, filter := range test.filters {
				list, keys := test.list+"?"+filter, "data.*."+test.key
				want := c.Get(list+"&limit=250").Want(200, `{"nextCursor":null}`).Texts(keys)
				if len(want) < 2 {
					t.Fatalf("%s has too few rows to page through: %v", list, want)
				}
				list += fmt.Sprint("&limit=", max(len(want)/3, 1))
				page := c.Get(list)
				got := page.Texts(keys)
				for test.add(); len(page.Texts("nextCursor")) > 0 && len(got) <= len(want); {
					page = c.Get(list+"&cursor="+page.Text("nextCursor")).Want(200, "")
					got = append(got, page.Texts(keys)...)
				}
				if !slices.Equal(got, want) {
					t.Errorf("%s\n got: %v\nwant: %v", list, got, want)
				}
			}
		}
	})
}

func TestFilters(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, neighbour, r := s.Client(t), s.Client(t), apitest.NewReceiver(t)
		for _, c := range []apitest.Client{neighbour, c} {
			c.Endpoint(r.URL, `"id":"ep"`)
			c.Publish("a", `"id":"1"`, `"tags":["order:1", "100%_İ"]`)
			c.Publish("a.b", `"id":"2"`, `"tags":["order:1"]`, `"occurredAt":"2001-01-01T00:00:00Z"`)
			c.Publish("A", `"id":"3"`, `"tags":["order:10"]`)
		}
		c.Await("T/deliveries?status=pending", `{"data":[]}`)
		second, err := time.Parse(time.RFC3339, c.Get("T/events/2").Text("createdAt"))
		if err != nil {
			t.Fatal(err)
		}
		inIstanbul := second.In(time.FixedZone("", 3*60*60)).Format(time.RFC3339Nano)
		for filter, want := range map[string]string{
			"": "3 2 1", "type=&tag=&cursor=&limit=": "3 2 1", "limit=2": "3 2",
			"type=a": "1", "type=a.b&tag=order:1": "2", "type=a&tag=order:10": "",
			"tag=order:1": "2 1", "tag=" + url.QueryEscape("100%_İ"): "1", "tag=%25": "", "tag='%20OR%201=1--": "",
			"since=" + second.Format(time.RFC3339Nano): "3 2", "since=" + url.QueryEscape(inIstanbul): "3 2", "until=" + inIstanbul: "1",
			"since=0001-01-01T00:00:01Z": "3 2 1", "until=1960-01-01T00:00:00Z": "", "since=9999-01-01T00:00:00Z": "",
		} {
			equal(t, "events?"+filter, strings.Join(c.Get("T/events?"+filter).Want(200, "").Texts("data.*.id"), " "), want)
			for _, list := range []string{
				"T/deliveries?", "T/deliveries?status=Succeeded&endpointId=ep&", "/api/v1/deliveries?tenantId=" + c.Tenant + "&",
			} {
				equal(t, list+filter, strings.Join(c.Get(list+filter).Want(200, "").Texts("data.*.eventId"), " "), want)
			}
		}
		for _, filter := range []string{"status=failed", "endpointId=other", "eventId=4"} {
			c.Get("T/deliveries?"+filter).Want(200, `{"data":[],"nextCursor":null}`)
		}
		for filter, code := range map[string]string{
			"limit=0": "invalid_value", "limit=251": "invalid_value", "limit=ten": "invalid_value", "status=dead": "invalid_value",
			"cursor=nonsense": "invalid_cursor", "since=2026-01-31": "invalid_time", "type=a&type=b": "invalid_query", "tag=%zz": "invalid_query",
			"tag=%00": "invalid_text", "tag=%ff": "invalid_text", "tenantId=" + neighbour.Tenant: "unknown_parameter",
			"since=2026-02-01T00:00:00Z&until=2026-01-01T00:00:00Z": "invalid_period",
		} {
			c.Get("T/deliveries?"+filter).Refused(422, code)
		}
		c.Get("/api/v1/deliveries?tenantId=").Refused(422, "invalid_tenant_id")
	})
}
