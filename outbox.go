package ulak

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/source/outbox"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// InstallOutbox creates the SQL function ulak.publish in an application's PostgreSQL database, or brings it up to
// date. A node whose Config.OutboxURL names that database turns the calls into events.
func InstallOutbox(ctx context.Context, url string) error {
	box, err := outbox.New(url, webhook.DefaultLimits(), slog.Default())
	if err == nil {
		defer box.Close()
		err = box.Install(ctx)
	}
	if err != nil {
		return fmt.Errorf("outbox-url: %w", err)
	}
	return nil
}

// PublishInPgxTx publishes an event if tx commits, and returns the event's id. The transaction's database needs an
// outbox, and the program needs no Ulak of its own.
//
// An *Error leaves the transaction as it was. Any other error is the database's. The rest of the checks, such as the
// limits, are made after the commit, and an event that fails one is set aside for the operator.
func PublishInPgxTx(ctx context.Context, tx pgx.Tx, event Event) (id string, err error) {
	id, err = client.PublishInPgxTx(ctx, tx, event.TenantID, event.forOutbox())
	return id, outboxRefusal(err)
}

// PublishInSQLTx is PublishInPgxTx for database/sql, with any PostgreSQL driver.
func PublishInSQLTx(ctx context.Context, tx *sql.Tx, event Event) (id string, err error) {
	id, err = client.PublishInSQLTx(ctx, tx, event.TenantID, event.forOutbox())
	return id, outboxRefusal(err)
}

func (e Event) forOutbox() client.EventInput {
	return client.EventInput{
		Type: e.Type, Data: e.Data, ID: e.ID, IdempotencyKey: e.IdempotencyKey, OccurredAt: e.OccurredAt, DeliverAt: e.DeliverAt,
		OrderingKey: e.OrderingKey, Channels: e.Channels, Tags: e.Tags, EndpointIDs: e.EndpointIDs, RetainData: e.RetainData,
	}
}

func outboxRefusal(err error) error {
	refused, ok := errors.AsType[*client.Error](err)
	if !ok {
		return err
	}
	return &Error{Code: string(refused.Code), Detail: refused.Detail, cause: refused}
}
