package webhook

import (
	"testing"
	"time"
)

func TestAfterHandOut(t *testing.T) {
	schedule := []time.Duration{time.Second, time.Minute}
	counted, aged := RetryPolicy{Schedule: schedule, MaxAttempts: 7}, RetryPolicy{Schedule: schedule, MaxAge: time.Hour}
	for _, c := range []struct {
		policy    RetryPolicy
		tries     int
		age, wait time.Duration
		final     bool
	}{
		{policy: counted, tries: 3},
		{policy: counted, tries: 4, wait: time.Second},
		{policy: counted, tries: 6, wait: time.Minute},
		{policy: counted, tries: 7, final: true},
		{policy: aged, tries: 3, age: 2 * time.Hour},
		{policy: aged, tries: 4, age: time.Hour, final: true},
		{policy: aged, tries: 50, age: time.Minute, wait: time.Minute},
	} {
		if wait, final := c.policy.AfterHandOut(c.tries, c.age); wait != c.wait || final != c.final {
			t.Errorf("%+v: got %v, %v", c, wait, final)
		}
	}
}
