package outbox

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/service"
)

func numbered(prefix string, count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprint(prefix, i)
	}
	return ids
}

func TestALateCommitIsNeverSkipped(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		r.wantEvents()
		late, later := r.begin(), r.begin()
		later.publish("later")
		late.exec(`SAVEPOINT nested`)
		late.publish("late")
		r.app.publish("a")
		r.wantEvents("a")
		r.app.publish("b")
		r.wantEvents("a", "b")
		late.exec(`COMMIT`)
		r.wantEvents("a", "b", "late")
		later.exec(`COMMIT`)
		r.wantEvents("a", "b", "late", "later")
	})
}

func TestATransactionThatCommitsDuringABacklogKeepsItsOrder(t *testing.T) {
	r := directRig(t)
	r.outbox.limits.BatchEvents = 1
	tx := r.begin()
	tx.publish("first")
	r.app.publish("a")
	tx.publish("second")
	r.app.publish("b")
	check(t, r.drainer.turn(t.Context()))
	tx.exec(`COMMIT`)
	r.drain()
	events := r.events()
	want(t, fmt.Sprint("the order in ", events), len(events) == 4 && slices.Index(events, "first") < slices.Index(events, "second"), true)
}

func TestEventsFollowTheOrderOfTheCalls(t *testing.T) {
	r := directRig(t)
	r.outbox.limits.BatchEvents = 16
	// A sequence cache would give each connection a range of its own.
	ids, sessions := numbered("e", 50), []session{r.app, connect(t, r.url)}
	for i, id := range ids {
		sessions[i%2].publish(id)
	}
	r.app.exec(`UPDATE ulak.outbox SET type = type WHERE position % 3 = 0`) // so that the table's own order is another
	r.wantEvents(ids...)
}

func TestABatchIsBoundedInBytes(t *testing.T) {
	r := directRig(t)
	r.outbox.limits.BatchBytes = 2500
	var sizes []int
	r.drainer = r.outbox.newDrainer(intakeFunc(func(ctx context.Context, offers []*service.Offer) error {
		sizes = append(sizes, len(offers))
		return r.intake.PublishEach(ctx, offers)
	}))
	r.app.exec(`SELECT ulak.publish('acme', 'a', to_json(repeat('x', size)), 'e' || size) FROM unnest(ARRAY[1000, 1001, 1002, ` +
		`9000, 1003]) size`)
	r.wantEvents("e1000", "e1001", "e1002", "e9000", "e1003")
	want(t, "batches", fmt.Sprint(sizes), "[2 1 1 1]")
}

func TestACrashBeforeTheDeleteGivesNoSecondEvent(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		made := r.app.text(`SELECT ulak.publish('acme', 'a', '{}')`)
		r.app.publish("given")
		crash := errors.New("crash")
		doomed := r.outbox.newDrainer(intakeFunc(func(ctx context.Context, offers []*service.Offer) error {
			return errors.Join(r.intake.PublishEach(ctx, offers), crash)
		}))
		err := doomed.turn(r.Context())
		want(r.T, "crashed", errors.Is(err, crash), true)
		want(r.T, "events stored", len(r.events()), 2)
		want(r.T, "rows left", r.app.text(`SELECT count(*) FROM ulak.outbox`), "2")

		r.app.exec(`UPDATE ulak.outbox_lease SET expires_at = now()`)
		r.wantEvents(made, "given")
		want(r.T, "rows set aside", len(r.setAside()), 0)
	})
}

func TestADrainerThatThawsDoesNoHarm(t *testing.T) {
	r := directRig(t)
	r.app.publish("a", "b")
	r.app.exec(`SELECT ulak.publish('acme', 'not a type', '{}')`)
	reached, thaw := make(chan struct{}), make(chan struct{})
	frozen := r.outbox.newDrainer(intakeFunc(func(ctx context.Context, offers []*service.Offer) error {
		close(reached)
		<-thaw
		return r.intake.PublishEach(ctx, offers)
	}))
	_, err := frozen.step(t.Context())
	check(t, err)
	<-reached
	r.app.exec(`UPDATE ulak.outbox_lease SET expires_at = now()`)
	r.wantEvents("a", "b")
	// As after a failover to a server that had not heard of those rows.
	r.app.exec(`ALTER TABLE ulak.outbox ALTER position RESTART`)
	r.app.publish("c", "d", "e")
	close(thaw)
	check(t, frozen.settle(t.Context(), frozen.turns.Finish()))
	r.wantEvents("a", "b", "c", "d", "e")
	want(t, "rows set aside", len(r.setAside()), 1)
}

func TestOneDrainerHoldsTheLeaseUntilItLetsGo(t *testing.T) {
	r := directRig(t)
	holder := r.outbox.newDrainer(r.intake)
	_, err := holder.step(t.Context())
	check(t, err)
	r.app.exec(`UPDATE ulak.outbox_lease SET expires_at = 'infinity'`) // however slow this machine is
	r.app.publish("a")
	r.drain()
	want(t, "events drained by the one that stands by", len(r.events()), 0)
	holder.lease.release(t.Context())
	r.wantEvents("a")
}

