package ulak_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"

	"github.com/jackc/pgx/v5"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/ulak-webhooks/ulak"
)

// A program opens Ulak, adds a customer's endpoint through the API, and publishes an event to it.
func Example() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "ulak-example-")
	must(err)
	defer func() { must(os.RemoveAll(folder)) }()

	arrived := make(chan string, 1)
	customer := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { arrived <- r.Header.Get("webhook-id") }))
	defer customer.Close()

	const adminKey = "the-admin-key-of-this-example-only"
	node, err := ulak.Open(ctx, ulak.Config{
		DataDir:       folder,
		AdminKey:      adminKey,
		AllowNetworks: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, // this customer has no public address
	})
	must(err)
	defer func() { must(node.Close()) }()
	go func() { must(node.Run(ctx)) }()

	mux := http.NewServeMux()
	mux.Handle("/webhooks/", http.StripPrefix("/webhooks", node.Handler()))

	request := httptest.NewRequest(http.MethodPost, "/webhooks/api/v1/tenants/acme/endpoints", strings.NewReader(`{"url":"`+customer.URL+`"}`))
	request.Header.Set("Authorization", "Bearer "+adminKey)
	request.Header.Set("Content-Type", "application/json")
	response := httptest.NewRecorder()
	mux.ServeHTTP(response, request)
	fmt.Println("endpoint:", response.Code)

	receipt, err := node.Publish(ctx, ulak.Event{TenantID: "acme", Type: "order.paid", ID: "paid-1042", Data: json.RawMessage(`{"order":1042}`)})
	must(err)
	fmt.Println("deliveries:", receipt.DeliveryCount)
	fmt.Println("arrived:", <-arrived)
	// Output:
	// endpoint: 201
	// deliveries: 1
	// arrived: paid-1042
}

// An event with an ID is safe to publish again. Another event under that ID is refused.
func ExampleUlak_Publish() {
	ctx := context.Background()
	folder, err := os.MkdirTemp("", "ulak-example-")
	must(err)
	defer func() { must(os.RemoveAll(folder)) }()
	node, err := ulak.Open(ctx, ulak.Config{DataDir: folder})
	must(err)
	defer func() { must(node.Close()) }()

	for _, data := range []string{`{"total":30}`, `{"total":30}`, `{"total":45}`} {
		receipt, err := node.Publish(ctx, ulak.Event{TenantID: "acme", Type: "order.paid", ID: "paid-1042", Data: json.RawMessage(data)})
		if refusal, refused := errors.AsType[*ulak.Error](err); refused {
			fmt.Println("refused:", refusal.Code)
			continue
		}
		must(err)
		fmt.Println("on disk:", receipt.ID)
	}
	// Output:
	// on disk: paid-1042
	// on disk: paid-1042
	// refused: event_id_reused
}

// The order is paid and its event published, or neither. DATABASE_URL names a database that has an outbox.
func ExamplePublishInPgxTx() {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, os.Getenv("DATABASE_URL"))
	must(err)
	defer func() { must(conn.Close(ctx)) }()

	must(pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, `UPDATE orders SET paid = true WHERE id = 1042`); err != nil {
			return err
		}
		_, err := ulak.PublishInPgxTx(ctx, tx, ulak.Event{TenantID: "acme", Type: "order.paid", Data: json.RawMessage(`{"order":1042}`)})
		return err
	}))
}

// The order is paid and its event published, or neither. DATABASE_URL names a database that has an outbox.
func ExamplePublishInSQLTx() {
	ctx := context.Background()
	db, err := sql.Open("pgx", os.Getenv("DATABASE_URL"))
	must(err)
	defer func() { must(db.Close()) }()

	tx, err := db.BeginTx(ctx, nil)
	must(err)
	defer func() { _ = tx.Rollback() }() // does nothing after a commit
	_, err = tx.ExecContext(ctx, `UPDATE orders SET paid = true WHERE id = 1042`)
	must(err)
	_, err = ulak.PublishInSQLTx(ctx, tx, ulak.Event{TenantID: "acme", Type: "order.paid", Data: json.RawMessage(`{"order":1042}`)})
	must(err)
	must(tx.Commit())
}

func must(err error) {
	if err != nil {
		log.Panic(err)
	}
}
