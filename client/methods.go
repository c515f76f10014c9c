// Code generated from the OpenAPI document by `go test ./internal/clientgen -update`. DO NOT EDIT.

package client

import (
	"context"
	"encoding/json"
	"iter"
	"time"
)

// ListAPIKeysParams are the parameters of [Client.ListAPIKeys].
type ListAPIKeysParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListAPIKeys calls GET /api/v1/api-keys.
//
// List API keys. Needs the permission `operator`.
func (c *Client) ListAPIKeys(ctx context.Context, params *ListAPIKeysParams) iter.Seq2[APIKey, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]APIKey, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListAPIKeysPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListAPIKeysPage returns one page of [Client.ListAPIKeys].
func (c *Client) ListAPIKeysPage(ctx context.Context, params *ListAPIKeysParams) (APIKeyList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[APIKeyList](ctx, c, request{
		method: "GET", path: "/api-keys", query: query, repeatable: true,
	})
}

// CreateAPIKey calls POST /api/v1/api-keys.
//
// Create an API key. Needs the permission `operator`.
func (c *Client) CreateAPIKey(ctx context.Context, input APIKeyInput) (CreatedAPIKey, error) {
	return call[CreatedAPIKey](ctx, c, request{
		method: "POST", path: "/api-keys", body: input,
	})
}

// RevokeAPIKey calls DELETE /api/v1/api-keys/{id}.
//
// Revoke an API key. Needs the permission `operator`.
func (c *Client) RevokeAPIKey(ctx context.Context, id string) error {
	return send(ctx, c, request{
		method: "DELETE", path: "/api-keys/%s", ids: []string{id},
	})
}

// GetAPIKey calls GET /api/v1/api-keys/{id}.
//
// Get an API key. Needs the permission `operator`.
func (c *Client) GetAPIKey(ctx context.Context, id string) (APIKey, error) {
	return call[APIKey](ctx, c, request{
		method: "GET", path: "/api-keys/%s", ids: []string{id}, repeatable: true,
	})
}

