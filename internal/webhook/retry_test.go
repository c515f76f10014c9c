package webhook_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const noJitter = 0.5

// failAlways returns the waits of a delivery that never succeeds.
func failAlways(policy webhook.RetryPolicy) ([]time.Duration, webhook.EndReason) {
	var waits []time.Duration
	var age time.Duration
	for tries := 1; ; tries++ {
		wait, reason := policy.Next(failure, tries, age, noJitter)
		if reason != "" {
			return waits, reason
		}
		waits = append(waits, wait)
		age += wait
	}
}

func TestSchedules(t *testing.T) {
	const s = time.Second
	schedule := []time.Duration{s, 5 * s}
	base := webhook.RetryPolicy{Schedule: schedule, MaxAttempts: 3}
	for name, c := range map[string]struct {
		policy webhook.RetryPolicy
		want   []time.Duration
	}{
		"three attempts":        {base, []time.Duration{s, 5 * s}},
		"one attempt":           {base.With(webhook.RetryOverride{MaxAttempts: 1}), nil},
		"the last wait repeats": {base.With(webhook.RetryOverride{MaxAttempts: 5}), []time.Duration{s, 5 * s, 5 * s, 5 * s}},
		"an endpoint's own waits": {base.With(webhook.RetryOverride{Schedule: []webhook.Duration{webhook.Duration(9 * s)}}),
			[]time.Duration{9 * s, 9 * s}},
		"a last attempt at the age":  {webhook.RetryPolicy{Schedule: schedule, MaxAge: 8 * s}, []time.Duration{s, 5 * s, 2 * s}},
		"whichever limit is reached": {webhook.RetryPolicy{Schedule: schedule, MaxAge: 8 * s, MaxAttempts: 2}, []time.Duration{s}},
	} {
		if got, reason := failAlways(c.policy); !slices.Equal(got, c.want) || reason != webhook.EndExhausted {
			t.Errorf("%s: got %v and %s, want %v", name, got, reason, c.want)
		}
	}
}

func policies() *rapid.Generator[webhook.RetryPolicy] {
	minutes := func(least, most int) *rapid.Generator[time.Duration] {
		return rapid.Map(rapid.IntRange(least, most), func(n int) time.Duration { return time.Duration(n) * time.Minute })
	}
	return rapid.Custom(func(t *rapid.T) webhook.RetryPolicy {
		return webhook.RetryPolicy{
			Schedule:    rapid.SliceOfN(minutes(1, 600), 1, 6).Draw(t, "schedule"),
			MaxAttempts: rapid.IntRange(0, 12).Draw(t, "maxAttempts"),
			MaxAge:      minutes(0, 3000).Draw(t, "maxAge"),
			Jitter:      rapid.Float64Range(0, 0.9).Draw(t, "jitter"),
		}
	}).Filter(func(p webhook.RetryPolicy) bool { return p.MaxAttempts > 0 || p.MaxAge > 0 })
}

func TestEveryScheduleEndsAtALimitAfterItsTotal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		policy := policies().Draw(t, "policy")
		waits, reason := failAlways(policy)
		var age time.Duration
		for _, wait := range waits {
			age += wait
		}
		atLimit := len(waits)+1 == policy.MaxAttempts || policy.MaxAge > 0 && age == policy.MaxAge
		pastLimit := policy.MaxAttempts > 0 && len(waits) >= policy.MaxAttempts || policy.MaxAge > 0 && age > policy.MaxAge
		if reason != webhook.EndExhausted || !atLimit || pastLimit || age != policy.Total() {
			t.Fatalf("%s after %v; the total is %v", reason, waits, policy.Total())
		}
	})
}

func TestJitterStaysWithinItsShare(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		policy := policies().Draw(t, "policy")
		policy.MaxAttempts, policy.MaxAge = 100, 0
		tries := rapid.IntRange(1, 99).Draw(t, "tries")
		plain, _ := policy.Next(failure, tries, 0, noJitter)
		shortest, _ := policy.Next(failure, tries, 0, 0)
		wait, _ := policy.Next(failure, tries, 0, rapid.Float64Range(0, math.Nextafter(1, 0)).Draw(t, "luck"))
		share := time.Duration(float64(plain) * policy.Jitter)
		if wait <= 0 || (wait-plain).Abs() > share || shortest != plain-share {
			t.Fatalf("%v became %v, and at least %v", plain, wait, shortest)
		}
	})
}

func TestWhichResultsAreFinal(t *testing.T) {
	policy := webhook.RetryPolicy{Schedule: []time.Duration{time.Second}, MaxAttempts: 9}
	for _, c := range []struct {
		result destination.Result
		want   webhook.EndReason
	}{
		{destination.Result{Outcome: destination.Retry, StatusCode: 400}, ""},
		{destination.Result{Outcome: destination.Throttled}, ""},
		{destination.Result{Outcome: destination.Throttled, Final: true}, webhook.EndRejected},
		{destination.Result{Outcome: destination.Rejected}, webhook.EndRejected},
	} {
		if _, got := policy.Next(reported(c.result), 1, 0, noJitter); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestTotalDoesNotOverflow(t *testing.T) {
	policy := webhook.RetryPolicy{Schedule: []time.Duration{36500 * day}, MaxAttempts: 10}
	if got := policy.Total(); got != math.MaxInt64 {
		t.Errorf("got %v", got)
	}
}
