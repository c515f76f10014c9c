package store_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestDeliveryShowsItsAttempts(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		n.publish(event("acme", "e"))
		first := retryIn(e, h.ready(e)[0], 0)
		first.Attempt.Duration, first.Attempt.Error, first.Attempt.Response = 1500*time.Microsecond, "it's down", []byte("\xff\x00")
		h.record(first)
		pending := n.delivery(e, "e")
		equal(t, "next attempt", pending.NextAttemptAt, first.NextAt)

		second := resultOf(e, h.ready(e)[0], webhook.DeliveryFailed)
		h.record(second)
		equal(t, "delivery", n.delivery(e, "e"), &webhook.Delivery{
			Ref: pending.Ref, TenantID: "acme", EventID: "e", EventType: "order.created", EndpointID: "a", Status: webhook.DeliveryFailed,
			AcceptedAt: n.history("acme")[0].AcceptedAt, Remedies: []webhook.Remedy{webhook.RemedyMendReceiver, webhook.RemedyRetry},
			Reason: webhook.EndExhausted, AttemptCount: 2, LastAttempt: second.Attempt, Attempts: []webhook.Attempt{*first.Attempt, *second.Attempt},
		})
		equal(t, "jobs", len(h.ready(e)), 0)
	})
}

func TestResumeVoidsWhatEarlierAttemptsConcluded(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		n.publish(event("acme", "e"))
		job := h.ready(e)[0]
		at := e.CreatedAt.Add
		health := webhook.Health{
			ResetAt: e.Health.ResetAt, ConsecutiveFailures: 12, FailingSince: at(time.Second), SoleFailure: job.Event.Position,
			HeldUntil: at(time.Hour), PacedTo: at(time.Minute), ProbeWait: 5 * time.Second, ProbeAt: at(2 * time.Minute),
			OpenedAt: at(3 * time.Second), DownSince: at(2 * time.Second), Cause: webhook.Cause{Failure: webhook.FailureStatus, StatusCode: 503},
		}
		fail := func() {
			result := retryIn(e, job, 0)
			result.Health = &health
			h.record(result)
		}
		fail()
		n.change(e, func(e *webhook.Endpoint, _ time.Time) { e.Description = "edited" })
		equal(t, "health", h.lane(e).Health, health)
		equal(t, "next attempt", n.delivery(e, "e").NextAttemptAt, health.HeldUntil)
		equal(t, "paused", must(h.AutoPause(n.ctx, laneOf(e), health.ResetAt, webhook.ReasonFailing))(t), true)
		equal(t, "reason", n.reread(e).StatusReason, webhook.ReasonFailing)

		resumed := n.setStatus(e, webhook.EndpointActive)
		fail()
		equal(t, "paused again", must(h.AutoPause(n.ctx, laneOf(e), health.ResetAt, webhook.ReasonFailing))(t), false)
		equal(t, "health", n.reread(e).Health, webhook.Health{ResetAt: resumed.UpdatedAt})
		equal(t, "backlog", idsOf(h.ready(e)), []string{"e"})
	})
}

func TestChainGivesOneTurnAtATime(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a", ordered), n.join()
		n.publish(event("acme", "x1", inChain("x")), event("acme", "x2", inChain("x")), event("acme", "y1", inChain("y")), event("acme", "z1"))
		n.publish(event("acme", "x3", inChain("x")), event("acme", "x4", inChain("x")), event("acme", "z2"))
		turns := func(want ...string) map[string]store.Job {
			t.Helper()
			jobs, byID := h.ready(e), map[string]store.Job{}
			equal(t, "turns", slices.Sorted(slices.Values(idsOf(jobs))), want)
			for _, job := range jobs {
				byID[job.Event.ID] = job
			}
			return byID
		}
		jobs := turns("x1", "y1", "z1")
		equal(t, "handed over out of turn", len(h.news().Fresh), 0)
		equal(t, "next attempt while waiting for a turn", n.delivery(e, "x2").NextAttemptAt, time.Time{})

		h.record(retryIn(e, jobs["x1"], time.Hour))
		h.finish(e, webhook.DeliverySucceeded, jobs["y1"], jobs["z1"])
		turns("z2")
		h.news()
		h.finish(e, webhook.DeliveryFailed, jobs["x1"])
		equal(t, "lanes told of the turn", mapped(h.news().Due, func(d store.Due) webhook.Key { return d.Endpoint }), []webhook.Key{e.Key})
		h.finish(e, webhook.DeliveryFailed, jobs["x1"]) // a result can be written twice

		n = n.restart()
		h = n.join()
		turns("x2", "z2")
		check(t, n.retry(e, "x2"))
		h.finish(e, webhook.DeliverySucceeded, h.lane(e).Manual...)
		jobs = turns("x3", "z2")

		n.change(e, func(e *webhook.Endpoint, _ time.Time) { e.Ordered = false })
		n.publish(event("acme", "x5", inChain("x")))
		h.finish(e, webhook.DeliverySucceeded, jobs["x3"])
		turns("x4", "x5", "z2")
	})
}

