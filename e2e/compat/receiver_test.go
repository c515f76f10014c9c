//go:build compat

package compat

import (
	"context"
	"database/sql"
	"net/http"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/receiver"
)

func receivedEvent(id string) receiver.Event {
	return receiver.Event{
		Key: id, ID: id, Type: "order.paid", TenantID: "acme", Sequence: 42, OccurredAt: time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC),
		Data: []byte(awkwardData), Body: []byte(`{"data":` + awkwardData + `}`), Header: http.Header{"Webhook-Id": {id}},
	}
}

// receiving is a receiver's own database.
type receiving struct {
	*testing.T
	db     database
	ledger *receiver.Ledger
	inbox  *receiver.Inbox
}

func openReceiving(t *testing.T, db database) receiving {
	ledger, err := receiver.NewLedger(t.Context(), db.DB, receiver.LedgerConfig{Name: "shop", Retention: century})
	must(t, err)
	inbox, err := receiver.NewInbox(ledger, receiver.InboxConfig{})
	must(t, err)
	return receiving{t, db, ledger, inbox}
}

// workOnOne runs the inbox until work has been done for one event, and has left that many dead letters.
func (r receiving) workOnOne(outcome error, deadLetters int) receiver.Event {
	ctx, stop := context.WithCancel(r.Context())
	events := make(chan receiver.Event, 1)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	running.Go(func() {
		r.inbox.Run(ctx, func(_ context.Context, _ *sql.Tx, event receiver.Event) error {
			events <- event
			return outcome
		})
	})
	event := <-events
	for len(r.deadLetters()) < deadLetters {
		<-time.After(10 * time.Millisecond)
	}
	return event
}

func (r receiving) deadLetters() []receiver.DeadLetter {
	letters, err := r.inbox.DeadLetters(r.Context(), 10)
	must(r.T, err)
	return letters
}

// offer reports whether the ledger takes the event for a first sight, and for the latest of its order.
func (r receiving) offer(event receiver.Event) (first, latest bool) {
	tx, err := r.db.Begin()
	must(r.T, err)
	first, err = r.ledger.Record(r.Context(), tx, event)
	must(r.T, err)
	latest, err = r.ledger.Advance(r.Context(), tx, "order 7", event)
	must(r.T, err)
	must(r.T, tx.Commit())
	return first, latest
}

func recordReceiver(t *testing.T, kind, file string) {
	r := openReceiving(t, newDatabase(t, kind))
	r.offer(receivedEvent("done"))
	must(t, r.inbox.Store(t.Context(), receivedEvent("dead")))
	r.workOnOne(receiver.ErrRefused, 1)
	must(t, r.inbox.Store(t.Context(), receivedEvent("waiting")))
	write(t, file, r.db.dump(t))
}

func TestReceiverTables(t *testing.T) {
	for _, kind := range []string{"sqlite", "postgres"} {
		name := "receiver-" + kind + ".sql"
		if *release != "" {
			recordReceiver(t, kind, filepath.Join("testdata", "stores", *release, name))
		}
		files, err := filepath.Glob("testdata/stores/*/" + name)
		must(t, err)
		for _, file := range files {
			t.Run(filepath.Base(filepath.Dir(file))+"/"+kind, func(t *testing.T) { checkReceiver(t, kind, file) })
		}
	}
}

func checkReceiver(t *testing.T, kind, file string) {
	db := newDatabase(t, kind)
	_, err := db.Exec(read(t, file))
	must(t, err)
	r := openReceiving(t, db)

	earlier := receivedEvent("done")
	earlier.Sequence--
	if first, latest := r.offer(earlier); first || latest {
		t.Errorf("an event that was done is the first: %t; an earlier one is the latest: %t", first, latest)
	}
	if letters := r.deadLetters(); len(letters) != 1 || !reflect.DeepEqual(letters[0].Event, receivedEvent("dead")) {
		t.Errorf("the dead letters are %+v", letters)
	}
	if event := r.workOnOne(nil, 1); !reflect.DeepEqual(event, receivedEvent("waiting")) {
		t.Errorf("the waiting event is %+v", event)
	}
}
