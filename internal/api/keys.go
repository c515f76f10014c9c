package api

import (
	"context"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type apiKey struct {
	ID          string               `json:"id"`
	Name        string               `json:"name"`
	Key         string               `json:"key,omitzero" doc:"The bearer token. Only in the answer that creates the key."`
	Prefix      string               `json:"prefix" doc:"The start of the token."`
	Permissions []webhook.Permission `json:"permissions" nullable:"false"`
	TenantID    *string              `json:"tenantId"`
	EndpointID  *string              `json:"endpointId"`
	CreatedAt   time.Time            `json:"createdAt"`
}

type apiKeyInput struct {
	Name        string   `json:"name,omitzero"`
	Permissions []string `json:"permissions" nullable:"false" enum:"webhooks:read,webhooks:poll,webhooks:manage,events:publish,events:erase,operator"`
	TenantID    *string  `json:"tenantId,omitzero" doc:"Binds the key to one tenant."`
	EndpointID  *string  `json:"endpointId,omitzero" doc:"Binds a key that has only webhooks:poll to one of that tenant's pull endpoints."`
}

func showAPIKey(k webhook.APIKey) apiKey {
	return apiKey{ID: k.ID, Name: k.Name, Prefix: k.Prefix, Permissions: k.Permissions, TenantID: orNil(k.TenantID), EndpointID: orNil(k.EndpointID), CreatedAt: k.CreatedAt}
}

func (s *server) addKeyRoutes() {
	const (
		tag  = "API keys"
		path = root + "/api-keys"
	)
	add(s, operation{id: "listAPIKeys", method: http.MethodGet, path: path, tag: tag, summary: "List API keys", query: paging},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (list[apiKey], error) {
			page, err := o.APIKeys(ctx, r.page)
			return listOf(page, showAPIKey), err
		})
	add(s, operation{id: "createAPIKey", method: http.MethodPost, path: path, tag: tag, summary: "Create an API key", status: http.StatusCreated},
		asOperator, func(ctx context.Context, o service.Operator, _ *request, in *apiKeyInput) (apiKey, error) {
			created, token, err := o.CreateBoundAPIKey(ctx, in.Name, in.Permissions, in.TenantID, in.EndpointID)
			shown := showAPIKey(created)
			shown.Key = token
			return shown, err
		})
	add(s, operation{id: "getAPIKey", method: http.MethodGet, path: path + "/{id}", tag: tag, summary: "Get an API key"},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (apiKey, error) {
			found, err := o.APIKey(ctx, r.PathValue("id"))
			return showAPIKey(found), err
		})
	add(s, operation{id: "revokeAPIKey", method: http.MethodDelete, path: path + "/{id}", tag: tag, summary: "Revoke an API key"},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (none, error) {
			return none{}, o.RevokeAPIKey(ctx, r.PathValue("id"))
		})
}
