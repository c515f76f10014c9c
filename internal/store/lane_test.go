package store_test

import (
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestHeldLaneGetsDeliveriesFromTheCommit(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		equal(t, "lanes of an idle endpoint", n.count("lanes"), 0)
		n.publish(event("acme", "wakes"))
		equal(t, "the publish took the lane", h.holds(e), true)
		n.publish(event("acme", "1"), event("acme", "2"))
		equal(t, "handed over", mapped(h.news().Fresh, func(f store.Fresh) string { return f.Event.ID }), []string{"1", "2"})

		jobs := h.ready(e)
		equal(t, "read back", idsOf(jobs), []string{"wakes", "1", "2"})
		h.finish(e, webhook.DeliverySucceeded, jobs...)
		h.release(store.Release{Lane: laneOf(e), FreshAfter: jobs[2].Event.Position})
		equal(t, "lanes and pending deliveries", n.count("lanes")+n.count("queue"), 0)
	})
}

func TestNextLeaseFindsWhatWasLeft(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		held, drained := n.addEndpoint("acme", "a"), n.addEndpoint("other", "b")
		h := n.join()
		n.publish(event("acme", "1"))
		h.Drain()
		n.publish(event("other", "2"))
		equal(t, "lanes held while draining", []bool{h.holds(held), h.holds(drained)}, []bool{true, false})
		if n.site.folder != "" {
			n.leases = nil // as after a crash, the lane keeps its owner
			defer h.Leave(n.ctx)
		}

		next := n.restart().join()
		equal(t, "jobs", idsOf(append(next.ready(held), next.ready(drained)...)), []string{"1", "2"})
	})
}

func TestLeaseThatBeginsDuringACommitFindsItsLane(t *testing.T) {
	// Join and the committer race here, and nothing but a signal makes a single node look again.
	onKinds(t, func(t *testing.T, s *site) {
		n := s.start()
		for i := range 20 {
			e := n.addEndpoint(strconv.Itoa(i), "a")
			looked := make(chan struct{}, 1)
			n.db.watch(func(sql string, _ []any) {
				if strings.Contains(sql, "owner = 0 AND due_at >") {
					select {
					case looked <- struct{}{}:
					default:
					}
				}
			})
			var published <-chan error
			n.interceptOnce(func(commitJoin func() error) error {
				n.interceptOnce(func(commitPublish func() error) error {
					<-looked
					return commitPublish()
				})
				published = n.enqueue(event(e.TenantID, "e"))
				return commitJoin()
			})
			h := n.join()
			check(t, <-published)
			h.finish(e, webhook.DeliverySucceeded, h.ready(e)...)
			h.release(store.Release{Lane: laneOf(e)})
			h.Leave(n.ctx)
		}
	}, "sqlite")
}

func TestWritesOfAnEndedLeaseAreRefused(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, old := n.addEndpoint("acme", "a"), n.join()
		n.publish(event("acme", "e"))
		job := old.ready(e)[0]
		old.Leave(n.ctx)
		n.join().lane(e)
		checkPowerless(t, old, e, job)
	})
}

// checkPowerless tries every write of a lease whose lane another lease now holds.
func checkPowerless(t *testing.T, old *holder, e *webhook.Endpoint, job store.Job) {
	t.Helper()
	n := old.n
	old.Record(resultOf(e, job, webhook.DeliveryFailed))
	old.release(store.Release{Lane: laneOf(e), FreshAfter: job.Event.Position})
	refused(t, errorOf(old.AutoPause(n.ctx, laneOf(e), e.Health.ResetAt, webhook.ReasonGone)), "store_unavailable")
	refused(t, errorOf(old.ExpireHeld(n.ctx, laneOf(e), store.Held{DueBy: time.Now()})), "store_unavailable")
	<-old.Lost()
	equal(t, "valid", old.Valid(), false)
	equal(t, "attempts and outcomes", n.count("attempts")+n.count("outcomes"), 0)
	equal(t, "lanes of the new holder", n.count("lanes WHERE owner NOT IN (0, $1)", old.Node()), 1)
	equal(t, "status", n.reread(e).Status, webhook.EndpointActive)
}

