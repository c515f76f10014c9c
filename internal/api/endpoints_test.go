package api_test

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestURLs(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, ulak.Config{})
	c, r := s.Client(t), apitest.NewReceiver(t)
	ipv6 := strings.Replace(r.URL, "127.0.0.1", "[::1]", 1) + "/h"
	for given, saved := range map[string]string{
		"https://h.example/x": "https://h.example/x", "HTTPS://H.Example": "https://h.example",
		"https://my_app.example/h": "https://my_app.example/h",
		"https://bücher.example/h": "https://xn--bcher-kva.example/h", ipv6: ipv6,
	} {
		c.Endpoint(given).Want(201, `{"url":`+quote(saved)+`}`)
		c.Endpoint(" "+given+" ").Want(201, `{"url":`+quote(saved)+`}`)
	}
	for given, target := range map[string]string{"": "/", "/a%2Fb?sp=%2Frun&sig=a%2Bb;x": "/a%2Fb?sp=%2Frun&sig=a%2Bb;x"} {
		c := s.Client(t)
		c.Endpoint(strings.ToUpper(r.URL) + given)
		c.Publish("a")
		equal(t, "the request's target", r.Next().Target, target)
	}
}

func TestURLsAreCheckedWhenSavedAndWhenDialled(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, ulak.Config{})
	c, r := s.Client(t), apitest.NewReceiver(t)
	path := pathOf(c.Endpoint(r.URL, oneAttempt))
	s.Stop()

	s.Config.AllowNetworks = []netip.Prefix{}
	c = c.On(apitest.Start(t, s.Config))
	for url, want := range map[string]struct{ code, mention string }{
		r.URL: {"forbidden_address", "--allow-network"},
		strings.Replace(r.URL, "127.0.0.1", "localhost", 1): {"forbidden_host", "--allow-network"},
		"https://u:p@h.example/":                            {"url_has_credentials", "headers"},
		"https://h.example/#a":                              {"url_has_fragment", "#"},
		"ftp://h.example/":                                  {"unsupported_scheme", "https"},
		"":                                                  {"invalid_url", ""},
	} {
		c.Post("T/endpoints", `{"url":`+quote(url)+`}`).Refused(422, want.code, want.mention).Want(422, `{"field":"url"}`)
		c.Patch(path, `{"url":`+quote(url)+`}`).Refused(422, want.code)
	}
	c.Post(path+"/test", "").Want(200, `{"success":false,"failure":"forbidden_address"}`)
	c.Await(c.Delivery(c.Publish("a")), `{"status":"failed","attempts":[{"failure":"forbidden_address","statusCode":null}]}`)
	r.WantNoMore()

	c.Post("T/endpoints", `{"url":"http://h.example/","profile":"2people"}`).Refused(422, "https_required")
	c.Patch(pathOf(c.Endpoint("http://h.example/")), `{"profile":"2people"}`).Refused(422, "https_required")
}

