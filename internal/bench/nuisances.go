package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"golang.org/x/sync/errgroup"
)

var nuisances = []nuisance{
	{name: "ordered", about: "four batches of 1,000 ordering keys to 20 ordered endpoints", prepare: orderedBatches},
	{name: "outbox", about: "as many through the outbox, to 300 endpoints", needsPostgres: true, prepare: outboxFanOut},
	{name: "acks", about: "an ack of 1,000 ids, and the same again", distant: true, prepare: largeAcks},
	{name: "schema", about: "checks of a recursive schema", prepare: recursiveSchema},
	{name: "lists", about: "lists of a tenant with many endpoints, over a long queue", prepare: wideLists},
	{name: "bodies", about: "forty batches of 15 MB at once", prepare: largeBodies},
	{name: "descriptors", about: "1,400 receivers, with 1,024 file descriptors", descriptors: 1024, prepare: manyReceivers},
	{name: "polls", about: "1,000 waiting polls", prepare: waitingPolls},
	{name: "replays", about: "100 replays on paused endpoints, and requests for more", prepare: idleReplays},
	{name: "tokens", about: "200 endpoints whose token server hangs", tls: true, prepare: hangingTokenServer},
}

// together makes n calls at once.
func together(n int, call func(i int) error) error {
	var group errgroup.Group
	for i := range n {
		group.Go(func() error { return call(i) })
	}
	return group.Wait()
}

func (r *rig) post(ctx context.Context, path, body string) error {
	return r.call(ctx, http.MethodPost, path, []byte(body), "", io.Discard)
}

func (r *rig) allowEndpoints(ctx context.Context, l load) error {
	limits := fmt.Appendf(nil, `{"limits":{"endpoints":%d}}`, l.endpoints)
	if err := r.call(ctx, http.MethodPut, "/tenants/"+l.tenant(0), limits, "", io.Discard); err != nil {
		return err
	}
	return r.createEndpoints(ctx, l)
}

func withOwnKey(n int) string { return fmt.Sprintf(`"type":"order.created","orderingKey":"k%d"`, n) }

func orderedBatches(ctx context.Context, b *bench, r *rig) (func() error, error) {
	l := load{events: b.scaled(4000), batch: 1000, endpoints: 20, fields: `"ordered":true`, vary: withOwnKey}.withDefaults()
	return func() error {
		_, err := b.deliver(ctx, r, l)
		return err
	}, r.createEndpoints(ctx, l)
}

func outboxFanOut(ctx context.Context, b *bench, r *rig) (func() error, error) {
	// The endpoints are paused, so that this takes as long as storing does, and not as long as a million requests.
	l := load{events: b.scaled(4000), endpoints: 300, fields: `"ordered":true`}.withDefaults()
	if err := errors.Join(r.allowEndpoints(ctx, l), r.pause(ctx, l)); err != nil {
		return nil, err
	}
	return func() error {
		began := time.Now()
		err := r.stored.inDatabase(ctx, fmt.Sprintf(`SELECT count(ulak.publish('%s', 'order.created', '{}'::json, ordering_key => 'k' || n))
			FROM generate_series(1, %d) n`, l.tenant(0), l.events))
		for waiting := true; waiting && err == nil; time.Sleep(100 * time.Millisecond) {
			err = r.stored.inDatabase(ctx, `SELECT EXISTS (SELECT FROM ulak.outbox)`, &waiting)
			if time.Since(began) > 2*time.Minute {
				return errors.New("the outbox was not drained in two minutes")
			}
		}
		b.note("outbox: time to drain", time.Since(began).Seconds(), "s")
		return err
	}, nil
}

func (r *rig) pause(ctx context.Context, l load) error {
	return each(ctx, l.tenants*l.endpoints, func(ctx context.Context, i int) error {
		return r.post(ctx, l.endpointPath(i)+"/pause", "")
	})
}

func largeAcks(ctx context.Context, b *bench, r *rig) (func() error, error) {
	l := load{events: b.scaled(1000), batch: 1000, receiver: noReceiver}.withDefaults()
	if err := errors.Join(r.createEndpoints(ctx, l), r.publish(ctx, l, newTally(l))); err != nil {
		return nil, err
	}
	var ack struct {
		DeliveryIDs []string `json:"deliveryIds"`
	}
	for len(ack.DeliveryIDs) < l.events {
		ids, err := r.poll(ctx, l, "wait=10s&limit=250&visibility=1h")
		if len(ids) == 0 {
			return nil, errors.Join(err, errors.New("a poll got nothing"))
		}
		ack.DeliveryIDs = append(ack.DeliveryIDs, ids...)
	}
	body, err := json.Marshal(ack)
	return func() error {
		return errors.Join(r.post(ctx, l.endpointPath(0)+"/ack", string(body)), r.post(ctx, l.endpointPath(0)+"/ack", string(body)))
	}, err
}

func (c *client) poll(ctx context.Context, l load, query string) (ids []string, err error) {
	var (
		answer bytes.Buffer
		page   struct {
			Data []struct {
				DeliveryID string `json:"deliveryId"`
			} `json:"data"`
		}
	)
	if err := c.call(ctx, http.MethodGet, l.endpointPath(0)+"/poll?"+query, nil, "", &answer); err != nil {
		return nil, err
	}
	err = json.Unmarshal(answer.Bytes(), &page)
	for _, delivery := range page.Data {
		ids = append(ids, delivery.DeliveryID)
	}
	return ids, err
}

