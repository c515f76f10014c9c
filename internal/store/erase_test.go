package store_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestAnAttemptUnderWayPutsNoResponseBack(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		e, h := n.addEndpoint("acme", "a"), n.join()
		for _, status := range []webhook.DeliveryStatus{webhook.DeliverySucceeded, webhook.DeliveryPending, webhook.DeliveryFailed} {
			erased, kept := "erased-"+string(status), "kept-"+string(status)
			n.publish(event("acme", erased), event("acme", kept))
			jobs := h.ready(e)
			check(t, n.EraseEvent(n.ctx, "acme", erased))
			var results []*store.Result
			for _, job := range jobs {
				result := resultOf(e, job, status)
				result.NextAt, result.Attempt.Response = time.Now().Add(time.Hour), []byte("echo")
				results = append(results, result)
			}
			h.record(results...)
			d := n.delivery(e, erased)
			equal(t, erased, []any{d.Status, d.Reason, len(d.Attempts[0].Response)}, []any{webhook.DeliveryCanceled, webhook.EndErased, 0})
			equal(t, kept, string(n.delivery(e, kept).Attempts[0].Response), "echo")
		}
	})
}

func TestErasureReachesTheLaneOnAnotherNode(t *testing.T) {
	onClusters(t, func(t *testing.T, s *site) {
		n := s.start()
		e, h := n.addEndpoint("acme", "a", ordered), n.join()
		n.publish(event("acme", "first"), event("acme", "second"))
		equal(t, "before", idsOf(h.ready(e)), []string{"first"})
		check(t, s.start().EraseEvent(n.ctx, "acme", "first"))
		h.awaitChanged(e)
		equal(t, "after", idsOf(h.ready(e)), []string{"second"})
	})
}

func TestErasingATagOutlastsARestart(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		const many = 2*store.EraseStep + 1
		n.addEndpoint("acme", "a")
		n.publishMany(many, event("acme", "", tagged("user:7")))
		n.publish(event("acme", "untagged"), event("other", "neighbour", tagged("user:7")))
		equal(t, "asked", must(n.EraseTag(n.ctx, "acme", "user:7", 0))(t), store.Erasure{Events: many})
		n.publish(event("acme", "later", tagged("user:7")))

		n = n.restart()
		n.complete(n.ErasureStep())
		equal(t, "kept", column[string](n, "SELECT id FROM ulak.events WHERE data IS NOT NULL ORDER BY id"),
			[]string{"later", "neighbour", "untagged"})
		equal(t, "pending, canceled and jobs", []int{n.count("queue"), n.count("outcomes WHERE reason = 'erased'"), n.count("erasures")},
			[]int{2, many, 0})
		equal(t, "asked again", must(n.EraseTag(n.ctx, "acme", "user:7", time.Minute))(t), store.Erasure{Events: many + 1, Done: true})
	})
}

func TestSQLiteOverwritesWhatIsErased(t *testing.T) {
	onKinds(t, func(t *testing.T, s *site) {
		n := s.start()
		for _, id := range []string{"erased", "deleted", "kept"} {
			n.publish(event(id, "e", carrying(`"`+strings.Repeat("personal-"+id+" ", 2000)+`"`)))
		}
		check(t, n.EraseEvent(n.ctx, "erased", "e"))
		check(t, n.DeleteTenant(n.ctx, "deleted"))
		n.complete(n.PurgeStep())
		n.stop()
		file := must(os.ReadFile(filepath.Join(s.folder, "ulak.db")))(t)
		equal(t, "in the file", mapped([]string{"erased", "deleted", "kept"}, func(id string) bool {
			return bytes.Contains(file, []byte("personal-"+id))
		}), []bool{false, false, true})
	}, "sqlite")
}

func TestOnlyTheSameDataRepeatsAnErasedEvent(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		byID, byKey := event("acme", "own", carrying(`1`)), event("acme", "", keyed("k"), carrying(`1`))
		for p, code := range map[*store.Publication]string{&byID: "event_id_reused", &byKey: "idempotency_key_reused"} {
			first := n.publish(*p)
			plain := column[[]byte](n, `SELECT fingerprint FROM ulak.events WHERE id = $1 AND fingerprint IS NOT NULL
				UNION ALL SELECT fingerprint FROM ulak.idempotency_keys WHERE event_id = $1`, first.EventID)[0]
			check(t, n.EraseEvent(n.ctx, "acme", first.EventID))
			equal(t, "plain digests left",
				n.count("events WHERE fingerprint = $1", plain)+n.count("idempotency_keys WHERE fingerprint = $1", plain), 0)
			equal(t, "the same again", n.publish(*p), repeatOf(first))
			p.Event.Data = []byte(`2`)
			refused(t, n.tryPublish(*p), code)
		}
	})
}

func TestRetainDataCountsFromTheLastDelivery(t *testing.T) {
	everywhere(t, func(t *testing.T, n *node) {
		forAnHour := func(p *store.Publication) { p.Event.RetainData = time.Hour }
		a, b, h := n.addEndpoint("acme", "a"), n.addEndpoint("acme", "b"), n.join()
		n.publish(event("acme", "sent", forAnHour), event("acme", "unsent", forAnHour, onlyTo("nobody")),
			event("acme", "plain", onlyTo("nobody")))
		keptAfter := func(wait time.Duration, want ...string) {
			t.Helper()
			n.age(wait)
			n.complete(n.RetainedStep())
			equal(t, "events with data", column[string](n, "SELECT id FROM ulak.events WHERE data IS NOT NULL ORDER BY id"), want)
		}
		keptAfter(59*time.Minute, "plain", "sent", "unsent")
		h.finish(a, webhook.DeliverySucceeded, h.ready(a)[0])
		keptAfter(2*time.Hour, "plain", "sent") // one delivery is still pending
		deadLetter := resultOf(b, h.ready(b)[0], webhook.DeliveryFailed)
		deadLetter.Attempt.Response = []byte("echo")
		h.record(deadLetter)
		keptAfter(59*time.Minute, "plain", "sent")
		keptAfter(2*time.Minute, "plain")
		d := n.delivery(b, "sent")
		equal(t, "the dead letter", []any{d.Status, d.Erased, len(d.Attempts[0].Response)}, []any{webhook.DeliveryFailed, true, 0})
		equal(t, "rows left to look at", n.count("retained"), 0)
	})
}
