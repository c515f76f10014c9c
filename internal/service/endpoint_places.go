package service

import (
	"cmp"
	"context"
	"net"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// patched returns an endpoint of a registered kind with the patch's config, or nil. It leaves a bad patch to apply,
// which reports it.
func (s *Service) patched(p webhook.EndpointPatch, e webhook.Endpoint) *webhook.Endpoint {
	if s.kinds[e.Kind] == nil {
		return nil
	}
	if _, err := s.applyDestination(&p, &e); err != nil {
		return nil
	}
	return &e
}

// locate returns where the patch would make the endpoint deliver, if its kind says.
func (s *Service) locate(p webhook.EndpointPatch, e webhook.Endpoint) destination.Location {
	if changed := s.patched(p, e); changed != nil {
		return s.kinds.Locate(changed)
	}
	return destination.Location{}
}

// checkPlace does for an endpoint of a registered kind what CheckURL does for a URL. It looks names up, so it runs
// before the tenant's lock is taken. Every connection is checked again.
func (s *Service) checkPlace(ctx context.Context, rules egress.URLRules, p webhook.EndpointPatch, e webhook.Endpoint) error {
	if !p.Config.Given && !p.Profile.Given {
		return nil
	}
	changed := s.patched(p, e)
	if changed == nil {
		return nil
	}
	protocol := s.kinds.Protocol(changed, s.profiles.Policy(cmp.Or(p.Profile.Value, e.Profile)).HTTPSOnly)
	var checks errgroup.Group
	for _, address := range s.kinds.Locate(changed).Addresses {
		checks.Go(func() error { return rules.CheckAddress(ctx, s.fieldWith(changed, address), address, protocol) })
	}
	return checks.Wait()
}

// fieldWith returns the config field that names the address's host.
func (s *Service) fieldWith(e *webhook.Endpoint, address string) string {
	host, _, _ := net.SplitHostPort(address)
	for _, field := range s.kinds[e.Kind].Describe().Config {
		if field.Address && strings.Contains(strings.ToLower(e.Config[field.Name]), strings.ToLower(host)) {
			return "config." + field.Name
		}
	}
	return "config"
}
