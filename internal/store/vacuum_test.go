package store_test

import (
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// entriesRead is the server's count of the table's index entries and rows that were read, so these tests need no clock.
func (n *node) entriesRead(conn *pgx.Conn, table string) (read int) {
	must(conn.Exec(n.ctx, "SELECT pg_stat_force_next_flush()"))(n.t)
	check(n.t, conn.QueryRow(n.ctx, `SELECT seq_tup_read + (SELECT sum(idx_tup_read) FROM pg_stat_user_indexes WHERE relname = $1)
		FROM pg_stat_user_tables WHERE relname = $1`, table).Scan(&read))
	return read
}

// stopAndHangUp waits for the node's connections to close, since only then are their counts complete.
func (n *node) stopAndHangUp(conn *pgx.Conn) {
	n.stop()
	eventually(n.t, "the node's connections to close", func() (closed bool) {
		check(n.t, conn.QueryRow(n.ctx,
			`SELECT count(*) = 0 FROM pg_stat_activity WHERE datname = current_database() AND application_name LIKE 'ulak%'`).Scan(&closed))
		return closed
	})
}

func TestListsReadOnlyTheirPageOfAnOnceBusyTenant(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		const rows = 2000
		s.empty()
		n, conn := s.start(), s.connect()
		n.publishMany(rows, event("once-busy", "", typed("old"), tagged("old")))
		n.publishMany(rows, event("now-busy", "", typed("new"), tagged("new")))
		n.stopAndHangUp(conn)
		must(conn.Exec(n.ctx, "ANALYZE ulak.events, ulak.event_tags"))(t)

		n = s.start()
		readSoFar := func() int { return n.entriesRead(conn, "events") + n.entriesRead(conn, "event_tags") }
		before := readSoFar()
		for _, filter := range []store.HistoryFilter{
			{}, {Types: []string{"old"}}, {Tag: "old"}, {Types: []string{"old"}, Tag: "old"}, {Types: []string{"new"}, Tag: "old"},
		} {
			filter.TenantID = "once-busy"
			must(n.Events(n.ctx, filter, store.PageRequest{Limit: 5}))(t)
		}
		n.stopAndHangUp(conn)
		if read := readSoFar() - before; read > rows/10 {
			t.Errorf("five pages of five events read %d entries", read)
		}
	}, "postgres")
}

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
		readSoFar := func() int { return n.entriesRead(conn, "queue") }
		must(conn.Exec(n.ctx, "ALTER TABLE ulak.queue SET (autovacuum_enabled = off); ANALYZE ulak.queue"))(t)
		deliver()

		must(s.connect().Exec(n.ctx, "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1"))(t)
		must(conn.Exec(n.ctx, "INSERT INTO ulak.queue (endpoint, pos) SELECT $1, generate_series(1, $2)", e.Key, rows))(t)
		must(conn.Exec(n.ctx, "UPDATE ulak.queue SET endpoint = 1, pos = pos + $1", int64(1)<<60))(t)
		before := readSoFar()
		deliver()

		n.stopAndHangUp(conn)
		after := readSoFar()
		if after-before > rows/10 {
			t.Errorf("8 deliveries read %d entries of the queue, beside %d dead rows and a backlog as long", after-before, rows)
		}

		must(conn.Exec(n.ctx, "SET enable_seqscan = off"))(t)
		must(conn.Exec(n.ctx, "SELECT pos FROM ulak.queue WHERE endpoint = $1 ORDER BY pos LIMIT 1", e.Key))(t)
		equal(t, "a scan with no lower bound reads every dead row", readSoFar()-after >= rows, true)
	}, "postgres")
}
