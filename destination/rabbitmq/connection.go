package rabbitmq

import (
	"context"
	"crypto/tls"
	"errors"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/ulak-webhooks/ulak/destination"
	broker "github.com/ulak-webhooks/ulak/internal/broker/rabbitmq"
)

const (
	mostChannels = 64        // and so an endpoint's unconfirmed messages
	largestFrame = 128 << 10 // RabbitMQ's default
	closeWait    = time.Second
)

var (
	errBlocked    = errors.New("the broker has blocked the connection")
	errNacked     = errors.New("the broker did not take the message")
	errUnroutable = errors.New("the broker returned the message")
	errUnsent     = errors.New("the connection had ended before the message was written")
)

// connection publishes each message on a channel that has no other in flight. AMQP does not say which message a return
// or the closing of a channel is about; this way there is only one, and its neighbours are not touched.
type connection struct {
	amqp   *amqp.Connection
	screen *screen
	places chan struct{} // holds a token for each channel in use
	idle   chan *channel
}

type channel struct {
	*amqp.Channel
	// Each gets at most one value before it is read, so the library never waits for them.
	returned chan amqp.Return
	closed   chan *amqp.Error
}

func connect(ctx context.Context, endpoint destination.Endpoint, t target) (*connection, error) {
	socket, err := endpoint.Dial(ctx, "tcp", t.Address)
	if err != nil {
		return nil, err
	}
	socket, err = t.Secure(ctx, socket, &tls.Config{RootCAs: endpoint.RootCAs})
	if err != nil {
		return nil, err
	}
	screened := newScreen(socket)
	login := &amqp.PlainAuth{Username: endpoint.Credentials["username"], Password: endpoint.Credentials["password"]}
	conn, err := broker.Open(ctx, screened, t.Vhost, login, largestFrame)
	if err != nil {
		return nil, screened.blame(err)
	}
	channels := min(mostChannels, int(conn.Config.ChannelMax))
	return &connection{amqp: conn, screen: screened, places: make(chan struct{}, channels), idle: make(chan *channel, channels)}, nil
}

// close says goodbye, so that the broker logs no warning, but waits only briefly for an answer.
func (c *connection) close() {
	impatience := time.AfterFunc(closeWait, c.abort)
	defer impatience.Stop()
	_ = c.amqp.Close()
	c.abort()
}

func (c *connection) abort() { _ = c.screen.Close() }

// publish returns nil once the broker has routed and confirmed the message. Once it has begun to write, it waits for the
// answer or the end of the connection, whatever becomes of ctx.
func (c *connection) publish(ctx context.Context, p publication) error {
	if err := p.check(c.amqp.Config.FrameSize); err != nil {
		return err
	}
	// What is written to a blocked connection arrives when it is freed, and would be repeated by the retry.
	if c.screen.blocked.Load() {
		return errBlocked
	}
	select {
	case c.places <- struct{}{}:
		defer func() { <-c.places }()
	case <-ctx.Done():
		return ctx.Err()
	}
	ch, err := c.channel()
	if err != nil {
		c.abort()
		if fromBroker(err) == nil {
			err = errUnsent
		}
		return c.screen.blame(err)
	}
	defer func() { c.idle <- ch }()
	if err := ctx.Err(); err != nil {
		return err
	}
	c.screen.expect(len(p.Body))
	return c.screen.blame(ch.publish(p))
}

// channel returns an idle channel that is still open, or a new one.
func (c *connection) channel() (*channel, error) {
	for {
		select {
		case ch := <-c.idle:
			if !ch.IsClosed() {
				return ch, nil
			}
		default:
			return c.openChannel()
		}
	}
}

func (c *connection) openChannel() (*channel, error) {
	opened, err := c.amqp.Channel()
	if err != nil {
		return nil, err
	}
	ch := &channel{
		Channel:  opened,
		returned: opened.NotifyReturn(make(chan amqp.Return, 1)),
		closed:   opened.NotifyClose(make(chan *amqp.Error, 1)),
	}
	return ch, ch.Confirm(false)
}

func (ch *channel) publish(p publication) error {
	const mandatory, immediate = true, false
	confirmation, err := ch.PublishWithDeferredConfirm(p.exchange, p.routingKey, mandatory, immediate, p.Publishing)
	if err != nil {
		return errUnsent
	}
	// The library passes on a return, or the reason for closing, before it ends this wait.
	acked := confirmation.Wait()
	switch {
	case len(ch.returned) > 0:
		<-ch.returned
		return errUnroutable
	case acked:
		return nil
	case len(ch.closed) > 0:
		return <-ch.closed
	case ch.IsClosed():
		return amqp.ErrClosed
	}
	return errNacked
}
