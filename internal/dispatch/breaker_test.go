package dispatch_test

import (
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// tripped returns an endpoint whose breaker has just opened. Its retries are a day away.
func (r *rig) tripped(options ...option) *endpoint {
	e := r.endpoint(append([]option{withRetry(10, day)}, options...)...)
	e.answers(broken)
	for _, label := range numbered("trip", 10) {
		e.publish(label)
	}
	e.wantRequests(10)
	return e
}

func TestBreakerProbesAfterFiveSecondsDoublingToFiveMinutes(t *testing.T) {
	for name, restarts := range map[string]bool{"running": false, "across restarts": true} {
		t.Run(name, func(t *testing.T) {
			timeline(t, func(r *rig) {
				e := r.tripped()
				e.publish(numbered("held", 30)...)
				for _, at := range []time.Duration{second, 20 * second, 16 * minute} {
					if r.waitUntil(at); restarts {
						r.restart()
					}
				}
				wantList(r, "waits", gaps(e.times("")[9:]), 5*second, 10*second, 20*second, 40*second, 80*second, 160*second, 5*minute, 5*minute)
				e.wantDelivery("held0029", pending, "", 0)

				e.answers(ok)
				r.wait(5 * minute)
				want(r, "delivered once a probe succeeds", e.count(succeeded), 22)
				e.wantDelivery("held0029", succeeded, "", 1)
			})
		})
	}
}

func TestBreakerSendsOneProbeAtATimeAndReopensGently(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.tripped(withConcurrency(100))
		e.publish(numbered("held", 200)...)
		e.answers(okAfter(10 * second))
		r.waitUntil(14 * second)
		wantList(r, "probes", e.times("held"), 5*second)
		r.waitUntil(16 * second)
		wantBetween(r, "requests after the probe", len(e.between(15*second, 16*second)), 2, 9)
	})
}

func TestResumeClosesTheBreaker(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.tripped()
		e.publish("a", "b")
		r.wait(second)
		e.answers(ok)
		e.resume()
		wantList(r, "requests", e.times("")[10:], second, second)
	})
}

func TestADeliveryHeldPastItsScheduleIsADeadLetter(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.tripped(withRetry(3, 30*minute))
		e.publish(numbered("held", 50)...)
		r.waitUntil(hour - second)
		want(r, "dead letters within the schedule's hour", e.count(failed), 0)
		e.publish("young")
		r.wait(6 * minute)
		e.wantDelivery("held0049", failed, webhook.EndHeldTooLong, 0)
		want(r, "a younger one", e.delivery("young").Status, pending)
		want(r, "dead letters reported", int(r.reports.expired.Load()), e.count(failed))
		r.wait(day)
		want(r, "left", e.count(pending), 0)
	})
}

func TestADeliveryThatIsNotHeldGetsItsWholeSchedule(t *testing.T) {
	timeline(t, func(r *rig) {
		// Jitter puts about half of the last attempts past the schedule's total, with the breaker open.
		r.profiles = "[profiles.patient]\nextends = \"standard\"\nauto-pause = { failing-for = \"300d\" }"
		r.restart()
		e := r.endpoint(withProfile("patient"), withRetry(2, 100*day))
		e.answers(broken)
		e.publish(numbered("a", 12)...)
		r.wait(120 * day)
		for _, label := range numbered("a", 12) {
			e.wantDelivery(label, failed, webhook.EndExhausted, 2)
		}
	})
}

func TestOneBadPayloadDoesNotKeepAHealthyEndpointShut(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withRetry(1000, second))
		e.refuses("bad")
		e.publish("bad")
		for _, at := range []time.Duration{10 * minute, 20 * minute} {
			r.waitUntil(at)
			want(r, "the breaker is open", e.stored().Health.BreakerOpen(), true)
			batch := "good" + at.String()
			e.publish(numbered(batch, 3)...)
			wantList(r, "good events", e.times(batch), at, at, at)
		}
	})
}

func TestManyBadPayloadsDoNotMonopoliseTheProbes(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.tripped(withRetry(1000, second))
		e.refuses(numbered("trip", 10)...)
		r.wait(20 * minute)
		e.publish("good")
		r.wait(5 * minute)
		e.wantDelivery("good", succeeded, "", 1)
	})
}
