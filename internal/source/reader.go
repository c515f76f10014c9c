package source

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	public "github.com/ulak-webhooks/ulak/source"
)

const (
	keepEvery  = time.Second
	countEvery = 2 * time.Second

	countTimeout  = 5 * time.Second
	answerTimeout = 30 * time.Second
	// stopTimeout bounds each step of a stop: the work under way, its acknowledgement, and handing back the rest.
	stopTimeout = 3 * time.Second

	// steadyAfter is when a connection that has had nothing to acknowledge ends an outage. One that always fails sooner
	// would otherwise be logged, and shown as up, at every try.
	steadyAfter = 3 * time.Second

	// mostUnanswered stops the fetching while the broker is slow to take acknowledgements.
	mostUnanswered = 2 * turnEvents
)

// reader feeds the messages of one connection to the intake. Only its calls of the connection leave its goroutine.
type reader struct {
	*Feed
	conn        public.Conn
	connectedAt time.Time
	inbox       *inbox
	settled     []public.Message // stored or set aside, and not yet given to Ack
	hasAcked    bool
	keepIsDue   bool

	brokerTrouble *outage
	storeTrouble  outage
	storeRest     <-chan time.Time // nil unless the store has just failed

	// Each of these is nil unless its call is under way.
	fetching  chan fetched
	answering chan answered
}

type fetched struct {
	messages []public.Message
	err      error
}

type answered struct {
	wasAck bool
	err    error
}

type counted struct {
	backlog int64
	err     error
}

func newReader(feed *Feed, conn public.Conn, intake Intake, trouble *outage) *reader {
	return &reader{
		Feed: feed, conn: conn, connectedAt: time.Now(), inbox: newInbox(feed.Name(), intake),
		brokerTrouble: trouble, storeTrouble: outage{log: feed.log},
	}
}

// run reads until ctx ends or the connection fails, and closes it.
func (r *reader) run(ctx context.Context) {
	// What a stop cut short would come again, and be a second event if it has no identity.
	finishing, giveUp := context.WithCancel(context.WithoutCancel(ctx))
	defer giveUp()
	defer context.AfterFunc(ctx, func() { time.AfterFunc(stopTimeout, giveUp) })()

	reading, stopReading := context.WithCancel(ctx)
	counts := make(chan counted)
	var counter sync.WaitGroup
	counter.Go(func() { r.count(reading, counts) })

	err := r.loop(reading, finishing, counts)
	stopReading()
	r.markDown()
	if ctx.Err() == nil {
		r.brokerTrouble.note(err)
	}
	counter.Wait()
	if r.fetching != nil {
		_ = r.hold(<-r.fetching) // it was canceled
	}
	r.settle(r.inbox.Finish())
	r.storeTheRest(ctx, finishing)
	r.close(context.WithoutCancel(ctx))
}

func (r *reader) loop(reading, finishing context.Context, counts <-chan counted) (err error) {
	keep := time.NewTicker(keepEvery)
	defer keep.Stop()
	for err == nil && reading.Err() == nil {
		if r.storeRest == nil {
			r.inbox.startRuns(finishing)
		}
		r.startFetch(reading)
		r.startAnswer(finishing)
		select {
		case <-reading.Done():
		case result := <-r.fetching:
			err = r.hold(result)
		case ended := <-r.inbox.Ended():
			r.settle(r.inbox.Collect(ended))
		case result := <-r.answering:
			err = r.noteAnswer(result)
		case result := <-counts:
			r.noteCount(result)
		case <-keep.C:
			r.keepIsDue = true
		case <-r.storeRest:
			r.storeRest = nil
		}
	}
	return err
}

func (r *reader) startFetch(ctx context.Context) {
	if r.fetching != nil || r.storeTrouble.isOn() || !r.inbox.hasRoom() || len(r.settled) >= mostUnanswered {
		return
	}
	done := make(chan fetched, 1)
	r.fetching = done
	go func() {
		messages, err := r.conn.Fetch(ctx)
		done <- fetched{messages, err}
	}()
}

func (r *reader) hold(result fetched) error {
	r.fetching = nil
	for _, message := range result.messages {
		r.inbox.add(message)
	}
	if result.err != nil {
		return fmt.Errorf("fetch messages: %w", result.err)
	}
	return nil
}

