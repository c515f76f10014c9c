package dispatch_test

import (
	"cmp"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	pending   = webhook.DeliveryPending
	succeeded = webhook.DeliverySucceeded
	failed    = webhook.DeliveryFailed
	canceled  = webhook.DeliveryCanceled
)

func want[T comparable](r *rig, what string, got, wanted T) {
	r.Helper()
	if got != wanted {
		r.Fatalf("at %v, %s: got %v, want %v", r.now(), what, got, wanted)
	}
}

func wantList[T comparable](r *rig, what string, got []T, wanted ...T) {
	r.Helper()
	if !slices.Equal(got, wanted) {
		r.Fatalf("at %v, %s: got %v, want %v", r.now(), what, got, wanted)
	}
}

func wantBetween[T cmp.Ordered](r *rig, what string, got, least, most T) {
	r.Helper()
	if got < least || got > most {
		r.Fatalf("at %v, %s: got %v, want %v to %v", r.now(), what, got, least, most)
	}
}

func (e *endpoint) wantDelivery(label string, status webhook.DeliveryStatus, reason webhook.EndReason, attempts int) {
	e.rig.Helper()
	if d := e.delivery(label); d.Status != status || d.Reason != reason || d.AttemptCount != attempts {
		e.rig.Fatalf("at %v, %s: got %s %q after %d attempts, want %s %q after %d", e.rig.now(), label, d.Status, d.Reason, d.AttemptCount,
			status, reason, attempts)
	}
}

func (e *endpoint) wantStatus(status webhook.EndpointStatus, reason webhook.StatusReason) {
	e.rig.Helper()
	if stored := e.stored(); stored.Status != status || stored.StatusReason != reason {
		e.rig.Fatalf("at %v: the endpoint is %s %q, want %s %q", e.rig.now(), stored.Status, stored.StatusReason, status, reason)
	}
}

func (e *endpoint) wantRequests(n int) {
	e.rig.Helper()
	want(e.rig, "requests", len(e.requests()), n)
}

func gaps(times []time.Duration) (gaps []time.Duration) {
	for i := 1; i < len(times); i++ {
		gaps = append(gaps, times[i]-times[i-1])
	}
	return gaps
}
