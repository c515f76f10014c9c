package svix_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestErrorsHaveTheFormsOfSvix(t *testing.T) {
	t.Parallel()
	c := apitest.Serve(t, ulak.Config{BlockedPrefixes: []string{"auth."}}).Client(t)
	app := newApp(c)
	c.Get(root+"/nothing").Want(404, `{"code":"not_found"}`)
	c.Get(root+"/app//msg").Want(404, `{"code":"not_found"}`)
	c.Delete(root+"/app").Want(405, `{"code":"method_not_allowed"}`)
	for _, path := range []string{
		root + "/stream", root + "/stream/s/sink/", app + "/integration", app + "/endpoint/e/oauth", app + "/msg/expunge-all-contents",
	} {
		c.Post(path, `{}`).Want(501, `{"code":"not_implemented"}`)
	}
	c.Post(app+"/msg", `{"eventType":`).Want(400, `{"code":"malformed_body"}`)
	c.Post(app+"/msg", `{"eventType":"a","payload":{"a":"`+strings.Repeat("x", 1<<20)+`"}}`).Want(413, `{}`)
	c.Post(root+"/app/nobody/msg", `{"eventType":"a","payload":{}}`).Want(404, `{}`)
	c.Post(root+"/event-type", `{"name":"old","description":"","archived":true}`).Want(201, `{}`)
	for _, row := range [][3]string{
		{"/msg", `{"eventType":"auth.login","payload":{}}`, "eventType"},
		{"/msg", `{"eventType":"old","payload":{}}`, "eventType"},
		{"/msg", `{"eventType":7,"payload":{}}`, "eventType"},
		{"/msg", `{"eventType":"a"}`, "payload"},
		{"/msg", `{"eventType":"a","payload":{},"eventId":"a b"}`, "eventId"},
		{"/msg", `{"eventType":"a","payload":{},"deliverAt":"2999-01-01T00:00:00Z"}`, "deliverAt"},
		{"/msg", `{"eventType":"a","payload":{},"deliverAt":"soon"}`, "deliverAt"},
		{"/endpoint", `{}`, "url"},
		{"/endpoint", `{"url":"https://h.example/","filterTypes":[]}`, "eventTypes"},
		{"/endpoint", `{"url":"https://h.example/","filterTypes":["old"]}`, "eventTypes"},
		{"/endpoint", `{"url":"https://h.example/","filterTypes":["a"],"eventTypes":["b"]}`, "eventTypes"},
		{"/endpoint", `{"url":"https://h.example/","throttleRate":"5"}`, "throttleRate"},
	} {
		invalid(c.Post(app+row[0], row[1]), "body", row[2])
	}
	for _, name := range []string{"limit", "iterator", "before", "with_content"} {
		invalid(c.Get(app+"/msg?"+name+"=x"), "query", name)
	}
	c.Post(root+"/event-type/", `{"name":"old","description":"","unknown":1}`).Want(201, `{"archived":false}`)
	c.Post(app+"/msg/", `{"eventType":"old","payload":{}}`).Want(202, `{}`)
}

