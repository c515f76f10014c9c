package source

import (
	"context"
	"log/slog"
	"sync/atomic"
	"time"

	public "github.com/ulak-webhooks/ulak/source"
)

const (
	connectTimeout = 15 * time.Second
	unknownBacklog = -1
)

// Feed is the Source for any broker. It connects again after each failure, and may be asked at any time how it fares.
type Feed struct {
	broker public.Broker
	log    *slog.Logger

	up                       atomic.Bool
	backlog, taken, setAside atomic.Int64
}

// NewFeed does not connect: Run does, for as long as that takes.
func NewFeed(broker public.Broker, log *slog.Logger) *Feed {
	f := &Feed{broker: broker, log: log.With("source", broker.Name())}
	f.backlog.Store(unknownBacklog)
	return f
}

// Name is the broker's.
func (f *Feed) Name() string { return f.broker.Name() }

// IsUp reports whether the broker is being read. An outage of the store does not change that.
func (f *Feed) IsUp() bool { return f.up.Load() }

// Backlog returns the broker's last count of the messages that are not acknowledged.
func (f *Feed) Backlog() (messages int64, known bool) {
	messages = f.backlog.Load()
	return messages, messages != unknownBacklog
}

// Settled counts the deliveries that the store has accepted, and those that were set aside.
func (f *Feed) Settled() (taken, setAside int64) { return f.taken.Load(), f.setAside.Load() }

// Run implements Source.
func (f *Feed) Run(ctx context.Context, intake Intake) {
	defer f.markDown()
	trouble := &outage{log: f.log}
	for ctx.Err() == nil {
		conn, err := f.connect(ctx)
		switch {
		case err == nil:
			r := newReader(f, conn, intake, trouble)
			r.run(ctx)
			if r.storeTrouble.isOn() {
				awaitStore(ctx, intake, &r.storeTrouble)
			}
		case ctx.Err() == nil:
			trouble.note(err)
		}
		sleep(ctx, trouble.backOff)
	}
}

// awaitStore spares messages a delivery that could only fail: a broker may drop one that it has given out too often.
func awaitStore(ctx context.Context, intake Intake, trouble *outage) {
	for ctx.Err() == nil {
		_, err := intake.Bookmark(ctx, "")
		if err == nil || ctx.Err() != nil {
			return
		}
		sleep(ctx, trouble.note(err))
	}
}

func (f *Feed) connect(ctx context.Context) (public.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, connectTimeout)
	defer cancel()
	return f.broker.Connect(ctx, f.log)
}

func (f *Feed) markDown() {
	f.up.Store(false)
	f.backlog.Store(unknownBacklog)
}
