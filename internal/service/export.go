package service

import (
	"context"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// ExportTenants lists one tenant or, if tenantID is empty, all.
func (o Support) ExportTenants(ctx context.Context, tenantID string, page PageRequest) (Page[webhook.Tenant], error) {
	if tenantID == "" {
		return o.Tenants(ctx, page)
	}
	if tenantID == o.hiddenTenant() {
		return Page[webhook.Tenant]{}, webhook.NotFound("tenant", tenantID)
	}
	tenant, err := o.service.store.Tenant(ctx, tenantID)
	return Page[webhook.Tenant]{Items: []webhook.Tenant{tenant}}, err
}

func secretUnreadable(e *webhook.Endpoint) error {
	return webhook.Errorf(webhook.KindConflict, "secret_unreadable",
		"this node cannot open the secrets of endpoint %s of tenant %s; give every node every encryption key", e.ID, e.TenantID)
}

// ExportEndpoints is Endpoints, but fails if secrets are wanted and one is missing, so that no export lacks it unnoticed.
// Secrets need the operator.
func (o Support) ExportEndpoints(
	ctx context.Context, tenantID string, withSecrets bool, page PageRequest,
) (Page[*webhook.Endpoint], error) {
	if withSecrets {
		if err := permit(o.caller, webhook.PermissionOperator); err != nil {
			return Page[*webhook.Endpoint]{}, err
		}
	}
	found, err := o.Endpoints(ctx, tenantID, "", page)
	for _, e := range found.Items {
		if withSecrets && e.Credentials.Secret == "" {
			return found, secretUnreadable(e)
		}
	}
	if withSecrets {
		for i, e := range found.Items {
			exported := *e
			exported.Credentials.Previous = o.service.fitting(e.Profile, e.Credentials.Previous)
			exported.Credentials.AlsoPrevious = o.service.fitting(e.AlsoSignWith, e.Credentials.AlsoPrevious)
			found.Items[i] = &exported
			o.service.auditEndpoint(o.actor, "secret.read", e, "via", "export")
		}
		o.service.recordSecretsRead(ctx, found.Items...)
	}
	return found, err
}

// fitting leaves out the secrets that stopped signing with a change of profile, which an import would refuse.
func (s *Service) fitting(profileName string, secrets []webhook.PreviousSecret) []webhook.PreviousSecret {
	format, known := s.profiles.Get(profileName)
	return slices.DeleteFunc(slices.Clone(secrets), func(previous webhook.PreviousSecret) bool {
		return known && format.CheckSecret("secret", previous.Secret) != nil
	})
}

// ExportEventTypes lists the catalog.
func (o Support) ExportEventTypes(ctx context.Context, page PageRequest) (Page[webhook.EventType], error) {
	return o.service.store.EventTypes(ctx, sized(page))
}
