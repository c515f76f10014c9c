package script

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
)

const unchanged = "function handler(webhook) { return webhook }"

var noon = time.Date(2026, 7, 1, 12, 0, 0, 0, time.UTC)

func newPool(t testing.TB, size int) *Pool {
	t.Helper()
	pool := NewPool(size)
	t.Cleanup(pool.Close)
	return pool
}

// shareOneChild has one child run all scripts, once each, whatever the machine's speed.
func shareOneChild(pool *Pool) {
	pool.lanes[quick] = pool.lanes[slow]
	pool.lanes[untried] = pool.lanes[slow]
	pool.quickTurn = time.Minute
}

// handling wraps statements in a handler whose argument is w. They begin in line 2.
func handling(statements string) string {
	return "function handler(w) {\n" + statements + "\nreturn w\n}"
}

func scriptOf(code string) Script { return Script{Tenant: "acme", Endpoint: "ep_1", Code: code} }

func inputOf(payload string) Input {
	return Input{Method: "POST", URL: "https://example.com/in", EventType: "order.paid", Payload: []byte(payload), Now: noon, Seed: "dlv_1"}
}

func bodyOf(t testing.TB, pool *Pool, s Script, in Input) string {
	t.Helper()
	out, err := pool.Run(t.Context(), s, in)
	if err != nil {
		t.Fatalf("%s: %v", s.Code, err)
	}
	return string(out.Body)
}

func faultOf(t testing.TB, err error) *Error {
	t.Helper()
	fault, ok := errors.AsType[*Error](err)
	if !ok {
		t.Fatalf("got %v, want a fault of the script", err)
	}
	return fault
}

func TestHandlerShapesTheRequest(t *testing.T) {
	pool := newPool(t, 1)
	const url = "https://example.com/in"
	same := Output{Method: "POST", URL: url, Body: []byte(`{"n":1}`)}
	for code, want := range map[string]Output{
		unchanged:                           same,
		"const handler = w => w // the end": same,
		"\ufeff'use strict'\r\n" + unchanged + "\r\n":              same,
		"async function handler(w) { await null; return w }":       same,
		"function handler(w) { return {payload: w.payload} }":      same,
		handling(`w.eventType = 1; w.env = 2; w.cancel = null`):    same,
		handling(`console.log("dropped")`):                         same,
		handling(`w.cancel = true`):                                {Cancel: true},
		"function handler() { return {cancel: true} }":             {Cancel: true},
		handling(`w.method = "put"; w.url += "?n=" + w.payload.n`): {Method: "PUT", URL: url + "?n=1", Body: same.Body},
		handling(`w.rawPayload = "a=1\nb=ğ😀"`):                     {Method: "POST", URL: url, Body: []byte("a=1\nb=ğ😀"), Raw: true},
		handling(`w.rawPayload = ""`):                              {Method: "POST", URL: url, Body: []byte{}, Raw: true},
		handling(`w.headers["X-Key"] = w.env.KEY; w.headers.n = 2; w.headers.none = undefined`): {
			Method: "POST", URL: url, Body: same.Body, Headers: map[string]string{"X-Key": "k", "n": "2"},
		},
	} {
		s := scriptOf(code)
		s.Env = map[string]string{"KEY": "k"}
		got, err := pool.Run(t.Context(), s, inputOf(`{"n": 1}`))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s\ngot  %+v, %v\nwant %+v", code, got, err, want)
		}
	}
}

func TestWhatAScriptSees(t *testing.T) {
	pool := newPool(t, 1)
	for expression, want := range map[string]string{
		`[w.method, w.url, w.eventType, w.env, w.transformationsParams]`: `["POST","https://example.com/in","order.paid",{},{"to":"#ops"}]`,
		`[new Date(), Date.now(), new Date(0), new Date() instanceof Date]`: `["2026-07-01T12:00:00.000Z",1782907200000,` +
			`"1970-01-01T00:00:00.000Z",true]`,
		`[new Date().getHours(), new Date(2026, 0, 1), Date().slice(0, 15)]`:         `[12,"2026-01-01T00:00:00.000Z","Wed Jul 01 2026"]`,
		`new (class extends Date {})().getTime() - new (new Date().constructor)()`:   `0`,
		`(1234.5).toLocaleString("en-US", {style: "currency", currency: "USD"})`:     `"$1,234.50"`,
		`new Intl.DateTimeFormat("en", {timeZone: "Asia/Tokyo"}).format(5.4e7)`:      `"1/2/1970"`,
		`new Intl.DateTimeFormat().format()`:                                         `"7/1/2026"`,
		`[btoa("a:\xff"), atob("YTr/")]`:                                             `["YTr/","a:ÿ"]`,
		`["host", "std", "os", "fetch", "performance"].filter(n => n in globalThis)`: `[]`,
	} {
		in := inputOf(`{}`)
		in.Params = []byte(`{"to": "#ops"}`)
		if got := bodyOf(t, pool, scriptOf(handling("w.payload = "+expression)), in); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", expression, got, want)
		}
	}
}

