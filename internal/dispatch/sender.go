package dispatch

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Poster makes one HTTP request.
type Poster interface {
	Post(ctx context.Context, request egress.Request) webhook.Attempt
}

// Sender builds, signs and posts single requests.
type Sender struct {
	Profiles *profile.Set
	Client   Poster
}

// Send makes one attempt.
func (s Sender) Send(ctx context.Context, endpoint *webhook.Endpoint, event *webhook.Event, deliveryID string) webhook.Attempt {
	now := time.Now()
	unsigned := func(format string, args ...any) webhook.Attempt {
		return webhook.Attempt{StartedAt: now, URL: endpoint.URL, Failure: webhook.FailureSigning, Error: fmt.Sprintf(format, args...)}
	}
	format, known := s.Profiles.Get(endpoint.Profile)
	if !known {
		return unsigned("the profile %q is not defined on this node; the operator must restore it or give the endpoint another", endpoint.Profile)
	}
	if endpoint.Credentials.Secret == "" {
		return unsigned("this node lacks the encryption key that sealed the endpoint's secret; the operator must add it")
	}
	message := profile.Message{Event: event, DeliveryID: deliveryID, SentAt: now}
	body := format.Body(message)
	header, err := format.Headers(message, body, endpoint.Credentials.Signing(now))
	if err != nil {
		return unsigned("the endpoint's secret does not fit the profile %q; rotate the secret", endpoint.Profile)
	}
	for name, value := range endpoint.Credentials.Headers {
		// The profile may have gained this header since the endpoint was saved.
		if !format.SetsHeader(name) {
			header[name] = []string{value}
		}
	}
	attempt := s.Client.Post(ctx, egress.Request{
		URL: endpoint.URL, Header: header, Body: body, Timeout: cmp.Or(endpoint.Timeout, format.Timeout), HTTPSOnly: format.HTTPSOnly,
	})
	attempt.StartedAt = now // the time that was signed, so that the request can be shown as it was sent
	return attempt
}

// policy returns the profile that says how the endpoint is retried. While its own is missing, deliveries wait on the
// standard schedule for the operator to restore it.
func (s Sender) policy(endpoint *webhook.Endpoint) *profile.Profile {
	if own, known := s.Profiles.Get(endpoint.Profile); known {
		return own
	}
	standard, _ := s.Profiles.Get("standard")
	return standard
}
