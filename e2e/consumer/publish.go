package main

import (
	"context"
	"fmt"
	"os"
	"strconv"

	"github.com/ulak-webhooks/ulak/client"
)

// publish sends each hundred as one event and then a batch.
func publish(serverURL, count string) {
	ctx, ulak := context.Background(), client.New(serverURL, os.Getenv("ULAK_API_KEY"))
	for first := 0; first < must(strconv.Atoi(count)); first += 100 {
		batch := make([]client.BatchEventInput, 100)
		for i := range batch {
			batch[i].TenantID = "acme"
			batch[i].EventInput = client.EventInput{ID: fmt.Sprintf("%09d", first+i), Data: OrderPaid(first + i)}
		}
		must(ulak.Tenant("acme").Publish(ctx, batch[0].EventInput))
		must(ulak.PublishBatch(ctx, batch[1:]))
	}
}