// ListAllAuditRecordsParams are the parameters of [Client.ListAllAuditRecords].
type ListAllAuditRecordsParams struct {
	// Only this tenant.
	TenantID *string
	// An action such as endpoint.updated, or its part before the dot.
	Action string
	// An actor such as key:ID, or a part of one between colons, such as a user's name or mail address.
	Actor string
	// The id of what was changed.
	Target string
	// Only records about this endpoint.
	EndpointID string
	// Only records from this RFC 3339 time on.
	Since time.Time
	// Only records from before this RFC 3339 time.
	Until time.Time
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListAllAuditRecords calls GET /api/v1/audit.
//
// List who changed what, in every tenant and in the deployment. Needs the permission `operator` or `support`.
func (c *Client) ListAllAuditRecords(ctx context.Context, params *ListAllAuditRecordsParams) iter.Seq2[AuditRecord, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]AuditRecord, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListAllAuditRecordsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListAllAuditRecordsPage returns one page of [Client.ListAllAuditRecords].
func (c *Client) ListAllAuditRecordsPage(ctx context.Context, params *ListAllAuditRecordsParams) (AuditRecordList, error) {
	given := orZero(params)
	query := parameters{}
	query.setStringPointer("tenantId", given.TenantID)
	query.setString("action", given.Action)
	query.setString("actor", given.Actor)
	query.setString("target", given.Target)
	query.setString("endpointId", given.EndpointID)
	query.setTime("since", given.Since)
	query.setTime("until", given.Until)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[AuditRecordList](ctx, c, request{
		method: "GET", path: "/audit", query: query, repeatable: true,
	})
}

// GetBacklog calls GET /api/v1/backlog.
//
// Get the backlog of the whole deployment. Needs the permission `operator` or `support`.
func (c *Client) GetBacklog(ctx context.Context) (Backlog, error) {
	return call[Backlog](ctx, c, request{
		method: "GET", path: "/backlog", repeatable: true,
	})
}

// ExportCatalogParams are the parameters of [Client.ExportCatalog].
type ExportCatalogParams struct {
	// The profile whose requests are described; that of new endpoints unless set.
	Profile string
}

// ExportCatalog calls GET /api/v1/catalog/openapi.json.
//
// Get the catalog as the webhooks of an OpenAPI 3.1 document. Needs the permission `webhooks:read`.
func (c *Client) ExportCatalog(ctx context.Context, params *ExportCatalogParams) (json.RawMessage, error) {
	given := orZero(params)
	query := parameters{}
	query.setString("profile", given.Profile)
	return call[json.RawMessage](ctx, c, request{
		method: "GET", path: "/catalog/openapi.json", query: query, repeatable: true,
	})
}

// ListAllDeliveriesParams are the parameters of [Client.ListAllDeliveries].
type ListAllDeliveriesParams struct {
	// Only this tenant.
	TenantID *string
	// pending, succeeded, failed or canceled; or scheduled, for the pending ones that wait for their deliverAt.
	Status string
	// Only deliveries to this endpoint.
	EndpointID string
	// Only deliveries of this event.
	EventID string
	// An event type, or a family such as order.*.
	Type string
	// One of the event's tags.
	Tag string
	// Only events that Ulak accepted at or after this RFC 3339 time.
	Since time.Time
	// Only events that Ulak accepted before this RFC 3339 time.
	Until time.Time
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListAllDeliveries calls GET /api/v1/deliveries.
//
// List deliveries across tenants. Needs the permission `operator` or `support`.
func (c *Client) ListAllDeliveries(ctx context.Context, params *ListAllDeliveriesParams) iter.Seq2[Delivery, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Delivery, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListAllDeliveriesPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListAllDeliveriesPage returns one page of [Client.ListAllDeliveries].
func (c *Client) ListAllDeliveriesPage(ctx context.Context, params *ListAllDeliveriesParams) (DeliveryList, error) {
	given := orZero(params)
	query := parameters{}
	query.setStringPointer("tenantId", given.TenantID)
	query.setString("status", given.Status)
	query.setString("endpointId", given.EndpointID)
	query.setString("eventId", given.EventID)
	query.setString("type", given.Type)
	query.setString("tag", given.Tag)
	query.setTime("since", given.Since)
	query.setTime("until", given.Until)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[DeliveryList](ctx, c, request{
		method: "GET", path: "/deliveries", query: query, repeatable: true,
	})
}

// ListDestinationKinds calls GET /api/v1/destination-kinds.
//
// List the kinds of endpoint that are turned on beside push and pull. Needs the permission `webhooks:read`.
func (c *Client) ListDestinationKinds(ctx context.Context) (DestinationKindList, error) {
	return call[DestinationKindList](ctx, c, request{
		method: "GET", path: "/destination-kinds", repeatable: true,
	})
}

// ListAllEndpointsParams are the parameters of [Client.ListAllEndpoints].
type ListAllEndpointsParams struct {
	// Only this tenant.
	TenantID *string
	// active, paused or disabled.
	Status string
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// Text in the URL, the id or the description, in any letter case.
	Q string
}

// ListAllEndpoints calls GET /api/v1/endpoints.
//
// List endpoints across tenants. Needs the permission `operator` or `support`.
func (c *Client) ListAllEndpoints(ctx context.Context, params *ListAllEndpointsParams) iter.Seq2[Endpoint, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Endpoint, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListAllEndpointsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListAllEndpointsPage returns one page of [Client.ListAllEndpoints].
func (c *Client) ListAllEndpointsPage(ctx context.Context, params *ListAllEndpointsParams) (EndpointList, error) {
	given := orZero(params)
	query := parameters{}
	query.setStringPointer("tenantId", given.TenantID)
	query.setString("status", given.Status)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setString("q", given.Q)
	return call[EndpointList](ctx, c, request{
		method: "GET", path: "/endpoints", query: query, repeatable: true,
	})
}

// ListEventTypesParams are the parameters of [Client.ListEventTypes].
type ListEventTypesParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListEventTypes calls GET /api/v1/event-types.
//
// List the catalog. Needs the permission `webhooks:read`.
func (c *Client) ListEventTypes(ctx context.Context, params *ListEventTypesParams) iter.Seq2[EventType, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]EventType, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListEventTypesPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListEventTypesPage returns one page of [Client.ListEventTypes].
func (c *Client) ListEventTypesPage(ctx context.Context, params *ListEventTypesParams) (EventTypeList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[EventTypeList](ctx, c, request{
		method: "GET", path: "/event-types", query: query, repeatable: true,
	})
}

// CreateEventType calls POST /api/v1/event-types.
//
// Add an event type. Needs the permission `operator`.
func (c *Client) CreateEventType(ctx context.Context, input NewEventTypeInput) (EventType, error) {
	return call[EventType](ctx, c, request{
		method: "POST", path: "/event-types", body: input,
	})
}

// DeleteEventType calls DELETE /api/v1/event-types/{name}.
//
// Remove an event type from the catalog. Needs the permission `operator`.
func (c *Client) DeleteEventType(ctx context.Context, name string) error {
	return send(ctx, c, request{
		method: "DELETE", path: "/event-types/%s", ids: []string{name},
	})
}

// GetEventType calls GET /api/v1/event-types/{name}.
//
// Get an event type. Needs the permission `webhooks:read`.
func (c *Client) GetEventType(ctx context.Context, name string) (EventType, error) {
	return call[EventType](ctx, c, request{
		method: "GET", path: "/event-types/%s", ids: []string{name}, repeatable: true,
	})
}

// UpdateEventType calls PATCH /api/v1/event-types/{name}.
//
// Change an event type with a JSON merge patch. Needs the permission `operator`.
func (c *Client) UpdateEventType(ctx context.Context, name string, input EventTypeInput) (EventType, error) {
	return call[EventType](ctx, c, request{
		method: "PATCH", path: "/event-types/%s", ids: []string{name}, body: input,
	})
}

// PutEventType calls PUT /api/v1/event-types/{name}.
//
// Add or replace an event type. Needs the permission `operator`.
func (c *Client) PutEventType(ctx context.Context, name string, input EventTypeInput) (EventType, error) {
	return call[EventType](ctx, c, request{
		method: "PUT", path: "/event-types/%s", ids: []string{name}, body: input, repeatable: true,
	})
}

// ListAllEventsParams are the parameters of [Client.ListAllEvents].
type ListAllEventsParams struct {
	// Only this tenant.
	TenantID *string
	// An event type, or a family such as order.*.
	Type string
	// One of the event's tags.
	Tag string
	// Only events that Ulak accepted at or after this RFC 3339 time.
	Since time.Time
	// Only events that Ulak accepted before this RFC 3339 time.
	Until time.Time
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// An event's or a delivery's id, an idempotency key, a tag or its part after the colon, or text in the data, in any letter case. Exact hits come first. A page may be short or empty: go on until nextCursor is null.
	Q string
	// true for only the events that wait for their deliverAt, false for only the others.
	Scheduled *bool
}

// ListAllEvents calls GET /api/v1/events.
//
// List or search events across tenants, without their data. Needs the permission `operator` or `support`.
func (c *Client) ListAllEvents(ctx context.Context, params *ListAllEventsParams) iter.Seq2[Event, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Event, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListAllEventsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListAllEventsPage returns one page of [Client.ListAllEvents].
func (c *Client) ListAllEventsPage(ctx context.Context, params *ListAllEventsParams) (EventList, error) {
	given := orZero(params)
	query := parameters{}
	query.setStringPointer("tenantId", given.TenantID)
	query.setString("type", given.Type)
	query.setString("tag", given.Tag)
	query.setTime("since", given.Since)
	query.setTime("until", given.Until)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setString("q", given.Q)
	query.setBoolPointer("scheduled", given.Scheduled)
	return call[EventList](ctx, c, request{
		method: "GET", path: "/events", query: query, repeatable: true,
	})
}

// ExportContactsParams are the parameters of [Client.ExportContacts].
type ExportContactsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// Only this tenant.
	TenantID *string
}

// ExportContacts calls GET /api/v1/export/contacts.
//
// List contacts as records. Needs the permission `operator` or `support`.
func (c *Client) ExportContacts(ctx context.Context, params *ExportContactsParams) iter.Seq2[ContactRecord, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]ContactRecord, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ExportContactsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ExportContactsPage returns one page of [Client.ExportContacts].
func (c *Client) ExportContactsPage(ctx context.Context, params *ExportContactsParams) (ContactRecordList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setStringPointer("tenantId", given.TenantID)
	return call[ContactRecordList](ctx, c, request{
		method: "GET", path: "/export/contacts", query: query, repeatable: true,
	})
}

// ExportEndpointsParams are the parameters of [Client.ExportEndpoints].
type ExportEndpointsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// Only this tenant.
	TenantID *string
	// true adds secrets, headers, tls, oauth2 and credentials, and needs the operator.
	Secrets *bool
}

// ExportEndpoints calls GET /api/v1/export/endpoints.
//
// List endpoints as records. Needs the permission `operator` or `support`.
func (c *Client) ExportEndpoints(ctx context.Context, params *ExportEndpointsParams) iter.Seq2[EndpointRecord, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]EndpointRecord, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ExportEndpointsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ExportEndpointsPage returns one page of [Client.ExportEndpoints].
func (c *Client) ExportEndpointsPage(ctx context.Context, params *ExportEndpointsParams) (EndpointRecordList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setStringPointer("tenantId", given.TenantID)
	query.setBoolPointer("secrets", given.Secrets)
	return call[EndpointRecordList](ctx, c, request{
		method: "GET", path: "/export/endpoints", query: query, repeatable: true,
	})
}

// ExportEventTypesParams are the parameters of [Client.ExportEventTypes].
type ExportEventTypesParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ExportEventTypes calls GET /api/v1/export/event-types.
//
// List the catalog as records. Needs the permission `operator` or `support`.
func (c *Client) ExportEventTypes(ctx context.Context, params *ExportEventTypesParams) iter.Seq2[EventTypeRecord, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]EventTypeRecord, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ExportEventTypesPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ExportEventTypesPage returns one page of [Client.ExportEventTypes].
func (c *Client) ExportEventTypesPage(ctx context.Context, params *ExportEventTypesParams) (EventTypeRecordList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[EventTypeRecordList](ctx, c, request{
		method: "GET", path: "/export/event-types", query: query, repeatable: true,
	})
}

// ExportTenantsParams are the parameters of [Client.ExportTenants].
type ExportTenantsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// Only this tenant.
	TenantID *string
}

// ExportTenants calls GET /api/v1/export/tenants.
//
// List tenants as records. Needs the permission `operator` or `support`.
func (c *Client) ExportTenants(ctx context.Context, params *ExportTenantsParams) iter.Seq2[TenantRecord, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]TenantRecord, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ExportTenantsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ExportTenantsPage returns one page of [Client.ExportTenants].
func (c *Client) ExportTenantsPage(ctx context.Context, params *ExportTenantsParams) (TenantRecordList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setStringPointer("tenantId", given.TenantID)
	return call[TenantRecordList](ctx, c, request{
		method: "GET", path: "/export/tenants", query: query, repeatable: true,
	})
}

// ListFailingEndpointsParams are the parameters of [Client.ListFailingEndpoints].
type ListFailingEndpointsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListFailingEndpoints calls GET /api/v1/failing-endpoints.
//
// List every tenant's endpoints whose last attempt failed. Needs the permission `operator` or `support`.
func (c *Client) ListFailingEndpoints(ctx context.Context, params *ListFailingEndpointsParams) iter.Seq2[Endpoint, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Endpoint, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListFailingEndpointsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListFailingEndpointsPage returns one page of [Client.ListFailingEndpoints].
func (c *Client) ListFailingEndpointsPage(ctx context.Context, params *ListFailingEndpointsParams) (EndpointList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[EndpointList](ctx, c, request{
		method: "GET", path: "/failing-endpoints", query: query, repeatable: true,
	})
}

// ImportRecords calls POST /api/v1/import.
//
// Import tenants, endpoints, event types and contacts. Needs the permission `operator`.
func (c *Client) ImportRecords(ctx context.Context, input ImportInput) (ImportReport, error) {
	return call[ImportReport](ctx, c, request{
		method: "POST", path: "/import", body: input, slow: true,
	})
}

// ListIncidentsParams are the parameters of [Client.ListIncidents].
type ListIncidentsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListIncidents calls GET /api/v1/incidents.
//
// List failing endpoints by host and cause, the largest group first. Needs the permission `operator` or `support`.
func (c *Client) ListIncidents(ctx context.Context, params *ListIncidentsParams) iter.Seq2[Incident, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Incident, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListIncidentsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListIncidentsPage returns one page of [Client.ListIncidents].
func (c *Client) ListIncidentsPage(ctx context.Context, params *ListIncidentsParams) (IncidentList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[IncidentList](ctx, c, request{
		method: "GET", path: "/incidents", query: query, repeatable: true,
	})
}

// ListSetAsideRowsParams are the parameters of [Client.ListSetAsideRows].
type ListSetAsideRowsParams struct {
	// Only this tenant.
	TenantID *string
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListSetAsideRows calls GET /api/v1/outbox/set-aside.
//
// List what outboxes and brokers gave that could not become events. Needs the permission `operator` or `support`.
func (c *Client) ListSetAsideRows(ctx context.Context, params *ListSetAsideRowsParams) iter.Seq2[SetAsideRow, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]SetAsideRow, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListSetAsideRowsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListSetAsideRowsPage returns one page of [Client.ListSetAsideRows].
func (c *Client) ListSetAsideRowsPage(ctx context.Context, params *ListSetAsideRowsParams) (SetAsideRowList, error) {
	given := orZero(params)
	query := parameters{}
	query.setStringPointer("tenantId", given.TenantID)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[SetAsideRowList](ctx, c, request{
		method: "GET", path: "/outbox/set-aside", query: query, repeatable: true,
	})
}

// DeleteSetAsideRow calls DELETE /api/v1/outbox/set-aside/{id}.
//
// Delete a row that was set aside. Needs the permission `operator`.
func (c *Client) DeleteSetAsideRow(ctx context.Context, id string) error {
	return send(ctx, c, request{
		method: "DELETE", path: "/outbox/set-aside/%s", ids: []string{id},
	})
}

// GetSetAsideRow calls GET /api/v1/outbox/set-aside/{id}.
//
// Get a row that was set aside, with its data. Needs the permission `operator` or `support`.
func (c *Client) GetSetAsideRow(ctx context.Context, id string) (SetAsideRow, error) {
	return call[SetAsideRow](ctx, c, request{
		method: "GET", path: "/outbox/set-aside/%s", ids: []string{id}, repeatable: true,
	})
}

// RetrySetAsideRow calls POST /api/v1/outbox/set-aside/{id}/retry.
//
// Offer a row again; if it is refused, it is set aside again. Needs the permission `operator`.
func (c *Client) RetrySetAsideRow(ctx context.Context, id string) (SetAsideRow, error) {
	return call[SetAsideRow](ctx, c, request{
		method: "POST", path: "/outbox/set-aside/%s/retry", ids: []string{id},
	})
}

// Rekey calls POST /api/v1/rekey.
//
// Seal every secret with a new encryption key. Needs the permission `operator`.
func (c *Client) Rekey(ctx context.Context, input RekeyForm) (Rekeying, error) {
	return call[Rekeying](ctx, c, request{
		method: "POST", path: "/rekey", body: input, slow: true,
	})
}

// ListAllReplaysParams are the parameters of [Client.ListAllReplays].
type ListAllReplaysParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListAllReplays calls GET /api/v1/replays.
//
// List all replays. Needs the permission `operator` or `support`.
func (c *Client) ListAllReplays(ctx context.Context, params *ListAllReplaysParams) iter.Seq2[Replay, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Replay, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListAllReplaysPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListAllReplaysPage returns one page of [Client.ListAllReplays].
func (c *Client) ListAllReplaysPage(ctx context.Context, params *ListAllReplaysParams) (ReplayList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[ReplayList](ctx, c, request{
		method: "GET", path: "/replays", query: query, repeatable: true,
	})
}

// CreateReplayAcrossTenants calls POST /api/v1/replays.
//
// Replay across tenants. Needs the permission `operator`.
func (c *Client) CreateReplayAcrossTenants(ctx context.Context, input OperatorReplayInput) (Replay, error) {
	return call[Replay](ctx, c, request{
		method: "POST", path: "/replays", body: input, slow: true,
	})
}

// CreateReplayAcrossTenantsDryRun says what [Client.CreateReplayAcrossTenants] would do, and changes nothing.
func (c *Client) CreateReplayAcrossTenantsDryRun(ctx context.Context, input OperatorReplayInput) (ReplayCount, error) {
	return call[ReplayCount](ctx, c, request{
		method: "POST", path: "/replays", body: struct {
			OperatorReplayInput
			DryRun bool `json:"dryRun"`
		}{input, true}, slow: true,
	})
}

// CancelAnyReplay calls DELETE /api/v1/replays/{id}.
//
// Stop any replay, and take back what it has not sent. Needs the permission `operator`.
func (c *Client) CancelAnyReplay(ctx context.Context, id string) error {
	return send(ctx, c, request{
		method: "DELETE", path: "/replays/%s", ids: []string{id},
	})
}

// GetAnyReplay calls GET /api/v1/replays/{id}.
//
// Get any replay's progress. Needs the permission `operator` or `support`.
func (c *Client) GetAnyReplay(ctx context.Context, id string) (Replay, error) {
	return call[Replay](ctx, c, request{
		method: "GET", path: "/replays/%s", ids: []string{id}, repeatable: true,
	})
}

// ListTenantsParams are the parameters of [Client.ListTenants].
type ListTenantsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// Only those with this text in their id or name, in any letter case.
	Q string
}

// ListTenants calls GET /api/v1/tenants.
//
// List tenants. Needs the permission `operator` or `support`.
func (c *Client) ListTenants(ctx context.Context, params *ListTenantsParams) iter.Seq2[Tenant, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Tenant, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := c.ListTenantsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListTenantsPage returns one page of [Client.ListTenants].
func (c *Client) ListTenantsPage(ctx context.Context, params *ListTenantsParams) (TenantList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setString("q", given.Q)
	return call[TenantList](ctx, c, request{
		method: "GET", path: "/tenants", query: query, repeatable: true,
	})
}

// DeleteTenant calls DELETE /api/v1/tenants/{tenant}.
//
// Delete a tenant with all its data. Needs the permission `operator`.
func (t *TenantClient) DeleteTenant(ctx context.Context) error {
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s", ids: []string{t.id}, slow: true,
	})
}

// GetTenant calls GET /api/v1/tenants/{tenant}.
//
// Get a tenant. Needs the permission `webhooks:read`.
func (t *TenantClient) GetTenant(ctx context.Context) (Tenant, error) {
	return call[Tenant](ctx, t.client, request{
		method: "GET", path: "/tenants/%s", ids: []string{t.id}, repeatable: true,
	})
}

// UpdateTenant calls PATCH /api/v1/tenants/{tenant}.
//
// Change some fields of a tenant. Needs the permission `operator`.
func (t *TenantClient) UpdateTenant(ctx context.Context, input TenantPatch) (Tenant, error) {
	return call[Tenant](ctx, t.client, request{
		method: "PATCH", path: "/tenants/%s", ids: []string{t.id}, body: input,
	})
}

// PutTenant calls PUT /api/v1/tenants/{tenant}.
//
// Set a tenant's name and limits. Needs the permission `operator`.
func (t *TenantClient) PutTenant(ctx context.Context, input TenantInput) (Tenant, error) {
	return call[Tenant](ctx, t.client, request{
		method: "PUT", path: "/tenants/%s", ids: []string{t.id}, body: input, repeatable: true,
	})
}

// ListAuditRecordsParams are the parameters of [TenantClient.ListAuditRecords].
type ListAuditRecordsParams struct {
	// An action such as endpoint.updated, or its part before the dot.
	Action string
	// An actor such as key:ID, or a part of one between colons, such as a user's name or mail address.
	Actor string
	// The id of what was changed.
	Target string
	// Only records about this endpoint.
	EndpointID string
	// Only records from this RFC 3339 time on.
	Since time.Time
	// Only records from before this RFC 3339 time.
	Until time.Time
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListAuditRecords calls GET /api/v1/tenants/{tenant}/audit.
//
// List who changed what in the tenant. Needs the permission `webhooks:read`.
func (t *TenantClient) ListAuditRecords(ctx context.Context, params *ListAuditRecordsParams) iter.Seq2[AuditRecord, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]AuditRecord, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListAuditRecordsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListAuditRecordsPage returns one page of [TenantClient.ListAuditRecords].
func (t *TenantClient) ListAuditRecordsPage(ctx context.Context, params *ListAuditRecordsParams) (AuditRecordList, error) {
	given := orZero(params)
	query := parameters{}
	query.setString("action", given.Action)
	query.setString("actor", given.Actor)
	query.setString("target", given.Target)
	query.setString("endpointId", given.EndpointID)
	query.setTime("since", given.Since)
	query.setTime("until", given.Until)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[AuditRecordList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/audit", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// ListContactsParams are the parameters of [TenantClient.ListContacts].
type ListContactsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListContacts calls GET /api/v1/tenants/{tenant}/contacts.
//
// List who gets mail about a tenant's endpoints. Needs the permission `webhooks:read`.
func (t *TenantClient) ListContacts(ctx context.Context, params *ListContactsParams) iter.Seq2[Contact, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Contact, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListContactsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListContactsPage returns one page of [TenantClient.ListContacts].
func (t *TenantClient) ListContactsPage(ctx context.Context, params *ListContactsParams) (ContactList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[ContactList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/contacts", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// AddContact calls POST /api/v1/tenants/{tenant}/contacts.
//
// Add a contact, or ask it again to confirm. Needs the permission `webhooks:manage`.
func (t *TenantClient) AddContact(ctx context.Context, input ContactInput) (Contact, error) {
	return call[Contact](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/contacts", ids: []string{t.id}, body: input,
	})
}

// DeleteContact calls DELETE /api/v1/tenants/{tenant}/contacts/{id}.
//
// Remove a contact. Needs the permission `webhooks:manage`.
func (t *TenantClient) DeleteContact(ctx context.Context, id string) error {
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/contacts/%s", ids: []string{t.id, id},
	})
}

// ListDeliveriesParams are the parameters of [TenantClient.ListDeliveries].
type ListDeliveriesParams struct {
	// pending, succeeded, failed or canceled; or scheduled, for the pending ones that wait for their deliverAt.
	Status string
	// Only deliveries to this endpoint.
	EndpointID string
	// Only deliveries of this event.
	EventID string
	// An event type, or a family such as order.*.
	Type string
	// One of the event's tags.
	Tag string
	// Only events that Ulak accepted at or after this RFC 3339 time.
	Since time.Time
	// Only events that Ulak accepted before this RFC 3339 time.
	Until time.Time
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListDeliveries calls GET /api/v1/tenants/{tenant}/deliveries.
//
// List deliveries. Needs the permission `webhooks:read`.
func (t *TenantClient) ListDeliveries(ctx context.Context, params *ListDeliveriesParams) iter.Seq2[Delivery, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Delivery, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListDeliveriesPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListDeliveriesPage returns one page of [TenantClient.ListDeliveries].
func (t *TenantClient) ListDeliveriesPage(ctx context.Context, params *ListDeliveriesParams) (DeliveryList, error) {
	given := orZero(params)
	query := parameters{}
	query.setString("status", given.Status)
	query.setString("endpointId", given.EndpointID)
	query.setString("eventId", given.EventID)
	query.setString("type", given.Type)
	query.setString("tag", given.Tag)
	query.setTime("since", given.Since)
	query.setTime("until", given.Until)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[DeliveryList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/deliveries", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// GetDelivery calls GET /api/v1/tenants/{tenant}/deliveries/{id}.
//
// Get a delivery with its attempts. Needs the permission `webhooks:read`.
func (t *TenantClient) GetDelivery(ctx context.Context, id string) (DeliveryDetail, error) {
	return call[DeliveryDetail](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/deliveries/%s", ids: []string{t.id, id}, repeatable: true,
	})
}

// RetryDelivery calls POST /api/v1/tenants/{tenant}/deliveries/{id}/retry.
//
// Make one extra attempt. Needs the permission `webhooks:manage`.
func (t *TenantClient) RetryDelivery(ctx context.Context, id string) (Delivery, error) {
	return call[Delivery](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/deliveries/%s/retry", ids: []string{t.id, id},
	})
}

// GetDestinationPermissions calls POST /api/v1/tenants/{tenant}/destination-kinds/{kind}/permissions.
//
// Get the tenant's external id, and the least permissions to grant. Needs the permission `webhooks:manage`.
func (t *TenantClient) GetDestinationPermissions(ctx context.Context, kind string, input DestinationPermissionsInput) (DestinationPermissions, error) {
	return call[DestinationPermissions](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/destination-kinds/%s/permissions", ids: []string{t.id, kind}, body: input,
	})
}

// ListEndpointsParams are the parameters of [TenantClient.ListEndpoints].
type ListEndpointsParams struct {
	// active, paused or disabled.
	Status string
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// Text in the URL, the id or the description, in any letter case.
	Q string
}

// ListEndpoints calls GET /api/v1/tenants/{tenant}/endpoints.
//
// List endpoints. Needs the permission `webhooks:read`.
func (t *TenantClient) ListEndpoints(ctx context.Context, params *ListEndpointsParams) iter.Seq2[Endpoint, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Endpoint, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListEndpointsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListEndpointsPage returns one page of [TenantClient.ListEndpoints].
func (t *TenantClient) ListEndpointsPage(ctx context.Context, params *ListEndpointsParams) (EndpointList, error) {
	given := orZero(params)
	query := parameters{}
	query.setString("status", given.Status)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setString("q", given.Q)
	return call[EndpointList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/endpoints", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// CreateEndpoint calls POST /api/v1/tenants/{tenant}/endpoints.
//
// Create an endpoint. Needs the permission `webhooks:manage`.
func (t *TenantClient) CreateEndpoint(ctx context.Context, input NewEndpointInput) (CreatedEndpoint, error) {
	return call[CreatedEndpoint](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints", ids: []string{t.id}, body: input,
	})
}

// DeleteEndpoint calls DELETE /api/v1/tenants/{tenant}/endpoints/{id}.
//
// Delete an endpoint and cancel its pending deliveries. Needs the permission `webhooks:manage`.
func (t *TenantClient) DeleteEndpoint(ctx context.Context, id string) error {
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/endpoints/%s", ids: []string{t.id, id},
	})
}

// GetEndpoint calls GET /api/v1/tenants/{tenant}/endpoints/{id}.
//
// Get an endpoint. Needs the permission `webhooks:read`.
func (t *TenantClient) GetEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return call[Endpoint](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/endpoints/%s", ids: []string{t.id, id}, repeatable: true,
	})
}

// UpdateEndpoint calls PATCH /api/v1/tenants/{tenant}/endpoints/{id}.
//
// Change an endpoint with a JSON merge patch. Needs the permission `webhooks:manage`.
func (t *TenantClient) UpdateEndpoint(ctx context.Context, id string, input EndpointInput) (Endpoint, error) {
	return call[Endpoint](ctx, t.client, request{
		method: "PATCH", path: "/tenants/%s/endpoints/%s", ids: []string{t.id, id}, body: input,
	})
}

// AcknowledgeDeliveries calls POST /api/v1/tenants/{tenant}/endpoints/{id}/ack.
//
// Confirm that deliveries have been handled. Needs the permission `webhooks:poll`.
func (t *TenantClient) AcknowledgeDeliveries(ctx context.Context, id string, input AcknowledgementInput) (Acknowledgement, error) {
	return call[Acknowledgement](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints/%s/ack", ids: []string{t.id, id}, body: input, repeatable: true,
	})
}

// DisableEndpoint calls POST /api/v1/tenants/{tenant}/endpoints/{id}/disable.
//
// Stop sending, and collect no more deliveries. Needs the permission `webhooks:manage`.
func (t *TenantClient) DisableEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return call[Endpoint](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints/%s/disable", ids: []string{t.id, id},
	})
}

// PauseEndpoint calls POST /api/v1/tenants/{tenant}/endpoints/{id}/pause.
//
// Stop sending, and collect deliveries. Needs the permission `webhooks:manage`.
func (t *TenantClient) PauseEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return call[Endpoint](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints/%s/pause", ids: []string{t.id, id},
	})
}

// PollEndpointParams are the parameters of [TenantClient.PollEndpoint].
type PollEndpointParams struct {
	// How long to wait if none is due, such as 30s: not at all unless set, and at most 1m.
	Wait time.Duration
	// Deliveries to take: 50 unless set, and at most 250.
	Limit int
	// How long other polls do not get them: the endpoint's timeout unless set, and at most 1h.
	Visibility time.Duration
}

// PollEndpoint calls GET /api/v1/tenants/{tenant}/endpoints/{id}/poll.
//
// Take the deliveries that are due. Needs the permission `webhooks:poll`.
func (t *TenantClient) PollEndpoint(ctx context.Context, id string, params *PollEndpointParams) (PulledDeliveries, error) {
	given := orZero(params)
	query := parameters{}
	query.setDuration("wait", given.Wait)
	query.setInt("limit", given.Limit)
	query.setDuration("visibility", given.Visibility)
	return call[PulledDeliveries](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/endpoints/%s/poll", ids: []string{t.id, id}, query: query, slow: true,
	})
}

