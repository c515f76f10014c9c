package outbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/source"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	pollEvery    = 50 * time.Millisecond
	contendEvery = 200 * time.Millisecond

	// sweepEvery bounds the wait of rows that no transaction of this server wrote, such as restored ones.
	sweepEvery = time.Minute

	// settleGrace is how long a stop waits for stored rows to be deleted.
	settleGrace = 2 * time.Second
)

type drainer struct {
	outbox *Outbox
	intake source.Intake
	lease  lease

	checked bool
	pass    pass // without a snapshot, the next pass is over the whole table
	sweptAt time.Time
}

func (o *Outbox) newDrainer(intake source.Intake) *drainer {
	return &drainer{outbox: o, intake: intake, lease: lease{outbox: o, holder: webhook.NewID()}}
}

// Run implements source.Source. Of all the nodes that run it on one outbox, one drains and the rest stand by.
func (o *Outbox) Run(ctx context.Context, intake source.Intake) {
	d := o.newDrainer(intake)
	defer d.lease.release(ctx)
	source.Repeat(ctx, o.log, func(ctx context.Context) (time.Duration, error) {
		rest, err := d.step(ctx)
		if err != nil && ctx.Err() == nil {
			// Another node may fare better. And after a failover, the old server's snapshots mean nothing.
			d.lease.release(ctx)
			d.checked, d.pass = false, pass{}
		}
		return rest, err
	})
}

// step drains at most one batch, and says how long to rest.
func (d *drainer) step(ctx context.Context) (time.Duration, error) {
	if !d.checked {
		if err := d.outbox.Check(ctx); err != nil {
			return 0, err
		}
		d.checked = true
	}
	if held, err := d.lease.hold(ctx); !held {
		d.pass = pass{}
		return contendEvery, err
	}
	if d.pass.snapshot == "" || d.pass.isDone() {
		if err := d.startPass(ctx); err != nil || d.pass.isDone() {
			return pollEvery, err
		}
	}
	return 0, d.drainBatch(ctx)
}

func (d *drainer) startPass(ctx context.Context) (err error) {
	since := d.pass.snapshot
	if since == "" || time.Since(d.sweptAt) >= sweepEvery {
		since, d.sweptAt = "", time.Now()
	}
	d.pass, err = d.outbox.startPass(ctx, since)
	return err
}

func (d *drainer) drainBatch(ctx context.Context) error {
	rows, err := d.outbox.nextBatch(ctx, d.pass)
	if err != nil {
		return err
	}
	if len(rows) == 0 {
		d.pass.first = d.pass.last + 1
		return nil
	}
	offers := make([]*service.Offer, 0, len(rows))
	for _, r := range rows {
		if r.offer != nil {
			offers = append(offers, r.offer)
		}
	}
	if err := d.intake.PublishEach(ctx, offers); err != nil {
		return err
	}
	if err := d.outbox.settle(ctx, rows); err != nil {
		return err
	}
	d.pass.first = rows[len(rows)-1].position + 1
	return nil
}

// rowKeys names rows by their time too: after a failover or a restore, a position can be drawn a second time.
type rowKeys struct {
	positions []int64
	times     []time.Time
}

func (k *rowKeys) add(r *row) {
	k.positions, k.times = append(k.positions, r.position), append(k.times, r.publishedAt)
}

const deleteRows = `DELETE FROM ulak.outbox WHERE position = ANY ($1::bigint[]) AND published_at = ANY ($2::timestamptz[])`

// settle deletes the rows that were stored, and sets aside those that were refused.
func (o *Outbox) settle(running context.Context, rows []*row) error {
	ctx, cancel := context.WithCancel(context.WithoutCancel(running))
	defer cancel()
	defer context.AfterFunc(running, func() { time.AfterFunc(settleGrace, cancel) })()

	var (
		stored  rowKeys
		refused refusedRows
	)
	for _, r := range rows {
		switch {
		case r.offer == nil:
		case r.offer.Refusal == nil:
			stored.add(r)
		default:
			refused.add(r)
		}
	}
	err := o.transact(ctx, func(batch *pgx.Batch) {
		batch.Queue(deleteRows, stored.positions, stored.times)
		refused.queue(batch)
	})
	if err == nil {
		refused.report(o.log)
	}
	return err
}
