package cli

import (
	"context"
	stdjson "encoding/json"
	"iter"
	"net/url"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/ulak-webhooks/ulak/client"
)

// tenantAPI has the routes of the tenant that a command works on, and those of no tenant. If its ID is empty, its lists
// are those of every tenant, which only the operator may read.
type tenantAPI struct {
	*client.Client
	*client.TenantClient
	ID string
}

func apiOf(api *client.Client, tenantID string) tenantAPI {
	return tenantAPI{api, api.Tenant(tenantID), tenantID}
}

// listFilter has the filters of every list. Each list takes those that it knows.
type listFilter struct {
	status, search, eventType, tag string
	endpointID, eventID            string
	action, actor, target          string
	since, until                   time.Time
	scheduled                      *bool
}

// pageSize fits a list of at most so many rows, or of all if that is zero.
func pageSize(most int) int {
	const largest = 250
	if most == 0 {
		return largest
	}
	return min(most, largest)
}

// firstRows stops after most rows, unless that is zero.
func firstRows[Row any](most int, rows iter.Seq2[Row, error]) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		count := 0
		for row, err := range rows {
			count++
			if !yield(row, err) || count == most {
				return
			}
		}
	}
}

func (t tenantAPI) endpoints(ctx context.Context, f listFilter, most int) iter.Seq2[client.Endpoint, error] {
	if t.ID == "" {
		return firstRows(most, t.ListAllEndpoints(ctx, &client.ListAllEndpointsParams{Status: f.status, Q: f.search, Limit: pageSize(most)}))
	}
	return firstRows(most, t.ListEndpoints(ctx, &client.ListEndpointsParams{Status: f.status, Q: f.search, Limit: pageSize(most)}))
}

func (f listFilter) forEvents(limit int, cursor string) *client.ListEventsParams {
	return &client.ListEventsParams{
		Type: f.eventType, Tag: f.tag, Since: f.since, Until: f.until, Q: f.search, Scheduled: f.scheduled, Limit: limit, Cursor: cursor,
	}
}

// events needs an ID.
func (t tenantAPI) events(ctx context.Context, f listFilter, most int) iter.Seq2[client.Event, error] {
	return firstRows(most, t.ListEvents(ctx, f.forEvents(pageSize(most), "")))
}

func (t tenantAPI) eventPage(ctx context.Context, f listFilter, limit int, cursor string) (client.EventList, error) {
	if t.ID == "" {
		return t.ListAllEventsPage(ctx, &client.ListAllEventsParams{
			Type: f.eventType, Tag: f.tag, Since: f.since, Until: f.until, Q: f.search, Scheduled: f.scheduled, Limit: limit, Cursor: cursor,
		})
	}
	return t.ListEventsPage(ctx, f.forEvents(limit, cursor))
}

func (t tenantAPI) deliveries(ctx context.Context, f listFilter, most int) iter.Seq2[client.Delivery, error] {
	if t.ID == "" {
		return firstRows(most, t.ListAllDeliveries(ctx, &client.ListAllDeliveriesParams{
			Status: f.status, EndpointID: f.endpointID, EventID: f.eventID, Type: f.eventType, Tag: f.tag, Since: f.since, Until: f.until,
			Limit: pageSize(most),
		}))
	}
	return firstRows(most, t.ListDeliveries(ctx, &client.ListDeliveriesParams{
		Status: f.status, EndpointID: f.endpointID, EventID: f.eventID, Type: f.eventType, Tag: f.tag, Since: f.since, Until: f.until,
		Limit: pageSize(most),
	}))
}

func (t tenantAPI) auditRecords(ctx context.Context, f listFilter, most int) iter.Seq2[client.AuditRecord, error] {
	if t.ID == "" {
		return firstRows(most, t.ListAllAuditRecords(ctx, &client.ListAllAuditRecordsParams{
			Action: f.action, Actor: f.actor, Target: f.target, EndpointID: f.endpointID, Since: f.since, Until: f.until, Limit: pageSize(most),
		}))
	}
	return firstRows(most, t.ListAuditRecords(ctx, &client.ListAuditRecordsParams{
		Action: f.action, Actor: f.actor, Target: f.target, EndpointID: f.endpointID, Since: f.since, Until: f.until, Limit: pageSize(most),
	}))
}

// contacts needs an ID.
func (t tenantAPI) contacts(ctx context.Context, _ listFilter, most int) iter.Seq2[client.Contact, error] {
	return firstRows(most, t.ListContacts(ctx, &client.ListContactsParams{Limit: pageSize(most)}))
}

func apiKeys(ctx context.Context, api *client.Client, most int) iter.Seq2[client.APIKey, error] {
	return firstRows(most, api.ListAPIKeys(ctx, &client.ListAPIKeysParams{Limit: pageSize(most)}))
}

// tenantIDs returns the ids of the newest tenants.
func tenantIDs(ctx context.Context, api *client.Client, most int) (ids []string, err error) {
	page, err := api.ListTenantsPage(ctx, &client.ListTenantsParams{Limit: pageSize(most)})
	for _, tenant := range page.Data {
		ids = append(ids, tenant.ID)
	}
	return ids, err
}

// formFields are the fields of an endpoint or a tenant to set, under the API's names. A nil value restores the default.
type formFields map[string]any

// sendForm leaves it to the server to judge what the user typed, which the client's types could not always hold.
func sendForm[Answer any](ctx context.Context, t tenantAPI, method string, fields formFields, segments ...string) (Answer, error) {
	var answer Answer
	path := "/tenants/" + url.PathEscape(t.ID)
	for _, segment := range segments {
		path += "/" + url.PathEscape(segment)
	}
	body, err := json.Marshal(fields, anyData)
	if err == nil {
		_, err = t.Do(ctx, method, path, stdjson.RawMessage(body), &answer)
	}
	return answer, err
}
