//go:build linux

package campaign

import (
	"fmt"
	"sync"
	"syscall"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

// faultKind is one thing that can go wrong.
type faultKind struct {
	name              string
	weight            int
	shortest, longest time.Duration
	losesResults      bool
	targets           func(*run) []target
}

// target suffers one fault at a time. Faults of different targets overlap.
type target struct {
	name   string
	suffer func(time.Duration)
}

var faultKinds = []faultKind{
	{"kill", 3, 0, time.Second, true, eachNode(func(n *node, d time.Duration) { n.end(syscall.SIGKILL, d) })},
	{"stop", 1, 0, time.Second, true, eachNode(func(n *node, d time.Duration) { n.end(syscall.SIGTERM, d) })},
	{"freeze", 3, 200 * time.Millisecond, 2 * time.Second, false, eachNode((*node).freeze)},
	{"freeze-past-lease", 1, 11 * time.Second, 13 * time.Second, false, eachNode((*node).freeze)},
	{"postgres-crash", 1, 0, time.Second, false, crashPostgres},
	{"full-disk", 2, time.Second, 3 * time.Second, true, fillDisk},
	{"database-cut", 3, 0, time.Second, false, eachRelay(databaseRelays, cut)},
	{"database-stall", 1, time.Second, 7 * time.Second, false, eachRelay(databaseRelays, stall)},
	{"receiver-cut", 4, 0, 2 * time.Second, false, eachRelay(endpointRelays, cut)},
	{"receiver-stall", 2, time.Second, 4 * time.Second, false, eachRelay(endpointRelays, stall)},
	{"broker-cut", 4, 0, 2 * time.Second, false, eachRelay(brokerRelays, cut)},
	{"broker-stall", 2, time.Second, 4 * time.Second, false, eachRelay(brokerRelays, stall)},
}

func eachNode(suffer func(*node, time.Duration)) func(*run) []target {
	return func(r *run) (targets []target) {
		for i, n := range r.nodes {
			targets = append(targets, target{fmt.Sprint("node ", i), func(d time.Duration) { suffer(n, d) }})
		}
		return targets
	}
}

// PostgreSQL cannot recover on a full disk, so these two faults have one target.
const storage = "the storage"

func crashPostgres(r *run) []target {
	return []target{{storage, func(d time.Duration) {
		r.postgres.Crash(r.t)
		time.Sleep(d)
		r.postgres.Recover(r.t)
	}}}
}

func fillDisk(r *run) []target {
	if r.disk == nil {
		return nil
	}
	return []target{{storage, r.disk.fill}}
}

type namedRelay struct {
	*servers.Relay

	name string
}

func eachRelay(relays func(*run) []namedRelay, suffer func(*servers.Relay, time.Duration)) func(*run) []target {
	return func(r *run) (targets []target) {
		for _, relay := range relays(r) {
			targets = append(targets, target{relay.name, func(d time.Duration) { suffer(relay.Relay, d) }})
		}
		return targets
	}
}

func databaseRelays(r *run) []namedRelay {
	return numbered("the database link of node ", r.databaseRelays)
}
func endpointRelays(r *run) []namedRelay { return numbered("receivers' link ", r.receivers.relays) }

func numbered(name string, relays []*servers.Relay) (named []namedRelay) {
	for i, relay := range relays {
		named = append(named, namedRelay{relay, fmt.Sprint(name, i)})
	}
	return named
}

func brokerRelays(r *run) (named []namedRelay) {
	for _, b := range r.brokers {
		named = append(named, namedRelay{b.relay, b.source.Name})
	}
	return named
}

func cut(relay *servers.Relay, d time.Duration) {
	relay.SetDown(true)
	time.Sleep(d)
	relay.SetDown(false)
}

// stall leaves the connections that it caught silent for good, so a node has to find that out.
func stall(relay *servers.Relay, d time.Duration) {
	relay.SetStalled(true)
	time.Sleep(d)
	relay.SetStalled(false)
}

// inflict waits for the target's turn, and notes the fault in the history.
func (r *run) inflict(kind faultKind, on target, turn *sync.Mutex, duration time.Duration) {
	turn.Lock()
	defer turn.Unlock()
	fault := model.Fault{Kind: kind.name, Target: on.name, From: time.Now(), LosesResults: kind.losesResults}
	on.suffer(duration)
	fault.To = time.Now()
	r.lastFault.Store(fault.To.UnixMilli())
	r.mu.Lock()
	defer r.mu.Unlock()
	r.history.Faults = append(r.history.Faults, fault)
}
