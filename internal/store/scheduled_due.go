package store

import (
	"context"
	"slices"

	"github.com/ulak-webhooks/ulak/internal/store/eventrow"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// A scheduled event that falls due moves to the end of its tenant's history, as if it had been published just then. So its
// sequence, its place in its ordering key, its holds, its retention and the periods that replays name all need no rule of
// their own. Only its deliveries' ids go on being made from its first position.

const (
	dueTenantsPerStep = 8 // each costs a few round trips
	moveCost          = 3 * eventCost
)

var (
	moveEvent = bulkUpdate(`ulak.events`, `pos = $3, sequence = $3, accepted_at = $4, first_pos = $2, scheduled_at = $5`,
		`tenant + 0 = $1 AND pos = $2`)
	moveTag = bulkUpdate(`ulak.event_tags`, `pos = $3`, `tenant = $1 AND pos = $2 AND tag = $4 AND type = $5`)
	// The key's window still counts from the publish.
	moveIdempotencyKey = bulkUpdate(`ulak.idempotency_keys`, `pos = $3, accepted_at = $4`, `tenant + 0 = $1 AND pos = $2`)

	deleteScheduledEvent = bulkDelete(`ulak.scheduled_events`, `tenant = $1 AND pos = $2`)

	// An endpoint whose hold has run out is no longer watched, so what joins its queue then starts another.
	restartHold = bulkUpdate(`ulak.endpoints`, `stopped_at = $2`, `key = $1 AND stopped_at + 0 = 0`)
)

// QueueDueEvents takes one step for the tenants whose scheduled events have been due longest. A tenant that has more
// left goes behind the others.
func (s *Store) QueueDueEvents(ctx context.Context) (more bool, err error) {
	tenantIDs, err := query.All(ctx, s.db, query.ScanValue[string], `SELECT id FROM ulak.tenants
		WHERE next_due_at > 0 AND deleted_at = 0 AND next_due_at <= $1 ORDER BY next_due_at LIMIT $2`,
		query.Micros(now()), dueTenantsPerStep)
	if len(tenantIDs) == 0 {
		return false, err
	}
	err = s.queueDueOf(ctx, tenantIDs)
	if err != nil && len(tenantIDs) > 1 && ctx.Err() == nil {
		// One tenant's fault, or its lock, must not hold up the others.
		err = stepEach(ctx, s, tenantIDs, func(tenantID string) error { return s.queueDueOf(ctx, []string{tenantID}) })
	}
	return true, err
}

func (s *Store) queueDueOf(ctx context.Context, tenantIDs []string) error {
	return s.write(ctx, append(slices.Clip(tenantIDs), historyLock), func(ctx context.Context, t *txn) error {
		for _, tenantID := range tenantIDs {
			if err := t.queueDue(ctx, tenantID, t.store.committer.budget/len(tenantIDs)); err != nil {
				return err
			}
		}
		t.waitForCaches = false // nobody waits for this change
		return nil
	})
}

// dueEvent is a scheduled event whose time has come.
type dueEvent struct {
	*webhook.Event
	bytes, deliveryCount int
}

func positionOfDue(event dueEvent) webhook.Position { return event.Position }

// queueDue stages as many of a tenant's due events as the budget allows, and at least one.
func (t *txn) queueDue(ctx context.Context, tenantID string, budget int) error {
	v, err := t.view(ctx, tenantID)
	if v == nil {
		return err
	}
	due, err := t.readDue(ctx, tenantID, v, budget)
	if err != nil {
		return err
	}
	doomed, err := t.awaitingErasure(ctx, v.tenant, due)
	switch {
	case err != nil:
	case len(doomed) > 0:
		err = t.erase(ctx, tenantID, v.tenant, doomed)
	case len(due) > 0:
		err = t.moveToQueue(ctx, tenantID, due)
	}
	// Unnamed, PostgreSQL would call the CASE due_at, and sort every row by it.
	t.execOnCommit(`UPDATE ulak.tenants SET next_due_at = COALESCE((SELECT CASE WHEN due_at < $2 THEN $2 ELSE due_at END AS next
		FROM ulak.scheduled_events WHERE tenant = $1 AND `+query.ScheduledByTenant+` ORDER BY due_at, pos LIMIT 1), 0) WHERE key = $1`,
		v.tenant, t.changes.Now)
	return err
}

// readDue returns events in the order of their times, and those of one time in the order of their publishes.
func (t *txn) readDue(ctx context.Context, tenantID string, v *view, budget int) ([]dueEvent, error) {
	due, err := query.All(ctx, t, func(row Row) (e dueEvent, err error) {
		e.Event, err = eventrow.Scan(row, tenantID, &e.bytes, &e.deliveryCount)
		return e, err
	}, `SELECT `+eventrow.WithoutPayload+`, `+eventrow.StoredSize+`, e.delivery_count FROM (
			SELECT due_at, pos FROM ulak.scheduled_events WHERE tenant = $1 AND `+query.ScheduledByTenant+` AND due_at <= $2
			ORDER BY due_at, pos LIMIT $3) s
		CROSS JOIN ulak.events e WHERE e.pos = s.pos AND e.tenant + 0 = $1 ORDER BY s.due_at, s.pos`,
		v.tenant, t.changes.Now, budget/moveCost+1)
	costliest := 0
	for _, endpoint := range v.endpoints {
		costliest = max(costliest, deliveryCost(endpoint))
	}
	for i, event := range due {
		budget -= moveCost + len(event.Tags) + event.bytes/bytesPerCost + event.deliveryCount*(1+costliest)
		if budget <= 0 {
			return due[:i+1], err
		}
	}
	return due, err
}

// awaitingErasure returns some of the events that the erasure of a tag has yet to reach. A move would carry them past its end.
func (t *txn) awaitingErasure(ctx context.Context, tenant webhook.Key, due []dueEvent) (positions []webhook.Position, err error) {
	if !slices.ContainsFunc(due, func(event dueEvent) bool { return len(event.Tags) > 0 }) {
		return nil, nil
	}
	jobs, err := query.All(ctx, t, scanErasure, selectErasures+` WHERE r.tenant = $1`, tenant)
	for _, event := range due {
		covers := func(job erasureJob) bool { return event.Position <= job.last && slices.Contains(event.Tags, job.tag) }
		if len(positions) < eraseStep && slices.ContainsFunc(jobs, covers) {
			positions = append(positions, event.Position)
		}
	}
	return positions, err
}

func (t *txn) moveToQueue(ctx context.Context, tenantID string, due []dueEvent) error {
	tenant, err := t.publisher(ctx, tenantID)
	if err != nil {
		return err
	}
	refs, err := t.scheduledDeliveries(ctx, tenant.view.tenant, each(due, positionOfDue))
	if err != nil {
		return err
	}
	endpointsAt := map[webhook.Position][]webhook.Key{}
	for _, ref := range refs {
		t.execInBulk(deleteScheduledDelivery, ref.Position, ref.Endpoint)
		endpointsAt[ref.Position] = append(endpointsAt[ref.Position], ref.Endpoint)
	}
	through := map[*webhook.Endpoint]webhook.Position{}
	for _, event := range due {
		keys := endpointsAt[event.Position]
		t.stageMove(tenant, event.Event)
		if len(keys) < event.deliveryCount { // some have been canceled
			t.execOnCommit(`UPDATE ulak.outcomes SET pos = $3 WHERE pos = $2 AND `+ofTenant,
				tenant.view.tenant, event.FirstPosition, event.Position)
		}
		for _, key := range keys {
			endpoint := tenant.view.endpoint(key)
			if endpoint == nil {
				t.stageCanceled(webhook.DeliveryRef{Position: event.Position, Endpoint: key}, webhook.EndEndpointDeleted)
				continue
			}
			t.stageDelivery(endpoint, event.Event)
			through[endpoint] = event.Position
		}
	}
	tenant.unseen = tenant.position // lanes read these back, since the payloads are not at hand
	for endpoint, position := range through {
		if t.feedsOwnLane(endpoint) {
			t.news.Behind = append(t.news.Behind, Behind{endpoint.Key, position})
		}
		if endpoint.Status != webhook.EndpointActive {
			t.execInBulk(restartHold, endpoint.Key, t.changes.Now)
		}
	}
	return nil
}

// stageMove gives an event, and the rows that go with it, the tenant's next position.
func (t *txn) stageMove(tenant *publisher, event *webhook.Event) {
	key, from, scheduledAt := tenant.view.tenant, event.Position, query.Micros(event.AcceptedAt)
	event.FirstPosition = from
	t.place(tenant, event)
	t.execInBulk(deleteScheduledEvent, key, from)
	t.execInBulk(moveEvent, key, from, event.Position, acceptedIfAhead(event), scheduledAt)
	t.execInBulk(moveIdempotencyKey, key, from, event.Position, scheduledAt)
	for _, tag := range event.Tags {
		t.execInBulk(moveTag, key, from, event.Position, tag, event.Type)
	}
	if event.RetainData > 0 {
		t.stageRetained(key, event)
	}
}
