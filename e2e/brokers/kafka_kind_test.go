package brokers

import (
	"bytes"
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/destinationtest"
	"github.com/ulak-webhooks/ulak/destination/kafka"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

const kafkaTopic = "orders"

func kafkaSettings(server *servers.Kafka) destination.Settings {
	return destination.Settings{Config: map[string]string{"brokers": server.Brokers(), "topic": kafkaTopic, "tls": "false"}}
}

func kafkaReceived(server *servers.Kafka) []destination.Message {
	var messages []destination.Message
	for _, record := range server.Records(kafkaTopic) {
		message := destination.Message{OrderingKey: string(record.Key), Body: record.Value, Header: map[string][]string{}}
		for _, header := range record.Headers {
			message.Header[header.Key] = append(message.Header[header.Key], string(header.Value))
		}
		messages = append(messages, message)
	}
	return messages
}

// kafkaRefuse makes the cluster refuse every request that holds the body.
func kafkaRefuse(server *servers.Kafka, err *kerr.Error) func(body []byte) {
	return func(body []byte) {
		server.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: err, Count: -1, When: func(request kmsg.Request) bool {
			return bytes.Contains(request.AppendTo(nil), body)
		}})
	}
}

func TestKafkaConforms(t *testing.T) {
	t.Parallel()
	destinationtest.Run(t, destinationtest.Subject{NewKind: kafka.New, Start: func(t *testing.T) destinationtest.Server {
		server := servers.StartKafka(t, kfake.SeedTopics(1, kafkaTopic)) // one, since a fault hits all of a request
		return destinationtest.Server{
			Settings: kafkaSettings(server),
			Received: func() []destination.Message { return kafkaReceived(server) },
			Refusals: map[destination.Outcome]func([]byte){
				destination.Rejected: kafkaRefuse(server, kerr.MessageTooLarge),
				destination.Retry:    kafkaRefuse(server, kerr.InvalidRecord),
			},
		}
	}})
}
