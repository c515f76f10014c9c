//go:build linux

package campaign

import (
	"net/http"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

// tireless is more attempts than the faults can use up.
const tireless = 100

// picky refuses some events until the faults are over, and so makes dead letters.
var picky = model.Shape{Name: "picky", MaxAttempts: 3}

var shapes = []model.Shape{
	picky,
	{Name: "ordered", Ordered: true, MaxAttempts: tireless},
	{Name: "batch", BatchWait: 5 * time.Second, MaxAttempts: tireless},
	{Name: "ordered-batch", Family: "order.", Ordered: true, BatchWait: 200 * time.Millisecond, MaxAttempts: tireless},
	{Name: "script", Family: "order.", Scripts: true, MaxAttempts: tireless},
	{Name: "ordered-pull", Family: "order.", Ordered: true, Pull: true, MaxAttempts: tireless},
}

// passingShapes are those of the endpoints that come and go.
var passingShapes = append([]model.Shape{
	{Name: "plain", MaxAttempts: tireless},
	{Name: "pull-script", Pull: true, Scripts: true, MaxAttempts: tireless},
	{Name: "ordered-batch-script", Ordered: true, Scripts: true, BatchWait: time.Second, MaxAttempts: tireless},
}, shapes...)

// endpoint is an endpoint as its owner manages it.
type endpoint struct {
	*model.Endpoint

	relay     int
	isPassing bool // it may be deleted, alone or with its tenant
	created   chan struct{}

	pausing, rotating sync.Mutex
}

func (p *endpoint) path() string { return tenantPath(p.Tenant) + "/endpoints/" + p.ID }

func (p *endpoint) post(action string, body object) request {
	return request{method: http.MethodPost, path: p.path() + action, body: body}
}

// gone returns the statuses that a call may get because the endpoint was deleted.
func (p *endpoint) gone() []int {
	if p.isPassing {
		return []int{http.StatusNotFound}
	}
	return nil
}

func (r *run) create(p *endpoint) {
	defer close(p.created)
	body := object{
		"id": p.ID, "secret": p.Secrets[0].Text, "events": []string{p.Family + "*"}, "ordered": p.Ordered,
		"timeout": model.AttemptTimeout.String(), "retry": object{"schedule": model.RetrySchedule, "maxAttempts": p.MaxAttempts},
	}
	url := r.receivers.add(p)
	if p.Pull {
		body["kind"] = "pull"
	} else {
		body["url"] = url
	}
	if p.BatchWait > 0 {
		body["batch"] = object{"maxEvents": 30, "maxWait": p.BatchWait.String()}
	}
	if p.Scripts {
		body["transformation"] = object{"code": model.Script}
	}
	r.doOnce(&p.Creation, request{method: http.MethodPost, path: tenantPath(p.Tenant) + "/endpoints", body: body}, http.StatusConflict)
	p.Secrets[0].Call = p.Creation
	if p.Pull {
		r.receivers.consumers.Go(func() { r.receivers.consume(p) })
	}
}

// doOnce insists on a request whose repeat gets doneAlready. Only a try whose answer was lost can account for that.
func (r *run) doOnce(call *model.Call, what request, doneAlready int, others ...int) {
	if r.insist(call, what, append(others, doneAlready)...).status != doneAlready {
		return
	}
	call.Answered = time.Now()
	if call.Lost == 0 {
		r.t.Errorf("%s %s got %d at its first try", what.method, what.path, doneAlready)
	}
}

func (r *run) deleteEndpoint(p *endpoint) {
	<-p.created
	r.doOnce(&p.Deletion, request{method: http.MethodDelete, path: p.path()}, http.StatusNotFound)
}

// deleteTenant waits for its endpoints, since creating one would make the tenant anew.
func (r *run) deleteTenant(t *tenant) {
	for _, p := range t.endpoints {
		<-p.created
	}
	r.doOnce(&t.Deletion, request{method: http.MethodDelete, path: tenantPath(t.Tenant)}, http.StatusNotFound)
}

// pause pauses an endpoint for as long as meanwhile takes.
func (r *run) pause(p *endpoint, meanwhile func()) {
	<-p.created
	p.pausing.Lock()
	defer p.pausing.Unlock()
	var pause model.Pause
	r.insist(&pause.Pause, p.post("/pause", nil), p.gone()...)
	meanwhile()
	r.insist(&pause.Resume, p.post("/resume", nil), p.gone()...)
	p.Pauses = append(p.Pauses, pause)
}

func (r *run) rotate(p *endpoint, secret model.Secret) {
	<-p.created
	p.rotating.Lock()
	defer p.rotating.Unlock()
	secret.Began = time.Now()
	if secret.Overlap > 0 {
		r.insist(&model.Call{}, request{method: http.MethodDelete, path: p.path() + "/previous-secret"}, p.gone()...)
	}
	rotation := p.post("/rotate-secret", object{"secret": secret.Text, "overlap": secret.Overlap.String()})
	r.doOnce(&secret.Call, rotation, http.StatusUnprocessableEntity, p.gone()...)
	p.Secrets = append(p.Secrets, secret)
}

// replay sends an endpoint's dead letters again, or all that it got in the last seconds.
func (r *run) replay(p *endpoint, all bool) {
	<-p.created
	body := object{"which": "failed", "since": time.Now().Add(-20 * time.Second)}
	if all {
		body = object{"which": "all", "since": time.Now().Add(-2 * time.Second)}
	}
	r.insist(&model.Call{}, p.post("/replay", body), append(p.gone(), http.StatusConflict)...) // too many may be running
}
