package service

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// ExportTenants lists one tenant or, if tenantID is empty, all.
func (o Operator) ExportTenants(ctx context.Context, tenantID string, page PageRequest) (Page[webhook.Tenant], error) {
	if tenantID == "" {
		return o.Tenants(ctx, page)
	}
	tenant, err := o.service.store.Tenant(ctx, tenantID)
	return Page[webhook.Tenant]{Items: []webhook.Tenant{tenant}}, err
}

// ExportEndpoints is Endpoints, but fails if secrets are wanted and one is missing, so that no export lacks it unnoticed.
func (o Operator) ExportEndpoints(ctx context.Context, tenantID string, withSecrets bool, page PageRequest) (Page[*webhook.Endpoint], error) {
	found, err := o.Endpoints(ctx, tenantID, "", page)
	for _, e := range found.Items {
		if withSecrets && e.Credentials.Secret == "" {
			return found, webhook.Errorf(webhook.KindConflict, "secret_unreadable",
				"this node cannot open the secrets of endpoint %s of tenant %s; give every node every encryption key", e.ID, e.TenantID)
		}
	}
	if withSecrets {
		for _, e := range found.Items {
			o.service.auditEndpoint(o.actor, "secret.read", e, "via", "export")
		}
	}
	return found, err
}

// ExportEventTypes lists the catalog.
func (o Operator) ExportEventTypes(ctx context.Context, page PageRequest) (Page[webhook.EventType], error) {
	return Catalog{o.service}.EventTypes(ctx, page)
}
