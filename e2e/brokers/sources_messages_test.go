//go:build unix

package brokers

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestSourceMessagesAreEventsOfABatchPublish(t *testing.T) {
	forEachSource(t, sourceNeeds{}, func(t *testing.T, r sourceRig) {
		node := r.startNode("--blocked-prefix=auth.")
		receiver := receiveBareData(t, node)
		payloads := []string{
			"{ \"z\" : 1.10,\r\n\t\"a\":12345678901234567890123, \"z\":1E+2 }",
			`"<ğ>&\u00e7\/\ud800\u0000 🙂"`,
			`null`,
			`"` + strings.Repeat("x", 200<<10) + `"`,
		}
		for i, data := range payloads {
			r.publish("\uFEFF " + sourceMessage(data, fmt.Sprintf(`"id":"e%d"`, i)) + "\r\n")
		}
		due := time.Now().Add(time.Hour).Truncate(time.Second)
		byID, byKey, twin := sourceMessage("1", `"id":"first"`), sourceMessage("2", `"idempotencyKey":"second"`), sourceMessage("3")
		r.publish(sourceMessage("5", `"id":"later"`, fmt.Sprintf(`"deliverAt":%q`, due.Format(time.RFC3339))),
			`{"tenantId":"acme","type":"auth.login","data":4}`, byID, byKey, byID, byKey, twin, twin)

		want := slices.Concat(payloads, []string{"1", "2", "3", "3"})
		var got []string
		for _, request := range receiver.Await(len(want)) {
			got = append(got, string(request.Body))
		}
		slices.Sort(got)
		slices.Sort(want)
		if !slices.Equal(got, want) {
			t.Errorf("got %.80q, want %.80q", got, want)
		}
		node.Do(http.MethodPost, harness.Tenant("acme")+"/events", `{"id":"first","type":"order.paid","data":1}`)
		r.awaitDrained(node)
		later := harness.Decode[struct{ DeliverAt time.Time }](t, node.Do(http.MethodGet, harness.Tenant("acme")+"/events/later", ""))
		if made := len(node.Deliveries("acme", "")); made != len(want)+1 || !later.DeliverAt.Equal(due) {
			t.Errorf("there are %d deliveries, and the scheduled event is due at %s", made, later.DeliverAt)
		}
		if rows := setAsideMessages(t, node, ""); len(rows) > 0 {
			t.Errorf("these were set aside: %+v", rows)
		}
	})
}

func TestSourceMessagesThatAreBadAreSetAsideAndTheRestGoOn(t *testing.T) {
	const private = "card-4111-1111"
	large := `"` + strings.Repeat(private, 100) + `"`
	cases := []struct{ body, cause string }{
		{private, "JSON object"},
		{"[" + sourceMessage("1") + "]", "JSON object"},
		{`{"data":"` + private, "not valid JSON"},
		{sourceMessage("1") + sourceMessage("1"), "not valid JSON"},
		{sourceMessage("1", `"tag":"`+private+`"`), "no field"},
		{sourceMessage("1", `"tags":"`+private+`"`), "tags"},
		{sourceMessage("1", `"occurredAt":"yesterday"`), "occurredAt"},
		{`{"type":"a","data":1}`, "tenant"},
		{`{"tenantId":"acme","type":"a"}`, "data"},
		{`{"tenantId":"acme","type":"a\nb","data":1}`, "type"},
		{sourceMessage(`"`+private+`"`, `"id":"taken"`), "taken"},
		{sourceMessage(large, `"id":"large"`), "max-data-size"},
	}
	forEachSource(t, sourceNeeds{}, func(t *testing.T, r sourceRig) {
		node := r.startNode("--max-data-size=1KiB", "--log-level=debug")
		receiver := receiveBareData(t, node)
		bodies := []string{sourceMessage("0", `"id":"taken"`)}
		for i, c := range cases {
			bodies = append(bodies, c.body, sourceMessage(fmt.Sprint(i+1)))
		}
		r.publish(bodies...)
		r.awaitCount(node, "taken", len(cases)+1)
		r.awaitCount(node, "set_aside", len(cases))
		r.awaitDrained(node)
		expectOneEventEach(t, node, receiver, len(cases)+1)

		rows := map[string]setAsideMessage{}
		for _, row := range setAsideMessages(t, node, "") {
			rows[row.Message] = row
		}
		node.Stop()
		for _, c := range cases {
			row := rows[c.body]
			if row.Source != r.name || !strings.Contains(row.Reason, c.cause) || !strings.Contains(node.Output(), "row="+row.ID) {
				t.Errorf("%.60q is kept as %+v, want it logged, with %q", c.body, row, c.cause)
			}
		}
		expectUnsaid(t, node.Output(), private)

		node.Restart("--max-data-size=1MiB")
		node.Do(http.MethodPost, setAsideRoute+"/"+rows[cases[len(cases)-1].body].ID+"/retry", "")
		receiver.AwaitEvents([]string{"large"})
	})
}

func TestSourceMessagesOfAnUnknownTypeWaitAsideForAStrictCatalog(t *testing.T) {
	forEachSource(t, sourceNeeds{}, func(t *testing.T, r sourceRig) {
		node := r.startNode("--catalog=strict")
		receiver := receiveBareData(t, node)
		node.Do(http.MethodPut, "/api/v1/event-types/order.paid", `{}`)
		r.publish(`{"tenantId":"acme","id":"typo","type":"order.piad","data":1}`, sourceMessage("2", `"id":"known"`))
		receiver.AwaitEvents([]string{"known"})
		r.awaitCount(node, "set_aside", 1)

		rows := setAsideMessages(t, node, "")
		if len(rows) != 1 || rows[0].Code != "unknown_event_type" || !strings.Contains(rows[0].Reason, "order.paid") {
			t.Fatalf("these were set aside: %+v, want one that names the nearest type", rows)
		}
		node.Do(http.MethodPut, "/api/v1/event-types/order.piad", `{}`)
		node.Do(http.MethodPost, setAsideRoute+"/"+rows[0].ID+"/retry", "")
		receiver.AwaitEvents([]string{"known", "typo"})
	})
}

// BenchmarkSource times a node that starts with a backlog of 1 kB events, until all are stored. No endpoint wants them.
func BenchmarkSource(b *testing.B) {
	const tenants = 10
	for _, adaptor := range sourceAdaptors {
		b.Run(adaptor.name, func(b *testing.B) {
			r := sourceRig{adaptor, adaptor.open(b, sourceNeeds{speed: true}), b}
			bodies := make([]string, b.N)
			for i := range bodies {
				bodies[i] = fmt.Sprintf(`{"tenantId":"t%d","type":"order.paid","data":{"note":%q}}`, i%tenants, strings.Repeat("x", 1000))
			}
			r.publish(bodies...)
			b.ResetTimer()
			node := r.startNode()
			r.awaitCount(node, "taken", b.N)
			b.StopTimer()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "events/s")
			node.Stop()
		})
	}
}
