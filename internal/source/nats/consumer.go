package nats

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/internal/source"
)

const (
	requestTimeout = 5 * time.Second

	// ackWait is how long a dead node's messages wait before another node gets them.
	ackWait = 10 * time.Second

	tooManyAcksPending jetstream.ErrorCode = 10121
)

// dial is needed once: from then on the client reconnects by itself.
func (s *Source) dial() (*nats.Conn, error) {
	options := []nats.Option{
		nats.Name("ulak"), nats.MaxReconnects(-1), nats.ReconnectWait(time.Second), nats.IgnoreAuthErrorAbort(),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) { s.log.Warn("NATS reports an error", "error", err) }),
	}
	if s.options.CredentialsFile != "" {
		options = append(options, nats.UserCredentials(s.options.CredentialsFile))
	}
	conn, err := nats.Connect(s.options.URL, options...)
	if err != nil {
		return nil, fmt.Errorf("connect to nats-url: %w", err)
	}
	return conn, nil
}

// Look returns what would keep the stream from being read. It creates no consumer, and is not for a Source that runs.
func (s *Source) Look(ctx context.Context) (err error) {
	s.conn, err = s.dial()
	if err != nil {
		return err
	}
	defer s.conn.Close()
	js, err := jetstream.New(s.conn)
	if err != nil {
		return err
	}
	consumer, err := js.Consumer(ctx, s.options.Stream, s.options.Consumer)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		return nil
	}
	return s.judge(consumer, err)
}

// findConsumer creates the durable consumer if there is none. One that exists is the operator's, and is never changed.
func (s *Source) findConsumer(ctx context.Context, js jetstream.JetStream) (jetstream.Consumer, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	o := s.options
	consumer, err := js.Consumer(ctx, o.Stream, o.Consumer)
	if errors.Is(err, jetstream.ErrConsumerNotFound) {
		consumer, err = s.createConsumer(ctx, js)
	}
	return consumer, s.judge(consumer, err)
}

// judge words what is wrong with a consumer, or with the search for it.
func (s *Source) judge(consumer jetstream.Consumer, err error) error {
	o := s.options
	switch {
	case errors.Is(err, jetstream.ErrStreamNotFound):
		return fmt.Errorf("there is no stream %s; create it, or correct nats-stream", o.Stream)
	case err != nil:
		return fmt.Errorf("open consumer %s of stream %s: %w", o.Consumer, o.Stream, err)
	}
	if fault := s.faultOf(consumer.CachedInfo().Config, largestMessage(s.conn)); fault != "" {
		return fmt.Errorf("consumer %s %s; change it, or give nats-consumer a new name", o.Consumer, fault)
	}
	return nil
}

func (s *Source) createConsumer(ctx context.Context, js jetstream.JetStream) (jetstream.Consumer, error) {
	o := s.options
	config := jetstream.ConsumerConfig{
		Durable: o.Consumer, FilterSubject: o.Subject, AckPolicy: jetstream.AckExplicitPolicy, AckWait: ackWait,
		MaxAckPending: source.InboxMessages,
	}
	start, err := s.resumeAt(ctx, js)
	if err != nil {
		return nil, err
	}
	if start > 0 {
		config.DeliverPolicy, config.OptStartSeq = jetstream.DeliverByStartSequencePolicy, start
	}
	consumer, err := js.CreateConsumer(ctx, o.Stream, config)
	if refusal, ok := errors.AsType[*jetstream.APIError](err); ok && refusal.ErrorCode == tooManyAcksPending {
		config.MaxAckPending = 0 // the server then chooses within the limits of the stream, the account and its own
		return js.CreateConsumer(ctx, o.Stream, config)
	}
	return consumer, err
}

func largestMessage(conn *nats.Conn) int { return int(conn.MaxPayload()) + framingBytes }

func (s *Source) faultOf(config jetstream.ConsumerConfig, largestMessage int) string {
	subject := s.options.Subject
	switch {
	case config.AckPolicy != jetstream.AckExplicitPolicy:
		return "does not take explicit acknowledgements, so events could be lost"
	case config.MaxDeliver > 0:
		return "has a max_deliver, so an outage could lose events"
	case config.MaxRequestMaxBytes > 0 && config.MaxRequestMaxBytes < largestMessage:
		return fmt.Sprintf("has a max_bytes below %d, so a large message would block it", largestMessage)
	case config.HeadersOnly:
		return "delivers only headers"
	case subject != "" && config.FilterSubject != subject && !slices.Equal(config.FilterSubjects, []string{subject}):
		return "has another filter than nats-subject"
	}
	return ""
}
