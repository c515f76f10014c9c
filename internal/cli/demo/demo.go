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

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/profile"
)

const (
	profileName = "standard"
	retryWait   = "1s"
	tenantID    = "acme"
	patience    = time.Minute
)

var events = []struct{ eventType, data, description string }{
	{"order.created", `{"order":1042,"total":"49.90"}`, "A customer has placed an order."},
	{"auth.login", `{"user":7}`, ""},
	{"order.paid", `{"order":1042,"method":"card"}`, "An order has been paid in full."},
	{"order.shipped", `{"order":1042,"carrier":"PTT"}`, "An order has left the warehouse."},
	{"invoice.issued", `{"order":1042,"invoice":"A-77"}`, "An invoice has been issued for an order."},
}

// Server is a running Ulak that may send to loopback.
type Server struct {
	URL          string
	AdminKey     string
	AdminKeyFile string // shown in place of the key
}

type demo struct {
	*narrator
	api         *client.Client
	tenant      *client.TenantClient
	arrivals    chan arrival
	receiverURL string
}

// Run publishes a few events and returns an error unless all arrive. Unless once is set, it then shows the user's
// own events until ctx ends.
func Run(ctx context.Context, out io.Writer, server Server, once bool) error {
	api := client.New(server.URL, server.AdminKey)
	d := &demo{narrator: newNarrator(out), api: api, tenant: api.Tenant(tenantID), arrivals: make(chan arrival)}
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
	endpoint, err := d.tenant.CreateEndpoint(ctx, client.NewEndpointInput{URL: url, Profile: new(profileName), Retry: retrying(retryWait)})
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	routes := http.NewServeMux()
	routes.Handle("/webhooks", &receiver{profile: standard, secret: endpoint.Secret, arrivals: d.arrivals})
	customer := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = customer.Serve(listener) }() // if it stops early, play says that events did not arrive
	d.introduce(d.api.URL(), url)
	return func() { _ = customer.Close() }, nil
}

func retrying(waits ...string) *client.RetryInput {
	return &client.RetryInput{Schedule: client.Some(waits)}
}

func (d *demo) play(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("%s went by", patience))
	defer cancel()

	var sent []string
	for _, event := range events {
		receipt, err := d.tenant.Publish(ctx, client.EventInput{Type: event.eventType, Data: []byte(event.data)})
		if err != nil {
			return err
		}
		d.published(event.eventType, receipt.BlockedBy)
		if receipt.BlockedBy != "" {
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
func (d *demo) deliveryLog(ctx context.Context) ([]client.DeliveryDetail, error) {
	rows, err := client.Collect(d.tenant.ListDeliveries(ctx, nil))
	slices.Reverse(rows)
	log := make([]client.DeliveryDetail, len(rows))
	for i := 0; i < len(rows) && err == nil; i++ {
		log[i], err = d.awaitEnd(ctx, rows[i].ID)
	}
	return log, err
}

func (d *demo) awaitEnd(ctx context.Context, id string) (client.DeliveryDetail, error) {
	for ; ; time.Sleep(20 * time.Millisecond) {
		found, err := d.tenant.GetDelivery(ctx, id)
		if err != nil || found.Status != "pending" {
			return found, err
		}
	}
}
