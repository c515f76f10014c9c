package svix

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

type eventTypeIn struct {
	Name        string                           `json:"name"`
	Description field[string]                    `json:"description"`
	Archived    field[bool]                      `json:"archived"`
	Deprecated  field[bool]                      `json:"deprecated"`
	FeatureFlag field[string]                    `json:"featureFlag"`
	GroupName   field[string]                    `json:"groupName"`
	Schemas     field[map[string]jsontext.Value] `json:"schemas"`

	FeatureFlags field[[]string] `json:"featureFlags"` // the newer SDKs' form
}

func (in *eventTypeIn) change(whole bool) (c service.EventTypeChange, err error) {
	if flags := in.FeatureFlags; len(flags.Value) > 1 {
		return c,
			webhook.Invalid("limit_exceeded", "featureFlags", "an event type can have one feature flag; this has %d", len(flags.Value))
	} else if len(flags.Value) == 1 {
		in.FeatureFlag = field[string](given(flags.Value[0]))
	} else if flags.Given {
		in.FeatureFlag.Given = true
	}
	c = service.EventTypeChange{
		Description: in.Description.change(whole), Archived: in.Archived.change(whole), Deprecated: in.Deprecated.change(whole),
		FeatureFlag: in.FeatureFlag.change(whole), GroupName: in.GroupName.change(whole),
		Schema: service.Change[[]byte]{Given: whole || in.Schemas.Given},
	}
	latest := -1
	for name, schema := range in.Schemas.Value {
		version, err := strconv.Atoi(name)
		if err != nil || version < 0 {
			return c, webhook.Invalid("invalid_value", "schemas",
				`the names in schemas must be version numbers such as "1", not %s`, webhook.Quote(name))
		}
		if err := catalog.CheckSchema(schema); err != nil {
			return c, err
		}
		if version > latest {
			latest, c.Schema.Value = version, schema
		}
	}
	if latest >= 0 {
		c.SchemaVersions, err = json.Marshal(in.Schemas.Value, json.Deterministic(true))
	}
	return c, err
}

type eventType struct {
	Name         string         `json:"name"`
	Description  string         `json:"description"`
	Archived     bool           `json:"archived"`
	Deprecated   bool           `json:"deprecated"`
	FeatureFlag  *string        `json:"featureFlag"`
	FeatureFlags *[]string      `json:"featureFlags"`
	GroupName    *string        `json:"groupName"`
	Schemas      jsontext.Value `json:"schemas"`
	CreatedAt    time.Time      `json:"createdAt"`
	UpdatedAt    time.Time      `json:"updatedAt"`
}

func showEventType(e webhook.EventType) eventType {
	shown := eventType{
		Name: e.Name, Description: e.Description, Archived: e.Archived, Deprecated: e.Deprecated, FeatureFlag: wire.OrNil(e.FeatureFlag),
		GroupName: wire.OrNil(e.GroupName), CreatedAt: e.CreatedAt, UpdatedAt: e.UpdatedAt,
	}
	if e.FeatureFlag != "" {
		shown.FeatureFlags = &[]string{e.FeatureFlag}
	}
	if len(e.SchemaVersions) > 0 {
		shown.Schemas = e.SchemaVersions
	} else if len(e.Schema) > 0 {
		shown.Schemas = jsontext.Value(`{"1":` + string(e.Schema) + `}`)
	}
	return shown
}

// exampleOf chooses among the entry's own example and then its schema's. With none at all, the first is {}.
func exampleOf(entry webhook.EventType, index int) ([]byte, error) {
	var schema struct {
		Examples []jsontext.Value `json:"examples"`
	}
	_ = json.Unmarshal(entry.Schema, &schema) // no schema, or a boolean one, has no examples
	examples := schema.Examples
	if entry.Example != nil {
		examples = append([]jsontext.Value{entry.Example}, examples...)
	} else if len(examples) == 0 {
		examples = []jsontext.Value{jsontext.Value(`{}`)}
	}
	if index < 0 || index >= len(examples) {
		return nil,
			webhook.Invalid("invalid_value", "exampleIndex", "exampleIndex must be from 0 to %d for this event type", len(examples)-1)
	}
	return examples[index], nil
}

