package api_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// locatedKind says where it delivers, and fails every message without connecting.
type locatedKind struct{}

func (locatedKind) Describe() destination.Description {
	return destination.Description{
		Name: "located", Ports: []uint16{5672},
		Config: []destination.Field{{Name: "broker", Required: true, Address: true}, {Name: "queue"}, {Name: "tls"}},
	}
}

func (locatedKind) Locate(config map[string]string) destination.Location {
	return destination.Location{Addresses: []string{config["broker"]}, Name: config["queue"], Plaintext: config["tls"] == "false"}
}

func (locatedKind) Check(destination.Settings) error { return nil }
func (locatedKind) Close() error                     { return nil }

func (k locatedKind) Destination(destination.Endpoint) (destination.Destination, error) {
	return k, nil
}

func (locatedKind) Send(context.Context, []destination.Message) []destination.Result {
	return []destination.Result{{Outcome: destination.Rejected, Detail: "too large"}}
}

func TestAKindsAddressPassesTheOutboundRulesWhenItIsSaved(t *testing.T) {
	c := apitest.Serve(t, ulak.Config{Profile: "2people", Destinations: []destination.Kind{locatedKind{}}}).Client(t)
	c.Post("T/endpoints", `{"id":"e","kind":"located","config":{"broker":"mq.example:5672"}}`).Want(201, `{}`)
	for config, code := range map[string]string{
		`{"broker":"10.1.2.3:5672"}`:                 "forbidden_address",
		`{"broker":"mq.internal:5672"}`:              "forbidden_host",
		`{"broker":"mq.example:6379"}`:               "forbidden_port",
		`{"broker":"mq.example:5672","tls":"false"}`: "https_required",
	} {
		c.Post("T/endpoints", `{"kind":"located","config":`+config+`}`).Refused(422, code, "--allow-network")
		c.Patch("T/endpoints/e", `{"config":`+config+`}`).Refused(422, code)
		record := fmt.Sprintf(`{"record":"endpoint","tenantId":%q,"id":"i","kind":"located","config":%s}`, c.Tenant, config)
		c.Post("/api/v1/import", `{"records":[`+record+`]}`).Want(200, `{"results":[{"code":"`+code+`"}]}`)
	}
	c.Patch("T/endpoints/e", `{"config":{"broker":"127.0.0.1:6379","tls":"false"}}`).Want(200, `{}`)
}

func TestAKindsEndpointIsFoundByItsHost(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{Destinations: []destination.Kind{locatedKind{}}}, func(t *testing.T, server *apitest.Server) {
		c := server.Client(t)
		c.Post("T/endpoints", `{"id":"e","kind":"located","config":{"broker":"MQ.example:5672","queue":"100% orders"}}`).Want(201, `{}`)
		c.Patch("T/endpoints/e", `{"description":"kept apart from the URL"}`).Want(200, `{"url":""}`)
		c.Await(c.Delivery(c.Publish("order.paid")), `{"status":"failed","attempts":[{"url":"located://MQ.example:5672/100%25 orders"}]}`)

		c.Get("/api/v1/endpoints?q=mq.example").Want(200, `{"data":[{"id":"e"}]}`)
		c.Await("/api/v1/incidents", `{"data":[{"host":"mq.example","endpointCount":1}]}`)
		c.Post("/api/v1/replays", `{"which":"failed","host":"mq.example","dryRun":true}`).Want(200, `{"total":1}`)
	})
}
