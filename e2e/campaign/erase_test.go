//go:build linux

package campaign

import (
	"net/http"
	"net/url"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

// eraseEvent erases an event that has its own id, if that has been stored by now.
func (r *run) eraseEvent(e *model.Event) {
	erasure := &model.Erasure{Event: e}
	what := request{method: http.MethodDelete, path: tenantPath(e.Tenant) + "/events/" + ownID(e)}
	if r.insist(&erasure.Call, what, http.StatusNotFound).succeeded() {
		r.noteErasure(erasure)
	}
}

func (r *run) eraseTag(tenant *model.Tenant, tag string) {
	erasure := &model.Erasure{Tag: tag}
	what := request{method: http.MethodDelete, path: tenantPath(tenant) + "/events?tag=" + url.QueryEscape(tag)}
	for done := false; !done; {
		got := r.insist(&erasure.Call, what)
		done = !got.succeeded() || decode[struct{ Done bool }](r.t, got).Done
	}
	r.noteErasure(erasure)
}

func (r *run) noteErasure(erasure *model.Erasure) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history.Erasures = append(r.history.Erasures, erasure)
}
