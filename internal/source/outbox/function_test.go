package outbox

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestOnlyWhatCommitsIsPublished(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		undone := r.begin()
		undone.publish("rolled-back")
		r.wantEvents()
		undone.exec(`ROLLBACK`)

		tx := r.begin()
		tx.publish("before")
		tx.exec(`SAVEPOINT a`)
		tx.publish("rolled-back-to")
		tx.exec(`ROLLBACK TO a`)
		tx.publish("after")
		r.wantEvents()
		tx.exec(`COMMIT`)
		r.wantEvents("before", "after")
	})
}

func TestTheArgumentsBecomeTheEvent(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		before := time.Now().Truncate(time.Microsecond)
		made := r.app.text(`SELECT ulak.publish('acme', 'order.created', '{}')`)
		after := time.Now()
		given := r.app.text(`SELECT ulak.publish('acme', ' order.paid ', '1', id => 'mine', occurred_at => '2026-01-31 15:00:00.000123+03',
			ordering_key => 'o''1', tags => ARRAY['order:1', 'a,"b" İ'])`)
		blocked := r.app.text(`SELECT ulak.publish('acme', 'auth.login', '"secret"')`)
		r.wantEvents(made, given, blocked)

		id := uuid.MustParse(made)
		want(r.T, "the id's version", id.Version(), 7)
		want(r.T, "the id's variant", id.Variant(), uuid.RFC4122)
		if at := r.event(made).OccurredAt; at.Before(before) || at.After(after) {
			r.Errorf("the event occurred at %v, not during the call at %v", at, before)
		}
		event := r.event("mine")
		want(r.T, "type", event.Type, "order.paid")
		want(r.T, "occurredAt", event.OccurredAt.Format(time.RFC3339Nano), "2026-01-31T12:00:00.000123Z")
		want(r.T, "orderingKey", event.OrderingKey, "o'1")
		want(r.T, "tags", strings.Join(event.Tags, "|"), `order:1|a,"b" İ`)
		want(r.T, "blockedBy", r.event(blocked).BlockedBy, "auth.")
		want(r.T, "a blocked event's data", string(r.event(blocked).Data), "")
	})
}

func TestDataIsKeptByteForByte(t *testing.T) {
	texts := []string{
		`{"z":1, "a":2,"z":3}`, `{"i":9007199254740993,"x":1e308,"p":1.10}`, `{"s":"a\u0000b"}`, `"\ud800"`,
		`{"s":"<b>&é İıŞğ 🎉 ' \\x41 $1"}`, " [1,\r\n\t2]\n", `null`, `"` + strings.Repeat("x", 1<<20-2) + `"`,
	}
	onEachRoute(t, func(r *rig) {
		var ids []string
		for _, text := range texts {
			ids = append(ids, r.app.text(`SELECT ulak.publish('acme', 'a', $1::text::json)`, text))
		}
		r.wantEvents(ids...)
		for i, id := range ids {
			if got := string(r.event(id).Data); got != texts[i] {
				r.Errorf("%.80q became %.80q", texts[i], got)
			}
		}
	})
}

func TestWhatRaisesAnErrorInTheCallersTransaction(t *testing.T) {
	r := directRig(t)
	for call, state := range map[string]string{
		`NULL, 'a', '{}'`:                "22004",
		`'acme', NULL, '{}'`:             "22004",
		`'acme', 'a', NULL`:              "22004",
		`'acme', 'a', '{oops'`:           "22P02",
		`'acme', 'a', '{}', 'x', 'soon'`: "22007",
		`NULL::int, 'a', '{}'`:           "22004",
		`'acme', 'a', 42`:                "42883",
	} {
		r.app.wantError(state, `SELECT ulak.publish(`+call+`)`)
	}
	r.app.wantError("25006", `SET TRANSACTION READ ONLY; SELECT ulak.publish('acme', 'a', '{}')`)
	r.wantEvents()
	r.wantEvents(r.app.text(`SELECT ulak.publish('acme', 'a', '{}'::jsonb::json)`))
	connect(t, pgtest.URL(t)).wantError("3F000", `SELECT ulak.publish('acme', 'a', '{}')`)
}

