package dispatch_test

import (
	"testing"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestRetryingTwiceSendsTwiceUnderOneID(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withProfile("2people"))
		e.answers(okAfter(second))
		e.publish("a")
		e.retry("a") // all three are under way together
		e.retry("a")
		r.wait(hour)
		e.wantRequests(3)
		e.wantDelivery("a", succeeded, "", 3)
		for _, q := range e.requests() {
			wantList(r, "delivery id", q.Header["X-2people-Delivery"], e.delivery("a").Ref.ID())
		}
	})
}

func TestManualRetryWhilePausedSendsOnlyThatDelivery(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint()
		e.pause()
		e.publish("a", "b")
		e.retry("b")
		e.wantDelivery("b", succeeded, "", 1)
		want(r, "marked as manual", e.delivery("b").LastAttempt.Manual, true)
		e.wantStatus(webhook.EndpointPaused, webhook.ReasonManual)
		e.resume()
		wantList(r, "sent", e.labels(""), "b", "a")
	})
}

func TestManualSuccessEndsAPendingDelivery(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withConcurrency(1))
		e.answers(broken)
		e.publish("scheduled")
		e.answers(okAfter(100 * ms))
		e.publish("busy1", "busy2", "waiting")
		e.retry("scheduled")
		r.wait(ms)
		e.retry("waiting")
		r.wait(day)
		wantList(r, "sent", e.labels(""), "scheduled", "busy1", "scheduled", "waiting", "busy2")
		want(r, "delivered", e.count(succeeded), 4)
	})
}

func TestManualSuccessOfTheNextInLineIsNotSentAgain(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withConcurrency(1))
		e.answers(okAfter(100 * ms))
		e.publish("busy", "next")
		e.retry("next")
		r.wait(day)
		wantList(r, "sent", e.labels(""), "busy", "next")
	})
}

func TestManualFailureChangesNeitherStatusNorSchedule(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withoutBreaker, withRetry(3, minute))
		e.publish("done")
		e.answers(broken)
		e.publish("a")
		r.wait(10 * second)
		e.retry("a")
		e.retry("done")
		r.waitUntil(hour)
		wantList(r, "attempts", e.times("a"), 0, 10*second, minute, 2*minute)
		e.wantDelivery("done", succeeded, "", 2)

		e.retry("a")
		e.wantDelivery("a", failed, webhook.EndExhausted, 5)
		e.answers(ok)
		e.retry("a")
		e.wantDelivery("a", succeeded, "", 6)
	})
}

func TestManualRetrySurvivesARestart(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint()
		e.publish("a")
		r.stop()
		e.retry("a")
		e.retry("a")
		r.wait(minute)
		r.restart()
		r.restart()
		wantList(r, "attempts", e.times("a"), 0, minute, minute)
		e.wantDelivery("a", succeeded, "", 3)
	})
}

func TestManualRetryPassesAnOpenBreakerAndClosesIt(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.tripped()
		e.publish("held")
		r.wait(second)
		e.answers(ok)
		e.retry("trip0000")
		wantList(r, "the held delivery", e.times("held"), second)
	})
}
