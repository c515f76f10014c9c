package store

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// purgeTenant removes one step of a deleted tenant's rows. Nothing adds to them any more, so it needs no tenant's lock.
func (s *Store) purgeTenant(ctx context.Context) (more bool, err error) {
	const step = 200
	tenant, err := queryValue[webhook.Key](ctx, s.db, `SELECT key FROM ulak.tenants WHERE deleted_at > 0 ORDER BY deleted_at LIMIT 1`)
	if tenant == 0 {
		return false, err
	}
	return true, s.write(ctx, []string{historyLock}, func(ctx context.Context, t *txn) error {
		last, err := queryValue[webhook.Position](ctx, t,
			`SELECT COALESCE(max(pos), 0) FROM (SELECT pos FROM ulak.events WHERE tenant = $1 ORDER BY pos LIMIT $2) step`, tenant, step)
		if err != nil {
			return err
		}
		if last != 0 {
			const inStep = `pos IN (SELECT pos FROM ulak.events WHERE tenant = $1 AND pos <= $2)`
			for _, table := range []string{"queue", "manual_retries", "outcomes", "attempts"} {
				t.later(`DELETE FROM ulak.`+table+` WHERE `+inStep+` AND (SELECT tenant FROM ulak.endpoints WHERE key = endpoint) = $1`, tenant, last)
			}
			t.later(`DELETE FROM ulak.event_tags WHERE `+inStep+` AND tenant + 0 = $1`, tenant, last)
			t.later(`DELETE FROM ulak.events WHERE tenant = $1 AND pos <= $2`, tenant, last)
			return nil
		}
		for _, sql := range []string{
			`DELETE FROM ulak.idempotency_keys WHERE tenant = $1 AND key IN (SELECT key FROM ulak.idempotency_keys WHERE tenant = $1 LIMIT $2)`,
			`DELETE FROM ulak.endpoints WHERE key IN (SELECT key FROM ulak.endpoints WHERE tenant = $1 LIMIT $2)`,
		} {
			if deleted, err := t.Exec(ctx, sql, tenant, step); err != nil || deleted == step {
				return err
			}
		}
		t.later(`DELETE FROM ulak.tenants WHERE key = $1`, tenant)
		return nil
	})
}
