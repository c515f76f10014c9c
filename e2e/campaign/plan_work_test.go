//go:build linux

package campaign

import (
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

const (
	lastingTenants = 2
	eventsOfATag   = 4
	passingPrefix  = "passing-"
)

// tenant is a tenant as the plan has it so far.
type tenant struct {
	*model.Tenant

	endpoints []*endpoint // of a lasting tenant, the last is deleted and replaced from time to time
	events    int
}

func lastingID(i int) string { return fmt.Sprint("lasting-", i) }

func isPassing(t *model.Tenant) bool { return strings.HasPrefix(t.ID, passingPrefix) }

func (t *tenant) tag() string { return fmt.Sprintf("%s-user-%d", t.ID, t.events/eventsOfATag) }

func (p *plan) planTenants() {
	for i := range lastingTenants {
		t := &tenant{Tenant: &model.Tenant{ID: lastingID(i)}}
		for _, shape := range shapes {
			t.endpoints = append(t.endpoints, p.newEndpoint(t, shape, false))
		}
		t.endpoints = append(t.endpoints, p.newEndpoint(t, pick(p, passingShapes), true))
		p.tenants = append(p.tenants, t)
	}
	p.tenants = append(p.tenants, p.newPassingTenant())
	for _, t := range p.tenants {
		p.lasting = append(p.lasting, t.endpoints...)
	}
}

func (p *plan) newPassingTenant() *tenant {
	t := &tenant{Tenant: &model.Tenant{ID: fmt.Sprint(passingPrefix, len(p.run.history.Endpoints))}}
	for range 2 {
		t.endpoints = append(t.endpoints, p.newEndpoint(t, pick(p, passingShapes), true))
	}
	return t
}

func (p *plan) newEndpoint(t *tenant, shape model.Shape, isPassing bool) *endpoint {
	history := &p.run.history
	made := &model.Endpoint{
		Shape: shape, ID: fmt.Sprintf("%s-%d", shape.Name, len(history.Endpoints)),
		Tenant: t.Tenant, Secrets: []model.Secret{p.newSecret()},
	}
	history.Endpoints = append(history.Endpoints, made)
	return &endpoint{Endpoint: made, relay: p.IntN(receiverRelays), isPassing: isPassing, created: make(chan struct{})}
}

func (p *plan) newSecret() model.Secret { return model.Secret{Text: "whsec_" + p.noise(24)} }

func (p *plan) noise(bytes int) string {
	noise := make([]byte, bytes)
	for i := range noise {
		noise[i] = byte(p.Uint32())
	}
	return base64.StdEncoding.EncodeToString(noise)
}

func (p *plan) newEvent(t *tenant, source model.Source) *model.Event {
	size := 150
	if p.oneIn(40) {
		size = 30_000 // too large for a node to keep in memory
	}
	history := &p.run.history
	t.events++
	e := &model.Event{N: len(history.Events), Tenant: t.Tenant, Source: source, Tag: t.tag()}
	e.Type = pick(p, []string{"order.paid", "order.shipped", "user.created"})
	e.Data = fmt.Sprintf(`{"n":%d,"total":1.10,"note":%q}`, e.N, p.noise(size))
	if source != overSvix {
		e.Key = pick(p, []string{"", "a", "b", "c"})
	}
	history.Events = append(history.Events, e)
	return e
}

// anyTenant is mostly a lasting one, since a deletion takes the log with it.
func (p *plan) anyTenant() *tenant {
	if p.oneIn(8) {
		return p.tenants[lastingTenants]
	}
	return p.lastingTenant()
}

func (p *plan) lastingTenant() *tenant { return pick(p, p.tenants[:lastingTenants]) }

func (p *plan) anyPublication(source model.Source) publication {
	made := publication{
		source: source, ownIDs: source != overSvix && p.oneIn(2), hangUpIn: p.between(0, 5*time.Millisecond),
		manner: pick(p, []manner{insists, insists, insists, repeats, hangsUp, walksAway}),
	}
	count := 1
	if source == inBatch || source == inOutbox {
		count += p.IntN(3)
	}
	for range count {
		made.events = append(made.events, p.newEvent(p.anyTenant(), source))
	}
	for _, e := range made.events {
		e.Batch = made.events
		if made.ownIDs && !isPassing(e.Tenant) {
			p.erasable = append(p.erasable, e)
		}
	}
	if p.oneIn(6) {
		made.delay = p.between(500*time.Millisecond, 5*time.Second)
	}
	return made
}

// witness is a publish to which every endpoint of the tenant subscribes. An action makes one at the moment that matters.
func (p *plan) witness(t *tenant) publication {
	e := p.newEvent(t, overHTTP)
	e.Type = "order.paid"
	return publication{source: overHTTP, events: []*model.Event{e}, ownIDs: true}
}
