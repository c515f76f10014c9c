// Package kafka takes events from a Kafka topic. List New(options) in ulak.Config.Sources.
package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/ulak-webhooks/ulak/internal/broker/kafka"
	"github.com/ulak-webhooks/ulak/internal/broker/tlsfiles"
	"github.com/ulak-webhooks/ulak/source"
)

// DefaultGroup is the consumer group if Options names none.
const DefaultGroup = "ulak"

// Options say which topic to read, and how to log in.
type Options struct {
	// Brokers are some of the cluster's, as host:port. An item may itself be a list.
	Brokers []string
	Topic   string
	// Group is the consumer group that all nodes share. A new one starts at the topic's first message.
	Group string

	// TLS is implied by any of the files, and by a broker that starts with SSL:// or SASL_SSL://.
	TLS bool
	// CAFile replaces the system's authorities. CertFile and KeyFile are a client certificate. All are PEM.
	CAFile, CertFile, KeyFile string

	// Mechanism is PLAIN, SCRAM-SHA-256 or SCRAM-SHA-512. PLAIN goes without TLS only to SASL_PLAINTEXT:// brokers.
	Mechanism, Username, Password string
}

// New returns the source "kafka". It neither checks the options nor connects.
func New(options Options) source.Broker {
	options.Topic = strings.TrimSpace(options.Topic)
	options.Group = cmp.Or(strings.TrimSpace(options.Group), DefaultGroup)
	options.Mechanism = strings.TrimSpace(options.Mechanism)
	options.Username = strings.TrimSpace(options.Username)
	return broker{options}
}

type broker struct{ Options }

func (broker) Name() string { return "kafka" }

func (b broker) Check() error {
	_, err := b.clientOptions(slog.New(slog.DiscardHandler))
	return err
}

func (b broker) Connect(ctx context.Context, log *slog.Logger) (source.Conn, error) {
	options, err := b.clientOptions(log)
	if err != nil {
		return nil, err
	}
	return connect(ctx, b.Topic, b.Group, options, log)
}

// clientOptions returns what every client needs to reach the cluster.
func (b broker) clientOptions(log *slog.Logger) ([]kgo.Opt, error) {
	brokers, err := kafka.ParseBrokers(strings.Join(b.Brokers, ","))
	if err != nil {
		return nil, fmt.Errorf("kafka-brokers: %w", err)
	}
	if err := kafka.CheckTopic(b.Topic); err != nil {
		return nil, fmt.Errorf("kafka-topic: %w", err)
	}
	options := []kgo.Opt{kgo.SeedBrokers(brokers.Addresses...), kgo.ClientID("ulak"), kgo.DisableClientMetrics()}

	useTLS := b.TLS || brokers.SayTLS || b.CAFile != "" || b.CertFile != "" || b.KeyFile != ""
	if useTLS && brokers.SayPlaintext {
		return nil, errors.New("kafka-brokers: names a listener without TLS, but other settings ask for TLS")
	}
	if useTLS {
		config, err := tlsfiles.Config("kafka", b.CAFile, b.CertFile, b.KeyFile, log)
		if err != nil {
			return nil, err
		}
		options = append(options, kgo.DialTLSConfig(config))
	}

	switch {
	case b.Mechanism == "" && b.Username == "" && b.Password == "":
		return options, nil
	case b.Username == "":
		return nil, errors.New("kafka-username: is required to log in")
	case b.Password == "":
		return nil, errors.New("kafka-password: is required to log in")
	case strings.EqualFold(b.Mechanism, "PLAIN") && !useTLS && !brokers.SayPlaintext:
		return nil, errors.New("kafka-tls: is needed with PLAIN, which sends the password as it is; " +
			"to send it in the clear, write the brokers as SASL_PLAINTEXT://host:port")
	}
	login, err := kafka.Login(b.Mechanism, b.Username, b.Password)
	if err != nil {
		return nil, fmt.Errorf("kafka-mechanism: %w", err)
	}
	return append(options, kgo.SASL(login)), nil
}
