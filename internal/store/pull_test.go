package store_test

import (
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func pulled(e *webhook.Endpoint) { e.Kind, e.URL = webhook.PullEndpoint, "" }

// pollOf hides deliveries for longer than any test runs, and gives each two attempts.
func pollOf(e *webhook.Endpoint, limit int) store.Poll {
	return store.Poll{Lane: laneOf(e), Limit: limit, Bytes: 100_000, Terms: func(*webhook.Endpoint) (time.Duration, webhook.RetryPolicy) {
		return time.Hour, webhook.RetryPolicy{Schedule: []time.Duration{time.Hour}, MaxAttempts: 2}
	}}
}

func (n *node) isPollable(e *webhook.Endpoint) (bool, error) {
	waiting := n.JoinPolls(e.Key)
	defer waiting.Leave()
	return waiting.AwaitDue(n.ctx, time.Time{})
}

// poll returns the ids of the events that it is handed, between spaces.
func (n *node) poll(e *webhook.Endpoint) string {
	n.t.Helper()
	for must(n.isPollable(e))(n.t) {
		if jobs := must(n.HandOut(n.ctx, pollOf(e, 10)))(n.t).Jobs; len(jobs) > 0 {
			return strings.Join(mapped(jobs, func(job store.Job) string { return job.Event.ID }), " ")
		}
	}
	return ""
}

func (n *node) ack(e *webhook.Endpoint, eventIDs ...string) int {
	n.t.Helper()
	return must(n.Acknowledge(n.ctx, laneOf(e),
		mapped(eventIDs, func(id string) webhook.Position { return n.delivery(e, id).Ref.Position })))(n.t)
}

// lapse lets the visibility timeout of every hand-out pass.
func (n *node) lapse() {
	n.t.Helper()
	n.exec("UPDATE ulak.queue SET due_at = due_at - $1 WHERE due_at < 9223372036854775807 AND pos IN (SELECT pos FROM ulak.hand_outs)",
		time.Hour.Microseconds())
	n.exec("UPDATE ulak.hand_outs SET expires_at = started_at")
}

// story is a delivery's status and its attempts.
func (n *node) story(e *webhook.Endpoint, eventID string) string {
	n.t.Helper()
	delivery := n.delivery(e, eventID)
	words := []string{string(delivery.Status), string(delivery.Reason)}
	for _, attempt := range delivery.Attempts {
		words = append(words, map[bool]string{true: "ack", false: "lapse"}[attempt.Succeeded()])
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func TestHandOutsLapseAndLateAcknowledgementsCount(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e := n.addEndpoint("acme", "e", pulled)
		n.publish(event("acme", "1"), event("acme", "2"), event("acme", "3"), event("acme", "4"))
		equal(t, "acknowledged before any poll", n.ack(e, "1"), 0)
		equal(t, "first poll", n.poll(e), "1 2 3 4")
		n = n.restart()
		equal(t, "poll after a restart", n.poll(e), "")
		equal(t, "acknowledged", n.ack(e, "1"), 1)

		n.lapse()
		n.complete(n.LapseStep())
		equal(t, "acknowledged late", n.ack(e, "1", "2"), 1)
		equal(t, "second poll", n.poll(e), "3 4")
		n.lapse()
		equal(t, "third poll", n.poll(e), "")
		equal(t, "dead letters acknowledged", n.ack(e, "3"), 1)
		equal(t, "stories", mapped([]string{"1", "2", "3", "4"}, func(id string) string { return n.story(e, id) }),
			[]string{"succeeded ack", "succeeded ack", "succeeded lapse ack", "failed attempts_exhausted lapse lapse"})
		equal(t, "rows left", n.count("queue")+n.count("hand_outs")+n.count("lanes"), 0)
	})
}

func TestPollsKeepOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e := n.addEndpoint("acme", "e", pulled, ordered)
		n.publish(event("acme", "a1", inChain("a")), event("acme", "a2", inChain("a")), event("acme", "b1", inChain("b")),
			event("acme", "a3", inChain("a")))
		equal(t, "heads", n.poll(e), "a1 b1")
		n.ack(e, "b1")
		n.lapse()
		equal(t, "after a lapse", n.poll(e), "a1")
		n.lapse()
		equal(t, "after a dead letter", n.poll(e), "a2")
		equal(t, "while the head is out", n.poll(e), "")
		n.ack(e, "a2")
		equal(t, "after an acknowledgement", n.poll(e), "a3")
	})
}