// EndOverlap calls DELETE /api/v1/tenants/{tenant}/endpoints/{id}/previous-secret.
//
// Stop signing with the previous secret. Needs the permission `webhooks:manage`.
func (t *TenantClient) EndOverlap(ctx context.Context, id string) error {
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/endpoints/%s/previous-secret", ids: []string{t.id, id},
	})
}

// StartReplay calls POST /api/v1/tenants/{tenant}/endpoints/{id}/replay.
//
// Send a period's events again. Needs the permission `webhooks:manage`.
func (t *TenantClient) StartReplay(ctx context.Context, id string, input ReplayInput) (Replay, error) {
	return call[Replay](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints/%s/replay", ids: []string{t.id, id}, body: input,
	})
}

// ResumeEndpoint calls POST /api/v1/tenants/{tenant}/endpoints/{id}/resume.
//
// Reset the failure count and send the backlog. Needs the permission `webhooks:manage`.
func (t *TenantClient) ResumeEndpoint(ctx context.Context, id string) (Endpoint, error) {
	return call[Endpoint](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints/%s/resume", ids: []string{t.id, id},
	})
}

// RotateSecret calls POST /api/v1/tenants/{tenant}/endpoints/{id}/rotate-secret.
//
// Give an endpoint a new secret. Needs the permission `webhooks:manage`.
func (t *TenantClient) RotateSecret(ctx context.Context, id string, input RotationInput) (Rotation, error) {
	return call[Rotation](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints/%s/rotate-secret", ids: []string{t.id, id}, body: input,
	})
}

