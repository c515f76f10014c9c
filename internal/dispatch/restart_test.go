package dispatch_test

import (
	"errors"
	"slices"
	"testing"
)

func TestDrainRecordsWhatIsInFlightAndTheRestGoAfterRestart(t *testing.T) {
	timeline(t, func(r *rig) {
		e, labels := r.endpoint(withConcurrency(4)), numbered("a", 50)
		e.answers(okAfter(3 * second))
		e.publish(labels...)
		r.wait(second)
		r.stop()
		want(r, "the drain's end", r.now(), 3*second)
		want(r, "recorded", e.count(succeeded), 4)
		r.restart()
		r.wait(hour)
		wantList(r, "sent", slices.Sorted(slices.Values(e.labels(""))), labels...)
	})
}

func TestAnAttemptThatOutlastsTheDrainIsNotSpent(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withTimeout(minute))
		e.answers(hang)
		e.publish("a")
		r.stop()
		want(r, "the drain's end", r.now(), 20*second)
		e.wantDelivery("a", pending, "", 0)
		e.answers(ok)
		r.restart()
		e.wantDelivery("a", succeeded, "", 1)
	})
}

func TestResultsWaitOutAStoreOutageAndNothingIsSentTwice(t *testing.T) {
	for name, outage := range map[string]odds{"writes fail": {write: 1}, "reads fail": {read: 1}, "commits seem to fail": {lostAnswer: 1}} {
		t.Run(name, func(t *testing.T) {
			timeline(t, func(r *rig) {
				e := r.endpoint(withConcurrency(2))
				e.answers(okAfter(100 * ms))
				e.publish(numbered("a", 60)...)
				r.faults.set(outage)
				r.wait(4 * second)
				r.faults.set(odds{})
				r.wait(10 * second)
				wantBetween(r, "faults", r.faults.injected.Load(), 1, 200)
				want(r, "delivered", e.count(succeeded), 60)
				e.wantRequests(60)
			})
		})
	}
}

func TestWaitingCostsAlmostNoQueries(t *testing.T) {
	timeline(t, func(r *rig) {
		idle, paused, scheduled, held := r.endpoint(), r.endpoint(), r.endpoint(withRetry(2, day)), r.endpoint()
		paused.pause()
		scheduled.answers(broken)
		held.answers(reply{status: 429, retryAfter: hour})
		for i, e := range []*endpoint{idle, paused, scheduled, held} {
			e.publish(numbered("a", 4)[i])
		}
		r.wait(minute)
		before := r.faults.calls.Load()
		r.wait(50 * minute)
		want(r, "calls to the database", r.faults.calls.Load()-before, 0)
	})
}

func TestABusyLaneLearnsOfAChangeWhoseCommitSeemedToFail(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withConcurrency(1))
		e.answers(okAfter(second))
		e.publish(numbered("a", 30)...)
		r.wait(1500 * ms)
		id := e.delivery("a0000").Ref.ID()
		r.faults.set(odds{lostAnswer: 1})
		_, err := r.store.RequestRetry(r.Context(), e.tenant, id, 60)
		want(r, "the caller is told of the fault", errors.Is(err, errInjected), true)
		r.faults.set(odds{})
		r.wait(minute)
		wantList(r, "attempts", e.times("a0000"), 0, 2*second)
	})
}

func TestStartingDuringAStoreOutage(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint()
		r.stop()
		e.publish("a")
		r.faults.set(odds{write: 1})
		r.start()
		r.wait(3 * second)
		r.faults.set(odds{})
		r.wait(second)
		e.wantDelivery("a", succeeded, "", 1)
		wantBetween(r, "failures reported", r.reports.storeFailures.Load(), 1, 10)
	})
}
