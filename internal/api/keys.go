package api

import (
	"context"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func showAPIKey(k webhook.APIKey) wire.APIKey {
	return wire.APIKey{
		ID: k.ID, Name: k.Name, Prefix: k.Prefix, Permissions: k.Permissions, TenantID: wire.OrNil(k.TenantID),
		EndpointID: wire.OrNil(k.EndpointID), CreatedAt: k.CreatedAt,
		ExpiresAt: wire.TimeOrNil(k.ExpiresAt), LastUsedAt: wire.TimeOrNil(k.LastUsedAt),
	}
}

func (s *server) addKeyRoutes() {
	const (
		tag  = "API keys"
		path = root + "/api-keys"
	)
	add(s, operation{id: "listAPIKeys", method: http.MethodGet, path: path, tag: tag, summary: "List API keys", query: paging},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (wire.List[wire.APIKey], error) {
			page, err := o.APIKeys(ctx, r.page)
			return listOf(page, showAPIKey), err
		})
	add(s, operation{
		id: "createAPIKey", method: http.MethodPost, path: path, tag: tag, summary: "Create an API key", status: http.StatusCreated,
	}, asOperator, func(ctx context.Context, o service.Operator, _ *request, in *wire.APIKeyInput) (wire.CreatedAPIKey, error) {
		created, token, err := o.CreateAPIKey(ctx, service.KeyRequest{
			Name: in.Name, Permissions: in.Permissions, TenantID: in.TenantID, EndpointID: in.EndpointID, ExpiresAt: (*time.Time)(in.ExpiresAt),
		})
		return wire.CreatedAPIKey{APIKey: showAPIKey(created), Key: token}, err
	})
	add(s, operation{id: "getAPIKey", method: http.MethodGet, path: path + "/{id}", tag: tag, summary: "Get an API key"},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (wire.APIKey, error) {
			found, err := o.APIKey(ctx, r.PathValue("id"))
			return showAPIKey(found), err
		})
	add(s, operation{id: "revokeAPIKey", method: http.MethodDelete, path: path + "/{id}", tag: tag, summary: "Revoke an API key"},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (none, error) {
			return none{}, o.RevokeAPIKey(ctx, r.PathValue("id"))
		})
}
