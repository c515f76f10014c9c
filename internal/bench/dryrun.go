package bench

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/wire"
)

// runDryRun times a replay's dry run over the dead letters of 200 tenants. It makes them the quick way: it publishes to
// paused endpoints, and restarts with a pause-hold that has run out.
func runDryRun(ctx context.Context, b *bench) (err error) {
	stored, err := b.newStorage(ctx, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.remove(ctx)) }()

	const batch = 100
	dead := load{stored: stored, prefix: "outage", events: b.scaled(1_000_000), batch: batch, vary: pastEvent}
	dead.tenants = min(200, max(dead.events/batch, 1))
	dead = dead.withDefaults()
	err = b.withRig(ctx, dead, nil, func(r *rig) error {
		if err := r.createEndpoints(ctx, dead); err != nil {
			return err
		}
		if err := r.postToEndpoints(ctx, dead, "/pause"); err != nil {
			return err
		}
		return r.publish(ctx, dead, newTally(dead))
	})
	if err != nil {
		return err
	}
	return b.withRig(ctx, dead, []string{"ULAK_PAUSE_HOLD=1s"}, func(r *rig) error {
		if err := r.awaitDeadLetters(ctx, dead.events); err != nil {
			return err
		}
		if err := r.postToEndpoints(ctx, dead, "/resume"); err != nil {
			return err
		}
		return b.timeDryRuns(ctx, r, dead)
	})
}

func (r *rig) postToEndpoints(ctx context.Context, l load, action string) error {
	return each(ctx, l.tenants, func(ctx context.Context, n int) error {
		return r.call(ctx, http.MethodPost, l.endpointPath(n)+action, nil, "", io.Discard)
	})
}

// dryRun takes further members of the request, each after a comma.
func (r *rig) dryRun(ctx context.Context, members string) (count wire.ReplayCount, err error) {
	var answer bytes.Buffer
	if err := r.call(ctx, http.MethodPost, "/replays", []byte(`{"dryRun":true`+members+`}`), "", &answer); err != nil {
		return count, err
	}
	err = json.Unmarshal(answer.Bytes(), &count)
	return count, err
}

func (r *rig) awaitDeadLetters(ctx context.Context, want int) error {
	return pollUntil(ctx, "the dead letters", time.Second, time.Hour, func() (bool, error) {
		count, err := r.dryRun(ctx, "")
		return count.DisabledCount == want, err
	})
}

func (b *bench) timeDryRuns(ctx context.Context, r *rig, dead load) error {
	measure := func(name, members string) error {
		var count wire.ReplayCount
		tries := make([]float64, b.Runs)
		for i := range tries {
			asked := time.Now()
			var err error
			count, err = r.dryRun(ctx, members)
			if err != nil {
				return err
			}
			tries[i] = milliseconds(time.Since(asked))
		}
		if found := count.Total + count.ErasedCount; found != dead.events {
			return fmt.Errorf("%s counted %d dead letters of %d", name, found, dead.events)
		}
		b.note(name, percentile(tries, 50), "ms")
		return nil
	}
	if err := measure(fmt.Sprintf("dry run over %d dead letters", dead.events), ""); err != nil {
		return err
	}
	if err := measure("the same, by type", `,"types":["order.*"]`); err != nil {
		return err
	}
	err := each(ctx, dead.tenants, func(ctx context.Context, n int) error {
		return r.call(ctx, http.MethodDelete, "/tenants/"+dead.tenant(n)+"/events?tag=region:1", nil, "", io.Discard)
	})
	if err != nil {
		return err
	}
	return measure("the same, with some erased", "")
}
