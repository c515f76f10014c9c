package service

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	longestKey = 256 // idempotency and ordering keys

	// MostTargets bounds an event's endpointIds.
	MostTargets = 1000
)

// Publication is an event to publish. Its Data must be one JSON value in UTF-8; the way in checks that as it parses.
type Publication = store.Publication

// Publish stores one event. When it returns without an error, the event is on disk.
func (p Publisher) Publish(ctx context.Context, publication Publication) (webhook.Receipt, error) {
	if err := p.check(&publication); err != nil {
		return webhook.Receipt{}, err
	}
	receipts, err := p.commit(ctx, []Publication{publication})
	if err != nil {
		return webhook.Receipt{}, err
	}
	return receipts[0], nil
}

// PublishBatch stores all of the events or none. An error that one of them caused names it.
func (p Publisher) PublishBatch(ctx context.Context, publications []Publication) ([]webhook.Receipt, error) {
	if len(publications) == 0 {
		return nil, webhook.Invalid("invalid_batch", "events", "events is empty; give at least one event")
	}
	if len(publications) > p.service.limits.BatchEvents {
		return nil, p.service.limits.BatchTooLarge()
	}
	for i := range publications {
		if err := p.check(&publications[i]); err != nil {
			return nil, blame(i, err)
		}
	}
	receipts, err := p.commit(ctx, publications)
	if repeat, ok := errors.AsType[*store.RepeatError](err); ok {
		return nil, blame(repeat.Index, repeat.Refusal)
	}
	return receipts, err
}

// blame words the refusal of one event for its batch as a whole.
func blame(index int, err error) error {
	cause, ok := errors.AsType[*webhook.Error](err)
	if !ok {
		return err
	}
	inBatch := *cause
	inBatch.Detail = fmt.Sprintf("events[%d]: %s; no event of the batch was stored", index, cause.Detail)
	inBatch.Field = strings.TrimSuffix(fmt.Sprintf("events[%d].%s", index, cause.Field), ".")
	return &inBatch
}

func (p Publisher) commit(ctx context.Context, publications []Publication) ([]webhook.Receipt, error) {
	if err := p.service.applyCatalog(ctx, publications); err != nil {
		return nil, err
	}
	receipts, err := p.service.publishTraced(ctx, publications)
	for i, receipt := range receipts {
		if receipt.BlockedBy != "" {
			p.service.blockedEvents.count(publications[i].Event.Type, receipt.BlockedBy)
		}
	}
	return receipts, err
}

// check refuses a publication or tidies it.
func (p Publisher) check(publication *Publication) (err error) {
	event, limits := &publication.Event, p.service.limits
	if err := permit(p.principal, webhook.PermissionPublish, event.TenantID); err != nil {
		return err
	}
	publication.Metered = true
	event.Type = strings.TrimSpace(event.Type)
	if err := webhook.CheckEventType("type", event.Type, limits.EventTypeLength); err != nil {
		return err
	}
	if len(event.Data) == 0 {
		return webhook.ErrMissingData
	}
	if len(event.Data) > limits.DataBytes {
		return limits.DataTooLarge()
	}
	if event.Alias != "" {
		if err := webhook.CheckAlias("eventId", event.Alias); err != nil {
			return err
		}
		event.ID = derivedID(eventPrefix, event.TenantID, event.Alias)
	}
	if event.ID != "" {
		if err := webhook.CheckID("id", event.ID); err != nil {
			return err
		}
	}
	if err := webhook.CheckOccurredAt(event.OccurredAt); err != nil {
		return err
	}
	event.OccurredAt = event.OccurredAt.UTC().Truncate(time.Microsecond)
	if !event.DeliverAt.IsZero() {
		if err := webhook.CheckDeliverAt(event.DeliverAt, time.Now()); err != nil {
			return err
		}
		event.DeliverAt = event.DeliverAt.UTC().Truncate(time.Microsecond)
	}
	if event.RetainData < 0 {
		return webhook.Invalid("invalid_value", "retainData", "retainData cannot be negative")
	}
	if event.RetainData > 0 {
		event.RetainData = max(event.RetainData, time.Microsecond)
	}
	if err := webhook.CheckLabel("orderingKey", event.OrderingKey, longestKey); err != nil {
		return err
	}
	if err := webhook.CheckLabel("idempotencyKey", publication.IdempotencyKey, longestKey); err != nil {
		return err
	}
	event.Channels, err = checkLabels("channels", event.Channels, limits)
	if err != nil {
		return err
	}
	event.Tags, err = checkLabels("tags", event.Tags, limits)
	if err != nil {
		return err
	}
	return checkTargets(event.EndpointIDs)
}

// checkLabels tidies a list of tags or of channels, and drops repeats.
func checkLabels(field string, given []string, limits webhook.Limits) ([]string, error) {
	if len(given) > limits.Labels {
		return nil, webhook.Invalid("limit_exceeded", field,
			"there can be at most %d %s (max-tags); this has %d", limits.Labels, field, len(given))
	}
	var labels []string
	noun := strings.TrimSuffix(field, "s")
	for _, label := range given {
		label = strings.TrimSpace(label)
		if label == "" {
			return nil, webhook.Invalid("invalid_text", field, "a %s cannot be empty; remove it", noun)
		}
		if length := utf8.RuneCountInString(label); length > limits.LabelLength {
			return nil, webhook.Invalid("limit_exceeded", field,
				"a %s can have at most %d characters (max-tag-length); one has %d", noun, limits.LabelLength, length)
		}
		if err := webhook.CheckLabel(field, label, limits.LabelLength); err != nil {
			return nil, err
		}
		if !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	return labels, nil
}

func checkTargets(ids []string) error {
	// An empty list is more likely a search that found nobody than a wish to reach everybody.
	if ids != nil && len(ids) == 0 || len(ids) > MostTargets {
		return webhook.Invalid("invalid_value", "endpointIds",
			"endpointIds must name 1 to %d endpoints; leave it out to reach all that match", MostTargets)
	}
	for _, id := range ids {
		if err := webhook.CheckID("endpointIds", id); err != nil {
			return err
		}
	}
	return nil
}

// blockedEvents counts blocked publishes by type since start-up, and logs the first of each.
type blockedEvents struct {
	log    *slog.Logger
	mu     sync.Mutex
	counts map[string]int64
}

func (b *blockedEvents) count(eventType, prefix string) {
	const mostTypes = 1000
	b.mu.Lock()
	defer b.mu.Unlock()
	if _, known := b.counts[eventType]; !known && len(b.counts) >= mostTypes {
		eventType = prefix + "*"
	}
	b.counts[eventType]++
	if b.counts[eventType] == 1 {
		b.log.Warn("an event of a blocked type was published; such events are never delivered", "type", eventType, "prefix", prefix)
	}
}

// BlockedEvents returns how many events of each blocked type this node has been given since it started.
func (s *Service) BlockedEvents() map[string]int64 {
	s.blockedEvents.mu.Lock()
	defer s.blockedEvents.mu.Unlock()
	return maps.Clone(s.blockedEvents.counts)
}
