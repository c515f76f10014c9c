package store_test

import (
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/postgres"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestExamine(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.addEndpoint("acme", "a")
		n.setStatus(n.addEndpoint("acme", "b"), webhook.EndpointPaused)
		n.publish(event("acme", "e"))
		n.exec("UPDATE ulak.lanes SET due_at = 1")
		c := must(store.Examine(n.ctx, n.db))(t)
		equal(t, "sealed, pending, neglected and paused", []int{c.SealedWith[c.KnownKeys[0]], int(c.Backlog.Size), c.Neglected, c.Paused},
			[]int{2, 2, 2, 1})
		equal(t, "newest", c.Newest, n.history("acme")[0].AcceptedAt)
		if db, ok := n.db.Database.(*postgres.DB); ok {
			n.join()
			server := must(db.Examine(n.ctx))(t)
			equal(t, "nodes and clock", []any{server.Nodes, server.ClockAhead.Abs() < time.Minute}, []any{1, true})
		}
	})
}
