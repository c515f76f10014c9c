package model

import (
	"slices"
	"sort"
	"time"
)

// The manual lets a request go on that is under way, or that a node starts in the moment before it hears of a change.
// That moment is counted in probes that a node answers in a row, so it stretches exactly while a node is frozen, cut off
// or short of processor time. A script may first have to start a process.
const (
	probesToHear      = 6
	probesToRunScript = 40
)

var never = time.Unix(1<<40, 0)

// heardBy returns when every process that ran at t has ended, or has answered so many probes since.
func (v *Verdict) heardBy(t time.Time, probes int) time.Time {
	all := t
	for _, node := range v.history.Nodes {
		all = latest(all, node.heardBy(t, probes))
	}
	return all
}

func (n *Node) heardBy(t time.Time, probes int) time.Time {
	i := slices.IndexFunc(n.Lives, func(life Life) bool { return life.From.Before(t) && life.To.After(t) })
	if i < 0 {
		return t
	}
	end := n.Lives[i].To
	inARow := 0
	first := sort.Search(len(n.Probes), func(i int) bool { return n.Probes[i].Began.After(t) })
	for _, probe := range n.Probes[first:] {
		inARow++
		if !probe.Ready {
			inARow = 0
		}
		if inARow == probes || probe.Ended.After(end) {
			return earliest(probe.Ended, end)
		}
	}
	return end
}

// startedAfter reports whether a request was certainly begun after t, by a node that had to know of all before t.
func (v *Verdict) startedAfter(a arrival, t time.Time) bool {
	if t.IsZero() || a.At.Before(t) {
		return false
	}
	if latest(heldUntil(pair{a.event, a.Endpoint}), a.PolledAt).After(t) {
		return true
	}
	if a.Endpoint.Scripts {
		return a.signedAt.After(v.heardBy(t, probesToRunScript))
	}
	return a.signedAt.After(v.heardBy(t, probesToHear))
}

// heldUntil returns a time before which no request can have begun.
func heldUntil(at pair) time.Time {
	until := latest(at.event.Publish.Began, at.event.DeliverAt)
	for _, pause := range at.endpoint.Pauses {
		if pause.Pause.answeredBefore(until) {
			until = latest(until, pause.Resume.Began)
		}
	}
	return until
}

// storedBy returns a time at which Ulak certainly had the event.
func (v *Verdict) storedBy(e *Event) time.Time {
	by := never
	if e.Source.Stores && e.Publish.wasAnswered() {
		by = e.Publish.Answered
	}
	for _, p := range v.endpoints[e.Tenant] {
		if arrivals := v.arrivals[pair{e, p}]; len(arrivals) > 0 {
			by = earliest(by, arrivals[0].At)
		}
	}
	return by
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
