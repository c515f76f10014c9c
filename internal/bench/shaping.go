package bench

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"
)

// smallScript removes a field and adds one. The sink knows an event by numbers that must keep their digits.
const smallScript = `delete webhook.payload.data.customer.email; webhook.payload.shop = "izmir"; return webhook`

// hostileScripts each pass a limit in their own way.
var hostileScripts = []struct{ name, code string }{
	{"loop", `for (;;) {}`},
	{"recurse", `const deeper = n => deeper(n + 1) + 1; return deeper(0)`},
	{"fill", `const kept = []; for (;;) kept.push(new Array(100000).fill(kept.length))`},
	{"builtin", `Array(2 ** 32 - 1).indexOf(1); for (;;) {}`},
	{"gigabyte", `webhook.payload = Array(1024).fill("x".repeat(2 ** 20)); return webhook`},
}

var hasFailed = regexp.MustCompile(`"consecutiveFailures": ?[1-9]`)

var childrenMemory = metric{"MiB", func(s sample) float64 { return s.childrenMiB }}

func withScript(l load, handlerBody string) load {
	l.fields = fmt.Sprintf(`"transformation":{"enabled":true,"code":%q}`, "function handler(webhook) { "+handlerBody+" }")
	return l
}

func runTransform(ctx context.Context, b *bench) error {
	const name = "small transformation"
	samples, err := b.alternate(ctx, withScript(b.single(), smallScript), b.single())
	if err == nil {
		b.compare(name, rate, samples[0], "none", samples[1])
		b.compare(name+", CPU for each delivery, with the children's", cpu, samples[0], "none", samples[1])
		b.compare(name+", the node's peak memory", memory, samples[0], "none", samples[1])
		b.show(name+", its children's", childrenMemory, samples[0])
	}
	return err
}

func runMaxEvents(ctx context.Context, b *bench) error {
	const name = "maxEvents 100"
	plain := b.single()
	plain.batch = 100
	batched := plain
	batched.fields = `"batch":{"maxEvents":100}`
	samples, err := b.alternate(ctx, batched, plain, b.single())
	if err == nil {
		b.compare(name, rate, samples[0], "plain, from batch publishes", samples[1])
		b.compare(name, rate, samples[0], "plain, from single publishes", samples[2])
		b.compare(name+", CPU for each delivery", cpu, samples[0], "plain, from batch publishes", samples[1])
		b.compare(name+", peak memory", memory, samples[0], "plain, from batch publishes", samples[1])
	}
	return err
}

func runHostileScripts(ctx context.Context, b *bench) error {
	var calm, beside []sample
	var failed []float64
	for range b.Runs {
		neighbour := withScript(load{prefix: "neighbour", events: b.scaled(2000), perSecond: 100}, smallScript).withDefaults()
		err := b.withRig(ctx, neighbour, nil, func(r *rig) error {
			if err := r.createEndpoints(ctx, neighbour); err != nil {
				return err
			}
			before, err := b.deliver(ctx, r, neighbour)
			if err != nil {
				return err
			}
			during, err := b.deliverBesideHostileScripts(ctx, r, neighbour)
			failures, countErr := r.failedAttempts(ctx)
			calm = append(calm, before)
			beside = append(beside, during)
			failed = append(failed, failures)
			return errors.Join(err, countErr)
		})
		if err != nil {
			return err
		}
	}
	b.compare("a transformed endpoint's p99 beside hostile scripts", p99, beside, "calm", calm)
	b.compare("hostile scripts, the node's peak memory", memory, beside, "calm", calm)
	b.compare("hostile scripts, its children's", childrenMemory, beside, "calm", calm)
	b.note("hostile scripts, failed attempts", percentile(failed, 50), "attempts")
	return nil
}

// deliverBesideHostileScripts gives each hostile script a tenant and a backlog. They start as the neighbour does, so
// that the time before the node knows them for what they are is measured too.
func (b *bench) deliverBesideHostileScripts(ctx context.Context, r *rig, neighbour load) (sample, error) {
	var hostile []load
	for _, script := range hostileScripts {
		l := withScript(load{prefix: script.name, events: b.scaled(500), batch: 100}, script.code).withDefaults()
		if err := r.createEndpoints(ctx, l); err != nil {
			return sample{}, err
		}
		hostile = append(hostile, l)
	}
	childrenPeak := r.nodes[0].watchChildren()
	published := make(chan error)
	go func() {
		published <- together(len(hostile), func(i int) error { return r.publish(ctx, hostile[i], newTally(hostile[i])) })
	}()
	s, err := b.deliver(ctx, r, neighbour)
	err = errors.Join(err, <-published)
	if err == nil {
		err = together(len(hostile), func(i int) error { return r.awaitFailure(ctx, hostile[i]) })
	}
	s.childrenMiB = childrenPeak()
	s.peakMiB = r.nodes[0].peakMiB()
	return s, err
}

// awaitFailure makes sure that a script has met its limit, or the memory figures would say nothing about it.
func (r *rig) awaitFailure(ctx context.Context, l load) error {
	return pollUntil(ctx, "the script "+l.prefix+" to fail", 200*time.Millisecond, 2*time.Minute, func() (bool, error) {
		var endpoint strings.Builder
		err := r.call(ctx, http.MethodGet, l.endpointPath(0), nil, "", &endpoint)
		return hasFailed.MatchString(endpoint.String()), err
	})
}
