package store_test

import (
	"errors"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestEventComesBackAsPublished(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e := n.addEndpoint("acme", "a")
		payloads := []string{
			`{"z":1, "a":2}`, `{"i":9007199254740993,"x":1e308,"p":1.10}`, `{"s":"a\u0000b"}`, `"<b>&é İıŞğ 🎉"`, `null`, "\x00\xff'\\",
		}
		for i, data := range payloads {
			p := event("acme", strconv.Itoa(i), carrying(data), tagged(`it's "$1", {NULL}\`, "ulak.İ"), inChain("NULL"), onlyTo("a", "b"))
			p.Event.OccurredAt = time.Date(1969, 7, 20, 23, 17, 0, 123456000, time.FixedZone("", 3*3600))
			equal(t, "receipt", n.publish(p), webhook.Receipt{EventID: p.Event.ID, DeliveryCount: 1})

			got, _ := n.event("acme", p.Event.ID)
			want := p.Event
			want.OccurredAt, want.Position, want.Sequence = want.OccurredAt.UTC(), got.Position, int64(got.Position)
			want.AcceptedAt = time.UnixMicro(int64(got.Position)).UTC()
			equal(t, "event", *got, want)
		}
		equal(t, "payloads of the jobs", mapped(n.join().ready(e), func(job store.Job) string { return string(job.Event.Data) }), payloads)
		found := must(n.Events(n.ctx, store.HistoryFilter{TenantID: "acme", Tag: `it's "$1", {NULL}\`}, store.PageRequest{Limit: 50}))(t)
		equal(t, "events with the tag", len(found.Items), len(payloads))
	})
}

// checkCommitOrder publishes through the nodes at once while a reader follows the lane by position, as the dispatcher
// does. The reader misses an event if positions are not drawn in commit order.
func checkCommitOrder(t *testing.T, nodes ...*node) {
	const clients, each = 12, 15
	n := nodes[0]
	e := n.addEndpoint("acme", "a")
	window := store.Window{Lane: laneOf(e), Tenant: column[webhook.Key](n, "SELECT key FROM ulak.tenants")[0], Limit: 100}
	codes := make(chan map[string]int, 1)
	go func() {
		codes <- race(clients, func(i int) (err error) {
			for range each {
				err = errors.Join(err, nodes[i%len(nodes)].tryPublish(event("acme", ""), event("other", "")))
			}
			return err
		})
	}()
	var (
		through  webhook.Position
		sequence int64
		seen     int
	)
	eventually(t, "every event", func() bool {
		page := must(n.ReadFresh(n.ctx, window, through))(t)
		for _, job := range page.Jobs {
			equal(t, "the sequence rises", job.Event.Sequence > sequence, true)
			sequence = job.Event.Sequence
			seen++
		}
		through = page.Through
		return seen == clients*each
	})
	equal(t, "answers", <-codes, map[string]int{"": clients})
}

func TestSequenceRisesInCommitOrder(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) { checkCommitOrder(t, n) })
}

func TestPositionsRiseAfterTheClockIsSetBack(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.publish(event("acme", "first"))
		n.age(-time.Hour)
		n = n.restart()
		n.publish(event("acme", "second"))
		equal(t, "history", n.eventIDs("acme"), []string{"first", "second"})
		equal(t, "the sequence rises", n.history("acme")[1].Sequence > n.history("acme")[0].Sequence, true)
	})
}

func repeatOf(first webhook.Receipt) webhook.Receipt {
	first.Repeat = true
	return first
}

func checkRacingRepeats(t *testing.T, nodes ...*node) {
	n := nodes[0]
	n.addEndpoint("acme", "a")
	for _, p := range []store.Publication{event("acme", "", keyed("same")), event("acme", "own-id")} {
		receipts := make([]webhook.Receipt, 16)
		equal(t, "answers", race(len(receipts), func(i int) error {
			got, err := nodes[i%len(nodes)].Publish(n.ctx, []store.Publication{p})
			copy(receipts[i:], got)
			return err
		}), map[string]int{"": len(receipts)})
		repeats := 0
		for _, receipt := range receipts {
			equal(t, "receipt", receipt, webhook.Receipt{EventID: receipts[0].EventID, DeliveryCount: 1, Repeat: receipt.Repeat})
			if receipt.Repeat {
				repeats++
			}
		}
		equal(t, "repeats", repeats, len(receipts)-1)
	}
	equal(t, "answers to different bodies", race(16, func(i int) error {
		return nodes[i%len(nodes)].tryPublish(event("acme", "", keyed("contested"), carrying(strconv.Itoa(i))))
	}), map[string]int{"": 1, "idempotency_key_reused": 15})
	equal(t, "events and deliveries", []int{n.count("events"), n.count("queue")}, []int{3, 3})
}

func TestRacingRepeatsMakeOneEvent(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) { checkRacingRepeats(t, n) })
}