func (s *server) addEventTypeRoutes() {
	add(s, "GET /event-type", http.StatusOK, asCatalogReader, listEventTypes)
	add(s, "POST /event-type", http.StatusCreated, asOperator, repeatable(createEventType))
	// Not every SDK escapes a slash in a name.
	for _, path := range []string{"/event-type/{name}", "/event-type/{name}/{rest...}"} {
		add(s, "GET "+path, http.StatusOK, asCatalogReader, getEventType)
		add(s, "PUT "+path, http.StatusOK, asOperator, putEventType)
		add(s, "PATCH "+path, http.StatusOK, asOperator, patchEventType)
		add(s, "DELETE "+path, http.StatusNoContent, asOperator, deleteEventType)
	}
}

func (c *call) eventTypeName() string {
	if rest := c.PathValue("rest"); rest != "" {
		return c.PathValue("name") + "/" + rest
	}
	return c.PathValue("name")
}

func createEventType(ctx context.Context, o service.Operator, _ *call, in *eventTypeIn) (eventType, error) {
	return saveEventType(ctx, o, in.Name, in, true, func(stored *webhook.EventType, exists bool) error {
		if exists && !stored.Archived {
			return webhook.Errorf(webhook.KindConflict, "event_type_exists",
				"the event type %s exists; change it with PUT or PATCH", webhook.Quote(in.Name))
		}
		return nil
	})
}

func getEventType(ctx context.Context, types service.Catalog, c *call, _ *none) (eventType, error) {
	entry, err := types.EventType(ctx, c.eventTypeName())
	return showEventType(entry), err
}

func putEventType(ctx context.Context, o service.Operator, c *call, in *eventTypeIn) (eventType, error) {
	return saveEventType(ctx, o, c.eventTypeName(), in, true, func(_ *webhook.EventType, exists bool) error {
		if !exists {
			c.status = http.StatusCreated
		}
		return nil
	})
}

func patchEventType(ctx context.Context, o service.Operator, c *call, in *eventTypeIn) (eventType, error) {
	return saveEventType(ctx, o, c.eventTypeName(), in, false, mustExist)
}

func mustExist(stored *webhook.EventType, exists bool) error {
	if !exists {
		return webhook.NotFound("event type", stored.Name)
	}
	return nil
}

func saveEventType(ctx context.Context, o service.Operator, name string, in *eventTypeIn, whole bool,
	allow func(*webhook.EventType, bool) error,
) (eventType, error) {
	change, err := in.change(whole)
	if err != nil {
		return eventType{}, err
	}
	entry, err := o.SaveEventType(ctx, name, change, allow)
	return showEventType(entry), err
}

func listEventTypes(ctx context.Context, types service.Catalog, c *call, _ *none) (list[eventType], error) {
	q := c.query()
	withArchived, withSchemas := q.flag("include_archived", false), q.flag("with_content", false)
	return page(q, ascending, func(request service.PageRequest) (service.Page[webhook.EventType], error) {
		return types.EventTypesByName(ctx, withArchived, request)
	}, func(entry webhook.EventType) eventType {
		if !withSchemas {
			entry.Schema, entry.SchemaVersions = nil, nil
		}
		return showEventType(entry)
	})
}

func deleteEventType(ctx context.Context, o service.Operator, c *call, _ *none) (none, error) {
	q := c.query()
	if expunge := q.flag("expunge", false); q.err != nil {
		return none{}, q.err
	} else if expunge {
		return none{}, o.DeleteEventType(ctx, c.eventTypeName())
	}
	_, err := o.SaveEventType(ctx, c.eventTypeName(), service.EventTypeChange{Archived: given(true)}, mustExist)
	return none{}, err
}
