package dispatch_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// tripped returns an endpoint whose receiver is down, and whose breaker has just opened. Its retries are a day away.
func (r *rig) tripped(options ...option) *endpoint {
	e := r.endpoint(append([]option{withRetry(10, day)}, options...)...)
	e.answers(down)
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
					r.waitUntil(at)
					if restarts {
						r.restart()
					}
				}
				wantList(r, "waits", gaps(e.times("")[9:]), 5*second, 10*second, 20*second, 40*second, 80*second, 160*second, 5*minute, 5*minute)
				wantList(r, "probes", e.labels("held")[:3], "held0029", "held0028", "held0027")
				e.wantDelivery("held0000", pending, "", 0)

				e.answers(ok)
				r.wait(5 * minute)
				want(r, "delivered once a probe succeeds", e.count(succeeded), 22)
				e.wantDelivery("held0000", succeeded, "", 1)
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
		wantBetween(r, "requests after the probe", len(e.between(15*second, 16*second)), 1, 8)
		r.waitUntil(minute)
		wantBetween(r, "requests at once, four round trips later", mostParallel(e.requests()[10:]), 8, 16)
	})
}

func TestResumeClosesTheBreaker(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.tripped()
		e.publish("a", "b")
		r.wait(second)
		e.answers(ok)
		e.resume()
		want(r, "delivered", e.count(succeeded), 12)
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
		e.wantDelivery("held0000", failed, webhook.EndHeldTooLong, 0)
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

// refusesBad answers 400 to the events whose labels start with "bad".
func (e *endpoint) refusesBad(after time.Duration) {
	e.follows(func(q request) reply {
		if strings.HasPrefix(q.label, "bad") {
			return reply{status: refusal.status, after: after}
		}
		return okAfter(after)
	})
}

func TestRefusedEventsDoNotHoldAGoodOne(t *testing.T) {
	for name, options := range map[string][]option{"parallel": nil, "ordered": {ordered}} {
		for _, gap := range []time.Duration{0, second, 20 * minute} {
			t.Run(fmt.Sprint(name, " after ", gap), func(t *testing.T) {
				timeline(t, func(r *rig) {
					e := r.endpoint(options...)
					e.refusesBad(0)
					for i, label := range numbered("bad", 100) {
						e.publishEvents(keyed(label, fmt.Sprint("key", i%20)))
					}
					r.wait(gap)
					r.restart()
					want(r, "the breaker is open", e.stored().Health.BreakerOpen(), true)
					e.publishEvents(keyed("good", "healthy"))
					wantList(r, "the good event", e.times("good"), gap)
				})
			})
		}
	}
}

func TestAnOpenBreakerLetsFirstAttemptsGoOneAtATimeAndHoldsRetries(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withRetry(10, second))
		e.refusesBad(0)
		e.publish(numbered("bad-early", 10)...)
		e.refusesBad(100 * ms)
		e.publish(numbered("bad-late", 30)...)
		want(r, "an untried delivery is due now", e.delivery("bad-late0029").NextAttemptAt.Sub(r.began) < ms, true)
		want(r, "a retry is due with the probe", e.delivery("bad-early0000").NextAttemptAt.Sub(r.began), 5*second)

		r.waitUntil(4 * second)
		wantList(r, "first attempts", e.labels("bad-late"), numbered("bad-late", 30)...)
		want(r, "at once", mostParallel(e.requests()[10:]), 1)
		e.wantRequests(40)

		r.waitUntil(6 * second)
		e.wantRequests(41)
		want(r, "the probe is one of the oldest retries", len(e.labels("bad-early")), 11)
	})
}

func TestAnOpenBreakerNeverPassesTheHeadOfAKey(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(ordered)
		e.refusesBad(0)
		for _, label := range numbered("bad", 12) {
			e.publishEvents(keyed(label, label), keyed("behind-"+label, label))
		}
		r.wait(hour)
		wantList(r, "sent out of turn", e.labels("behind"))
	})
}

func TestAShortOutageMakesNoDeadLettersOfARateLimitedBacklog(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withRateLimit(10), withRetry(3, 3*second))
		e.publish(numbered("a", 1000)...)
		r.wait(2 * second)
		e.answers(down)
		r.wait(9 * second)
		e.answers(ok)
		r.wait(3 * minute)
		want(r, "delivered", e.count(succeeded), 1000)
	})
}

func TestFirstAttemptsExpireOnlyAfterTheReceiverWasDownForTheWholeSchedule(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withRateLimit(1), withRetry(2, minute))
		e.answers(refusal)
		e.publish(numbered("a", 200)...)
		r.waitUntil(150 * second)
		e.answers(down)
		r.waitUntil(170 * second) // past a probe, with the breaker open for longer than the schedule
		e.wantDelivery("a0000", failed, webhook.EndHeldTooLong, len(e.times("a0000")))
		e.wantDelivery("a0180", pending, "", 0)
		r.waitUntil(6 * minute)
		e.wantDelivery("a0180", failed, webhook.EndHeldTooLong, 0)
	})
}

func TestMendingAnEndpointProbesAtOnce(t *testing.T) {
	for name, mend := range map[string]func(*endpoint){
		"a replay":   func(e *endpoint) { e.replay(webhook.ReplayFailed) },
		"a rotation": func(e *endpoint) { e.rotate(0) },
		"a header": func(e *endpoint) {
			e.patch(func(stored *webhook.Endpoint) {
				stored.Credentials.Headers = map[string]string{"X-Token": webhook.NewID()}
			})
		},
	} {
		// The lane is still held just after a probe, and has been released a minute later.
		for _, at := range []time.Duration{316 * second, 6 * minute} {
			t.Run(fmt.Sprint(name, " at ", at), func(t *testing.T) {
				timeline(t, func(r *rig) {
					e := r.tripped()
					e.publish(numbered("held", 20)...)
					r.waitUntil(at)
					sent := len(e.requests())
					e.patch(func(stored *webhook.Endpoint) { stored.Description = "mends nothing" })
					e.wantRequests(sent)
					mend(e)
					e.wantRequests(sent + 1)
					e.answers(ok)
					mend(e)
					e.wantDelivery("held0000", succeeded, "", 1)
				})
			})
		}
	}
}

func TestAProbeUnderWayDoesNotStandForOneThatIsAskedFor(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.tripped()
		e.publish("a", "b")
		e.answers(reply{status: down.status, after: 2 * second})
		r.waitUntil(6 * second)
		e.answers(ok)
		e.rotate(0)
		r.wait(minute)
		wantList(r, "the next probe", e.times("a"), 7*second)
	})
}
