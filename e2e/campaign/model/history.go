// Package model judges the history of a fault campaign by what the manual promises. It imports nothing of Ulak.
package model

import (
	"net/http"
	"strings"
	"time"
)

// History is all that a campaign did and saw.
type History struct {
	Events    []*Event // by N
	Endpoints []*Endpoint
	Erasures  []*Erasure
	Requests  []*Request // in the order of their arrival
	Faults    []Fault
	Nodes     []*Node

	// DeadLetters were listed once the faults were over. They were then replayed to receivers that take everything.
	DeadLetters []Delivery
	// Log is what the API shows at the very end.
	Log Log
}

// Call is an operation with all its tries. It took effect once, between Began and Answered. If it was never answered,
// it took effect at any time after Began, or not at all.
type Call struct {
	Began, Answered time.Time
	Lost            int // tries that may have taken effect, without an answer that says so
}

func (c Call) wasMade() bool     { return !c.Began.IsZero() }
func (c Call) wasAnswered() bool { return !c.Answered.IsZero() }

func (c Call) beganBefore(t time.Time) bool    { return c.wasMade() && c.Began.Before(t) }
func (c Call) answeredBefore(t time.Time) bool { return c.wasAnswered() && c.Answered.Before(t) }

// Tenant has an id that no other tenant gets, even after its deletion.
type Tenant struct {
	ID       string
	Deletion Call
}

// Source is a way to publish.
type Source struct {
	Name string
	// Stores says that an answer means that Ulak has the event, and not only a broker or the outbox.
	Stores bool
	// KeepsOrder says that a tenant's events are accepted in the order of their publishes, whatever fails.
	KeepsOrder bool
}

// Event is one event as its publisher knows it.
type Event struct {
	N                    int // its data and a tag hold this, so it is known whatever id it gets
	Tenant               *Tenant
	Source               Source
	Type, Key, Tag, Data string
	DeliverAt            time.Time
	Batch                []*Event // all that were published in one request or transaction

	Publish    Call
	IDs        []string // its own, and those that answers gave
	RolledBack bool
	Repeated   bool // Ulak was certainly given it more than once
}

// Shape is how an endpoint is set up.
type Shape struct {
	Name                   string
	Family                 string // the start of the types that it subscribes to
	Ordered, Pull, Scripts bool
	BatchWait              time.Duration
	MaxAttempts            int
}

// AttemptTimeout is every endpoint's timeout.
const AttemptTimeout = 3 * time.Second

// RetrySchedule is every endpoint's waits, of which the last repeats.
var RetrySchedule = []string{"300ms", "1s", "3s"}

// Script is the transformation of the endpoints that have one.
const Script = `function handler(webhook) {
	const n = webhook.payload.data.n;
	webhook.cancel = n % 5 === 0;
	webhook.payload = {type: webhook.eventType, data: {n}};
	return webhook;
}`

// Endpoint has an id that is unique among all tenants.
type Endpoint struct {
	Shape

	ID                 string
	Tenant             *Tenant
	Creation, Deletion Call
	Secrets            []Secret // the first is that of its creation
	Pauses             []Pause
}

func (p *Endpoint) subscribes(e *Event) bool {
	return p.Tenant == e.Tenant && strings.HasPrefix(e.Type, p.Family)
}

func (p *Endpoint) cancels(e *Event) bool { return p.Scripts && e.N%5 == 0 }

// Secret is a rotation. It ends any earlier overlap, and lets the secret before it sign for Overlap.
type Secret struct {
	Call

	Text    string
	Overlap time.Duration
}

// Pause is a pause and the resume that ends it.
type Pause struct{ Pause, Resume Call }

// Erasure is of one event that was found, or else of a tag.
type Erasure struct {
	Call

	Event *Event
	Tag   string // unique among all tenants
}

// Request is a webhook that a receiver got whole, or an item of a poll.
type Request struct {
	Endpoint *Endpoint
	At       time.Time
	PolledAt time.Time // when the poll began
	Header   http.Header
	Body     []byte
	Status   int // what the receiver answered: 200 if a consumer acknowledges it, and 0 for no answer
}

func (r *Request) accepted() bool { return r.Status/100 == 2 }

// Fault is something that was done to the installation.
type Fault struct {
	Kind, Target string
	From, To     time.Time
	LosesResults bool // a single node may fail to record an attempt because of it
}

// Node is what was seen of one node from outside.
type Node struct {
	Lives  []Life
	Probes []Probe
}

// Life is one process.
type Life struct{ From, To time.Time }

// Probe is one request to /readyz. The next begins a while after it has ended.
type Probe struct {
	Began, Ended time.Time
	Ready        bool
}

// Log is the history of the tenants that were not deleted.
type Log struct {
	Events     []LoggedEvent
	Deliveries []Delivery
}

// LoggedEvent is an event as the API lists it.
type LoggedEvent struct {
	ID, TenantID string
	Sequence     int64
	Tags         []string // the first that starts with "n-" has the event's N
	Erased       bool
}

// Delivery is a delivery as the API shows it.
type Delivery struct {
	ID, TenantID, EventID, EndpointID string
	Status, StatusReason              string
	AttemptCount                      int
	LastAttempt                       *Attempt
	Attempts                          []Attempt
	Wait                              struct{ Reason string }
}

// Attempt is an attempt as the API shows it.
type Attempt struct {
	StartedAt  time.Time
	StatusCode int
	Failure    string
}
