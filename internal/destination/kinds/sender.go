package kinds

import (
	"cmp"
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/destination/http"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// HTTP gives push endpoints their destinations. *http.Client is one.
type HTTP interface {
	Destination(endpoint http.Endpoint) destination.Destination
}

// Sender signs and sends to endpoints of every kind but pull.
type Sender struct {
	Profiles  *profile.Set
	Scripts   payload.Scripts
	HTTP      HTTP
	Kinds     Registry
	Network   *egress.Network // for Kinds
	KeptBytes int             // of the responses of Kinds
}

// Route sends to one version of an endpoint. Keep it for as long as that is unchanged. It is safe for concurrent use.
type Route struct {
	Endpoint *webhook.Endpoint
	// Policy is the profile that says how the endpoint is retried.
	Policy *profile.Profile

	payloads    *payload.Builder
	destination destination.Destination
	address     string // as the log shows it

	// For a push whose URL or method a script changes.
	http HTTP
	push http.Endpoint
}

// Route works out all that the endpoint's attempts have in common.
func (s Sender) Route(endpoint *webhook.Endpoint) *Route {
	route := &Route{Endpoint: endpoint, Policy: s.Profiles.Policy(endpoint.Profile), payloads: payload.New(s.Profiles, s.Scripts, endpoint)}
	timeout := cmp.Or(endpoint.Timeout, route.Policy.Timeout)
	if endpoint.Kind != webhook.PushEndpoint {
		route.address = cmp.Or(endpoint.Place, string(endpoint.Kind)+":")
		route.destination = s.registered(endpoint, timeout, route.Policy.HTTPSOnly)
		return route
	}
	route.address = endpoint.URL
	route.http = s.HTTP
	route.push = http.Endpoint{
		URL:       endpoint.URL,
		Timeout:   timeout,
		HTTPSOnly: route.Policy.HTTPSOnly,
		TLS:       endpoint.Credentials.TLS,
		OAuth2:    endpoint.Credentials.OAuth2,
		Statuses: http.Statuses{
			StatusRules: route.Policy.Statuses,
			Success:     endpoint.SuccessStatuses,
			OverlapEnd:  overlapEnd(endpoint.Credentials),
		},
	}
	route.destination = s.HTTP.Destination(route.push)
	return route
}

// overlapEnd returns when the last older secret of either profile stops signing.
func overlapEnd(credentials webhook.Credentials) time.Time {
	first := credentials.OverlapEnd(time.Time{})
	second := credentials.Also().OverlapEnd(time.Time{})
	if second.After(first) {
		return second
	}
	return first
}

// Send makes one attempt at an endpoint that has no Route yet.
func (s Sender) Send(ctx context.Context, endpoint *webhook.Endpoint, event *webhook.Event, deliveryID string) webhook.Attempt {
	return s.Route(endpoint).Send(ctx, event, deliveryID)
}

// Send makes one attempt. Its StartedAt is the time that was signed, so that the request can be shown as it was sent.
func (r *Route) Send(ctx context.Context, event *webhook.Event, deliveryID string) webhook.Attempt {
	if r.Endpoint.Batch.On() {
		return r.sendBatchOfOne(ctx, event, deliveryID)
	}
	now := time.Now()
	draft, unsent := r.Draft(ctx, event, deliveryID, now)
	if unsent != nil {
		return *unsent
	}
	return r.deliver(ctx, event, deliveryID, now, draft)
}

// deliver signs a draft and sends it.
func (r *Route) deliver(ctx context.Context, event *webhook.Event, deliveryID string, now time.Time, draft payload.Draft) webhook.Attempt {
	signedAt := now
	if r.Endpoint.Transforms() {
		signedAt = time.Now() // the script may have waited long for its turn, and receivers refuse an old signature
	}
	message := r.payloads.Sign(event, deliveryID, signedAt, draft)
	sentAt := time.Now()
	results := r.destinationOf(draft).Send(ctx, []destination.Message{message})
	attempt := webhook.NewAttempt(r.address, signedAt, time.Since(sentAt), results[0])
	if r.Endpoint.Transforms() {
		return r.afterScript(attempt, draft)
	}
	return attempt
}
