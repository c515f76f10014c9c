//go:build unix

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestClusterWithNoFaultSendsEachEventOnce(t *testing.T) {
	t.Parallel()
	onEachRoute(t, func(t *testing.T, url string, route dbRoute) {
		c := startCluster(t, url, route)
		load := startTraffic(t, c.nodes...)
		c.awaitSpread()
		load.receiver.Await(len(load.receiver.Requests()) + 400)
		if statuses := load.finish(c.nodes[0]); len(statuses) != 1 || load.receiver.Duplicates() > 0 {
			t.Errorf("answers by status %v and %d duplicates, want only 202 and none", statuses, load.receiver.Duplicates())
		}
		for _, node := range c.nodes {
			if output := node.Output(); strings.Contains(output, "ERROR") || strings.Contains(output, "WARN") {
				t.Errorf("a node complained:\n%s", output)
			}
		}
	})
}

func TestClusterSpreadsLanesThatOneNodeWasGiven(t *testing.T) {
	t.Parallel()
	c := startDirectCluster(t)
	load := startTraffic(t, c.nodes[0])
	harness.Eventually(t, "each node to hold a third of the lanes", func() bool {
		return !slices.ContainsFunc(c.nodes, func(node *harness.Node) bool { return int(c.lanesOf(node)) != len(trafficTenants)/clusterSize })
	})
	load.awaitFlow(time.Now())
	load.finish(c.nodes[0])
	if n := load.receiver.Duplicates(); n > 0 {
		t.Errorf("moving lanes made %d duplicates, want none", n)
	}
}

func TestClusterStartsTogetherOnAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	onEachRoute(t, func(t *testing.T, _ string, route dbRoute) {
		var nodes []*harness.Node
		for range 5 {
			nodes = append(nodes, harness.Launch(t, harness.OnPostgres(route())...))
		}
		for _, node := range nodes {
			node.AwaitReady()
		}
		receiver := harness.NewReceiver(t, nil)
		nodes[0].CreateEndpoint("acme", receiver.URL)
		for _, node := range nodes {
			receiver.AwaitEvents([]string{node.Publish("acme", "order.paid", `1`)})
		}
	})
}

func TestClusterRunsAsARoleThatOwnsOnlyItsSchema(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	admin := &cluster{t: t, db: connectAsTest(t, url)}
	role := "owner_" + admin.db.Config().Database
	admin.exec(`CREATE ROLE ` + role + ` LOGIN; CREATE SCHEMA ulak AUTHORIZATION ` + role)
	url = strings.Replace(url, "postgres@", role+"@", 1)

	flags := append(harness.OnPostgres(url), "--no-migrate")
	if status, output := harness.Run(t, append([]string{"serve", "--listen=127.0.0.1:0"}, flags...)...); status != 1 ||
		!strings.Contains(output, "ulak migrate") {
		t.Fatalf("--no-migrate on an empty database: exit %d, %s", status, output)
	}
	if status, output := harness.Run(t, "migrate", "--database-url="+url); status != 0 {
		t.Fatalf("migrate: exit %d, %s", status, output)
	}
	node, receiver := harness.Start(t, flags...), harness.NewReceiver(t, nil)
	node.CreateEndpoint("acme", receiver.URL)
	receiver.AwaitEvents([]string{node.Publish("acme", "order.paid", `1`)})
}

// race makes calls at the same time, spread over the nodes.
func (c *cluster) race(calls int, call func(i int, node *harness.Node) (harness.Response, error)) map[int][]harness.Response {
	var (
		mu      sync.Mutex
		callers sync.WaitGroup
	)
	byStatus := map[int][]harness.Response{}
	for i := range calls {
		callers.Go(func() {
			response, err := call(i, c.nodes[i%len(c.nodes)])
			if err != nil {
				c.t.Error(err)
			}
			mu.Lock()
			defer mu.Unlock()
			byStatus[response.Status] = append(byStatus[response.Status], response)
		})
	}
	callers.Wait()
	return byStatus
}

func TestClusterDecidesRacesBetweenNodes(t *testing.T) {
	t.Parallel()
	onEachRoute(t, func(t *testing.T, url string, route dbRoute) {
		c, receiver := startCluster(t, url, route), harness.NewReceiver(t, nil)

		const endpointCap, creates = 20, 45
		answers := c.race(creates, func(_ int, node *harness.Node) (harness.Response, error) {
			return node.Try(http.MethodPost, harness.Tenant("capped")+"/endpoints", fmt.Sprintf(`{"url":%q}`, receiver.URL))
		})
		listed := harness.Decode[struct{ Data []harness.Endpoint }](t, c.nodes[0].Do(http.MethodGet, harness.Tenant("capped")+"/endpoints", ""))
		if created := len(answers[http.StatusCreated]); created != endpointCap || len(listed.Data) != endpointCap || len(answers) != 2 {
			t.Errorf("%d endpoints created and %d listed, with %d kinds of answer; want %d and one kind of refusal", created, len(listed.Data),
				len(answers), endpointCap)
		}

		// Half of the callers send another body, so one half must win whole.
		const rounds, callers = 15, 12
		c.nodes[0].CreateEndpoint("acme", receiver.URL)
		for round := range rounds {
			answers := c.race(callers, func(i int, node *harness.Node) (harness.Response, error) {
				return node.Try(http.MethodPost, harness.Tenant("acme")+"/events", fmt.Sprintf(`{"type":"order.paid","data":%d}`, i%2),
					"Idempotency-Key", fmt.Sprint("key", round))
			})
			accepted := answers[http.StatusAccepted]
			if len(accepted) != callers/2 || len(answers[http.StatusConflict]) != callers/2 {
				t.Fatalf("%d accepted and %d in conflict, want %d of each", len(accepted), len(answers[http.StatusConflict]), callers/2)
			}
			if slices.ContainsFunc(accepted, func(r harness.Response) bool { return !slices.Equal(r.Body, accepted[0].Body) }) {
				t.Fatalf("one key gave different answers, such as %s", accepted[0].Body)
			}
		}
		c.nodes[0].AwaitSettled("acme")
		if got := len(receiver.Requests()); got != rounds {
			t.Errorf("%d requests for %d keys", got, rounds)
		}
	})
}
