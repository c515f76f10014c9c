package outbox

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/source"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// mostOtherBytes is room for all of a row but its data.
const mostOtherBytes = 256 << 10

// row is a row of the outbox, on its way to the store or to being set aside.
type row struct {
	position              int64
	publishedAt           time.Time
	typeStart             []byte
	dataBytes, otherBytes int
	offer                 *service.Offer // nil until it is read or refused, and if it was gone by then
}

// fill reads the first of each line's rows, as many as fit in its share and at least one, and returns them by line. Once
// it has TurnBytes, it leaves the other lines for later.
func (o *Outbox) fill(ctx context.Context, lines []int64, heads map[int64][]*row, share source.Share) (map[int64][]*row, error) {
	runs, wanted, room := map[int64][]*row{}, map[int64]*row{}, source.TurnBytes
	for _, line := range lines {
		if room <= 0 {
			break
		}
		size := 0
		for _, r := range heads[line] {
			if refusal := o.checkSize(r); refusal != nil {
				r.offer = &service.Offer{Refusal: refusal}
				r.offer.Event.Type = string(r.typeStart)
			} else if size > 0 && size+r.size() > min(share.Bytes, o.limits.BatchBytes) {
				break
			} else {
				size += r.size()
				wanted[r.position] = r
			}
			runs[line] = append(runs[line], r)
		}
		room -= size
	}
	return runs, o.read(ctx, wanted)
}

func (r *row) size() int { return r.dataBytes + r.otherBytes }

func (o *Outbox) checkSize(r *row) *webhook.Error {
	switch {
	case r.dataBytes > o.limits.DataBytes:
		return o.limits.DataTooLarge()
	case r.otherBytes > mostOtherBytes:
		return webhook.Errorf(webhook.KindTooLarge, "limit_exceeded",
			"the arguments other than data have %d bytes together; check their order, and shorten them", r.otherBytes)
	}
	return nil
}

// Nothing that a column can hold may fail to be read, or it would hold up the rows behind it. So a time is brought
// within reach of an integer, though not within the years that an event may have, and an array is made flat and whole.
const readRows = `SELECT position, published_at, tenant, type, data, id, coalesce(ordering_key, ''),
		CASE WHEN occurred_at IS NOT NULL
			THEN (extract(epoch FROM least(greatest(occurred_at, '0100-01-01 BC'), '10100-01-01')) * 1000000)::bigint END,
		ARRAY(SELECT coalesce(channel, '') FROM unnest(channels) channel), ARRAY(SELECT coalesce(tag, '') FROM unnest(tags) tag),
		CASE WHEN retain_data IS NOT NULL THEN (least(greatest(extract(epoch FROM retain_data), -1), 3e9) * 1000000)::bigint END,
		CASE WHEN deliver_at IS NOT NULL
			THEN (extract(epoch FROM least(greatest(deliver_at, '0100-01-01 BC'), '10100-01-01')) * 1000000)::bigint END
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
		offer                             service.Offer
		event                             = &offer.Event
		occurredAt, retainData, deliverAt *int64
	)
	err := columns.Scan(&position, &offer.PublishedAt, &event.TenantID, &event.Type, &event.Data, &event.ID, &event.OrderingKey,
		&occurredAt, &event.Channels, &event.Tags, &retainData, &deliverAt)
	if err != nil {
		return 0, nil, err
	}
	if occurredAt != nil {
		event.OccurredAt = time.UnixMicro(*occurredAt)
	}
	if deliverAt != nil {
		event.DeliverAt = time.UnixMicro(*deliverAt)
	}
	if retainData != nil {
		event.RetainData = time.Duration(cmp.Or(*retainData, 1)) * time.Microsecond // zero would mean for the whole retention
	}
	if err := webhook.CheckData(event.Data); err != nil && !errors.As(err, &offer.Refusal) {
		return 0, nil, err
	}
	return position, &offer, nil
}
