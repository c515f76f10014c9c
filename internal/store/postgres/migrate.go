package postgres

import (
	"context"
	"database/sql"
	"embed"
	"io/fs"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"github.com/ulak-webhooks/ulak/internal/store/schema"
)

// A migration that alters a table starts with SET LOCAL lock_timeout, so that it gives way instead of queuing every
// publisher behind it.
//
//go:embed migrations/*.sql
var migrations embed.FS

func ensureSchema(ctx context.Context, config *pgx.ConnConfig, migrate bool) error {
	pool := stdlib.OpenDB(*config)
	defer func() { _ = pool.Close() }()

	// Nodes that start together take turns. A transaction holds the lock, as a pooler would lose a connection's.
	turn, err := pool.BeginTx(ctx, &sql.TxOptions{Isolation: sql.LevelReadCommitted})
	if err != nil {
		return err
	}
	defer func() { _ = turn.Rollback() }()
	if _, err := turn.ExecContext(ctx, `SELECT set_config('idle_in_transaction_session_timeout', '0', true), pg_advisory_xact_lock($1)`, lockID("the schema")); err != nil {
		return err
	}
	if migrate {
		if err := createSchema(ctx, pool); err != nil {
			return err
		}
	}

	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, pool, files, goose.WithTableName("ulak.migrations"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	for tries := 1; ; tries++ {
		err := schema.Ensure(ctx, schema.Database{
			SQL: pool, Provider: provider, Tables: "ulak.", HasFormat: `SELECT to_regclass('ulak.compatibility') IS NOT NULL`,
		}, migrate)
		if sqlState(err) != lockNotAvailable || tries == 60 || !sleep(ctx, time.Second) {
			return err
		}
	}
}

// createSchema looks first, because even IF NOT EXISTS needs a right that a role given only the schema lacks.
func createSchema(ctx context.Context, pool *sql.DB) error {
	var exists bool
	if err := pool.QueryRowContext(ctx, `SELECT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'ulak')`).Scan(&exists); err != nil || exists {
		return err
	}
	_, err := pool.ExecContext(ctx, `CREATE SCHEMA ulak`)
	return err
}

// sleep reports whether the whole wait passed.
func sleep(ctx context.Context, wait time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
