package service

import (
	"strings"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// promoteSecondProfile ends a move: when the second profile becomes the endpoint's own, its secret comes along.
func promoteSecondProfile(c EndpointChange, e *webhook.Endpoint) {
	if e.AlsoSignWith == "" || c.Profile.Value != e.AlsoSignWith {
		return
	}
	held := &e.Credentials
	held.Secret, held.Previous = held.AlsoSecret, held.AlsoPrevious
	e.AlsoSignWith, held.AlsoSecret, held.AlsoPrevious = "", "", nil
}

// applySecondProfile returns the profile that signs beside first, or nil if none does.
func (s *Service) applySecondProfile(c EndpointChange, e *webhook.Endpoint, first *profile.Profile) (*profile.Profile, error) {
	const field = "alsoSignWith"
	held, name := &e.Credentials, e.AlsoSignWith
	c.AlsoSignWith.applyTo(&name)
	if name = strings.TrimSpace(name); name == "" {
		if c.AlsoSecret.hasValue() {
			return nil, webhook.Invalid("invalid_secret", "alsoSecret", "alsoSecret is the secret of a second profile; name that profile in alsoSignWith")
		}
		e.AlsoSignWith, held.AlsoSecret, held.AlsoPrevious = "", "", nil
		return nil, nil
	}
	second, err := s.profileIn(field, name)
	if err != nil {
		return nil, err
	}
	if second.Name == first.Name {
		return nil, webhook.Invalid("profiles_clash", field, "%q is already the endpoint's profile; name another in alsoSignWith, or null", first.Name)
	}
	if header := first.Clash(second); header != "" {
		return nil, webhook.Invalid("profiles_clash", field,
			"the profiles %q and %q set the header %s differently, and a request has room for one; use a profile that leaves it out", first.Name, second.Name, header)
	}
	e.AlsoSignWith = second.Name

	switch given := strings.TrimSpace(c.AlsoSecret.Value); {
	case c.AlsoSecret.hasValue():
		if given != held.AlsoSecret {
			held.AlsoSecret, held.AlsoPrevious = given, nil
		}
		return second, second.CheckSecret("alsoSecret", given)
	case c.AlsoSecret.Null || held.AlsoSecret == "" && c.AlsoSignWith.Given:
		held.AlsoSecret, held.AlsoPrevious = second.NewSecret(), nil
	case c.AlsoSignWith.Given && second.CheckSecret("alsoSecret", held.AlsoSecret) != nil:
		return nil, webhook.Invalid("invalid_secret", "alsoSecret",
			"the endpoint's alsoSecret is not valid for the profile %q; give one that is in the same request, or null to have Ulak make one", second.Name)
	}
	return second, nil
}

// AlsoPublicKey is PublicKey for the endpoint's second profile.
func (s *Service) AlsoPublicKey(endpoint *webhook.Endpoint) string {
	if format, known := s.profiles.Get(endpoint.AlsoSignWith); known {
		return format.PublicKey(endpoint.Credentials.AlsoSecret)
	}
	return ""
}
