package model

import (
	"slices"
	"time"
)

// indexErasures gives each event the erasures that can have reached it.
func (v *Verdict) indexErasures() {
	byTag := map[string][]*Event{}
	for _, e := range v.history.Events {
		byTag[e.Tag] = append(byTag[e.Tag], e)
	}
	for _, erasure := range v.history.Erasures {
		if erasure.Event != nil {
			v.erasures[erasure.Event] = append(v.erasures[erasure.Event], erasure)
		}
		for _, e := range byTag[erasure.Tag] {
			if e.Publish.beganBefore(erasure.Answered) {
				v.erasures[e] = append(v.erasures[e], erasure)
			}
		}
	}
}

func (v *Verdict) mayBeErasedBefore(e *Event, t time.Time) bool {
	return slices.ContainsFunc(v.erasures[e], func(erasure *Erasure) bool { return erasure.beganBefore(t) })
}

// erasedBy returns when the event was certainly erased, or never. A tag's erasure may have missed an event that was
// still on its way in, and then the log decides.
func (v *Verdict) erasedBy(e *Event) time.Time {
	by := never
	var last time.Time
	for _, erasure := range v.erasures[e] {
		last = latest(last, erasure.Answered)
		if erasure.Event != nil || v.storedBy(e).Before(erasure.Began) {
			by = earliest(by, erasure.Answered)
		}
	}
	if v.isStored(e) && v.logged[e][0].Erased && !last.IsZero() {
		return earliest(by, last)
	}
	return by
}

func (v *Verdict) checkErasure(e *Event) {
	by := v.erasedBy(e)
	isErased := by.Before(never)
	if v.isStored(e) && v.logged[e][0].Erased != isErased {
		v.fail(Logged, e, "the log has erased: %t", !isErased)
	}
	if !isErased {
		return
	}
	for _, p := range v.endpoints[e.Tenant] {
		arrivals := v.arrivals[pair{e, p}]
		wasDue := p.subscribes(e) && p.Creation.answeredBefore(e.Publish.Began) && !p.Deletion.beganBefore(by) && !p.cancels(e)
		if wasDue && !acceptedBefore(arrivals, by) {
			v.Applied[Erased]++
		}
		v.checkAttemptsAfterErasure(pair{e, p}, by)
		for _, a := range arrivals {
			if v.startedAfter(a, by) {
				v.fail(Erased, e, "%s got it %v after its erasure was answered", p.ID, a.At.Sub(by))
			} else if a.At.After(by) {
				v.UnderWay++
			}
		}
	}
}

// checkAttemptsAfterErasure holds Ulak to its own word on when a request began, which is more exact than a receiver can
// tell. A single node has no other to hear from.
func (v *Verdict) checkAttemptsAfterErasure(at pair, erasedBy time.Time) {
	delivery := v.deliveries[at]
	if delivery == nil {
		return
	}
	heardBy := erasedBy
	if len(v.history.Nodes) > 1 {
		heardBy = v.heardBy(erasedBy, probesToHear)
	}
	for _, attempt := range delivery.Attempts {
		if attempt.StatusCode != 0 && attempt.StartedAt.After(heardBy) {
			late := attempt.StartedAt.Sub(erasedBy)
			v.fail(Erased, at.event, "a request to %s began %v after its erasure was answered", at.endpoint.ID, late)
		}
	}
}