// GetEndpointStatisticsParams are the parameters of [TenantClient.GetEndpointStatistics].
type GetEndpointStatisticsParams struct {
	// How far back to go: 1h, 24h (unless set), 7d or 30d.
	Window string
}

// GetEndpointStatistics calls GET /api/v1/tenants/{tenant}/endpoints/{id}/statistics.
//
// Get an endpoint's attempts over time, and its backlog. Needs the permission `webhooks:read`.
func (t *TenantClient) GetEndpointStatistics(ctx context.Context, id string, params *GetEndpointStatisticsParams) (Statistics, error) {
	given := orZero(params)
	query := parameters{}
	query.setString("window", given.Window)
	return call[Statistics](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/endpoints/%s/statistics", ids: []string{t.id, id}, query: query, repeatable: true,
	})
}

// TestEndpoint calls POST /api/v1/tenants/{tenant}/endpoints/{id}/test.
//
// Send webhook.test, or an example, now and once. Needs the permission `webhooks:manage`.
func (t *TenantClient) TestEndpoint(ctx context.Context, id string, input TestInput) (TestResult, error) {
	return call[TestResult](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/endpoints/%s/test", ids: []string{t.id, id}, body: input, slow: true,
	})
}

// EraseEventsParams are the parameters of [TenantClient.EraseEvents].
type EraseEventsParams struct {
	// The tag; it must be given.
	Tag string
}

