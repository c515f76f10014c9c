package receiver

import (
	"context"
	"database/sql"
	_ "embed"
	"strings"
)

// Every statement of this package suits both databases. Parameters first appear in rising order, because some SQLite
// drivers number them by appearance.

//go:embed schema.sql
var schema string

// createTables changes nothing if the tables are there, so it then needs no right to create any.
func createTables(ctx context.Context, db *sql.DB) error {
	exist := func() bool {
		_, err := db.ExecContext(ctx, `SELECT 1 FROM webhook_seen, webhook_latest, webhook_inbox WHERE 1 = 0`)
		return err == nil
	}
	if exist() {
		return nil
	}
	err := transact(ctx, db, func(tx *sql.Tx) error {
		for statement := range strings.SplitSeq(strings.TrimRight(schema, ";\r\n"), ";") {
			if _, err := tx.ExecContext(ctx, statement); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil && exist() {
		return nil // another process created them meanwhile
	}
	return err
}

func transact(ctx context.Context, db *sql.DB, work func(*sql.Tx) error) error {
	tx, err := db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }() // does nothing after the commit
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func rowsAffected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}
