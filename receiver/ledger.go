package receiver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// ErrUnordered is the error of [Ledger.Advance] for an event that has neither a signed time nor a signed sequence.
var ErrUnordered = errors.New("the event has no signed time or sequence")

const (
	defaultRetention = 30 * 24 * time.Hour // as long as Ulak keeps an event, and so can send it again

	// A sweep may delete more records than were added since the last, so it catches up.
	eventsPerSweep  = 100
	recordsPerSweep = 1000
)

// LedgerConfig holds a Ledger's settings, none of which is required.
type LedgerConfig struct {
	// Name keeps apart ledgers that share a database. Give each sender its own, since their event ids may collide.
	Name string
	// Retention is how long an event is remembered. The default is 30 days.
	Retention time.Duration
	// Logger is slog.Default() by default.
	Logger *slog.Logger
}

// Ledger remembers events in the program's own PostgreSQL or SQLite database. It is safe for concurrent use, also
// by several processes.
type Ledger struct {
	db        *sql.DB
	name      string
	retention time.Duration
	log       *slog.Logger
	handled   atomic.Int64
}

// NewLedger returns a Ledger, and creates the tables of schema.sql if they are missing. SQLite needs a busy timeout,
// or a db with one connection.
func NewLedger(ctx context.Context, db *sql.DB, config LedgerConfig) (*Ledger, error) {
	if config.Retention < 0 {
		return nil, errors.New("receiver: Retention cannot be negative; leave it zero for the default")
	}
	if !webhook.IsText(config.Name) {
		return nil, errors.New("receiver: Name must be UTF-8 text without NUL characters")
	}
	if err := createTables(ctx, db); err != nil {
		return nil, fmt.Errorf("receiver: create the tables: %w", err)
	}
	return &Ledger{
		db: db, name: config.Name, retention: cmp.Or(config.Retention, defaultRetention), log: cmp.Or(config.Logger, slog.Default()),
	}, nil
}

// Once returns a handler that records an event and calls work in one transaction, and does nothing for an event that
// is recorded already. It also deletes expired records as it goes.
func (l *Ledger) Once(work TxFunc) HandlerFunc {
	return func(ctx context.Context, event Event) error {
		err := transact(ctx, l.db, func(tx *sql.Tx) error {
			if first, err := l.Record(ctx, tx, event); err != nil || !first {
				return err
			}
			return work(ctx, tx, event)
		})
		if err == nil && l.handled.Add(1)%eventsPerSweep == 1 {
			if _, err := l.sweep(ctx); err != nil {
				l.log.WarnContext(ctx, "cannot delete the records of old webhooks", "error", err)
			}
		}
		return err
	}
}

// Record notes an event in a transaction that the caller began, and reports whether it is the first with its Key. If
// another transaction has noted it too, Record waits to see whether that one commits. Call it before anything else in
// tx: SQLite cannot wait for the write lock once a transaction has read.
func (l *Ledger) Record(ctx context.Context, tx *sql.Tx, event Event) (first bool, err error) {
	if event.Key == "" {
		return false, errors.New("receiver: the event has no Key, so it cannot be told from others")
	}
	now := time.Now()
	changed, err := rowsAffected(tx.ExecContext(ctx, `
		INSERT INTO webhook_seen (id, expires_at) VALUES ($1, $2)
		ON CONFLICT (id) DO UPDATE SET expires_at = excluded.expires_at WHERE webhook_seen.expires_at <= $3`,
		l.idOf(event.Key), now.Add(l.retention).UnixMicro(), now.UnixMicro()))
	if err != nil {
		return false, fmt.Errorf("receiver: record an event: %w", err)
	}
	return changed > 0, nil
}

// Advance reports whether an event is at least as new as every other about subject, such as "order:1042", and if so
// notes it in tx. Drop the event if it is not. Events compare by OccurredAt and then by Sequence. A subject's note
// never expires.
func (l *Ledger) Advance(ctx context.Context, tx *sql.Tx, subject string, event Event) (current bool, err error) {
	if event.OccurredAt.IsZero() && event.Sequence == 0 {
		return false, fmt.Errorf("receiver: %w; set OccurredAt or Sequence from its Data", ErrUnordered)
	}
	changed, err := rowsAffected(tx.ExecContext(ctx, `
		INSERT INTO webhook_latest (id, occurred_at, sequence) VALUES ($1, $2, $3)
		ON CONFLICT (id) DO UPDATE SET occurred_at = excluded.occurred_at, sequence = excluded.sequence
		WHERE (webhook_latest.occurred_at, webhook_latest.sequence) <= (excluded.occurred_at, excluded.sequence)`,
		l.idOf(subject), event.OccurredAt.UnixMicro(), event.Sequence))
	if err != nil {
		return false, fmt.Errorf("receiver: compare an event with the latest: %w", err)
	}
	return changed > 0, nil
}

// Expire deletes the records that are past their retention. Only a program that calls [Ledger.Record] itself needs it.
func (l *Ledger) Expire(ctx context.Context) error {
	for {
		deleted, err := l.sweep(ctx)
		if err != nil {
			return fmt.Errorf("receiver: delete expired records: %w", err)
		}
		if deleted < recordsPerSweep {
			return nil
		}
	}
}

// sweep tests the expiry twice, because a record may be renewed after the inner query has chosen it.
func (l *Ledger) sweep(ctx context.Context) (deleted int64, err error) {
	return rowsAffected(l.db.ExecContext(ctx, `
		DELETE FROM webhook_seen
		WHERE expires_at <= $1 AND id IN (SELECT id FROM webhook_seen WHERE expires_at <= $1 ORDER BY expires_at LIMIT $2)`,
		time.Now().UnixMicro(), recordsPerSweep))
}

func (l *Ledger) idOf(key string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(l.name+"\x00"+key)))
}
