package webhook

import "time"

// ReplayScope says which of an endpoint's events a replay sends.
type ReplayScope string

// The scopes of a replay.
const (
	ReplayFailed  ReplayScope = "failed"  // dead letters
	ReplayAll     ReplayScope = "all"     // every delivery that was not canceled
	ReplayMissing ReplayScope = "missing" // events that match now and have no delivery here
)

// ReplayStatus is how far a replay has come.
type ReplayStatus string

// The statuses of a replay.
const (
	ReplayRunning   ReplayStatus = "running"
	ReplayCompleted ReplayStatus = "completed"
	ReplayCanceled  ReplayStatus = "canceled"
)

// Replay is a durable job that queues a range of history for an endpoint again.
type Replay struct {
	ID         string
	EndpointID string
	Which      ReplayScope
	Since      time.Time
	Until      time.Time
	Status     ReplayStatus
	Total      int // an estimate until it has completed
	Done       int // deliveries queued so far
	CreatedAt  time.Time
	UpdatedAt  time.Time
}