func (r *reader) settle(runs []*letterRun) {
	letters, err := r.inbox.settle(runs)
	for _, letter := range letters {
		if refusal := letter.offer.Refusal; refusal != nil {
			letter.message.Refusal = refusal.Code + ": " + refusal.Detail
			r.setAside.Add(1)
			r.log.Warn("a message was refused and set aside",
				"place", letter.message.Place, "row", letter.id.String(), "code", refusal.Code, "reason", refusal.Detail)
		} else {
			r.taken.Add(1)
		}
		r.settled = append(r.settled, letter.message)
	}
	switch {
	case errors.Is(err, context.Canceled): // by a stop
	case err != nil:
		r.storeRest = time.After(r.storeTrouble.note(err))
	case len(letters) > 0 && r.storeRest == nil:
		r.storeTrouble.end()
	}
}

// startAnswer acknowledges what is settled, or tells the broker that the rest is still wanted.
func (r *reader) startAnswer(ctx context.Context) {
	if r.answering != nil {
		return
	}
	keeper, keeps := r.conn.(public.Keeper)
	switch {
	case keeps && r.keepIsDue && !r.storeTrouble.isOn():
		r.answer(ctx, keeper.Keep, r.inbox.unsettled(), false)
	case len(r.settled) > 0:
		r.answer(ctx, r.conn.Ack, r.settled, true)
		r.settled = nil
	}
}

func (r *reader) answer(ctx context.Context, call func(context.Context, []public.Message) error, messages []public.Message, isAck bool) {
	done := make(chan answered, 1)
	r.answering = done
	go func() {
		ctx, cancel := context.WithTimeout(ctx, answerTimeout)
		defer cancel()
		done <- answered{isAck, call(ctx, messages)}
	}()
}

func (r *reader) noteAnswer(result answered) error {
	r.answering = nil
	switch {
	case result.err != nil:
		return fmt.Errorf("answer the broker: %w", result.err)
	case result.wasAck:
		r.hasAcked = true
		r.markUp()
	default:
		r.keepIsDue = false // only now, so that a slow Keep leaves Ack its turn
	}
	return nil
}

func (r *reader) count(ctx context.Context, counts chan<- counted) {
	for ctx.Err() == nil {
		asking, cancel := context.WithTimeout(ctx, countTimeout)
		backlog, err := r.conn.Backlog(asking)
		cancel()
		if ctx.Err() != nil {
			return
		}
		select {
		case counts <- counted{backlog, err}:
		case <-ctx.Done():
		}
		sleep(ctx, countEvery)
	}
}

func (r *reader) noteCount(result counted) {
	if result.err != nil {
		r.markDown()
		r.brokerTrouble.note(fmt.Errorf("count the backlog: %w", result.err))
		return
	}
	r.backlog.Store(max(result.backlog, 0))
	r.markUp()
}

func (r *reader) markUp() {
	_, answers := r.Backlog()
	if answers && (!r.brokerTrouble.isOn() || r.hasAcked || time.Since(r.connectedAt) >= steadyAfter) {
		r.brokerTrouble.end()
		r.up.Store(true)
	}
}

// storeTheRest keeps the order of what a failed connection had fetched, for a broker that gives out later messages before
// it gives these again. It would make a second event of a message that has no identity.
func (r *reader) storeTheRest(ctx, finishing context.Context) {
	if slices.ContainsFunc(r.inbox.unsettled(), func(message public.Message) bool { return message.Identity == "" }) {
		return
	}
	for ctx.Err() == nil && len(r.inbox.held) > 0 && !r.storeTrouble.isOn() {
		r.inbox.startRuns(finishing)
		r.settle(r.inbox.Collect(<-r.inbox.Ended()))
	}
	r.settle(r.inbox.Finish())
}

// close reports no error: an answer that does not get through only brings its message again.
func (r *reader) close(ctx context.Context) {
	if r.answering != nil {
		<-r.answering
	}
	if len(r.settled) > 0 {
		acking, cancel := context.WithTimeout(ctx, stopTimeout)
		defer cancel()
		_ = r.conn.Ack(acking, r.settled)
	}
	closing, cancel := context.WithTimeout(ctx, stopTimeout)
	defer cancel()
	r.conn.Close(closing, r.inbox.unsettled())
}