func TestAliases(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c := s.Client(t)
		app := newApp(c)
		c.Patch(app, `{"uid":"first","metadata":{"a":"b"}}`).Want(200, `{"name":"Acme"}`)
		c.Get(root+"/app/first").Want(200, `{"id":"`+c.Tenant+`"}`)
		for _, uid := range []string{"first", c.Tenant} {
			c.Post(root+"/app", `{"name":"Other","uid":"`+uid+`"}`).Want(409, `{"code":"conflict"}`)
		}
		c.Put("T", `{"name":"Renamed"}`).Want(200, `{}`)
		c.Patch(app, `{"uid":null}`).Want(200, `{"uid":null,"name":"Renamed","metadata":{"a":"b"}}`)
		c.Put(root+"/app/first", `{"name":"Other"}`).Want(201, `{"id":"first"}`)
		c.Delete(root+"/app/first").Want(204, "")
		c.Post(root+"/app/first/msg", `{"eventType":"a","payload":{}}`).Want(404, `{}`)
		long := strings.Repeat("x", 200)
		c.Post(root+"/app/"+long+"/msg", `{"eventType":"a","payload":{},"application":{"name":"Long","uid":"`+long+`"}}`).Want(202, `{}`)
		c.Get(root+"/app/"+long).Want(200, `{"name":"Long"}`)

		const endpoint = `{"url":"https://h.example/","uid":"e.1","disabled":true,"filterTypes":["a"],"rateLimit":5}`
		const message = `{"eventType":"a","eventId":"m.1","payload":{}}`
		for path, body := range map[string]string{"/endpoint": endpoint, "/msg": message} {
			keyed := c.With("Idempotency-Key", "k")
			first := keyed.Post(app+path, body)
			keyed.Post(app+path, body).Want(first.Status, first.Body)
			c.Post(app+path, body).Want(409, `{"code":"conflict"}`)
			c.With("Idempotency-Key", "other").Post(app+path, body).Want(409, `{"code":"conflict"}`)
		}
		keyed := c.With("Idempotency-Key", "no alias")
		keyed.Post(app+"/msg", `{"eventType":"a","payload":{}}`).Want(202, keyed.Post(app+"/msg", `{"eventType":"a","payload":{}}`).Body)
		c.Get("T/events/"+c.Get(app+"/msg/m.1").Text("id")).Want(200, `{"type":"a"}`)
		c.Patch(app+"/endpoint/e.1", `{"throttleRate":null}`).
			Want(200, `{"disabled":true,"eventTypes":["a"],"filterTypes":["a"],"rateLimit":null}`)
		c.Put(app+"/endpoint/e.1", `{"url":"https://h.example/"}`).Want(200, `{"uid":"e.1","disabled":false,"eventTypes":null}`)
		c.Delete(app+"/endpoint/e.1").Want(204, "")
		c.Post(app+"/endpoint", endpoint).Want(201, `{}`)
	})
}

func TestListsPageBothWays(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, receiver := s.Client(t), apitest.NewReceiver(t)
		app := newApp(c)
		for i := range 5 {
			c.Put(fmt.Sprint(app, "/endpoint/e", i), `{"url":"`+receiver.URL+`"}`).Want(201, `{}`)
			c.Put(fmt.Sprint(root, "/event-type/-t", i), `{"description":""}`).Want(201, `{}`)
			if i > 0 {
				newApp(s.Client(t))
			}
		}
		for i := range 5 {
			c.Post(app+"/msg", fmt.Sprintf(`{"eventType":"t%d","eventId":"m%[1]d","channels":["c%[1]d"],"tags":["g%[1]d"],"payload":{}}`, i)).
				Want(202, `{}`)
		}
		c.Await("T/deliveries?status=pending", `{"data":[]}`)
		for _, path := range []string{
			root + "/app", root + "/event-type", app + "/endpoint", app + "/msg", app + "/msg/m0/endpoint", app + "/endpoint/e0/msg",
			app + "/attempt/endpoint/e0", app + "/attempt/msg/m0",
		} {
			name := "data.*.id"
			if strings.HasSuffix(path, "event-type") {
				name = "data.*.name"
			}
			all := c.Get(path+"?order=ascending").Want(200, `{"done":true,"data":[{},{},{},{},{}]}`).Texts(name)
			for _, order := range []string{"ascending", "descending"} {
				from := func(iterator string) *apitest.Response {
					return c.Get(path + "?limit=2&order=" + order + "&iterator=" + iterator)
				}
				first := from("").Want(200, `{"done":false}`)
				second := from(first.Text("iterator"))
				last := from(second.Text("iterator")).Want(200, `{"done":true}`)
				same(t, path, slices.Concat(first.Texts(name), second.Texts(name), last.Texts(name)), all...)
				from(last.Text("iterator")).Want(200, `{"data":[],"done":true}`)
				same(t, path+" backwards", from(last.Text("prevIterator")).Want(200, `{"done":false}`).Texts(name), second.Texts(name)...)
				same(t, path+" back to the start", from(second.Text("prevIterator")).Want(200, `{"done":true}`).Texts(name), first.Texts(name)...)
				slices.Reverse(all)
			}
		}
		at := c.Get(app + "/msg/m3").Text("timestamp")
		for _, path := range []string{app + "/msg?", app + "/endpoint/e0/msg?"} {
			for filter, want := range map[string][]string{
				"event_types=t1,t3": {"m3", "m1"}, "channel=c2": {"m2"}, "channel=C2": nil, "tag=g4": {"m4"}, "after=" + at: {"m4"},
				"before=" + at: {"m2", "m1", "m0"},
			} {
				same(t, path+filter, c.Get(path+filter).Want(200, `{}`).Texts("data.*.eventId"), want...)
			}
		}
		c.Get(app+"/attempt/endpoint/e0?status=0&status_code_class=200&channel=c1").Want(200, `{"data":[{}]}`)
		c.Get(app+"/attempt/msg/m0?endpoint_id=e1").Want(200, `{"data":[{}]}`)
		c.Get(app+"/attempt/msg/m0?status=2").Want(200, `{"data":[]}`)
	})
}

