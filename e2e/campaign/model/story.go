package model

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// Story tells all that is known of an event, and what else happened around it, in the order of time.
func (v *Verdict) Story(e *Event) string {
	if e == nil {
		return ""
	}
	var s story
	s.call(e.Publish, "publish")
	s.note(e.DeliverAt, "deliverAt")
	for _, erasure := range v.erasures[e] {
		s.call(erasure.Call, "erasure "+erasure.Tag)
	}
	head := fmt.Sprintf("event %d of %s by %s: type %s, key %q, ids %v, logged as %+v\n",
		e.N, e.Tenant.ID, e.Source.Name, e.Type, e.Key, e.IDs, v.logged[e])
	for _, p := range v.endpoints[e.Tenant] {
		for _, a := range v.arrivals[pair{e, p}] {
			s.note(a.At, "%s gets it as %s, signed at %s, and answers %d", p.ID, a.id, a.signedAt.Format(time.TimeOnly), a.Status)
		}
		if delivery := v.deliveries[pair{e, p}]; delivery != nil {
			head += fmt.Sprintf("  at %s: %s %s%s\n", p.ID, delivery.Status, delivery.StatusReason, delivery.Wait.Reason)
			for _, attempt := range delivery.Attempts {
				s.note(attempt.StartedAt, "the log has an attempt at %s: %d %s", p.ID, attempt.StatusCode, attempt.Failure)
			}
		}
	}
	s.addAround(v.surroundings(e.Tenant))
	return head + s.String()
}

func (v *Verdict) surroundings(tenant *Tenant) (s story) {
	s.call(tenant.Deletion, "deletion of the tenant")
	for _, p := range v.endpoints[tenant] {
		s.call(p.Deletion, "deletion of "+p.ID)
		for i, secret := range p.Secrets {
			s.call(secret.Call, fmt.Sprintf("secret %d of %s, with an overlap of %v,", i, p.ID, secret.Overlap))
		}
		for _, pause := range p.Pauses {
			s.call(pause.Pause, "pause of "+p.ID)
			s.call(pause.Resume, "resume of "+p.ID)
		}
	}
	for _, fault := range v.history.Faults {
		s.note(fault.From, "FAULT %s of %s, for %v", fault.Kind, fault.Target, fault.To.Sub(fault.From).Round(time.Millisecond))
	}
	return s
}

type story []entry

type entry struct {
	at   time.Time
	text string
}

func (s *story) note(at time.Time, format string, args ...any) {
	if !at.IsZero() {
		*s = append(*s, entry{at, fmt.Sprintf(format, args...)})
	}
}

func (s *story) call(c Call, what string) {
	s.note(c.Began, "%s begins", what)
	s.note(c.Answered, "%s is answered, after %d lost answers", what, c.Lost)
}

// addAround adds those entries that came shortly before one of the story's own.
func (s *story) addAround(others story) {
	const shortly = 12 * time.Second
	own := slices.Clone(*s)
	for _, other := range others {
		if slices.ContainsFunc(own, func(e entry) bool { return other.at.Before(e.at.Add(time.Second)) && e.at.Sub(other.at) < shortly }) {
			*s = append(*s, other)
		}
	}
}

func (s *story) String() string {
	slices.SortStableFunc(*s, func(a, b entry) int { return a.at.Compare(b.at) })
	var text strings.Builder
	for _, e := range *s {
		fmt.Fprintf(&text, "  %s %s\n", e.at.Format("15:04:05.000"), e.text)
	}
	return text.String()
}
