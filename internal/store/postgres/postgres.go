// Package postgres is the store's database for a cluster. It works through PgBouncer in transaction mode, where it
// keeps no state on a connection and polls instead of listening.
package postgres

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/ulak-webhooks/ulak/internal/store"
)

// plannerSettings leaves only index probes in nested loops. The store's SQL is written for those, and they stay quick
// when a table that was nearly empty at planning time grows a backlog. To spare a sort, the planner would walk a whole
// index. So where a query orders chosen rows by the column that it joins on, the join reads "e.pos = chosen.pos + 0".
const plannerSettings = `set_config('enable_seqscan', 'off', @local), set_config('enable_bitmapscan', 'off', @local),
	set_config('enable_hashjoin', 'off', @local), set_config('enable_mergejoin', 'off', @local),
	set_config('enable_material', 'off', @local),
	set_config('enable_sort', 'off', @local), set_config('join_collapse_limit', '1', @local), set_config('jit', 'off', @local),
	set_config('max_parallel_workers_per_gather', '0', @local)`

// writerSettings names the transactions that another node may end, and makes sure that a commit is on disk.
const writerSettings = plannerSettings + `, set_config('application_name', '` + writerName + `', @local),
	set_config('statement_timeout', '10s', @local), set_config('idle_in_transaction_session_timeout', '10s', @local),
	set_config('synchronous_commit', replace(current_setting('synchronous_commit'), 'off', 'on'), @local)`

const writerName = "ulak writer"

// keepAliveSettings lets the server free the connections of a machine that has vanished within a minute, not hours.
const keepAliveSettings = `set_config('tcp_keepalives_idle', '30', false), set_config('tcp_keepalives_interval', '10', false),
	set_config('tcp_keepalives_count', '3', false)`

func forConnection(settings string) string {
	return "SELECT " + strings.ReplaceAll(settings, "@local", "false") + ", " + keepAliveSettings
}

func forTransaction(settings string) string {
	return "SELECT " + strings.ReplaceAll(settings, "@local", "true")
}

// DB implements store.Database and store.Cluster.
type DB struct {
	pooled bool // behind a transaction pooler

	// Writes and lease renewals each have a connection of their own, so that nothing queues in front of them.
	readers, writer, leases *pgxpool.Pool
	pipeline                pipeline
	searches                chan struct{}

	hints      *hints
	stop       context.CancelFunc
	background sync.WaitGroup
}

// Open connects to the database at url, whose schema "ulak" is Ulak's own.
func Open(ctx context.Context, url string, migrate bool, log *slog.Logger) (_ *DB, err error) {
	config, pooled, err := prepare(ctx, url, migrate, log)
	if err != nil {
		return nil, err
	}
	if pooled {
		log.Info("the database is behind a connection pooler; nodes will poll for each other's work")
	}
	db := &DB{pooled: pooled, searches: make(chan struct{}, max(config.MaxConns/2, 1))}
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
	db.background.Go(func() { db.sendHints(background) })
	if !db.pooled {
		db.background.Go(func() { db.hints.listen(background, config.ConnConfig) })
	}
	return db, nil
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