func TestEndpointChanges(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, play(map[string]scenario{
		"a patch leaves alone what it does not name, and null restores a default": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			const fields = `"events":["a.*","b"],"description":"İı <b>","rateLimit":2.5,"ordered":true,"profile":"svix",` +
				`"timeout":"3s","concurrency":4`
			path := pathOf(c.Endpoint(unreached, fields, `"retry":{"schedule":["1s","5s"],"maxAttempts":3}`))
			c.Patch(path, `{}`).Want(200, `{`+fields+`}`)
			c.Patch(path, `{"retry":{"maxAttempts":4}}`).Want(200, `{`+fields+`,"retry":{"schedule":["1s","5s"],"maxAttempts":4}}`)
			c.Patch(path, `{"retry":{"schedule":null},"events":["c"]}`).Want(200, `{"events":["c"],"retry":{"schedule":null,"maxAttempts":4}}`)
			const cleared = `"rateLimit":null,"timeout":null,"concurrency":null,"retry":null`
			c.Patch(path, `{"events":null,"description":null,"ordered":null,"profile":null,`+cleared+`}`).Want(200, "")
			c.Get(path).Want(200, `{"url":"`+unreached+`","events":["*"],"description":"","ordered":false,"profile":"standard",`+cleared+`}`)
		},
		"a bad patch changes nothing": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			path := pathOf(c.Endpoint(unreached, `"events":["a"]`))
			before := c.Get(path).Body
			for field, want := range map[string]struct{ code, mention string }{
				`"event":["a"]`:                   {"unknown_field", "events"},
				`"status":"paused"`:               {"unknown_field", "status"},
				`"retry":{"attempts":1}`:          {"unknown_field", "retry.attempts"},
				`"url":null`:                      {"invalid_url", ""},
				`"secret":null`:                   {"invalid_secret", "rotate-secret"},
				`"events":[]`:                     {"invalid_events", "empty"},
				`"events":["order*"]`:             {"invalid_events", "order.*"},
				`"events":"a"`:                    {"invalid_value", "events must be a list"},
				`"profile":"strype"`:              {"unknown_profile", "stripe"},
				`"rateLimit":0`:                   {"invalid_value", "rateLimit"},
				`"timeout":30`:                    {"invalid_value", `"30s"`},
				`"timeout":"3m"`:                  {"invalid_value", "2m"},
				`"concurrency":1.5`:               {"invalid_value", "whole number"},
				`"retry":{"schedule":["1s","x"]}`: {"invalid_value", "retry.schedule[1]"},
				`"headers":{"A":1}`:               {"invalid_value", "headers.A must be a string"},
				`"headers":{"A":"1\r\nB: 2"}`:     {"invalid_header", "line break"},
				`"headers":{"host":"a"}`:          {"reserved_header", "host"},
				`"headers":{"Webhook-ID":"a"}`:    {"reserved_header", "profile"},
			} {
				c.Patch(path, `{"description":"new",`+field+`}`).Refused(422, want.code, want.mention)
			}
			c.Get(path).Want(200, before)
		},
		"headers are merged, in any letter case": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(r.URL, `"headers":{"A":"1","B":"2","C":"3"}`))
			c.Patch(path, `{"url":"`+r.URL+`/moved","headers":{"a":"4","b":null}}`).Want(200, "")
			c.Publish("a")
			sent := r.Next().Header
			equal(t, "headers", [3]string{sent.Get("A"), sent.Get("B"), sent.Get("C")}, [3]string{"4", "", "3"})
		},
		"headers do not follow the URL to another origin": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			path := pathOf(c.Endpoint(unreached, `"headers":{"A":"1","B":"2"}`))
			for headers, unnamed := range map[string]string{
				``: "headers A, B ", `,"headers":{}`: "headers A, B ", `,"headers":{"C":"3"}`: "headers A, B ",
				`,"headers":{"b":"3"}`: "headers A ", `,"headers":{"A":null}`: "headers B ",
			} {
				c.Patch(path, `{"url":"`+r.URL+`"`+headers+`}`).Refused(422, "headers_required", unnamed)
			}
			c.Patch(path, `{"url":"`+r.URL+`","headers":{"a":null,"B":"3"}}`).Want(200, `{"headers":["B"]}`)
			c.Publish("a")
			sent := r.Next().Header
			equal(t, "headers", [2]string{sent.Get("A"), sent.Get("B")}, [2]string{"", "3"})
			c.Patch(path, `{"url":"`+unreached+`","headers":null}`).Want(200, `{"headers":[]}`)
		},
		"an own id is unique in its tenant, also in a race": func(t *testing.T, c apitest.Client, _ *apitest.Receiver) {
			answers := race(8, func(int) *apitest.Response { return c.Post("T/endpoints", `{"id":"ep_1","url":"`+unreached+`"}`) })
			equal(t, "calls accepted and refused", [2]int{len(answers[201]), len(answers[409])}, [2]int{1, 7})
			answers[409][0].Refused(409, "endpoint_id_taken")
			c.Delete("T/endpoints/ep_1").Want(204, "")
			c.Endpoint(unreached, `"id":"ep_1"`)
			c.Tenant += "-other"
			c.Endpoint(unreached, `"id":"ep_1"`)
		},
	}))
}

func TestProfileNamesInAnyLetterCase(t *testing.T) {
	t.Parallel()
	const profiles = "[profiles.Ours]\nextends = 'SHOP'\n[profiles.shop]\nextends = 'Stripe'"
	c := apitest.Serve(t, ulak.Config{Profile: "OURS", ProfilesTOML: []byte(profiles)}).Client(t)
	c.Endpoint(unreached).Want(201, `{"profile":"Ours"}`)
	path := pathOf(c.Endpoint(unreached, `"profile":"Svix"`).Want(201, `{"profile":"svix"}`))
	c.Patch(path, `{"profile":"GitHub"}`).Want(200, `{"profile":"github"}`)
	c.Patch(path, `{"profile":null}`).Want(200, `{"profile":"Ours"}`)
}
