//go:build unix

package e2e

import (
	"net/http"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestClusterOutlastsTheDeathOfTwoNodes(t *testing.T) {
	t.Parallel()
	c := startDirectCluster(t)
	load := startTraffic(t, c.nodes...)
	c.awaitSpread()

	c.nodes[0].Kill()
	c.nodes[1].Kill()
	t.Logf("recovered in %v", load.awaitFlow(time.Now()))
	load.finish(c.nodes[2])
}

func TestClusterHandsOverOnSIGTERM(t *testing.T) {
	t.Parallel()
	c := startDirectCluster(t)
	load := startTraffic(t, c.nodes...)
	c.awaitSpread()

	var slowest time.Duration
	for _, node := range c.nodes[:2] {
		signaled := time.Now()
		node.Stop()
		stopped := time.Now()
		if c.hasLease(node) || c.lanesOf(node) > 0 {
			t.Errorf("the node left its lease, or %d lanes, to run out", c.lanesOf(node))
		}
		slowest = max(slowest, stopped.Sub(signaled)+load.awaitFlow(stopped))
	}
	t.Logf("recovered from each stop within %v", slowest.Round(10*time.Millisecond))
	load.finish(c.nodes[2])
	if n := load.receiver.Duplicates(); n > 0 {
		t.Errorf("%d duplicates, want none", n)
	}
}

func TestClusterOutlastsAFrozenNode(t *testing.T) {
	t.Parallel()
	onEachRoute(t, func(t *testing.T, url string, route dbRoute) {
		c := startCluster(t, url, route)
		load := startTraffic(t, c.nodes...)
		c.awaitSpread()

		// The node that freezes is left with a 410 to read, which would pause the endpoint if it were recorded.
		var requests atomic.Int64
		answerNow := make(chan struct{})
		release := sync.OnceFunc(func() { close(answerNow) })
		defer release()
		held := harness.NewReceiver(t, func(harness.Request) int {
			if requests.Add(1) > 1 {
				return http.StatusNoContent
			}
			<-answerNow
			return http.StatusGone
		})
		endpoint := c.nodes[0].CreateEndpoint("held", held.URL, `"timeout":"60s"`)
		c.nodes[0].Publish("held", "order.paid", `1`)
		held.Await(1)
		frozen, others := c.holderOf("held")

		latePublish := c.freezeHoldingLock(frozen, "locked")
		froze := time.Now()
		release()

		waiting := publishInBackground(others[0], "locked", `{"type":"order.paid","data":2}`)
		others[0].Publish("bystander", "order.paid", `3`)
		if len(waiting) > 0 {
			t.Error("another tenant's publish was held up for as long as the locked tenant's")
		}
		if status := <-waiting; status != http.StatusAccepted {
			t.Errorf("a publish to the locked tenant got %d, want 202 once the frozen transaction is ended", status)
		}
		t.Logf("the locked tenant waited %v; recovered in %v", time.Since(froze).Round(10*time.Millisecond), load.awaitFlow(froze))
		others[0].AwaitSettled("held")

		frozen.Signal(syscall.SIGCONT)
		status := <-latePublish
		stored, err := others[0].Try(http.MethodGet, harness.Tenant("locked")+"/events/late", "")
		if status != http.StatusServiceUnavailable || stored.Status != http.StatusNotFound {
			t.Errorf("the publish that froze got %d and reading it gets %d (error %v), want 503 and 404", status, stored.Status, err)
		}
		c.awaitSpread()
		load.finish(frozen)

		frozen.Stop() // whatever it meant to write has now been tried
		if delivery := others[0].Deliveries("held", "")[0]; delivery.Status != "succeeded" || delivery.AttemptCount != 1 {
			t.Errorf("the delivery is %+v, want only the new holder's attempt", delivery)
		}
		if now := harness.Decode[harness.Endpoint](t,
			others[0].Do(http.MethodGet, harness.Tenant("held")+"/endpoints/"+endpoint.ID, "")); now.Status != "active" {
			t.Errorf("the endpoint is %s, so a late write was accepted", now.Status)
		}
	})
}

// freezeHoldingLock stops a node in the middle of publishing the event "late", when it has the tenant's lock. It does
// so by holding up the next thing that the node reads. The channel gives the status of that publish.
func (c *cluster) freezeHoldingLock(node *harness.Node, tenant string) <-chan int {
	c.t.Helper()
	// Preparing a statement comes before the lock, so the node must have used this one.
	node.Do(http.MethodPost, harness.Tenant(tenant)+"/events", `{"id":"early","type":"order.paid","data":0}`, "Idempotency-Key", "early")
	c.exec(`BEGIN; LOCK TABLE ulak.idempotency_keys`)
	status := publishInBackground(node, tenant, `{"id":"late","type":"order.paid","data":1}`, "Idempotency-Key", "late")
	harness.Eventually(c.t, "the publish to take the tenant's lock", func() bool {
		return c.number(`SELECT count(*) FROM pg_locks waiting JOIN pg_locks held USING (pid, database)
			WHERE waiting.relation = 'ulak.idempotency_keys'::regclass AND NOT waiting.granted AND held.locktype = 'advisory'
				AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`) > 0
	})
	node.Freeze()
	c.exec(`COMMIT`)
	return status
}

func publishInBackground(node *harness.Node, tenant, body string, headers ...string) <-chan int {
	status := make(chan int, 1)
	go func() {
		response, _ := node.Try(http.MethodPost, harness.Tenant(tenant)+"/events", body, headers...) // no answer is status 0
		status <- response.Status
	}()
	return status
}
