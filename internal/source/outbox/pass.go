package outbox

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// pass is the rows that had been committed at one moment and are yet to be drained. A position only orders the rows of
// a pass and never says where the next one starts, since a transaction can commit long after it drew its positions.
type pass struct {
	snapshot    string
	first, last int64
}

func (p pass) isDone() bool { return p.first > p.last }

const (
	passOverAll = `SELECT pg_current_snapshot()::text, coalesce(min(position), 1), coalesce(max(position), 0) FROM ulak.outbox`

	// passSince looks only at transactions that have ended since a snapshot, and so never at the rows drained before,
	// which stay in the table for as long as anything holds back vacuum. OFFSET keeps the planner to the index on xid.
	passSince = `SELECT pg_current_snapshot()::text, coalesce(min(position), 1), coalesce(max(position), 0) FROM (
		SELECT position FROM ulak.outbox WHERE xid >= pg_snapshot_xmax($1::pg_snapshot) AND xid < pg_snapshot_xmax(pg_current_snapshot())
		UNION ALL SELECT position FROM ulak.outbox WHERE xid = ANY (ARRAY(
			SELECT running FROM pg_snapshot_xip($1::pg_snapshot) running WHERE pg_visible_in_snapshot(running, pg_current_snapshot())))
		OFFSET 0) fresh`

	// A transaction that commits during a pass waits for the next, or its later rows could overtake its earlier ones.
	// A row from a transaction that has yet to happen was restored from another server.
	headOfPass = `SELECT position, published_at, octet_length(data), octet_length(concat(tenant, type, id, ordering_key, channels, tags)) FROM ulak.outbox
		WHERE position BETWEEN $1 AND $2 AND (pg_visible_in_snapshot(xid, $3::pg_snapshot) OR xid >= pg_snapshot_xmax(pg_current_snapshot()))
		ORDER BY position LIMIT $4`
)

// startPass finds what was committed after an earlier pass's snapshot, or with none, everything.
func (o *Outbox) startPass(ctx context.Context, since string) (p pass, err error) {
	scan := func(row pgx.Row) error { return row.Scan(&p.snapshot, &p.first, &p.last) }
	err = o.transact(ctx, func(batch *pgx.Batch) {
		if since == "" {
			batch.Queue(passOverAll).QueryRow(scan)
		} else {
			batch.Queue(passSince, since).QueryRow(scan)
		}
	})
	return p, err
}

// head returns the positions and sizes of the first rows of a pass.
func (o *Outbox) head(ctx context.Context, p pass) (found []*row, err error) {
	err = o.transact(ctx, func(batch *pgx.Batch) {
		batch.Queue(headOfPass, p.first, p.last, p.snapshot, min(batchRows, o.limits.BatchEvents)).Query(func(rows pgx.Rows) (err error) {
			found, err = pgx.CollectRows(rows, func(columns pgx.CollectableRow) (*row, error) {
				r := &row{}
				return r, columns.Scan(&r.position, &r.publishedAt, &r.dataBytes, &r.otherBytes)
			})
			return err
		})
	})
	return found, err
}
