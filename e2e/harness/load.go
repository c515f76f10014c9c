package harness

import (
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	loadWorkers = 8
	// Pacing bounds the backlog that a test has to wait for, however fast the machine is.
	loadInterval = 10 * time.Millisecond
	mostEvents   = 200_000
)

// Load publishes 1 KiB events, each once, and remembers what was acknowledged.
type Load struct {
	tb   testing.TB
	stop func()

	mu           sync.Mutex
	acknowledged []string
	statuses     map[int]int
}

// StartLoad publishes until Stop, to the tenants and through the nodes in turn. It outlasts their outages.
func StartLoad(tb testing.TB, tenants []string, nodes ...*Node) *Load {
	ctx, cancel := context.WithCancel(tb.Context())
	var workers sync.WaitGroup
	l := &Load{tb: tb, statuses: map[int]int{}, stop: func() { cancel(); workers.Wait() }}
	tb.Cleanup(l.stop)
	for worker := range loadWorkers {
		workers.Go(func() {
			// A worker keeps to one node, so that a frozen node does not hold up the rest.
			node, pace := nodes[worker%len(nodes)], time.Tick(loadInterval)
			for turn := range mostEvents / loadWorkers {
				select {
				case <-ctx.Done():
					return
				case <-pace:
					l.publish(node, tenants[(worker+turn)%len(tenants)])
				}
			}
		})
	}
	return l
}

func (l *Load) publish(node *Node, tenant string) {
	id := rand.Text()
	body := fmt.Sprintf(`{"id":%q,"type":"load.tick","data":%q}`, id, strings.Repeat("x", 1022))
	response, _ := node.Try(http.MethodPost, Tenant(tenant)+"/events", body) // no answer is status 0
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.statuses[response.Status]++; response.Status/100 == 2 {
		l.acknowledged = append(l.acknowledged, id)
	}
}

// Acknowledged returns the ids of the events that were answered with 2xx so far.
func (l *Load) Acknowledged() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clip(l.acknowledged)
}

// Statuses counts the answers so far by their status; 0 stands for no answer.
func (l *Load) Statuses() map[int]int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.statuses)
}

// AwaitMore waits until count more events have been acknowledged.
func (l *Load) AwaitMore(count int) {
	l.tb.Helper()
	goal := len(l.Acknowledged()) + count
	if !poll(func() bool { return len(l.Acknowledged()) >= goal }) {
		l.tb.Fatalf("gave up waiting for %d more acknowledgements; the answers by status are %v", count, l.Statuses())
	}
}

// Stop waits for the publishes under way, and returns the ids of all acknowledged events.
func (l *Load) Stop() []string {
	l.stop()
	return l.Acknowledged()
}
