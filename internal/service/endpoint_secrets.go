package service

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const longestOverlap = 30 * 24 * time.Hour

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
