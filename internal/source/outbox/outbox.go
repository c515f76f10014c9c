// Package outbox is the SQL function ulak.publish, the table that it writes to, and the drainer that turns the rows into
// events. It keeps no state on a connection, so it works through PgBouncer in transaction mode.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	connections    = 2 // for the drainer and for an operator
	connectTimeout = 2 * time.Second
	answerTimeout  = 30 * time.Second
)

// Outbox is the outbox of one database. It is a source.Source and a service.Outbox.
type Outbox struct {
	pool   *pgxpool.Pool
	limits webhook.Limits
	log    *slog.Logger
}

// New reads the URL, and connects when there is need.
func New(url string, limits webhook.Limits, log *slog.Logger) (*Outbox, error) {
	config, err := pgxpool.ParseConfig(strings.TrimSpace(url))
	if err != nil || strings.TrimSpace(url) == "" {
		// The parser's message can repeat the password.
		return nil, errors.New("it cannot be read; write it as postgres://user:password@host:5432/database, with special characters percent-encoded")
	}
	config.MaxConns, config.MinConns, config.MinIdleConns = connections, 0, 0
	config.BeforeClose = func(conn *pgx.Conn) {
		if conn.IsClosed() {
			_ = conn.PgConn().Conn().Close() // or pgx waits for a silent server to hang up
		}
	}
	conn := config.ConnConfig
	conn.DefaultQueryExecMode = pgx.QueryExecModeSimpleProtocol
	conn.RuntimeParams["client_encoding"], conn.RuntimeParams["standard_conforming_strings"], conn.RuntimeParams["DateStyle"] = "UTF8", "on", "ISO"
	if conn.RuntimeParams["application_name"] == "" {
		conn.RuntimeParams["application_name"] = "ulak outbox"
	}
	if conn.ConnectTimeout == 0 {
		conn.ConnectTimeout = connectTimeout
	}
	pool, err := pgxpool.NewWithConfig(context.Background(), config)
	if err != nil {
		return nil, err
	}
	return &Outbox{pool: pool, limits: limits, log: log}, nil
}

// Close closes the connections. Run must have returned.
func (o *Outbox) Close() { o.pool.Close() }

// transact runs the statements that queue adds as one transaction. They travel as one message, so a node that freezes
// cannot be left holding their locks.
func (o *Outbox) transact(ctx context.Context, queue func(*pgx.Batch)) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	batch := &pgx.Batch{}
	// Where SERIALIZABLE is the default, reading at that level could make the application's transactions fail.
	batch.Queue(`SET TRANSACTION ISOLATION LEVEL READ COMMITTED`)
	// Statistics say little of a table that is empty one moment and holds a backlog the next.
	batch.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true),
		set_config('jit', 'off', true), set_config('statement_timeout', '25s', true)`)
	queue(batch)
	return o.pool.SendBatch(ctx, batch).Close()
}
