package store

import (
	"context"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// checkTenantUID also refuses another tenant's id, since a path can hold either.
func (t *txn) checkTenantUID(ctx context.Context, id, uid string) error {
	if uid == "" {
		return nil
	}
	taken, err := query.Value[bool](ctx, t, `SELECT TRUE FROM ulak.tenants WHERE uid = $1 AND uid <> '' AND deleted_at = 0 AND id <> $2
		UNION ALL SELECT TRUE FROM ulak.tenants WHERE id = $1 AND deleted_at = 0 AND id <> $2`, uid, id)
	if taken {
		return webhook.AliasTaken("tenant", "uid", uid)
	}
	return err
}

// checkEndpointUID also refuses another endpoint's id, since a path can hold either.
func (t *txn) checkEndpointUID(ctx context.Context, e *webhook.Endpoint) error {
	if e.UID == "" {
		return nil
	}
	other, err := endpointID(ctx, t, e.TenantID, e.UID)
	if other != "" && other != e.ID {
		return webhook.AliasTaken("endpoint", "uid", e.UID)
	}
	return err
}

// endpointID returns the id of the endpoint whose uid or id is name, or "".
func endpointID(ctx context.Context, db Reader, tenantID, name string) (string, error) {
	const among = ` FROM ulak.endpoints p JOIN ulak.tenants t ON t.key = p.tenant WHERE t.id = $1 AND t.deleted_at = 0 AND p.deleted_at = 0`
	return query.Value[string](ctx, db, `SELECT id FROM (SELECT p.id, 1 AS choice`+among+` AND p.uid = $2 AND p.uid <> ''
		UNION ALL SELECT p.id, 2`+among+` AND p.id = $2) named ORDER BY choice`, tenantID, name)
}

// EndpointNamed returns the tenant's endpoint whose uid or id is name.
func (s *Store) EndpointNamed(ctx context.Context, tenantID, name string) (*webhook.Endpoint, error) {
	id, err := endpointID(ctx, s.db, tenantID, name)
	if err := missing(id != "", err, "endpoint", name); err != nil {
		return nil, err
	}
	return s.Endpoint(ctx, tenantID, id)
}

// TenantNamed returns the id of the tenant whose uid or id is name, or "". It is cheap enough for every publish.
func (s *Store) TenantNamed(ctx context.Context, name string) (string, error) {
	return s.tenantNames.get(ctx, name, func(ctx context.Context, _ string) (string, error) {
		return query.Value[string](ctx, s.db, `SELECT id FROM (
			SELECT id, 1 AS choice FROM ulak.tenants WHERE uid = $1 AND uid <> '' AND deleted_at = 0
			UNION ALL SELECT id, 2 FROM ulak.tenants WHERE id = $1 AND deleted_at = 0) named ORDER BY choice`, name)
	})
}

// retireName keeps every node from taking name for the tenant that has had it.
func (t *txn) retireName(name string) {
	if name != "" {
		t.afterCommit = append(t.afterCommit, func() { t.store.tenantNames.forget(name) })
		t.waitForCaches = true
	}
}

// IsArchived reports whether the catalog has the type as archived. It is cheap enough for every publish.
func (s *Store) IsArchived(ctx context.Context, eventType string) (bool, error) {
	names, err := s.archived.get(ctx, "", func(ctx context.Context, _ *[]string) (*[]string, error) {
		names, err := query.All(ctx, s.db, query.ScanValue[string], `SELECT name FROM ulak.event_types WHERE archived`)
		slices.Sort(names)
		return &names, err
	})
	if err != nil {
		return false, err
	}
	_, found := slices.BinarySearch(*names, eventType)
	return found, nil
}
