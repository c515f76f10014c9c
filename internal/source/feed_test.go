package source

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	public "github.com/ulak-webhooks/ulak/source"
)

// world is a broker, its connection and a store, which write down what they are told.
type world struct {
	Intake
	arrivals chan fetched

	mu                              sync.Mutex
	storeErr, ackErr, backlogErr    error
	storeTakes                      time.Duration
	stored, acked, kept, handedBack []string
	connections                     int
	log                             strings.Builder
}

func (w *world) change(change func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	change()
}

func (*world) Name() string { return "test" }
func (*world) Check() error { return nil }

func (w *world) Connect(context.Context, *slog.Logger) (public.Conn, error) {
	w.change(func() { w.connections++ })
	return w, nil
}

func (w *world) Fetch(ctx context.Context) ([]public.Message, error) {
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case next := <-w.arrivals:
		return next.messages, next.err
	}
}

func (w *world) note(list *[]string, messages []public.Message) {
	for _, message := range messages {
		w.change(func() { *list = append(*list, message.Place) })
	}
}

func (w *world) Ack(_ context.Context, messages []public.Message) (err error) {
	w.note(&w.acked, messages)
	w.change(func() { err = w.ackErr })
	return err
}

func (w *world) Keep(_ context.Context, waiting []public.Message) error {
	w.note(&w.kept, waiting)
	return nil
}

func (w *world) Backlog(context.Context) (_ int64, err error) {
	w.change(func() { err = w.backlogErr })
	return 7, err
}

func (w *world) Close(_ context.Context, unstored []public.Message) { w.note(&w.handedBack, unstored) }

func (w *world) PublishEach(ctx context.Context, offers []*service.Offer) (err error) {
	sleep(ctx, w.storeTakes)
	w.change(func() {
		err = errors.Join(w.storeErr, ctx.Err())
		for _, offer := range offers {
			if err == nil {
				w.stored = append(w.stored, strings.Trim(string(offer.Event.Data), `"`))
			}
		}
	})
	return err
}

func (w *world) Bookmark(context.Context, string) (_ service.Bookmark, err error) {
	w.change(func() { err = w.storeErr })
	return service.Bookmark{}, err
}

// send gives the messages identities unless they are named "anonymous…".
func (w *world) send(err error, names ...string) {
	next := fetched{err: err}
	for _, name := range names {
		message := public.Message{Place: name, Body: fmt.Appendf(nil, `{"tenantId":"acme","type":"a","data":%q}`, name)}
		if !strings.HasPrefix(name, "anonymous") {
			message.Identity = name
		}
		next.messages = append(next.messages, message)
	}
	w.arrivals <- next
	synctest.Wait()
}

func (w *world) expect(t *testing.T, what string, list *[]string, want ...string) {
	t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if !slices.Equal(*list, want) {
		t.Errorf("%s: %v, want %v", what, *list, want)
	}
}

func inWorld(t *testing.T, storeTakes time.Duration, test func(t *testing.T, w *world, feed *Feed, stop func())) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{arrivals: make(chan fetched), storeTakes: storeTakes}
		feed := NewFeed(w, slog.New(slog.NewTextHandler(&w.log, nil)))
		ctx, cancel := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { feed.Run(ctx, w) })
		stop := func() {
			cancel()
			running.Wait()
		}
		defer stop()
		synctest.Wait()
		test(t, w, feed, stop)
	})
}

func TestAFeedHoldsMessagesInOrderWhileTheStoreIsAway(t *testing.T) {
	inWorld(t, 0, func(t *testing.T, w *world, feed *Feed, _ func()) {
		w.change(func() { w.storeErr = errors.New("the store is away") })
		w.send(nil, "a", "b")
		w.send(nil, "a", "c") // the fetch that was under way
		time.Sleep(time.Minute)
		w.expect(t, "acknowledged", &w.acked)
		w.expect(t, "kept from other nodes", &w.kept)
		select {
		case w.arrivals <- fetched{}:
			t.Error("more is fetched")
		default:
		}
		if !feed.IsUp() {
			t.Error("the broker is shown as down")
		}
		w.change(func() { w.storeErr = nil })
		w.send(nil, "d")
		w.expect(t, "acknowledged", &w.acked, "a", "b", "a", "c", "d")
	})
}

