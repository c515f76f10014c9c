package postgres

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/store"
)

const (
	queryTimeout  = 4 * time.Second
	searchTimeout = 30 * time.Second
)

var plannerForTransaction = forTransaction(plannerSettings)

// Query implements store.Reader.
func (db *DB) Query(ctx context.Context, sql string, args ...any) (store.Rows, error) {
	return db.read(ctx, queryTimeout, func() {}, sql, args)
}

// Search implements store.Database. However many slow searches there are, half of the connections stay free.
func (db *DB) Search(ctx context.Context, sql string, args ...any) (store.Rows, error) {
	select {
	case db.searches <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if !db.pooled {
		args = append([]any{pgx.QueryExecModeExec}, args...) // not worth preparing
	}
	return db.read(ctx, searchTimeout, func() { <-db.searches }, sql, args)
}

func (db *DB) read(ctx context.Context, timeout time.Duration, release func(), sql string, args []any) (store.Rows, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	found, err := db.start(ctx, sql, args)
	if isHangUp(err) {
		db.readers.Reset() // its other connections are likely gone too
		found, err = db.start(ctx, sql, args)
	}
	done := func() { cancel(); release() }
	if err != nil {
		done()
		return nil, classify(err)
	}
	found.done = done
	return found, nil
}

// start reads up to the first row, which is where a lost connection shows.
func (db *DB) start(ctx context.Context, sql string, args []any) (found *rows, err error) {
	found = &rows{}
	if db.pooled {
		// A batch is one transaction, so the settings last as long as the query.
		batch := &pgx.Batch{}
		batch.Queue(plannerForTransaction)
		batch.Queue(sql, args...)
		found.batch = db.readers.SendBatch(ctx, batch)
		if _, err = found.batch.Exec(); err == nil {
			found.Rows, err = found.batch.Query()
		}
	} else {
		found.Rows, err = db.readers.Query(ctx, sql, args...)
	}
	if err == nil {
		found.peeked = found.Rows.Next()
		err = found.Rows.Err()
	}
	if err != nil {
		found.Close()
	}
	return found, err
}

type rows struct {
	pgx.Rows
	batch  pgx.BatchResults
	peeked bool
	done   func()
}

func (r *rows) Next() bool {
	if r.peeked {
		r.peeked = false
		return true
	}
	return r.Rows.Next()
}

func (r *rows) Err() error { return classify(r.Rows.Err()) }

func (r *rows) Close() {
	if r.Rows != nil {
		r.Rows.Close()
	}
	if r.batch != nil {
		_ = r.batch.Close() // Err reports the same error
	}
	if r.done != nil {
		r.done()
	}
}
