//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// An endpoint gets its backlog from all three nodes, and is sent by each in turn: one stops and the next is killed.
func TestClusterKeepsLimitsThroughFailover(t *testing.T) {
	t.Parallel()
	const rate, perHolder = 20, 30
	for _, ordered := range []bool{false, true} {
		t.Run(fmt.Sprint("ordered=", ordered), func(t *testing.T) {
			t.Parallel()
			c, receiver := startDirectCluster(t), harness.NewReceiver(t, nil)
			endpoint := c.nodes[0].CreateEndpoint("acme", receiver.URL, fmt.Sprintf(`"rateLimit":%d,"ordered":%t`, rate, ordered))
			began := time.Now()
			var published []string
			for turn := range clusterSize {
				for i := range 2 * perHolder {
					published = append(published, c.nodes[i%len(c.nodes)].Publish("acme", "order.paid", `1`))
				}
				receiver.Await(len(published) - perHolder)
				holder, others := c.holderOf("acme")
				switch turn {
				case 0:
					holder.Stop()
					c.nodes = others
				case 1:
					holder.Kill()
					c.nodes = others
				}
			}
			receiver.AwaitEvents(published)
			c.nodes[0].AwaitSettled("acme")

			var firstArrivals []string
			for i, request := range receiver.Requests() {
				if soonest := time.Duration(i-1) * time.Second / rate; request.At.Sub(began) < soonest {
					t.Fatalf("request %d came after %v, sooner than the rate limit allows", i, request.At.Sub(began))
				}
				if !slices.Contains(firstArrivals, request.EventID()) {
					firstArrivals = append(firstArrivals, request.EventID())
				}
			}
			if ordered && !slices.Equal(firstArrivals, published) {
				t.Errorf("first arrivals are\n%v, want\n%v", firstArrivals, published)
			}

			// A busy machine bunches arrivals up, so each single second is judged by when the attempts started.
			starts := attemptStarts(t, c.nodes[0], endpoint)
			for i := rate + 1; i < len(starts); i++ {
				if span := starts[i].Sub(starts[i-rate-1]); span < time.Second {
					t.Fatalf("%d attempts started within %v, with a limit of %d a second", rate+2, span, rate)
				}
			}
			if len(starts) != len(published) {
				t.Errorf("%d deliveries for %d events", len(starts), len(published))
			}
			t.Logf("%d events, %d duplicates", len(published), receiver.Duplicates())
		})
	}
}

func attemptStarts(t *testing.T, node *harness.Node, endpoint harness.Endpoint) (starts []time.Time) {
	page := harness.Decode[struct {
		Data []struct{ LastAttempt struct{ StartedAt time.Time } }
	}](t, node.Do(http.MethodGet, harness.Tenant("acme")+"/deliveries?limit=250&endpointId="+endpoint.ID, ""))
	for _, delivery := range page.Data {
		starts = append(starts, delivery.LastAttempt.StartedAt)
	}
	slices.SortFunc(starts, time.Time.Compare)
	return starts
}

// An attempt that never ends keeps the lane from being released and taken anew, which would find the events too.
func TestClusterTellsAnOrderedLaneOfOtherNodesEvents(t *testing.T) {
	t.Parallel()
	onEachRoute(t, func(t *testing.T, url string, route dbRoute) {
		c := startCluster(t, url, route)
		receiver := harness.NewReceiver(t, func(request harness.Request) int {
			if request.EventID() == "stuck" {
				<-t.Context().Done()
			}
			return http.StatusNoContent
		})
		publish := func(node *harness.Node, id, key string) {
			node.Do(http.MethodPost, harness.Tenant("acme")+"/events",
				fmt.Sprintf(`{"id":%q,"orderingKey":%q,"type":"order.paid","data":1}`, id, key))
			receiver.AwaitEvents([]string{id})
		}
		c.nodes[0].CreateEndpoint("acme", receiver.URL, `"ordered":true,"timeout":"60s"`)
		publish(c.nodes[0], "stuck", "a")
		_, others := c.holderOf("acme")
		for i := range 10 {
			publish(others[i%len(others)], fmt.Sprint("event", i), "b")
		}
		if stuck := c.nodes[0].Deliveries("acme", "eventId=stuck")[0]; stuck.AttemptCount > 0 {
			t.Error("the other key's events waited for the stuck attempt to time out")
		}
	})
}
