// Package destination is how a program teaches Ulak to deliver to something other than a URL, such as a queue.
//
// Write a [Kind] and list it in ulak.Config.Destinations. Ulak keeps all that is the same for every endpoint: signing,
// order, fairness, retries, the circuit breaker, the log, tests and replay. The kind only hands messages over and says
// what became of each. Package destinationtest checks that it does so as Ulak expects.
//
// The interfaces here will gain no methods. The structs may gain fields, so name the fields in their literals.
package destination

import (
	"context"
	"crypto/x509"
	"net"
)

// Kind is one sort of destination. A value serves one node, which calls it from many goroutines at once.
type Kind interface {
	// Describe returns the same description every time.
	Describe() Description

	// Check judges the settings of an endpoint that is about to be saved, without using the network. Ulak has already
	// refused unknown fields and missing required ones. The error is shown to the tenant, so it must not hold a
	// credential. A *FieldError names the field at fault.
	Check(settings Settings) error

	// Destination returns what sends to one endpoint. It is called often, and its result is dropped without notice, so
	// it must not block or connect: connections belong to the Kind, and are made by Send. Its error fails the attempt,
	// and is shown like Check's.
	Destination(endpoint Endpoint) (Destination, error)

	// Close releases the kind's connections. The node calls it once, when it closes.
	Close() error
}

// Destination sends to one endpoint. It is called from many goroutines at once.
type Destination interface {
	// Send makes one attempt at each message, and returns one result for each, in the same order. It reports Delivered
	// only once the other side has confirmed the write. It leaves retries to Ulak, returns promptly when ctx ends, and
	// does not change the messages. Messages that must keep their order never come in one call.
	Send(ctx context.Context, messages []Message) []Result
}

// Settings are an endpoint's values, by field name. A kind must not change the maps.
type Settings struct {
	Config      map[string]string
	Credentials map[string]string
}

// FieldError is a value that a kind cannot use.
type FieldError struct {
	// Field is "config.NAME" or "credentials.NAME".
	Field string
	// Problem completes a sentence that starts with the field, as in "must start with https://".
	Problem string
}

func (e *FieldError) Error() string { return e.Field + " " + e.Problem }

// Endpoint is where one tenant wants its events.
type Endpoint struct {
	TenantID string
	ID       string
	// ExternalID is the tenant's, and made by Ulak. A kind shows it to a third party that lets the node act for this
	// tenant, so that no other tenant can borrow that right.
	ExternalID string
	Settings

	// Dial must make every connection, also those to addresses that the other side names. It keeps tenants out of the
	// operator's own network, and uses the operator's proxy. The network is "tcp". Give its errors to Unreached.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// RootCAs are the authorities that the operator trusts. Nil means the system's.
	RootCAs *x509.CertPool
}

// Message is one signed webhook.
type Message struct {
	// DeliveryID is the same on every attempt, so it serves to drop repeats.
	DeliveryID string
	EventID    string
	EventType  string
	// OrderingKey is the event's, or empty.
	OrderingKey string
	// Header holds the signature, and all else that a receiver needs to verify Body. Names are spelled as they are sent.
	Header map[string][]string
	Body   []byte
}
