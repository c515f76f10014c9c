package service

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const longestOverlap = 30 * 24 * time.Hour

// Endpoint returns one of the tenant's endpoints.
func (r Reader) Endpoint(ctx context.Context, id string) (*webhook.Endpoint, error) {
	return r.service.store.Endpoint(ctx, r.tenantID, id)
}

// Endpoints lists the tenant's endpoints, optionally those in one status.
func (r Reader) Endpoints(ctx context.Context, status webhook.EndpointStatus, page PageRequest) (Page[*webhook.Endpoint], error) {
	return r.SearchEndpoints(ctx, "", status, page)
}

// Endpoints lists endpoints of one tenant or, if tenantID is empty, of all.
func (o Support) Endpoints(
	ctx context.Context, tenantID string, status webhook.EndpointStatus, page PageRequest,
) (Page[*webhook.Endpoint], error) {
	return o.SearchEndpoints(ctx, tenantID, "", status, page)
}

// PublicKey returns what receivers verify with if the endpoint signs with a private key, and otherwise "".
func (s *Service) PublicKey(endpoint *webhook.Endpoint) string {
	if format, known := s.profiles.Get(endpoint.Profile); known {
		return format.PublicKey(endpoint.Credentials.Secret)
	}
	return ""
}

// CreateEndpoint adds an endpoint. Only the operator may choose its id; otherwise leave that empty.
func (m Manager) CreateEndpoint(ctx context.Context, id string, fields webhook.EndpointPatch) (*webhook.Endpoint, error) {
	if id != "" {
		if !m.isOperator {
			return nil, operatorOnly("id")
		}
		if err := webhook.CheckID("id", id); err != nil {
			return nil, err
		}
	}
	return m.createEndpoint(ctx, id, fields, m.service.defaultProfile)
}

func (m Manager) createEndpoint(
	ctx context.Context, id string, fields webhook.EndpointPatch, defaultProfile string,
) (*webhook.Endpoint, error) {
	s := m.service
	fields.URL.Given = true
	kind, err := s.kindIn(&fields, webhook.PushEndpoint)
	if err != nil {
		return nil, err
	}
	if err := s.fitKind(&fields, kind); err != nil {
		return nil, err
	}
	if err := m.check(ctx, &fields, defaultProfile); err != nil {
		return nil, err
	}
	format, err := s.profile(cmp.Or(fields.Profile.Value, defaultProfile))
	if err != nil {
		return nil, err
	}
	endpoint := blankEndpoint(m.tenantID, cmp.Or(id, webhook.NewID()), kind, format.Name)
	if !fields.Secret.HasValue() {
		fields.Secret = webhook.Set(format.NewSecret())
	}
	if err := s.checkPlace(ctx, s.egress.URLRules, fields, *endpoint); err != nil {
		return nil, err
	}
	if err := s.apply(fields, endpoint, time.Now()); err != nil {
		return nil, err
	}
	if err := s.store.CreateEndpoint(ctx, endpoint, s.limits.EndpointsPerTenant); err != nil {
		return nil, err
	}
	s.auditEndpoint(m.actor, "endpoint.created", endpoint)
	return endpoint, nil
}

// blankEndpoint is a new endpoint before the caller's fields are applied.
func blankEndpoint(tenantID, id string, kind webhook.EndpointKind, profileName string) *webhook.Endpoint {
	settings := webhook.EndpointSettings{Events: webhook.Subscription{"*"}, Profile: profileName}
	return &webhook.Endpoint{TenantID: tenantID, ID: id, Kind: kind, EndpointSettings: settings}
}

// UpdateEndpoint applies a merge patch. The next attempt uses the result, on any node.
func (m Manager) UpdateEndpoint(ctx context.Context, id string, patch webhook.EndpointPatch) (*webhook.Endpoint, error) {
	return m.UpdateEndpointIf(ctx, id, patch, func(*webhook.Endpoint) error { return nil })
}

