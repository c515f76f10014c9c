// Command shop takes orders. It publishes order.placed in the transaction that saves each, so that there is an event
// exactly if there is an order, even while Ulak is down.
package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"net"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	_ "github.com/jackc/pgx/v5/stdlib"

	"github.com/ulak-webhooks/ulak/client"
)

const schema = `
	CREATE TABLE IF NOT EXISTS stock (item text PRIMARY KEY, quantity integer NOT NULL CHECK (quantity >= 0));
	CREATE TABLE IF NOT EXISTS orders (id bigserial PRIMARY KEY, item text NOT NULL REFERENCES stock, quantity integer NOT NULL);
	INSERT INTO stock VALUES ('tea', 100), ('coffee', 100) ON CONFLICT DO NOTHING`

type order struct {
	ID       int64  `json:"id"`
	Item     string `json:"item"`
	Quantity int16  `json:"quantity"`
}

type shop struct {
	db     *sql.DB
	tenant string
}

func main() {
	listen := flag.String("listen", "127.0.0.1:8080", "HTTP address")
	databaseURL := flag.String("database-url", "postgres:///shop", "PostgreSQL database that has Ulak's outbox")
	tenant := flag.String("tenant", "acme", "tenant that gets the events")
	flag.Parse()
	log.Fatal(run(*listen, *databaseURL, *tenant))
}

func run(listen, databaseURL, tenant string) error {
	db, err := sql.Open("pgx", databaseURL)
	if err != nil {
		return err
	}
	defer db.Close()
	if _, err := db.Exec(schema); err != nil {
		return err
	}
	listener, err := net.Listen("tcp", listen)
	if err != nil {
		return err
	}
	log.Printf("listening on http://%s", listener.Addr())
	http.HandleFunc("POST /orders", shop{db, tenant}.takeOrder)
	return (&http.Server{ReadTimeout: 10 * time.Second}).Serve(listener)
}

func (s shop) takeOrder(w http.ResponseWriter, r *http.Request) {
	var wanted order
	if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 4096)).Decode(&wanted); err != nil || wanted.Quantity < 1 {
		http.Error(w, `send an order such as {"item":"tea","quantity":2}`, http.StatusBadRequest)
		return
	}
	placed, err := s.place(r.Context(), wanted)
	const constraintViolation = "23"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code[:2] == constraintViolation {
		http.Error(w, "that is not in stock", http.StatusConflict)
		return
	}
	if err != nil {
		log.Print(err)
		http.Error(w, "the order failed", http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusCreated)
	_, _ = w.Write(placed)
}

// place returns the order as JSON.
func (s shop) place(ctx context.Context, o order) ([]byte, error) {
	tx, err := s.db.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	defer func() { _ = tx.Rollback() }()

	err = tx.QueryRowContext(ctx, `INSERT INTO orders (item, quantity) VALUES ($1, $2) RETURNING id`, o.Item, o.Quantity).Scan(&o.ID)
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(o)
	if err != nil {
		return nil, err
	}
	event := client.EventInput{Type: "order.placed", Data: data, Tags: []string{fmt.Sprintf("order:%d", o.ID)}}
	if _, err := client.PublishInSQLTx(ctx, tx, s.tenant, event); err != nil {
		return nil, err
	}
	// If the stock is too low, this fails, and the rollback takes the event with it.
	if _, err := tx.ExecContext(ctx, `UPDATE stock SET quantity = quantity - $1 WHERE item = $2`, o.Quantity, o.Item); err != nil {
		return nil, err
	}
	return data, tx.Commit()
}
