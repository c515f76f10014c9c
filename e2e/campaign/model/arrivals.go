package model

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// arrival is one event in a request.
type arrival struct {
	*Request

	event    *Event
	id       string
	signedAt time.Time // rounded down to the second
	request  int       // its place among all requests
	place    int       // its place among all arrivals
}

// Member is an event as a request carries it.
type Member struct {
	ID      string
	Payload struct {
		Type string
		Data json.RawMessage
	}
}

// N returns the number in the event's data, or -1.
func (m Member) N() int {
	data := struct{ N int }{-1}
	_ = json.Unmarshal(m.Payload.Data, &data) // leaves the -1
	return data.N
}

// Members returns the request's events, or none if it cannot be read.
func (r *Request) Members() []Member {
	if r.Endpoint.BatchWait > 0 {
		var batch struct{ Events []Member }
		if json.Unmarshal(r.Body, &batch) != nil {
			return nil
		}
		return batch.Events
	}
	only := Member{ID: r.Header.Get("webhook-id")}
	if json.Unmarshal(r.Body, &only.Payload) != nil {
		return nil
	}
	return []Member{only}
}

// readRequests sorts what arrived by event and endpoint, and checks its content.
func (v *Verdict) readRequests() {
	place := 0
	for i, request := range v.history.Requests {
		members := request.Members()
		seconds, err := strconv.ParseInt(request.Header.Get("webhook-timestamp"), 10, 64)
		if len(members) == 0 || err != nil {
			v.fail(Wanted, nil, "%s got a request that cannot be read: %v %.200s", request.Endpoint.ID, request.Header, request.Body)
		}
		for j, member := range members {
			e := v.event(member.N())
			if e == nil {
				v.fail(Wanted, nil, "%s got an event that nobody published: %.200s", request.Endpoint.ID, request.Body)
				continue
			}
			place++
			a := arrival{Request: request, event: e, id: member.ID, signedAt: time.Unix(seconds, 0), request: i, place: place}
			at := pair{e, request.Endpoint}
			v.arrivals[at] = append(v.arrivals[at], a)
			v.checkContent(a, member)
			if j == 0 {
				v.checkSignatures(a)
			}
		}
	}
}

func (v *Verdict) checkContent(a arrival, got Member) {
	v.Applied[Wanted]++
	e, p := a.event, a.Endpoint
	data := e.Data
	if p.Scripts {
		data = fmt.Sprintf(`{"n":%d}`, e.N)
	}
	switch {
	case !p.subscribes(e):
		v.fail(Wanted, e, "%s got it, and does not subscribe to it", p.ID)
	case p.cancels(e):
		v.fail(Wanted, e, "%s got it, though its script cancels it", p.ID)
	case e.RolledBack:
		v.fail(Wanted, e, "%s got it, though it was rolled back", p.ID)
	case e.Source.Stores && e.Publish.answeredBefore(p.Creation.Began):
		v.fail(Wanted, e, "%s got it, and was created after it", p.ID)
	case got.Payload.Type != e.Type || string(got.Payload.Data) != data:
		v.fail(Wanted, e, "%s got it as %s %.200s", p.ID, got.Payload.Type, got.Payload.Data)
	}
}

// checkArrivals checks that nothing came at a time when it should not.
func (v *Verdict) checkArrivals(at pair) {
	e, p := at.event, at.endpoint
	if !p.subscribes(e) {
		return
	}
	arrivals := v.arrivals[at]
	v.countAccepted(arrivals)
	for _, a := range arrivals {
		if e.DeliverAt.After(e.Publish.Began) {
			v.Applied[Scheduled]++
		}
		if a.At.Before(e.DeliverAt) {
			v.fail(Scheduled, e, "%s got it %v early", p.ID, e.DeliverAt.Sub(a.At))
		}
	}
	for _, pause := range p.Pauses {
		if pause.Pause.answeredBefore(e.Publish.Began) && e.Publish.beganBefore(pause.Resume.Began) {
			v.Applied[Paused]++
		}
		during := func(a arrival) bool {
			return a.At.Before(pause.Resume.Began) && v.startedAfter(a, pause.Pause.Answered)
		}
		if slices.ContainsFunc(arrivals, during) {
			v.fail(Paused, e, "%s got it while it was paused", p.ID)
		}
	}
	for _, deletion := range []Call{p.Deletion, p.Tenant.Deletion} {
		if deletion.wasAnswered() && p.Creation.answeredBefore(e.Publish.Began) && !acceptedBefore(arrivals, deletion.Answered) {
			v.Applied[Deleted]++
		}
		if slices.ContainsFunc(arrivals, func(a arrival) bool { return v.startedAfter(a, deletion.Answered) }) {
			v.fail(Deleted, e, "%s got it after its deletion", p.ID)
		}
	}
}

func (v *Verdict) countAccepted(arrivals []arrival) {
	accepted := 0
	for _, a := range arrivals {
		if a.accepted() {
			accepted++
		}
	}
	v.Delivered += min(accepted, 1)
	v.Repeats += max(accepted-1, 0)
}

func acceptedBefore(arrivals []arrival, t time.Time) bool {
	return slices.ContainsFunc(arrivals, func(a arrival) bool { return a.accepted() && a.At.Before(t) })
}