// EraseEvents calls DELETE /api/v1/tenants/{tenant}/events.
//
// Erase every event that has a tag. Needs the permission `events:erase`.
func (t *TenantClient) EraseEvents(ctx context.Context, params *EraseEventsParams) (Erasure, error) {
	given := orZero(params)
	query := parameters{}
	query.setString("tag", given.Tag)
	return call[Erasure](ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/events", ids: []string{t.id}, query: query, slow: true,
	})
}

// ListEventsParams are the parameters of [TenantClient.ListEvents].
type ListEventsParams struct {
	// An event type, or a family such as order.*.
	Type string
	// One of the event's tags.
	Tag string
	// Only events that Ulak accepted at or after this RFC 3339 time.
	Since time.Time
	// Only events that Ulak accepted before this RFC 3339 time.
	Until time.Time
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
	// An event's or a delivery's id, an idempotency key, a tag or its part after the colon, or text in the data, in any letter case. Exact hits come first. A page may be short or empty: go on until nextCursor is null.
	Q string
	// true for only the events that wait for their deliverAt, false for only the others.
	Scheduled *bool
}

// ListEvents calls GET /api/v1/tenants/{tenant}/events.
//
// List or search events, without their data. Needs the permission `webhooks:read`.
func (t *TenantClient) ListEvents(ctx context.Context, params *ListEventsParams) iter.Seq2[Event, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Event, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListEventsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListEventsPage returns one page of [TenantClient.ListEvents].
func (t *TenantClient) ListEventsPage(ctx context.Context, params *ListEventsParams) (EventList, error) {
	given := orZero(params)
	query := parameters{}
	query.setString("type", given.Type)
	query.setString("tag", given.Tag)
	query.setTime("since", given.Since)
	query.setTime("until", given.Until)
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	query.setString("q", given.Q)
	query.setBoolPointer("scheduled", given.Scheduled)
	return call[EventList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/events", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// EraseEvent calls DELETE /api/v1/tenants/{tenant}/events/{id}.
//
// Erase an event's data and responses, and cancel its pending deliveries. Needs the permission `events:erase`.
func (t *TenantClient) EraseEvent(ctx context.Context, id string) error {
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/events/%s", ids: []string{t.id, id},
	})
}

// GetEvent calls GET /api/v1/tenants/{tenant}/events/{id}.
//
// Get an event, and what became of it at each endpoint. Needs the permission `webhooks:read`.
func (t *TenantClient) GetEvent(ctx context.Context, id string) (EventDetail, error) {
	return call[EventDetail](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/events/%s", ids: []string{t.id, id}, repeatable: true,
	})
}

