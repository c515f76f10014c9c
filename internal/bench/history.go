package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"time"
)

// slowPage is the time, in milliseconds, from which a list is named.
const slowPage = 25

// runHistory fills one tenant's history through the API, with every event delivered, and then measures on top of it.
func runHistory(ctx context.Context, b *bench) (err error) {
	stored, err := b.newStorage(ctx, false)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stored.remove(ctx)) }()

	past := load{stored: stored, prefix: "history", events: b.scaled(2_000_000), batch: 100, vary: pastEvent}.withDefaults()
	began := time.Now()
	if err := b.withRig(ctx, past, nil, func(r *rig) error {
		if err := r.createEndpoints(ctx, past); err != nil {
			return err
		}
		if _, err := b.deliver(ctx, r, past); err != nil {
			return err
		}
		return b.timeLists(ctx, r, past, began)
	}); err != nil {
		return err
	}
	ended := time.Now()
	size, err := stored.bytes(ctx)
	if err != nil {
		return err
	}
	b.note("stored for a 1 KiB event and its delivery", float64(size)/float64(past.events), "bytes")

	onTop := b.single()
	onTop.stored = stored
	samples, err := b.alternate(ctx, onTop, b.single())
	if err != nil {
		return err
	}
	b.compare("1 endpoint with that history", rate, samples[0], "an empty store", samples[1])
	return b.timeDeletion(ctx, past, time.Since(ended))
}

// pastEvent gives the history common and rare types, and a tag on one event in ten.
func pastEvent(n int) string {
	switch {
	case n%100_000 == 1:
		return `"type":"order.disputed","id":"dispute` + fmt.Sprint(n) + `"`
	case n%10 == 0:
		return fmt.Sprintf(`"type":"order.paid","tags":["order:%d","region:%d"]`, n, n%3)
	}
	return `"type":"order.created"`
}

// timeLists asks for the first page of every list, with each filter and each pair of filters.
func (b *bench) timeLists(ctx context.Context, r *rig, past load, began time.Time) error {
	middle := began.Add(time.Since(began) / 4).UTC().Format(time.RFC3339Nano)
	ofEvents := [][]string{
		{"type=order.created", "type=order.disputed", "type=none"}, {"tag=order:10", "tag=region:1"}, {"since=" + middle}, {"until=" + middle},
	}
	ofDeliveries := append([][]string{
		{"status=pending", "status=succeeded", "status=failed", "status=canceled"}, {"endpointId=e0"}, {"eventId=dispute1"},
	}, ofEvents...)
	tenant := "/tenants/" + past.tenant(0)
	paths := []string{"/tenants", "/endpoints", tenant + "/endpoints"}
	for _, list := range []struct {
		path    string
		filters [][]string
	}{{tenant + "/events", ofEvents}, {tenant + "/deliveries", ofDeliveries}, {"/deliveries", ofDeliveries}} {
		for _, query := range singlesAndPairs(list.filters) {
			paths = append(paths, list.path+"?"+query)
		}
	}

	var times []float64
	for _, path := range paths {
		tries := make([]float64, b.Runs)
		for i := range tries {
			asked := time.Now()
			if err := r.call(ctx, http.MethodGet, path, nil, "", io.Discard); err != nil {
				return err
			}
			tries[i] = milliseconds(time.Since(asked))
		}
		took := percentile(tries, 50)
		times = append(times, took)
		if took > slowPage {
			fmt.Fprintf(b.Progress, "%s took %.0f ms\n", path, took)
		}
	}
	b.note(fmt.Sprintf("first page, median of %d lists", len(paths)), percentile(times, 50), "ms")
	b.note("first page, slowest list", slices.Max(times), "ms")
	return nil
}

func singlesAndPairs(filters [][]string) []string {
	queries := []string{""}
	for i, choices := range filters {
		for _, choice := range choices {
			queries = append(queries, choice)
			for _, others := range filters[i+1:] {
				for _, other := range others {
					queries = append(queries, choice+"&"+other)
				}
			}
		}
	}
	return queries
}

// timeDeletion restarts with a retention that the whole history has passed, and publishes while it is removed.
func (b *bench) timeDeletion(ctx context.Context, past load, age time.Duration) error {
	return b.withRig(ctx, past, []string{fmt.Sprintf("ULAK_RETENTION=%dms", max(age.Milliseconds(), 1))}, func(r *rig) error {
		began, trickle := time.Now(), b.trickle().withDefaults()
		if err := r.createEndpoints(ctx, trickle); err != nil {
			return err
		}
		during, err := b.deliver(ctx, r, trickle)
		for left := true; left && err == nil; time.Sleep(100 * time.Millisecond) {
			var page bytes.Buffer
			err = r.call(ctx, http.MethodGet, "/tenants/"+past.tenant(0)+"/events?limit=1", nil, "", &page)
			left = bytes.Contains(page.Bytes(), []byte(`"id"`))
			if left && time.Since(began) > time.Hour {
				err = errors.New("retention did not remove the history within an hour")
			}
		}
		b.note("deletion by retention", float64(past.events)/time.Since(began).Seconds(), "events/s")
		b.note("p99 from publish to receipt meanwhile", during.p99, "ms")
		return err
	})
}
