package store

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// ExpungeData removes an event's data, and cancels its pending deliveries.
func (s *Store) ExpungeData(ctx context.Context, event *webhook.Event) error {
	return s.write(ctx, []string{event.TenantID}, func(ctx context.Context, t *txn) error {
		tenant, err := tenantKey(ctx, t, event.TenantID)
		if err != nil {
			return err
		}
		// The fingerprint's second half is a digest of the data.
		t.later(`UPDATE ulak.events SET data = NULL, fingerprint = substr(fingerprint, 1, 16) WHERE pos = $1 AND tenant = $2`, event.Position, tenant)
		t.later(`UPDATE ulak.idempotency_keys SET fingerprint = substr(fingerprint, 1, 16) WHERE pos = $1 AND tenant + 0 = $2`, event.Position, tenant)
		deliveries, err := deliveriesAt(ctx, t, tenant, event.Position, 0)
		if err != nil {
			return err
		}
		for _, delivery := range deliveries {
			ref := delivery.Ref
			t.later(`DELETE FROM ulak.manual_retries WHERE endpoint = $1 AND pos = $2`, ref.Endpoint, ref.Position)
			t.later(`DELETE FROM ulak.hand_outs WHERE endpoint = $1 AND pos = $2`, ref.Endpoint, ref.Position)
			pending, err := queryAll(ctx, t, scanPending, `SELECT pos, ordering_key FROM ulak.queue WHERE endpoint = $1 AND pos = $2`, ref.Endpoint, ref.Position)
			if err != nil {
				return err
			}
			// This also makes the lane drop its copy of the data.
			if err := t.end(ctx, Lane{event.TenantID, ref.Endpoint}, pending, webhook.DeliveryCanceled, ""); err != nil {
				return err
			}
		}
		return nil
	})
}

// ExpungeResponse removes what is kept of the response to one of an event's attempts.
func (s *Store) ExpungeResponse(ctx context.Context, event *webhook.Event, attemptID string) error {
	attempt, ref, err := s.findAttempt(ctx, event, attemptID)
	if err != nil {
		return err
	}
	return s.write(ctx, []string{event.TenantID}, func(_ context.Context, t *txn) error {
		t.later(`UPDATE ulak.attempts SET response = NULL WHERE pos = $1 AND endpoint = $2 AND started_at = $3`, ref.Position, ref.Endpoint, micros(attempt.StartedAt))
		return nil
	})
}
