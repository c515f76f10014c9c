package bench

import (
	"context"
)

// runBacklog gives each of 100,000 endpoints ten deliveries that cannot end: one endpoint in a hundred hangs, and the
// rest answer 500. It runs once, since building that takes minutes.
func runBacklog(ctx context.Context, b *bench) error {
	const endpointsEach, eventsEach = 20, 10
	group := func(name string, tenants int) load {
		return load{
			prefix: name, receiver: name, tenants: tenants, endpoints: endpointsEach, events: tenants * eventsEach, batch: 10,
		}.withDefaults()
	}
	groups := []load{group(hangingReceiver, b.scaled(50)), group(failingReceiver, b.scaled(4950))}
	return b.withRig(ctx, groups[0], nil, func(r *rig) error {
		for _, l := range groups {
			if err := r.createEndpoints(ctx, l); err != nil {
				return err
			}
		}
		for _, l := range groups {
			if err := r.publish(ctx, l, newTally(l)); err != nil {
				return err
			}
		}
		// The memory is watched for as long as this takes.
		healthy := load{events: b.scaled(3000), perSecond: 100}.withDefaults()
		if err := r.createEndpoints(ctx, healthy); err != nil {
			return err
		}
		s, err := b.deliver(ctx, r, healthy)
		b.note("peak memory with that backlog", s.peakMiB, "MiB")
		b.note("a healthy endpoint's p50 beside it", s.p50, "ms")
		b.note("a healthy endpoint's p99 beside it", s.p99, "ms")
		return err
	})
}
