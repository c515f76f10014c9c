//go:build unix

package e2e

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

const (
	trafficPace     = 150 * time.Millisecond // of each node and tenant
	trafficMostEach = 2000
	receiverTakes   = 20 * time.Millisecond // so that a fault finds attempts under way
)

// Each tenant has one endpoint.
var trafficTenants = []string{"plain1", "plain2", "plain3", "plain4", "ordered1", "ordered2"}

// traffic is a load gentle enough for several clusters at once, and the receiver that it goes to.
type traffic struct {
	t        *testing.T
	receiver *harness.Receiver
	stop     func()

	mu        sync.Mutex
	publishes []publishRecord
}

type publishRecord struct {
	id, tenant, orderingKey string
	node                    *harness.Node
	began                   time.Time
	took                    time.Duration
	status                  int // 0 without an answer
}

func startTraffic(t *testing.T, through ...*harness.Node) *traffic {
	ctx, cancel := context.WithCancel(t.Context())
	var publishers sync.WaitGroup
	tr := &traffic{t: t, stop: func() { cancel(); publishers.Wait() }}
	tr.receiver = harness.NewReceiver(t, func(harness.Request) int {
		time.Sleep(receiverTakes)
		return http.StatusNoContent
	})
	t.Cleanup(tr.stop)
	for _, tenant := range trafficTenants {
		through[0].CreateEndpoint(tenant, tr.receiver.URL+"/"+tenant, fmt.Sprintf(`"ordered":%t`, strings.HasPrefix(tenant, "ordered")))
	}
	streams := len(trafficTenants) * len(through)
	for stream := range streams {
		publishers.Go(func() {
			time.Sleep(trafficPace * time.Duration(stream) / time.Duration(streams)) // an even flow, not bursts
			pace := time.Tick(trafficPace)
			for turn := 0; turn < trafficMostEach && ctx.Err() == nil; turn++ {
				// Each ordering key is published through every node.
				tr.publish(through[stream%len(through)], trafficTenants[stream/len(through)], strconv.Itoa(turn%3))
				<-pace
			}
		})
	}
	return tr
}

func (tr *traffic) publish(node *harness.Node, tenant, orderingKey string) {
	record := publishRecord{id: rand.Text(), tenant: tenant, orderingKey: orderingKey, node: node, began: time.Now()}
	body := fmt.Sprintf(`{"id":%q,"type":"load.tick","orderingKey":%q,"data":%q}`, record.id, orderingKey, strings.Repeat("x", 1022))
	response, _ := node.Try(http.MethodPost, harness.Tenant(tenant)+"/events", body)
	record.status, record.took = response.Status, time.Since(record.began)
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.publishes = append(tr.publishes, record)
}

// since returns the publishes that began after a moment and have ended.
func (tr *traffic) since(moment time.Time) []publishRecord {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(tr.publishes), func(p publishRecord) bool { return p.began.Before(moment) })
}

// awaitFlow waits until every endpoint has been sent an event that was published after a moment, and returns how
// long after it the last of them was.
func (tr *traffic) awaitFlow(moment time.Time) (took time.Duration) {
	tr.t.Helper()
	harness.Eventually(tr.t, "every endpoint to get new events", func() bool {
		recent, reached := map[string]bool{}, map[string]bool{}
		for _, p := range tr.since(moment) {
			recent[p.id] = true
		}
		for _, request := range tr.receiver.Requests() {
			if recent[request.EventID()] && !reached[request.Path] {
				reached[request.Path], took = true, request.At.Sub(moment)
			}
		}
		return len(reached) == len(trafficTenants)
	})
	return took.Round(10 * time.Millisecond)
}

// awaitAnswers waits until each of the nodes has answered a publish that began after a moment with a status.
func (tr *traffic) awaitAnswers(moment time.Time, status int, nodes ...*harness.Node) {
	tr.t.Helper()
	for _, node := range nodes {
		harness.Eventually(tr.t, "a publish to be answered with "+strconv.Itoa(status), func() bool {
			return slices.ContainsFunc(tr.since(moment), func(p publishRecord) bool { return p.node == node && p.status == status })
		})
	}
}

// finish stops publishing, checks that nothing was lost or out of order, and logs the figures. It returns the answers
// by status.
func (tr *traffic) finish(through *harness.Node) map[int]int {
	tr.t.Helper()
	tr.stop()
	var (
		acknowledged []string
		slowest503   time.Duration
	)
	statuses, keys := map[int]int{}, map[string]string{}
	for _, p := range tr.since(time.Time{}) {
		statuses[p.status]++
		keys[p.id] = p.orderingKey
		switch p.status {
		case http.StatusAccepted:
			acknowledged = append(acknowledged, p.id)
		case http.StatusServiceUnavailable:
			slowest503 = max(slowest503, p.took)
		case 0:
		default:
			tr.t.Errorf("a publish was answered with %d, want 202 or 503", p.status)
		}
	}
	tr.receiver.AwaitEvents(acknowledged)
	for _, tenant := range trafficTenants {
		through.AwaitSettled(tenant)
		if dead := through.Deliveries(tenant, "status=failed"); len(dead) > 0 {
			tr.t.Errorf("%d of %s's deliveries became dead letters", len(dead), tenant)
		}
	}
	tr.checkOrder(keys)
	tr.t.Logf("none lost, %d duplicates; longest silence at an endpoint %v; answers by status %v, the slowest 503 in %v",
		tr.receiver.Duplicates(), tr.longestSilence(), statuses, slowest503.Round(time.Millisecond))
	return statuses
}

func (tr *traffic) checkOrder(orderingKeys map[string]string) {
	tr.t.Helper()
	seen, latest := map[string]bool{}, map[string]int{}
	for _, request := range tr.receiver.Requests() {
		if id := request.EventID(); strings.HasPrefix(request.Path, "/ordered") && !seen[id] {
			chain := request.Path + " key " + orderingKeys[id]
			sequence, err := strconv.Atoi(request.Header.Get("webhook-sequence"))
			if err != nil || sequence <= latest[chain] {
				tr.t.Fatalf("at %s, event %d first arrived after event %d (error %v)", chain, sequence, latest[chain], err)
			}
			seen[id], latest[chain] = true, sequence
		}
	}
}

func (tr *traffic) longestSilence() (longest time.Duration) {
	latest := map[string]time.Time{}
	for _, request := range tr.receiver.Requests() {
		if before, found := latest[request.Path]; found {
			longest = max(longest, request.At.Sub(before))
		}
		latest[request.Path] = request.At
	}
	return longest.Round(10 * time.Millisecond)
}