func TestADatabaseWithoutAnEncodingTakesOnlyUTF8(t *testing.T) {
	first := directRig(t)
	name := first.app.text(`current_database()`)
	first.app.exec(`CREATE DATABASE ` + name + `_bytes TEMPLATE template0 ENCODING 'SQL_ASCII'`)
	url := strings.Replace(first.url, name, name+"_bytes", 1)
	r := newRig(t, url, url)
	r.app.wantError("22021", `SELECT ulak.publish('acme', 'a', E'"\xe9"')`)
	r.app.exec(`SELECT ulak.publish('acme', 'a', '"é"', 'good')`)
	r.wantEvents("good")
	want(t, "data", string(r.event("good").Data), `"é"`)

	r.app.exec(`SELECT ulak.publish('acme', 'x' || repeat('é', 300), '{}')`)
	r.wantEvents("good")
	want(t, "a type that is cut short", r.setAside()[0].Type, "x"+strings.Repeat("é", 149))
}

func TestNoTransactionWaitsForAnother(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		// With a unique index on the id, these two would deadlock.
		one, other := r.begin(), r.begin()
		for _, tx := range []session{one, other} {
			tx.exec(`SET TRANSACTION ISOLATION LEVEL SERIALIZABLE`)
		}
		one.publish("a")
		other.publish("b")
		one.publish("b")
		other.publish("a")
		r.app.publish("c")
		r.wantEvents("c")
		other.exec(`COMMIT`)
		r.wantEvents("c", "b", "a")
		one.exec(`COMMIT`)
		r.wantEvents("c", "b", "a")
		want(r.T, "rows set aside", len(r.setAside()), 0)
	})
}

func TestATransactionThatPublishesCanBePrepared(t *testing.T) {
	onEachRoute(t, func(r *rig) {
		name := r.app.text(`quote_literal(current_database())`)
		tx := r.begin()
		tx.publish("prepared")
		tx.exec(`PREPARE TRANSACTION ` + name) // refused after a NOTIFY
		check(r.T, tx.conn.Close(context.Background()))
		r.app.publish("plain")
		r.wantEvents("plain")
		r.app.exec(`COMMIT PREPARED ` + name)
		r.wantEvents("plain", "prepared")
	})
}

func TestARoleNeedsUsageAndExecuteAndGainsNothingElse(t *testing.T) {
	r := directRig(t)
	role := r.app.text(`current_database()`) + "_app"
	r.app.exec(`CREATE ROLE ` + role + ` LOGIN; CREATE SCHEMA own AUTHORIZATION ` + role + `; GRANT USAGE ON SCHEMA ulak TO ` + role)
	app := connect(t, strings.Replace(r.url, "postgres@", role+"@", 1))
	app.wantError("42501", `SELECT ulak.publish('acme', 'a', '{}')`)

	r.app.exec(`GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA ulak TO ` + role)
	// The function runs with its owner's rights, so it must not find the caller's things under the names that it uses.
	app.exec(`CREATE FUNCTION own.clock_timestamp() RETURNS timestamptz LANGUAGE plpgsql AS 'BEGIN RAISE ''the wrong function''; END';
		CREATE TEMP TABLE outbox (); CREATE TEMP TABLE uuid (); SET search_path = pg_temp, own, pg_catalog`)
	var id string
	check(t, app.conn.QueryRow(t.Context(), `SELECT ulak.publish('acme', 'a', '{}')`).Scan(&id))
	r.wantEvents(id)
	for _, statement := range []string{
		`SELECT FROM ulak.outbox`, `DELETE FROM ulak.outbox`, `SELECT FROM ulak.outbox_set_aside`, `DELETE FROM ulak.outbox_lease`,
	} {
		app.wantError("42501", statement)
	}
}