func TestRandomNumbersAreFixedForADelivery(t *testing.T) {
	pool := newPool(t, 1)
	s := scriptOf("Math.random()\n" + handling(`
		const all = Array.from({length: 1000}, Math.random)
		const mean = all.reduce((a, b) => a + b) / 1000
		if (new Set(all).size < 1000 || all.some(x => x < 0 || x >= 1) || Math.abs(mean - 0.5) > 0.05) throw "not random"
		w.payload = all[0]`))
	other := inputOf(`{}`)
	other.Seed = "dlv_2"

	first := bodyOf(t, pool, s, inputOf(`{}`))
	if bodyOf(t, pool, s, other) == first {
		t.Error("two deliveries got the same numbers")
	}
	if again := bodyOf(t, pool, s, inputOf(`{}`)); again != first {
		t.Errorf("the second attempt got %s, and the first %s", again, first)
	}
}

func TestGlobalsBelongToOneVersionOfOneEndpoint(t *testing.T) {
	pool := newPool(t, 1)
	shareOneChild(pool)
	counting := handling(`w.payload = globalThis.runs = (globalThis.runs ?? 0) + 1`)
	hoarding := counting + "\nglobalThis.hoard = new ArrayBuffer(3 << 20)"
	for i, step := range []struct {
		script Script
		want   string
	}{
		{Script{Tenant: "a", Endpoint: "1", Code: counting}, "1"},
		{Script{Tenant: "a", Endpoint: "2", Code: counting}, "1"},
		{Script{Tenant: "b", Endpoint: "1", Code: counting}, "1"},
		{Script{Tenant: "a", Endpoint: "1", Code: counting}, "2"},
		{Script{Tenant: "a", Endpoint: "1", Code: counting + " "}, "1"},
		{Script{Tenant: "a", Code: counting}, "1"},
		{Script{Tenant: "a", Code: counting}, "1"},
		{Script{Tenant: "a", Endpoint: "3", Code: hoarding}, "1"},
		{Script{Tenant: "a", Endpoint: "3", Code: hoarding}, "1"},
	} {
		if got := bodyOf(t, pool, step.script, inputOf(`{}`)); got != step.want {
			t.Errorf("step %d: got run %s, want %s", i, got, step.want)
		}
	}
}

func TestFailuresHaveALineAndAMessage(t *testing.T) {
	pool := newPool(t, 1)
	for code, want := range map[string]string{
		handling(`throw new Error("no " + w.eventType)`): "line 2: Error: no order.paid",
		handling("\nw.payload.a.b = 1"):                  "line 3: TypeError: cannot set property 'b' of undefined",
		handling("\nJSON.parse('{')"):                    "line 3: SyntaxError: ",
		handling("\nbtoa('ğ')"):                          "line 3: TypeError: btoa takes only",
		handling("\nlet = = 1"):                          "line 3: SyntaxError: ",
		"function handler(w) {\nreturn w\n":              "line 2: SyntaxError: the code ends too early",
		"\n\nmissing()\n" + unchanged:                    "line 3: ReferenceError: 'missing' is not defined",
		"async " + handling("await 1\nnull.x"):           "line 3: TypeError: ",
		handling(`throw "a\0b"`):                         "a b",
		handling(`throw {code: 7}`):                      `the script threw {"code":7}`,
		"":                                               "the code must declare a function named handler",
		"const handler = 1":                              "the code must declare a function named handler",
		"function handler(w) {}":                         "handler must return the webhook, but returned undefined",
		handling(`return [w]`):                           "handler must return the webhook, but returned an array",
		handling(`return w.payload`):                     "handler must return the webhook, but what it returned has no payload",
		handling(`return new Promise(() => {})`):         "handler returned a promise that never settles",
		handling(`w.method = "GET"`):                     "webhook.method must be POST, PUT or PATCH, not GET",
		handling(`w.url = 1`):                            "webhook.url must be a string, not a number",
		handling(`w.cancel = "false"`):                   "webhook.cancel must be true or false, not a string",
		handling(`w.rawPayload = {}`):                    "webhook.rawPayload must be a string, not an object",
		handling(`w.headers = new Map()`):                "webhook.headers must be a plain object of names and values, not a Map",
		handling(`w.headers.a = []`):                     "the header a must be a string, not an array",
		handling(`w.payload.self = w.payload`):           "webhook.payload cannot be written as JSON: circular reference",
	} {
		_, err := pool.Run(t.Context(), scriptOf(code), inputOf(`{}`))
		if got := faultOf(t, err).Error(); !strings.HasPrefix(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", code, got, want)
		}
	}

	_, err := pool.Run(t.Context(), scriptOf(unchanged), inputOf(`a=1.0&b="}]`))
	if got := faultOf(t, err).Error(); !strings.HasPrefix(got, "the payload cannot be read as JSON") {
		t.Errorf("got %s", got)
	}
}

