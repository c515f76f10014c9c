package store

import (
	"context"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/fold"
	"github.com/ulak-webhooks/ulak/internal/store/history"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type (
	// PageRequest asks for part of a list.
	PageRequest = query.PageRequest
	// Page is part of a list.
	Page[T any] = query.Page[T]
	// HistoryFilter narrows a list of events, deliveries or attempts.
	HistoryFilter = history.Filter
)

// marked is a row of a table that is listed by age, with its creation time and its key.
type marked[T any] struct {
	item T
	mark struct {
		at  int64
		key webhook.Key
	}
}

// listByAge lists a table whose rows have created_at and key.
func listByAge[T any](selectAll string, scan func(Row) (marked[T], error)) *query.List[T] {
	list := &query.List[T]{Select: selectAll, Major: "created_at", Minor: "key"}
	list.Scan = func(row Row) (query.Entry[T], error) {
		found, err := scan(row)
		return query.Entry[T]{Item: found.item, Cursor: query.Mark{Major: found.mark.at, Minor: int64(found.mark.key)}.Cursor()}, err
	}
	return list
}

// APIKeys lists the keys.
func (s *Store) APIKeys(ctx context.Context, request PageRequest) (Page[webhook.APIKey], error) {
	page, err := listByAge(selectAPIKeys, scanAPIKey).Page(ctx, s.db, request)
	for i := range page.Items {
		s.keyUses.addTo(&page.Items[i])
	}
	return page, err
}

// TenantFilter narrows a list of tenants. Only push endpoints count in it.
type TenantFilter struct {
	Text                 string // in the id or the name, whatever its letter case and accents
	SkipWithoutEndpoints bool
	SkipAllStopped       bool   // it has endpoints, and none is active
	SkipAllUnder         string // it has endpoints, and every URL starts with this
}

// Tenants lists tenants.
func (s *Store) Tenants(ctx context.Context, filter TenantFilter, request PageRequest) (Page[webhook.Tenant], error) {
	has := func(condition string) string {
		const ofTenant = "p.tenant = tenants.key AND p.deleted_at = 0 AND " + query.IsPush
		return "EXISTS (SELECT 1 FROM ulak.endpoints p WHERE " + query.And(ofTenant, condition) + ")"
	}
	hasNone := "NOT " + has("TRUE")
	list := listByAge(selectTenants, scanTenant)
	list.Where("deleted_at = 0")
	if filter.SkipWithoutEndpoints {
		list.Where(has("TRUE"))
	}
	if filter.SkipAllStopped {
		list.Where(query.Or(has("p.status = 'active'"), hasNone))
	}
	if prefix := filter.SkipAllUnder; prefix != "" {
		list.Where(query.Or(has("substr(p.url, 1, "+query.Number(len(prefix))+") <> "+list.Text(prefix)), hasNone))
	}
	// Texts are compared here: SQLite folds only ASCII, and what PostgreSQL folds depends on the database's locale.
	if wanted := fold.Text(filter.Text); wanted != "" {
		return query.PageOfMatches(ctx, s.db, list, request, func(tenant webhook.Tenant) bool {
			return strings.Contains(fold.Text(tenant.ID), wanted) || strings.Contains(fold.Text(tenant.Name), wanted)
		})
	}
	return list.Page(ctx, s.db, request)
}

// EndpointFilter narrows a list of endpoints. Empty fields match everything.
type EndpointFilter struct {
	TenantID string
	Status   webhook.EndpointStatus
	Kind     webhook.EndpointKind
	Text     string // in the URL, the id or the description, whatever its letter case and accents
}

// listEndpoints orders endpoints by a column of times, which timeOf gives.
func (s *Store) listEndpoints(column string, timeOf func(*webhook.Endpoint) time.Time) *query.List[*webhook.Endpoint] {
	list := &query.List[*webhook.Endpoint]{Select: selectEndpoints, Major: column, Minor: "p.key"}
	list.Scan = func(row Row) (query.Entry[*webhook.Endpoint], error) {
		endpoint, err := s.scanEndpoint(row)
		mark := query.Mark{Major: query.Micros(timeOf(endpoint)), Minor: int64(endpoint.Key)}
		return query.Entry[*webhook.Endpoint]{Item: endpoint, Cursor: mark.Cursor()}, err
	}
	return list
}

// Endpoints lists endpoints.
func (s *Store) Endpoints(ctx context.Context, filter EndpointFilter, request PageRequest) (Page[*webhook.Endpoint], error) {
	list := s.listEndpoints("p.created_at", func(e *webhook.Endpoint) time.Time { return e.CreatedAt })
	list.Where("p.deleted_at = 0")
	if filter.TenantID != "" {
		list.Where("t.deleted_at = 0", "t.id = "+list.Text(filter.TenantID))
	}
	if filter.Kind != "" {
		list.Where("p.kind = " + list.Text(string(filter.Kind)))
	}
	if filter.Status != "" {
		list.Where("p.status = " + list.Text(string(filter.Status)))
		if filter.Status != webhook.EndpointActive && filter.TenantID == "" {
			list.Where("p.status <> 'active'") // the condition of endpoints_by_status
		}
	}
	ctx = ForTenant(ctx, filter.TenantID)
	// A URL is often pasted with a slash more than was saved.
	if wanted := fold.Text(strings.TrimSpace(filter.Text)); wanted != "" {
		return query.PageOfMatches(ctx, s.db, list, request, func(e *webhook.Endpoint) bool {
			return strings.Contains(fold.Text(e.Address()+"/\n"+e.ID+"\n"+e.Description), wanted)
		})
	}
	return list.Page(ctx, s.db, request)
}

// FailingEndpoints lists, across tenants, the endpoints whose last attempt failed, by when they began to fail.
func (s *Store) FailingEndpoints(ctx context.Context, request PageRequest) (Page[*webhook.Endpoint], error) {
	list := s.listEndpoints("p.failing_since", func(e *webhook.Endpoint) time.Time { return e.Health.FailingSince })
	list.Where("p.failing_since > 0", "p.deleted_at + 0 = 0")
	return list.Page(ctx, s.db, request)
}

// Features narrows a list of event types by their feature flags. The zero value lists them all.
type Features struct {
	Limited bool // to the types that have no flag, or one of Flags
	Flags   []string
}

func (f Features) condition(q *query.Builder) string {
	if !f.Limited {
		return "TRUE"
	}
	allowed := []string{"''"}
	for _, flag := range f.Flags {
		allowed = append(allowed, q.Text(flag))
	}
	return "feature IN (" + strings.Join(allowed, ", ") + ")"
}

// EventTypes lists the whole catalog.
func (s *Store) EventTypes(ctx context.Context, request PageRequest) (Page[webhook.EventType], error) {
	return s.EventTypesWith(ctx, Features{}, request)
}

// EventTypesWith lists the entries that a caller with these feature flags may see.
func (s *Store) EventTypesWith(ctx context.Context, features Features, request PageRequest) (Page[webhook.EventType], error) {
	list := listByAge(selectEventTypes, scanEventType)
	list.Where(features.condition(&list.Builder))
	return list.Page(ctx, s.db, request)
}

// EventTypesByName is EventTypesWith in the order of the names.
func (s *Store) EventTypesByName(ctx context.Context, features Features, withArchived bool, request PageRequest,
) (Page[webhook.EventType], error) {
	var q query.Builder
	where := query.And(features.condition(&q), request.BeyondName(&q, "name"))
	if !withArchived {
		where += " AND NOT archived"
	}
	scan := func(row Row) (query.Entry[webhook.EventType], error) {
		found, err := scanEventType(row)
		return query.Entry[webhook.EventType]{Item: found.item, Cursor: query.NameCursor(found.item.Name)}, err
	}
	return query.ReadPage(ctx, s.db, request.Limit, scan, selectEventTypes+" WHERE "+where+request.OrderBy("name"), q)
}
