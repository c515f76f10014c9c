package api

import (
	"context"
	"net/http"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// addSubscriptionRoutes serves the token's own tenant's endpoints in the short form that many home-made senders have.
func (s *server) addSubscriptionRoutes() {
	const (
		tag  = "Subscriptions"
		path = root + "/webhooks/subscriptions"
	)
	headers := []parameter{{tenantHeader, "The tenant, for a token that is bound to none."}}
	add(s, operation{
		id: "createSubscription", method: http.MethodPost, path: path, tag: tag, summary: "Create an endpoint",
		status: http.StatusCreated, headers: headers,
	}, asManager, s.createEndpoint)
	add(s, operation{
		id: "listSubscriptions", method: http.MethodGet, path: path, tag: tag,
		summary: "List all endpoints; a disabled one reads paused", headers: headers,
	}, asReader, s.listSubscriptions)
	add(s, operation{
		id: "deleteSubscription", method: http.MethodDelete, path: path + "/{id}", tag: tag,
		summary: "Delete an endpoint", headers: headers,
	}, asManager, deleteEndpoint)
}

func (s *server) listSubscriptions(ctx context.Context, reader service.Reader, _ *request, _ *none) (all []wire.Endpoint, err error) {
	for next := (service.PageRequest{Limit: service.LargestPageSize}); ; {
		page, err := reader.Endpoints(ctx, "", next)
		for _, shown := range mapped(page.Items, s.showEndpoint) {
			if shown.Status == webhook.EndpointDisabled {
				shown.Status = webhook.EndpointPaused
			}
			all = append(all, shown)
		}
		next.Cursor = page.Next
		if err != nil || page.Next == "" {
			return all, err
		}
	}
}
