package receiver_test

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/receiver"
)

func newLedger(t *testing.T, db *sql.DB, name string) *receiver.Ledger {
	return must(receiver.NewLedger(t.Context(), db, receiver.LedgerConfig{Name: name}))
}

func TestRacingCopiesHaveOneEffect(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		var racers sync.WaitGroup
		for range 6 {
			racers.Go(func() {
				ledger, err := receiver.NewLedger(t.Context(), db, receiver.LedgerConfig{})
				for _, id := range []string{"a", "b", "c"} {
					if err == nil {
						err = ledger.Once(takeEffect)(t.Context(), named(id))
					}
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		racers.Wait()
		wantEffects(t, db, "a", "b", "c")
	})
}

func TestOnce(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		ctx, ledger, failure := t.Context(), newLedger(t, db, "shop"), errors.New("out of stock")
		handle := ledger.Once(takeEffect)

		err := ledger.Once(func(ctx context.Context, tx *sql.Tx, event receiver.Event) error {
			return errors.Join(takeEffect(ctx, tx, event), failure)
		})(ctx, named("a"))
		if !errors.Is(err, failure) {
			t.Fatalf("got %v, want the work's error", err)
		}
		wantEffects(t, db)

		check(t, handle(ctx, named("a")))
		check(t, handle(ctx, named("a")))
		wantEffects(t, db, "a")

		check(t, newLedger(t, db, "bank").Once(takeEffect)(ctx, named("a")))
		odd := receiver.Event{ID: "odd", Key: "'\x00\xff" + strings.Repeat(rand.Text(), 1000)}
		check(t, handle(ctx, odd))
		check(t, handle(ctx, odd))
		if handle(ctx, receiver.Event{}) == nil {
			t.Error("an event without a key was accepted")
		}
		wantEffects(t, db, "a", "a", "odd")
	})
}

func TestRecordsExpire(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		ctx, ledger := t.Context(), newLedger(t, db, "")
		passDays := func(days int64) {
			must(db.Exec(`UPDATE webhook_seen SET expires_at = expires_at - $1`, days*24*time.Hour.Microseconds()))
		}
		handle := ledger.Once(takeEffect)
		check(t, handle(ctx, named("a")))
		check(t, handle(ctx, named("b")))
		passDays(29)
		check(t, handle(ctx, named("a")))
		wantEffects(t, db, "a", "b")

		passDays(2)
		check(t, handle(ctx, named("a")))
		check(t, ledger.Expire(ctx))
		check(t, handle(ctx, named("a")))
		wantEffects(t, db, "a", "a", "b")
		if left := count(db, "webhook_seen"); left != 1 {
			t.Errorf("Expire left %d records, want the renewed one", left)
		}

		passDays(31)
		check(t, newLedger(t, db, "").Once(takeEffect)(ctx, named("c")))
		if left := count(db, "webhook_seen"); left != 1 {
			t.Errorf("Once left %d records, want its own", left)
		}
	})
}

func TestAdvanceDropsOlderEvents(t *testing.T) {
	at := func(microseconds int, sequence int64) receiver.Event {
		return receiver.Event{OccurredAt: occurredAt.Add(time.Duration(microseconds) * time.Microsecond), Sequence: sequence}
	}
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		ledger := newLedger(t, db, "")
		for i, step := range []struct {
			subject           string
			event             receiver.Event
			current, rollBack bool
			err               error
		}{
			{subject: "order:1", event: at(5, 2), current: true},
			{subject: "order:1", event: at(4, 9)},
			{subject: "order:1", event: at(5, 1)},
			{subject: "order:1", event: at(5, 2), current: true},
			{subject: "order:2", event: at(1, 0), current: true},
			{subject: "order:1", event: at(9, 0), current: true, rollBack: true},
			{subject: "order:1", event: at(6, 0), current: true},
			{subject: "order:3", event: receiver.Event{Sequence: 7}, current: true},
			{subject: "order:3", event: receiver.Event{Sequence: 6}},
			{subject: "order:4", err: receiver.ErrUnordered},
		} {
			tx := must(db.Begin())
			if current, err := ledger.Advance(t.Context(), tx, step.subject, step.event); current != step.current || !errors.Is(err, step.err) {
				t.Errorf("step %d: got %t, %v; want %t, %v", i, current, err, step.current, step.err)
			}
			if step.rollBack {
				check(t, tx.Rollback())
			} else {
				check(t, tx.Commit())
			}
		}
	})
}
