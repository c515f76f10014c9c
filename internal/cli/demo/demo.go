// Package demo plays an application and its customer against a running Ulak, and tells what happens.
package demo

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

const (
	profileName = "standard"
	retryWait   = time.Second
	patience    = time.Minute
)

var events = []struct{ eventType, data, description string }{
	{"order.created", `{"order":1042,"total":"49.90"}`, "A customer has placed an order."},
	{"auth.login", `{"user":7}`, ""},
	{"order.paid", `{"order":1042,"method":"card"}`, "An order has been paid in full."},
	{"order.shipped", `{"order":1042,"carrier":"PTT"}`, "An order has left the warehouse."},
	{"invoice.issued", `{"order":1042,"invoice":"A-77"}`, "An invoice has been issued for an order."},
}

type demo struct {
	*narrator
	server      Server
	arrivals    chan arrival
	receiverURL string
}

type delivery struct {
	EventType string
	Status    string
	Attempts  []struct{ StatusCode int }
}

// Run publishes a few events and returns an error unless all arrive. Unless once is set, it then shows the user's
// own events until ctx ends.
func Run(ctx context.Context, out io.Writer, server Server, once bool) error {
	d := &demo{narrator: newNarrator(out), server: server, arrivals: make(chan arrival)}
	stop, err := d.startReceiver(ctx)
	if err != nil {
		return err
	}
	defer stop()

	if err := d.play(ctx); err != nil || once {
		return err
	}
	link, err := d.furnishPortal(ctx)
	if err != nil {
		return err
	}
	d.invite(server, link)
	for {
		select {
		case a := <-d.arrivals:
			d.arrived(a)
		case <-ctx.Done():
			return nil
		}
	}
}

func (d *demo) startReceiver(ctx context.Context) (stop func(), err error) {
	profiles, err := profile.Load(nil)
	if err != nil {
		return nil, err
	}
	standard, _ := profiles.Get(profileName)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	d.receiverURL = "http://" + listener.Addr().String()
	url := d.receiverURL + "/webhooks"
	endpoint, err := call[struct{ Secret string }](ctx, d.server, http.MethodPost, "/endpoints",
		fmt.Sprintf(`{"url":%q,"profile":%q,"retry":{"schedule":[%q]}}`, url, profileName, retryWait))
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	routes := http.NewServeMux()
	routes.Handle("/webhooks", &receiver{profile: standard, secret: endpoint.Secret, arrivals: d.arrivals})
	customer := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = customer.Serve(listener) }() // if it stops early, play says that events did not arrive
	d.introduce(d.server.URL, url)
	return func() { _ = customer.Close() }, nil
}

func (d *demo) play(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("%s went by", patience))
	defer cancel()

	var sent []string
	for _, event := range events {
		receipt, err := call[struct{ ID, BlockedBy string }](ctx, d.server, http.MethodPost, "/events", fmt.Sprintf(`{"type":%q,"data":%s}`, event.eventType, event.data))
		if err != nil {
			return err
		}
		if d.published(event.eventType, receipt.BlockedBy); receipt.BlockedBy != "" {
			continue
		}
		sent = append(sent, receipt.ID)
		if err := d.watch(ctx, func() bool { return d.attempts[receipt.ID] > 0 }); err != nil {
			return err
		}
	}
	waiting := func(id string) bool { return !d.accepted[id] }
	if err := d.watch(ctx, func() bool { return !slices.ContainsFunc(sent, waiting) }); err != nil {
		return err
	}
	log, err := d.deliveryLog(ctx)
	if err != nil {
		return err
	}
	d.conclude(log)
	return nil
}

func (d *demo) watch(ctx context.Context, done func() bool) error {
	for !done() {
		select {
		case a := <-d.arrivals:
			d.arrived(a)
		case <-ctx.Done():
			return fmt.Errorf("not every event arrived: %w", context.Cause(ctx))
		}
	}
	return nil
}

// deliveryLog returns Ulak's own record, oldest first, once the last attempt is in it.
func (d *demo) deliveryLog(ctx context.Context) ([]delivery, error) {
	list, err := call[struct{ Data []struct{ ID string } }](ctx, d.server, http.MethodGet, "/deliveries", "")
	if err != nil {
		return nil, err
	}
	var log []delivery
	for _, listed := range slices.Backward(list.Data) {
		ended, err := d.awaitEnd(ctx, listed.ID)
		if err != nil {
			return nil, err
		}
		log = append(log, ended)
	}
	return log, nil
}

func (d *demo) awaitEnd(ctx context.Context, id string) (delivery, error) {
	for ; ; time.Sleep(20 * time.Millisecond) {
		found, err := call[delivery](ctx, d.server, http.MethodGet, "/deliveries/"+id, "")
		if err != nil || found.Status != "pending" {
			return found, err
		}
	}
}
