package service

import (
	"cmp"
	"context"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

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
