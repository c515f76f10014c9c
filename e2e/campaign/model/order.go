package model

import (
	"cmp"
	"slices"
)

// checkOrder checks the sequence against the publishes, and the arrivals against the sequence. So publishes that overlap
// may be accepted in either order, and must then arrive in that one.
func (v *Verdict) checkOrder() {
	type line struct {
		tenant *Tenant
		key    string
	}
	lines := map[line][]*Event{}
	for _, e := range v.history.Events {
		if v.isStored(e) && v.logged[e][0].Sequence > 0 {
			lines[line{e.Tenant, e.Key}] = append(lines[line{e.Tenant, e.Key}], e)
		}
	}
	for l, events := range lines {
		slices.SortFunc(events, func(a, b *Event) int { return cmp.Compare(v.logged[a][0].Sequence, v.logged[b][0].Sequence) })
		v.checkSequence(events)
		for _, p := range v.endpoints[l.tenant] {
			if p.Ordered {
				v.checkLine(events, p)
			}
		}
	}
}

func (v *Verdict) checkSequence(events []*Event) {
	for i, e := range events {
		if i > 0 && mustPrecede(events[i-1], e) {
			v.Applied[Sequence]++
		}
		if j := slices.IndexFunc(events[:i], func(ahead *Event) bool { return mustPrecede(e, ahead) }); j >= 0 {
			v.fail(Sequence, e, "it was accepted after event %d, which was published later", events[j].N)
		}
	}
}

func mustPrecede(a, b *Event) bool {
	switch {
	case !a.DeliverAt.IsZero():
		return false
	case slices.Contains(a.Batch, b):
		return a.N < b.N
	}
	return a.Publish.answeredBefore(b.Publish.Began) && (a.Source.Stores || a.Source.KeepsOrder && a.Source == b.Source)
}

// checkLine checks that no event first arrives, or is first accepted, while one ahead of it is still to be accepted.
func (v *Verdict) checkLine(events []*Event, p *Endpoint) {
	var ahead []*Event
	for _, e := range events {
		if v.deliveries[pair{e, p}] == nil || p.cancels(e) {
			continue
		}
		for _, a := range v.arrivals[pair{e, p}] {
			if len(ahead) > 0 {
				v.Applied[Order]++
			}
			if i := slices.IndexFunc(ahead, func(before *Event) bool { return !v.isOutOfTheWay(before, a) }); i >= 0 {
				v.fail(Order, e, "%s got it ahead of event %d", p.ID, ahead[i].N)
				break
			}
			if a.accepted() {
				break
			}
		}
		ahead = append(ahead, e)
	}
}

func (v *Verdict) isOutOfTheWay(e *Event, of arrival) bool {
	return v.mayBeErasedBefore(e, of.At) || slices.ContainsFunc(v.arrivals[pair{e, of.Endpoint}], func(a arrival) bool {
		return a.place < of.place && (a.accepted() || a.request == of.request)
	})
}