func TestAFeedDoesNotConnectAgainWhileTheStoreIsAway(t *testing.T) {
	inWorld(t, 0, func(t *testing.T, w *world, _ *Feed, _ func()) {
		w.change(func() { w.storeErr = errors.New("the store is away") })
		w.send(errors.New("lost"), "a")
		time.Sleep(time.Hour)
		w.change(func() {
			if w.connections != 1 {
				t.Errorf("%d connections", w.connections)
			}
			w.storeErr = nil
		})
		w.send(nil, "a")
		w.expect(t, "acknowledged", &w.acked, "a")
	})
}

func TestAStopFinishesWhatIsBeingStoredAndHandsBackTheRest(t *testing.T) {
	inWorld(t, 1500*time.Millisecond, func(t *testing.T, w *world, _ *Feed, stop func()) {
		w.send(nil, "a")
		w.send(nil, "b", "c")
		time.Sleep(1200 * time.Millisecond)
		stop()
		w.expect(t, "kept", &w.kept, "a", "b", "c")
		w.expect(t, "acknowledged", &w.acked, "a")
		w.expect(t, "handed back", &w.handedBack, "b", "c")
	})
}

func TestAStopDoesNotWaitForAStoreThatHangs(t *testing.T) {
	inWorld(t, time.Hour, func(t *testing.T, w *world, _ *Feed, stop func()) {
		w.send(nil, "a")
		began := time.Now()
		stop()
		if took := time.Since(began); took != stopTimeout {
			t.Errorf("the stop took %s", took)
		}
		w.expect(t, "handed back", &w.handedBack, "a")
	})
}

func TestALostConnectionsMessagesAreStoredOnlyIfARepeatWouldBeKnown(t *testing.T) {
	inWorld(t, 0, func(t *testing.T, w *world, _ *Feed, stop func()) {
		w.send(errors.New("lost"), "a", "b")
		w.send(errors.New("lost"), "anonymous", "c")
		stop()
		w.expect(t, "stored", &w.stored, "a", "b")
		w.expect(t, "handed back", &w.handedBack, "anonymous", "c")
	})
}

func TestABrokerThatKeepsFailingIsOneOutage(t *testing.T) {
	inWorld(t, 0, func(t *testing.T, w *world, feed *Feed, stop func()) {
		w.change(func() { w.ackErr = errors.New("denied") })
		for range 10 {
			w.send(nil, "a")
			if feed.IsUp() {
				t.Fatal("the broker is shown as up")
			}
		}
		w.change(func() { w.ackErr = nil })
		w.send(nil, "a")
		if backlog, _ := feed.Backlog(); !feed.IsUp() || backlog != 7 {
			t.Errorf("after the outage: up %t, backlog %d", feed.IsUp(), backlog)
		}
		stop()
		if log := w.log.String(); strings.Count(log, "cannot take in") != 1 || strings.Count(log, "again") != 1 {
			t.Errorf("the log is\n%s", log)
		}
	})
}

func TestABrokerThatCannotCountIsDownAndStaysConnected(t *testing.T) {
	inWorld(t, 0, func(t *testing.T, w *world, feed *Feed, stop func()) {
		for _, err := range []error{errors.New("no answer"), nil} {
			w.change(func() { w.backlogErr = err })
			time.Sleep(2*countEvery + time.Millisecond)
			if _, known := feed.Backlog(); feed.IsUp() != (err == nil) || known != (err == nil) {
				t.Errorf("with the error %v: up %t, backlog known %t", err, feed.IsUp(), known)
			}
		}
		stop()
		if w.connections != 1 {
			t.Errorf("%d connections", w.connections)
		}
	})
}

// A message that was stored before an upgrade may come again after it.
func TestMessageIDsNeverChange(t *testing.T) {
	for want, message := range map[string]public.Message{
		"019b76da-a87b-736f-9ca4-12ad0b687391": {Identity: "EVENTS 42", PublishedAt: time.Unix(1767225600, 123456789)},
		"00000000-0000-7497-9847-e7f4da593730": {Identity: "order-1042"},
	} {
		if got := messageID(message).String(); got != want {
			t.Errorf("%q has the id %s, want %s", message.Identity, got, want)
		}
	}
	if first, second := messageID(public.Message{}), messageID(public.Message{}); first == second {
		t.Error("messages without an identity share an id")
	}
}
