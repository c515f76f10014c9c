package client

import (
	"context"
	"iter"
	"net/http"
	"time"
)

// NewKey describes an API key to make.
type NewKey struct {
	Name        string   `json:"name,omitzero"`
	Permissions []string `json:"permissions"`
	TenantID    string   `json:"tenantId,omitzero"`
	EndpointID  string   `json:"endpointId,omitzero"`
}

// Key is an API key. Only the answer that creates it has the token, in Key.
type Key struct {
	Raw
	ID, Name, Key, Prefix, TenantID, EndpointID string
	Permissions                                 []string
	CreatedAt                                   time.Time
}

// PortalLink lets whoever has it into a tenant's portal.
type PortalLink struct {
	Raw
	URL string
}

// TenantIDs returns the ids of the newest tenants, or of all if most is zero.
func (c *Client) TenantIDs(ctx context.Context, most int) (ids []string, err error) {
	for tenant, err := range List[struct{ ID string }](ctx, c, Path("tenants"), nil, most) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, tenant.ID)
	}
	return ids, nil
}

// Keys lists the API keys.
func (c *Client) Keys(ctx context.Context, most int) iter.Seq2[Key, error] {
	return List[Key](ctx, c, Path("api-keys"), nil, most)
}

// CreateKey returns the new key with its token.
func (c *Client) CreateKey(ctx context.Context, key NewKey) (Key, error) {
	return Call[Key](ctx, c, http.MethodPost, Path("api-keys"), key)
}

// RevokeKey ends an API key.
func (c *Client) RevokeKey(ctx context.Context, id string) error {
	return c.remove(ctx, Path("api-keys", id))
}

// CreatePortalLink leaves an empty expiresIn to the server.
func (t Tenant) CreatePortalLink(ctx context.Context, expiresIn string, readOnly bool) (PortalLink, error) {
	return Call[PortalLink](ctx, t.Client, http.MethodPost, t.Path("portal-links"), struct {
		ExpiresIn string `json:"expiresIn,omitzero"`
		ReadOnly  bool   `json:"readOnly,omitzero"`
	}{expiresIn, readOnly})
}
