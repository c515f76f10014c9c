package webhook

import "time"

// TestEventType is the type of the event that a test send carries.
const TestEventType = "webhook.test"

// Event is something that happened to a tenant.
type Event struct {
	TenantID    string
	ID          string
	Type        string
	Data        []byte // JSON exactly as published; nil if the event is blocked or was read without it
	OccurredAt  time.Time
	OrderingKey string
	Tags        []string
	EndpointIDs []string // if not empty, only these endpoints may get it
	BlockedBy   string
	Position    Position
	Sequence    int64
}

// Receipt is the answer to a publish.
type Receipt struct {
	EventID       string
	DeliveryCount int
	BlockedBy     string
}

// SkipReason says why an endpoint got no delivery of an event.
type SkipReason string

// The reasons for no delivery.
const (
	SkipBlocked       SkipReason = "blocked"
	SkipNotSubscribed SkipReason = "not_subscribed"
	SkipNotTargeted   SkipReason = "not_targeted"
	SkipDisabled      SkipReason = "endpoint_disabled"
	SkipCreatedLater  SkipReason = "endpoint_created_later"
)

// Fate is what became of an event at one endpoint: a delivery, or the reason for none.
type Fate struct {
	EndpointID string
	Delivery   *Delivery
	Skipped    SkipReason
}