func TestReleaseWorksOutWhenTheLaneIsDue(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		h := n.join()
		open := func(tenantID string) (*webhook.Endpoint, store.Job) {
			e := n.addEndpoint(tenantID, "a")
			n.publish(event(tenantID, "1"))
			return e, h.ready(e)[0]
		}
		dueAt := func(e *webhook.Endpoint) []int64 {
			return column[int64](n, "SELECT due_at FROM ulak.lanes WHERE endpoint = $1 AND owner = 0", e.Key)
		}

		e, job := open("retry-later")
		retry := retryIn(e, job, time.Hour)
		h.record(retry)
		h.release(store.Release{Lane: laneOf(e), FreshAfter: job.Event.Position})
		equal(t, "due", dueAt(e), []int64{retry.NextAt.UnixMicro()})
		n.publish(event(e.TenantID, "2"))
		equal(t, "a publish wakes it early", idsOf(h.ready(e)), []string{"2"})

		e, job = open("retry-soon")
		h.record(retryIn(e, job, 100*time.Millisecond))
		h.release(store.Release{Lane: laneOf(e), FreshAfter: job.Event.Position})
		equal(t, "it comes due by itself", idsOf(h.ready(e)), []string{"1"})

		e, _ = open("held")
		hold := time.Now().Add(time.Hour)
		h.release(store.Release{Lane: laneOf(e), NotBefore: hold, Revision: h.lane(e).Revision})
		equal(t, "due", dueAt(e), []int64{hold.UnixMicro()})

		e, _ = open("resumed-unawares")
		revision := h.lane(e).Revision
		n.setStatus(e, webhook.EndpointActive)
		h.release(store.Release{Lane: laneOf(e), NotBefore: hold, Revision: revision})
		equal(t, "a change voids the hold", idsOf(h.ready(e)), []string{"1"})

		e, _ = open("paused")
		n.setStatus(e, webhook.EndpointPaused)
		h.release(store.Release{Lane: laneOf(e)})
		n.publish(event(e.TenantID, "2"))
		equal(t, "lanes while paused", n.count("lanes WHERE endpoint = $1", e.Key), 0)
		n.setStatus(e, webhook.EndpointActive)
		equal(t, "the backlog after a resume", idsOf(h.ready(e)), []string{"1", "2"})
	})
}

func TestReleaseInOneCommitWithAPublishStrandsNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		h := n.join()
		for _, e := range []*webhook.Endpoint{n.addEndpoint("acme", "plain"), n.addEndpoint("other", "ordered", ordered)} {
			n.publish(event(e.TenantID, "1"))
			job := h.ready(e)[0]
			h.finish(e, webhook.DeliverySucceeded, job)
			resume := n.stall()
			h.queueRelease(store.Release{Lane: laneOf(e), FreshAfter: job.Event.Position})
			done := n.enqueue(event(e.TenantID, "2"))
			resume()
			check(t, <-done)
			equal(t, "jobs", idsOf(h.ready(e)), []string{"2"})
		}
	})
}

func TestBacklogIsReadInWindows(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		n.publishMany(10, event("acme", ""))
		large := strings.Repeat("7", store.InlineBytes+1)
		n.publish(event("acme", "small"), event("acme", "large", carrying(large)))
		jobs := h.ready(e)
		past, future := time.Now().Add(-time.Minute).Truncate(time.Microsecond), time.Now().Add(time.Hour).UTC().Truncate(time.Microsecond)
		for i, job := range jobs[:10] {
			result := retryIn(e, job, 0)
			result.NextAt = past
			if i >= 7 {
				result.NextAt = future
			}
			h.record(result)
		}

		window := store.Window{Lane: laneOf(e), Tenant: h.lane(e).Tenant, Limit: 3, WithData: true}
		skip := must(n.ReadFresh(n.ctx, window, 0))(t)
		page := must(n.ReadFresh(n.ctx, window, skip.Through))(t)
		equal(t, "fresh jobs after one step over the scheduled", idsOf(page.Jobs), []string{"small", "large"})
		equal(t, "more", []bool{skip.More, page.More}, []bool{true, false})
		equal(t, "inline payloads", [][]byte{page.Jobs[0].Event.Data, page.Jobs[1].Event.Data}, [][]byte{[]byte("{}"), nil})
		equal(t, "size", page.Jobs[1].Size, len(large))
		equal(t, "payload", string(must(n.ReadData(n.ctx, window.Tenant, page.Through))(t)), large)
		equal(t, "payload for another tenant", must(n.ReadData(n.ctx, window.Tenant+1, page.Through))(t), nil)

		var (
			due  []store.Job
			mark store.DueMark
			next time.Time
		)
		for range 3 {
			found, at, err := n.ReadDue(n.ctx, window, mark)
			check(t, err)
			due, next = append(due, found...), at
			mark = store.DueMark{At: past, Position: due[len(due)-1].Event.Position}
		}
		equal(t, "due jobs that share a time", idsOf(due), idsOf(jobs[:7]))
		equal(t, "next read", next, future)
	})
}
