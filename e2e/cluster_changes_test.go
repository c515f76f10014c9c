//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// Each change is made on a node that does not hold the lane, right after every node has used what it replaces.
func TestClusterSeesAChangeAtOnceOnEveryNode(t *testing.T) {
	t.Parallel()
	onEachRoute(t, func(t *testing.T, url string, route dbRoute) {
		c, receiver := startCluster(t, url, route), harness.NewReceiver(t, nil)
		publishEverywhere := func(wantDeliveries int) (ids []string) {
			t.Helper()
			for _, node := range c.nodes {
				receipt := harness.Decode[struct {
					ID            string
					DeliveryCount int
				}](t, node.Do(http.MethodPost, harness.Tenant("acme")+"/events", `{"type":"order.paid","data":1}`))
				ids = append(ids, receipt.ID)
				if receipt.DeliveryCount != wantDeliveries {
					t.Fatalf("a publish made %d deliveries, want %d", receipt.DeliveryCount, wantDeliveries)
				}
			}
			return ids
		}
		expectDelivered := func(ids []string, path, secret string) {
			t.Helper()
			receiver.AwaitEvents(ids)
			verifier, err := standardwebhooks.NewWebhook(secret)
			if err != nil {
				t.Fatal(err)
			}
			for _, request := range receiver.Requests() {
				if err := verifier.Verify(request.Body, request.Header); slices.Contains(ids, request.EventID()) &&
					(err != nil || request.Path != path) {
					t.Fatalf("an event went to %s, want %s; its signature: %v", request.Path, path, err)
				}
			}
		}

		publishEverywhere(0)
		endpoint := c.nodes[2].CreateEndpoint("acme", receiver.URL+"/old")
		expectDelivered(publishEverywhere(1), "/old", endpoint.Secret)
		_, others := c.holderOf("acme")
		changer, path := others[0], harness.Tenant("acme")+"/endpoints/"+endpoint.ID

		changer.Do(http.MethodPatch, path, fmt.Sprintf(`{"url":%q}`, receiver.URL+"/new"))
		expectDelivered(publishEverywhere(1), "/new", endpoint.Secret)

		secret := harness.Decode[harness.Endpoint](t, changer.Do(http.MethodPost, path+"/rotate-secret", `{"overlap":"0s"}`)).Secret
		expectDelivered(publishEverywhere(1), "/new", secret)

		// What was sent while paused would have gone to the URL that the endpoint had then.
		changer.Do(http.MethodPost, path+"/pause", "")
		held := publishEverywhere(1)
		others[1].Do(http.MethodPatch, path, fmt.Sprintf(`{"url":%q}`, receiver.URL+"/resumed"))
		changer.Do(http.MethodPost, path+"/resume", "")
		expectDelivered(held, "/resumed", secret)

		changer.Do(http.MethodDelete, path, "")
		publishEverywhere(0)

		key := harness.Decode[struct{ ID, Key string }](t, changer.Do(http.MethodPost, "/api/v1/api-keys", `{"permissions":["events:publish"]}`))
		expectKeyAnswered := func(want int) {
			t.Helper()
			for _, node := range c.nodes {
				response, err := node.As(key.Key).Try(http.MethodPost, harness.Tenant("acme")+"/events", `{"type":"order.paid","data":1}`)
				if response.Status != want {
					t.Errorf("the key got %d (error %v), want %d", response.Status, err, want)
				}
			}
		}
		expectKeyAnswered(http.StatusAccepted)
		changer.Do(http.MethodDelete, "/api/v1/api-keys/"+key.ID, "")
		expectKeyAnswered(http.StatusUnauthorized)
	})
}
