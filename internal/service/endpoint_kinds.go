package service

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Kinds lists the kinds of endpoint that this node knows: push, pull and the registered ones.
func (s *Service) Kinds() []webhook.EndpointKind {
	return append([]webhook.EndpointKind{webhook.PushEndpoint, webhook.PullEndpoint}, slices.Sorted(maps.Keys(s.kinds))...)
}

// kindIn reads the kind that a patch names, or returns current if it names none.
func (s *Service) kindIn(p *webhook.EndpointPatch, current webhook.EndpointKind) (webhook.EndpointKind, error) {
	if !p.Kind.Given {
		return current, nil
	}
	kind, err := oneOf("kind", webhook.EndpointKind(p.Kind.Value), s.Kinds()...)
	if err != nil {
		return "", invalidValue("kind", "%v; the operator turns further kinds on with --destination", err)
	}
	return cmp.Or(kind, webhook.PushEndpoint), nil
}

// fitKind refuses what an endpoint of that kind cannot have.
func (s *Service) fitKind(p *webhook.EndpointPatch, kind webhook.EndpointKind) error {
	asked, err := s.kindIn(p, kind)
	if err != nil {
		return err
	}
	if asked != kind {
		return invalidValue("kind", "an endpoint's kind cannot change; create another endpoint, and replay what it is missing")
	}
	switch kind {
	case webhook.PushEndpoint:
		return refuseConfig(p, kind)
	case webhook.PullEndpoint:
		err = cmp.Or(fitPull(p), refuseConfig(p, kind))
	default:
		err = fitRegistered(p, kind)
	}
	p.URL = webhook.Change[string]{}
	return err
}

func invalidValue(field, format string, args ...any) error {
	return webhook.Invalid("invalid_value", field, format, args...)
}

func refuseConfig(p *webhook.EndpointPatch, kind webhook.EndpointKind) error {
	switch {
	case len(p.Config.Value) > 0:
		return invalidValue("config", "a %s endpoint has no config; leave it out, or give the kind that it is for", kind)
	case len(p.Credentials.Value) > 0:
		return invalidValue("credentials", "a %s endpoint takes no credentials field; leave it out, or give the kind that it is for", kind)
	}
	p.Config = webhook.Change[map[string]*string]{}
	p.Credentials = webhook.Change[map[string]*string]{}
	return nil
}

func fitPull(p *webhook.EndpointPatch) error {
	switch {
	case strings.TrimSpace(p.URL.Value) != "":
		return invalidValue("url", "a pull endpoint has no URL, since its consumers come to Ulak; leave url out")
	case p.TLS.HasValue() || p.OAuth2.HasValue():
		return invalidValue("kind", "Ulak does not connect to a pull endpoint's consumers; leave tls and oauth2 out")
	case len(p.SuccessStatuses.Value) > 0:
		return invalidValue("successStatuses", "a pull endpoint's consumers acknowledge, and answer with no status; leave successStatuses out")
	case p.Batch.HasValue():
		return invalidValue("batch", "a pull endpoint's consumers take as many events as they ask for; leave batch out")
	case p.RateLimit.HasValue():
		return invalidValue("rateLimit", "a pull endpoint's consumers set their own pace; leave rateLimit out")
	case p.Concurrency.HasValue():
		return invalidValue("concurrency", "a pull endpoint's consumers set their own pace; leave concurrency out")
	}
	return nil
}

func fitRegistered(p *webhook.EndpointPatch, kind webhook.EndpointKind) error {
	switch {
	case strings.TrimSpace(p.URL.Value) != "":
		return invalidValue("url", "an endpoint of the kind %s has config in place of a URL; leave url out", kind)
	case p.TLS.HasValue() || p.OAuth2.HasValue():
		return invalidValue("kind", "an endpoint of the kind %s signs in with credentials; leave tls and oauth2 out", kind)
	case len(p.SuccessStatuses.Value) > 0:
		return invalidValue("successStatuses", "an endpoint of the kind %s succeeds once the write is confirmed; leave successStatuses out", kind)
	case p.Batch.HasValue():
		return invalidValue("batch", "an endpoint of the kind %s gets a message for each event; leave batch out", kind)
	}
	return nil
}

// applyDestination sets the config and credentials of an endpoint of a registered kind, and lets the kind judge them.
// It reports whether the endpoint's requests now go to another server.
func (s *Service) applyDestination(p *webhook.EndpointPatch, e *webhook.Endpoint) (newServer bool, err error) {
	isNew := e.Key == 0
	if !e.IsDestination() || !isNew && !p.Config.Given && !p.Credentials.Given {
		return false, nil
	}
	kind, known := s.kinds[e.Kind]
	if !known {
		return false, invalidValue("kind",
			"the kind %s is not turned on, so the change cannot be checked; the operator must give every node --destination %[1]s", e.Kind)
	}
	fields := kind.Describe()
	config, err := completeValues("config", fields.Config, e.Config, p.Config)
	if err != nil {
		return false, err
	}
	credentials := e.Credentials.Destination
	for _, field := range fields.Config {
		if isNew || !field.Address || config[field.Name] == e.Config[field.Name] {
			continue
		}
		newServer = true
		if len(credentials) > 0 && !p.Credentials.Given {
			return false, credentialsRequired("credentials", "config."+field.Name+" changes, so the stored credentials would go elsewhere", "them")
		}
	}
	if p.Credentials.Given {
		credentials = nil
	}
	credentials, err = completeValues("credentials", fields.Credentials, credentials, p.Credentials)
	if err != nil {
		return false, err
	}
	err = kind.Check(destination.Settings{Config: config, Credentials: credentials})
	if fault, ok := errors.AsType[*destination.FieldError](err); ok {
		return false, invalidValue(fault.Field, "%v", fault)
	}
	if err != nil {
		return false, invalidValue("config", "%v", err)
	}
	e.Config = config
	e.Place = s.kinds.Place(e)
	e.Credentials.Destination = credentials
	return newServer, nil
}
