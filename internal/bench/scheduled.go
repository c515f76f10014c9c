package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/await"
)

// runScheduled schedules a million events of one tenant for one moment. It measures fresh events of that tenant while they
// wait, and those of another while they fall due. It runs once, since building that takes minutes.
func runScheduled(ctx context.Context, b *bench) (err error) {
	stored, err := b.newStorage(ctx, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.remove(ctx)) }()

	fresh := load{prefix: "scheduling", events: b.scaled(1500), perSecond: 100}.withDefaults()
	calm, err := b.measure(ctx, fresh)
	if err != nil {
		return err
	}
	many := load{stored: stored, prefix: fresh.prefix, events: b.scaled(1_000_000), batch: 100}.withDefaults()
	var due time.Time
	err = b.withRig(ctx, many, nil, func(r *rig) (err error) {
		due, err = r.schedule(ctx, many, 2*time.Duration(fresh.events)*time.Second/time.Duration(fresh.perSecond)+3*time.Second)
		return err
	})
	if err != nil {
		return err
	}
	// A new process, so that its peak is not that of the publishing.
	return b.withRig(ctx, many, nil, func(r *rig) error {
		other := fresh
		other.prefix = "other"
		if err := errors.Join(r.createEndpoints(ctx, other), r.moveEndpointHere(ctx, many)); err != nil {
			return err
		}
		beside, err := b.deliver(ctx, r, fresh)
		if err != nil {
			return err
		}
		if time.Now().After(due) {
			fmt.Fprintln(b.Progress, "the events fell due before the figures of their waiting were complete")
		}
		b.compare(fmt.Sprintf("peak memory with %d scheduled events", many.events), memory, []sample{beside}, "none", []sample{calm})
		b.compare("p99 of their endpoint's fresh events", p99, []sample{beside}, "none", []sample{calm})

		await.Sleep(ctx, time.Until(due))
		during, err := b.deliver(ctx, r, other)
		if err != nil {
			return err
		}
		b.compare("p50 of another tenant as they fall due", p50, []sample{during}, "calm", []sample{calm})
		b.compare("p99 of another tenant as they fall due", p99, []sample{during}, "calm", []sample{calm})
		if err := r.awaitNonePending(ctx, many.tenant(0)); err != nil {
			return err
		}
		b.note("time until all were sent", time.Since(due).Seconds(), "s")
		b.note("peak memory by then", r.nodes[0].peakMiB(), "MiB")
		return nil
	})
}

// schedule publishes the load for one moment, which it returns. A sample tells how long publishing will take, so that
// about the margin is left afterwards.
func (r *rig) schedule(ctx context.Context, l load, margin time.Duration) (due time.Time, err error) {
	publish := func(l load, due time.Time) error {
		fields := `"type":"order.created","deliverAt":"` + due.UTC().Format(time.RFC3339Nano) + `"`
		l.vary = func(int) string { return fields }
		if err := r.createEndpoints(ctx, l); err != nil {
			return err
		}
		return r.publish(ctx, l, newTally(l))
	}
	const share = 20
	pilot := l
	pilot.prefix = "pilot"
	pilot.events = max(l.events/share, 1)
	began := time.Now()
	if err := publish(pilot, began.AddDate(0, 1, 0)); err != nil {
		return due, err
	}
	due = time.Now().Add(2*share*time.Since(began) + margin)
	return due, publish(l, due)
}

// moveEndpointHere points the load's endpoint at this rig's sink.
func (r *rig) moveEndpointHere(ctx context.Context, l load) error {
	origin, err := r.sink.origin(false)
	if err != nil {
		return err
	}
	return r.call(ctx, http.MethodPatch, l.endpointPath(0), fmt.Appendf(nil, `{"url":"%s/%s/0"}`, origin, l.receiver), "", io.Discard)
}

func (r *rig) awaitNonePending(ctx context.Context, tenantID string) error {
	return pollUntil(ctx, "every delivery to end", 250*time.Millisecond, time.Hour, func() (bool, error) {
		var page bytes.Buffer
		err := r.call(ctx, http.MethodGet, "/tenants/"+tenantID+"/deliveries?status=pending&limit=1", nil, "", &page)
		return !bytes.Contains(page.Bytes(), []byte(`"pending"`)), err
	})
}