// TryFilter calls POST /api/v1/tenants/{tenant}/filters/test.
//
// Try a filter on the latest events. Needs the permission `webhooks:read`.
func (t *TenantClient) TryFilter(ctx context.Context, input FilterTrialInput) (FilterTrials, error) {
	return call[FilterTrials](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/filters/test", ids: []string{t.id}, body: input,
	})
}

// ListSetAsideEventsParams are the parameters of [TenantClient.ListSetAsideEvents].
type ListSetAsideEventsParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListSetAsideEvents calls GET /api/v1/tenants/{tenant}/outbox/set-aside.
//
// List the tenant's events that were set aside, without their data. Needs the permission `webhooks:read`.
func (t *TenantClient) ListSetAsideEvents(ctx context.Context, params *ListSetAsideEventsParams) iter.Seq2[SetAsideEvent, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]SetAsideEvent, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListSetAsideEventsPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListSetAsideEventsPage returns one page of [TenantClient.ListSetAsideEvents].
func (t *TenantClient) ListSetAsideEventsPage(ctx context.Context, params *ListSetAsideEventsParams) (SetAsideEventList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[SetAsideEventList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/outbox/set-aside", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// RevokePortalLinksParams are the parameters of [TenantClient.RevokePortalLinks].
type RevokePortalLinksParams struct {
	// Only the links that were made for this user.
	User *string
}

// RevokePortalLinks calls DELETE /api/v1/tenants/{tenant}/portal-links.
//
// End a tenant's portal links. Needs the permission `webhooks:manage`.
func (t *TenantClient) RevokePortalLinks(ctx context.Context, params *RevokePortalLinksParams) error {
	given := orZero(params)
	query := parameters{}
	query.setStringPointer("user", given.User)
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/portal-links", ids: []string{t.id}, query: query,
	})
}

