package outbox

import (
	"context"
	"log/slog"
	"time"

	"github.com/google/uuid"
	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// eventColumns are what a row keeps as it moves between the two tables.
const eventColumns = `published_at, tenant, type, data, id, occurred_at, ordering_key, channels, tags`

// refusedRows holds rows to set aside, column by column.
type refusedRows struct {
	rowKeys
	ids, codes, reasons []string
}

func (rr *refusedRows) add(r *row) {
	rr.rowKeys.add(r)
	rr.ids = append(rr.ids, webhook.NewID())
	rr.codes, rr.reasons = append(rr.codes, r.offer.Refusal.Code), append(rr.reasons, r.offer.Refusal.Detail)
}

func (rr *refusedRows) queue(batch *pgx.Batch) {
	if len(rr.positions) == 0 {
		return
	}
	batch.Queue(`WITH moved AS (`+deleteRows+` RETURNING *)
		INSERT INTO ulak.outbox_set_aside (row_id, code, reason, `+eventColumns+`)
		SELECT row_id, code, reason, `+eventColumns+`
		FROM moved JOIN unnest($1::bigint[], $3::uuid[], $4::text[], $5::text[]) refusal (position, row_id, code, reason) USING (position)`,
		rr.positions, rr.times, rr.ids, rr.codes, rr.reasons)
}

func (rr *refusedRows) report(log *slog.Logger) {
	for i, id := range rr.ids {
		log.Warn("an outbox row was set aside; see /api/v1/outbox/set-aside", "row", id, "code", rr.codes[i], "reason", rr.reasons[i])
	}
}

const shownColumns = `row_id, left(tenant, 300), left(id, 300), left(type, 300), octet_length(data), code, reason, published_at, set_aside_at`

// SetAside implements service.Outbox.
func (o *Outbox) SetAside(ctx context.Context, before uuid.UUID, limit int) ([]service.SetAsideRow, error) {
	return o.show(ctx, `SELECT `+shownColumns+` FROM ulak.outbox_set_aside WHERE row_id < $1 ORDER BY row_id DESC LIMIT $2`, before.String(), limit)
}

// Retry implements service.Outbox.
func (o *Outbox) Retry(ctx context.Context, id uuid.UUID) (*service.SetAsideRow, error) {
	return only(o.show(ctx, `WITH moved AS (DELETE FROM ulak.outbox_set_aside WHERE row_id = $1 RETURNING *),
			queued AS (INSERT INTO ulak.outbox (`+eventColumns+`) SELECT `+eventColumns+` FROM moved)
		SELECT `+shownColumns+` FROM moved`, id.String()))
}

// Discard implements service.Outbox.
func (o *Outbox) Discard(ctx context.Context, id uuid.UUID) (*service.SetAsideRow, error) {
	return only(o.show(ctx, `DELETE FROM ulak.outbox_set_aside WHERE row_id = $1 RETURNING `+shownColumns, id.String()))
}

func only(rows []service.SetAsideRow, err error) (*service.SetAsideRow, error) {
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	return &rows[0], nil
}

func (o *Outbox) show(ctx context.Context, sql string, args ...any) (found []service.SetAsideRow, err error) {
	err = o.transact(ctx, func(batch *pgx.Batch) {
		batch.Queue(sql, args...).Query(func(rows pgx.Rows) (err error) {
			found, err = pgx.CollectRows(rows, func(columns pgx.CollectableRow) (r service.SetAsideRow, err error) {
				err = columns.Scan(&r.ID, &r.TenantID, &r.EventID, &r.Type, &r.DataBytes, &r.Code, &r.Reason, &r.PublishedAt, &r.SetAsideAt)
				r.PublishedAt, r.SetAsideAt = r.PublishedAt.UTC(), r.SetAsideAt.UTC()
				return r, err
			})
			return err
		})
	})
	if IsOutage(err) {
		return nil, &webhook.Error{
			Kind: webhook.KindUnavailable, Code: "outbox_unavailable", RetryAfter: time.Second, Cause: err,
			Detail: "the outbox's database cannot be reached; try again shortly",
		}
	}
	return found, err
}
