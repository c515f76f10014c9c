package store_test

import (
	"testing"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// The server counts the index entries and rows that are read, so this needs no clock.
func TestDeliveringReadsNeitherDeadRowsNorOtherBacklogs(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		const rows = 10_000
		s.empty()
		n, conn := s.start(), s.connect()
		e, h := n.addEndpoint("acme", "a"), n.join()
		// PostgreSQL settles on a plan after five uses.
		deliver := func() {
			for range 8 {
				n.publish(event("acme", ""))
				job := h.ready(e)[0]
				must(n.db.Cluster().Survey(n.ctx, h.Node(), []store.LaneMark{{Endpoint: e.Key}}))(t)
				h.finish(e, webhook.DeliverySucceeded, job)
				h.release(store.Release{Lane: laneOf(e), FreshAfter: job.Event.Position})
			}
		}
		readSoFar := func() (read int) {
			must(conn.Exec(n.ctx, "SELECT pg_stat_force_next_flush()"))(t)
			check(t, conn.QueryRow(n.ctx, `SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname = 'queue')
				FROM pg_stat_user_tables WHERE relname = 'queue'`).Scan(&read))
			return read
		}
		must(conn.Exec(n.ctx, "ALTER TABLE ulak.queue SET (autovacuum_enabled = off); ANALYZE ulak.queue"))(t)
		deliver()

		must(s.connect().Exec(n.ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1"))(t)
		must(conn.Exec(n.ctx, "INSERT INTO ulak.queue (endpoint, pos) SELECT $1, generate_series(1, $2)", e.Key, rows))(t)
		must(conn.Exec(n.ctx, "UPDATE ulak.queue SET endpoint = 1, pos = pos + $1", int64(1)<<60))(t)
		before := readSoFar()
		deliver()

		// A connection's counts are complete once it has closed.
		n.stop()
		eventually(t, "the node's connections to close", func() (closed bool) {
			check(t, conn.QueryRow(n.ctx, `SELECT count(*) = 0 FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'ulak%'`).Scan(&closed))
			return closed
		})
		after := readSoFar()
		if after-before > rows/10 {
			t.Errorf("8 deliveries read %d entries of the queue, beside %d dead rows and a backlog as long", after-before, rows)
		}

		must(conn.Exec(n.ctx, "SET enable_seqscan = off"))(t)
		must(conn.Exec(n.ctx, "SELECT pos FROM ulak.queue WHERE endpoint = $1 ORDER BY pos LIMIT 1", e.Key))(t)
		equal(t, "a scan with no lower bound reads every dead row", readSoFar()-after >= rows, true)
	}, "postgres")
}
