// Package source is the seam for events that Ulak fetches instead of being sent. A source offers what it has read to an
// Intake, and only then tells its origin to forget it. A crash between the two makes it offer the same events again, so
// it gives each an id that does not change.
package source

import (
	"context"
	"log/slog"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
)

// Source is one origin of events.
type Source interface {
	// Run feeds the intake until ctx ends. It outlasts any outage, of its origin or of the store.
	Run(ctx context.Context, intake Intake)
}

// Intake stores events; service.Publisher is one.
type Intake interface {
	PublishEach(ctx context.Context, offers []*service.Offer) error
	Bookmark(ctx context.Context, name string) (service.Bookmark, error)
	SaveBookmark(ctx context.Context, name string, bookmark service.Bookmark) error
}

const (
	firstRetry    = 100 * time.Millisecond
	slowestRetry  = 2 * time.Second
	reminderEvery = time.Minute
)

// Repeat calls step until ctx ends, resting between calls for as long as it asks. After an error it backs off.
func Repeat(ctx context.Context, log *slog.Logger, step func(context.Context) (rest time.Duration, err error)) {
	trouble := outage{log: log}
	for ctx.Err() == nil {
		rest, err := step(ctx)
		switch {
		case ctx.Err() != nil:
			return
		case err != nil:
			rest = trouble.note(err)
		default:
			trouble.end()
		}
		sleep(ctx, rest)
	}
}

func sleep(ctx context.Context, rest time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(rest):
	}
}

// outage is logged when it starts, once a minute, and when it ends.
type outage struct {
	log      *slog.Logger
	backOff  time.Duration
	loggedAt time.Time
}

func (o *outage) isOn() bool { return o.backOff > 0 }

// note returns how long to wait before the next try.
func (o *outage) note(err error) time.Duration {
	if !o.isOn() || time.Since(o.loggedAt) >= reminderEvery {
		o.log.Error("cannot take in events; they wait where they are", "error", err)
		o.loggedAt = time.Now()
	}
	o.backOff = min(max(2*o.backOff, firstRetry), slowestRetry)
	return o.backOff
}

func (o *outage) end() {
	if o.isOn() {
		o.log.Info("taking in events again")
	}
	o.backOff = 0
}
