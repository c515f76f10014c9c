// Package rabbitmq delivers events to a tenant's RabbitMQ exchange, over AMQP 0-9-1.
package rabbitmq

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/ulak-webhooks/ulak/destination"
	broker "github.com/ulak-webhooks/ulak/internal/broker/rabbitmq"
	"github.com/ulak-webhooks/ulak/internal/destination/clientcache"
)

// defaultExchange is what RabbitMQ's own tools and permissions call the exchange whose name is empty.
const defaultExchange = "amq.default"

// New returns the kind "rabbitmq", for ulak.Config.Destinations.
func New() destination.Kind {
	return &kind{clients: clientcache.New((*client).close)}
}

type kind struct {
	clients *clientcache.Cache[*client]
}

// target is an endpoint's config.
type target struct {
	broker.URL
	exchange   string
	routingKey string // empty for the event's type
}

func parseTarget(config map[string]string) (target, error) {
	url, err := broker.ParseURL(config["url"])
	t := target{URL: url, exchange: strings.TrimSpace(config["exchange"]), routingKey: strings.TrimSpace(config["routingKey"])}
	switch {
	case err != nil:
		return t, &destination.FieldError{Field: "config.url", Problem: err.Error()}
	case url.User != nil:
		return t, &destination.FieldError{Field: "config.url", Problem: "must hold no user name or password; give them as credentials"}
	case t.exchange == "":
		return t, &destination.FieldError{Field: "config.exchange", Problem: "is required; the default exchange is " + defaultExchange}
	case len(t.exchange) > broker.LongestName:
		return t, &destination.FieldError{Field: "config.exchange", Problem: "must be at most 255 bytes"}
	case len(t.routingKey) > broker.LongestName:
		return t, &destination.FieldError{Field: "config.routingKey", Problem: "must be at most 255 bytes"}
	}
	return t, nil
}

func (*kind) Check(settings destination.Settings) error {
	if _, err := parseTarget(settings.Config); err != nil {
		return err
	}
	for _, name := range []string{"username", "password"} {
		if strings.Contains(settings.Credentials[name], "\x00") { // which separates the two in a login
			return &destination.FieldError{Field: "credentials." + name, Problem: "must not hold a NUL character"}
		}
	}
	return nil
}

func (*kind) Locate(config map[string]string) destination.Location {
	t, _ := parseTarget(config) // Check has accepted it
	return destination.Location{Addresses: []string{t.Address}, Name: t.exchange, Plaintext: !t.TLS}
}

func (k *kind) Destination(endpoint destination.Endpoint) (destination.Destination, error) {
	t, err := parseTarget(endpoint.Config)
	if err != nil {
		return nil, err
	}
	return &exchange{clients: k.clients, key: clientcache.KeyOf(endpoint), endpoint: endpoint, target: t}, nil
}

func (k *kind) Close() error {
	k.clients.Close()
	return nil
}

// exchange is the destination of one endpoint.
type exchange struct {
	clients  *clientcache.Cache[*client]
	key      clientcache.Key
	endpoint destination.Endpoint
	target   target
}

func (e *exchange) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	c, release, err := e.clients.Use(e.key, newClient)
	if err != nil {
		return slices.Repeat([]destination.Result{destination.Unreached(err)}, len(messages))
	}
	defer release()
	results := make([]destination.Result, len(messages))
	var senders sync.WaitGroup
	for i, message := range messages {
		senders.Go(func() {
			var unsent bool
			results[i], unsent = e.send(ctx, c, message)
			if unsent { // an idle connection can have been closed a moment ago
				results[i], _ = e.send(ctx, c, message)
			}
		})
	}
	senders.Wait()
	return results
}

func (e *exchange) send(ctx context.Context, c *client, message destination.Message) (result destination.Result, unsent bool) {
	conn, err := c.connection(ctx, func(ctx context.Context) (*connection, error) { return connect(ctx, e.endpoint, e.target) })
	if err != nil {
		return e.target.explainConnecting(err), false
	}
	defer c.release(conn)

	// The library heeds no context while it writes or waits. This goroutine ends with the connection at the latest.
	answer := make(chan error, 1)
	go func() { answer <- conn.publish(ctx, e.target.publication(message)) }()
	err = awaitAnswer(ctx, answer)
	gaveUp := errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
	unsent = errors.Is(err, errUnsent)
	switch {
	case gaveUp && conn.screen.blocked.Load():
		err = errBlocked
	case gaveUp, unsent:
		c.retire(conn)
	}
	return e.target.explain(err, message), unsent
}

// awaitAnswer prefers an answer that has come to the end of ctx.
func awaitAnswer(ctx context.Context, answer <-chan error) error {
	select {
	case err := <-answer:
		return err
	case <-ctx.Done():
		if len(answer) > 0 {
			return <-answer
		}
		return ctx.Err()
	}
}
