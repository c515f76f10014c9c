package client_test

import (
	"errors"
	"os"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }

// orderPaid is as `ulak catalog types` writes it.
type orderPaid struct {
	Order int64 `json:"order"`
}

func (orderPaid) WebhookEventType() string { return "order.paid" }

var anEvent = client.EventInput{Type: "order.paid", Data: 1}

func serve(t *testing.T) (*apitest.Server, *client.Client) {
	server := apitest.Start(t, ulak.Config{})
	return server, client.New(server.URL, apitest.AdminKey)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refusalIn(t *testing.T, err error) *client.Error {
	t.Helper()
	refusal, refused := errors.AsType[*client.Error](err)
	if !refused {
		t.Fatalf("got %v, want a refusal", err)
	}
	return refusal
}

func eventsOf(t *testing.T, tenant *client.TenantClient) []client.Event {
	t.Helper()
	events, err := client.Collect(tenant.ListEvents(t.Context(), nil))
	check(t, err)
	return events
}
