// Package source is how Ulak takes events from a message broker. The packages below it each have one Broker, to be
// listed in ulak.Config.Sources.
//
// Ulak does the rest: it stores each tenant's messages in the order in which they were fetched, acknowledges them once
// they are on disk, sets bad ones aside, connects again after a failure, and reports the source in its log and metrics.
package source

import (
	"context"
	"log/slog"
	"time"
)

// Broker is a queue or topic whose messages are events. No error or log line of a Broker or a Conn holds a secret.
type Broker interface {
	// Name stands for the source in the log, in metrics and in set-aside rows, such as "kafka". No two of a node share one.
	Name() string
	// Check returns what is wrong with the settings. It may read files, and uses no network.
	Check() error
	// Connect logs in. The context bounds only that. Until its first Fetch, a Conn takes no message from other consumers.
	Connect(ctx context.Context, log *slog.Logger) (Conn, error)
}

// Conn is one spell of reading. An error from Fetch, Ack or Keep ends it: Ulak closes it, and connects again.
//
// Each fetched message is given once to the same Conn's Ack or Close. Fetch and Backlog each have a goroutine of their own,
// and Ack and Keep share a third. Close is called when all of those have returned.
type Conn interface {
	// Fetch waits for the next messages, until ctx ends. It may return none. It is not called while Ulak holds many.
	Fetch(ctx context.Context) ([]Message, error)
	// Ack lets the broker forget messages that are stored or set aside. One tenant's come in the order of their fetching,
	// but they pass other tenants'.
	Ack(ctx context.Context, messages []Message) error
	// Backlog counts the messages that no node has acknowledged. It is called every few seconds. While it fails the source
	// is reported as down, and the Conn goes on.
	Backlog(ctx context.Context) (int64, error)
	// Close hands back the messages that were not stored, which are in the order of their fetching, and disconnects.
	Close(ctx context.Context, unstored []Message)
}

// Keeper is a Conn whose broker gives a message out again unless it hears of it in time.
type Keeper interface {
	// Keep is called every second with the messages that wait for their turn. It is not called while the store is away, so
	// that a node which fares better gets them.
	Keep(ctx context.Context, waiting []Message) error
}

// Message is one delivery of a broker's message.
type Message struct {
	// Body is an event as one JSON object; docs/brokers.md has its form.
	Body []byte
	// Identity is the same in every delivery of the message, and in no other message that has the same PublishedAt. The two
	// make the event's id, unless the body has an id or an idempotency key. If it is empty, each delivery is a new event.
	Identity string
	// PublishedAt is the default of the event's occurredAt, and the same in every delivery. It is zero if it is not known.
	PublishedAt time.Time
	// Place tells an operator which message this is, such as "partition 3, offset 17". It is logged if the message is refused.
	Place string
	// Receipt is for the Conn's own use.
	Receipt any

	// Refusal is filled in for Ack. It says why the message was set aside, and is empty if it was not.
	Refusal string
}
