package kinds

import (
	"cmp"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Locate returns where an endpoint delivers, or nothing if its kind does not say.
func (r Registry) Locate(endpoint *webhook.Endpoint) destination.Location {
	locator, says := r[endpoint.Kind].(destination.Locator)
	if !says {
		return destination.Location{}
	}
	return locator.Locate(endpoint.Config)
}

// Place works out the endpoint's Place from its config.
func (r Registry) Place(endpoint *webhook.Endpoint) string {
	location := r.Locate(endpoint)
	if len(location.Addresses) == 0 {
		return ""
	}
	// A name may hold anything, and the host must be found again by parsing the whole.
	name := strings.ReplaceAll(payload.OneLine(location.Name), "%", "%25")
	return string(endpoint.Kind) + "://" + strings.TrimSuffix(location.Addresses[0], ":443") + "/" + name
}

// Protocol returns what the guard must know of the endpoint's connections. Its kind must be in the registry.
func (r Registry) Protocol(endpoint *webhook.Endpoint, httpsOnly bool) egress.Protocol {
	description := r[endpoint.Kind].Describe()
	return egress.Protocol{
		Name:     cmp.Or(description.Title, description.Name),
		Ports:    description.Ports,
		NeedsTLS: httpsOnly && r.Locate(endpoint).Plaintext,
	}
}
