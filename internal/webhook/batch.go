package webhook

import (
	"cmp"
	"net/http"
	"time"
)

// BatchEventType is the {{type}} of a request that carries a batch.
const BatchEventType = "ulak.batch"

// The limits of an endpoint's Batching.
const (
	mostBatchEvents  = 1000
	longestBatchWait = Duration(5 * time.Minute)
	fewestBatchBytes = 1 << 10
	mostBatchBytes   = 4 << 20
)

// Batching says how an endpoint's events are gathered into requests. The zero value sends each alone. Its JSON form is stored.
type Batching struct {
	MaxEvents int      `json:"maxEvents"`
	MaxWait   Duration `json:"maxWait"`  // from an event's acceptance
	MaxBytes  int      `json:"maxBytes"` // of a request's body; a larger event goes alone
}

// DefaultBatching is what an endpoint gets for the values that it leaves out.
var DefaultBatching = Batching{MaxEvents: 100, MaxWait: Duration(time.Second), MaxBytes: 1 << 20}

// On reports whether the endpoint gets batches.
func (b Batching) On() bool { return b.MaxEvents > 0 }

// WaitEnd returns when an event that was accepted at that time stops waiting for others.
func (b Batching) WaitEnd(acceptedAt time.Time) time.Time {
	return acceptedAt.Add(time.Duration(b.MaxWait))
}

// BatchPatch is a merge patch of an endpoint's Batching.
type BatchPatch struct {
	MaxEvents Change[int]
	MaxWait   Change[Duration]
	MaxBytes  Change[int]
}

// patched turns batches off for null, and on for any other patch.
func (b Batching) patched(patch Change[BatchPatch]) Batching {
	switch {
	case !patch.Given:
		return b
	case patch.Null:
		return Batching{}
	case !b.On():
		b = DefaultBatching
	}
	applyOrDefault(patch.Value.MaxEvents, &b.MaxEvents, DefaultBatching.MaxEvents)
	applyOrDefault(patch.Value.MaxWait, &b.MaxWait, DefaultBatching.MaxWait)
	applyOrDefault(patch.Value.MaxBytes, &b.MaxBytes, DefaultBatching.MaxBytes)
	return b
}

func applyOrDefault[T any](c Change[T], field *T, byDefault T) {
	c.ApplyTo(field)
	if c.Null {
		*field = byDefault
	}
}

func (p BatchPatch) check() error {
	const orDefault = ", or null for the default"
	return cmp.Or(
		checkRange("batch.maxEvents", p.MaxEvents, 1, mostBatchEvents, orDefault),
		checkRange("batch.maxWait", p.MaxWait, 0, longestBatchWait, orDefault),
		checkRange("batch.maxBytes", p.MaxBytes, fewestBatchBytes, mostBatchBytes, orDefault),
	)
}

// SplitsBatch reports whether the receiver refused the request for its content, so that a part of it may be accepted.
func (a Attempt) SplitsBatch() bool {
	switch a.StatusCode {
	case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
		return a.Failure == FailureStatus
	}
	return false
}