// UpdateEndpointIf is UpdateEndpoint, unless precondition refuses the endpoint as it is under the tenant's lock.
func (m Manager) UpdateEndpointIf(
	ctx context.Context, id string, patch webhook.EndpointPatch, precondition func(*webhook.Endpoint) error,
) (*webhook.Endpoint, error) {
	current, err := m.Endpoint(ctx, id)
	if err != nil {
		return nil, err
	}
	if err := m.service.fitKind(&patch, current.Kind); err != nil {
		return nil, err
	}
	if err := m.check(ctx, &patch, current.Profile); err != nil {
		return nil, err
	}
	format, known := m.service.profiles.Get(patch.Profile.Value)
	if known && format.HTTPSOnly && !patch.URL.Given && current.Kind == webhook.PushEndpoint {
		if _, err := m.service.egress.CheckURL(ctx, current.URL, true); err != nil {
			return nil, err
		}
	}
	if err := m.service.checkPlace(ctx, m.service.egress.URLRules, patch, *current); err != nil {
		return nil, err
	}
	change := func(e *webhook.Endpoint, now time.Time) error {
		if err := precondition(e); err != nil {
			return err
		}
		return m.service.apply(patch, e, now)
	}
	if needsCredentials(&patch) {
		return m.update(ctx, id, change)
	}
	return m.updateSettings(ctx, id, change)
}

// needsCredentials reports whether the change writes what is sealed, or has to be checked against it.
func needsCredentials(c *webhook.EndpointPatch) bool {
	return c.URL.Given || c.Headers.Given || c.Secret.Given || c.TLS.Given || c.OAuth2.Given ||
		c.Profile.Given || c.AlsoSignWith.Given || c.AlsoSecret.Given || c.Config.Given || c.Credentials.Given || c.Transformation.Given
}

// endpointEdit changes an endpoint under its tenant's lock.
type endpointEdit func(e *webhook.Endpoint, now time.Time) error

// update refuses if this node cannot open the endpoint's credentials: the edit would take them for empty.
func (m Manager) update(ctx context.Context, id string, change endpointEdit) (*webhook.Endpoint, error) {
	return m.updateSettings(ctx, id, func(e *webhook.Endpoint, now time.Time) error {
		if e.Credentials.Secret == "" {
			return secretUnreadable(e)
		}
		return change(e, now)
	})
}

// updateSettings is update for a change that neither reads nor writes credentials.
func (m Manager) updateSettings(ctx context.Context, id string, change endpointEdit) (*webhook.Endpoint, error) {
	var before *webhook.Endpoint
	after, err := m.service.store.UpdateEndpoint(ctx, m.tenantID, id, func(e *webhook.Endpoint, now time.Time) error {
		before = new(*e)
		return change(e, now)
	})
	if err == nil {
		m.service.auditChange(m.actor, before, after)
	}
	return after, err
}

// DeleteEndpoint deletes an endpoint and cancels its pending deliveries.
func (m Manager) DeleteEndpoint(ctx context.Context, id string) error {
	err := m.service.store.DeleteEndpoint(ctx, m.tenantID, id)
	if err == nil {
		m.service.audit(m.actor, "endpoint.deleted", "tenant", m.tenantID, "endpoint", id)
	}
	return err
}

// SetEndpointStatus pauses, disables or resumes an endpoint.
func (m Manager) SetEndpointStatus(ctx context.Context, id string, status webhook.EndpointStatus) (*webhook.Endpoint, error) {
	return m.updateSettings(ctx, id, func(e *webhook.Endpoint, now time.Time) error {
		e.SetStatus(status, webhook.ReasonManual, now)
		return nil
	})
}

// Rotation asks for a new secret.
type Rotation struct {
	Secret  string         // Ulak makes one if it is empty
	Overlap *time.Duration // nil means the profile's; zero ends the older secrets of both profiles
	Also    bool           // rotate the second profile's secret, which only the operator may bring
}

// RotateSecret gives the endpoint a new secret.
func (m Manager) RotateSecret(ctx context.Context, id string, r Rotation) (*webhook.Endpoint, error) {
	if r.Also && r.Secret != "" && !m.isOperator {
		return nil, operatorOnly("secret")
	}
	return m.update(ctx, id, func(e *webhook.Endpoint, now time.Time) error {
		if r.Overlap != nil && *r.Overlap == 0 {
			endOverlaps(e)
		}
		if !r.Also {
			return m.service.rotate(&e.Credentials, e.Profile, r.Secret, r.Overlap, now)
		}
		if e.AlsoSignWith == "" {
			return webhook.Invalid("invalid_value", "also", "the endpoint has no alsoSignWith, and so no second secret; leave also out")
		}
		return m.service.rotateAlso(e, r.Secret, r.Overlap, now)
	})
}