func TestCheck(t *testing.T) {
	pool := newPool(t, 1)
	if err := pool.Check(t.Context(), "acme", handling("throw 1")); err != nil {
		t.Errorf("a handler is not to be called: %v", err)
	}
	if fault := faultOf(t, pool.Check(t.Context(), "acme", handling("  if ) {}"))); fault.Line != 2 || fault.Column != 6 {
		t.Errorf("got %+v, want line 2 and column 6", fault)
	}
	if fault := faultOf(t,
		pool.Check(t.Context(), "acme", "function transform(w) { return w }")); !strings.Contains(fault.Message, "handler") {
		t.Errorf("got %+v, want it to name the missing handler", fault)
	}
}

func TestTrialKeepsABoundedLog(t *testing.T) {
	pool := newPool(t, 1)
	trial := Script{Tenant: "acme", Code: handling(`console.log("got", w.payload, 1); console.error(new Error("e"))`)}
	out, err := pool.Run(t.Context(), trial, inputOf(`{"a":1.10}`))
	if want := []string{`got {"a":1.10} 1`, "Error: e"}; err != nil || !reflect.DeepEqual(out.Logs, want) {
		t.Errorf("got %q, %v; want %q", out.Logs, err, want)
	}

	trial.Code = handling(`const long = "ğ".repeat(5000); for (let i = 0; i < 500; i++) console.log(long); throw long`)
	_, err = pool.Run(t.Context(), trial, inputOf(`{}`))
	fault := faultOf(t, err)
	cut := strings.Repeat("ğ", 498) + "…"
	if len(fault.Logs) != maxLogLines+1 || fault.Logs[0] != cut || fault.Message != cut {
		t.Errorf("got %d lines and the message %q", len(fault.Logs), fault.Message)
	}
}

func TestNumbersKeepTheirDigits(t *testing.T) {
	pool := newPool(t, 1)
	const ids = `[{"id":9007199254740993},{"id":9007199254740992},{"id":9007199254740994},{"id":-9007199254740993}]`
	const odd = `{"z":1.10,"a":[1.1,1.0,1,-0,0.00,1E3,1e400,1e-400,0.0000001],` +
		`"s":"1.10 \" 2.0","pi":3.14159265358979323846,"ids":` + ids + `}`
	for _, c := range []struct{ payload, statements, want string }{
		{odd, ``, odd},
		{odd, `w.payload = JSON.parse(JSON.stringify(w.payload))`, odd},
		{odd, `w.rawPayload = JSON.stringify(w.payload)`, odd},
		{`1.50`, ``, `1.50`},
		{`{"a":1e20,"b":100000000000000000000}`, ``, `{"a":1e20,"b":100000000000000000000}`},
		{`{"\u003c":1.0,"b":1}`, ``, `{"<":1.0,"b":1}`},
		{`{"a":1.10,"b":12345678901234567890}`, `w.payload = {x: [w.payload.b, w.payload.a]}`, `{"x":[12345678901234567890,1.10]}`},
		{`{"total":10.00}`, `w.payload = {order: {...w.payload}, version: 10}`, `{"order":{"total":10.00},"version":10}`},
		{`{"a":1.10,"b":2.50}`, `w.payload.b *= 2`, `{"a":1.10,"b":5}`},
		{`{"a":1.10}`, `w.payload.a = JSON.rawJSON("1.100")`, `{"a":1.100}`},
		{`{"a":1.10}`, `w.rawPayload = "a=1.1"`, `a=1.1`},
		{`{"a":1.10}`, `w.payload = [w.payload.a === 1.1, typeof w.payload.a]`, `[true,"number"]`},
		{ids, `w.payload = w.payload.map(x => x.id).sort((a, b) => a - b)`,
			`[-9007199254740993,9007199254740992,9007199254740993,9007199254740994]`},
		{ids, `w.payload = JSON.parse(JSON.stringify(w.payload)).slice(0, 2).reverse()`, `[{"id":9007199254740992},{"id":9007199254740993}]`},
	} {
		if got := bodyOf(t, pool, scriptOf(handling(c.statements)), inputOf(c.payload)); got != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.statements, got, c.want)
		}
	}
}

func TestSizesAreRefusedWithoutAChild(t *testing.T) {
	pool := NewPool(1)
	pool.Close()
	large := Script{Code: unchanged, Env: map[string]string{"A": strings.Repeat("x", MaxEnvBytes)}}
	_, codeErr := pool.Run(t.Context(), scriptOf(strings.Repeat(" ", MaxCodeBytes+1)), inputOf(`{}`))
	_, envErr := pool.Run(t.Context(), large, inputOf(`{}`))
	_, inputErr := pool.Run(t.Context(), scriptOf(unchanged), inputOf(strings.Repeat(" ", maxInputBytes+1)))
	for want, err := range map[string]error{"the code has": codeErr, "the variables have": envErr, "the payload has": inputErr} {
		if got := faultOf(t, err).Message; !strings.HasPrefix(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
