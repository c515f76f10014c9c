package receiver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

// Event is a verified request, or one member of a batch. Every field but Header comes from signed bytes, and is zero
// if the profile does not sign it.
type Event struct {
	// Key is what a [Ledger] knows the event by, and is never empty. It is made from the signed id or, if the profile
	// signs none, from the body, so that events with equal bodies count as one. A handler may set a better one.
	Key string

	ID         string
	Type       string
	TenantID   string
	OccurredAt time.Time
	Sequence   int64

	// Data is the JSON that was published, byte for byte.
	Data []byte
	// Body is Data in the profile's envelope: the whole body or, in a batch, the member's payload.
	Body []byte
	// Header has the headers that the profile sets, signed or not. Whoever replays a request can change the unsigned.
	Header http.Header
}

// ErrRefused is for a handler to return, or to wrap, when an event will never be handled. [Receiver.Handler] then
// answers 422, on which Ulak splits a batch until that event fails alone. An [Inbox] makes it a dead letter at once.
var ErrRefused = errors.New("the event was refused")

// HandlerFunc does an event's work. After an error, the event comes again.
type HandlerFunc func(ctx context.Context, event Event) error

// TxFunc does an event's work in tx, which it must not commit or roll back.
type TxFunc func(ctx context.Context, tx *sql.Tx, event Event) error

func (r *Receiver) eventOf(header http.Header, body []byte) Event {
	return r.newEvent(r.signed.Read(header, body), header, body)
}

func (r *Receiver) newEvent(signed profile.Signed, header http.Header, body []byte) Event {
	event := Event{
		ID: signed.ID, Type: signed.Type, TenantID: signed.TenantID, OccurredAt: signed.OccurredAt, Sequence: signed.Sequence,
		Data: signed.Data, Body: body, Header: http.Header{},
	}
	event.Key = cmp.Or(signed.ID, signed.DeliveryID)
	if event.Key == "" {
		event.Key = fmt.Sprintf("sha256:%x", sha256.Sum256(body))
	} else if signed.TenantID != "" {
		event.Key = signed.TenantID + "/" + event.Key // an id is unique only within its tenant
	}
	// The other headers may be credentials, which an inbox should not store.
	for name, values := range header {
		if r.profile.SetsHeader(name) {
			event.Header[http.CanonicalHeaderKey(name)] = values
		}
	}
	return event
}

// call turns a panic into an error, so that one event cannot stop the others.
func (handle HandlerFunc) call(ctx context.Context, event Event) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return handle(ctx, event)
}