// RevokeSecrets replaces the endpoint's secret, and that of its second profile, so that no older one signs from now on.
// Ulak makes the second secret, and the first too if secret is empty.
func (m Manager) RevokeSecrets(ctx context.Context, id, secret string) (*webhook.Endpoint, error) {
	var noOverlap time.Duration
	return m.update(ctx, id, func(e *webhook.Endpoint, now time.Time) error {
		if err := m.service.rotate(&e.Credentials, e.Profile, secret, &noOverlap, now); err != nil {
			return err
		}
		if e.AlsoSignWith == "" {
			return nil
		}
		return m.service.rotateAlso(e, "", &noOverlap, now)
	})
}

func (s *Service) rotateAlso(e *webhook.Endpoint, secret string, overlap *time.Duration, now time.Time) error {
	second := e.Credentials.Also()
	err := s.rotate(&second, e.AlsoSignWith, secret, overlap, now)
	e.Credentials.AlsoSecret = second.Secret
	e.Credentials.AlsoPrevious = second.Previous
	return err
}

func endOverlaps(e *webhook.Endpoint) {
	e.Credentials.Previous = nil
	e.Credentials.AlsoPrevious = nil
}

func (s *Service) rotate(held *webhook.Credentials, profileName, secret string, overlap *time.Duration, now time.Time) error {
	if overlap != nil && *overlap > longestOverlap {
		return webhook.Invalid("invalid_value", "overlap", "overlap can be at most %s", webhook.Duration(longestOverlap))
	}
	format, err := s.profile(profileName)
	if err != nil {
		return err
	}
	secret = cmp.Or(strings.TrimSpace(secret), format.NewSecret())
	if err := format.CheckSecret("secret", secret); err != nil {
		return err
	}
	if secret == held.Secret {
		return webhook.Invalid("invalid_secret", "secret", "that is the endpoint's current secret; give a new one, or leave secret out")
	}
	if overlap != nil {
		return held.Rotate(secret, *overlap, now)
	}
	if format.RotationOverlap == 0 && !held.OverlapEnd(now).IsZero() {
		// Only an explicit "0s" may cut a running overlap short.
		return held.Rotate(secret, longestOverlap, now)
	}
	return held.Rotate(secret, format.RotationOverlap, now)
}

// EndOverlap stops every older secret from signing.
func (m Manager) EndOverlap(ctx context.Context, id string) error {
	_, err := m.update(ctx, id, func(e *webhook.Endpoint, _ time.Time) error {
		endOverlaps(e)
		return nil
	})
	return err
}

// TestEndpoint sends the profile's test event now, once, whatever the endpoint's status. Nothing is stored of it,
// except that a pull endpoint gets it through its queue.
func (m Manager) TestEndpoint(ctx context.Context, id string) (webhook.Attempt, error) {
	return m.TestWithExample(ctx, id, "")
}

// TestWithExample is TestEndpoint with the catalog's example of an event type, unless that is empty.
func (m Manager) TestWithExample(ctx context.Context, id, eventType string) (webhook.Attempt, error) {
	s := m.service
	endpoint, err := m.Endpoint(ctx, id)
	if err != nil {
		return webhook.Attempt{}, err
	}
	format, err := s.profile(endpoint.Profile)
	if err != nil {
		return webhook.Attempt{}, err
	}
	event := webhook.Event{
		TenantID: m.tenantID, Type: cmp.Or(strings.TrimSpace(eventType), webhook.TestEventType), Data: format.TestData, IsTest: true,
	}
	if event.Type != webhook.TestEventType {
		if err := endpoint.Blocked.Refuse("type", event.Type); err != nil {
			return webhook.Attempt{}, err
		}
		if event.Data, err = m.example(ctx, event.Type); err != nil {
			return webhook.Attempt{}, err
		}
	}
	if err := m.spendTestSend(ctx, endpoint, event.Type); err != nil {
		return webhook.Attempt{}, err
	}
	if endpoint.IsPull() {
		return s.testPull(ctx, endpoint, format, event)
	}
	event.ID, event.OccurredAt = webhook.NewID(), time.Now().UTC()
	attempt := s.sender.Send(ctx, endpoint, &event, webhook.NewID())
	if attempt.Succeeded() && endpoint.Health.ConsecutiveFailures > 0 {
		// The test has been sent, so its answer stands. Without this the breaker still probes on its timer.
		_ = s.store.AskForProbe(ctx, store.Lane{TenantID: m.tenantID, Endpoint: endpoint.Key})
	}
	return attempt, nil
}