func TestManualRetryChangesADeliveryOnlyBySucceeding(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		n.publish(event("acme", "pending"), event("acme", "dead"))
		jobs := h.ready(e)
		h.record(retryIn(e, jobs[0], time.Hour), resultOf(e, jobs[1], webhook.DeliveryFailed))

		for _, id := range []string{"pending", "dead"} {
			before := n.delivery(e, id)
			check(t, errors.Join(n.retry(e, id), n.retry(e, id)))
			manual := h.lane(e).Manual
			equal(t, "manual jobs", idsOf(manual), []string{id, id})

			h.finish(e, webhook.DeliveryFailed, manual[0])
			got := n.delivery(e, id)
			equal(t, "after a failure", fmt.Sprint(got.Status, got.NextAttemptAt), fmt.Sprint(before.Status, before.NextAttemptAt))
			h.finish(e, webhook.DeliverySucceeded, manual[1])
			got = n.delivery(e, id)
			equal(t, "after a success", fmt.Sprintf("%s %q %d %t", got.Status, got.Reason, got.AttemptCount, got.LastAttempt.Manual),
				`succeeded "" 3 true`)
		}
		equal(t, "work left", n.count("queue")+n.count("manual_retries"), 0)
	})
}

func TestManualSuccessWinsOverADeadLetterInTheSameCommit(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		for _, id := range []string{"manual-first", "manual-last"} {
			n.publish(event("acme", id))
			check(t, n.retry(e, id))
			results := []*store.Result{
				resultOf(e, h.lane(e).Manual[0], webhook.DeliverySucceeded), resultOf(e, h.ready(e)[0], webhook.DeliveryFailed),
			}
			if id == "manual-last" {
				slices.Reverse(results)
			}
			resume := n.stall()
			h.Record(results[0])
			h.Record(results[1])
			resume()
			h.awaitRecorded(results...)
			equal(t, id, n.delivery(e, id).Status, webhook.DeliverySucceeded)
		}
	})
}

func TestManualRetryByEndpointStatus(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		n.publish(event("acme", "sent"), event("acme", "waiting"))
		h.finish(e, webhook.DeliverySucceeded, h.ready(e)[0])
		n.setStatus(e, webhook.EndpointPaused)
		check(t, n.retry(e, "sent"))
		h.release(store.Release{Lane: laneOf(e)})
		equal(t, "manual jobs while paused", idsOf(h.lane(e).Manual), []string{"sent"})

		n.setStatus(e, webhook.EndpointDisabled)
		refused(t, n.retry(e, "sent"), "endpoint_disabled")
		check(t, n.DeleteEndpoint(n.ctx, "acme", "a"))
		refused(t, n.retry(e, "sent"), "endpoint_deleted")
		refused(t, n.retry(e, "waiting"), "delivery_canceled")
		equal(t, "manual retries", n.count("manual_retries"), 0)
	})
}

func checkAllowance(t *testing.T, nodes ...*node) {
	n := nodes[0]
	e := n.addEndpoint("acme", "a")
	n.addEndpoint("other", "a")
	n.publish(event("acme", "e"))
	id := n.delivery(e, "e").Ref.ID()
	equal(t, "answers", race(12, func(i int) error {
		if i < 6 {
			return errorOf(nodes[i%len(nodes)].RequestRetry(n.ctx, "acme", id, 5))
		}
		return nodes[i%len(nodes)].RecordTest(n.ctx, &webhook.Endpoint{TenantID: "acme"}, "test", 5)
	}), map[string]int{"": 5, "rate_limited": 7})
	if refusal, _ := errors.AsType[*webhook.Error](n.RecordTest(n.ctx, &webhook.Endpoint{TenantID: "acme"}, "test", 5)); refusal == nil ||
		refusal.RetryAfter <= 0 || refusal.RetryAfter > time.Minute {
		t.Errorf("past the allowance: %+v", refusal)
	}
	check(t, n.RecordTest(n.ctx, &webhook.Endpoint{TenantID: "other"}, "test", 5))
	n.exec("UPDATE ulak.tenants SET manual_since = manual_since - $1", time.Minute.Microseconds())
	check(t, n.RecordTest(n.ctx, &webhook.Endpoint{TenantID: "acme"}, "test", 5))
}

func TestManualSendsShareAnAllowance(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) { checkAllowance(t, n) })
}
