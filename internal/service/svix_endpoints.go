package service

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const svixProfile = "svix"

// EndpointNamed returns the endpoint whose uid or id is name. One that is polled has no form in the Svix API.
func (r Reader) EndpointNamed(ctx context.Context, name string) (*webhook.Endpoint, error) {
	endpoint, err := r.service.store.EndpointNamed(ctx, r.tenantID, name)
	if err == nil && endpoint.Pull {
		return nil, webhook.NotFound("endpoint", name)
	}
	return endpoint, err
}

// WalkEndpoints lists the tenant's endpoints by age, leaving out those that are polled.
func (r Reader) WalkEndpoints(ctx context.Context, w Walk) (Stretch[*webhook.Endpoint], error) {
	return r.service.store.WalkEndpoints(ctx, r.tenantID, w)
}

// CreateSvixEndpoint adds an endpoint with the svix profile, whose credentials the operator can read again. A repeat of
// the idempotency key returns the first endpoint.
func (m Manager) CreateSvixEndpoint(ctx context.Context, fields EndpointChange, idempotencyKey string) (*webhook.Endpoint, error) {
	id := webhook.NewID()
	if idempotencyKey != "" {
		id = derivedID("ep_", m.tenantID, idempotencyKey)
	}
	if err := m.refuseNewArchived(ctx, fields.Events.Value, nil); err != nil {
		return nil, err
	}
	fields.readable = true
	endpoint, err := m.createEndpoint(ctx, id, fields, svixProfile)
	if webhook.KindOf(err) == webhook.KindConflict {
		if first, failure := m.Endpoint(ctx, id); failure == nil {
			return first, nil
		}
	}
	return endpoint, err
}

// UpdateSvixEndpoint is UpdateEndpoint, but refuses a new subscription to an archived type.
func (m Manager) UpdateSvixEndpoint(ctx context.Context, current *webhook.Endpoint, patch EndpointChange) (*webhook.Endpoint, error) {
	if err := m.refuseNewArchived(ctx, patch.Events.Value, current.Events); err != nil {
		return nil, err
	}
	// A caller who can read the headers gains nothing by having them sent to another server.
	if m.isOperator && current.Readable && patch.URL.Given && !patch.Headers.Given && patch.URL.Value != current.URL {
		patch.Headers = Change[map[string]*string]{Given: true, Value: map[string]*string{}}
		for name, value := range current.Credentials.Headers {
			patch.Headers.Value[name] = &value
		}
	}
	return m.UpdateEndpoint(ctx, current.ID, patch)
}

func (m Manager) refuseNewArchived(ctx context.Context, wanted, current []string) error {
	for _, eventType := range wanted {
		if eventType = strings.TrimSpace(eventType); !slices.Contains(current, eventType) {
			if err := m.service.refuseArchived(ctx, "events", eventType); err != nil {
				return err
			}
		}
	}
	return nil
}

// Credentials returns an endpoint's secret and headers, to the operator alone and only if the endpoint is readable.
func (r Reader) Credentials(endpoint *webhook.Endpoint) (webhook.Credentials, error) {
	switch {
	case !r.isOperator:
		return webhook.Credentials{}, webhook.Errorf(webhook.KindForbidden, "permission_denied", "only the operator can read a secret again; to replace it, rotate it with a key of your own")
	case !endpoint.Readable:
		return webhook.Credentials{}, webhook.Errorf(webhook.KindForbidden, "secret_not_readable",
			"the endpoint was not made or imported through the Svix API, so its secret is never shown again; rotate it with a key of your own")
	case endpoint.Credentials.Secret == "":
		return webhook.Credentials{}, secretUnreadable(endpoint)
	}
	r.service.auditEndpoint(r.actor, "secret.read", endpoint, "via", "svix")
	return endpoint.Credentials, nil
}

// AddSecret is a rotation that leaves earlier overlaps running. An empty secret means one made by Ulak, and the current
// one changes nothing, so that a call can be repeated.
func (m Manager) AddSecret(ctx context.Context, id, secret string, overlap time.Duration) error {
	_, err := m.update(ctx, id, func(e *webhook.Endpoint, now time.Time) error {
		format, err := m.service.profile(e.Profile)
		if err != nil {
			return err
		}
		secret := cmp.Or(secret, format.NewSecret())
		if err := format.CheckSecret("key", secret); err != nil || secret == e.Credentials.Secret {
			return err
		}
		return e.Credentials.Add(secret, overlap, now)
	})
	return err
}

// CountDeliveries counts an endpoint's deliveries of the events of a period.
func (r Reader) CountDeliveries(ctx context.Context, endpoint *webhook.Endpoint, period Period) (counts map[Progress]int, canceled int, err error) {
	if err := checkPeriod(period); err != nil {
		return nil, 0, err
	}
	return r.service.store.CountDeliveries(ctx, endpoint.Key, period)
}
