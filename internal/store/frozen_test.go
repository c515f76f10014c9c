package store_test

import (
	"testing"
	"time"
)

func TestFrozenNodesTransactionIsEndedAndNoOther(t *testing.T) {
	onTwoNodes(t, func(t *testing.T, a, b *node) {
		application := a.site.connect()
		must(application.Exec(a.ctx, "BEGIN; SELECT pg_advisory_xact_lock(1)"))(t)
		midBatch := a.site.freezeBeforeSync()

		lease := a.join()
		thaw := a.freezePublishing(event("locked", "late"))
		expiry := func() time.Time {
			return column[time.Time](b, "SELECT expires_at FROM ulak.nodes WHERE id = $1", lease.Node())[0]
		}
		expiryAtFreeze := expiry()

		waiting := b.publishAside(event("locked", "waiting"))
		b.awaitLockWait()
		b.publish(event("bystander", ""))
		equal(t, "answers to the locked tenant by now", len(waiting), 0)
		check(t, <-waiting)
		equal(t, "the lease was renewed beside the stuck writer", expiry().After(expiryAtFreeze), true)

		refused(t, thaw(), "store_unavailable")
		a.publish(event("locked", "thawed"))
		equal(t, "history", b.eventIDs("locked"), []string{"waiting", "thawed"})
		eventually(t, "the writer that froze in a batch to be ended", func() bool {
			return column[int](b, "SELECT count(*) FROM pg_stat_activity WHERE pid = $1", midBatch)[0] == 0
		})
		must(application.Exec(a.ctx, "COMMIT"))(t)
	})
}

// freezeBeforeSync leaves a writer between Execute and Sync, where none of the server's timeouts runs, and returns its
// process id.
func (s *site) freezeBeforeSync() int64 {
	conn := s.connect()
	must(conn.Exec(s.t.Context(), "SET application_name = 'ulak writer'"))(s.t)
	batch := conn.PgConn().StartPipeline(s.t.Context())
	batch.SendQueryParams("SELECT pg_advisory_xact_lock(2)", nil, nil, nil, nil)
	check(s.t, batch.Flush())
	return int64(conn.PgConn().PID())
}
