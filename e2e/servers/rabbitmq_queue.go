package servers

import (
	"crypto/rand"
	"errors"
	"net/url"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
)

// RabbitMQURL returns a URL that logs in at a host:port.
func RabbitMQURL(scheme, user, address string) string {
	return (&url.URL{Scheme: scheme, User: url.UserPassword(user, RabbitMQPassword), Host: address}).String()
}

// NewQueue declares a durable queue, and a topic exchange of the same name that routes the pattern to it. It returns the name.
func (r *RabbitMQ) NewQueue(tb testing.TB, pattern string, arguments amqp.Table) string {
	tb.Helper()
	name := "q." + rand.Text()
	r.Declare(tb, name, pattern, arguments)
	return name
}

// Declare is NewQueue with a given name.
func (r *RabbitMQ) Declare(tb testing.TB, name, pattern string, arguments amqp.Table) {
	tb.Helper()
	r.Use(tb, func(channel *amqp.Channel) error {
		_, err := channel.QueueDeclare(name, true, false, false, false, arguments)
		return errors.Join(err,
			channel.ExchangeDeclare(name, amqp.ExchangeTopic, true, false, false, false, nil),
			channel.QueueBind(name, pattern, name, false, nil))
	})
}

// Publish puts persistent messages in a queue, and waits until the broker has confirmed them.
func (r *RabbitMQ) Publish(tb testing.TB, queue string, messages ...amqp.Publishing) {
	tb.Helper()
	r.Use(tb, func(channel *amqp.Channel) error {
		if err := channel.Confirm(false); err != nil {
			return err
		}
		var confirmations []*amqp.DeferredConfirmation
		for _, message := range messages {
			message.DeliveryMode = amqp.Persistent
			confirmation, err := channel.PublishWithDeferredConfirm("", queue, false, false, message)
			if err != nil {
				return err
			}
			confirmations = append(confirmations, confirmation)
		}
		for _, confirmation := range confirmations {
			if !confirmation.Wait() {
				return errors.New("the broker did not confirm a message")
			}
		}
		return nil
	})
}

// Drain takes the messages that wait in a queue.
func (r *RabbitMQ) Drain(tb testing.TB, queue string) (deliveries []amqp.Delivery) {
	tb.Helper()
	r.Use(tb, func(channel *amqp.Channel) error {
		for {
			delivery, found, err := channel.Get(queue, true)
			if !found {
				return err
			}
			deliveries = append(deliveries, delivery)
		}
	})
	return deliveries
}

// Inspect counts a queue's consumers, and the messages that wait for one.
func (r *RabbitMQ) Inspect(tb testing.TB, queue string) (state amqp.Queue) {
	tb.Helper()
	r.Use(tb, func(channel *amqp.Channel) (err error) {
		state, err = channel.QueueDeclarePassive(queue, true, false, false, false, nil)
		return err
	})
	return state
}
