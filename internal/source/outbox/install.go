package outbox

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"net"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

//go:embed migrations/00001_initial.sql
var initial string

//go:embed migrations/00002_overloads.sql
var overloads string

// migrations lead to format 1, 2 and so on. Each records its format in ulak.outbox_format.
var migrations = []string{initial, overloads}

const (
	oldestServer     = 15
	lockNotAvailable = "55P03"
	installTries     = 60
)

// ErrOutdated says that the outbox is missing, or older than this release needs. Install mends it.
var ErrOutdated = errors.New("the database has no outbox for this release")

// Check reports why this release cannot drain the outbox, and changes nothing.
func (o *Outbox) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	pending, err := pendingMigrations(ctx, o.pool, migrations)
	if err == nil && len(pending) > 0 {
		return ErrOutdated
	}
	return err
}

// IsOutage reports whether err says only that the database cannot be reached for now.
func IsOutage(err error) bool {
	if refusal, answered := errors.AsType[*pgconn.PgError](err); answered {
		// A lost connection; out of resources; starting or stopping.
		return strings.HasPrefix(refusal.Code, "08") || strings.HasPrefix(refusal.Code, "53") || strings.HasPrefix(refusal.Code, "57")
	}
	_, unreachable := errors.AsType[*pgconn.ConnectError](err)
	_, network := errors.AsType[net.Error](err) // a timeout is one too
	return unreachable || network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed)
}

// Install creates the outbox, or brings it to this release's format. Any number of nodes may do so at once.
func (o *Outbox) Install(ctx context.Context) error {
	if err := o.Check(ctx); !errors.Is(err, ErrOutdated) {
		return err
	}
	return o.migrate(ctx, migrations)
}

func (o *Outbox) migrate(ctx context.Context, migrations []string) error {
	for tries := 1; ; tries++ {
		err := pgx.BeginTxFunc(ctx, o.pool, pgx.TxOptions{IsoLevel: pgx.ReadCommitted}, func(tx pgx.Tx) error {
			return applyPending(ctx, tx, migrations)
		})
		if refusal, ok := errors.AsType[*pgconn.PgError](err); !ok || refusal.Code != lockNotAvailable {
			return err
		}
		if tries == installTries {
			return fmt.Errorf("a long transaction is using the outbox; try again when it has ended: %w", err)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Second):
		}
	}
}

func applyPending(ctx context.Context, tx pgx.Tx, migrations []string) error {
	const lock = `SELECT set_config('idle_in_transaction_session_timeout', '10s', true), pg_advisory_xact_lock($1)`
	if _, err := tx.Exec(ctx, lock, schemaLock()); err != nil {
		return err
	}
	pending, err := pendingMigrations(ctx, tx, migrations)
	if err != nil || len(pending) == 0 {
		return err
	}
	// Every publisher queues behind an ALTER TABLE that waits, so it gives way.
	const giveWay = `SET LOCAL lock_timeout = '100ms';`
	// Even IF NOT EXISTS needs a right that a role given only the schema lacks.
	const createSchema = `DO $$ BEGIN IF NOT EXISTS (SELECT FROM pg_namespace WHERE nspname = 'ulak') THEN CREATE SCHEMA ulak; END IF; END $$;`
	return tx.Conn().PgConn().Exec(ctx, giveWay+createSchema+strings.Join(pending, ";\n")).Close()
}

// schemaLock is the lock that the store's migrations take too, as either may be first to create the schema.
func schemaLock() int64 {
	hash := fnv.New64a()
	_, _ = hash.Write([]byte("ulak/the schema"))
	return int64(hash.Sum64())
}

type rowReader interface {
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
}

func pendingMigrations(ctx context.Context, db rowReader, migrations []string) ([]string, error) {
	var (
		server, format, oldest int
		encoding               string
		installed              bool
	)
	err := db.QueryRow(ctx, `SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
		EXISTS (SELECT FROM pg_tables WHERE schemaname = 'ulak' AND tablename = 'outbox_format')`).Scan(&server, &encoding, &installed)
	if err == nil && installed {
		err = db.QueryRow(ctx, `SELECT max(format), max(oldest_format) FROM ulak.outbox_format`).Scan(&format, &oldest)
	}
	switch {
	case err != nil:
		return nil, err
	case server < oldestServer:
		return nil, fmt.Errorf("this is PostgreSQL %d, and the outbox needs %d or later", server, oldestServer)
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		return nil, fmt.Errorf("the database's encoding is %s, and the outbox needs UTF8", encoding)
	case oldest > len(migrations):
		return nil, fmt.Errorf("this release is too old for the outbox (it knows format %d, and the outbox needs %d); upgrade Ulak",
			len(migrations), oldest)
	}
	return migrations[min(format, len(migrations)):], nil
}
