package service

import (
	"context"

	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/store"
)

// catalogRules is what one state of the catalog asks of publishes: enforced schemas and derived tags.
type catalogRules struct {
	catalog.Enforcer
	taggers map[string]catalog.Tagger
	source  *store.Enforced
}

// catalogRules returns nil if the catalog asks nothing.
func (s *Service) catalogRules(ctx context.Context) (*catalogRules, error) {
	enforced, err := s.store.Enforced(ctx)
	if err != nil || len(enforced.Schemas)+len(enforced.Tags) == 0 {
		return nil, err
	}
	current := s.rules.Load()
	if current == nil || current.source != enforced {
		current = &catalogRules{catalog.NewEnforcer(enforced.Schemas), newTaggers(enforced.Tags), enforced}
		s.rules.Store(current)
	}
	return current, nil
}

// applyCatalog gives each publication its derived tags, and a SchemaViolation if an enforced schema or a strict
// catalog refuses it. Nothing is taken from a blocked event's data.
func (s *Service) applyCatalog(ctx context.Context, publications []Publication) error {
	if s.strictCatalog {
		if err := s.refuseUnknownTypes(ctx, publications); err != nil {
			return err
		}
	}
	current, err := s.catalogRules(ctx)
	if current == nil {
		return err
	}
	for i := range publications {
		event := &publications[i].Event
		if s.blocked.Blocks(event.Type) != "" {
			continue
		}
		publications[i].DerivedTags = current.derivedTags(event, s.limits)
		violation, err := current.Check(ctx, event.Type, event.Data)
		if err != nil {
			return err
		}
		if violation != nil {
			publications[i].SchemaViolation = violation
		}
	}
	return nil
}