func TestPayloadsArriveByteForByte(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, receiver := s.Client(t), apitest.NewReceiver(t)
		app := newApp(c)
		c.Put(app+"/endpoint/e", `{"url":"`+receiver.URL+`"}`).Want(201, `{}`)
		const data = `{"z":1, "z":9007199254740993,"p":1.10,"s":"<b>&é\u0000 🎉"}`
		for fields, want := range map[string]string{
			`"payload":` + data: data,
			`"payload":{},"transformationsParams":{"rawPayload":" {\"a\": 1}\n"}`:  " {\"a\": 1}\n",
			`"payload":{},"transformationsParams":{"rawPayload":"a,\"b\"\r\n<é>"}`: "a,\"b\"\r\n<é>",
		} {
			message := app + "/msg/" + c.Post(app+"/msg", `{"eventType":"a",`+fields+`}`).Want(202, `{"payload":{}}`).Text("id")
			first := receiver.Next()
			c.Await(message+"/endpoint", `{"data":[{"status":0}]}`)
			c.Post(message+"/endpoint/e/resend", "").Want(202, `{}`)
			same(t, "bodies", []string{first.Body, receiver.Next().Body}, want, want)
		}
	})
}

func TestExpungingCancelsWhatIsPending(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c, receiver := s.Client(t), apitest.NewReceiver(t)
		app := newApp(c)
		id := c.Endpoint(receiver.URL, `"ordered":true`, `"profile":"svix"`).Text("id")
		c.Post("T/endpoints/"+id+"/pause", "").Want(200, `{}`)
		c.Post(app+"/msg", `{"eventType":"a","eventId":"m","payload":{"card":1}}`).Want(202, `{}`)
		c.Post(app+"/msg", `{"eventType":"a","payload":{"next":2}}`).Want(202, `{}`)
		c.Delete(app+"/msg/m/content").Want(204, "")
		c.Get(app+"/endpoint/"+id+"/stats").Want(200, `{"canceled":1,"pending":1,"fail":0}`)
		c.Get(app+"/endpoint/"+id+"/msg?status=2").Want(200, `{"data":[{"payload":{"expired":true}}]}`)
		c.Patch(app+"/endpoint/"+id, `{"disabled":false}`).Want(200, `{}`)
		same(t, "the body", []string{receiver.Next().Body}, `{"next":2}`)
		c.Post(app+"/msg/m/endpoint/"+id+"/resend", "").Want(409, `{"code":"event_erased"}`)
	})
}

func TestAttemptsOfPullEndpointsDoNotShow(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c := s.Client(t)
		app := newApp(c)
		endpoint := "T/endpoints/" + c.Endpoint("", `"kind":"pull"`).Text("id")
		event := c.Publish("a")
		delivery := c.Get(endpoint + "/poll?wait=30s").Text("data.*.deliveryId")
		c.Post(endpoint+"/ack", `{"deliveryIds":["`+delivery+`"]}`).Want(200, `{"acknowledged":1}`)
		c.Get("T/deliveries/"+delivery).Want(200, `{"attempts":[{"statusCode":200}]}`)
		same(t, "the attempts", c.Get(app+"/attempt/msg/"+event).Want(200, `{"done":true}`).Texts("data.*.id"))
	})
}
