package store_test

import (
	"context"
	"log/slog"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/maintenance"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const retention = 30 * 24 * time.Hour

func TestRetentionKeepsWhatIsUnfinishedOrRecent(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		a, b, h := n.addEndpoint("acme", "a"), n.addEndpoint("acme", "b"), n.join()
		n.publishMany(300, event("acme", "", onlyTo("a"), tagged("t")))
		n.publish(event("acme", "half-sent", tagged("t")), event("acme", "ended-lately"), event("acme", "retried", onlyTo("a")),
			event("acme", "", typed("auth.login")))
		h.finish(a, webhook.DeliverySucceeded, h.ready(a)...)
		check(t, n.retry(a, "retried"))
		n.age(retention + time.Hour)
		h.finish(b, webhook.DeliveryFailed, h.ready(b)[1])
		n.publish(event("acme", "young", onlyTo("nobody")))

		equal(t, "more than one step", n.complete(n.SweepStep(retention)) > 1, true)
		equal(t, "history", n.eventIDs("acme"), []string{"half-sent", "ended-lately", "retried", "young"})
		equal(t, "rows", n.rows(), map[string]int{
			"tenants": 1, "endpoints": 2, "lanes": 2, "events": 4, "event_tags": 1, "queue": 1, "manual_retries": 1, "outcomes": 4, "attempts": 4,
		})
	})
}

func TestRetentionLeavesNoOrphans(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		h := n.join()
		e := furnish(h, "acme").endpoint
		check(t, n.DeleteEndpoint(n.ctx, "acme", "a"))
		h.release(store.Release{Lane: laneOf(e)})
		sweep, before := n.SweepStep(retention), n.rows()
		n.age(retention - time.Hour)
		n.complete(sweep)
		equal(t, "rows within retention", n.rows(), before)

		n.age(2 * time.Hour)
		n.complete(sweep)
		n.complete(n.KeyExpiryStep())
		equal(t, "rows", n.rows(), map[string]int{"tenants": 1, "api_keys": 1})
	})
}

func TestSequenceKeepsRisingAfterRetention(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.addEndpoint("partly", "a", subscribed("invoice.*"))
		n.publish(event("partly", "stays", typed("invoice.paid")))
		tenants := []string{"wholly", "partly"}
		for _, tenantID := range tenants {
			n.publishMany(300, event(tenantID, ""))
		}
		last := n.history("partly")[300].Sequence
		n.age(retention + time.Hour)
		n.complete(n.SweepStep(retention))
		equal(t, "events", n.count("events"), 1)

		n = n.restart()
		for _, tenantID := range tenants {
			next, _ := n.event(tenantID, n.publish(event(tenantID, "")).EventID)
			equal(t, "the next sequence is higher", next.Sequence > last, true)
		}
	})
}

func TestRetentionSparesAnEventRetriedSinceItLooked(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		n.publish(event("acme", "retried"), event("acme", "forgotten"))
		h.finish(e, webhook.DeliveryFailed, h.ready(e)...)
		n.age(retention + time.Hour)
		position := n.history("acme")[0].Position

		// The row is written inside the sweep's own transaction, ahead of its statements.
		n.db.onCommit.Store(new(func(changes *store.Changes, commit func() error) error {
			changes.Statements = append([]store.Statement{{
				SQL:  "INSERT INTO ulak.manual_retries (endpoint, key, pos, requested_at) VALUES ($1, 1, $2, 1) ON CONFLICT DO NOTHING",
				Args: []any{e.Key, position},
			}}, changes.Statements...)
			return commit()
		}))
		n.complete(n.SweepStep(retention))
		equal(t, "history", n.eventIDs("acme"), []string{"retried"})
		equal(t, "attempts", n.delivery(e, "retried").AttemptCount, 1)
	})
}

func TestMaintenanceRunsItsJobs(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		paused := n.setStatus(n.addEndpoint("paused", "a"), webhook.EndpointPaused)
		n.publish(event("paused", "e"), event("old", "", keyed("k")), event("deleted", ""))
		check(t, n.DeleteTenant(n.ctx, "deleted"))
		n.age(retention + time.Hour)
		n.publish(event("replayed", "e"))
		replayed := n.addEndpoint("replayed", "a")

		ctx, stop := context.WithCancel(n.ctx)
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			maintenance.Run(ctx, maintenance.Loops(n.Store, maintenance.Config{Retention: retention, PauseHold: time.Hour}), slog.Default())
		}()
		defer func() { stop(); <-stopped }()
		replay := n.startReplay(replayed, webhook.ReplayMissing, store.Period{})
		eventually(t, "every job", func() bool {
			return must(n.Replay(n.ctx, "replayed", replay.ID))(t).Status == webhook.ReplayCompleted &&
				n.delivery(paused, "e").Status == webhook.DeliveryFailed &&
				n.count("tenants") == 3 && n.count("events") == 2 && n.count("idempotency_keys") == 0
		})
	})
}
