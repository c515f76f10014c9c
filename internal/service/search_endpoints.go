package service

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// SearchEndpoints lists the tenant's endpoints that have a text in their URL, id or description. Without a text it lists all.
func (r Reader) SearchEndpoints(ctx context.Context, text string, status webhook.EndpointStatus, page PageRequest,
) (Page[*webhook.Endpoint], error) {
	return r.service.searchEndpoints(ctx, store.EndpointFilter{TenantID: r.tenantID, Status: status, Text: text}, page)
}

// SearchEndpoints searches the endpoints of one tenant or, if tenantID is empty, of all.
func (o Support) SearchEndpoints(ctx context.Context, tenantID, text string, status webhook.EndpointStatus, page PageRequest,
) (Page[*webhook.Endpoint], error) {
	found, err := o.service.searchEndpoints(ctx, store.EndpointFilter{TenantID: tenantID, Status: status, Text: text}, page)
	return withinReach(o, found, tenantOfEndpoint), err
}

func (s *Service) searchEndpoints(ctx context.Context, filter store.EndpointFilter, page PageRequest,
) (none Page[*webhook.Endpoint], err error) {
	filter.Status, err = oneOf("status", filter.Status, webhook.EndpointActive, webhook.EndpointPaused, webhook.EndpointDisabled)
	if err != nil {
		return none, err
	}
	return s.store.Endpoints(ctx, filter, sized(page))
}
