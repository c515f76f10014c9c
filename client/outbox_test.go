package client_test

import (
	"database/sql"
	"reflect"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestOnlyACommitPublishes(t *testing.T) {
	t.Parallel()
	ctx, url := t.Context(), pgtest.URL(t)
	server := apitest.Start(t, ulak.Config{DatabaseURL: url})
	tenant := client.New(server.URL, apitest.AdminKey).Tenant("acme")
	db, err := sql.Open("pgx", url)
	check(t, err)
	defer db.Close()
	conn, err := pgx.Connect(ctx, url)
	check(t, err)
	defer conn.Close(ctx)

	event := client.EventInput{Data: orderPaid{1042}, Tags: []string{`a"b\`, "NULL", "{c, d}"}}
	var committed []string
	for _, commit := range []bool{false, true} {
		sqlTx, err := db.BeginTx(ctx, nil)
		check(t, err)
		pgxTx, err := conn.Begin(ctx)
		check(t, err)
		// A refusal leaves the transaction usable.
		_, err = client.PublishInPgxTx(ctx, pgxTx, "acme", client.EventInput{Type: "a", Data: []byte("{")})
		_ = refusalIn(t, err)
		bySQL, err := client.PublishInSQLTx(ctx, sqlTx, "acme", event)
		check(t, err)
		byPgx, err := client.PublishInPgxTx(ctx, pgxTx, "acme", event)
		check(t, err)
		if commit {
			check(t, sqlTx.Commit())
			check(t, pgxTx.Commit(ctx))
			committed = []string{bySQL, byPgx}
		} else {
			check(t, sqlTx.Rollback())
			check(t, pgxTx.Rollback(ctx))
		}
	}
	server.Client(t).Await("/api/v1/tenants/acme/events", `{"data":[{},{}]}`)
	for _, id := range committed {
		server.Client(t).Get("/api/v1/tenants/acme/events/"+id).Want(200, `{"type":"order.paid","data":{"order":1042}}`)
	}
	events := eventsOf(t, tenant)
	if len(events) != 2 || !slices.Equal(slices.Sorted(slices.Values(events[0].Tags)), slices.Sorted(slices.Values(event.Tags))) {
		t.Errorf("got %+v", events)
	}
}

func TestAPoolIsNoTransaction(t *testing.T) {
	if reflect.TypeFor[*sql.DB]().Implements(reflect.TypeFor[client.SQLTx]()) ||
		reflect.TypeFor[*pgxpool.Pool]().Implements(reflect.TypeFor[client.PgxTx[pgx.Row]]()) {
		t.Error("a pool compiles as a transaction, and its events would outlast a rollback")
	}
}
