package service

import (
	"context"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const longestName = 256

// Tenant returns the tenant.
func (r Reader) Tenant(ctx context.Context) (webhook.Tenant, error) {
	return r.service.store.Tenant(ctx, r.tenantID)
}

// Tenants lists the tenants.
func (o Support) Tenants(ctx context.Context, page PageRequest) (Page[webhook.Tenant], error) {
	return o.SearchTenants(ctx, TenantFilter{}, page)
}

// SearchTenants lists the tenants that pass the filter.
func (o Support) SearchTenants(ctx context.Context, filter TenantFilter, page PageRequest) (Page[webhook.Tenant], error) {
	if err := webhook.CheckLabel("search", filter.Text, longestName); err != nil {
		return Page[webhook.Tenant]{}, err
	}
	found, err := o.service.store.Tenants(ctx, filter, sized(page))
	return withinReach(o, found, func(t webhook.Tenant) string { return t.ID }), err
}

// PutTenant sets a tenant's name, limits and, unless it is nil, metadata, creating it if need be.
func (o Operator) PutTenant(ctx context.Context, tenant webhook.Tenant) (webhook.Tenant, error) {
	if err := webhook.CheckTenantID(tenant.ID); err != nil {
		return tenant, err
	}
	tenant.Name = strings.TrimSpace(tenant.Name)
	if err := webhook.CheckLabel("name", tenant.Name, longestName); err != nil {
		return tenant, err
	}
	if err := checkEndpointLimit("limits.endpoints", tenant.MaxEndpoints); err != nil {
		return tenant, err
	}
	if err := checkPublishRate("limits.publishRate", tenant.PublishRate); err != nil {
		return tenant, err
	}
	if err := tenant.Metadata.Check(); err != nil {
		return tenant, err
	}
	return o.service.store.PutTenant(ctx, tenant)
}

func checkPublishRate(field string, rate *int) error {
	const highest = 1_000_000
	if rate != nil && (*rate < 1 || *rate > highest) {
		return webhook.Invalid("invalid_value", field, "%s must be from 1 to %d events a second, or null for the deployment's limit",
			field, highest)
	}
	return nil
}

func checkEndpointLimit(field string, limit *int) error {
	const mostEndpoints = 1_000_000
	if limit != nil && (*limit < 0 || *limit > mostEndpoints) {
		return webhook.Invalid("invalid_value", field, "%s must be from 0 to %d, or null for the deployment's limit", field, mostEndpoints)
	}
	return nil
}

// DeleteTenant deletes a tenant with all its data and the API keys bound to it.
func (o Operator) DeleteTenant(ctx context.Context, id string) error {
	err := o.service.store.DeleteTenant(ctx, id)
	if err == nil {
		o.service.audit(o.actor, "tenant.deleted", "tenant", id)
	}
	return o.service.alsoEraseSetAside(ctx, o.actor, webhook.SetAsideFilter{TenantID: id}, err)
}
