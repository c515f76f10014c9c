package dispatch_test

import (
	"fmt"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// crowd is 200 endpoints that hang with backlogs.
type crowd struct {
	tenants    int // one means the healthy endpoint's own
	size       int // of their payloads
	backlog    int
	wasHealthy bool
}

func (c crowd) gather(r *rig) {
	tenants := []string{"acme"}
	if c.tenants > 1 {
		tenants = numbered("other", c.tenants)
	}
	var endpoints []*endpoint
	ids := map[string][]string{}
	for i := range 200 {
		e := r.endpoint(ofTenant(tenants[i%len(tenants)]), withRetry(10, hour))
		endpoints, ids[e.tenant] = append(endpoints, e), append(ids[e.tenant], e.id)
	}
	publish := func(events ...webhook.Event) {
		for _, tenant := range tenants {
			r.must(r.tryPublish(tenant, ids[tenant], events...))
		}
		r.wait(10 * ms)
	}
	if c.wasHealthy {
		publish(event("fine"))
	}
	for _, e := range endpoints {
		e.answers(hang)
	}
	var backlog []webhook.Event
	for _, label := range numbered("stuck", c.backlog) {
		backlog = append(backlog, sized(label, c.size))
	}
	publish(backlog...)
}

func TestHangingEndpointsDoNotDelayAHealthyOne(t *testing.T) {
	for _, c := range []crowd{
		{tenants: 1, backlog: 6}, {tenants: 1, backlog: 6, wasHealthy: true},
		{tenants: 200, backlog: 6}, {tenants: 200, backlog: 6, wasHealthy: true},
		{tenants: 1, size: mib, backlog: 2}, {tenants: 1, size: mib, backlog: 2, wasHealthy: true},
		{tenants: 4, size: mib, backlog: 2}, {tenants: 4, size: mib, backlog: 2, wasHealthy: true},
	} {
		t.Run(fmt.Sprintf("%+v", c), func(t *testing.T) {
			timeline(t, func(r *rig) {
				healthy := r.endpoint()
				healthy.answers(okAfter(20 * ms))
				c.gather(r)
				// The first round meets a new lane; the last comes after the crowd's first timeouts.
				for round := range 5 {
					label, at := fmt.Sprint("round", round), r.now()
					healthy.publish(label + "-single")
					r.wait(100 * ms)
					healthy.publish(numbered(label+"-burst", 4)...)
					r.wait(100 * ms)
					healthy.publishEvents(sized(label+"-large", max(c.size, 20<<10)))
					wantList(r, label, healthy.times(label), at, at+100*ms, at+100*ms, at+100*ms, at+100*ms, at+200*ms)
					r.wait(4 * second)
				}
				attempts, bytes := r.network.peaks()
				wantBetween(r, "attempts in flight", attempts, 30, 1024)
				wantBetween(r, "bytes in flight", bytes, 30*c.size, 64*mib)
			})
		})
	}
}

func TestEndpointsThatHangAtFullConcurrencyLeaveRoom(t *testing.T) {
	timeline(t, func(r *rig) {
		healthy := r.endpoint()
		for i := range 2 {
			e := r.endpoint(withConcurrency(512), ofTenant(fmt.Sprint("deep", i)))
			e.publish("fine")
			e.answers(hang)
			e.publish(numbered("stuck", 512)...)
		}
		crowd{tenants: 200, backlog: 2, wasHealthy: true}.gather(r)
		at := r.now()
		healthy.publish("a", "b")
		wantList(r, "arrivals", healthy.times(""), at, at)
	})
}

func TestATenantAtItsShareDoesNotBlockThoseBehindIt(t *testing.T) {
	timeline(t, func(r *rig) {
		const size = 20 << 10
		r.maxBytes = 16 * size
		r.restart()
		for i := range 12 {
			e := r.endpoint(ofTenant("greedy"))
			e.answers(hang)
			e.publishEvents(sized(fmt.Sprint("stuck", i), size))
		}
		healthy := r.endpoint()
		healthy.publishEvents(sized("a", size))
		wantList(r, "arrival", healthy.times("a"), 0)
	})
}