func TestRepeatMustBeTheSameEvent(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		first := n.publish(event("acme", "", keyed("k")), event("acme", "own"))
		n.addEndpoint("acme", "added-since")
		n = n.restart()
		equal(t, "repeated receipt", n.publish(event("acme", "", keyed("k"))), repeatOf(first))
		equal(t, "repeated receipt", n.publish(event("acme", "own")), webhook.Receipt{EventID: "own", Repeat: true})
		for _, differently := range []eventOption{
			carrying(`{ }`), typed("order.paid"), tagged("t"), inChain("c"), onlyTo("a"), func(p *store.Publication) {
				p.Event.OccurredAt = time.Now()
			},
		} {
			refused(t, n.tryPublish(event("acme", "", keyed("k"), differently)), "idempotency_key_reused")
			refused(t, n.tryPublish(event("acme", "own", differently)), "event_id_reused")
		}
		refused(t, n.tryPublish(event("acme", first.EventID)), "event_id_reused")

		n.publish(event("other", "", keyed("k"), carrying("1")), event("other", "own", carrying("1")))
		equal(t, "events of each tenant", []int{len(n.history("acme")), len(n.history("other"))}, []int{2, 2})
	})
}

func TestBatchIsAllOrNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.addEndpoint("acme", "a")
		n.publish(event("acme", "taken"))
		before := n.rows()
		for _, last := range []store.Publication{event("acme", "taken", carrying("1")), event("new", "y", keyed("k"))} {
			repeat, _ := errors.AsType[*store.RepeatError](n.tryPublish(event("acme", "x", tagged("t")), event("new", "", keyed("k")), last))
			if repeat == nil || repeat.Index != 2 {
				t.Fatalf("got %+v, want a refusal of the third event", repeat)
			}
			equal(t, "rows", n.rows(), before)
		}
		receipts := must(n.Publish(n.ctx, []store.Publication{event("acme", "x"), event("new", "x"), event("acme", "x")}))(t)
		equal(t, "receipts", receipts, []webhook.Receipt{
			{EventID: "x", DeliveryCount: 1}, {EventID: "x"}, {EventID: "x", DeliveryCount: 1, Repeat: true},
		})
		equal(t, "history", n.eventIDs("acme"), []string{"taken", "x"})
	})
}

func TestBlockedEventKeepsNoPayload(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e := n.addEndpoint("acme", "a")
		for i, secret := range []string{`"1234"`, `"5678"`} {
			// Were the two told apart, the stored fingerprint would give the secret away.
			receipt := n.publish(event("acme", "login", typed("AUTH.login"), carrying(secret), keyed("k")))
			equal(t, "receipt", receipt, webhook.Receipt{EventID: "login", BlockedBy: "auth.", Repeat: i > 0})
		}
		equal(t, "payloads and deliveries", n.count("events WHERE data IS NOT NULL")+n.count("queue"), 0)

		n.publish(event("acme", "order"))
		n.site.blocked = webhook.Blocklist{"order."}
		n = n.restart()
		if got, _ := n.event("acme", "order"); got.Data != nil || got.BlockedBy != "order." {
			t.Errorf("an event whose type was blocked later reads %+v", got)
		}
		refused(t, n.retry(e, "order"), "event_blocked")
	})
}

func TestEventSaysWhyAnEndpointGotNothing(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		n.addEndpoint("acme", "active", subscribed("order.*"))
		disabled := n.setStatus(n.addEndpoint("acme", "disabled"), webhook.EndpointDisabled)
		n.addEndpoint("acme", "elsewhere", subscribed("invoice.*"))
		n.setStatus(n.addEndpoint("acme", "paused"), webhook.EndpointPaused)
		n.addEndpoint("acme", "unnamed")
		n.addEndpoint("other", "active")
		equal(t, "deliveries", n.publish(event("acme", "e", onlyTo("active", "disabled", "elsewhere", "paused"))).DeliveryCount, 2)
		n.addEndpoint("acme", "late")
		n.setStatus(disabled, webhook.EndpointActive)

		_, results := n.event("acme", "e")
		equal(t, "results", mapped(results, func(f webhook.EndpointResult) string {
			return fmt.Sprint(f.EndpointID, " ", f.Delivery != nil, " ", f.Skipped)
		}), []string{
			"active true ", "disabled false endpoint_disabled", "elsewhere false not_subscribed",
			"late false endpoint_created_later", "paused true ", "unnamed false not_targeted",
		})
	})
}

func TestIdempotencyKeysExpire(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		var batch []store.Publication
		for i := range 520 {
			batch = append(batch, event("acme", "", keyed(strconv.Itoa(i))))
		}
		old := n.publish(batch...)
		n.age(2 * time.Hour)
		young := n.publish(event("acme", "", keyed("young")))
		n.age(71 * time.Hour)

		equal(t, "steps", n.complete(n.KeyExpiryStep()), 3)
		equal(t, "keys left", n.count("idempotency_keys"), 1)
		equal(t, "receipt within the window", n.publish(event("acme", "", keyed("young"))), repeatOf(young))
		if n.publish(batch[0]).EventID == old.EventID {
			t.Error("an expired key still gives its first answer")
		}
	})
}
