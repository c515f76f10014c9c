package ulak_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/receiver"
)

func TestARegisteredKindHasWhatAPushEndpointHasOrSaysWhyNot(t *testing.T) {
	t.Parallel()
	const path = "T/endpoints/queue"
	broker := startLineBroker(t)
	c := apitest.Start(t, ulak.Config{Destinations: []destination.Kind{&lineQueue{}}}).Client(t)
	c.Post("T/endpoints", `{"id":"queue","kind":"line-queue","secret":"`+queueSecret+`","config":{"address":"`+broker.address+`"},
		"credentials":{"password":"`+brokerPassword+`"},"headers":{"X-Team":"blue"},"filter":"type != 'skipped'",
		"transformation":{"code":"function handler(w) { w.payload = w.eventType; w.headers = {'X-Script': 'ran'}; return w }"},
		"ordered":true,"rateLimit":1000}`).Want(201, "")
	rotated := c.Post(path+"/rotate-secret", `{"overlap":"1h"}`).Want(200, "").Text("secret")
	c.Publish("skipped")
	c.Await(c.Delivery(c.Publish("sent")), `{"status":"succeeded"}`)

	arrived := broker.messages()
	if len(arrived) != 1 || string(arrived[0].Body) != `"sent"` {
		t.Fatalf("the broker has %+v", arrived)
	}
	header := http.Header(arrived[0].Header)
	if header.Get("X-Team") != "blue" || header.Get("X-Script") != "ran" || header.Get("Accept") != "" {
		t.Errorf("the headers are %v", header)
	}
	for _, secret := range []string{queueSecret, rotated} {
		verifier, err := receiver.New(receiver.Config{Secrets: []string{secret}})
		check(t, err)
		_, err = verifier.Verify(header, arrived[0].Body)
		check(t, err)
	}

	httpOnly := map[string]string{"batch": `{}`, "successStatuses": `[302]`, "url": `"http://127.0.0.1/"`, "tls": `{"ca":"a"}`}
	for field, value := range httpOnly {
		c.Patch(path, `{"`+field+`":`+value+`}`).Refused(422, "invalid_value", "line-queue", field)
	}
	c.Patch(path, `{"config":{"address":"127.0.0.1:1"},"credentials":{"password":"other"}}`).Refused(422, "headers_required", "X-Team")
	for _, statement := range []string{"w.url = 'http://127.0.0.1/'", "w.method = 'PUT'"} {
		c.Patch(path, `{"transformation":{"code":"function handler(w) { `+statement+`; return w }"}}`).Want(200, "")
		tested := c.Post(path+"/test", "").Want(200, `{"failure":"transformation"}`)
		if !strings.Contains(tested.Body, "no url or method") {
			t.Errorf("after %s, the test gave %s", statement, tested.Body)
		}
	}

	svix := "/svix/api/v1/app/" + c.Tenant + "/endpoint"
	c.Get(svix).Want(200, `{"data":[]}`)
	c.Get(svix+"/queue").Want(404, "")
}
