package store

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// namesPerQuery is fixed, so that each query is prepared once.
const namesPerQuery = 50

// wanted is a table of names. What is joined to it follows with CROSS JOIN, which keeps the order in both databases.
var wanted = func() string {
	rows := make([]string, namesPerQuery)
	for i := range rows {
		rows[i] = fmt.Sprintf("(CAST($%d AS TEXT), CAST($%d AS TEXT))", 2*i+1, 2*i+2)
	}
	return ` FROM (VALUES ` + strings.Join(rows, ", ") + `) w`
}()

var (
	wantedTenants   = wanted + ` CROSS JOIN ulak.tenants t WHERE t.deleted_at = 0`
	wantedEndpoints = `SELECT ` + endpointColumns + wanted + ` CROSS JOIN ulak.tenants t CROSS JOIN ulak.endpoints p
		WHERE t.id = w.column1 AND t.deleted_at = 0 AND p.tenant = t.key`

	tenantsByID    = `SELECT ` + tenantColumns + wantedTenants + ` AND t.id = w.column1`
	tenantsByUID   = `SELECT ` + tenantColumns + wantedTenants + ` AND t.uid = w.column1 AND t.uid <> ''`
	endpointsByID  = wantedEndpoints + ` AND p.id = w.column2 AND p.deleted_at + 0 = 0`
	endpointsByUID = wantedEndpoints + ` AND p.uid = w.column2 AND p.uid <> ''`
	endpointCounts = `SELECT t.id, (SELECT count(*) FROM ulak.endpoints p WHERE p.tenant = t.key AND p.deleted_at = 0)` + wantedTenants + ` AND t.id = w.column1`
)

func queryNames[T any](ctx context.Context, db Reader, scan func(Row) (T, error), sql string, names []Name) (all []T, err error) {
	for chunk := range slices.Chunk(names, namesPerQuery) {
		args := slices.Repeat([]any{""}, 2*namesPerQuery) // nothing has an empty name
		for i, name := range chunk {
			args[2*i], args[2*i+1] = name.TenantID, name.Text
		}
		found, err := queryAll(ctx, db, scan, sql, args...)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func tenantNames(ids []string) []Name {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	names := make([]Name, len(ids))
	for i, id := range ids {
		names[i].TenantID = id
	}
	return names
}

// Holdings is what the store has of the things that an import names, with the import's changes so far.
type Holdings struct {
	txn          *txn // nil in a dry run
	tenants      map[string]marked[webhook.Tenant]
	tenantUIDs   map[string]string
	endpoints    map[Name]*webhook.Endpoint
	endpointUIDs map[Name]string
	counts       map[string]int
	touched      map[string]bool
	changed      []*webhook.Endpoint
}

func (s *Store) readHoldings(ctx context.Context, db Reader, scope ImportScope) (*Holdings, error) {
	h := &Holdings{
		tenants: map[string]marked[webhook.Tenant]{}, tenantUIDs: map[string]string{}, endpoints: map[Name]*webhook.Endpoint{},
		endpointUIDs: map[Name]string{}, counts: map[string]int{}, touched: map[string]bool{},
	}
	for sql, ids := range map[string][]string{tenantsByID: slices.Concat(scope.Tenants, scope.TenantUIDs, scope.Counted), tenantsByUID: scope.TenantUIDs} {
		tenants, err := queryNames(ctx, db, scanTenant, sql, tenantNames(ids))
		if err != nil {
			return nil, err
		}
		for _, tenant := range tenants {
			h.tenants[tenant.item.ID], h.tenantUIDs[tenant.item.UID] = tenant, tenant.item.ID
		}
	}
	ofNewTenant := func(name Name) bool { return h.tenants[name.TenantID].mark.key == 0 }
	for sql, names := range map[string][]Name{endpointsByID: slices.Concat(scope.Endpoints, scope.EndpointUIDs), endpointsByUID: slices.Clone(scope.EndpointUIDs)} {
		endpoints, err := queryNames(ctx, db, s.scanEndpoint, sql, slices.DeleteFunc(names, ofNewTenant))
		if err != nil {
			return nil, err
		}
		for _, e := range endpoints {
			h.endpoints[Name{e.TenantID, e.ID}], h.endpointUIDs[Name{e.TenantID, e.UID}] = e, e.ID
		}
	}
	_, err := queryNames(ctx, db, func(row Row) (id string, err error) {
		var count int
		err = row.Scan(&id, &count)
		h.counts[id] = count
		return id, err
	}, endpointCounts, slices.DeleteFunc(tenantNames(scope.Counted), ofNewTenant))
	return h, err
}

// Tenant returns a tenant of the scope.
func (h *Holdings) Tenant(id string) (webhook.Tenant, bool) {
	tenant, found := h.tenants[id]
	return tenant.item, found
}

// Endpoint returns an endpoint of the scope, or nil.
func (h *Holdings) Endpoint(tenantID, id string) *webhook.Endpoint {
	return h.endpoints[Name{tenantID, id}]
}

// EndpointsBefore returns how many endpoints a counted tenant had before this import.
func (h *Holdings) EndpointsBefore(tenantID string) int { return h.counts[tenantID] }
