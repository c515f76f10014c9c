// Package postgres is the store's database for a cluster. It works through PgBouncer in transaction mode, where it
// keeps no state on a connection and polls instead of listening.
package postgres

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	oldestServer      = 15_00_00
	readerConnections = 8
	connectTimeout    = 2 * time.Second
)

// plannerSettings leaves only index probes in nested loops. The store's SQL is written for those, and they stay quick
// when a table that was nearly empty at planning time grows a backlog.
const plannerSettings = `set_config('enable_seqscan', 'off', @local), set_config('enable_bitmapscan', 'off', @local),
	set_config('enable_hashjoin', 'off', @local), set_config('enable_mergejoin', 'off', @local), set_config('enable_material', 'off', @local),
	set_config('enable_sort', 'off', @local), set_config('join_collapse_limit', '1', @local), set_config('jit', 'off', @local),
	set_config('max_parallel_workers_per_gather', '0', @local)`

// writerSettings names the transactions that another node may end, and makes sure that a commit is on disk.
const writerSettings = plannerSettings + `, set_config('application_name', '` + writerName + `', @local),
	set_config('statement_timeout', '10s', @local), set_config('idle_in_transaction_session_timeout', '10s', @local),
	set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), @local)`

const writerName = "ulak writer"

func forConnection(settings string) string {
	return "SELECT " + strings.ReplaceAll(settings, "@local", "false")
}
func forTransaction(settings string) string {
	return "SELECT " + strings.ReplaceAll(settings, "@local", "true")
}

// DB implements store.Database and store.Cluster.
type DB struct {
	pooled bool // behind a transaction pooler

	// Writes and lease renewals each have a connection of their own, so that nothing queues in front of them.
	readers, writer, leases *pgxpool.Pool
	searches                chan struct{}

	hints      *hints
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open connects to the database at url, whose schema "ulak" is Ulak's own.
func Open(ctx context.Context, url string, migrate bool, log *slog.Logger) (_ *DB, err error) {
	config, err := pgxpool.ParseConfig(strings.TrimSpace(url))
	if err != nil {
		// The parser's message can repeat the password.
		return nil, errors.New("database-url cannot be read; write it as postgres://user:password@host:5432/database, with special characters percent-encoded")
	}
	if config.ConnConfig.ConnectTimeout == 0 {
		config.ConnConfig.ConnectTimeout = connectTimeout
	}
	if config.ConnConfig.RuntimeParams["application_name"] == "" {
		config.ConnConfig.RuntimeParams["application_name"] = "ulak"
	}
	if !strings.Contains(url, "pool_max_conns") {
		config.MaxConns = readerConnections
	}

	db := &DB{searches: make(chan struct{}, max(config.MaxConns/2, 1))}
	if db.pooled, err = examine(ctx, config.ConnConfig); err != nil {
		return nil, fmt.Errorf("database-url: %w", err)
	}
	if db.pooled {
		log.Info("the database is behind a connection pooler; nodes will poll for each other's work")
		config.ConnConfig.DefaultQueryExecMode = pgx.QueryExecModeCacheDescribe
	}
	if err := ensureSchema(ctx, config.ConnConfig, migrate); err != nil {
		return nil, fmt.Errorf("database-url: %w", err)
	}

	background, stop := context.WithCancel(context.WithoutCancel(ctx))
	db.stop = stop
	var errs [3]error
	db.readers, errs[0] = db.newPool(background, config, config.MaxConns, plannerSettings)
	db.writer, errs[1] = db.newPool(background, config, 1, writerSettings)
	db.leases, errs[2] = db.newPool(background, config, 1, plannerSettings)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	db.hints = newHints(db.pooled)
	db.background.Go(func() { db.hints.send(background, db.readers) })
	if !db.pooled {
		db.background.Go(func() { db.hints.listen(background, config.ConnConfig) })
	}
	return db, nil
}

// examine checks the server, and reports whether a pooler stands in front of it: one hands out made-up process ids.
func examine(ctx context.Context, config *pgx.ConnConfig) (pooled bool, err error) {
	conn, err := pgx.ConnectConfig(ctx, config)
	if err != nil {
		return false, err
	}
	defer func() { _ = conn.Close(ctx) }()
	var (
		process, version int64
		encoding         string
	)
	err = conn.QueryRow(ctx, `SELECT pg_backend_pid(), current_setting('server_version_num')::int, current_setting('server_encoding')`,
		pgx.QueryExecModeSimpleProtocol).Scan(&process, &version, &encoding)
	switch {
	case err != nil:
		return false, err
	case version < oldestServer:
		return false, fmt.Errorf("this is PostgreSQL %d, and Ulak needs 15 or later", version/10000)
	case encoding != "UTF8" && encoding != "SQL_ASCII":
		return false, fmt.Errorf("the database's encoding is %s, which cannot hold all text; create one with ENCODING 'UTF8'", encoding)
	}
	return process != int64(conn.PgConn().PID()), nil
}

func (db *DB) newPool(ctx context.Context, shared *pgxpool.Config, size int32, settings string) (*pgxpool.Pool, error) {
	config := shared.Copy()
	config.MaxConns, config.MinConns, config.MinIdleConns = size, 0, 0
	// A connection that has gone bad is found by using it, and the call is then made again.
	config.ShouldPing = func(context.Context, pgxpool.ShouldPingParams) bool { return false }
	if !db.pooled {
		config.AfterConnect = func(ctx context.Context, conn *pgx.Conn) error {
			ctx, cancel := context.WithTimeout(ctx, connectTimeout)
			defer cancel()
			_, err := conn.Exec(ctx, forConnection(settings))
			return err
		}
	}
	config.BeforeClose = dropIfBroken
	return pgxpool.NewWithConfig(ctx, config)
}

// dropIfBroken frees a pool's place at once. Otherwise pgx waits up to 15 s for a silent server to hang up.
func dropIfBroken(conn *pgx.Conn) {
	if conn.IsClosed() {
		_ = conn.PgConn().Conn().Close()
	}
}

// Cluster implements store.Database.
func (db *DB) Cluster() store.Cluster { return db }

// Close implements store.Database.
func (db *DB) Close() error {
	db.stop()
	db.background.Wait()
	for _, pool := range []*pgxpool.Pool{db.readers, db.writer, db.leases} {
		if pool != nil {
			pool.Close()
		}
	}
	return nil
}

const lockNotAvailable = "55P03"

func sqlState(err error) string {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		return refusal.Code
	}
	return ""
}

// classify marks the errors that say nothing about the statement, and so may pass.
func classify(err error) error {
	if err == nil || errors.Is(err, context.Canceled) {
		return err
	}
	state := sqlState(err)
	// Rollback by the server; out of resources; shutting down or timed out; system error; a standby; a lock.
	for _, passing := range []string{"40", "53", "57", "58", "25006", lockNotAvailable} {
		if strings.HasPrefix(state, passing) {
			return webhook.Unavailable(err)
		}
	}
	if _, refused := errors.AsType[*pgconn.ConnectError](err); refused || isHangUp(err) || errors.Is(err, context.DeadlineExceeded) {
		return webhook.Unavailable(err)
	}
	return err
}

// isHangUp reports whether a connection was lost, so that a new one may do better.
func isHangUp(err error) bool {
	if _, refused := errors.AsType[*pgconn.ConnectError](err); refused || errors.Is(err, context.DeadlineExceeded) {
		return false
	}
	_, network := errors.AsType[*net.OpError](err)
	state := sqlState(err)
	return network || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, pgconn.ErrConnClosed) ||
		strings.HasPrefix(state, "08") || strings.HasPrefix(state, "57P") || state == "25P03"
}