// CreatePortalLink calls POST /api/v1/tenants/{tenant}/portal-links.
//
// Make a link to a tenant's portal. Needs the permission `webhooks:manage`.
func (t *TenantClient) CreatePortalLink(ctx context.Context, input PortalLinkInput) (PortalLink, error) {
	return call[PortalLink](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/portal-links", ids: []string{t.id}, body: input,
	})
}

// RevokePortalLink calls DELETE /api/v1/tenants/{tenant}/portal-links/{id}.
//
// End a portal link. Needs the permission `webhooks:manage`.
func (t *TenantClient) RevokePortalLink(ctx context.Context, id string) error {
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/portal-links/%s", ids: []string{t.id, id},
	})
}

// ListReplaysParams are the parameters of [TenantClient.ListReplays].
type ListReplaysParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListReplays calls GET /api/v1/tenants/{tenant}/replays.
//
// List a tenant's replays. Needs the permission `webhooks:read`.
func (t *TenantClient) ListReplays(ctx context.Context, params *ListReplaysParams) iter.Seq2[Replay, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]Replay, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListReplaysPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListReplaysPage returns one page of [TenantClient.ListReplays].
func (t *TenantClient) ListReplaysPage(ctx context.Context, params *ListReplaysParams) (ReplayList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[ReplayList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/replays", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// CreateReplay calls POST /api/v1/tenants/{tenant}/replays.
//
// Replay across a tenant's endpoints. Needs the permission `webhooks:manage`.
func (t *TenantClient) CreateReplay(ctx context.Context, input TenantReplayInput) (Replay, error) {
	return call[Replay](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/replays", ids: []string{t.id}, body: input, slow: true,
	})
}

// CreateReplayDryRun says what [TenantClient.CreateReplay] would do, and changes nothing.
func (t *TenantClient) CreateReplayDryRun(ctx context.Context, input TenantReplayInput) (ReplayCount, error) {
	return call[ReplayCount](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/replays", ids: []string{t.id}, body: struct {
			TenantReplayInput
			DryRun bool `json:"dryRun"`
		}{input, true}, slow: true,
	})
}

