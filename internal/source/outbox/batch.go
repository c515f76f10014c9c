package outbox

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	batchRows  = 1000
	batchBytes = 4 << 20

	// mostOtherBytes is room for all of a row but its data.
	mostOtherBytes = 256 << 10
)

// row is a row of the outbox, on its way to the store or to being set aside.
type row struct {
	position              int64
	publishedAt           time.Time
	dataBytes, otherBytes int
	offer                 *service.Offer // nil until it is read or refused, and if it was gone by then
}

// nextBatch returns the first rows of a pass, in order: as many as fit in a batch, and at least one if there are any.
func (o *Outbox) nextBatch(ctx context.Context, p pass) ([]*row, error) {
	rows, err := o.head(ctx, p)
	if err != nil {
		return nil, err
	}
	wanted, room := map[int64]*row{}, min(batchBytes, o.limits.BatchBytes)
	for i, r := range rows {
		if refusal := o.checkSize(r); refusal != nil {
			r.offer = &service.Offer{Refusal: refusal}
			continue
		}
		if room -= r.dataBytes + r.otherBytes; room < 0 && len(wanted) > 0 {
			rows = rows[:i]
			break
		}
		wanted[r.position] = r
	}
	return rows, o.read(ctx, wanted)
}

func (o *Outbox) checkSize(r *row) *webhook.Error {
	switch {
	case r.dataBytes > o.limits.DataBytes:
		return o.limits.DataTooLarge()
	case r.otherBytes > mostOtherBytes:
		return webhook.Errorf(webhook.KindTooLarge, "limit_exceeded", "the arguments other than data have %d bytes together; check their order, and shorten them", r.otherBytes)
	}
	return nil
}

// Nothing that a column can hold may fail to be read, or it would hold up the rows behind it. So a time is brought
// within reach of an integer, though not within the years that an event may have, and an array is made flat and whole.
const readRows = `SELECT position, published_at, tenant, type, data, id, coalesce(ordering_key, ''),
		CASE WHEN occurred_at IS NOT NULL THEN (extract(epoch FROM least(greatest(occurred_at, '0100-01-01 BC'), '10100-01-01')) * 1000000)::bigint END,
		ARRAY(SELECT coalesce(channel, '') FROM unnest(channels) channel), ARRAY(SELECT coalesce(tag, '') FROM unnest(tags) tag)
	FROM ulak.outbox WHERE position = ANY ($1::bigint[])`

func (o *Outbox) read(ctx context.Context, wanted map[int64]*row) error {
	if len(wanted) == 0 {
		return nil
	}
	positions := make([]int64, 0, len(wanted))
	for position := range wanted {
		positions = append(positions, position)
	}
	return o.transact(ctx, func(batch *pgx.Batch) {
		batch.Queue(readRows, positions).Query(func(rows pgx.Rows) error {
			for rows.Next() {
				position, offer, err := scanOffer(rows)
				if err != nil {
					return err
				}
				wanted[position].offer = offer
			}
			return rows.Err()
		})
	})
}

func scanOffer(columns pgx.Row) (position int64, _ *service.Offer, _ error) {
	var (
		offer      service.Offer
		event      = &offer.Event
		occurredAt *int64
	)
	err := columns.Scan(&position, &offer.PublishedAt, &event.TenantID, &event.Type, &event.Data, &event.ID, &event.OrderingKey, &occurredAt, &event.Channels, &event.Tags)
	if err != nil {
		return 0, nil, err
	}
	if occurredAt != nil {
		event.OccurredAt = time.UnixMicro(*occurredAt)
	}
	if err := webhook.CheckData(event.Data); err != nil && !errors.As(err, &offer.Refusal) {
		return 0, nil, err
	}
	return position, &offer, nil
}
