//go:build linux

package campaign

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

// secondReader is the consumer or group with which the nodes end, reading every message again.
const secondReader = "again"

// broker is a queue that the nodes reach through a relay, and the test directly.
type broker struct {
	source model.Source
	relay  *servers.Relay
	flags  []string
	// rereadFlag makes a node start again from the first message, if the broker keeps what was acknowledged.
	rereadFlag string
	// keepsIDs says that put gives a message the same id each time.
	keepsIDs bool
	put      func(ctx context.Context, e *model.Event, body []byte) error
	// isDrained is asked once the nodes have the rereadFlag.
	isDrained func() bool
}

func startBrokers(t *testing.T) []*broker {
	brokers := []*broker{startNATS(t), startKafka(t)}
	if *allBrokers {
		brokers = append(brokers, startSQS(t), startRabbitMQ(t))
	}
	return brokers
}

func startNATS(t *testing.T) *broker {
	nats := servers.StartNATS(t, server.Options{})
	stream, err := nats.JetStream.CreateStream(t.Context(), jetstream.StreamConfig{Name: "EVENTS", Subjects: []string{"events"}})
	if err != nil {
		t.Fatal(err)
	}
	relay, url := servers.RelayURL(t, nats.URL(""))
	return &broker{
		source: model.Source{Name: "nats"}, relay: relay,
		flags: []string{"--nats-url=" + url, "--nats-stream=EVENTS"}, rereadFlag: "--nats-consumer=" + secondReader,
		put: func(ctx context.Context, _ *model.Event, body []byte) error {
			_, err := nats.JetStream.Publish(ctx, "events", body)
			return err
		},
		isDrained: func() bool {
			consumer, err := stream.Consumer(t.Context(), secondReader)
			return err == nil && consumer.CachedInfo().NumPending == 0 && consumer.CachedInfo().NumAckPending == 0
		},
	}
}

// relayedListener makes a Kafka broker tell its clients the address of its relay.
type relayedListener struct {
	net.Listener

	relay *servers.Relay
}

func (l relayedListener) Addr() net.Addr {
	return net.TCPAddrFromAddrPort(netip.MustParseAddrPort(l.relay.Address))
}

func startKafka(t *testing.T) *broker {
	const topic = "events"
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	relay := servers.StartRelay(t, listener.Addr().String())
	kafka := servers.StartKafka(t, kfake.NumBrokers(1), kfake.SeedTopics(3, topic),
		kfake.ListenFn(func(string, string) (net.Listener, error) { return relayedListener{listener, relay}, nil }))
	producer := kafka.Client(kgo.Dialer(func(ctx context.Context, network, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, network, listener.Addr().String())
	}))
	t.Cleanup(producer.Close)
	return &broker{
		source: model.Source{Name: "kafka", KeepsOrder: true}, relay: relay,
		flags: []string{"--kafka-brokers=" + relay.Address, "--kafka-topic=" + topic}, rereadFlag: "--kafka-group=" + secondReader,
		put: func(ctx context.Context, e *model.Event, body []byte) error {
			return producer.ProduceSync(ctx, &kgo.Record{Topic: topic, Key: []byte(e.Tenant.ID), Value: body}).FirstErr()
		},
		isDrained: func() bool {
			group := kafka.GroupInfo(secondReader)
			for _, partition := range kafka.PartitionInfos(topic) {
				if group == nil || group.Commits[topic][partition.Partition].Offset < partition.HighWatermark {
					return false
				}
			}
			return true
		},
	}
}

func startRabbitMQ(t *testing.T) *broker {
	rabbit := servers.SharedRabbitMQ(t)
	queue := rabbit.NewQueue(t, "#", nil)
	relay := servers.StartRelay(t, rabbit.Address)
	direct := servers.RabbitMQURL("amqp", servers.RabbitMQAdmin, rabbit.Address)
	conn, err := amqp.DialConfig(direct, amqp.Config{Heartbeat: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	channel, err := conn.Channel()
	if err == nil {
		err = channel.Confirm(false)
	}
	if err != nil {
		t.Fatal(err)
	}
	url := servers.RabbitMQURL("amqp", servers.RabbitMQReader, relay.Address)
	return &broker{
		source: model.Source{Name: "rabbitmq"}, relay: relay, keepsIDs: true,
		flags: []string{"--rabbitmq-url=" + url, "--rabbitmq-queue=" + queue},
		put: func(ctx context.Context, e *model.Event, body []byte) error {
			message := amqp.Publishing{MessageId: numberTag(e), DeliveryMode: amqp.Persistent, Body: body}
			confirmation, err := channel.PublishWithDeferredConfirm("", queue, false, false, message)
			if err != nil {
				return err
			}
			if confirmed, err := confirmation.WaitContext(ctx); !confirmed {
				return errors.Join(err, errors.New("the broker did not confirm it"))
			}
			return nil
		},
		isDrained: func() bool { return rabbit.Inspect(t, queue).Messages == 0 },
	}
}
