package api

import (
	"context"
	"net/http"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func showTenant(t webhook.Tenant) wire.Tenant {
	return wire.Tenant{
		ID: t.ID, Name: t.Name, Limits: wire.TenantLimits{Endpoints: t.MaxEndpoints, PublishRate: t.PublishRate}, CreatedAt: t.CreatedAt,
		Metadata: t.Metadata, ExternalID: t.ExternalID,
	}
}

func (s *server) addTenantRoutes() {
	const tag = "Tenants"
	add(s, operation{
		id: "listTenants", method: http.MethodGet, path: root + "/tenants", tag: tag, summary: "List tenants",
		query: slices.Concat(paging, []parameter{{"q", "Only those with this text in their id or name, in any letter case."}}),
	}, asSupport, func(ctx context.Context, o service.Support, r *request, _ *none) (wire.List[wire.Tenant], error) {
		page, err := o.SearchTenants(ctx, service.TenantFilter{Text: r.values["q"]}, r.page)
		return listOf(page, showTenant), err
	})
	add(s, operation{id: "getTenant", method: http.MethodGet, path: tenantRoot, tag: tag, summary: "Get a tenant"},
		asReader, func(ctx context.Context, reader service.Reader, _ *request, _ *none) (wire.Tenant, error) {
			found, err := reader.Tenant(ctx)
			return showTenant(found), err
		})
	add(s, operation{
		id: "putTenant", method: http.MethodPut, path: tenantRoot, tag: tag, summary: "Set a tenant's name and limits",
		bodyOptional: true,
	}, asOperator, func(ctx context.Context, o service.Operator, r *request, in *wire.TenantInput) (wire.Tenant, error) {
		tenant := webhook.Tenant{ID: r.PathValue("tenant"), Name: in.Name, MaxEndpoints: in.Limits.Endpoints, PublishRate: in.Limits.PublishRate}
		in.Metadata.Change().ApplyTo(&tenant.Metadata)
		if in.Metadata.Null {
			tenant.Metadata = webhook.Metadata{}
		}
		saved, err := o.PutTenant(ctx, tenant)
		return showTenant(saved), err
	})
	add(s, operation{id: "updateTenant", method: http.MethodPatch, path: tenantRoot, tag: tag, summary: "Change some fields of a tenant"},
		asOperator, updateTenant)
	add(s, operation{
		id: "deleteTenant", method: http.MethodDelete, path: tenantRoot, tag: tag, summary: "Delete a tenant with all its data",
	}, asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (none, error) {
		return none{}, o.DeleteTenant(ctx, r.PathValue("tenant"))
	})
}

func updateTenant(ctx context.Context, o service.Operator, r *request, in *wire.TenantPatch) (wire.Tenant, error) {
	limit := func(given wire.Patch[int]) webhook.Change[*int] {
		if given.Change().HasValue() {
			return webhook.Set(&given.Value)
		}
		return webhook.Change[*int]{Given: given.Given || in.Limits.Null}
	}
	saved, err := o.UpdateTenant(ctx, r.PathValue("tenant"), service.TenantChange{
		Name: in.Name.Change(), MetadataEdits: in.Metadata.Change(),
		MaxEndpoints: limit(in.Limits.Value.Endpoints), PublishRate: limit(in.Limits.Value.PublishRate),
	})
	return showTenant(saved), err
}
