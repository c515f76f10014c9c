package brokers

import (
	"context"
	"fmt"
	"net"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/fakenet"
)

// kafkaPublicIP is only ever given to a fake dialer.
const kafkaPublicIP = "93.184.216.34"

// kafkaAdvertising returns a destination behind the real guard and a fake network, in which every address leads to one
// broker on loopback. That broker advertises the hosts, of which the first few each lead a partition.
func kafkaAdvertising(t *testing.T, leaders int, hosts ...string) (destination.Destination, *fakenet.Network) {
	server := servers.StartKafka(t, kfake.NumBrokers(1), kfake.SeedTopics(1, kafkaTopic))
	topicID := server.TopicInfo(kafkaTopic).TopicID
	server.ControlKey(kmsg.Metadata.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		server.KeepControl()
		response, _ := request.ResponseKind().(*kmsg.MetadataResponse)
		topic := kmsg.MetadataResponseTopic{Topic: new(kafkaTopic), TopicID: topicID}
		for i, host := range hosts {
			response.Brokers = append(response.Brokers, kmsg.MetadataResponseBroker{NodeID: int32(i), Host: host, Port: 9092})
			if i < leaders {
				topic.Partitions = append(topic.Partitions, kmsg.MetadataResponseTopicPartition{Partition: int32(i), Leader: int32(i)})
			}
		}
		response.Topics = []kmsg.MetadataResponseTopic{topic}
		return response, nil, true
	})
	network := &fakenet.Network{
		Names: map[string][]string{"kafka.example.com": {kafkaPublicIP}, "inside.example.com": {"10.0.0.7"}},
		Answer: func(ctx context.Context, _ string) (net.Conn, error) {
			return dialLoopback(ctx, "tcp", server.Brokers())
		},
	}
	guarded := egress.NewNetwork(egress.Options{Resolver: network, Dial: network.Dial}).Dialer(egress.Protocol{Ports: []uint16{9092}})
	dial := func(ctx context.Context, _, address string) (net.Conn, error) {
		conn, err := guarded(ctx, "tcp", address)
		if err != nil {
			result, _ := egress.Explain(err, address)
			return nil, &destination.DialError{Result: result}
		}
		return conn, nil
	}
	return kafkaTo(t, destination.Endpoint{Settings: kafkaSettingsAt("kafka.example.com"), Dial: dial}), network
}

func TestKafkaNeverDialsAForbiddenAddressThatIsAdvertised(t *testing.T) {
	t.Parallel()
	for _, host := range []string{"10.0.0.7", "inside.example.com", "169.254.169.254", "::1", "localhost"} {
		to, network := kafkaAdvertising(t, 1, host)
		result := kafkaSend(t, to, destination.Unavailable, "advertises that broker as "+net.JoinHostPort(host, "9092"))
		if dials := network.Dials(); result.Cause != "forbidden_address" || !slices.Equal(dials, []string{kafkaPublicIP + ":9092"}) {
			t.Errorf("%s gives %+v, after dials to %v", host, result, dials)
		}
	}
}

func TestKafkaBoundsWhatAClusterCanMakeItDo(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		brokers, leaders int
		outcome          destination.Outcome
		words            string
		dials            int
	}{
		{brokers: 3000, leaders: 1, outcome: destination.Delivered, dials: 2},
		{brokers: 3000, leaders: 3000, outcome: destination.Unavailable, words: "more than 64 brokers", dials: 1},
		{brokers: 30_000, leaders: 1, outcome: destination.Unavailable, words: "larger than 256 KiB", dials: 1},
	} {
		hosts := []string{"kafka.example.com"}
		for len(hosts) < c.brokers {
			hosts = append(hosts, fmt.Sprintf("b%d.example.com", len(hosts)))
		}
		to, network := kafkaAdvertising(t, c.leaders, hosts...)
		kafkaSend(t, to, c.outcome, c.words)
		if got := len(network.Dials()); got != c.dials {
			t.Errorf("%+v made %d connections", c, got)
		}
	}
	to, _ := kafkaAdvertising(t, 1, "no host")
	kafkaSend(t, to, destination.Unavailable, "advertised.listeners")
}
