// Package rabbitmq takes events from a classic or quorum queue of RabbitMQ's.
package rabbitmq

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"strings"

	amqp "github.com/rabbitmq/amqp091-go"

	broker "github.com/ulak-webhooks/ulak/internal/broker/rabbitmq"
	"github.com/ulak-webhooks/ulak/internal/broker/tlsfiles"
	"github.com/ulak-webhooks/ulak/source"
)

// Options says which queue to read, and how to log in.
type Options struct {
	// URL is amqp://user:password@host:port/vhost, or amqps:// for TLS. Without a user, the login is the client
	// certificate if there is one, and otherwise RabbitMQ's guest.
	URL string
	// Queue must exist.
	Queue string
	// CAFile holds the authorities to trust in place of the system's, in PEM.
	CAFile string
	// CertFile and KeyFile hold a client certificate, in PEM.
	CertFile, KeyFile string
}

// New returns the source "rabbitmq", for ulak.Config.Sources.
func New(options Options) source.Broker {
	for _, value := range []*string{&options.URL, &options.Queue, &options.CAFile, &options.CertFile, &options.KeyFile} {
		*value = strings.TrimSpace(*value)
	}
	return queue{options}
}

type queue struct{ options Options }

func (queue) Name() string { return "rabbitmq" }

func (q queue) Check() error {
	_, _, err := q.settings(slog.New(slog.DiscardHandler))
	return err
}

func (q queue) settings(log *slog.Logger) (broker.URL, *tls.Config, error) {
	o := q.options
	url, err := broker.ParseURL(o.URL)
	switch {
	case o.URL == "":
		return url, nil, errors.New("rabbitmq-url: is needed with the other rabbitmq settings")
	case err != nil:
		return url, nil, fmt.Errorf("rabbitmq-url: %w", err)
	case !url.TLS && o.CAFile+o.CertFile+o.KeyFile != "":
		return url, nil, errors.New("rabbitmq-url: must start with amqps:// for rabbitmq-ca, rabbitmq-cert and rabbitmq-key to be used")
	case o.Queue == "":
		return url, nil, errors.New("rabbitmq-queue: is needed with rabbitmq-url")
	case len(o.Queue) > broker.LongestName:
		return url, nil, errors.New("rabbitmq-queue: must be at most 255 bytes")
	}
	config, err := tlsfiles.Config("rabbitmq", o.CAFile, o.CertFile, o.KeyFile, log)
	return url, config, err
}

func (q queue) login(url broker.URL) amqp.Authentication {
	switch {
	case url.User != nil:
		password, _ := url.User.Password()
		return &amqp.PlainAuth{Username: url.User.Username(), Password: password}
	case q.options.CertFile != "":
		return &amqp.ExternalAuth{}
	}
	return &amqp.PlainAuth{Username: "guest", Password: "guest"}
}

func (q queue) Connect(ctx context.Context, log *slog.Logger) (source.Conn, error) {
	url, config, err := q.settings(log)
	if err != nil {
		return nil, err
	}
	socket, err := new(net.Dialer).DialContext(ctx, "tcp", url.Address)
	if err != nil {
		return nil, err
	}
	socket, err = url.Secure(ctx, socket, config)
	if err != nil {
		return nil, fmt.Errorf("start TLS with %s: %w", url.Address, err)
	}
	login := q.login(url)
	conn, err := broker.Open(ctx, socket, url.Vhost, login, 0)
	if errors.Is(err, amqp.ErrSASL) {
		return nil, fmt.Errorf("log in to %s: its auth_mechanisms lack %s", url.Address, login.Mechanism())
	}
	if err != nil {
		return nil, fmt.Errorf("log in to %s: %w", url.Address, err)
	}
	return &consumer{amqp: conn, socket: socket, vhost: url.Vhost, queue: q.options.Queue, log: log}, nil
}
