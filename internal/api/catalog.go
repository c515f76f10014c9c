package api

import (
	"context"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type eventType struct {
	Name        string         `json:"name"`
	Description string         `json:"description"`
	Example     jsontext.Value `json:"example,omitzero"`
	Schema      jsontext.Value `json:"schema,omitzero"`
	Enforce     bool           `json:"enforce"`
	Deprecated  bool           `json:"deprecated"`
	CreatedAt   time.Time      `json:"createdAt"`
	UpdatedAt   time.Time      `json:"updatedAt"`
}

type eventTypeInput struct {
	Description patch[string]         `json:"description,omitzero"`
	Example     patch[jsontext.Value] `json:"example,omitzero" doc:"Typical data. A patch replaces it whole."`
	Schema      patch[jsontext.Value] `json:"schema,omitzero" doc:"A JSON Schema of the data that refers to nothing outside itself. A patch replaces it whole."`
	Enforce     patch[bool]           `json:"enforce,omitzero" doc:"Refuse a publish whose data does not fit the schema."`
	Deprecated  patch[bool]           `json:"deprecated,omitzero" doc:"Tell readers of the catalog to move away. Such events are still delivered."`
}

type newEventTypeInput struct {
	Name string `json:"name"`
	eventTypeInput
}

func (in *eventTypeInput) change() service.EventTypeChange {
	return service.EventTypeChange{
		Description: in.Description.change(), Example: rawChange(in.Example), Schema: rawChange(in.Schema),
		Enforce: in.Enforce.change(), Deprecated: in.Deprecated.change(),
	}
}

func rawChange(p patch[jsontext.Value]) service.Change[[]byte] {
	if p.Null {
		p.Value = nil
	}
	return convert(p, func(text jsontext.Value) []byte { return text })
}

func showEventType(e webhook.EventType) eventType {
	return eventType{
		Name: e.Name, Description: e.Description, Example: e.Example, Schema: e.Schema, Enforce: e.Enforce, Deprecated: e.Deprecated,
		CreatedAt: e.CreatedAt, UpdatedAt: e.UpdatedAt,
	}
}

func (s *server) addCatalogRoutes() {
	const (
		tag  = "Event types"
		path = root + "/event-types"
	)
	add(s, operation{id: "listEventTypes", method: http.MethodGet, path: path, tag: tag, summary: "List the catalog", query: paging},
		asCatalogReader, func(ctx context.Context, c service.Catalog, r *request, _ *none) (list[eventType], error) {
			page, err := c.EventTypes(ctx, r.page)
			return listOf(page, showEventType), err
		})
	add(s, operation{
		id: "exportCatalog", method: http.MethodGet, path: root + "/catalog/openapi.json", tag: tag, summary: "Get the catalog as the webhooks of an OpenAPI 3.1 document",
		query: []parameter{{"profile", "The profile whose requests are described; that of new endpoints unless set."}},
	}, asCatalogReader, func(ctx context.Context, c service.Catalog, r *request, _ *none) (jsontext.Value, error) {
		return c.OpenAPI(ctx, r.values["profile"])
	})
	add(s, operation{id: "createEventType", method: http.MethodPost, path: path, tag: tag, summary: "Add an event type", status: http.StatusCreated},
		asOperator, func(ctx context.Context, o service.Operator, _ *request, in *newEventTypeInput) (eventType, error) {
			saved, err := o.CreateEventType(ctx, in.Name, in.change())
			return showEventType(saved), err
		})
	add(s, operation{id: "getEventType", method: http.MethodGet, path: path + "/{name}", tag: tag, summary: "Get an event type"},
		asCatalogReader, func(ctx context.Context, c service.Catalog, r *request, _ *none) (eventType, error) {
			found, err := c.EventType(ctx, r.PathValue("name"))
			return showEventType(found), err
		})
	add(s, operation{id: "putEventType", method: http.MethodPut, path: path + "/{name}", tag: tag, summary: "Add or replace an event type", bodyOptional: true},
		asOperator, func(ctx context.Context, o service.Operator, r *request, in *eventTypeInput) (eventType, error) {
			saved, err := o.PutEventType(ctx, r.PathValue("name"), in.change())
			return showEventType(saved), err
		})
	add(s, operation{id: "updateEventType", method: http.MethodPatch, path: path + "/{name}", tag: tag, summary: "Change an event type with a JSON merge patch"},
		asOperator, func(ctx context.Context, o service.Operator, r *request, in *eventTypeInput) (eventType, error) {
			saved, err := o.UpdateEventType(ctx, r.PathValue("name"), in.change())
			return showEventType(saved), err
		})
	add(s, operation{id: "deleteEventType", method: http.MethodDelete, path: path + "/{name}", tag: tag, summary: "Remove an event type from the catalog"},
		asOperator, func(ctx context.Context, o service.Operator, r *request, _ *none) (none, error) {
			return none{}, o.DeleteEventType(ctx, r.PathValue("name"))
		})
}
