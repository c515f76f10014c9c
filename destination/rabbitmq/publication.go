package rabbitmq

import (
	"cmp"
	"fmt"
	"strings"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/ulak-webhooks/ulak/destination"
	broker "github.com/ulak-webhooks/ulak/internal/broker/rabbitmq"
)

// publication is a message as AMQP carries it.
type publication struct {
	exchange   string
	routingKey string
	amqp.Publishing
}

func (t target) routingKeyOf(message destination.Message) string {
	return cmp.Or(t.routingKey, message.EventType)
}

func (t target) publication(message destination.Message) publication {
	p := publication{exchange: t.exchange, routingKey: t.routingKeyOf(message), Publishing: amqp.Publishing{
		DeliveryMode: amqp.Persistent,
		MessageId:    ifShort(message.DeliveryID),
		Type:         ifShort(message.EventType),
		Headers:      make(amqp.Table, len(message.Header)),
		Body:         message.Body,
	}}
	if p.exchange == defaultExchange {
		p.exchange = ""
	}
	for name, values := range message.Header {
		value := strings.Join(values, ", ")
		p.Headers[name] = value
		if strings.EqualFold(name, "Content-Type") {
			p.ContentType = ifShort(value)
		}
	}
	return p
}

// ifShort leaves out a property that does not fit. A receiver needs none of them to verify the message.
func ifShort(text string) string {
	if len(text) > broker.LongestName {
		return ""
	}
	return text
}

// unfitError says why AMQP cannot carry a message.
type unfitError string

func (e unfitError) Error() string { return string(e) }

// check finds what would make the library or the broker close the whole connection.
func (p publication) check(frameSize int) error {
	if len(p.routingKey) > broker.LongestName {
		return unfitError("the event's type is longer than the 255 bytes of a routing key; give the endpoint a routingKey")
	}
	const (
		aroundProperties = 8 + 14 + 4 + 4 // the frame, the content header, the table's length, a byte for each other property
		aroundHeader     = 1 + 1 + 4      // the name's length, the value's type and length
	)
	size := aroundProperties + len(p.MessageId) + len(p.Type) + len(p.ContentType)
	for name, value := range p.Headers {
		if len(name) > broker.LongestName {
			return unfitError("a header's name is longer than the 255 bytes that RabbitMQ allows; shorten it")
		}
		text, _ := value.(string)
		size += aroundHeader + len(name) + len(text)
	}
	if size > frameSize {
		return unfitError(fmt.Sprintf("the message's headers take %d bytes, and must fit a frame of %d; send fewer or shorter headers",
			size, frameSize))
	}
	return nil
}
