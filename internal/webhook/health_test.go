package webhook_test

import (
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var (
	success = reported(destination.Result{Outcome: destination.Delivered})
	failure = reported(destination.Result{Outcome: destination.Retry})
)

func reported(result destination.Result) webhook.Attempt {
	return webhook.NewAttempt("https://h.example/", start, 0, result)
}

func TestFailuresCountUntilASuccess(t *testing.T) {
	health := webhook.Health{}.Observe(failure, 7, start).
		Observe(reported(destination.Result{Outcome: destination.TimedOut}), 7, start.Add(time.Minute))
	want := webhook.Health{ConsecutiveFailures: 2, FailingSince: start, SoleFailure: 7, DownSince: start.Add(time.Minute)}
	want.Cause.Failure = webhook.FailureDestination
	if health != want {
		t.Errorf("after one delivery failed twice: %+v", health)
	}
	health = health.Observe(failure, 8, start).Observe(failure, 7, start)
	cause := webhook.Cause{Failure: failure.Failure, StatusCode: failure.StatusCode}
	if want := (webhook.Health{ConsecutiveFailures: 4, FailingSince: start, Cause: cause}); health != want {
		t.Errorf("after another failed too: %+v", health)
	}
	health = health.Observe(success, 9, start).Observe(failure, 10, start.Add(day))
	if want := (webhook.Health{ConsecutiveFailures: 1, FailingSince: start.Add(day), SoleFailure: 10, Cause: cause}); health != want {
		t.Errorf("after a success and a failure: %+v", health)
	}
}

func TestRetryAfterHoldsTheEndpoint(t *testing.T) {
	held := webhook.Health{HeldUntil: start.Add(time.Minute)}
	for _, c := range []struct {
		outcome     destination.Outcome
		asked, want time.Duration
	}{
		{destination.Throttled, 10 * time.Minute, 10 * time.Minute},
		{destination.Throttled, day, time.Hour},
		{destination.Throttled, time.Second, time.Minute},
		{destination.Retry, 10 * time.Minute, time.Minute},
		{destination.Delivered, 10 * time.Minute, time.Minute},
	} {
		attempt := reported(destination.Result{Outcome: c.outcome, RetryAfter: c.asked})
		if got := held.Observe(attempt, 1, start).HeldUntil.Sub(start); got != c.want {
			t.Errorf("%s asking for %v: held for %v, want %v", c.outcome, c.asked, got, c.want)
		}
	}
}

func TestCircuitBreaker(t *testing.T) {
	var health webhook.Health
	for position := range webhook.Position(10) {
		if health.BreakerOpen() {
			t.Fatalf("open after %d failures", position)
		}
		health = health.Observe(failure, position+1, start).Trip(false, start)
	}
	if straggled := health.Trip(false, start.Add(time.Second)); straggled != health {
		t.Errorf("an attempt that was no probe changed the breaker: %+v", straggled)
	}
	now := start
	for _, seconds := range []int{5, 10, 20, 40, 80, 160, 300, 300} {
		want := time.Duration(seconds) * time.Second
		if got := health.ProbeAt.Sub(now); !health.BreakerOpen() || got != want {
			t.Fatalf("the next probe is in %v, want %v", got, want)
		}
		now = health.ProbeAt
		health = health.Observe(failure, 1, now).Trip(true, now)
	}
	if health.Observe(success, 1, now).BreakerOpen() {
		t.Error("still open after a success")
	}
}

func TestWhichFailuresHoldFirstAttempts(t *testing.T) {
	for outcome, holds := range map[destination.Outcome]bool{
		destination.Unavailable: true, destination.Throttled: true, destination.TimedOut: true,
		destination.Retry: false, destination.Rejected: false,
	} {
		var health webhook.Health
		attempt := reported(destination.Result{Outcome: outcome})
		for position := range webhook.Position(10) {
			health = health.Observe(attempt, position+1, start).Trip(false, start)
		}
		if got := health.NotBefore(true).After(start); got != holds {
			t.Errorf("after ten times %s, first attempts are held: %v", outcome, got)
		}
		if !health.NotBefore(false).After(start) {
			t.Errorf("after ten times %s, retries are not held", outcome)
		}
	}
}

func TestPausePolicy(t *testing.T) {
	count := webhook.PausePolicy{Failures: 20}
	duration := webhook.PausePolicy{FailingFor: 5 * day}
	both := webhook.PausePolicy{Failures: 20, FailingFor: 5 * day}
	for _, c := range []struct {
		policy     webhook.PausePolicy
		gone       bool
		failures   int
		failingFor time.Duration
		want       webhook.StatusReason
	}{
		{count, false, 19, 9 * day, ""},
		{count, false, 20, 0, webhook.ReasonFailing},
		{duration, false, 999, 5*day - 1, ""},
		{duration, false, 2, 5 * day, webhook.ReasonFailing},
		{duration, false, 0, 5 * day, ""},
		{duration, true, 1, 0, webhook.ReasonGone},
		{both, false, 19, 5 * day, ""},
		{both, false, 20, 4 * day, ""},
		{both, false, 20, 5 * day, webhook.ReasonFailing},
		{webhook.PausePolicy{}, false, 999, 99 * day, ""},
	} {
		health := webhook.Health{ConsecutiveFailures: c.failures, FailingSince: start}
		if got := c.policy.Reason(health, webhook.Attempt{Gone: c.gone}, start.Add(c.failingFor)); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
