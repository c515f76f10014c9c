// Command warehouse receives the shop's webhooks, and makes one shipment for each order however often it is told of it.
// The endpoint's secret is in WEBHOOK_SECRET and, during a rotation, the one before it in WEBHOOK_OLD_SECRET.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"time"

	_ "modernc.org/sqlite"

	"github.com/ulak-webhooks/ulak/receiver"
)

const schema = `CREATE TABLE IF NOT EXISTS shipments (order_id INTEGER NOT NULL, item TEXT NOT NULL, quantity INTEGER NOT NULL)`

func main() {
	listen := flag.String("listen", "127.0.0.1:9000", "HTTP address")
	file := flag.String("database", "warehouse.db", "SQLite file")
	flag.Parse()
	log.Fatal(run(*listen, *file))
}

func run(listen, file string) error {
	hooks, err := receiver.New(receiver.Config{Secrets: []string{os.Getenv("WEBHOOK_SECRET"), os.Getenv("WEBHOOK_OLD_SECRET")}})
	if err != nil {
		return fmt.Errorf("check WEBHOOK_SECRET: %w", err)
	}
	db, err := sql.Open("sqlite", file)
	if err != nil {
		return err
	}
	defer db.Close()
	db.SetMaxOpenConns(1) // SQLite has one writer
	if _, err := db.Exec(schema); err != nil {
		return err
	}
	ledger, err := receiver.NewLedger(context.Background(), db, receiver.LedgerConfig{Name: "shop"})
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return err
	}
	log.Printf("listening on http://%s", listener.Addr())
	http.Handle("POST /webhooks", hooks.Handler(ledger.Once(ship)))
	http.HandleFunc("GET /shipments", func(w http.ResponseWriter, r *http.Request) { listShipments(w, r, db) })
	return (&http.Server{ReadTimeout: 10 * time.Second}).Serve(listener)
}

// ship runs in the transaction that records the event, so a crash keeps both or neither.
func ship(ctx context.Context, tx *sql.Tx, event receiver.Event) error {
	if event.Type != "order.placed" {
		return nil
	}
	var order struct {
		ID       int64
		Item     string
		Quantity int
	}
	if err := json.Unmarshal(event.Data, &order); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `INSERT INTO shipments VALUES (?, ?, ?)`, order.ID, order.Item, order.Quantity)
	return err
}

func listShipments(w http.ResponseWriter, r *http.Request, db *sql.DB) {
	var list []byte
	err := db.QueryRowContext(r.Context(), `
		SELECT json_group_array(json_object('order', order_id, 'item', item, 'quantity', quantity) ORDER BY order_id) FROM shipments`).Scan(&list)
	if err != nil {
		log.Print(err)
		http.Error(w, "cannot list the shipments", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(list)
}
