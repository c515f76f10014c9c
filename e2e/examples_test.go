//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestExamplesShipEachOrderOnce(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	if status, output := harness.Run(t, "outbox", "install", "--outbox-url="+url); status != 0 {
		t.Fatalf("outbox install: exit %d, %s", status, output)
	}
	node := harness.Start(t, "--outbox-url="+url)
	shop := harness.StartProgram(t, harness.Build(t, "examples/shop"), nil, "--listen=127.0.0.1:0", "--database-url="+url)
	warehouse := harness.StartProgram(t, harness.Build(t, "examples/warehouse"), []string{"WEBHOOK_SECRET=" + receiverSecret},
		"--listen=127.0.0.1:0")
	node.CreateEndpoint("acme", warehouse.URL()+"/webhooks", fmt.Sprintf(`"secret":%q`, receiverSecret))

	shop.Do(http.MethodPost, "/orders", `{"item":"tea","quantity":2}`)
	if answer, err := shop.Try(http.MethodPost, "/orders", `{"item":"tea","quantity":500}`); answer.Status != http.StatusConflict {
		t.Fatalf("an order beyond the stock: status %d, error %v", answer.Status, err)
	}
	shop.Do(http.MethodPost, "/orders", `{"item":"coffee","quantity":1}`)
	connectApplication(t, url).awaitDrained()
	node.AwaitSettled("acme")

	deliveries := node.Deliveries("acme", "")
	if len(deliveries) != 2 {
		t.Fatalf("%d deliveries, want one for each of the 2 orders that were committed", len(deliveries))
	}
	for _, delivery := range deliveries {
		path := harness.Tenant("acme") + "/deliveries/" + delivery.ID
		node.Do(http.MethodPost, path+"/retry", "")
		harness.Eventually(t, "the duplicate to be accepted", func() bool {
			accepted := 0
			for _, attempt := range harness.Decode[struct{ Attempts []struct{ StatusCode int } }](t, node.Do(http.MethodGet, path, "")).Attempts {
				if attempt.StatusCode == http.StatusNoContent {
					accepted++
				}
			}
			return accepted == 2
		})
	}
	const want = `[{"order":1,"item":"tea","quantity":2},{"order":3,"item":"coffee","quantity":1}]`
	if got := warehouse.Do(http.MethodGet, "/shipments", "").Body; string(got) != want {
		t.Errorf("the shipments are %s, want %s", got, want)
	}
}
