package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Check is one promise.
type Check string

// The promises.
const (
	Outcome        Check = "outcome"        // a stored event ends as promised at each endpoint that should get it
	Unacknowledged Check = "unacknowledged" // a publish without an answer happened wholly or not at all
	DeadLetter     Check = "dead letter"    // it has spent its attempts, and a replay delivers it
	Wanted         Check = "wanted"         // what arrives is what the endpoint should get
	Paused         Check = "paused"         // a paused endpoint gets nothing
	Deleted        Check = "deleted"        // nor does one that is deleted, alone or with its tenant
	Scheduled      Check = "scheduled"      // nothing arrives before its deliverAt
	Sequence       Check = "sequence"       // events are accepted in the order of their publishes
	Order          Check = "order"          // and reach an ordered endpoint so, within a key
	Erased         Check = "erased"         // erased data is not sent
	Signature      Check = "signature"      // each signature is of a secret that was valid
	Rotation       Check = "rotation"       // and each secret that had to sign did
	Once           Check = "once"           // a repeat or a redelivery makes no second event
	Logged         Check = "log"            // the log agrees with what receivers saw
)

// Checks lists them all.
var Checks = []Check{
	Outcome, Unacknowledged, DeadLetter, Wanted, Paused, Deleted, Scheduled, Sequence, Order, Erased, Signature, Rotation, Once, Logged,
}

// Violation is a broken promise.
type Violation struct {
	Check   Check
	Problem string
	Event   *Event // nil if a request names none
}

// Verdict is what the model makes of a history.
type Verdict struct {
	Violations []Violation
	// Applied counts the cases in which each check had something to decide.
	Applied map[Check]int

	Acknowledged        int // events, like the next two only of tenants that were not deleted
	Unanswered, OfThose int // events whose publish got no answer, and those of them that were stored
	Delivered, Repeats  int // deliveries that a receiver accepted, and how often it accepted one again
	UnderWay            int // requests that arrived after an erasure's answer, and may have begun before a node heard of it

	history    *History
	logged     map[*Event][]LoggedEvent
	deliveries map[pair]*Delivery
	arrivals   map[pair][]arrival
	erasures   map[*Event][]*Erasure
	endpoints  map[*Tenant][]*Endpoint
	eventsByID map[[2]string]*Event // by tenant and id
}

// pair is an event at an endpoint.
type pair struct {
	event    *Event
	endpoint *Endpoint
}

// Judge checks every promise.
func Judge(h *History) *Verdict {
	v := &Verdict{
		Applied: map[Check]int{}, history: h, logged: map[*Event][]LoggedEvent{}, deliveries: map[pair]*Delivery{},
		arrivals: map[pair][]arrival{}, erasures: map[*Event][]*Erasure{}, endpoints: map[*Tenant][]*Endpoint{},
		eventsByID: map[[2]string]*Event{},
	}
	for _, p := range h.Endpoints {
		v.endpoints[p.Tenant] = append(v.endpoints[p.Tenant], p)
	}
	v.indexLog()
	v.indexErasures()
	v.readRequests()
	for _, e := range h.Events {
		v.checkPublish(e)
		v.checkOnce(e)
		v.checkErasure(e)
		for _, p := range v.endpoints[e.Tenant] {
			v.checkArrivals(pair{e, p})
			v.checkOutcome(pair{e, p})
			v.checkLog(pair{e, p})
		}
	}
	v.checkDeadLetters()
	v.checkOrder()
	return v
}

func (v *Verdict) fail(check Check, e *Event, format string, args ...any) {
	v.Violations = append(v.Violations, Violation{check, fmt.Sprintf(format, args...), e})
}

// N returns the number in the event's tag, or -1.
func (l LoggedEvent) N() int {
	for _, tag := range l.Tags {
		text, found := strings.CutPrefix(tag, "n-")
		if n, err := strconv.Atoi(text); found && err == nil {
			return n
		}
	}
	return -1
}

func (v *Verdict) event(n int) *Event {
	if n < 0 || n >= len(v.history.Events) {
		return nil
	}
	return v.history.Events[n]
}

func (v *Verdict) indexLog() {
	for _, logged := range v.history.Log.Events {
		e := v.event(logged.N())
		if e == nil || e.Tenant.ID != logged.TenantID {
			v.fail(Logged, e, "the log has an event that nobody published: %+v", logged)
			continue
		}
		v.logged[e] = append(v.logged[e], logged)
		v.eventsByID[[2]string{logged.TenantID, logged.ID}] = e
	}
	for i, delivery := range v.history.Log.Deliveries {
		at, found := v.pairOf(delivery)
		if !found || v.deliveries[at] != nil {
			v.fail(Logged, at.event, "the log has a delivery too many: %+v", delivery)
			continue
		}
		v.deliveries[at] = &v.history.Log.Deliveries[i]
	}
}

func (v *Verdict) pairOf(d Delivery) (_ pair, found bool) {
	e := v.eventsByID[[2]string{d.TenantID, d.EventID}]
	if e == nil {
		return pair{}, false
	}
	for _, p := range v.endpoints[e.Tenant] {
		if p.ID == d.EndpointID {
			return pair{e, p}, true
		}
	}
	return pair{event: e}, false
}
