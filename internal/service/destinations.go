package service

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// adviceTimeout bounds a kind that asks another service what to advise.
const adviceTimeout = 5 * time.Second

// DestinationKinds describes the kinds that are turned on, in the order of their names.
func (s *Service) DestinationKinds() []destination.Description {
	var described []destination.Description
	for _, name := range s.kinds.Names() {
		description, _ := s.DestinationKind(name)
		described = append(described, description)
	}
	return described
}

// DestinationKind describes a kind, with its title and labels filled in. Of one that is not turned on it knows only the name.
func (s *Service) DestinationKind(name webhook.EndpointKind) (description destination.Description, isOn bool) {
	description.Name = string(name)
	kind, isOn := s.kinds[name]
	if isOn {
		description = kind.Describe()
	}
	description.Title = cmp.Or(description.Title, description.Name)
	description.Config = labeled(description.Config)
	description.Credentials = labeled(description.Credentials)
	return description, isOn
}

func labeled(fields []destination.Field) []destination.Field {
	fields = slices.Clone(fields)
	for i, field := range fields {
		fields[i].Label = cmp.Or(field.Label, field.Name)
	}
	return fields
}

// Grants is what a tenant sets up on the other side, so that an endpoint may write there.
type Grants struct {
	ExternalID  string
	Permissions []destination.Permission
}

// Grants returns what an endpoint of that kind needs. The config may be partial. The tenant gets its external id now, if it
// has none.
func (m Manager) Grants(ctx context.Context, kindName string, config map[string]*string) (Grants, error) {
	s := m.service
	name, err := s.kindIn(&webhook.EndpointPatch{Kind: webhook.Set(kindName)}, "")
	if err != nil {
		return Grants{}, err
	}
	kind, known := s.kinds[name]
	if !known {
		return Grants{}, invalidValue("kind", "a %s endpoint needs no permissions; give a kind that --destination turns on", name)
	}
	values, err := mergeValues("config", kind.Describe().Config, nil, webhook.Set(config))
	if err != nil {
		return Grants{}, err
	}
	externalID, err := s.store.ExternalID(ctx, m.tenantID)
	if err != nil {
		return Grants{}, err
	}
	endpoint := destination.Endpoint{TenantID: m.tenantID, ExternalID: externalID, Settings: destination.Settings{Config: values}}
	return Grants{ExternalID: externalID, Permissions: advise(ctx, kind, endpoint)}, nil
}

// Permissions returns what a stored endpoint needs on the other side, if its kind says.
func (s *Service) Permissions(ctx context.Context, e *webhook.Endpoint) []destination.Permission {
	endpoint := destination.Endpoint{TenantID: e.TenantID, ExternalID: e.ExternalID, Settings: destination.Settings{Config: e.Config}}
	return advise(ctx, s.kinds[e.Kind], endpoint)
}

func advise(ctx context.Context, kind destination.Kind, endpoint destination.Endpoint) []destination.Permission {
	advisor, advises := kind.(destination.Advisor)
	if !advises {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, adviceTimeout)
	defer cancel()
	return advisor.Permissions(ctx, endpoint)
}