func TestSeveralDrainersKeepEachWritersOrderThroughHandovers(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		const each = 40
		var drainers sync.WaitGroup
		defer drainers.Wait()
		stops := make([]context.CancelFunc, 3)
		for i := range stops {
			ctx, stop := context.WithCancel(r.Context())
			defer stop()
			stops[i] = stop
			node := open(r.T, r.route)
			drainers.Go(func() { node.Run(ctx, r.intake) })
		}
		writers := map[string]session{"a": r.app, "b": connect(r.T, r.url)}
		for i := range each {
			for name, writer := range writers {
				writer.exec(`BEGIN`)
				writer.publish(fmt.Sprint(name, i))
			}
			for _, writer := range writers {
				writer.exec(`COMMIT`)
			}
			if i%15 == 14 {
				eventually(r.T, "some events", func() bool { return len(r.events()) > i })
				stops[i/15]()
				r.app.exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND ` +
					`application_name = 'ulak outbox'`)
			}
		}
		eventually(r.T, "an empty outbox", func() bool { return r.app.text(`SELECT count(*) FROM ulak.outbox`) == "0" })
		for name := range writers {
			own := slices.DeleteFunc(r.events(), func(id string) bool { return !strings.HasPrefix(id, name) })
			want(r.T, "the events of "+name, fmt.Sprint(own), fmt.Sprint(numbered(name, each)))
		}
	})
}

func TestTheSweepFindsRowsRestoredFromAnotherServer(t *testing.T) {
	r := directRig(t)
	r.wantEvents()
	r.app.exec(`INSERT INTO ulak.outbox (xid, published_at, tenant, type, data, id)
		VALUES ('3', now(), 'acme', 'a', '{}', 'past'), ('999999999999', now(), 'acme', 'a', '{}', 'future')`)
	r.drainer.sweptAt = time.Now().Add(-sweepEvery)
	_, err := r.drainer.step(t.Context())
	check(t, err)
	r.wantEvents("past", "future")
}

func TestPollingPassesOverRowsThatVacuumCannotRemove(t *testing.T) {
	r := directRig(t)
	r.begin().exec(`SELECT pg_current_xact_id()`)
	r.app.exec(`INSERT INTO ulak.outbox (published_at, tenant, type, data, id) SELECT now(), 'acme', 'a', '{}', ` +
		`n FROM generate_series(1, 30000) n`)
	r.app.exec(`DELETE FROM ulak.outbox`)
	r.wantEvents()
	r.app.publish("fresh")

	buffers := func(sql string, args ...any) int {
		var plans []struct {
			Plan struct {
				Hit  int `json:"Shared Hit Blocks"`
				Read int `json:"Shared Read Blocks"`
			}
		}
		check(t, r.outbox.transact(t.Context(), func(batch *pgx.Batch) {
			batch.Queue(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) `+sql, args...).QueryRow(func(row pgx.Row) error { return row.Scan(&plans) })
		}))
		return plans[0].Plan.Hit + plans[0].Plan.Read
	}
	since, next := r.drainer.waiting.snapshot, backlog{}
	check(t, r.outbox.look(t.Context(), since, &next))
	sweep := buffers(lookAtAll)
	poll := buffers(lookSince, since) + buffers(headsOfLines, next.lines, []int64{next.first[next.lines[0]]}, next.snapshot, 1000)
	if sweep < 300 || poll > 40 {
		t.Errorf("a poll reads %d buffers and a sweep %d; want a few, and the whole table", poll, sweep)
	}
}

func TestASlowTenantHoldsUpNoOther(t *testing.T) {
	r := directRig(t)
	reached, release := make(chan struct{}, 10), make(chan struct{})
	others := make(chan string, 10)
	intake := intakeFunc(func(ctx context.Context, offers []*service.Offer) error {
		if event := offers[0].Event; event.TenantID != "acme" {
			others <- event.ID
			return nil
		}
		reached <- struct{}{}
		<-release
		return r.intake.PublishEach(ctx, offers)
	})
	ids := numbered("e", 1200)
	r.app.publish(ids...)
	r.app.exec(`SELECT ulak.publish('other', 'a', '{}', 'behind')`)

	ctx, stop := context.WithCancel(t.Context())
	var drainer sync.WaitGroup
	drainer.Go(func() { r.outbox.Run(ctx, intake) })
	defer drainer.Wait()
	defer stop()
	letGo := sync.OnceFunc(func() { close(release) })
	defer letGo()
	<-reached
	r.app.exec(`SELECT ulak.publish('other', 'a', '{}', 'meanwhile')`)
	eventually(t, "the other tenant's events", func() bool { return r.app.text(`SELECT count(*) FROM ulak.outbox`) == "1200" })
	want(t, "the other tenant's first", <-others, "behind")
	want(t, "further runs of the slow tenant", len(reached), 0)
	letGo()
	eventually(t, "an empty outbox", func() bool { return r.app.text(`SELECT count(*) FROM ulak.outbox`) == "0" })
	want(t, "the slow tenant's order", slices.Equal(r.events(), ids), true)
}

func TestEveryOneOfManyTenantsKeepsItsOrder(t *testing.T) {
	r := directRig(t)
	var (
		mu   sync.Mutex
		seen = map[string][]string{}
	)
	r.drainer = r.outbox.newDrainer(intakeFunc(func(_ context.Context, offers []*service.Offer) error {
		mu.Lock()
		defer mu.Unlock()
		for _, offer := range offers {
			seen[offer.Event.TenantID] = append(seen[offer.Event.TenantID], offer.Event.ID)
		}
		return nil
	}))
	r.app.exec(`SELECT ulak.publish(n % 300, 'a', '{}', n / 300) FROM generate_series(0, 2099) n`)
	r.drain()
	want(t, "tenants", len(seen), 300)
	for tenant, ids := range seen {
		want(t, "the events of "+tenant, fmt.Sprint(ids), "[0 1 2 3 4 5 6]")
	}
}
