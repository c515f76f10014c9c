package store_test

import (
	"slices"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// holder stands in for the dispatcher: it keeps a lease and all its news, and acts only when the test says so.
type holder struct {
	*store.Lease
	n *node

	mu       sync.Mutex
	heard    store.News
	held     map[webhook.Key]bool
	recorded map[*store.Result]bool
}

func (n *node) join() *holder {
	n.t.Helper()
	h := &holder{n: n, held: map[webhook.Key]bool{}, recorded: map[*store.Result]bool{}}
	h.Lease = must(n.Join(n.ctx, h.hear))(n.t)
	n.leases = append(n.leases, h.Lease)
	return h
}

func (h *holder) hear(_ *store.Lease, news store.News) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, lane := range news.Taken {
		h.held[lane.Endpoint] = true
	}
	for _, result := range news.Recorded {
		h.recorded[result] = true
	}
	h.heard.Changed = append(h.heard.Changed, news.Changed...)
	h.heard.Fresh = append(h.heard.Fresh, news.Fresh...)
	h.heard.Behind = append(h.heard.Behind, news.Behind...)
	h.heard.Due = append(h.heard.Due, news.Due...)
	if news.Shed > 0 {
		h.heard.Shed, h.heard.ShedTo = news.Shed, news.ShedTo
	}
}

// news returns what has been heard since it was last called.
func (h *holder) news() (news store.News) {
	h.mu.Lock()
	defer h.mu.Unlock()
	news, h.heard = h.heard, store.News{}
	return news
}

func (h *holder) await(what string, holds func() bool) {
	h.n.t.Helper()
	eventually(h.n.t, what, func() bool {
		h.mu.Lock()
		defer h.mu.Unlock()
		return holds()
	})
}

func (h *holder) holds(e *webhook.Endpoint) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.held[e.Key]
}

// lane waits until the node holds the endpoint's lane, and returns its state.
func (h *holder) lane(e *webhook.Endpoint) store.LaneState {
	h.n.t.Helper()
	h.await("the lane of "+e.ID, func() bool { return h.held[e.Key] })
	return must(h.n.ReadLane(h.n.ctx, laneOf(e)))(h.n.t)
}

func (h *holder) awaitChanged(e *webhook.Endpoint) {
	h.n.t.Helper()
	h.await("news of a change to "+e.ID, func() bool { return slices.Contains(h.heard.Changed, e.Key) })
}

// ready returns the lane's fresh jobs, and then those that are due.
func (h *holder) ready(e *webhook.Endpoint) []store.Job {
	h.n.t.Helper()
	state := h.lane(e)
	window := store.Window{Lane: laneOf(e), Tenant: state.Tenant, Limit: 10_000, WithData: true}
	fresh := must(h.n.ReadFresh(h.n.ctx, window, state.FreshAfter))(h.n.t)
	due, _, err := h.n.ReadDue(h.n.ctx, window, store.DueMark{})
	check(h.n.t, err)
	return append(fresh.Jobs, due...)
}

func idsOf(jobs []store.Job) []string {
	return mapped(jobs, func(job store.Job) string { return job.Event.ID })
}

func resultOf(e *webhook.Endpoint, job store.Job, status webhook.DeliveryStatus) *store.Result {
	attempt := &webhook.Attempt{
		StartedAt: time.Now().UTC().Truncate(time.Microsecond), URL: e.URL, Manual: job.ManualKey != 0, StatusCode: 200,
	}
	result := &store.Result{Lane: laneOf(e), Job: job, Attempt: attempt, Status: status}
	if status != webhook.DeliverySucceeded {
		attempt.StatusCode, attempt.Failure = 500, webhook.FailureStatus
	}
	if status == webhook.DeliveryFailed {
		result.Reason = webhook.EndExhausted
	}
	return result
}

func retryIn(e *webhook.Endpoint, job store.Job, wait time.Duration) *store.Result {
	result := resultOf(e, job, webhook.DeliveryPending)
	result.NextAt = result.Attempt.StartedAt.Add(wait)
	return result
}

// record returns when the results are on disk.
func (h *holder) record(results ...*store.Result) {
	h.n.t.Helper()
	for _, result := range results {
		h.Record(result)
	}
	h.awaitRecorded(results...)
}

func (h *holder) awaitRecorded(results ...*store.Result) {
	h.n.t.Helper()
	for _, result := range results {
		h.await("a result to be recorded", func() bool { return h.recorded[result] })
	}
}

func (h *holder) finish(e *webhook.Endpoint, status webhook.DeliveryStatus, jobs ...store.Job) {
	h.n.t.Helper()
	h.record(mapped(jobs, func(job store.Job) *store.Result { return resultOf(e, job, status) })...)
}

func (h *holder) queueRelease(release store.Release) {
	h.mu.Lock()
	delete(h.held, release.Lane.Endpoint)
	h.mu.Unlock()
	h.Release(release)
}

// release returns after the commit, since the committer takes a waiting group before a task.
func (h *holder) release(release store.Release) {
	h.n.t.Helper()
	h.queueRelease(release)
	h.n.exec("DELETE FROM ulak.lanes WHERE endpoint = 0")
}
