// Command consumer is the receiver that a test kills. It adds a row to effects for each event: at once for even
// numbers, and through an inbox for odd ones. `consumer publish URL COUNT` publishes those events.
package main

import (
	"context"
	"database/sql"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/ulak-webhooks/ulak/receiver"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func numberIn(event receiver.Event) OrderPaid {
	paid, ok := must(Decode(event.Type, event.Data)).(OrderPaid)
	if !ok {
		log.Fatalf("%s is not the type that was published", event.Type)
	}
	return paid
}

func main() {
	if os.Args[1] == "publish" {
		publish(os.Args[2], os.Args[3])
		return
	}
	ctx, driver, source := context.Background(), os.Args[1], os.Args[2]
	db := must(sql.Open(driver, source))
	connections := map[string]int{"pgx": 8, "sqlite": 1}[driver]
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)

	hooks := must(receiver.New(receiver.Config{Profile: "simple", Secrets: []string{os.Getenv("WEBHOOK_SECRET")}}))
	ledger := must(receiver.NewLedger(ctx, db, receiver.LedgerConfig{}))
	// A short timeout brings back soon what a kill has interrupted.
	inbox := must(receiver.NewInbox(ledger, receiver.InboxConfig{Waits: make([]time.Duration, 100), Timeout: 2 * time.Second}))
	work := func(ctx context.Context, tx *sql.Tx, event receiver.Event) error {
		number := numberIn(event)
		if _, err := tx.ExecContext(ctx, `INSERT INTO effects VALUES ($1)`, number); err != nil || number%100 >= 2 {
			return err
		}
		if current, err := ledger.Advance(ctx, tx, "latest", event); err != nil || !current {
			return err
		}
		_, err := tx.ExecContext(ctx, `UPDATE latest SET number = $1`, number)
		return err
	}
	go inbox.Run(ctx, work)
	go inbox.Run(ctx, work)

	byParity := []receiver.HandlerFunc{ledger.Once(work), inbox.Store}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	log.Printf("listening on http://%s", listener.Addr())
	log.Fatal(http.Serve(listener, hooks.Handler(func(ctx context.Context, event receiver.Event) error {
		return byParity[numberIn(event)%2](ctx, event)
	})))
}
