package store

import (
	"context"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// typeNames is the catalog's types that are not archived.
type typeNames struct {
	all    map[string]bool
	public []string // sorted; those behind no feature flag
}

func (s *Store) currentTypes(ctx context.Context) (*typeNames, error) {
	return s.typeNames.get(ctx, "", func(ctx context.Context, _ *typeNames) (*typeNames, error) {
		entries, err := query.All(ctx, s.db, func(row Row) (e webhook.EventType, err error) {
			err = row.Scan(&e.Name, &e.FeatureFlag)
			return e, err
		}, `SELECT name, feature FROM ulak.event_types WHERE NOT archived`)
		names := &typeNames{all: make(map[string]bool, len(entries))}
		for _, entry := range entries {
			names.all[entry.Name] = true
			if entry.FeatureFlag == "" {
				names.public = append(names.public, entry.Name)
			}
		}
		slices.Sort(names.public)
		return names, err
	})
}

// HasEventType reports whether the catalog has the type, and has not archived it. It is cheap enough for every publish.
// On every node an addition holds at once, and a removal within trustEnforcedFor.
func (s *Store) HasEventType(ctx context.Context, name string) (bool, error) {
	names, err := s.currentTypes(ctx)
	if err != nil {
		return false, err
	}
	if names.all[name] || s.cluster == nil {
		return names.all[name], nil
	}
	_, added, err := query.One(ctx, s.db, query.ScanValue[string], `SELECT name FROM ulak.event_types WHERE name = $1 AND NOT archived`, name)
	return added, err
}

// PublicTypeNames returns, sorted, the types that are neither archived nor behind a feature flag. Do not change the list.
func (s *Store) PublicTypeNames(ctx context.Context) ([]string, error) {
	names, err := s.currentTypes(ctx)
	if err != nil {
		return nil, err
	}
	return names.public, nil
}

func (t *txn) forgetTypeNames() {
	t.afterCommit = append(t.afterCommit, func() {
		t.store.archived.forget("")
		t.store.typeNames.forget("")
	})
}
