package portal

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// speakOf words the rest of the page for an endpoint of that kind.
func (x *exchange) speakOf(kind webhook.EndpointKind) {
	if kind.IsDestination() {
		x.locale = x.forDestinations
	}
}

// destinationView is what an endpoint's page says of a registered kind.
type destinationView struct {
	Title       string
	IsOn        bool
	Config      []destinationFact
	Credentials []string // their labels
	Grants      grantsView
}

type destinationFact struct{ Label, Value string }

// destinationView returns nil for a push or pull endpoint.
func (v *visit) destinationView(e *webhook.Endpoint) *destinationView {
	if !e.IsDestination() {
		return nil
	}
	kind, isOn := v.server.Service.DestinationKind(e.Kind)
	shown := &destinationView{Title: v.kindText(kind, kind.Title), IsOn: isOn, Credentials: v.credentialLabels(kind, credentialNames(e))}
	for _, field := range storedFields(kind.Config, slices.Sorted(maps.Keys(e.Config))) {
		shown.Config = append(shown.Config, destinationFact{v.kindText(kind, field.Label), e.Config[field.Name]})
	}
	if !v.isRefresh() {
		shown.Grants = v.grantsView(kind, service.Grants{ExternalID: e.ExternalID, Permissions: v.server.Service.Permissions(v.ctx, e)})
	}
	return shown
}

func credentialNames(e *webhook.Endpoint) []string {
	return slices.Sorted(maps.Keys(e.Credentials.Destination))
}

func (l *locale) credentialLabels(kind destination.Description, names []string) (labels []string) {
	for _, field := range storedFields(kind.Credentials, names) {
		labels = append(labels, l.kindText(kind, field.Label))
	}
	return labels
}

// storedFields returns the named fields in the kind's order, and then those that it does not describe, as when it is turned off.
func storedFields(described []destination.Field, names []string) (fields []destination.Field) {
	for _, field := range described {
		if slices.Contains(names, field.Name) {
			fields = append(fields, field)
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(described, func(f destination.Field) bool { return f.Name == name }) {
			fields = append(fields, destination.Field{Name: name, Label: name})
		}
	}
	return fields
}

// grantsView is what to set up on the other side.
type grantsView struct {
	ExternalID  string // empty unless a permission has it
	Permissions []destination.Permission
}

func (l *locale) grantsView(kind destination.Description, grants service.Grants) (shown grantsView) {
	for _, permission := range grants.Permissions {
		if strings.Contains(permission.Text, grants.ExternalID) {
			shown.ExternalID = grants.ExternalID
		}
		permission.Help = l.kindText(kind, permission.Help)
		shown.Permissions = append(shown.Permissions, permission)
	}
	return shown
}

// grantsFor follows what has been typed. If that cannot be stored, the permissions have placeholders.
func (v *visit) grantsFor(kind destination.Description, config map[string]string) (grantsView, error) {
	m, err := v.server.Service.Manager(v.principal, v.principal.TenantID)
	if err != nil {
		return grantsView{}, err
	}
	grants, err := m.Grants(v.ctx, kind.Name, patchOf(config))
	if webhook.KindOf(err) == webhook.KindInvalid {
		grants, err = m.Grants(v.ctx, kind.Name, nil)
	}
	return v.grantsView(kind, grants), err
}

// destinationAddress names an endpoint of a registered kind, also if the kind does not say where it delivers.
func destinationAddress(e *webhook.Endpoint) string {
	return cmp.Or(e.Address(), string(e.Kind)+" "+e.ID)
}
