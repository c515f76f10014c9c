// Package nats takes in events from a NATS JetStream stream, through a durable pull consumer that all nodes share.
package nats

import (
	"context"
	"errors"
	"log/slog"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/internal/source"
	public "github.com/ulak-webhooks/ulak/source"
)

// Source is a broker like the others, inside a source.Source of its own: it keeps a bookmark in the store, and its
// connection outlasts failures, since that knows the other servers of a cluster.
type Source struct {
	Feed *source.Feed

	options  Options
	log      *slog.Logger
	intake   source.Intake
	conn     *nats.Conn
	progress progress
}

// New checks the options. It does not connect: Run does, for as long as that takes.
func New(options Options, log *slog.Logger) (*Source, error) {
	if err := options.tidy(); err != nil {
		return nil, err
	}
	s := &Source{options: options}
	s.Feed = source.NewFeed(s, log)
	s.log = log.With("source", s.Name(), "stream", options.Stream)
	return s, nil
}

// Run implements source.Source.
func (s *Source) Run(ctx context.Context, intake source.Intake) {
	s.intake = intake
	s.Feed.Run(ctx, intake)
	if s.conn != nil {
		s.conn.Close() // it flushes first
	}
}

// Name implements the public source.Broker.
func (*Source) Name() string { return "nats" }

// Check finds nothing, since New has checked the options.
func (*Source) Check() error { return nil }

// Connect looks the consumer up again, since it may have been deleted.
func (s *Source) Connect(ctx context.Context, _ *slog.Logger) (_ public.Conn, err error) {
	if s.conn == nil || s.conn.IsClosed() {
		s.conn, err = s.dial()
		if err != nil {
			return nil, err
		}
	}
	if !s.conn.IsConnected() {
		return nil, errors.Join(errors.New("the connection to nats-url is lost"), s.conn.LastError())
	}
	js, err := jetstream.New(s.conn)
	if err != nil {
		return nil, err
	}
	consumer, err := s.findConsumer(ctx, js)
	if err != nil {
		return nil, err
	}
	info := consumer.CachedInfo()
	s.progress.observe(info)
	return &reader{Source: s, js: js, consumer: consumer, config: info.Config, epoch: s.progress.reached.Epoch}, nil
}
