package webhook

import (
	"slices"
	"time"
)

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

// ReplaySelection says what a replay sends. Empty fields match everything. Its JSON form is stored.
type ReplaySelection struct {
	Which ReplayScope `json:"-"`

	// Of the event.
	Since   time.Time    `json:"-"`
	Until   time.Time    `json:"-"`
	Types   Subscription `json:"types,omitempty"`
	Tag     string       `json:"tag,omitempty"`
	Channel string       `json:"channel,omitempty"`

	// Of the delivery.
	OnlyStatus  DeliveryStatus `json:"status,omitempty"`
	Retrying    bool           `json:"retrying,omitempty"`    // with the status pending: whether an attempt has failed
	StatusClass *int           `json:"statusClass,omitempty"` // the hundreds of the latest attempt's status code; 0 is no response

	// Of the endpoint.
	TenantID    string   `json:"-"`
	EndpointIDs []string `json:"endpointIds,omitempty"`
	Host        string   `json:"host,omitempty"` // as HostOf gives it

	// KeepPaused leaves automatic pauses as they are, and retries at their times.
	KeepPaused bool `json:"keepPaused,omitempty"`
}

// SoleEndpoint returns the id of the one endpoint that the selection names, or "" if it can span several.
func (s ReplaySelection) SoleEndpoint() string {
	if s.TenantID == "" || len(s.EndpointIDs) != 1 {
		return ""
	}
	return s.EndpointIDs[0]
}

// Reaches reports whether an endpoint, of a tenant that the selection covers, is selected.
func (s ReplaySelection) Reaches(e *Endpoint) bool {
	return (len(s.EndpointIDs) == 0 || slices.Contains(s.EndpointIDs, e.ID)) && (s.Host == "" || s.Host == HostOf(e.Address()))
}

// Covers reports whether an event has one of the selection's types, its tag and its channel.
func (s ReplaySelection) Covers(event *Event) bool {
	return (len(s.Types) == 0 || s.Types.Matches(event.Type)) && (s.Tag == "" || slices.Contains(event.Tags, s.Tag)) &&
		(s.Channel == "" || slices.Contains(event.Channels, s.Channel))
}

// Resumes reports whether a replay that has total deliveries for an endpoint also resumes it. An outage leaves waiting
// deliveries as well as dead letters, so that does not need any, unless the replay is after particular events. A
// person's pause always stays.
func (s ReplaySelection) Resumes(e *Endpoint, total int) bool {
	pausedItself := e.Status == EndpointPaused && e.StatusReason != ReasonManual
	// A quiet or ordered endpoint fails too seldom to open a breaker, and its retries can still lie hours ahead.
	failing := e.Status == EndpointActive && (e.Health.ConsecutiveFailures > 0 || e.Health.BreakerOpen())
	switch {
	case s.KeepPaused || !pausedItself && !failing:
		return false
	case total > 0:
		return true
	case len(s.Types) > 0 || s.Tag != "":
		return false
	}
	// A receiver that said it was gone is not asked again for nothing, unless it is named.
	return e.StatusReason != ReasonGone || s.Host != "" || len(s.EndpointIDs) > 0
}

// ReplayCount is what a replay would do.
type ReplayCount struct {
	Total         int // deliveries that it would queue
	EndpointCount int // endpoints that have any of those
	HeldCount     int // of Total, those that would wait at endpoints that stay paused

	// Deliveries that it would leave out.
	ErasedCount   int
	DisabledCount int

	ResumedEndpointCount int // paused automatically, or failing
	WaitingCount         int // pending deliveries of those, which go too

	RestingCount int // deliveries, replayed or pending, that would wait out a receiver's Retry-After
}

// Replay is a durable job that queues a selection of history again.
type Replay struct {
	ID string
	ReplaySelection
	EndpointID    string // empty if it can span several
	Status        ReplayStatus
	Counting      bool // Total and EndpointCount are still rising
	Total         int  // an estimate until it has completed
	Done          int  // deliveries queued so far, less those that a cancel has returned
	Unsent        int  // of Done, those that have had no attempt yet
	EndpointCount int
	CreatedAt     time.Time
	UpdatedAt     time.Time
}

// Sent is how many of its deliveries have had an attempt.
func (r Replay) Sent() int { return max(r.Done-r.Unsent, 0) }

// IsSending reports whether anything is left to queue, or to try for the first time.
func (r Replay) IsSending() bool {
	return r.Status == ReplayRunning || r.Status == ReplayCompleted && r.Unsent > 0
}
