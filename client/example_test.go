package client_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"

	"github.com/ulak-webhooks/ulak/client"
)

func ExampleTenantClient_Publish() {
	ulak := client.New("http://127.0.0.1:8470", os.Getenv("ULAK_API_KEY"))
	event := client.EventInput{Type: "order.paid", Data: map[string]int{"order": 1042}}
	_, err := ulak.Tenant("acme").Publish(context.Background(), event)
	if refusal, ok := errors.AsType[*client.Error](err); ok && refusal.Code == client.ErrorCodeSchemaViolation {
		log.Printf("mend %s: %v", refusal.Field, refusal)
	} else if err != nil {
		log.Print(err)
	}
}

func ExampleTenantClient_ListEndpoints() {
	ctx, acme := context.Background(), client.New("http://127.0.0.1:8470", os.Getenv("ULAK_API_KEY")).Tenant("acme")
	for endpoint, err := range acme.ListEndpoints(ctx, &client.ListEndpointsParams{Status: "paused"}) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(endpoint.URL, endpoint.StatusSince)
	}
}

func ExampleTenantClient_UpdateEndpoint() {
	ctx, acme := context.Background(), client.New("http://127.0.0.1:8470", os.Getenv("ULAK_API_KEY")).Tenant("acme")
	// This sets the events, removes the rate limit, and leaves the rest.
	patch := client.EndpointInput{Events: client.Some([]string{"order.*"}), RateLimit: client.Null[float64]()}
	if _, err := acme.UpdateEndpoint(ctx, "warehouse", patch); err != nil {
		log.Fatal(err)
	}
}
