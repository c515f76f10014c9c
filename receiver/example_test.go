package receiver_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"net/http"
	"os"
	"time"

	"github.com/ulak-webhooks/ulak/receiver"
)

func ExampleReceiver_Verify() {
	hooks, err := receiver.New(receiver.Config{Profile: "simple", Secrets: []string{"the endpoint's secret"}})
	if err != nil {
		log.Fatal(err)
	}
	header := http.Header{"X-Signature": {"9886c92ed4c9c24638a2b92b09f7710395c8595760bb6cdf85a68af3a2a4e4a1"}}
	body := `{"id":"evt_1","type":"order.paid","data":{"order":1042}}`

	event, err := hooks.Verify(header, []byte(body))
	fmt.Println(event.ID, event.Type, string(event.Data), err)

	_, err = hooks.Verify(header, []byte(body+"\n"))
	fmt.Println(errors.Is(err, receiver.ErrMismatch))
	// Output:
	// evt_1 order.paid {"order":1042} <nil>
	// true
}

func ExampleReceiver_Handler() {
	hooks, err := receiver.New(receiver.Config{Secrets: []string{os.Getenv("WEBHOOK_SECRET"), os.Getenv("WEBHOOK_OLD_SECRET")}})
	if err != nil {
		log.Fatal(err)
	}
	http.Handle("POST /webhooks", hooks.Handler(func(_ context.Context, event receiver.Event) error {
		fmt.Println(event.Type, string(event.Data))
		return nil
	}))
}

func ExampleReceiver_Pull() {
	hooks, err := receiver.New(receiver.Config{Secrets: []string{os.Getenv("WEBHOOK_SECRET")}})
	if err != nil {
		log.Fatal(err)
	}
	from := receiver.PullConfig{URL: "https://hooks.example.com", TenantID: "acme", EndpointID: "warehouse", Token: os.Getenv("WEBHOOK_TOKEN")}
	log.Fatal(hooks.Pull(context.Background(), from, func(_ context.Context, event receiver.Event) error {
		fmt.Println(event.Type, string(event.Data))
		return nil
	}))
}

func exampleLedger() *receiver.Ledger {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		log.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	ledger, err := receiver.NewLedger(context.Background(), db, receiver.LedgerConfig{})
	if err != nil {
		log.Fatal(err)
	}
	return ledger
}

func ExampleLedger_Once() {
	handle := exampleLedger().Once(func(_ context.Context, _ *sql.Tx, event receiver.Event) error {
		fmt.Println("working on", event.Key)
		return nil
	})
	for _, key := range []string{"evt_1", "evt_2", "evt_1"} {
		if err := handle(context.Background(), receiver.Event{Key: key}); err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// working on evt_1
	// working on evt_2
}

func ExampleLedger_Advance() {
	ledger := exampleLedger()
	handle := ledger.Once(func(ctx context.Context, tx *sql.Tx, event receiver.Event) error {
		if current, err := ledger.Advance(ctx, tx, "order:1042", event); err != nil || !current {
			return err
		}
		fmt.Println("the latest is", event.Type)
		return nil
	})
	now := time.Now()
	for _, event := range []receiver.Event{
		{Key: "evt_2", Type: "order.shipped", OccurredAt: now},
		{Key: "evt_1", Type: "order.paid", OccurredAt: now.Add(-time.Hour)},
	} {
		if err := handle(context.Background(), event); err != nil {
			log.Fatal(err)
		}
	}
	// Output: the latest is order.shipped
}

func ExampleInbox() {
	inbox, err := receiver.NewInbox(exampleLedger(), receiver.InboxConfig{})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	defer stop()

	// A program gives inbox.Store to Receiver.Handler or Receiver.Pull.
	if err := inbox.Store(ctx, receiver.Event{Key: "evt_1", Type: "order.paid"}); err != nil {
		log.Fatal(err)
	}
	inbox.Run(ctx, func(_ context.Context, _ *sql.Tx, event receiver.Event) error {
		fmt.Println("working on", event.Type)
		stop()
		return nil
	})
	// Output: working on order.paid
}
