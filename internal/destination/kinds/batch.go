package kinds

import (
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Member returns the body that an event has in a batch. If it returns an attempt, that is the event's outcome, and it stays out.
func (r *Route) Member(ctx context.Context, event *webhook.Event, deliveryID string) ([]byte, *webhook.Attempt) {
	now := time.Now()
	draft, unsent := r.Draft(ctx, event, deliveryID, now)
	if failure := draft.FailureInBatch(); failure != nil {
		return nil, new(r.unshaped(now, failure))
	}
	return draft.Body, unsent
}

// SendBatch makes one attempt at all that is in an envelope.
func (r *Route) SendBatch(ctx context.Context, envelope *payload.Envelope) webhook.Attempt {
	batch, draft := envelope.Close()
	attempt := r.deliver(ctx, batch, batch.ID, time.Now(), draft)
	attempt.BatchSize = draft.BatchSize
	return attempt
}

// sendBatchOfOne is Send for an endpoint with batches, whose receiver knows no other form.
func (r *Route) sendBatchOfOne(ctx context.Context, event *webhook.Event, deliveryID string) webhook.Attempt {
	body, unsent := r.Member(ctx, event, deliveryID)
	if unsent != nil {
		return *unsent
	}
	envelope := payload.NewEnvelope(r.Endpoint.Batch.MaxBytes, payload.MemberBytes(event, len(body)))
	envelope.Add(event, deliveryID, body)
	return r.SendBatch(ctx, envelope)
}
