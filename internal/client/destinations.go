package client

import (
	"context"
	"net/http"

	"github.com/ulak-webhooks/ulak/internal/wire"
)

// DestinationKinds are the kinds of endpoint that are turned on beside push and pull.
type DestinationKinds struct {
	Raw
	wire.List[wire.DestinationKind]
}

// DestinationKinds returns them all.
func (c *Client) DestinationKinds(ctx context.Context) (DestinationKinds, error) {
	return Call[DestinationKinds](ctx, c, http.MethodGet, Path("destination-kinds"), nil)
}

// DestinationPermissions is what a tenant sets up on the other side.
type DestinationPermissions struct {
	Raw
	wire.DestinationPermissions
}

// DestinationPermissions takes an endpoint's fields, of which only config may be set.
func (t Tenant) DestinationPermissions(ctx context.Context, kind string, fields Fields) (DestinationPermissions, error) {
	return Call[DestinationPermissions](ctx, t.Client, http.MethodPost, t.Path("destination-kinds", kind, "permissions"), fields)
}
