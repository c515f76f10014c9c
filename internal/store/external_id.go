package store

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// ExternalID returns the tenant's external id, and makes it, and the tenant, if need be.
func (s *Store) ExternalID(ctx context.Context, tenantID string) (string, error) {
	stored, _, err := findTenant(ctx, s.db, tenantID)
	externalID := stored.item.ExternalID
	if err != nil || externalID != "" {
		return externalID, err
	}
	err = s.write(ctx, []string{tenantID}, func(ctx context.Context, t *txn) error {
		key, tenant, err := t.findOrCreateTenant(ctx, tenantID)
		externalID = tenant.ExternalID
		if err != nil || externalID != "" {
			return err
		}
		externalID = webhook.NewExternalID()
		t.setExternalID(key, externalID)
		t.touch(tenantID)
		return nil
	})
	return externalID, err
}

// setExternalID replaces the tenant's external id. The caller touches the tenant.
func (t *txn) setExternalID(tenant webhook.Key, externalID string) {
	t.execOnCommit(`UPDATE ulak.tenants SET external_id = $2 WHERE key = $1`, tenant, externalID)
}

// ensureExternalID gives the tenant an external id unless it has one. The caller touches the tenant.
func (t *txn) ensureExternalID(tenant webhook.Key) {
	t.execOnCommit(`UPDATE ulak.tenants SET external_id = $2 WHERE key = $1 AND external_id = ''`, tenant, webhook.NewExternalID())
}
