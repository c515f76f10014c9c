package client

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
)

// SQLTx is a transaction of database/sql, with any PostgreSQL driver. Commit is never called: it keeps out a *sql.DB,
// which would publish outside of your transaction.
type SQLTx interface {
	Commit() error
	QueryRowContext(ctx context.Context, query string, args ...any) *sql.Row
}

// PgxTx is a transaction of pgx, and likewise not a pool.
type PgxTx[Row interface{ Scan(dest ...any) error }] interface {
	Commit(ctx context.Context) error
	QueryRow(ctx context.Context, query string, args ...any) Row
}

// PublishInSQLTx publishes an event if tx commits, and returns the event's id. The transaction's database needs an
// outbox, which `ulak outbox install` makes; Ulak need not be running. The event cannot have an IdempotencyKey or
// EndpointIDs.
//
// An [*Error] leaves the transaction as it was. Any other error is the database's. The rest of the checks, such as the
// limits, are made after the commit, and an event that fails one is set aside for the operator.
func PublishInSQLTx(ctx context.Context, tx SQLTx, tenantID string, event EventInput) (id string, err error) {
	return publishIn(tenantID, event, func(query string, args []any, id *string) error {
		return tx.QueryRowContext(ctx, query, args...).Scan(id)
	})
}

// PublishInPgxTx is [PublishInSQLTx] for pgx.
func PublishInPgxTx[Row interface{ Scan(dest ...any) error }](
	ctx context.Context, tx PgxTx[Row], tenantID string, event EventInput,
) (id string, err error) {
	return publishIn(tenantID, event, func(query string, args []any, id *string) error {
		return tx.QueryRow(ctx, query, args...).Scan(id)
	})
}

// Data and lists travel as text, which every driver and every mode of pgx passes on untouched.
// The closing bracket comes after the last argument.
const callPublish = `SELECT ulak.publish($1, $2, $3::text::json, $4, $5, $6, tags => $7::text::text[], channels => $8::text::text[]`

func publishIn(tenantID string, event EventInput, run func(query string, args []any, id *string) error) (id string, err error) {
	if event.IdempotencyKey != "" {
		return "", invalid("unknown_field", "idempotencyKey", "an event in a transaction cannot have an IdempotencyKey; give it an ID")
	}
	if event.EndpointIDs != nil {
		return "", invalid("unknown_field", "endpointIds", "an event in a transaction cannot have EndpointIDs; leave them out, or use Publish")
	}
	e, data, err := BatchEventInput{tenantID, event}.prepared()
	if err != nil {
		return "", err
	}
	occurredAt := sql.NullTime{Time: e.OccurredAt, Valid: !e.OccurredAt.IsZero()}
	query := callPublish
	args := []any{tenantID, e.Type, string(data), e.ID, occurredAt, e.OrderingKey, arrayText(e.Tags), arrayText(e.Channels)}
	// These are named only when needed, so that a program can be upgraded before its outbox is.
	if e.RetainData > 0 {
		query += `, retain_data => $9::text::interval`
		args = append(args, fmt.Sprint(e.RetainData.Microseconds(), " microseconds"))
	}
	if !e.DeliverAt.IsZero() {
		args = append(args, e.DeliverAt)
		query += fmt.Sprintf(`, deliver_at => $%d`, len(args))
	}
	if err := run(query+`)`, args, &id); err != nil {
		return "", fmt.Errorf("ulak: publish in a transaction: %w", err)
	}
	return id, nil
}

var arrayEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// arrayText writes a PostgreSQL array literal.
func arrayText(list []string) string {
	quoted := make([]string, len(list))
	for i, text := range list {
		quoted[i] = `"` + arrayEscapes.Replace(text) + `"`
	}
	return "{" + strings.Join(quoted, ",") + "}"
}
