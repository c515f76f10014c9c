package api

import (
	"context"
	"net/http"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

func (s *server) addDestinationRoutes() {
	add(s, operation{
		id: "listDestinationKinds", method: http.MethodGet, path: root + "/destination-kinds", tag: endpointsTag,
		summary: "List the kinds of endpoint that are turned on beside push and pull",
	}, asCatalogReader, func(context.Context, service.Catalog, *request, *none) (wire.List[wire.DestinationKind], error) {
		return wire.List[wire.DestinationKind]{Data: mapped(s.Service.DestinationKinds(), wire.ShowDestinationKind)}, nil
	})
	add(s, operation{
		id: "getDestinationPermissions", method: http.MethodPost, path: tenantRoot + "/destination-kinds/{kind}/permissions",
		tag: endpointsTag, summary: "Get the tenant's external id, and the least permissions to grant", bodyOptional: true,
	}, asManager, destinationPermissions)
}

func destinationPermissions(
	ctx context.Context, m service.Manager, r *request, in *wire.DestinationPermissionsInput,
) (wire.DestinationPermissions, error) {
	grants, err := m.Grants(ctx, r.PathValue("kind"), wire.SettingTexts(in.Config))
	show := func(p destination.Permission) wire.DestinationPermission {
		return wire.DestinationPermission{Help: p.Help, Text: p.Text}
	}
	return wire.DestinationPermissions{ExternalID: grants.ExternalID, Permissions: mapped(grants.Permissions, show)}, err
}
