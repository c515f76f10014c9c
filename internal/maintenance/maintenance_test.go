package maintenance

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/internal/await"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// scripted is a job whose steps each take 10 ms, and give the next of its answers.
type scripted struct {
	answers []answer
	wake    chan struct{}
	began   time.Time
	starts  []time.Duration
}

type answer struct {
	more bool
	err  error
}

func (j *scripted) schedule() schedule {
	return schedule{task: "follow the script", every: time.Second, wake: j.wake}
}

func (j *scripted) step(context.Context) (bool, error) {
	next := j.answers[len(j.starts)]
	j.starts = append(j.starts, time.Since(j.began))
	time.Sleep(10 * time.Millisecond)
	return next.more, next.err
}

func TestAJobRestsAccordingToItsLastStep(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		j := &scripted{wake: make(chan struct{}, 1), began: time.Now(), answers: []answer{
			{more: true},
			{},
			{more: true, err: errors.New("a fault")},
			{err: webhook.Unavailable(errors.New("an outage"))},
			{},
		}}
		time.AfterFunc(2500*time.Millisecond, func() { await.Signal(j.wake) })
		ctx, stop := context.WithTimeout(t.Context(), 3*time.Second)
		defer stop()
		var log strings.Builder
		loopOf(j).repeat(ctx, slog.New(slog.NewTextHandler(&log, nil)))

		const ms = time.Millisecond
		if want := []time.Duration{0, 20 * ms, 1030 * ms, 2040 * ms, 2500 * ms}; !slices.Equal(j.starts, want) {
			t.Errorf("steps began at %v, want %v", j.starts, want)
		}
		if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), `"cannot follow the script" error="a fault"`) {
			t.Errorf("the log has %q, want only the fault", log.String())
		}
	})
}
