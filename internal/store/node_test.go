package store_test

import (
	"context"
	"slices"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// node is a Store with shorthands that fail the test on an error.
type node struct {
	*store.Store
	t      *testing.T
	ctx    context.Context
	site   *site
	db     *faultyDatabase
	leases []*store.Lease
	stop   func()
}

func (n *node) restart() *node {
	n.t.Helper()
	n.stop()
	return n.site.start()
}

func newEndpoint(tenantID, id string) *webhook.Endpoint {
	return &webhook.Endpoint{
		TenantID: tenantID, ID: id,
		EndpointSettings: webhook.EndpointSettings{URL: "https://receiver.example/" + id, Events: webhook.Subscription{"*"}, Profile: "standard"},
		Credentials:      webhook.Credentials{Secret: "secret-of-" + id},
	}
}

func ordered(e *webhook.Endpoint) { e.Ordered = true }

func subscribed(patterns ...string) func(*webhook.Endpoint) {
	return func(e *webhook.Endpoint) { e.Events = patterns }
}

func (n *node) addEndpoint(tenantID, id string, options ...func(*webhook.Endpoint)) *webhook.Endpoint {
	n.t.Helper()
	endpoint := newEndpoint(tenantID, id)
	for _, option := range options {
		option(endpoint)
	}
	check(n.t, n.CreateEndpoint(n.ctx, endpoint, 1000))
	return endpoint
}

func (n *node) change(e *webhook.Endpoint, change func(*webhook.Endpoint, time.Time)) *webhook.Endpoint {
	n.t.Helper()
	return must(n.UpdateEndpoint(n.ctx, e.TenantID, e.ID, func(e *webhook.Endpoint, now time.Time) error {
		change(e, now)
		return nil
	}))(n.t)
}

func (n *node) setStatus(e *webhook.Endpoint, status webhook.EndpointStatus) *webhook.Endpoint {
	n.t.Helper()
	return n.change(e, func(e *webhook.Endpoint, now time.Time) { e.SetStatus(status, webhook.ReasonManual, now) })
}

func (n *node) reread(e *webhook.Endpoint) *webhook.Endpoint {
	n.t.Helper()
	return must(n.Endpoint(n.ctx, e.TenantID, e.ID))(n.t)
}

func laneOf(e *webhook.Endpoint) store.Lane { return store.Lane{TenantID: e.TenantID, Endpoint: e.Key} }

type eventOption = func(*store.Publication)

func event(tenantID, id string, options ...eventOption) store.Publication {
	p := store.Publication{Event: webhook.Event{TenantID: tenantID, ID: id, Type: "order.created", Data: []byte(`{}`)}}
	for _, option := range options {
		option(&p)
	}
	return p
}

func typed(name string) eventOption { return func(p *store.Publication) { p.Event.Type = name } }
func keyed(key string) eventOption  { return func(p *store.Publication) { p.IdempotencyKey = key } }
func carrying(data string) eventOption {
	return func(p *store.Publication) { p.Event.Data = []byte(data) }
}
func tagged(tags ...string) eventOption { return func(p *store.Publication) { p.Event.Tags = tags } }
func inChain(key string) eventOption    { return func(p *store.Publication) { p.Event.OrderingKey = key } }
func onlyTo(ids ...string) eventOption {
	return func(p *store.Publication) { p.Event.EndpointIDs = ids }
}

func (n *node) tryPublish(events ...store.Publication) error {
	return errorOf(n.Publish(n.ctx, events))
}

// publish returns the first event's receipt.
func (n *node) publish(events ...store.Publication) webhook.Receipt {
	n.t.Helper()
	return must(n.Publish(n.ctx, events))(n.t)[0]
}

func (n *node) publishMany(count int, p store.Publication) {
	n.t.Helper()
	for batch := range slices.Chunk(slices.Repeat([]store.Publication{p}, count), 250) {
		n.publish(batch...)
	}
}

// history returns a tenant's events, oldest first.
func (n *node) history(tenantID string) []*webhook.Event {
	n.t.Helper()
	events := allPages(n.t, 250, func(request store.PageRequest) (store.Page[*webhook.Event], error) {
		return n.Events(n.ctx, store.HistoryFilter{TenantID: tenantID}, request)
	})
	slices.Reverse(events)
	return events
}

func (n *node) eventIDs(tenantID string) []string {
	n.t.Helper()
	return mapped(n.history(tenantID), func(e *webhook.Event) string { return e.ID })
}

func (n *node) event(tenantID, id string) (*webhook.Event, []webhook.EndpointResult) {
	n.t.Helper()
	event, results, err := n.Event(n.ctx, tenantID, id)
	check(n.t, err)
	return event, results
}

func (n *node) delivery(e *webhook.Endpoint, eventID string) *webhook.Delivery {
	n.t.Helper()
	event, _ := n.event(e.TenantID, eventID)
	return must(n.Delivery(n.ctx, e.TenantID, webhook.DeliveryRef{Position: event.Position, Endpoint: e.Key}.ID()))(n.t)
}

func (n *node) retry(e *webhook.Endpoint, eventID string) error {
	n.t.Helper()
	return errorOf(n.RequestRetry(n.ctx, e.TenantID, n.delivery(e, eventID).Ref.ID(), 60))
}

func (n *node) exec(sql string, args ...any) {
	n.t.Helper()
	check(n.t, n.Exec(n.ctx, sql, args...))
}

func column[T any](n *node, sql string, args ...any) (values []T) {
	n.t.Helper()
	rows := must(n.db.Database.Search(n.ctx, sql, args...))(n.t)
	defer rows.Close()
	for rows.Next() {
		var value T
		check(n.t, rows.Scan(&value))
		values = append(values, value)
	}
	check(n.t, rows.Err())
	return values
}

// count takes a table's name and, optionally, a WHERE clause.
func (n *node) count(from string, args ...any) int {
	n.t.Helper()
	return column[int](n, "SELECT count(*) FROM ulak."+from, args...)[0]
}

// rows counts the rows of every table that holds tenants' data, leaving out those that are empty.
func (n *node) rows() map[string]int {
	n.t.Helper()
	counts := map[string]int{}
	for _, table := range []string{
		"tenants", "endpoints", "events", "event_tags", "idempotency_keys", "queue", "outcomes", "attempts", "manual_retries", "lanes", "replays",
		"api_keys", "retained",
	} {
		if count := n.count(table); count > 0 {
			counts[table] = count
		}
	}
	return counts
}

// age moves all of history into the past.
func (n *node) age(by time.Duration) {
	n.t.Helper()
	for _, table := range []string{"events", "event_tags", "idempotency_keys", "queue", "outcomes", "attempts", "manual_retries", "retained"} {
		n.exec("UPDATE ulak."+table+" SET pos = pos - $1", by.Microseconds())
	}
	for _, table := range []string{"events", "idempotency_keys"} {
		n.exec("UPDATE ulak."+table+" SET accepted_at = accepted_at - $1 WHERE accepted_at <> 0", by.Microseconds())
	}
	n.exec("UPDATE ulak.retained SET due_at = due_at - $1 WHERE due_at BETWEEN 2 AND 9223372036854775806", by.Microseconds())
	n.exec("UPDATE ulak.outcomes SET ended_at = ended_at - $1", by.Microseconds())
	n.exec("UPDATE ulak.replays SET updated_at = updated_at - $1", by.Microseconds())
	n.exec("UPDATE ulak.endpoints SET deleted_at = deleted_at - $1 WHERE deleted_at > 0", by.Microseconds())
	n.exec("UPDATE ulak.endpoints SET stopped_at = stopped_at - $1 WHERE stopped_at > 1", by.Microseconds())
	n.exec("UPDATE ulak.lanes SET fresh_after = 0")
}

// complete runs a job until it has no more to do, and returns how many steps that took.
func (n *node) complete(step store.Step) int {
	n.t.Helper()
	for steps := 1; steps < 1000; steps++ {
		if !must(step(n.ctx))(n.t) {
			return steps
		}
	}
	n.t.Fatal("the job does not end")
	return 0
}
