package service

import (
	"cmp"
	"context"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// EventTypeChange is the fields of an entry of the catalog, or a merge patch of one.
type EventTypeChange struct {
	Description Change[string]
	Example     Change[[]byte] // JSON, replaced whole
	Schema      Change[[]byte] // a JSON Schema, replaced whole
	Enforce     Change[bool]
	Deprecated  Change[bool]
	Tags        Change[map[string]string] // replaced whole

	Archived       Change[bool]
	FeatureFlag    Change[string]
	GroupName      Change[string]
	SchemaVersions []byte // unless nil, replaces them all; Schema replaces the latest

	allow func(stored *webhook.EventType, exists bool) error
}

// EventType returns an entry.
func (c Catalog) EventType(ctx context.Context, name string) (webhook.EventType, error) {
	entry, err := c.service.store.EventType(ctx, name)
	if err == nil && !c.caller.HasFeature(entry.FeatureFlag) {
		return webhook.EventType{}, webhook.NotFound("event type", name)
	}
	return entry, err
}

// EventTypes lists the catalog.
func (c Catalog) EventTypes(ctx context.Context, page PageRequest) (Page[webhook.EventType], error) {
	return c.service.store.EventTypesWith(ctx, c.features(), sized(page))
}

// OpenAPI returns the catalog as the webhooks of an OpenAPI 3.1 document. Its requests are those of the named profile,
// or of new endpoints' if the name is empty.
func (c Catalog) OpenAPI(ctx context.Context, profileName string) ([]byte, error) {
	format, err := c.service.profile(cmp.Or(strings.TrimSpace(profileName), c.service.defaultProfile))
	if err != nil {
		return nil, err
	}
	var entries []webhook.EventType
	request := PageRequest{Limit: LargestPageSize}
	for {
		page, err := c.EventTypes(ctx, request)
		if err != nil {
			return nil, err
		}
		for _, entry := range page.Items {
			if c.service.blocked.Blocks(entry.Name) == "" {
				entries = append(entries, entry)
			}
		}
		if page.Next == "" {
			return catalog.OpenAPI(entries, format)
		}
		request.Cursor = page.Next
	}
}

// CreateEventType adds an entry that does not exist yet.
func (o Operator) CreateEventType(ctx context.Context, name string, fields EventTypeChange) (webhook.EventType, error) {
	return o.saveEventType(ctx, name, fields, func(exists bool) error {
		if exists {
			return webhook.Errorf(webhook.KindConflict, "event_type_exists", "the catalog already has %s; change it with PUT or PATCH",
				webhook.Quote(name))
		}
		return nil
	})
}

// PutEventType adds or replaces an entry.
func (o Operator) PutEventType(ctx context.Context, name string, fields EventTypeChange) (webhook.EventType, error) {
	fields.Description.Given, fields.Example.Given, fields.Schema.Given = true, true, true
	fields.Enforce.Given, fields.Deprecated.Given, fields.Tags.Given = true, true, true
	return o.saveEventType(ctx, name, fields, func(bool) error { return nil })
}

// UpdateEventType applies a merge patch to an entry.
func (o Operator) UpdateEventType(ctx context.Context, name string, patch EventTypeChange) (webhook.EventType, error) {
	return o.saveEventType(ctx, name, patch, func(exists bool) error {
		if !exists {
			return webhook.NotFound("event type", name)
		}
		return nil
	})
}

func (o Operator) saveEventType(
	ctx context.Context, name string, c EventTypeChange, allow func(exists bool) error,
) (none webhook.EventType, err error) {
	s := o.service
	name = strings.TrimSpace(name)
	if err := webhook.CheckEventType("name", name, s.limits.EventTypeLength); err != nil {
		return none, err
	}
	if err := s.blocked.Refuse("name", name); err != nil {
		return none, err
	}
	if err := webhook.CheckText("description", c.Description.Value, webhook.LongestDescription); err != nil {
		return none, err
	}
	if err := webhook.CheckAlias("featureFlag", c.FeatureFlag.Value); err != nil {
		return none, err
	}
	if err := webhook.CheckLabel("groupName", c.GroupName.Value, longestName); err != nil {
		return none, err
	}
	c.Tags.Value, err = catalog.CheckTags(c.Tags.Value, s.limits)
	if err != nil {
		return none, err
	}
	if c.Example.Value != nil {
		if err := catalog.CheckJSON("example", c.Example.Value); err != nil {
			return none, err
		}
	}
	if c.Schema.Value != nil {
		if err := catalog.CheckSchema(c.Schema.Value); err != nil {
			return none, err
		}
	}
	return s.store.SaveEventType(ctx, name, func(entry *webhook.EventType, exists bool) error {
		if c.allow != nil {
			if err := c.allow(entry, exists); err != nil {
				return err
			}
		}
		c.Description.ApplyTo(&entry.Description)
		c.Example.ApplyTo(&entry.Example)
		c.Schema.ApplyTo(&entry.Schema)
		if c.SchemaVersions != nil {
			entry.SchemaVersions = c.SchemaVersions
		}
		if c.Schema.Given {
			versions, err := catalog.WithLatestVersion(entry.SchemaVersions, entry.Schema)
			if err != nil {
				return err
			}
			entry.SchemaVersions = versions
		}
		c.Tags.ApplyTo(&entry.Tags)
		c.Archived.ApplyTo(&entry.Archived)
		c.FeatureFlag.ApplyTo(&entry.FeatureFlag)
		c.GroupName.ApplyTo(&entry.GroupName)
		c.Enforce.ApplyTo(&entry.Enforce)
		c.Deprecated.ApplyTo(&entry.Deprecated)
		if err := allow(exists); err != nil || !entry.Enforce {
			return err
		}
		return catalog.CheckEnforceable(ctx, entry)
	})
}

// DeleteEventType removes an entry.
func (o Operator) DeleteEventType(ctx context.Context, name string) error {
	return o.service.store.DeleteEventType(ctx, name)
}
