//go:build linux

package campaign

import (
	"net/http"
	"time"
)

// actions are what owners, operators and receivers do beside publishing.
var actions = []func(*plan){
	planFailing, planFailing, planFailing, planPause, planPausedErasure, planScheduledErasure, planPromptErasure, planLateErasure,
	planTagErasure, planRotation, planRotation, planReplay, planReplay, planEndpointDeletion, planTenantDeletion,
}

func (p *plan) anyEndpoint() (*tenant, *endpoint) {
	t := p.anyTenant()
	return t, pick(p, t.endpoints)
}

func planFailing(p *plan) {
	_, endpoint := p.anyEndpoint()
	status := pick(p, []int{
		noAnswer, http.StatusBadRequest, http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusServiceUnavailable,
	})
	duration := p.between(500*time.Millisecond, 4*time.Second)
	p.add(func() { p.run.receivers.fail(endpoint.Endpoint, status, duration) })
}

func planPause(p *plan) {
	t, endpoint := p.anyEndpoint()
	witness, duration := p.witness(t), p.between(0, 4*time.Second)
	p.add(func() {
		p.run.pause(endpoint, func() {
			p.run.publish(witness)
			time.Sleep(duration)
		})
	})
}

func planPausedErasure(p *plan) {
	t := p.lastingTenant()
	endpoint, witness := pick(p, t.endpoints), p.witness(t)
	p.add(func() {
		p.run.pause(endpoint, func() {
			p.run.publish(witness)
			p.run.eraseEvent(witness.events[0])
		})
	})
}

func planScheduledErasure(p *plan) { p.planErasure(p.between(time.Millisecond, 2*time.Second)) }
func planPromptErasure(p *plan)    { p.planErasure(0) }

func (p *plan) planErasure(delay time.Duration) {
	witness, wait := p.witness(p.lastingTenant()), p.between(0, 500*time.Millisecond)
	witness.delay = delay
	p.add(func() {
		p.run.publish(witness)
		time.Sleep(wait)
		p.run.eraseEvent(witness.events[0])
	})
}

func planLateErasure(p *plan) {
	if recent := p.erasable[max(len(p.erasable)-10, 0):]; len(recent) > 0 {
		e := pick(p, recent)
		p.add(func() { p.run.eraseEvent(e) })
	}
}

func planTagErasure(p *plan) {
	t := p.lastingTenant()
	tag := t.tag()
	p.add(func() { p.run.eraseTag(t.Tenant, tag) })
}

func planRotation(p *plan) {
	t, endpoint := p.anyEndpoint()
	secret, witness := p.newSecret(), p.witness(t)
	secret.Overlap = pick(p, []time.Duration{0, 2 * time.Second, time.Minute})
	p.add(func() {
		p.run.rotate(endpoint, secret)
		p.run.publish(witness)
	})
}

func planReplay(p *plan) {
	t, endpoint := p.anyEndpoint()
	all := p.oneIn(2)
	if !all {
		endpoint = t.endpoints[0] // which in a lasting tenant has dead letters
	}
	p.add(func() { p.run.replay(endpoint, all) })
}

// doomedWitness is still pending at a deletion that follows it at once.
func (p *plan) doomedWitness(t *tenant) publication {
	witness := p.witness(t)
	witness.delay = 3 * time.Second
	return witness
}

func planEndpointDeletion(p *plan) {
	t := p.lastingTenant()
	last := len(t.endpoints) - 1
	old, witness := t.endpoints[last], p.doomedWitness(t)
	successor := p.newEndpoint(t, pick(p, passingShapes), true)
	t.endpoints[last] = successor
	p.add(func() {
		p.run.publish(witness)
		p.run.deleteEndpoint(old)
		p.run.create(successor)
	})
}

func planTenantDeletion(p *plan) {
	old := p.tenants[lastingTenants]
	witness, successor := p.doomedWitness(old), p.newPassingTenant()
	p.tenants[lastingTenants] = successor
	p.add(func() {
		p.run.publish(witness)
		p.run.deleteTenant(old)
	})
	for _, endpoint := range successor.endpoints {
		p.add(func() { p.run.create(endpoint) })
	}
}
