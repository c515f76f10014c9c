package api_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

var payloads = map[string]string{
	"order and spacing":  `{"z":1, "a":2}`,
	"digits":             `{"i":9007199254740993,"x":1e308,"p":1.10}`,
	"NUL":                `{"s":"a\u0000b"}`,
	"markup and letters": `{"s":"<b>&é İıŞğ 🎉` + "\u2028" + `"}`,
	"escapes":            `"\u00e9\/\ud83c"`,
	"line ends":          "{\r\n\t\"a\" : [ ]\n}",
	"a repeated name":    `{"a":1,"a":2}`,
	"an array":           `[1, "two"]`,
	"a number":           `-0.0E+1`,
	"null":               `null`,
}

func TestDataArrivesByteForByte(t *testing.T) {
	scenarios := map[string]scenario{}
	for name, data := range payloads {
		scenarios[name] = func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			const at = "2026-01-31T09:00:00Z"
			endpoint := pathOf(c.Endpoint(r.URL, `"retry":{"schedule":["1ms"],"maxAttempts":2}`))
			arrives := func(how string) {
				t.Helper()
				equal(t, how, r.Next().Body, `{"type":"a","timestamp":"`+at+`","data":`+data+`}`)
			}
			r.Answer(500)
			fields := `"type":"a","occurredAt":"2026-01-31T12:00:00+03:00","data": ` + data + ` `
			delivery := c.Delivery(c.Post("T/events", `{`+fields+`}`).Want(202, `{"deliveryCount":1,"blocked":false}`).Text("id"))
			arrives("the first send")
			arrives("the retry")
			c.Await(delivery, `{"status":"failed"}`)
			r.Answer(200)
			c.Post(endpoint+"/replay", "").Want(202, `{"total":1}`)
			arrives("the replay")
			c.Post(delivery+"/retry", "").Want(202, "")
			arrives("the manual retry")
			id := c.Post(batch, fmt.Sprintf(`{"events":[{"tenantId":%q,%s}]}`, c.Tenant, fields)).Text("data.0.id")
			arrives("the send from a batch")
			c.Get("T/events/"+id).Want(200, `{"occurredAt":"`+at+`","data":`+data+`}`)
		}
	}
	apitest.OnEachStore(t, ulak.Config{}, play(scenarios))
}

func TestBodiesAsPeopleSendThem(t *testing.T) {
	t.Parallel()
	c := apitest.Serve(t, ulak.Config{}).Client(t)
	const event = `{"type":"a","data":1}`
	for _, body := range []string{event + "\n", "\r\n{\r\n\"type\": \" a \",\r\n\"data\": 1\r\n}\r\n", "\uFEFF" + event} {
		for _, contentType := range []string{"", "application/json; charset=UTF-8", "application/x-www-form-urlencoded"} {
			id := c.With("Content-Type", contentType).Post("T/events", body).Want(202, "").Text("id")
			c.Get("T/events/"+id).Want(200, event)
		}
	}
	for _, at := range []string{"2026-01-31T12:00:00.5Z", "2026-01-31t12:00:00.500z", "2026-01-31 15:00:00.5+03:00"} {
		c.Get("T/events/"+c.Publish("a", `"occurredAt":"`+at+`"`)).Want(200, `{"occurredAt":"2026-01-31T12:00:00.5Z"}`)
	}
}

func TestBadEventsAreRefusedAndNamed(t *testing.T) {
	t.Parallel()
	s := apitest.Serve(t, ulak.Config{})
	with := func(field string) string { return `{"type":"a","data":1,` + field + `}` }
	for name, test := range map[string]struct {
		body          string
		status        int
		code, mention string
	}{
		"no body":               {``, 400, "malformed_body", "JSON object"},
		"a list":                {`[{"type":"a","data":1}]`, 400, "malformed_body", "JSON object"},
		"cut short":             {`{"type":"a","data":[`, 400, "malformed_body", "byte"},
		"two values":            {`{"type":"a","data":1}{}`, 400, "malformed_body", "byte 21"},
		"not UTF-8":             {"{\"type\":\"a\",\"data\":\"\xfe\"}", 400, "malformed_body", "UTF-8"},
		"nested without end":    {`{"type":"a","data":` + strings.Repeat("[", 20_000), 400, "malformed_body", "depth"},
		"no data":               {`{"type":"a"}`, 422, "missing_data", "data"},
		"no type":               {`{"data":1}`, 422, "invalid_event_type", "type"},
		"a pattern as type":     {`{"type":"order.*","data":1}`, 422, "invalid_event_type", "order.*"},
		"a number as type":      {`{"type":1,"data":1}`, 422, "invalid_value", "type must be a string"},
		"another letter case":   {with(`"endpointIDs":["a"]`), 422, "unknown_field", "endpointIds"},
		"an id with a slash":    {with(`"id":"a/b"`), 422, "invalid_id", "a/b"},
		"a time without a zone": {with(`"occurredAt":"2026-01-31T12:00:00"`), 422, "invalid_value", "zone"},
		"a time as a number":    {with(`"occurredAt":1769860800`), 422, "invalid_value", "occurredAt"},
		"a time out of range":   {with(`"occurredAt":"9999-12-31T23:00:00-03:00"`), 422, "invalid_value", "9999"},
		"one tag, not a list":   {with(`"tags":"a"`), 422, "invalid_value", "tags must be a list"},
		"an empty tag":          {with(`"tags":[" "]`), 422, "invalid_text", "tag"},
		"NUL in a key":          {with(`"orderingKey":"a\u0000"`), 422, "invalid_text", "orderingKey"},
		"no targets":            {with(`"endpointIds":[]`), 422, "invalid_value", "endpointIds"},
	} {
		t.Run(name, func(t *testing.T) {
			c := s.Client(t)
			c.Post("T/events", test.body).Refused(test.status, test.code, test.mention)
			c.Get("T/events").Want(200, `{"data":[]}`)
		})
	}
}
