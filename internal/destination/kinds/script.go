package kinds

import (
	"cmp"
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Draft makes an event's request, short of signing it. If it returns an attempt, that is the event's outcome, and nothing
// may be sent.
func (r *Route) Draft(ctx context.Context, event *webhook.Event, deliveryID string, now time.Time) (payload.Draft, *webhook.Attempt) {
	if err := r.payloads.Err(); err != nil {
		unsigned := destination.Result{Outcome: destination.Unavailable, Cause: string(webhook.FailureSigning), Detail: err.Error()}
		return payload.Draft{}, new(webhook.NewAttempt(r.address, now, 0, unsigned))
	}
	draft, err := r.payloads.Draft(ctx, event, deliveryID, now)
	switch {
	case err != nil:
		return payload.Draft{}, new(r.unshaped(now, err))
	case draft.Canceled:
		return payload.Draft{}, new(payload.CanceledAttempt(r.address, now))
	}
	return draft, nil
}

// unshaped returns the attempt at an event of which the script made no request.
func (r *Route) unshaped(now time.Time, err error) webhook.Attempt {
	return payload.FailedAttempt(r.address, now, err)
}

// destinationOf returns what sends a draft.
func (r *Route) destinationOf(draft payload.Draft) destination.Destination {
	if draft.URL == "" && draft.Method == "" {
		return r.destination
	}
	changed := r.push
	changed.Method = draft.Method
	changed.URL = cmp.Or(draft.URL, changed.URL)
	if r.payloads.LeavesOrigin(draft) {
		changed.TLS = nil
		changed.OAuth2 = nil
	}
	return r.http.Destination(changed)
}

// afterScript keeps the script's variables out of the log, and one event's URL from being held against the endpoint.
func (r *Route) afterScript(attempt webhook.Attempt, draft payload.Draft) webhook.Attempt {
	attempt.Error = r.payloads.Conceal(attempt.Error)
	if len(attempt.Response) > 0 {
		attempt.Response = []byte(r.payloads.Conceal(string(attempt.Response)))
	}
	if draft.URL == "" {
		return attempt
	}
	attempt.URL = r.payloads.ConcealURL(draft.URL)
	attempt.URLChanged = true
	attempt.Gone = false
	if attempt.Failure == webhook.FailureForbidden && r.payloads.LeavesOrigin(draft) {
		attempt.Outcome = destination.Retry
	}
	return attempt
}
