package service

import (
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/profile/sample"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Sample is a function that checks a signature, in one language.
type Sample = sample.Sample

// Verification is how a receiver checks an endpoint's signature.
type Verification struct {
	profile.Recipe
	Samples   []Sample
	PublicKey string
}

// Verification describes an endpoint's profile or, for nil, that of new endpoints.
func (s *Service) Verification(endpoint *webhook.Endpoint) (v Verification, err error) {
	name := s.defaultProfile
	if endpoint != nil {
		name, v.PublicKey = endpoint.Profile, s.PublicKey(endpoint)
	}
	format, err := s.profile(name)
	if err != nil {
		return v, err
	}
	v.Recipe = format.Recipe()
	v.Samples, err = sample.For(v.Recipe)
	return v, err
}
