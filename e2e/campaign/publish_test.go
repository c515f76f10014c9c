//go:build linux

package campaign

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

var (
	overHTTP = model.Source{Name: "http", Stores: true}
	inBatch  = model.Source{Name: "batch", Stores: true}
	overSvix = model.Source{Name: "svix", Stores: true}
	inOutbox = model.Source{Name: "outbox", KeepsOrder: true}
)

// manner is how a publisher behaves.
type manner int

const (
	insists   manner = iota // it repeats a publish until that is answered
	repeats                 // and then once more
	hangsUp                 // it hangs up on its first try, and then insists
	walksAway               // it hangs up and never tries again; in the outbox it rolls back
)

// publication is one request, transaction or message.
type publication struct {
	source   model.Source
	events   []*model.Event
	manner   manner
	ownIDs   bool          // or else it has idempotency keys, or what the broker gives
	delay    time.Duration // until deliverAt
	hangUpIn time.Duration
}

func numberTag(e *model.Event) string { return fmt.Sprint("n-", e.N) }
func ownID(e *model.Event) string     { return fmt.Sprint("own-", e.N) }

func (r *run) publish(p publication) {
	if p.delay > 0 {
		p.events[0].DeliverAt = time.Now().Add(p.delay).Truncate(time.Millisecond)
	}
	var call model.Call
	switch {
	case p.source.Stores:
		r.publishOverHTTP(p, &call)
	case p.source == inOutbox:
		r.publishInOutbox(p, &call)
	default:
		r.publishToBroker(p, &call)
	}
	for _, e := range p.events {
		e.Publish = call
		if p.ownIDs {
			e.IDs = append(e.IDs, ownID(e))
		}
	}
}

// fields returns what every form of a native publish has.
func (p publication) fields(e *model.Event) object {
	fields := object{"type": e.Type, "data": json.RawMessage(e.Data), "tags": []string{numberTag(e), e.Tag}}
	if e.Key != "" {
		fields["orderingKey"] = e.Key
	}
	if p.ownIDs {
		fields["id"] = ownID(e)
	}
	if !e.DeliverAt.IsZero() {
		fields["deliverAt"] = e.DeliverAt
	}
	return fields
}

func (p publication) request() request {
	first := p.events[0]
	r := request{method: http.MethodPost, path: tenantPath(first.Tenant) + "/events", body: p.fields(first)}
	if !p.ownIDs {
		r.idempotencyKey = numberTag(first)
	}
	switch p.source {
	case overSvix:
		r.path = "/svix/api/v1/app/" + first.Tenant.ID + "/msg"
		r.body = object{"eventType": first.Type, "payload": r.body["data"], "tags": r.body["tags"], "deliverAt": r.body["deliverAt"]}
	case inBatch:
		var events []object
		for _, e := range p.events {
			fields := p.fields(e)
			fields["tenantId"] = e.Tenant.ID
			events = append(events, fields)
		}
		r.path = "/api/v1/events/batch"
		r.body = object{"events": events}
	}
	return r
}

func (r *run) publishOverHTTP(p publication, call *model.Call) {
	if p.manner == hangsUp || p.manner == walksAway {
		begin(call)
		ctx, cancel := context.WithTimeout(r.t.Context(), p.hangUpIn)
		r.try(ctx, p.request())
		cancel()
		call.Lost++
	}
	if p.manner != walksAway {
		r.publishAndNoteIDs(p, call)
	}
	if p.manner == repeats {
		r.publishAndNoteIDs(p, &model.Call{})
		markRepeated(p.events)
	}
}

func (r *run) publishAndNoteIDs(p publication, call *model.Call) {
	type receipt struct{ ID string }
	var refusals []int
	if p.source == overSvix && isPassing(p.events[0].Tenant) {
		refusals = []int{http.StatusNotFound} // the Svix API makes no tenant
	}
	got := r.insist(call, p.request(), refusals...)
	if !got.succeeded() {
		return
	}
	receipts := []receipt{decode[receipt](r.t, got)}
	if p.source == inBatch {
		receipts = decode[struct{ Data []receipt }](r.t, got).Data
	}
	for i, e := range p.events {
		e.IDs = append(e.IDs, receipts[i].ID)
	}
}

func markRepeated(events []*model.Event) {
	for _, e := range events {
		e.Repeated = true
	}
}

func (r *run) publishInOutbox(p publication, call *model.Call) {
	commit := func(call *model.Call) {
		r.repeat(call, "a transaction", func(ctx context.Context) (done, lost bool) {
			err := r.transact(ctx, p)
			if err == nil && p.manner != walksAway {
				call.Answered = time.Now()
			}
			return err == nil || !p.ownIDs, true // without an id it cannot be repeated
		})
	}
	commit(call)
	for _, e := range p.events {
		e.RolledBack = p.manner == walksAway
	}
	if p.manner == repeats && p.ownIDs {
		commit(&model.Call{})
		markRepeated(p.events)
	}
}

func (r *run) transact(ctx context.Context, p publication) error {
	const publish = `SELECT ulak.publish($1::text, $2, $3::text::json, id => NULLIF($4, ''), ordering_key => NULLIF($5, ''),
		tags => $6, deliver_at => $7)`
	tx, err := r.application.BeginTx(ctx, pgx.TxOptions{})
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback(ctx) }()
	for _, e := range p.events {
		var (
			id        string
			deliverAt *time.Time
		)
		if p.ownIDs {
			id = ownID(e)
		}
		if !e.DeliverAt.IsZero() {
			deliverAt = &e.DeliverAt
		}
		err := tx.QueryRow(ctx, publish, e.Tenant.ID, e.Type, e.Data, id, e.Key, []string{numberTag(e), e.Tag}, deliverAt).Scan(&id)
		if err != nil {
			return err
		}
		e.IDs = append(e.IDs, id)
	}
	if p.manner == walksAway {
		return nil
	}
	return tx.Commit(ctx)
}

func (r *run) publishToBroker(p publication, call *model.Call) {
	e := p.events[0]
	fields := p.fields(e)
	fields["tenantId"] = e.Tenant.ID
	body, _ := json.Marshal(fields) // it holds only plain values
	for _, b := range r.brokers {
		if b.source != p.source {
			continue
		}
		begin(call)
		err := b.put(r.t.Context(), e, body)
		call.Answered = time.Now()
		e.Repeated = b.rereadFlag != ""
		if err == nil && p.manner == repeats && (p.ownIDs || b.keepsIDs) {
			err = b.put(r.t.Context(), e, body)
			e.Repeated = true
		}
		if err != nil {
			r.t.Errorf("publishing to %s: %v", b.source.Name, err)
		}
	}
}
