package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func (n *node) startReplay(e *webhook.Endpoint, which webhook.ReplayScope, period store.Period) webhook.Replay {
	n.t.Helper()
	return must(n.StartReplay(n.ctx, e.TenantID, e.ID, which, period))(n.t)
}

// stepReplays takes one step, and describes a replay of tenant acme.
func (n *node) stepReplays(replay webhook.Replay) string {
	n.t.Helper()
	must(n.ReplayStep()(n.ctx))(n.t)
	got := must(n.Replay(n.ctx, "acme", replay.ID))(n.t)
	return fmt.Sprintf("%s %d/%d", got.Status, got.Done, got.Total)
}

func TestReplayScopes(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.publish(event("acme", "earlier"))
		e, h := n.addEndpoint("acme", "a", subscribed("order.*", "auth.*")), n.join()
		bystanders := []*webhook.Endpoint{n.addEndpoint("acme", "b"), n.addEndpoint("other", "a")}
		n.publish(event("acme", "dead1"), event("acme", "dead2"), event("acme", "dead3"), event("acme", "sent"), event("acme", "waiting"),
			event("other", "dead1"),
			event("acme", "blocked", typed("auth.login")), event("acme", "unwanted", typed("invoice.paid")),
			event("acme", "untargeted", onlyTo("b")))
		n.setStatus(e, webhook.EndpointDisabled)
		n.publish(event("acme", "while-disabled"))
		refused(t, errorOf(n.StartReplay(n.ctx, "acme", "a", webhook.ReplayAll, store.Period{})), "endpoint_disabled")
		n.setStatus(e, webhook.EndpointActive)
		jobs := h.ready(e)
		h.finish(e, webhook.DeliveryFailed, jobs[:3]...)
		h.record(resultOf(e, jobs[3], webhook.DeliverySucceeded), retryIn(e, jobs[4], time.Hour))
		for _, bystander := range bystanders {
			h.finish(bystander, webhook.DeliveryFailed, h.ready(bystander)...)
		}

		replays := func(which webhook.ReplayScope, period store.Period, want ...string) {
			t.Helper()
			h.news()
			replay := n.startReplay(e, which, period)
			equal(t, "total at the start", replay.Total, len(want))
			equal(t, "replay", n.stepReplays(replay), fmt.Sprintf("completed %d/%[1]d", len(want)))
			jobs := h.ready(e)
			equal(t, "queued by "+string(which), idsOf(jobs), want)
			for _, job := range jobs {
				h.awaitChanged(e)
				if job.Tries != 0 || job.StartedAt.Before(replay.CreatedAt) {
					t.Errorf("the schedule did not start anew: %+v", job)
				}
			}
			h.finish(e, webhook.DeliveryFailed, jobs...)
		}
		east := time.FixedZone("", 3*3600)
		replays(webhook.ReplayFailed, store.Period{Since: jobs[1].Event.AcceptedAt.In(east), Until: jobs[2].Event.AcceptedAt}, "dead2")
		replays(webhook.ReplayFailed, store.Period{Since: time.Now().Add(time.Hour)})
		replays(webhook.ReplayFailed, store.Period{}, "dead1", "dead2", "dead3")
		replays(webhook.ReplayAll, store.Period{}, "dead1", "dead2", "dead3", "sent", "waiting")
		replays(webhook.ReplayMissing, store.Period{}, "earlier", "while-disabled")
		replays(webhook.ReplayMissing, store.Period{})

		equal(t, "attempts under one id", n.delivery(e, "dead2").AttemptCount, 4)
		equal(t, "bystanders' deliveries that moved", n.count("queue"), 0)
	})
}

func TestReplayKeepsPaceWithItsEndpointAcrossARestart(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.publishMany(2*store.ReplayStep+10, event("acme", ""))
		e, h := n.addEndpoint("acme", "a"), n.join()
		want := n.eventIDs("acme")
		replay := n.startReplay(e, webhook.ReplayMissing, store.Period{})
		var sent []string
		send := func() {
			jobs := h.ready(e)
			sent = append(sent, idsOf(jobs)...)
			h.finish(e, webhook.DeliverySucceeded, jobs...)
		}
		equal(t, "first step", n.stepReplays(replay), "running 500/1010")
		equal(t, "while nothing is sent", n.stepReplays(replay), "running 500/1010")
		n.publish(event("acme", "fresh"))
		send()

		n = n.restart()
		h = n.join()
		equal(t, "second step", n.stepReplays(replay), "running 1000/1010")
		send()
		equal(t, "last step", n.stepReplays(replay), "completed 1010/1010")
		send()
		equal(t, "sent", sent, slices.Insert(want, 0, "fresh"))
	})
}

func TestReplayStops(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.publishMany(store.ReplayStep+1, event("acme", ""))
		for id, stop := range map[string]func(*webhook.Endpoint, webhook.Replay){
			"canceled": func(_ *webhook.Endpoint, replay webhook.Replay) { check(t, n.CancelReplay(n.ctx, "acme", replay.ID)) },
			"disabled": func(e *webhook.Endpoint, _ webhook.Replay) { n.setStatus(e, webhook.EndpointDisabled) },
			"deleted":  func(e *webhook.Endpoint, _ webhook.Replay) { check(t, n.DeleteEndpoint(n.ctx, "acme", e.ID)) },
		} {
			e := n.addEndpoint("acme", id)
			replay := n.startReplay(e, webhook.ReplayMissing, store.Period{})
			n.stepReplays(replay)
			stop(e, replay)
			n.complete(n.ReplayStep())
			left := map[string]int{"deleted": store.ReplayStep}[id] // a deletion cancels deliveries
			equal(t, id, n.stepReplays(replay), fmt.Sprintf("canceled %d/501", left))
			equal(t, "deliveries", n.count("queue WHERE endpoint = $1", e.Key)+n.count("outcomes WHERE endpoint = $1", e.Key), left)
		}
		e := n.addEndpoint("acme", "busy")
		equal(t, "answers", race(7, func(int) error { return errorOf(n.StartReplay(n.ctx, "acme", e.ID, webhook.ReplayAll, store.Period{})) }),
			map[string]int{"": 5, "replay_limit": 2})
	})
}

func TestReplayOfAnOrderedEndpointGoesInOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.publish(event("acme", "1"), event("acme", "2"))
		e, h := n.addEndpoint("acme", "a", ordered), n.join()
		n.publish(event("acme", "3"), event("acme", "4"))
		n.stepReplays(n.startReplay(e, webhook.ReplayMissing, store.Period{}))
		n.stepReplays(n.startReplay(e, webhook.ReplayAll, store.Period{}))
		// The third already had its turn, and may be under way.
		for _, want := range []string{"3", "1", "2", "4"} {
			jobs := h.ready(e)
			equal(t, "turn", idsOf(jobs), []string{want})
			h.finish(e, webhook.DeliverySucceeded, jobs...)
		}
	})
}

func TestReplayIsNotStoredForATenantDeletedMeanwhile(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.addEndpoint("acme", "a")
		n.db.watch(func(sql string, _ []any) {
			if strings.Contains(sql, "e.data IS NULL AND e.compressed IS NULL AND e.pos") {
				check(t, n.DeleteTenant(n.ctx, "acme"))
			}
		})
		refused(t, errorOf(n.StartReplay(n.ctx, "acme", "a", webhook.ReplayAll, store.Period{})), "not_found")
		equal(t, "replays", n.count("replays"), 0)
	})
}
