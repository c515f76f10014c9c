package service

import (
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// erasurePatience is how long a caller waits for the events of a tag to be erased.
const erasurePatience = 5 * time.Second

// Erasure is how far the erasing of a tag's events has come.
type Erasure = store.Erasure

// Eraser removes content from one tenant's history.
type Eraser struct{ reader Reader }

// Eraser needs events:erase on the tenant.
func (s *Service) Eraser(p auth.Principal, tenantID string) (Eraser, error) {
	if err := permit(p, webhook.PermissionErase, tenantID); err != nil {
		return Eraser{}, err
	}
	return Eraser{Reader{service: s, tenantID: tenantID}}, nil
}

// EraseEvent removes an event's data and the responses to it, and cancels its pending deliveries.
func (e Eraser) EraseEvent(ctx context.Context, id string) error {
	return e.reader.service.store.EraseEvent(ctx, e.reader.tenantID, id)
}

// EraseTag erases the events that have the tag now. What is not done when it returns is finished in the background.
func (e Eraser) EraseTag(ctx context.Context, tag string) (Erasure, error) {
	if tag == "" {
		return Erasure{}, webhook.Invalid("tag_required", "tag", "no tag is given; name the events to erase with ?tag=, or delete the tenant to erase all")
	}
	return e.reader.service.store.EraseTag(ctx, e.reader.tenantID, tag, erasurePatience)
}

// EraseNamed is EraseEvent for an event's id or alias.
func (e Eraser) EraseNamed(ctx context.Context, eventName string) error {
	event, _, err := e.reader.EventNamed(ctx, eventName)
	if err != nil {
		return err
	}
	return e.EraseEvent(ctx, event.ID)
}

// EraseResponse removes the response to an attempt of the named event.
func (e Eraser) EraseResponse(ctx context.Context, eventName, attemptID string) error {
	event, _, err := e.reader.EventNamed(ctx, eventName)
	if err != nil {
		return err
	}
	return e.reader.service.store.EraseResponse(ctx, event, attemptID)
}
