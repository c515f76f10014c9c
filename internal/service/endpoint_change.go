package service

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func operatorOnly(field string) error {
	refusal := webhook.Errorf(webhook.KindForbidden, "permission_denied", "only the operator can set %s; leave it out", field)
	refusal.Field = field
	return refusal
}

// check does the checks that need no stored endpoint but its profile, including the slow one of the URL.
func (m Manager) check(ctx context.Context, c *webhook.EndpointPatch, currentProfile string) error {
	if field := c.OperatorField(); field != "" && !m.isOperator {
		return operatorOnly(field)
	}
	if c.Profile.Given {
		c.Profile.Value = cmp.Or(strings.TrimSpace(c.Profile.Value), m.service.defaultProfile)
		currentProfile = c.Profile.Value
	}
	format, err := m.service.profile(currentProfile)
	if err != nil {
		return err
	}
	if c.Profile.Given {
		c.Profile.Value = format.Name
	}
	if c.Events.Null {
		c.Events.Value = []string{"*"}
	}
	if c.Events.Given {
		c.Events.Value, err = webhook.ParseSubscription(c.Events.Value, m.service.store.BlockedFor(format.Name), m.service.limits)
		if err != nil {
			return err
		}
	}
	c.Channels.Value, err = checkLabels("channels", c.Channels.Value, m.service.limits)
	if err != nil {
		return err
	}
	c.Filter.Value, err = checkFilter(c.Filter.Value)
	if err != nil {
		return err
	}
	if err := c.Check(); err != nil {
		return err
	}
	if err := m.checkTransformation(ctx, c); err != nil {
		return err
	}
	if err := checkTokenURL(ctx, m.service.egress.URLRules, &c.OAuth2.Value.TokenURL); err != nil {
		return err
	}
	if c.URL.Given {
		c.URL.Value, err = m.service.egress.CheckURL(ctx, c.URL.Value, format.HTTPSOnly)
	}
	return err
}

func (s *Service) profile(name string) (*profile.Profile, error) { return s.profileIn("profile", name) }

func (s *Service) profileIn(field, name string) (*profile.Profile, error) {
	if found, known := s.profiles.Get(name); known {
		return found, nil
	}
	return nil, webhook.Invalid("unknown_profile", field, "there is no profile %s; choose from %s",
		webhook.Quote(name), strings.Join(s.profiles.Names(), ", "))
}

// apply changes the endpoint, and checks what depends on several of its fields. It runs under the tenant's lock.
func (s *Service) apply(c webhook.EndpointPatch, e *webhook.Endpoint, now time.Time) error {
	old := e.EndpointSettings
	promoteSecondProfile(c, e)
	c.ApplyTo(&e.EndpointSettings)
	if err := e.Metadata.Check(); err != nil {
		return err
	}
	switch stopped := e.Status == webhook.EndpointPaused || e.Status == webhook.EndpointDisabled; {
	case c.Disabled.Value && !stopped:
		e.SetStatus(webhook.EndpointDisabled, webhook.ReasonManual, now)
	case c.Disabled.Given && !c.Disabled.Value && stopped:
		e.SetStatus(webhook.EndpointActive, "", now)
	}
	format, err := s.profile(e.Profile)
	if err != nil {
		return err
	}
	second, err := s.applySecondProfile(c, e, format)
	if err != nil {
		return err
	}
	reserved := func(name string) bool {
		return format.ReservesHeader(name) || second != nil && second.ReservesHeader(name)
	}
	newServer, err := s.applyDestination(&c, e)
	if err != nil {
		return err
	}
	moved := old.URL != "" && e.URL != old.URL
	newOrigin := newServer || moved && !egress.SameOrigin(old.URL, e.URL)
	if err := s.applyTransformation(&c, e, newOrigin, now); err != nil {
		return err
	}
	if err := applyHeaders(c.Headers, e, reserved, newOrigin); err != nil {
		return err
	}
	if err := applyTLS(c.TLS, e, newOrigin); err != nil {
		return err
	}
	if err := applyOAuth2(c.OAuth2, e, reserved, newOrigin); err != nil {
		return err
	}
	if moved || !maps.Equal(old.Config, e.Config) {
		// The waits that the old address earned say nothing about the new one; the count lasts until a success or a resume.
		e.Health = webhook.Health{
			ResetAt: now, ConsecutiveFailures: e.Health.ConsecutiveFailures, FailingSince: e.Health.FailingSince, Cause: e.Health.Cause,
		}
	}
	return applySecret(c.Secret, e, format, e.Profile != old.Profile)
}

func applyHeaders(c Change[map[string]*string], e *webhook.Endpoint, reserved func(name string) bool, newOrigin bool) (err error) {
	headers := map[string]string{}
	if !c.Null {
		maps.Copy(headers, e.Credentials.Headers)
	}
	for name := range c.Value {
		maps.DeleteFunc(headers, func(stored, _ string) bool { return strings.EqualFold(stored, strings.TrimSpace(name)) })
	}
	// Stored values are never shown, so they must not be collectable by pointing the endpoint at another server.
	if newOrigin && len(headers) > 0 {
		moving := "the URL's origin"
		if e.IsDestination() {
			moving = "the address in config"
		}
		return webhook.Invalid("headers_required", "headers",
			"%s changes, so the stored headers %s would go to another server; "+
				`give each again or as null, or drop them all with "headers":null`, moving, strings.Join(slices.Sorted(maps.Keys(headers)), ", "))
	}
	for name, value := range c.Value {
		if value != nil {
			headers[name] = *value
		}
	}
	e.Credentials.Headers, err = egress.CheckHeaders(headers, reserved)
	return err
}

func applySecret(c Change[string], e *webhook.Endpoint, format *profile.Profile, newProfile bool) error {
	switch {
	case c.Null:
		return webhook.Invalid("invalid_secret", "secret", "an endpoint must have a secret; to have Ulak make a new one, use rotate-secret")
	case c.Given:
		secret := strings.TrimSpace(c.Value)
		if secret != e.Credentials.Secret {
			e.Credentials.Secret = secret
			e.Credentials.Previous = nil
		}
		return format.CheckSecret("secret", secret)
	case newProfile && format.CheckSecret("secret", e.Credentials.Secret) != nil:
		return webhook.Invalid("invalid_secret", "secret",
			"the endpoint's secret is not valid for the profile %q; give a secret that is, in the same request", format.Name)
	}
	return nil
}
