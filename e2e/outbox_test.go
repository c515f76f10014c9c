//go:build unix

package e2e

import (
	"context"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

// application is a database connection from which events are published.
type application struct {
	tb   testing.TB
	conn *pgx.Conn
}

func connectApplication(tb testing.TB, url string) application {
	conn, err := pgx.Connect(tb.Context(), url)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = conn.Close(context.Background()) })
	return application{tb, conn}
}

func (a application) query(sql string, args ...any) []string {
	a.tb.Helper()
	rows, _ := a.conn.Query(a.tb.Context(), sql, args...) // the rows carry the error
	texts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		a.tb.Fatal(err)
	}
	return texts
}

func (a application) publish(tenant string, count int) (ids []string) {
	a.tb.Helper()
	return a.query(`SELECT ulak.publish($1, 'order.paid', to_json(n)) FROM generate_series(1, $2::int) n`, tenant, count)
}

func (a application) awaitDrained() {
	a.tb.Helper()
	harness.Eventually(a.tb, "the outbox to empty", func() bool { return len(a.query(`SELECT id FROM ulak.outbox LIMIT 1`)) == 0 })
}

// wantOneDeliveryEach checks that acme's only endpoint has a delivery for each of the events, and no other.
func wantOneDeliveryEach(t *testing.T, node *harness.Node, ids []string) {
	t.Helper()
	var delivered []string
	for _, delivery := range node.Deliveries("acme", "") {
		delivered = append(delivered, delivery.EventID)
	}
	slices.Sort(delivered)
	if !slices.Equal(delivered, slices.Sorted(slices.Values(ids))) {
		t.Errorf("%d deliveries, want one for each of the %d events", len(delivered), len(ids))
	}
}

type setAsideRow struct{ ID, EventID, Code string }

func setAsideRows(t *testing.T, node *harness.Node) []setAsideRow {
	t.Helper()
	return harness.Decode[struct{ Data []setAsideRow }](t, node.Do(http.MethodGet, "/api/v1/outbox/set-aside", "")).Data
}

func TestOutboxIsDrainedIntoSQLiteOnceAcrossAKill(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	flag := "--outbox-url=" + url
	if status, output := harness.Run(t, "serve", "--listen=127.0.0.1:0", flag); status != 1 ||
		!strings.Contains(output, "ulak outbox install") {
		t.Fatalf("serve without an outbox: exit %d, %s", status, output)
	}
	for range 2 {
		if status, output := harness.Run(t, "outbox", "install", flag); status != 0 || !strings.Contains(output, "GRANT EXECUTE") {
			t.Fatalf("outbox install: exit %d, %s", status, output)
		}
	}
	app, node, receiver := connectApplication(t, url), harness.Start(t), harness.NewReceiver(t, nil)
	node.CreateEndpoint("acme", receiver.URL)
	node.Stop()
	ids := app.publish("acme", 200)

	// With a row locked, the kill falls between the store's commit and the delete.
	blocker := connectApplication(t, url)
	blocker.query(`BEGIN`)
	blocker.query(`SELECT id FROM ulak.outbox LIMIT 1 FOR UPDATE`)
	node.Restart(flag)
	const waiting = ` FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`
	harness.Eventually(t, "the delete to wait", func() bool { return len(app.query(`SELECT query`+waiting)) > 0 })
	wantOneDeliveryEach(t, node, ids)
	node.Kill()
	app.query(`SELECT pg_terminate_backend(pid, 10000)::text` + waiting) // or the server would finish the delete
	blocker.query(`ROLLBACK`)
	if left := len(app.query(`SELECT id FROM ulak.outbox`)); left != len(ids) {
		t.Fatalf("the kill left %d rows, want all %d", left, len(ids))
	}

	ids = append(ids, app.publish("acme", 50)...)
	node.Restart()
	app.awaitDrained()
	receiver.AwaitEvents(ids)
	wantOneDeliveryEach(t, node, ids)
	if rows := setAsideRows(t, node); len(rows) > 0 {
		t.Errorf("%d rows were set aside, such as %+v", len(rows), rows[0])
	}
}

