package store

import (
	"context"
	"sync/atomic"
)

// closingDatabase makes a read that comes after Close an outage, as a write is. The drivers report it like any
// other fault.
type closingDatabase struct {
	Database
	closed atomic.Bool
}

func (db *closingDatabase) Query(ctx context.Context, sql string, args ...any) (Rows, error) {
	return db.explain(db.Database.Query(ctx, sql, args...))
}

func (db *closingDatabase) Search(ctx context.Context, sql string, args ...any) (Rows, error) {
	return db.explain(db.Database.Search(ctx, sql, args...))
}

func (db *closingDatabase) Close() error {
	db.closed.Store(true)
	return db.Database.Close()
}

func (db *closingDatabase) explain(rows Rows, err error) (Rows, error) {
	if err != nil && db.closed.Load() {
		return nil, errClosed
	}
	return rows, err
}
