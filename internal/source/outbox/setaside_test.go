package outbox

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestARepeatedIDIsDroppedAndADifferentEventUnderItSetAside(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		const different = `SELECT ulak.publish('acme', 'order.created', '{"other":1}', 'a')`
		r.app.publish("a", "a")
		r.app.exec(different)
		r.app.publish("b")
		r.wantEvents("a", "b")
		r.app.exec(different)
		r.app.publish("a", "c")
		r.wantEvents("a", "b", "c")

		want(r.T, "the event's data", string(r.event("a").Data), `{}`)
		rows := r.setAside()
		want(r.T, "rows set aside", len(rows), 2)
		for _, row := range rows {
			want(r.T, "row", fmt.Sprint(row.TenantID, " ", row.EventID, " ", row.Code, " ", row.ContentBytes), "acme a event_id_reused 11")
		}
	})
}

func TestABadRowIsSetAsideAndBlocksNothing(t *testing.T) {
	cases := []struct{ call, code string }{
		{`'', 'a', '{}'`, "tenant_required"},
		{`'no spaces', 'a', '{}'`, "invalid_tenant_id"},
		{`'acme', 'it''s "x", \ $1', '{}'`, "invalid_event_type"},
		{`'acme', repeat('é', 300), '{}'`, "limit_exceeded"},
		{`repeat('x', 300000), 'a', '{}'`, "limit_exceeded"},
		{`'acme', 'a', to_json(repeat('x', 1048575))`, "data_too_large"},
		{`'acme', 'a', '{}', 'order:1'`, "invalid_id"},
		{`'acme', 'a', '{}', occurred_at => 'infinity'`, "invalid_time"},
		{`'acme', 'a', '{}', occurred_at => '-infinity'`, "invalid_time"},
		{`'acme', 'a', '{}', occurred_at => '294276-01-01'`, "invalid_time"},
		{`'acme', 'a', '{}', ordering_key => E'a\nb'`, "invalid_text"},
		{`'acme', 'a', '{}', tags => '{{a,b},{c,NULL}}'`, "invalid_text"},
		{`'acme', 'a', '{}', tags => array_fill('t'::text, ARRAY[11])`, "limit_exceeded"},
		{`'acme', 'a', '{}', channels => '{eu,NULL}'`, "invalid_text"},
		{`'acme', 'a', '{}', retain_data => '-1 hour'`, "invalid_value"},
		{`'acme', 'typed', '{}'`, "schema_violation"},
	}
	onEachRoute(t, func(r *rig) {
		_, err := r.store.SaveEventType(r.Context(), "typed", func(entry *webhook.EventType, _ bool) error {
			entry.Schema, entry.Enforce = []byte(`{"type":"array"}`), true
			return nil
		})
		check(r.T, err)
		good := numbered("good", len(cases))
		for i, c := range cases {
			r.app.exec(`SELECT ulak.publish(` + c.call + `)`)
			r.app.publish(good[i])
		}
		r.wantEvents(good...)
		rows := r.setAside()
		if len(rows) != len(cases) {
			r.Fatalf("%d rows were set aside, want %d", len(rows), len(cases))
		}
		slices.SortFunc(rows, func(a, b webhook.SetAsideRow) int { return a.PublishedAt.Compare(b.PublishedAt) })
		for i, c := range cases {
			row := rows[i]
			want(r.T, c.call, row.Code, c.code)
			want(r.T, c.call+" has a reason", row.Reason != "", true)
		}
	})
}

func TestARowThatWasSetAsideCanBeRetriedOrDiscarded(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		r.outbox.limits.DataBytes = 5
		r.app.exec(`SELECT ulak.publish('acme', 'a', '"a\u0000b"', id, tags => '{t}') FROM unnest('{kept,dropped}'::text[]) id`)
		r.wantEvents()
		r.outbox.limits.DataBytes = 100

		rows := r.setAside()
		dropped, err := r.outbox.DeleteSetAside(r.Context(), webhook.SetAsideFilter{ID: rows[0].ID})
		check(r.T, err)
		want(r.T, "discarded", dropped, 1)
		for range 2 {
			check(r.T, r.outbox.Retry(r.Context(), rows[1].ID))
		}
		r.wantEvents("kept")
		event := r.event("kept")
		want(r.T, "the event", fmt.Sprint(string(event.Data), event.Tags, event.OccurredAt),
			fmt.Sprint(`"a\u0000b"`, []string{"t"}, rows[1].PublishedAt))
		want(r.T, "rows set aside", len(r.setAside()), 0)
	})
}

func TestALostConnectionIsAnOutage(t *testing.T) {
	r := directRig(t)
	name := r.app.text(`current_database()`)
	// Without something to interrupt, the statement would end before the signal took effect.
	err := r.outbox.serve(t.Context(), func(batch *pgx.Batch) {
		batch.Queue(`SELECT pg_sleep(20) WHERE pg_terminate_backend(pg_backend_pid())`)
	})
	want(t, fmt.Sprintf("the kind of %#v", err), webhook.KindOf(err), webhook.KindUnavailable)

	err = open(t, strings.Replace(r.url, name, "absent", 1)).Check(t.Context())
	want(t, "a database that does not exist is a mistake", err != nil && !IsOutage(err), true)
}

func TestASetAsideRowKeepsNoDataThatItShouldNot(t *testing.T) {
	r := directRig(t)
	r.outbox.limits.DataBytes = 10
	r.app.exec(`SELECT ulak.publish('no spaces', ' Auth.login', '"secret"'), ulak.publish('acme', 'auth.login', '"a long secret"'),
		ulak.publish('no spaces', 'a', '"brief"', retain_data => '0'), ulak.publish('no spaces', 'a', '"kept"', retain_data => '100000 years')`)
	r.wantEvents()
	check(t, r.outbox.eraseExpiredData(t.Context()))
	want(t, "rows", len(r.setAside()), 4)
	want(t, "their data", r.app.text(`SELECT string_agg(data, '') FROM ulak.outbox_set_aside`), `"kept"`)
}
