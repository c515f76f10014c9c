package model

import "slices"

// hasLog reports whether the log can still speak of the event.
func (e *Event) hasLog() bool { return !e.Tenant.Deletion.wasMade() }

func (v *Verdict) isStored(e *Event) bool { return len(v.logged[e]) > 0 }

// checkPublish checks that the event exists if it must, and not if it must not. One that exists is then held to every
// promise, whether or not its publish was answered.
func (v *Verdict) checkPublish(e *Event) {
	if !e.hasLog() {
		return
	}
	if e.Publish.wasAnswered() {
		v.Acknowledged++
		if !v.isStored(e) {
			v.fail(Outcome, e, "it was acknowledged, and is lost")
		}
		return
	}
	v.Applied[Unacknowledged]++
	if !e.RolledBack {
		v.Unanswered++
	}
	if !v.isStored(e) {
		if v.storedBy(e).Before(never) {
			v.fail(Unacknowledged, e, "it was sent, and is not stored")
		}
		return
	}
	v.OfThose++
	if e.RolledBack {
		v.fail(Unacknowledged, e, "it was rolled back, and is stored")
	}
	for _, other := range e.Batch {
		if other.hasLog() && !v.isStored(other) {
			v.fail(Unacknowledged, e, "it is stored without event %d of its batch", other.N)
		}
	}
}

// checkOnce checks that publisher, log and receivers all know the event by one id.
func (v *Verdict) checkOnce(e *Event) {
	ids := slices.Clone(e.IDs)
	for _, logged := range v.logged[e] {
		ids = append(ids, logged.ID)
	}
	for _, p := range v.endpoints[e.Tenant] {
		for _, a := range v.arrivals[pair{e, p}] {
			ids = append(ids, a.id)
		}
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	if !e.hasLog() {
		return // a repeat after the deletion is a new tenant's event
	}
	if e.Repeated {
		v.Applied[Once]++
	}
	if len(ids) > 1 || len(v.logged[e]) > 1 {
		v.fail(Once, e, "it is stored %d times, and has the ids %v", len(v.logged[e]), ids)
	}
}
