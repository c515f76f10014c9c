package service

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// KeyRequest describes an API key to make.
type KeyRequest struct {
	Name        string
	Permissions []string
	TenantID    *string    // binds the key to a tenant
	EndpointID  *string    // lets it only poll that endpoint
	ExpiresAt   *time.Time // nil means never
}

// CreateAPIKey makes a key. Its token is returned here and never again.
func (o Operator) CreateAPIKey(ctx context.Context, request KeyRequest) (key webhook.APIKey, token string, err error) {
	const shownLength = 11
	token = auth.NewToken()
	key = webhook.APIKey{ID: webhook.NewID(), Name: strings.TrimSpace(request.Name), Hash: auth.Hash(token), Prefix: token[:shownLength]}
	if err := webhook.CheckLabel("name", key.Name, longestName); err != nil {
		return key, "", err
	}
	key.Permissions, err = auth.ParsePermissions(request.Permissions)
	if err != nil {
		return key, "", err
	}
	if request.ExpiresAt != nil {
		key.ExpiresAt = request.ExpiresAt.Truncate(time.Microsecond).UTC()
		if !key.ExpiresAt.After(time.Now()) || key.ExpiresAt.Year() > 9999 {
			return key, "", webhook.Invalid("invalid_value", "expiresAt",
				"expiresAt must be in the future, and before the year 10000; leave it out for a key that does not expire")
		}
	}
	// An empty tenant id is refused: taking it for none would turn a slip into a key for every tenant.
	if request.TenantID != nil {
		key.TenantID = *request.TenantID
		if err := webhook.CheckTenantID(key.TenantID); err != nil {
			return key, "", err
		}
		if key.TenantID == webhook.OperatorTenant {
			return key, "", webhook.Invalid("invalid_tenant_id", "tenantId", "only the operator can reach the tenant %s; use an operator key",
				webhook.OperatorTenant)
		}
		if slices.Contains(key.Permissions, webhook.PermissionOperator) {
			return key, "", webhook.Invalid("invalid_permission", "permissions",
				"an operator key cannot be bound to a tenant; drop tenantId or the permission")
		}
		if slices.Contains(key.Permissions, webhook.PermissionSupport) {
			return key, "", webhook.Invalid("invalid_permission", "permissions",
				"a support key cannot be bound to a tenant; drop tenantId, or use webhooks:read")
		}
	}
	if request.EndpointID != nil {
		if err := o.service.bindToEndpoint(ctx, &key, *request.EndpointID); err != nil {
			return key, "", err
		}
	}
	err = o.service.store.CreateAPIKey(ctx, &key)
	if err == nil {
		o.service.audit(o.actor, "key.created", "key", key.ID, "name", key.Name, "permissions", key.Permissions, "tenant", key.TenantID,
			"endpoint", key.EndpointID)
	}
	return key, token, err
}

// APIKey returns a key.
func (o Operator) APIKey(ctx context.Context, id string) (webhook.APIKey, error) {
	return o.service.store.APIKey(ctx, id)
}

// APIKeys lists the keys.
func (o Operator) APIKeys(ctx context.Context, page PageRequest) (Page[webhook.APIKey], error) {
	return o.service.store.APIKeys(ctx, sized(page))
}

// RevokeAPIKey deletes a key.
func (o Operator) RevokeAPIKey(ctx context.Context, id string) error {
	err := o.service.store.DeleteAPIKey(ctx, id)
	if err == nil {
		o.service.audit(o.actor, "key.revoked", "key", id)
	}
	return err
}
