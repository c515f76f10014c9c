package store

import (
	"context"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// probe is a name to look up: a tenant's, or with the tenant's key one of its endpoints'.
type probe struct {
	tenant webhook.Key
	name   string
}

// An import grows these tables from nothing, so a plan that suits them while they are small would soon crawl. Hence
// no query has a join that could be turned round, and an ORDER BY leaves one index to find an endpoint with.
const (
	probes = ` FROM (SELECT CAST(value ->> 'tenant' AS BIGINT) AS tenant, value ->> 'name' AS name FROM json_each($1)) w`

	tenantKeysByID   = `SELECT coalesce((SELECT key FROM ulak.tenants WHERE id = w.name AND deleted_at = 0), 0)` + probes
	tenantKeysByUID  = `SELECT coalesce((SELECT key FROM ulak.tenants WHERE uid = w.name AND uid <> '' AND deleted_at = 0), 0)` + probes
	endpointKeysByID = `SELECT coalesce((SELECT CASE WHEN p.id = w.name AND p.tenant = w.tenant AND p.deleted_at = 0 THEN p.key END
		FROM ulak.endpoints p
		WHERE (p.id, p.tenant) >= (w.name, w.tenant) ORDER BY p.id, p.tenant, p.deleted_at LIMIT 1), 0)` + probes
	endpointKeysByUID = `SELECT coalesce((SELECT CASE WHEN p.uid = w.name AND p.tenant = w.tenant THEN p.key END FROM ulak.endpoints p
		WHERE p.uid <> '' AND (p.uid, p.tenant) >= (w.name, w.tenant) ORDER BY p.uid, p.tenant LIMIT 1), 0)` + probes
	tenantKeysByExternalID = `SELECT coalesce((SELECT key FROM ulak.tenants WHERE external_id = w.name AND external_id <> ''), 0)` + probes
	endpointCounts         = `SELECT w.name, (SELECT count(*) FROM ulak.endpoints p WHERE p.tenant = w.tenant AND p.deleted_at = 0)` + probes
)

// queryProbes runs a query that has probes, once for them all.
func queryProbes[T any](ctx context.Context, db Reader, scan func(Row) (T, error), sql string, all []probe) ([]T, error) {
	if len(all) == 0 {
		return nil, nil
	}
	type member struct {
		Tenant int64  `json:"tenant"`
		Name   string `json:"name"`
	}
	members := make(map[int]member, len(all))
	for i, p := range all {
		members[i] = member{int64(p.tenant), p.name}
	}
	return query.All(ctx, db, scan, sql, toJSON(members))
}

// queryNamed finds keys with each of the searches, and then reads their rows.
func queryNamed[T any](ctx context.Context, db Reader, scan func(Row) (T, error), byKey string, searches map[string][]probe) ([]T, error) {
	var keys []webhook.Key
	for sql, names := range searches {
		found, err := queryProbes(ctx, db, query.ScanValue[webhook.Key], sql, names)
		if err != nil {
			return nil, err
		}
		keys = append(keys, slices.DeleteFunc(found, func(key webhook.Key) bool { return key == 0 })...)
	}
	if len(keys) == 0 {
		return nil, nil
	}
	return query.All(ctx, db, scan, byKey, jsonList(keys))
}

func tenantProbes(ids ...[]string) (names []probe) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids...)))) {
		names = append(names, probe{name: id})
	}
	return names
}

// probesOf leaves out the names of tenants that do not exist yet.
func (h *ImportBatch) probesOf(names ...Name) (found []probe) {
	for _, name := range names {
		if tenant, exists := h.tenants[name.TenantID]; exists {
			found = append(found, probe{tenant.mark.key, name.Text})
		}
	}
	return found
}

// ImportBatch is what the store has of the things that an import names, with the import's changes so far.
type ImportBatch struct {
	txn          *txn // nil in a dry run
	tenants      map[string]marked[webhook.Tenant]
	tenantUIDs   map[string]string
	externalIDs  map[string]string // their tenants
	endpoints    map[Name]*webhook.Endpoint
	endpointUIDs map[Name]string
	contacts     map[string][]webhook.Contact // by tenant
	counts       map[string]int
	touched      map[string]bool
	changed      []*webhook.Endpoint
	throttled    []string // tenants whose ThrottleRate has changed
}

func (s *Store) readImportBatch(ctx context.Context, db Reader, scope ImportScope) (*ImportBatch, error) {
	h := &ImportBatch{
		tenants: map[string]marked[webhook.Tenant]{}, tenantUIDs: map[string]string{}, endpoints: map[Name]*webhook.Endpoint{},
		endpointUIDs: map[Name]string{}, counts: map[string]int{}, touched: map[string]bool{}, externalIDs: map[string]string{},
	}
	tenantsByKey := selectTenants + ` WHERE ` + s.db.InList("tenants", "key", "TRUE")
	tenants, err := queryNamed(ctx, db, scanTenant, tenantsByKey, map[string][]probe{
		tenantKeysByID: tenantProbes(scope.Tenants, scope.TenantUIDs, scope.Counted), tenantKeysByUID: tenantProbes(scope.TenantUIDs),
		tenantKeysByExternalID: tenantProbes(scope.ExternalIDs),
	})
	if err != nil {
		return nil, err
	}
	for _, tenant := range tenants {
		h.tenants[tenant.item.ID], h.tenantUIDs[tenant.item.UID] = tenant, tenant.item.ID
		h.externalIDs[tenant.item.ExternalID] = tenant.item.ID
	}
	endpointsByKey := `SELECT ` + endpointColumns + ` FROM (SELECT * FROM ulak.endpoints WHERE ` + s.db.InList("endpoints", "key", "TRUE") +
		`) p LEFT JOIN ulak.tenants t ON t.key = p.tenant`
	endpoints, err := queryNamed(ctx, db, s.scanEndpoint, endpointsByKey, map[string][]probe{
		endpointKeysByID: h.probesOf(slices.Concat(scope.Endpoints, scope.EndpointUIDs)...), endpointKeysByUID: h.probesOf(scope.EndpointUIDs...),
	})
	if err != nil {
		return nil, err
	}
	for _, e := range endpoints {
		h.endpoints[Name{e.TenantID, e.ID}], h.endpointUIDs[Name{e.TenantID, e.UID}] = e, e.ID
	}
	if err := s.readImportContacts(ctx, db, h); err != nil {
		return nil, err
	}
	var counted []probe
	for _, id := range scope.Counted {
		counted = append(counted, h.probesOf(Name{id, id})...)
	}
	_, err = queryProbes(ctx, db, func(row Row) (id string, err error) {
		var count int
		err = row.Scan(&id, &count)
		h.counts[id] = count
		return id, err
	}, endpointCounts, counted)
	return h, err
}

// Tenant returns a tenant of the scope.
func (h *ImportBatch) Tenant(id string) (webhook.Tenant, bool) {
	tenant, found := h.tenants[id]
	return tenant.item, found
}

// Endpoint returns an endpoint of the scope, or nil.
func (h *ImportBatch) Endpoint(tenantID, id string) *webhook.Endpoint {
	return h.endpoints[Name{tenantID, id}]
}

// EndpointsBefore returns how many endpoints a counted tenant had before this import.
func (h *ImportBatch) EndpointsBefore(tenantID string) int { return h.counts[tenantID] }