// CancelReplay calls DELETE /api/v1/tenants/{tenant}/replays/{id}.
//
// Stop a replay, and take back what it has not sent. Needs the permission `webhooks:manage`.
func (t *TenantClient) CancelReplay(ctx context.Context, id string) error {
	return send(ctx, t.client, request{
		method: "DELETE", path: "/tenants/%s/replays/%s", ids: []string{t.id, id},
	})
}

// GetReplay calls GET /api/v1/tenants/{tenant}/replays/{id}.
//
// Get a replay's progress. Needs the permission `webhooks:read`.
func (t *TenantClient) GetReplay(ctx context.Context, id string) (Replay, error) {
	return call[Replay](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/replays/%s", ids: []string{t.id, id}, repeatable: true,
	})
}

// ListEndpointSummariesParams are the parameters of [TenantClient.ListEndpointSummaries].
type ListEndpointSummariesParams struct {
	// Rows in the page: 50 unless set, and at most 250.
	Limit int
	// The nextCursor of the page before.
	Cursor string
}

// ListEndpointSummaries calls GET /api/v1/tenants/{tenant}/statistics.
//
// List each endpoint's last 24 hours and backlog. Needs the permission `webhooks:read`.
func (t *TenantClient) ListEndpointSummaries(ctx context.Context, params *ListEndpointSummariesParams) iter.Seq2[EndpointSummary, error] {
	given := orZero(params)
	return paged(given.Cursor, func(cursor string) ([]EndpointSummary, *string, error) {
		next := given
		next.Cursor = cursor
		page, err := t.ListEndpointSummariesPage(ctx, &next)
		return page.Data, page.NextCursor, err
	})
}

// ListEndpointSummariesPage returns one page of [TenantClient.ListEndpointSummaries].
func (t *TenantClient) ListEndpointSummariesPage(ctx context.Context, params *ListEndpointSummariesParams) (EndpointSummaryList, error) {
	given := orZero(params)
	query := parameters{}
	query.setInt("limit", given.Limit)
	query.setString("cursor", given.Cursor)
	return call[EndpointSummaryList](ctx, t.client, request{
		method: "GET", path: "/tenants/%s/statistics", ids: []string{t.id}, query: query, repeatable: true,
	})
}

// TryTransformation calls POST /api/v1/tenants/{tenant}/transformations/test.
//
// Try a script on a stored event or an example, sending nothing. Needs the permission `webhooks:manage`.
func (t *TenantClient) TryTransformation(ctx context.Context, input TransformationTrialInput) (TransformationTrial, error) {
	return call[TransformationTrial](ctx, t.client, request{
		method: "POST", path: "/tenants/%s/transformations/test", ids: []string{t.id}, body: input,
	})
}

// ListSubscriptionsParams are the parameters of [Client.ListSubscriptions].
type ListSubscriptionsParams struct {
	// The tenant, for a token that is bound to none.
	UlakTenant string
}

// ListSubscriptions calls GET /api/v1/webhooks/subscriptions.
//
// List all endpoints; a disabled one reads paused. Needs the permission `webhooks:read`.
func (c *Client) ListSubscriptions(ctx context.Context, params *ListSubscriptionsParams) ([]Endpoint, error) {
	given := orZero(params)
	header := parameters{}
	header.setString("Ulak-Tenant", given.UlakTenant)
	return call[[]Endpoint](ctx, c, request{
		method: "GET", path: "/webhooks/subscriptions", header: header, repeatable: true,
	})
}

// CreateSubscriptionParams are the parameters of [Client.CreateSubscription].
type CreateSubscriptionParams struct {
	// The tenant, for a token that is bound to none.
	UlakTenant string
}

// CreateSubscription calls POST /api/v1/webhooks/subscriptions.
//
// Create an endpoint. Needs the permission `webhooks:manage`.
func (c *Client) CreateSubscription(ctx context.Context, input NewEndpointInput, params *CreateSubscriptionParams) (CreatedEndpoint, error) {
	given := orZero(params)
	header := parameters{}
	header.setString("Ulak-Tenant", given.UlakTenant)
	return call[CreatedEndpoint](ctx, c, request{
		method: "POST", path: "/webhooks/subscriptions", header: header, body: input,
	})
}

// DeleteSubscriptionParams are the parameters of [Client.DeleteSubscription].
type DeleteSubscriptionParams struct {
	// The tenant, for a token that is bound to none.
	UlakTenant string
}

// DeleteSubscription calls DELETE /api/v1/webhooks/subscriptions/{id}.
//
// Delete an endpoint. Needs the permission `webhooks:manage`.
func (c *Client) DeleteSubscription(ctx context.Context, id string, params *DeleteSubscriptionParams) error {
	given := orZero(params)
	header := parameters{}
	header.setString("Ulak-Tenant", given.UlakTenant)
	return send(ctx, c, request{
		method: "DELETE", path: "/webhooks/subscriptions/%s", ids: []string{id}, header: header,
	})
}