func TestRetriesOfPulledDeliveries(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e := n.addEndpoint("acme", "e", pulled)
		n.publish(event("acme", "1"))
		check(t, n.retry(e, "1"))
		check(t, n.retry(e, "1"))
		equal(t, "due and asked for", n.poll(e), "1")
		equal(t, "once only", n.poll(e), "")

		check(t, n.retry(e, "1"))
		equal(t, "asked for while it is out", n.poll(e), "1")
		n.lapse()
		equal(t, "the schedule goes on", n.poll(e), "1")
		n.lapse()
		n.complete(n.LapseStep())
		equal(t, "story", n.story(e, "1"), "failed attempts_exhausted lapse lapse lapse")

		check(t, n.retry(e, "1"))
		n.setStatus(e, webhook.EndpointDisabled)
		equal(t, "while disabled", n.poll(e), "")
		n.setStatus(e, webhook.EndpointPaused)
		equal(t, "while paused", n.poll(e), "1")
		n.ack(e, "1")
		equal(t, "story", n.story(e, "1"), "succeeded lapse lapse lapse ack")
		equal(t, "lanes", n.count("lanes"), 0)
	})
}

func TestPollsAreBoundedAndWithholdBlockedEvents(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e := n.addEndpoint("acme", "e", pulled)
		sized := func(bytes int) eventOption { return carrying(strings.Repeat("1", bytes)) }
		n.publish(event("acme", "secret", typed("internal.note")), event("acme", "1", sized(60_000)), event("acme", "2", sized(30_000)),
			event("acme", "3", sized(150_000)), event("acme", "4"))
		n.site.blocked = webhook.Blocklist{"internal."}
		n = n.restart()
		equal(t, "polls", []string{n.poll(e), n.poll(e), n.poll(e)}, []string{"1 2", "3", "4"})
		equal(t, "blocked", n.story(e, "secret"), "failed blocked")

		check(t, n.DeleteEndpoint(n.ctx, "acme", "e"))
		equal(t, "deleted", n.story(e, "4"), "canceled endpoint_deleted")
		equal(t, "hand-outs", n.count("hand_outs"), 0)
	})
}

func TestDeliveriesThatNobodyPollsForEnd(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, push := n.addEndpoint("acme", "e", pulled), n.addEndpoint("acme", "push")
		n.publish(event("acme", "out"))
		n.poll(e)
		n.publish(event("acme", "left"))
		n.complete(n.UnpolledStep(time.Hour))
		equal(t, "within the hold", n.story(e, "left"), "pending")
		n.complete(n.UnpolledStep(-time.Minute))
		equal(t, "past it", []string{n.story(e, "out"), n.story(e, "left"), n.story(push, "left")},
			[]string{"pending", "failed not_polled", "pending"})
	})
}

func checkCompetingPolls(t *testing.T, nodes ...*node) {
	const events = 120
	e := nodes[0].addEndpoint("acme", "e", pulled)
	nodes[0].publishMany(events, event("acme", ""))
	var (
		mu     sync.Mutex
		handed []webhook.Position
	)
	equal(t, "consumers", race(6, func(i int) error {
		for n := nodes[i%len(nodes)]; ; {
			if due, err := n.isPollable(e); !due {
				return err
			}
			batch, err := n.HandOut(n.ctx, pollOf(e, 7))
			if err != nil {
				return err
			}
			positions := mapped(batch.Jobs, func(job store.Job) webhook.Position { return job.Event.Position })
			mu.Lock()
			handed = append(handed, positions...)
			mu.Unlock()
			if _, err := nodes[(i+1)%len(nodes)].Acknowledge(n.ctx, laneOf(e), positions); err != nil {
				return err
			}
		}
	}), map[string]int{"": 6})
	equal(t, "hand-outs", len(handed), events)
	equal(t, "successes", nodes[0].count("outcomes WHERE status = 'succeeded'"), events)
}

func TestCompetingPollsShareTheDeliveries(t *testing.T) {
	onEverySite(t, func(t *testing.T, s *site) {
		if s.folder != "" {
			checkCompetingPolls(t, s.start())
		} else {
			checkCompetingPolls(t, s.start(), s.start())
		}
	})
}
