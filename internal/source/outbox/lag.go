package outbox

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Lag returns the age of the first row that waits, by the database's clock, and how many rows are set aside.
func (o *Outbox) Lag(ctx context.Context) (lag time.Duration, setAside int64, err error) {
	var seconds float64
	err = o.transact(ctx, func(batch *pgx.Batch) {
		batch.Queue(`SELECT greatest((SELECT extract(epoch FROM clock_timestamp() - published_at)
				FROM ulak.outbox ORDER BY position LIMIT 1), 0)::float8,
			(SELECT count(*) FROM (SELECT 1 FROM ulak.outbox_set_aside LIMIT 10000) counted)`).QueryRow(func(row pgx.Row) error {
			return row.Scan(&seconds, &setAside)
		})
	})
	return time.Duration(seconds * float64(time.Second)), setAside, err
}
