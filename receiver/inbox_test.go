package receiver_test

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/receiver"
)

func runInbox(t *testing.T, inbox *receiver.Inbox, work receiver.TxFunc) {
	var running sync.WaitGroup
	running.Go(func() { inbox.Run(t.Context(), work) })
	t.Cleanup(running.Wait)
}

func awaitDeadLetters(t *testing.T, inbox *receiver.Inbox, want int) (letters []receiver.DeadLetter) {
	t.Helper()
	eventually(t, "dead letters", func() bool {
		letters = must(inbox.DeadLetters(t.Context(), 10))
		return len(letters) == want
	})
	return letters
}

func TestInboxWorkersShareWhatWasStored(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		open := func(name string) *receiver.Inbox {
			return must(receiver.NewInbox(newLedger(t, db, name), receiver.InboxConfig{}))
		}
		check(t, open("bank").Store(t.Context(), named("not the shop's")))
		var ids []string
		inbox := open("shop")
		for i := range 20 {
			ids = append(ids, strconv.Itoa(i))
			check(t, inbox.Store(t.Context(), named(ids[i])))
			check(t, inbox.Store(t.Context(), named(ids[i/2])))
		}
		for range 3 {
			runInbox(t, open("shop"), takeEffect)
		}
		eventually(t, "the inbox to empty", func() bool { return count(db, "webhook_inbox WHERE ledger = 'shop'") == 0 })
		check(t, inbox.Store(t.Context(), named(ids[0])))
		if left := count(db, "webhook_inbox"); left != 1 {
			t.Errorf("%d events are stored, want only the bank's", left)
		}
		wantEffects(t, db, ids...)
	})
}

func TestInboxRetriesAndKeepsDeadLetters(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		ctx := t.Context()
		inbox := must(receiver.NewInbox(newLedger(t, db, ""), receiver.InboxConfig{Waits: []time.Duration{0, time.Millisecond}}))
		paid := must(must(receiver.New(configOf("simple"))).Verify(signed(configOf("simple"), time.Now())))
		for _, event := range []receiver.Event{paid, named("panics"), named("flaky")} {
			check(t, inbox.Store(ctx, event))
		}
		var mended atomic.Bool
		attempts := map[string]int{}
		runInbox(t, inbox, func(ctx context.Context, tx *sql.Tx, event receiver.Event) error {
			err := takeEffect(ctx, tx, event)
			attempts[event.ID]++
			if event.ID == "panics" {
				panic("a bug")
			}
			if mended.Load() || event.ID == "flaky" && attempts["flaky"] == 3 {
				return err
			}
			return errors.New("out of stock\x00\xff")
		})
		letters := awaitDeadLetters(t, inbox, 2)
		if first := letters[0]; !reflect.DeepEqual(first.Event, paid) || first.Attempts != 3 || first.LastError != "out of stock\uFFFD\uFFFD" {
			t.Errorf("the first dead letter is %+v", first)
		}
		if !strings.HasPrefix(letters[1].LastError, "panic: a bug") {
			t.Errorf("the second dead letter is %+v", letters[1])
		}

		mended.Store(true)
		check(t, inbox.Retry(ctx, paid.Key))
		check(t, inbox.Discard(ctx, "panics"))
		eventually(t, "the inbox to empty", func() bool { return count(db, "webhook_inbox") == 0 })
		wantEffects(t, db, "evt_1", "flaky")
		if err := inbox.Retry(ctx, "panics"); !errors.Is(err, receiver.ErrNoDeadLetter) {
			t.Errorf("retrying a discarded event: %v", err)
		}
	})
}

func TestInboxCountsAttemptsThatNeverFinished(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		inbox := must(receiver.NewInbox(newLedger(t, db, ""), receiver.InboxConfig{Waits: []time.Duration{time.Hour}}))
		for _, id := range []string{"killed twice", "killed once"} {
			check(t, inbox.Store(t.Context(), named(id)))
			must(db.Exec(`UPDATE webhook_inbox SET attempts = attempts + 1`)) // all that a killed attempt leaves
		}
		runInbox(t, inbox, takeEffect)
		if letter := awaitDeadLetters(t, inbox, 1)[0]; letter.Attempts != 2 || !strings.Contains(letter.LastError, "never finished") {
			t.Errorf("the dead letter is %+v", letter)
		}
		eventually(t, "the other event", func() bool { return count(db, "webhook_inbox") == 1 })
		wantEffects(t, db, "killed once")
	})
}

func TestInboxFinishesItsAttemptWhenStopped(t *testing.T) {
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		inbox := must(receiver.NewInbox(newLedger(t, db, ""), receiver.InboxConfig{}))
		check(t, inbox.Store(t.Context(), named("a")))
		check(t, inbox.Store(t.Context(), named("b")))
		ctx, stop := context.WithCancel(t.Context())
		inbox.Run(ctx, func(ctx context.Context, tx *sql.Tx, event receiver.Event) error {
			stop()
			return takeEffect(ctx, tx, event)
		})
		wantEffects(t, db, "a")
	})
}
