//go:build linux

package campaign

import (
	"net/http"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

const closingRestart = "closing restart"

// finish lets the installation work off what is left, and completes the history.
func (r *run) finish() {
	r.restartToReread()
	for _, b := range r.brokers {
		r.await(b.source.Name+" to be drained", b.isDrained)
	}
	r.await("the outbox to be drained", func() bool {
		var rows int
		return r.application.QueryRow(r.t.Context(), `SELECT count(*) FROM ulak.outbox`).Scan(&rows) == nil && rows == 0
	})
	r.await("every acknowledged event to be stored", r.hasEveryEvent)
	r.await("every delivery to end", r.isSettled)

	r.history.DeadLetters = listOfLasting[model.Delivery](r, "/deliveries", "status=failed")
	r.receivers.mend()
	r.await("the dead letters to be replayed", r.replayDeadLetters)

	if rows := list[object](r.api, "/api/v1/outbox/set-aside", ""); len(rows) > 0 {
		r.t.Errorf("%d messages were set aside, such as %.1000v", len(rows), rows[0])
	}
	r.readLog()
	r.history.Requests = r.receivers.stop()
	for _, n := range r.nodes {
		n.shutDown()
		r.history.Nodes = append(r.history.Nodes, &n.seen)
	}
}

// restartToReread leaves the nodes nothing but what is stored, and has brokers deliver all that they have kept once more.
func (r *run) restartToReread() {
	var flags []string
	for _, b := range r.brokers {
		b.relay.Cut() // or else a broker keeps, for minutes, what it gave to a silent connection
		if b.rereadFlag != "" {
			flags = append(flags, b.rereadFlag)
		}
	}
	restart := model.Fault{Kind: closingRestart, Target: "every node", From: time.Now(), LosesResults: true}
	var restarts sync.WaitGroup
	for _, n := range r.nodes {
		restarts.Go(func() { n.end(syscall.SIGTERM, 0, flags...) })
	}
	restarts.Wait()
	restart.To = time.Now()
	r.history.Faults = append(r.history.Faults, restart)
}

// replayDeadLetters reports false if one was tried and failed again, as it may by timeouts on a busy machine.
func (r *run) replayDeadLetters() bool {
	var replay model.Call
	r.insist(&replay, request{method: http.MethodPost, path: "/api/v1/replays", body: object{}})
	r.await("the replay to end", r.isSettled)
	return !slices.ContainsFunc(listOfLasting[model.Delivery](r, "/deliveries", "status=failed"), func(d model.Delivery) bool {
		return d.LastAttempt != nil && d.LastAttempt.StartedAt.After(replay.Began)
	})
}

// await goes on after a failure, so that the model can say which event is at fault.
func (r *run) await(what string, done func() bool) {
	began := time.Now()
	for !done() {
		if time.Since(began) > patience || r.isStuck {
			r.t.Errorf("gave up waiting for %s", what)
			r.isStuck = true
			return
		}
		time.Sleep(300 * time.Millisecond)
	}
	if waited := time.Since(began); waited > 2*time.Second {
		r.t.Logf("waited %v for %s", waited.Round(time.Second), what)
	}
}

func listOfLasting[T any](r *run, path, query string) (all []T) {
	for i := range lastingTenants {
		all = append(all, list[T](r.api, "/api/v1/tenants/"+lastingID(i)+path, query)...)
	}
	return all
}

func (r *run) hasEveryEvent() bool {
	stored := map[int]bool{}
	for _, logged := range listOfLasting[model.LoggedEvent](r, "/events", "") {
		stored[logged.N()] = true
	}
	return !slices.ContainsFunc(r.history.Events, func(e *model.Event) bool {
		return !isPassing(e.Tenant) && !e.Publish.Answered.IsZero() && !stored[e.N]
	})
}

// isSettled also closes open breakers, whose next probe can be minutes away. It wakes nothing else.
func (r *run) isSettled() bool {
	type replay struct{ Status string }
	replays := slices.Concat(list[replay](r.api, "/api/v1/replays", ""), listOfLasting[replay](r, "/replays", ""))
	pending := list[model.Delivery](r.api, "/api/v1/deliveries", "status=pending")
	resumed := map[string]bool{}
	for _, d := range pending {
		if d.Wait.Reason == "circuit_breaker" && !resumed[d.EndpointID] {
			resumed[d.EndpointID] = true
			path := "/api/v1/tenants/" + d.TenantID + "/endpoints/" + d.EndpointID + "/resume"
			r.insist(&model.Call{}, request{method: http.MethodPost, path: path})
		}
	}
	return len(pending) == 0 && !slices.Contains(replays, replay{"running"})
}

func (r *run) readLog() {
	log := &r.history.Log
	log.Events = listOfLasting[model.LoggedEvent](r, "/events", "")
	log.Deliveries = listOfLasting[model.Delivery](r, "/deliveries", "")
	for i, d := range log.Deliveries {
		if d.AttemptCount > 1 {
			log.Deliveries[i] = get[model.Delivery](r.api, "/api/v1/tenants/"+d.TenantID+"/deliveries/"+d.ID)
		} else if d.LastAttempt != nil {
			log.Deliveries[i].Attempts = []model.Attempt{*d.LastAttempt}
		}
	}
}
