package bench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// load is one run's traffic. A zero field means one of it, or none; size is 1 KiB unless set.
type load struct {
	events    int
	tenants   int
	endpoints int // of each tenant
	size      int
	batch     int
	perSecond int // zero is as fast as the clients can go
	keyed     bool
	svix      bool // published through the Svix API, to endpoints with its profile
	cold      bool // no warm-up
	receiver  string
	tls       bool
	hanging   int
	ownPorts  bool   // each endpoint has a port of its own
	fields    string // more members of each endpoint's JSON

	relay       bool
	nodes       int
	other       bool          // the other program serves it
	distance    time.Duration // to PostgreSQL
	descriptors int           // the server's limit, if not the system's
	stored      *storage      // a store to use, instead of an empty one

	// prefix starts the tenants' ids, and vary adds fields to an event.
	prefix string
	vary   func(event int) string
}

type sample struct {
	perSecond   float64
	p50, p99    float64 // milliseconds from the start of a publish to its receipt
	peakMiB     float64
	childrenMiB float64
	cpuMicros   float64 // of the servers and their children, for each delivery
}

func (l load) withDefaults() load {
	l.tenants, l.endpoints, l.batch, l.nodes = max(l.tenants, 1), max(l.endpoints, 1), max(l.batch, 1), max(l.nodes, 1)
	l.size, l.receiver = cmp.Or(l.size, 1<<10), cmp.Or(l.receiver, quickReceiver)
	l.prefix = cmp.Or(l.prefix, "t"+strconv.FormatInt(time.Now().UnixMilli(), 36)+"-")
	return l
}

// rig is a sink, the processes under test and a client for them.
type rig struct {
	*client
	sink   *sink
	nodes  []*process
	stored *storage
}

// withRig starts what the load needs, and stops it all when use returns.
func (b *bench) withRig(ctx context.Context, l load, settings []string, use func(*rig) error) (err error) {
	stored := l.stored
	if stored == nil {
		stored, err = b.newStorage(ctx, l.relay)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, stored.remove(ctx)) }()
	}
	r := &rig{client: newClient(), stored: stored}
	defer r.http.CloseIdleConnections()
	r.sink, err = startSink(l.tls, stored.folder)
	if err != nil {
		return err
	}
	defer r.sink.stop()
	reached := *stored
	if l.distance > 0 {
		url, stop, err := distantURL(stored.url, l.distance)
		if err != nil {
			return err
		}
		defer stop()
		reached.url = url
	}
	for range l.nodes {
		node, err := b.start(ctx, l, &reached, append(settings, "SSL_CERT_FILE="+r.sink.certificateFile))
		if err != nil {
			return err
		}
		defer node.stop()
		r.nodes, r.urls = append(r.nodes, node), append(r.urls, node.url)
	}
	return use(r)
}

func (b *bench) measure(ctx context.Context, l load) (s sample, err error) {
	l = l.withDefaults()
	err = b.withRig(ctx, l, nil, func(r *rig) (err error) {
		if err := r.createEndpoints(ctx, l); err != nil {
			return err
		}
		if l.hanging > 0 {
			stuck := load{
				prefix: "hanging", tenants: l.hanging, events: max(100*l.hanging, 2000), batch: 100, receiver: hangingReceiver,
			}.withDefaults()
			if err := errors.Join(r.createEndpoints(ctx, stuck), r.publish(ctx, stuck, newTally(stuck))); err != nil {
				return err
			}
		}
		if !l.cold {
			warmUp := l
			warmUp.events = max(l.events/10, l.tenants)
			if _, err := b.deliver(ctx, r, warmUp); err != nil {
				return err
			}
		}
		s, err = b.deliver(ctx, r, l)
		return err
	})
	return s, err
}

// deliver publishes the load and waits for it to arrive. The rate counts from the first publish to the last receipt.
func (b *bench) deliver(ctx context.Context, r *rig, l load) (sample, error) {
	t := newTally(l)
	r.sink.expect(t)
	cpuBefore := r.cpu()
	if err := r.publish(ctx, l, t); err != nil {
		return sample{}, err
	}
	t.await(ctx)
	s := t.finish(&b.report.Faults)
	s.cpuMicros = float64((r.cpu() - cpuBefore).Microseconds()) / float64(l.events*l.endpoints)
	for _, node := range r.nodes {
		s.peakMiB = max(s.peakMiB, node.peakMiB())
		s.childrenMiB = max(s.childrenMiB, node.childrenMiB())
	}
	return s, ctx.Err()
}

func (l load) tenant(n int) string { return fmt.Sprintf("%s%d", l.prefix, n%l.tenants) }

func (l load) endpointPath(n int) string {
	return fmt.Sprintf("/tenants/%s/endpoints/e%d", l.tenant(n), n/l.tenants)
}

func (r *rig) cpu() (total time.Duration) {
	for _, node := range r.nodes {
		total += node.cpu()
	}
	return total
}
