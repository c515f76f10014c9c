package store

import (
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/audit"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const selectTenants = `SELECT key, id, name, max_endpoints, publish_rate, created_at, uid, metadata, throttle_rate, updated_at,
	external_id FROM ulak.tenants`

func scanTenant(row Row) (found marked[webhook.Tenant], err error) {
	tenant := &found.item
	err = row.Scan(&found.mark.key, &tenant.ID, &tenant.Name, &tenant.MaxEndpoints, &tenant.PublishRate, query.Time(&tenant.CreatedAt),
		&tenant.UID, query.JSON(&tenant.Metadata), &tenant.ThrottleRate, query.Time(&tenant.UpdatedAt), &tenant.ExternalID)
	found.mark.at = query.Micros(tenant.CreatedAt)
	return found, err
}

func findTenant(ctx context.Context, db Reader, id string) (marked[webhook.Tenant], bool, error) {
	return query.One(ctx, db, scanTenant, selectTenants+` WHERE id = $1 AND deleted_at = 0`, id)
}

// tenantKey returns zero, which no row refers to, if there is no such tenant.
func tenantKey(ctx context.Context, db Reader, id string) (webhook.Key, error) {
	return query.Value[webhook.Key](ctx, db, query.TenantKey, id)
}

// Tenant returns a tenant.
func (s *Store) Tenant(ctx context.Context, id string) (webhook.Tenant, error) {
	tenant, found, err := findTenant(ctx, s.db, id)
	return tenant.item, missing(found, err, "tenant", id)
}

var insertTenant = bulkInsert(`ulak.tenants`, `key, id, version, created_at`, `SELECT $1, $2, $3, $4`)

func (t *txn) createTenant(id string) webhook.Key {
	key := webhook.NewKey()
	t.execInBulk(insertTenant, key, id, webhook.NewKey(), t.changes.Now)
	return key
}

func (t *txn) findOrCreateTenant(ctx context.Context, id string) (webhook.Key, webhook.Tenant, error) {
	tenant, found, err := findTenant(ctx, t, id)
	if err != nil || found {
		return tenant.mark.key, tenant.item, err
	}
	return t.createTenant(id), webhook.Tenant{ID: id, CreatedAt: t.now}, nil
}

// touch outdates every node's view of the tenant. Versions are random, so a tenant made again never repeats one.
func (t *txn) touch(tenantID string) {
	t.execOnCommit(`UPDATE ulak.tenants SET version = $2 WHERE id = $1 AND deleted_at = 0`, tenantID, webhook.NewKey())
	t.staleViews = append(t.staleViews, tenantID)
}

// PutTenant sets a tenant's name, limits and, unless it is nil, metadata, creating it if need be.
func (s *Store) PutTenant(ctx context.Context, given webhook.Tenant) (webhook.Tenant, error) {
	return s.changeTenant(ctx, []string{given.ID}, given.ID, func(tenant *webhook.Tenant, _ bool) error {
		tenant.Name = given.Name
		tenant.MaxEndpoints = given.MaxEndpoints
		tenant.PublishRate = given.PublishRate
		if given.Metadata != nil {
			tenant.Metadata = given.Metadata
		}
		return nil
	})
}

// TenantEdit changes a tenant under its lock. The tenant is blank if it does not exist yet.
type TenantEdit func(tenant *webhook.Tenant, exists bool) error

// SaveTenant stores what edit makes of a tenant.
func (s *Store) SaveTenant(ctx context.Context, id string, edit TenantEdit) (webhook.Tenant, error) {
	// An alias is unique among all tenants, which no one tenant's lock can ensure.
	return s.changeTenant(ctx, []string{deploymentLock, id}, id, edit)
}

func (s *Store) changeTenant(ctx context.Context, locks []string, id string, edit TenantEdit) (webhook.Tenant, error) {
	var tenant webhook.Tenant
	err := s.write(ctx, locks, func(ctx context.Context, t *txn) error {
		stored, exists, err := findTenant(ctx, t, id)
		if err != nil {
			return err
		}
		tenant = stored.item
		if !exists {
			tenant = webhook.Tenant{ID: id, CreatedAt: t.now}
		}
		if err := edit(&tenant, exists); err != nil {
			return err
		}
		if tenant.UID != stored.item.UID {
			if err := t.checkTenantUID(ctx, id, tenant.UID); err != nil {
				return err
			}
		}
		if !exists {
			stored.mark.key = t.createTenant(id)
		}
		t.writeTenant(stored, &tenant)
		t.auditTenant(exists, stored.item, tenant)
		t.touch(id)
		if exists && tenant.ThrottleRate != stored.item.ThrottleRate {
			return t.signalThrottled(ctx, stored.mark.key)
		}
		return nil
	})
	return tenant, err
}

// writeTenant is the one writer of a tenant's fields. The caller touches the tenant.
func (t *txn) writeTenant(stored marked[webhook.Tenant], tenant *webhook.Tenant) {
	if tenant.UID != stored.item.UID {
		t.retireName(stored.item.UID)
	}
	if tenant.ExternalID != stored.item.ExternalID {
		t.setExternalID(stored.mark.key, tenant.ExternalID)
	}
	metadata := ""
	if len(tenant.Metadata) > 0 {
		metadata = toJSON(tenant.Metadata)
	}
	tenant.UpdatedAt = t.now
	t.execOnCommit(`UPDATE ulak.tenants SET name = $2, max_endpoints = $3, publish_rate = $4, throttle_rate = $5, uid = $6, metadata = $7,
			created_at = $8, updated_at = $9 WHERE key = $1`,
		stored.mark.key, tenant.Name, tenant.MaxEndpoints, tenant.PublishRate, tenant.ThrottleRate, tenant.UID, metadata,
		query.Micros(tenant.CreatedAt), t.changes.Now)
}

// DeleteTenant hides a tenant and all its data at once, and revokes the keys bound to it. PurgeDeletedTenants removes the rows.
func (s *Store) DeleteTenant(ctx context.Context, id string) error {
	return s.write(ctx, []string{id}, func(ctx context.Context, t *txn) error {
		tenant, found, err := findTenant(ctx, t, id)
		if err := missing(found, err, "tenant", id); err != nil {
			return err
		}
		key := tenant.mark.key
		t.retireName(id)
		t.retireName(tenant.item.UID)
		t.execOnCommit(`UPDATE ulak.tenants SET deleted_at = $2, name = '', uid = '', metadata = '', external_id = '' WHERE key = $1`,
			key, t.changes.Now)
		t.execOnCommit(`UPDATE ulak.endpoints SET deleted_at = $2, stopped_at = 0, `+wipeEndpoint+` WHERE tenant = $1 AND deleted_at = 0`,
			key, t.changes.Now)
		t.execOnCommit(`DELETE FROM ulak.replays WHERE tenant = $1`, key)
		t.execOnCommit(`DELETE FROM ulak.erasures WHERE tenant = $1`, key)
		t.execOnCommit(`DELETE FROM ulak.contacts WHERE tenant = $1`, key)
		t.execOnCommit(`DELETE FROM ulak.mail WHERE tenant = $1`, key)
		t.auditTenantDeletion(id)
		t.changes.Overwrite = true
		if err := t.endPolls(ctx, key); err != nil {
			return err
		}
		t.staleViews = append(t.staleViews, id)
		t.waitForCaches = true
		_, err = t.revokeKeys(ctx, `DELETE FROM ulak.api_keys WHERE tenant_id = $1 RETURNING hash`, id)
		return err
	})
}

// RecordTest audits a test that is about to be sent, and counts it against the tenant's allowance unless that is Uncounted.
func (s *Store) RecordTest(ctx context.Context, e *webhook.Endpoint, eventType string, perMinute int) error {
	return s.write(ctx, []string{e.TenantID}, func(ctx context.Context, t *txn) error {
		t.audit(audit.Change{
			Action: "endpoint.tested", TenantID: e.TenantID, Target: e.ID, EndpointID: e.ID, After: audit.Fields{"eventType": eventType},
		})
		if perMinute == Uncounted {
			return nil
		}
		return t.spendManualSend(ctx, e.TenantID, perMinute)
	})
}

// spendManualSend counts in the database, so that the allowance holds across nodes. A minute starts at its first send.
func (t *txn) spendManualSend(ctx context.Context, tenantID string, perMinute int) error {
	var (
		since time.Time
		spent int
	)
	_, _, err := query.One(ctx, t, func(row Row) (struct{}, error) { return struct{}{}, row.Scan(query.Time(&since), &spent) },
		`SELECT manual_since, manual_sends FROM ulak.tenants WHERE id = $1 AND deleted_at = 0`, tenantID)
	if err != nil {
		return err
	}
	if t.now.Sub(since) >= time.Minute {
		since, spent = t.now, 0
	}
	if spent >= perMinute {
		refusal := webhook.Errorf(webhook.KindRateLimited, "rate_limited",
			"a tenant can make %d test sends and manual retries a minute (max-manual-sends); wait, or replay the deliveries instead", perMinute)
		refusal.RetryAfter = since.Add(time.Minute).Sub(t.now)
		return refusal
	}
	t.execOnCommit(`UPDATE ulak.tenants SET manual_since = $2, manual_sends = $3 WHERE id = $1 AND deleted_at = 0`, tenantID,
		query.Micros(since), spent+1)
	return nil
}
