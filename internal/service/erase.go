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
	return Eraser{Reader{service: s, tenantID: tenantID, actor: p.Subject}}, nil
}

// audited records an erasure unless it failed.
func (e Eraser) audited(err error, action string, fields ...any) error {
	if err == nil {
		e.reader.service.audit(e.reader.actor, action, append([]any{"tenant", e.reader.tenantID}, fields...)...)
	}
	return err
}

// EraseEvent removes an event's data and the responses to it, and cancels its pending deliveries. It also deletes what
// was set aside under the event's id.
func (e Eraser) EraseEvent(ctx context.Context, id string) error {
	r := e.reader
	if id == "" {
		return webhook.NotFound("event", id) // as a filter, it would select every row
	}
	err := e.audited(r.service.store.EraseEvent(ctx, r.tenantID, id), "event.erased", "event", id)
	return r.service.alsoEraseSetAside(ctx, r.actor, webhook.SetAsideFilter{TenantID: r.tenantID, EventID: id}, err)
}

// EraseTag erases the events that have the tag now, also those set aside. What is not done when it returns is
// finished in the background.
func (e Eraser) EraseTag(ctx context.Context, tag string) (Erasure, error) {
	if tag == "" {
		return Erasure{}, webhook.Invalid("tag_required", "tag",
			"no tag is given; name the events to erase with ?tag=, or delete the tenant to erase all")
	}
	erasure, err := e.reader.service.store.EraseTag(ctx, e.reader.tenantID, tag, erasurePatience)
	if erasure.Events > 0 {
		// The tag is left out, as it may name a person. An erasure that has begun goes on whatever the error.
		e.reader.service.audit(e.reader.actor, "tag.erased", "tenant", e.reader.tenantID, "events", erasure.Events)
	}
	if err != nil {
		return erasure, err
	}
	setAside, err := e.reader.service.eraseSetAside(ctx, e.reader.actor, webhook.SetAsideFilter{TenantID: e.reader.tenantID, Tag: tag})
	erasure.Events += setAside
	if err != nil {
		return erasure, err
	}
	setAside, err = e.reader.service.eraseSetAsideByDerivedTag(ctx, e.reader.actor, e.reader.tenantID, tag)
	erasure.Events += setAside
	return erasure, err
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
	return e.audited(e.reader.service.store.EraseResponse(ctx, event, attemptID), "response.erased", "event", event.ID)
}
