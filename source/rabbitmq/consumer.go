package rabbitmq

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"net"
	"sync"
	"sync/atomic"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/ulak-webhooks/ulak/source"
)

// prefetch is how many unacknowledged messages the broker gives to one node.
const prefetch = 500

// consumer is one connection. It consumes on one channel and never opens another for that, since a delivery's tag means
// nothing, or another message, on any other.
type consumer struct {
	amqp         *amqp.Connection
	socket       net.Conn
	vhost, queue string
	log          *slog.Logger

	// The first Fetch sets these.
	channel *amqp.Channel
	closed  chan *amqp.Error
	arrived chan amqp.Delivery

	unacknowledged atomic.Int64
	streamWarning  sync.Once

	// Only Backlog uses these. It has a channel of its own, since a failed count closes it.
	counter  *amqp.Channel
	counting chan count // nil unless the broker owes an answer
}

type count struct {
	ready int
	err   error
}

// interruptAtEnd closes the socket if ctx ends before stop is called. Nothing else interrupts the library.
func (c *consumer) interruptAtEnd(ctx context.Context) (stop func() bool) {
	return context.AfterFunc(ctx, func() { _ = c.socket.Close() })
}

func (c *consumer) start(ctx context.Context) error {
	stop := c.interruptAtEnd(ctx)
	defer stop()
	channel, err := c.amqp.Channel()
	if err != nil {
		return err
	}
	c.channel = channel
	c.closed = channel.NotifyClose(make(chan *amqp.Error, 1))
	if err := channel.Qos(prefetch, 0, false); err != nil {
		return err
	}
	const autoAck, exclusive, noLocal, noWait = false, false, false, false
	deliveries, err := channel.Consume(c.queue, "ulak", autoAck, exclusive, noLocal, noWait, nil)
	if err != nil {
		return err
	}
	c.arrived = make(chan amqp.Delivery, prefetch) // which the broker does not exceed
	go func() {
		defer close(c.arrived)
		for delivery := range deliveries {
			c.unacknowledged.Add(1)
			c.arrived <- delivery
		}
	}()
	return nil
}

func (c *consumer) Fetch(ctx context.Context) ([]source.Message, error) {
	if c.arrived == nil {
		if err := c.start(ctx); err != nil {
			return nil, fmt.Errorf("consume from %q: %w", c.queue, err)
		}
	}
	select {
	case <-ctx.Done():
		return nil, nil
	case first, open := <-c.arrived:
		if !open {
			return nil, c.whyEnded()
		}
		messages := []source.Message{c.message(first)}
		for range len(c.arrived) {
			messages = append(messages, c.message(<-c.arrived))
		}
		return messages, nil
	}
}

// whyEnded relies on the library, which passes on the reason for closing a channel before it ends the deliveries.
func (c *consumer) whyEnded() error {
	if len(c.closed) > 0 {
		return <-c.closed
	}
	return fmt.Errorf("the broker canceled the consumer: the queue %q was deleted, or its node is down", c.queue)
}

func (c *consumer) message(delivery amqp.Delivery) source.Message {
	if _, ok := delivery.Headers["x-stream-offset"]; ok {
		c.streamWarning.Do(func() {
			c.log.Warn("the queue seems to be a stream, where Ulak misses what comes while it is away; use a classic or quorum queue")
		})
	}
	message := source.Message{
		Body:        delivery.Body,
		PublishedAt: delivery.Timestamp,
		Place:       fmt.Sprintf("routing key %q, message_id %q", delivery.RoutingKey, delivery.MessageId),
		Receipt:     delivery.DeliveryTag,
	}
	// RabbitMQ gives a message no id of its own, and does not check the publisher's, so that one alone is not trusted.
	// Every release must compute the same identity.
	if delivery.MessageId != "" {
		message.Identity = fmt.Sprintf("rabbitmq %q %q %q %q %q %x",
			c.vhost, c.queue, delivery.Exchange, delivery.RoutingKey, delivery.MessageId, sha256.Sum256(delivery.Body))
	}
	return message
}

// Ack answers each message by itself, since earlier ones of other tenants may not be stored yet.
func (c *consumer) Ack(ctx context.Context, messages []source.Message) error {
	stop := c.interruptAtEnd(ctx)
	defer stop()
	for _, message := range messages {
		tag, _ := message.Receipt.(uint64)
		if err := c.channel.Ack(tag, false); err != nil {
			return err
		}
		c.unacknowledged.Add(-1)
	}
	return nil
}

// Backlog cannot see what other nodes hold, which AMQP does not tell.
func (c *consumer) Backlog(ctx context.Context) (int64, error) {
	if c.counting == nil {
		answer := make(chan count, 1)
		c.counting = answer
		go func() { answer <- c.countReady() }()
	}
	select {
	case <-ctx.Done(): // the socket stays open, for the acknowledgements that are still to come
		return 0, ctx.Err()
	case counted := <-c.counting:
		c.counting = nil
		return int64(counted.ready) + c.unacknowledged.Load(), counted.err
	}
}

func (c *consumer) countReady() count {
	if c.counter == nil || c.counter.IsClosed() {
		channel, err := c.amqp.Channel()
		if err != nil {
			return count{err: err}
		}
		c.counter = channel
	}
	state, err := c.counter.QueueDeclarePassive(c.queue, false, false, false, false, nil)
	return count{state.Messages, err}
}

// Close lets the broker put back what is unacknowledged. A nack could move those messages to the end of a quorum queue.
func (c *consumer) Close(ctx context.Context, _ []source.Message) {
	stop := c.interruptAtEnd(ctx)
	defer stop()
	if c.channel != nil {
		_ = c.channel.Close() // its answer comes after the acknowledgements have been read
	}
	_ = c.amqp.Close()
	_ = c.socket.Close()
}
