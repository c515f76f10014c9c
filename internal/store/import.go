package store

import (
	"context"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// ImportScope names all that one import reads or writes.
type ImportScope struct {
	Tenants, TenantUIDs     []string // Tenants includes those of the endpoints
	ExternalIDs             []string
	Endpoints, EndpointUIDs []Name
	Counted                 []string // tenants whose endpoints are to be counted
}

// Import commits what plan puts in the batch, in one transaction and whatever the endpoint limits; a dry run commits
// nothing. Plan must be quick and do no I/O.
func (s *Store) Import(ctx context.Context, scope ImportScope, dryRun bool, plan func(h *ImportBatch, now time.Time)) error {
	if dryRun {
		h, err := s.readImportBatch(ctx, s.db, scope)
		if err == nil {
			plan(h, now())
		}
		return err
	}
	locks := slices.Compact(slices.Sorted(slices.Values(scope.Tenants)))
	if len(scope.TenantUIDs) > 0 || len(scope.ExternalIDs) > 0 {
		locks = append(locks, deploymentLock)
	}
	return s.write(ctx, locks, func(ctx context.Context, t *txn) error {
		h, err := s.readImportBatch(ctx, t, scope)
		if err != nil {
			return err
		}
		h.txn = t
		plan(h, t.now)
		changed := each(h.changed, func(e *webhook.Endpoint) Lane { return Lane{e.TenantID, e.Key} })
		if err := t.signalLane(ctx, changed...); err != nil {
			return err
		}
		return t.signalThrottled(ctx, each(h.throttled, func(id string) webhook.Key { return h.tenants[id].mark.key })...)
	})
}

// tenant creates the tenant if need be.
func (h *ImportBatch) tenant(id string) marked[webhook.Tenant] {
	tenant, found := h.tenants[id]
	if !found {
		tenant.item.ID = id
		if t := h.txn; t != nil {
			tenant.mark.key = t.createTenant(id)
			tenant.item.CreatedAt = t.now
			t.staleViews = append(t.staleViews, id)
			h.touched[id] = true // its version is new already
		}
		h.tenants[id] = tenant
	}
	return tenant
}

// PutTenant adds or replaces a tenant.
func (h *ImportBatch) PutTenant(tenant webhook.Tenant) error {
	if owner, taken := h.tenantUIDs[tenant.UID]; tenant.UID != "" && owner != tenant.ID {
		if _, isID := h.tenants[tenant.UID]; taken || isID && tenant.UID != tenant.ID {
			return webhook.AliasTaken("tenant", "uid", tenant.UID)
		}
	}
	if owner, taken := h.externalIDs[tenant.ExternalID]; taken && tenant.ExternalID != "" && owner != tenant.ID {
		return webhook.Invalid("invalid_value", "externalId", "the tenant %s has this externalId; leave it out, and this one gets its own",
			webhook.Quote(owner))
	}
	_, existed := h.tenants[tenant.ID]
	held := h.tenant(tenant.ID)
	if tenant.ThrottleRate != held.item.ThrottleRate {
		h.throttled = append(h.throttled, tenant.ID)
	}
	if h.txn != nil {
		h.txn.writeTenant(held, &tenant)
		h.txn.auditTenant(existed, held.item, tenant)
		h.touch(tenant.ID)
	}
	held.item = tenant
	h.tenants[tenant.ID] = held
	h.tenantUIDs[tenant.UID] = tenant.ID
	h.externalIDs[tenant.ExternalID] = tenant.ID
	return nil
}

// PutEndpoint adds an endpoint, with its own status and creation time, or replaces one.
func (h *ImportBatch) PutEndpoint(e *webhook.Endpoint) error {
	name, alias := Name{e.TenantID, e.ID}, Name{e.TenantID, e.UID}
	if owner, taken := h.endpointUIDs[alias]; e.UID != "" && owner != e.ID && (taken || h.endpoints[alias] != nil && e.UID != e.ID) {
		return webhook.AliasTaken("endpoint", "uid", e.UID)
	}
	tenant := h.tenant(e.TenantID)
	before, t := h.endpoints[name], h.txn
	h.endpoints[name] = e
	h.endpointUIDs[alias] = e.ID
	switch {
	case t == nil:
	case before == nil:
		t.addEndpoint(tenant.mark.key, e)
		t.auditEndpoint(nil, e)
		h.touch(e.TenantID)
	default:
		if toJSON(e.Credentials) != toJSON(before.Credentials) {
			t.stageProbe(e)
		}
		if isResume(before, e) {
			t.resumeLater(e.Key)
		}
		t.saveEndpoint(e)
		t.auditEndpoint(before, e)
		h.changed = append(h.changed, e)
	}
	return nil
}

// touch gives a tenant one new version for the whole import.
func (h *ImportBatch) touch(tenantID string) {
	if !h.touched[tenantID] {
		h.touched[tenantID] = true
		h.txn.touch(tenantID)
	}
}
