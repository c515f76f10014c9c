// Package maintenance runs the work that is too large for one transaction, or that waits for a time to come. A job says
// how often it looks for work, and takes one bounded step at a time through a method of the store. Any number of nodes
// may run the same job, since each step checks under its locks that it is still needed.
package maintenance

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/internal/await"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Config is the periods that the jobs enforce.
type Config struct {
	Retention        time.Duration
	AuditRetention   time.Duration
	PauseHold        time.Duration
	DeadLetterWindow time.Duration
	NotifyAfter      time.Duration
	SendsMail        bool // or else tenants' news is left to other nodes
}

type job interface {
	schedule() schedule

	// step does one bounded piece of the work, and reports whether another should follow soon.
	step(ctx context.Context) (more bool, err error)
}

type schedule struct {
	task  string          // completes "cannot …" in the log
	every time.Duration   // the rest once nothing is left to do, and after an error
	wake  <-chan struct{} // ends a rest early; may be nil
}

// Loop repeats one job.
type Loop struct {
	// Interval is the rest once nothing is left to do.
	Interval time.Duration
	job      job
}

func loopOf(j job) Loop { return Loop{Interval: j.schedule().every, job: j} }

// Loops returns a loop for every job of a node.
func Loops(s *store.Store, config Config) []Loop {
	jobs := []job{
		&eventCleaner{store: s, retention: config.Retention},
		&idempotencyKeyCleaner{store: s},
		setAsideCleaner{s, config.Retention},
		statisticsCleaner{s, config.Retention},
		accessCleaner{s},
		auditCleaner{s, config.AuditRetention},
		confirmationCleaner{s},
		keyUseWriter{s},
		tenantPurger{s},
		tagEraser{s},
		retainedDataEraser{s},
		backlogCloser{s, config.PauseHold},
		resumer{s},
		dueEventQueuer{s},
		&replayer{store: s},
		handOutExpirer{s},
		unpolledExpirer{s, config.PauseHold},
		&statisticsWriter{store: s},
		deadLetterGatherer{s, config.DeadLetterWindow},
		noticePublisher{s},
		failingAnnouncer{s, config.NotifyAfter},
	}
	if config.SendsMail {
		jobs = append(jobs, newsGatherer{s, config.NotifyAfter})
	}
	loops := make([]Loop, len(jobs))
	for i, j := range jobs {
		loops[i] = loopOf(j)
	}
	return loops
}

// Run runs the loops until ctx ends.
func Run(ctx context.Context, loops []Loop, log *slog.Logger) {
	var running sync.WaitGroup
	for _, loop := range loops {
		running.Go(func() { loop.repeat(ctx, log) })
	}
	running.Wait()
}

// repeat takes steps until the job has no more to do, and then rests. Between steps it leaves the writer to others for
// as long as the step took.
func (l Loop) repeat(ctx context.Context, log *slog.Logger) {
	plan := l.job.schedule()
	for ctx.Err() == nil {
		began := time.Now()
		more, err := l.job.step(ctx)
		// The store reports an outage itself, once.
		if err != nil && ctx.Err() == nil && webhook.KindOf(err) != webhook.KindUnavailable {
			log.Error("cannot "+plan.task, "error", err)
		}
		rest := l.Interval
		if more && err == nil {
			rest = min(max(time.Since(began), time.Millisecond), l.Interval)
		}
		await.SleepOrSignal(ctx, rest, plan.wake)
	}
}

// tenthOf is the interval of a job whose search is costly: a tenth of the period that it enforces, between a second and a minute.
func tenthOf(period time.Duration) time.Duration {
	return min(max(period/10, time.Second), time.Minute)
}
