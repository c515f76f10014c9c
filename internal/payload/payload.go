// Package payload turns an event and an endpoint into a signed message. Sending, polling, test sends and the portal's
// view of a request all go through it, so they cannot disagree.
package payload

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Builder makes the messages of one version of an endpoint. New works out all that does not depend on the event, so
// keep a Builder for as long as the endpoint is unchanged. It is safe for concurrent use.
type Builder struct {
	endpoint *webhook.Endpoint
	format   *profile.Profile // nil if this node lacks it
	second   *profile.Profile // nil if there is none
	signer   *profile.Signer
	err      error // why there is no signer
	added    []addedHeader

	scripts   Scripts
	concealer *strings.Replacer // nil unless a script has variables to hide
}

// addedHeader is a header that a push carries beside the profile's.
type addedHeader struct {
	name     string
	value    []string
	replaces string // the profile's spelling of the same name, if it sets that
	isSecret bool
}

// New returns the endpoint's Builder. The endpoint must not change afterwards.
func New(profiles *profile.Set, scripts Scripts, endpoint *webhook.Endpoint) *Builder {
	b := &Builder{endpoint: endpoint, scripts: scripts}
	if endpoint.Transforms() {
		b.concealer = newConcealer(endpoint.Credentials.Variables)
	}
	b.format, _ = profiles.Get(endpoint.Profile)
	b.second, _ = profiles.Get(endpoint.AlsoSignWith)
	b.signer, b.err = b.newSigner()
	if b.format != nil && !endpoint.IsPull() {
		b.added = b.addedHeaders(endpoint.Credentials.Headers)
	}
	return b
}

func (b *Builder) newSigner() (*profile.Signer, error) {
	const missing = "the profile %q is not defined on this node; the operator must restore it or %s"
	endpoint := b.endpoint
	if b.format == nil {
		return nil, fmt.Errorf(missing, endpoint.Profile, "give the endpoint another")
	}
	if endpoint.Credentials.Secret == "" {
		return nil, errors.New("this node lacks the encryption key that sealed the endpoint's secret; the operator must add it")
	}
	signer, err := b.format.Signer(endpoint.Credentials.Secret, endpoint.Credentials.Previous)
	if err != nil {
		return nil, fmt.Errorf("the endpoint's secret does not fit the profile %q; rotate the secret", endpoint.Profile)
	}
	if endpoint.AlsoSignWith == "" {
		return signer, nil
	}
	if b.second == nil {
		return nil, fmt.Errorf(missing, endpoint.AlsoSignWith, "clear alsoSignWith")
	}
	if name := b.format.Clash(b.second); name != "" {
		return nil, fmt.Errorf("the profiles %q and %q now set the header %s differently; the operator must change one",
			b.format.Name, b.second.Name, name)
	}
	also, err := b.second.Signer(endpoint.Credentials.AlsoSecret, endpoint.Credentials.AlsoPrevious)
	if err != nil {
		return nil, fmt.Errorf("the endpoint's alsoSecret does not fit the profile %q; rotate it", b.second.Name)
	}
	return signer.Beside(also), nil
}

// isReserved reports whether a header is one that only a profile may set.
func (b *Builder) isReserved(name string) bool {
	return b.format.ReservesHeader(name) || b.second != nil && b.second.ReservesHeader(name)
}

// addedHeaders returns the given ones of the endpoint and, for HTTP, Accept, without which firewalls take a request for a robot's.
// It leaves out those that a profile has reserved since the endpoint was saved.
func (b *Builder) addedHeaders(own map[string]string) []addedHeader {
	var added []addedHeader
	for _, name := range slices.Sorted(maps.Keys(own)) {
		if !b.isReserved(name) {
			replaces := b.format.Spelling(b.second, name)
			added = append(added, addedHeader{name: name, value: []string{own[name]}, replaces: replaces, isSecret: true})
		}
	}
	hasOwnAccept := slices.ContainsFunc(added, func(h addedHeader) bool { return strings.EqualFold(h.name, "Accept") })
	if !hasOwnAccept && !b.endpoint.IsDestination() && b.format.Spelling(b.second, "Accept") == "" {
		added = slices.Insert(added, 0, addedHeader{name: "Accept", value: []string{"*/*"}})
	}
	return added
}

// headersFor returns what a request carries beside the profile's headers. A script's header replaces any of the same name.
func (b *Builder) headersFor(draft Draft) []addedHeader {
	added := b.added
	if b.LeavesOrigin(draft) {
		added = b.addedHeaders(nil)
	}
	set := func(name, value string) {
		added = slices.DeleteFunc(slices.Clone(added), func(h addedHeader) bool { return strings.EqualFold(h.name, name) })
		replaces := b.format.Spelling(b.second, name)
		// A script can encode a variable in any way, and a header is where it would put one.
		isSecret := b.concealer != nil && replaces == ""
		added = append(added, addedHeader{name: cmp.Or(replaces, name), value: []string{value}, replaces: replaces, isSecret: isSecret})
	}
	if draft.contentType != "" {
		set("Content-Type", draft.contentType)
	}
	if len(draft.Header) > 0 {
		for _, name := range slices.Sorted(maps.Keys(draft.Header)) {
			set(name, draft.Header[name])
		}
	}
	return added
}

// Err returns why the endpoint's messages cannot be signed, or nil. Its text can be shown to the tenant.
func (b *Builder) Err() error { return b.err }

// Sign returns the message of one attempt. Err must be nil, as it is after Draft has succeeded.
func (b *Builder) Sign(event *webhook.Event, deliveryID string, now time.Time, draft Draft) destination.Message {
	attempt := profile.Message{
		Event: event, DeliveryID: deliveryID, SentAt: now, URL: cmp.Or(draft.URL, b.endpoint.URL), BatchSize: draft.BatchSize,
	}
	header := b.signer.Headers(attempt, draft.Body)
	for _, added := range b.headersFor(draft) {
		delete(header, added.replaces)
		header[added.name] = added.value
	}
	return destination.Message{
		DeliveryID:  deliveryID,
		EventID:     event.ID,
		EventType:   event.Type,
		OrderingKey: event.OrderingKey,
		Header:      header,
		Body:        draft.Body,
	}
}
