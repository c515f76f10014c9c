package settings

import (
	"cmp"

	"github.com/ulak-webhooks/ulak/source"
	"github.com/ulak-webhooks/ulak/source/kafka"
	"github.com/ulak-webhooks/ulak/source/rabbitmq"
	"github.com/ulak-webhooks/ulak/source/sqs"
)

// Brokers holds the settings from which ulak.Config.Sources are made.
type Brokers struct {
	SQS      sqs.Options
	Kafka    kafka.Options
	RabbitMQ rabbitmq.Options
}

func defaultBrokers() Brokers { return Brokers{Kafka: kafka.Options{Group: kafka.DefaultGroup}} }

// sources returns each broker that has any setting, so that its Check names those that it lacks.
func (b *Brokers) sources() (sources []source.Broker) {
	if b.SQS != (sqs.Options{}) {
		sources = append(sources, sqs.New(b.SQS))
	}
	k := b.Kafka
	if len(k.Brokers) > 0 || k.TLS || k.Group != kafka.DefaultGroup ||
		cmp.Or(k.Topic, k.CAFile, k.CertFile, k.KeyFile, k.Mechanism, k.Username, k.Password) != "" {
		sources = append(sources, kafka.New(k))
	}
	if b.RabbitMQ != (rabbitmq.Options{}) {
		sources = append(sources, rabbitmq.New(b.RabbitMQ))
	}
	return sources
}
