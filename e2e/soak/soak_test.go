//go:build soak

// Package soak runs one node for a long time beside bad receivers. docs/releasing.md has the command.
package soak

import (
	"crypto/rand"
	"flag"
	"fmt"
	"net/http"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

var length = flag.Duration("soak", 20*time.Minute, "how long to publish")

const steps = 120

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

// customer is a tenant with one endpoint.
type customer struct {
	tenant string
	every  time.Duration // between its events
	dead   bool          // its events must become dead letters; the others' must arrive
	fields string
	answer func() int

	acknowledged []string
	ended        sync.Map // of event ids
}

func customers() []*customer {
	const (
		often   = 40 * time.Millisecond
		patient = `"retry":{"schedule":["1s"],"maxAttempts":30}`
		// This profile has no breaker, which would hold the backlog for minutes and then end it in one go.
		brief = `"profile":"simple","timeout":"1s","concurrency":64,"retry":{"schedule":["1s"],"maxAttempts":2}`
	)
	var flakyRequests atomic.Int64
	after := func(wait time.Duration) func() int {
		return func() int { time.Sleep(wait); return http.StatusNoContent }
	}
	return []*customer{
		{tenant: "healthy", every: often, fields: patient, answer: after(0)},
		{tenant: "slow", every: often, fields: patient + `,"concurrency":64`, answer: after(time.Second)},
		{tenant: "flaky", every: often, fields: patient, answer: func() int {
			if flakyRequests.Add(1)%3 == 0 {
				return http.StatusInternalServerError
			}
			return http.StatusNoContent
		}},
		// Timeouts bring an endpoint down to one request at a time, so more events than this could only pile up.
		{tenant: "hanging", every: 4 * time.Second, dead: true, fields: brief, answer: after(5 * time.Second)},
		{tenant: "dropping", every: often, dead: true, fields: brief, answer: func() int { panic(http.ErrAbortHandler) }},
	}
}

func (c *customer) subscribe(t *testing.T, node *harness.Node) {
	receiver := harness.NewReceiver(t, func(request harness.Request) int {
		status := c.answer()
		if !c.dead && status == http.StatusNoContent {
			c.ended.Store(request.EventID(), true)
		}
		return status
	})
	node.CreateEndpoint(c.tenant, receiver.URL, c.fields)
}

func (c *customer) publish(t *testing.T, node *harness.Node, until time.Time) {
	for pace := time.Tick(c.every); t.Context().Err() == nil && time.Now().Before(until); <-pace {
		id := rand.Text()
		body := fmt.Sprintf(`{"id":%q,"type":"soak.tick","tags":[%[1]q],"data":%q}`, id, strings.Repeat("x", 1022))
		if response, _ := node.Try(http.MethodPost, harness.Tenant(c.tenant)+"/events", body); response.Status == http.StatusAccepted {
			c.acknowledged = append(c.acknowledged, id)
		}
	}
}

// noteDeadLetters must be called more often than retention removes them.
func (c *customer) noteDeadLetters(node *harness.Node) {
	if c.dead {
		for _, delivery := range node.Deliveries(c.tenant, "status=failed") {
			c.ended.Store(delivery.EventID, true)
		}
	}
}

func (c *customer) check(t *testing.T, node *harness.Node) {
	node.AwaitSettled(c.tenant)
	c.noteDeadLetters(node)
	var lost []string
	for _, id := range c.acknowledged {
		if _, ended := c.ended.Load(id); !ended {
			lost = append(lost, id)
		}
	}
	t.Logf("%s: %d acknowledged, %d lost", c.tenant, len(c.acknowledged), len(lost))
	if len(lost) > 0 {
		t.Errorf("%s lost events, such as %s", c.tenant, lost[0])
	}
	if planned := int(*length / c.every); len(c.acknowledged) < planned/2 {
		t.Errorf("%s had too few of its %d publishes acknowledged for the run to count", c.tenant, planned)
	}
}

func TestSoak(t *testing.T) {
	retention := max(*length/20, 10*time.Second).Round(time.Second)
	node := harness.Start(t, fmt.Sprintf("--retention=%.0fs", retention.Seconds()))
	all := customers()
	for _, c := range all {
		c.subscribe(t, node)
	}
	start := time.Now()
	var publishers sync.WaitGroup
	t.Cleanup(publishers.Wait)
	for _, c := range all {
		publishers.Go(func() { c.publish(t, node, start.Add(*length)) })
	}

	stops := map[int]func(){12: node.Stop, 24: node.Kill, 36: node.Stop, 48: node.Kill, steps / 2: node.Kill}
	var samples []sample
	for step := 1; step <= steps; step++ {
		time.Sleep(time.Until(start.Add(*length * time.Duration(step) / steps)))
		for _, c := range all {
			c.noteDeadLetters(node)
		}
		samples = append(samples, measure(t, node))
		t.Logf("%s: %v", time.Since(start).Round(time.Second), samples[step-1])
		if stop, due := stops[step]; due {
			stop()
			node.Restart()
		}
	}
	publishers.Wait()

	for _, c := range all {
		c.check(t, node)
	}
	checkLevel(t, samples[steps/2:])
	node.Stop()
}