func recursiveSchema(ctx context.Context, b *bench, r *rig) (func() error, error) {
	const depth = 13
	branch := func(operator string) string {
		return `{"type":"object","properties":{"op":{"const":"` + operator + `"},"args":{"type":"array","items":{"$ref":"#"}}},"required":["op"]}`
	}
	schema := `{"oneOf":[` + branch("and") + `,` + branch("or") + `,` + branch("not") + `,{"type":"boolean"}]}`
	tree := strings.Repeat(`{"op":"and","args":[`, depth) + "true" + strings.Repeat(`]}`, depth)
	return func() error {
		began := time.Now()
		err := together(8, func(int) error { return r.post(ctx, "/tenants/rules/events", `{"type":"rule.saved","data":`+tree+`}`) })
		b.note("schema: eight checks", milliseconds(time.Since(began)), "ms")
		return err
	}, r.post(ctx, "/event-types", `{"name":"rule.saved","enforce":true,"schema":`+schema+`}`)
}

// queueUp gives paused endpoints a backlog.
func (r *rig) queueUp(ctx context.Context, l load) error {
	return errors.Join(r.createEndpoints(ctx, l), r.pause(ctx, l), r.publish(ctx, l, newTally(l)))
}

func wideLists(ctx context.Context, b *bench, r *rig) (func() error, error) {
	backlog := load{prefix: "backlog", events: b.scaled(25_000), endpoints: 20, batch: 100, size: 400}.withDefaults()
	wide := load{prefix: "wide", endpoints: 51}.withDefaults()
	return func() error {
		return together(16, func(int) error {
			return r.call(ctx, http.MethodGet, "/tenants/"+wide.tenant(0)+"/deliveries?status=pending", nil, "", io.Discard)
		})
	}, errors.Join(r.queueUp(ctx, backlog), r.allowEndpoints(ctx, wide))
}

func largeBodies(ctx context.Context, b *bench, r *rig) (func() error, error) {
	body := []byte(`{"events":[`)
	for n := range b.scaled(1000) {
		body = append(body, `{"tenantId":"large","type":"order.created","data":`...)
		body = append(appendOrder(body, 14_900, 0, n), "},"...)
	}
	body = append(body[:len(body)-1], "]}"...)
	return func() error {
		return together(40, func(int) error { return r.call(ctx, http.MethodPost, "/events/batch", body, "", io.Discard) })
	}, nil
}

func manyReceivers(ctx context.Context, b *bench, r *rig) (func() error, error) {
	l := load{tenants: b.scaled(1400), events: b.scaled(1400), batch: 100, receiver: distantReceiver, ownPorts: true}.withDefaults()
	return func() error {
		if _, err := b.deliver(ctx, r, l); err != nil {
			return err
		}
		failures, err := r.failedAttempts(ctx)
		b.note("descriptors: failed attempts", failures, "attempts")
		return err
	}, r.createEndpoints(ctx, l)
}

func waitingPolls(ctx context.Context, b *bench, r *rig) (func() error, error) {
	const events = 100
	l := load{events: events, perSecond: 20, receiver: noReceiver}.withDefaults()
	if err := r.createEndpoints(ctx, l); err != nil {
		return nil, err
	}
	polling, stop := context.WithCancel(ctx)
	for range b.scaled(1000) {
		go func() { _, _ = r.poll(polling, l, "wait=50s&limit=1&visibility=1h") }() // most are stopped
		time.Sleep(time.Millisecond)
	}
	time.Sleep(time.Second)
	return func() error {
		defer stop()
		before := r.nodes[0].cpu()
		err := r.publish(ctx, l, newTally(l))
		b.note("polls: CPU for each event, with the neighbour's five", milliseconds(r.nodes[0].cpu()-before)/events, "ms")
		return err
	}, nil
}

func idleReplays(ctx context.Context, b *bench, r *rig) (func() error, error) {
	const (
		settling = 10 * time.Second // each replay first queues one step, past those of the earlier ones
		idle     = 3 * time.Second
	)
	l := load{events: b.scaled(10_000), endpoints: 20, batch: 100, size: 400}.withDefaults()
	if err := r.queueUp(ctx, l); err != nil {
		return nil, err
	}
	replay := func(i int) error { return r.post(ctx, l.endpointPath(i%l.endpoints)+"/replay", `{"which":"all"}`) }
	if err := each(ctx, 5*l.endpoints, func(_ context.Context, i int) error { return replay(i) }); err != nil {
		return nil, err
	}
	time.Sleep(settling)
	before := r.nodes[0].cpu()
	time.Sleep(idle)
	b.note("replays: CPU while they wait", 100*float64(r.nodes[0].cpu()-before)/float64(idle), "% of a core")
	return func() error {
		_ = together(40, replay) // each is past the limit of running replays
		return nil
	}, nil
}

func hangingTokenServer(ctx context.Context, b *bench, r *rig) (func() error, error) {
	l := load{tenants: b.scaled(200), events: b.scaled(20_000), batch: 100}.withDefaults()
	l.fields = fmt.Sprintf(`"oauth2":{"tokenUrl":"%s/%s/token","clientId":"id","clientSecret":"secret"}`, r.sink.url, hangingReceiver)
	healthy := load{prefix: "healthy", events: b.scaled(2000), perSecond: 100}.withDefaults()
	return func() error {
		// This outlasts the moment when the first requests time out.
		s, err := b.deliver(ctx, r, healthy)
		b.note("tokens: a healthy endpoint's p99", s.p99, "ms")
		return err
	}, errors.Join(r.createEndpoints(ctx, l), r.createEndpoints(ctx, healthy), r.publish(ctx, l, newTally(l)))
}
