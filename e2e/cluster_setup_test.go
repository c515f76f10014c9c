//go:build unix

package e2e

import (
	"context"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

const clusterSize = 3

// cluster is three nodes, and a connection of the test's own to see which of them holds what.
type cluster struct {
	t      *testing.T
	db     *pgx.Conn
	nodes  []*harness.Node
	leases map[*harness.Node]int64 // each node's first
}

// dbRoute returns the URL by which the next node reaches the database.
type dbRoute func() string

func directly(_ *testing.T, url string) dbRoute { return func() string { return url } }

func throughPgBouncer(t *testing.T, url string) dbRoute { return directly(t, pgtest.Pooled(t, url)) }

// onEachRoute runs a test on an empty database, once directly and once through PgBouncer.
func onEachRoute(t *testing.T, test func(t *testing.T, url string, route dbRoute)) {
	for name, newRoute := range map[string]func(*testing.T, string) dbRoute{"direct": directly, "pgbouncer": throughPgBouncer} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			url := pgtest.URL(t)
			test(t, url, newRoute(t, url))
		})
	}
}

func startDirectCluster(t *testing.T) *cluster {
	url := pgtest.URL(t)
	return startCluster(t, url, directly(t, url))
}

func startCluster(t *testing.T, url string, route dbRoute) *cluster {
	c := &cluster{t: t, db: connectAsTest(t, url), leases: map[*harness.Node]int64{}}
	for range clusterSize {
		node := harness.Start(t, harness.OnPostgres(route())...)
		harness.Eventually(t, "the node to take a lease", func() bool {
			c.leases[node] = c.number(`SELECT COALESCE(min(id), 0) FROM ulak.nodes WHERE id <> ALL (COALESCE($1::bigint[], '{}'))`,
				slices.Collect(maps.Values(c.leases)))
			return c.leases[node] != 0
		})
		c.nodes = append(c.nodes, node)
	}
	return c
}

func connectAsTest(t *testing.T, url string) *pgx.Conn {
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close(context.Background()) })
	return conn
}

func (c *cluster) number(query string, args ...any) (n int64) {
	c.t.Helper()
	if err := c.db.QueryRow(c.t.Context(), query, args...).Scan(&n); err != nil {
		c.t.Fatal(err)
	}
	return n
}

func (c *cluster) exec(statement string) {
	c.t.Helper()
	if _, err := c.db.Exec(c.t.Context(), statement); err != nil {
		c.t.Fatal(err)
	}
}

func (c *cluster) hasLease(node *harness.Node) bool {
	return c.number(`SELECT count(*) FROM ulak.nodes WHERE id = $1`, c.leases[node]) == 1
}

func (c *cluster) lanesOf(node *harness.Node) int64 {
	return c.number(`SELECT count(*) FROM ulak.lanes WHERE owner = $1`, c.leases[node])
}

// awaitSpread waits until every node holds a lane.
func (c *cluster) awaitSpread() {
	c.t.Helper()
	harness.Eventually(c.t, "every node to hold a lane", func() bool {
		return c.number(`SELECT count(DISTINCT owner) FROM ulak.lanes WHERE owner IN (SELECT id FROM ulak.nodes)`) == clusterSize
	})
}

// holderOf waits until a node holds the lane of a tenant's only endpoint, and returns it and the nodes beside it.
func (c *cluster) holderOf(tenant string) (holder *harness.Node, others []*harness.Node) {
	c.t.Helper()
	i := -1
	harness.Eventually(c.t, "a node to hold the lane", func() bool {
		owner := c.number(`SELECT COALESCE(max(owner), 0) FROM ulak.lanes WHERE tenant_id = $1`, tenant)
		i = slices.IndexFunc(c.nodes, func(node *harness.Node) bool { return c.leases[node] == owner })
		return i >= 0
	})
	return c.nodes[i], slices.Delete(slices.Clone(c.nodes), i, i+1)
}

func awaitReadiness(t *testing.T, status int, nodes ...*harness.Node) {
	t.Helper()
	for _, node := range nodes {
		harness.Eventually(t, "/readyz to answer "+http.StatusText(status), func() bool {
			response, _ := node.Try(http.MethodGet, "/readyz", "") // no answer is status 0
			return response.Status == status
		})
		node.Do(http.MethodGet, "/healthz", "")
	}
}
