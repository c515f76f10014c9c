package service

import (
	"context"
	"errors"

	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// refuseUnknownTypes gives a SchemaViolation to each publication whose type the catalog lacks or has archived, so that a
// repeat of an accepted event keeps its first answer. A blocked type cannot be in the catalog, and stays merely blocked.
func (s *Service) refuseUnknownTypes(ctx context.Context, publications []Publication) error {
	refusals := map[string]*webhook.Error{}
	for i := range publications {
		eventType := publications[i].Event.Type
		if refusals[eventType] == nil {
			known, err := s.store.HasEventType(ctx, eventType)
			if err != nil {
				return err
			}
			if known || s.blocked.Blocks(eventType) != "" {
				continue
			}
			refusals[eventType], err = s.explainUnknownType(ctx, eventType)
			if err != nil {
				return err
			}
		}
		publications[i].SchemaViolation = refusals[eventType]
	}
	return nil
}

func (s *Service) explainUnknownType(ctx context.Context, eventType string) (*webhook.Error, error) {
	err := s.refuseArchived(ctx, "type", eventType)
	if refusal, ok := errors.AsType[*webhook.Error](err); ok && refusal.Kind == webhook.KindInvalid {
		return refusal, nil
	}
	if err != nil {
		return nil, err
	}
	// A tenant can read the refusal, so it names no type that a feature flag hides.
	names, err := s.store.PublicTypeNames(ctx)
	remedy := "add it to the catalog"
	if nearest := catalog.Nearest(eventType, names); nearest != "" {
		remedy = "the nearest is " + webhook.Quote(nearest) + "; correct the type, or " + remedy
	}
	return webhook.Invalid("unknown_event_type", "type", "the catalog has no event type %s; %s", webhook.Quote(eventType), remedy), err
}