func TestOutboxOfAClusterOutlivesItsDrainer(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	app, receiver, drainer := connectApplication(t, url), harness.NewReceiver(t, nil), harness.Start(t, harness.OnPostgres(url)...)
	drainer.CreateEndpoint("acme", receiver.URL)
	ids := app.publish("acme", 1)
	receiver.AwaitEvents(ids)
	others := []*harness.Node{harness.Start(t, harness.OnPostgres(url)...), harness.Start(t, harness.OnPostgres(pgtest.Pooled(t, url))...)}

	app.query(`BEGIN`)
	app.publish("acme", 5)
	app.query(`ROLLBACK`)
	ids = append(ids, app.publish("acme", 100)...)
	receiver.AwaitEvents(ids)
	if n := receiver.Duplicates(); n > 0 {
		t.Errorf("%d duplicates with no fault", n)
	}

	drainer.Kill()
	killed := time.Now()
	ids = append(ids, app.publish("acme", 100)...)
	app.awaitDrained()
	t.Logf("another node drained the outbox %s after the kill", time.Since(killed).Round(100*time.Millisecond))
	receiver.AwaitEvents(ids)
	wantOneDeliveryEach(t, others[0], ids)
}

func TestOutboxRowsThatAreSetAsideReachTheOperator(t *testing.T) {
	t.Parallel()
	url := pgtest.URL(t)
	app, receiver := connectApplication(t, url), harness.NewReceiver(t, nil)
	node := harness.Start(t, append(harness.OnPostgres(url), "--max-tags=1")...)
	node.CreateEndpoint("acme", receiver.URL)
	app.query(`SELECT ulak.publish('acme', 'order.paid', '1', 'tagged', tags => '{a,b}')`)
	app.query(`SELECT ulak.publish('acme', 'order paid', '1', 'mistyped')`)
	ids := app.publish("acme", 1)
	app.awaitDrained()
	rows := setAsideRows(t, node)
	if len(rows) != 2 || rows[0].Code != "invalid_event_type" || rows[1].EventID != "tagged" {
		t.Fatalf("the rows set aside are %+v, want mistyped and tagged", rows)
	}

	node.Stop()
	node.Restart("--max-tags=2")
	node.Do(http.MethodDelete, "/api/v1/outbox/set-aside/"+rows[0].ID, "")
	node.Do(http.MethodPost, "/api/v1/outbox/set-aside/"+rows[1].ID+"/retry", "")
	ids = append(ids, "tagged")
	receiver.AwaitEvents(ids)
	wantOneDeliveryEach(t, node, ids)
	if rows := setAsideRows(t, node); len(rows) > 0 {
		t.Errorf("%+v are still set aside", rows)
	}
}

// BenchmarkOutboxOnAnIdleCluster times each row from just before its transaction to its request's arrival.
func BenchmarkOutboxOnAnIdleCluster(b *testing.B) {
	url := pgtest.Start(b).NewDatabase(b)
	var nodes []*harness.Node
	for range clusterSize {
		nodes = append(nodes, harness.Start(b, harness.OnPostgres(url)...))
	}
	app, receiver, random := connectApplication(b, url), harness.NewReceiver(b, nil), rand.New(rand.NewPCG(1, 2))
	var waits []float64
	for i := 0; b.Loop(); i++ {
		// A new tenant has no lane open, and a random pause finds the drainer at any point of its rest.
		tenant := fmt.Sprint("tenant", i)
		nodes[i%clusterSize].CreateEndpoint(tenant, receiver.URL)
		time.Sleep(time.Duration(50+random.IntN(100)) * time.Millisecond)
		began := time.Now()
		app.publish(tenant, 1)
		waits = append(waits, receiver.Await(i + 1)[i].At.Sub(began).Seconds()*1000)
	}
	slices.Sort(waits)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(waits[len(waits)/2], "median-ms")
	b.ReportMetric(waits[len(waits)-1], "slowest-ms")
}
