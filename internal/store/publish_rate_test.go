package store

import (
	"strconv"
	"testing"
	"time"
)

func TestAnAllowanceHoldsItsRateAndIsForgottenOnceFull(t *testing.T) {
	var a allowances
	now, accepted := time.Unix(1, 0), 0
	for range 10_000 {
		now = now.Add(time.Millisecond)
		if a.spend(map[string]demand{"busy": {rate: 50, events: 1}}, now) == nil {
			accepted++
		}
	}
	if accepted != 549 {
		t.Errorf("%d events in just under 10 s, want a burst of 50 and 499 more", accepted)
	}
	if a.spend(map[string]demand{"busy": {50, 50}, "quiet": {1, 1}}, now) == nil || a.spend(map[string]demand{"quiet": {1, 1}}, now) != nil {
		t.Error("a batch must be refused whole, and then cost its other tenants nothing")
	}
	for i := range 10_000 {
		now = now.Add(time.Second)
		if err := a.spend(map[string]demand{strconv.Itoa(i): {1, 1}}, now); err != nil || len(a.tenants) > 1100 {
			t.Fatalf("%v, with %d tenants kept", err, len(a.tenants))
		}
	}
}
