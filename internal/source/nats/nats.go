// Package nats takes in events from a NATS JetStream stream, through a durable pull consumer that all nodes share.
package nats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/source"
)

const (
	batchMessages = 500
	batchBytes    = 4 << 20
	framingBytes  = 64 << 10 // room for a message's subjects

	fetchWait = 5 * time.Second
	heartbeat = time.Second
)

// Source implements source.Source.
type Source struct {
	options Options
	log     *slog.Logger
}

// New checks the options. It does not connect: Run does, for as long as that takes.
func New(options Options, log *slog.Logger) (*Source, error) {
	if err := options.tidy(); err != nil {
		return nil, err
	}
	return &Source{options: options, log: log.With("source", "nats", "stream", options.Stream)}, nil
}

// Run implements source.Source.
func (s *Source) Run(ctx context.Context, intake source.Intake) {
	r := &reader{Source: s, intake: intake}
	defer r.close()
	source.Repeat(ctx, s.log, func(ctx context.Context) (time.Duration, error) { return 0, r.step(ctx) })
}

type reader struct {
	*Source
	intake source.Intake

	conn     *nats.Conn
	consumer jetstream.Consumer
	fetch    jetstream.MessageBatch
	// held stays here while the store is away, which keeps the order and uses up no deliveries.
	held []jetstream.Msg
}

func (r *reader) step(ctx context.Context) error {
	switch {
	case len(r.held) > 0:
		return r.store(ctx)
	case r.consumer == nil:
		return r.open(ctx)
	}
	if err := r.receive(ctx); err != nil {
		r.consumer = nil // it may have been deleted
		return fmt.Errorf("fetch messages: %w", err)
	}
	return nil
}

func (r *reader) open(ctx context.Context) (err error) {
	if r.conn == nil || r.conn.IsClosed() {
		if r.conn, err = r.connect(); err != nil {
			return err
		}
	}
	if !r.conn.IsConnected() {
		return errors.Join(errors.New("the connection to nats-url is lost"), r.conn.LastError())
	}
	r.consumer, err = r.findConsumer(ctx, r.conn)
	return err
}

// receive waits for a message, and takes with it those that have arrived too.
func (r *reader) receive(ctx context.Context) (err error) {
	if r.fetch == nil {
		if r.fetch, err = r.startFetch(); err != nil {
			return err
		}
	}
	select {
	case <-ctx.Done():
	case message, open := <-r.fetch.Messages():
		if !open {
			err, r.fetch = r.fetch.Error(), nil
			return err
		}
		r.held = append(r.held, message)
		r.holdArrived()
	}
	return nil
}

func (r *reader) startFetch() (jetstream.MessageBatch, error) {
	// A consumer that the operator made may set lower bounds. The largest message must fit, or it would never come.
	config := r.consumer.CachedInfo().Config
	bytes := cmp.Or(config.MaxRequestMaxBytes, max(batchBytes, largestMessage(r.conn)))
	wait := min(fetchWait, cmp.Or(config.MaxRequestExpires, fetchWait))
	return r.consumer.Fetch(min(batchMessages, cmp.Or(config.MaxRequestBatch, batchMessages)),
		jetstream.FetchMaxBytes(bytes), jetstream.FetchMaxWait(wait), jetstream.FetchHeartbeat(min(heartbeat, wait/2)))
}

func (r *reader) holdArrived() {
	for arrived := r.fetch.Messages(); len(arrived) > 0; {
		r.held = append(r.held, <-arrived)
	}
}

func (r *reader) store(ctx context.Context) error {
	offers := make([]*service.Offer, len(r.held))
	for i, message := range r.held {
		offers[i] = offerOf(message)
	}
	if err := r.intake.PublishEach(ctx, offers); err != nil {
		return err
	}
	// An answer that does not get through only brings the message again.
	for i, message := range r.held {
		if refusal := offers[i].Refusal; refusal != nil {
			r.log.Warn("a NATS message was refused and terminated", "sequence", sequenceOf(message), "subject", message.Subject(), "code", refusal.Code, "reason", refusal.Detail)
			_ = message.TermWithReason(refusal.Code + ": " + refusal.Detail)
		} else {
			_ = message.Ack()
		}
	}
	r.held = nil
	return nil
}

// close hands back what was fetched and not stored, so that another node need not wait for it.
func (r *reader) close() {
	if r.conn == nil {
		return
	}
	if r.fetch != nil {
		r.holdArrived()
	}
	for _, message := range r.held {
		_ = message.Nak()
	}
	r.conn.Close() // it flushes first
}
