package servers

import (
	"context"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
)

const kafkaPatience = 30 * time.Second

// Kafka is a cluster of franz-go's kfake, in the test's own process. It has three brokers unless an option says otherwise.
type Kafka struct {
	// Cluster is replaced by Start.
	*kfake.Cluster
	// Login is what the cluster's own clients need in order to connect, if it has TLS or SASL.
	Login []kgo.Opt

	t         testing.TB
	options   []kfake.Opt
	addresses []string
}

// StartKafka starts a cluster on 127.0.0.1, and stops it when the test ends. To keep its data and offsets across Stop and
// Start, pass kfake.DataDir(t.TempDir()).
func StartKafka(t testing.TB, options ...kfake.Opt) *Kafka {
	t.Helper()
	k := &Kafka{t: t, options: options}
	k.Start()
	t.Cleanup(k.Stop)
	k.addresses = k.ListenAddrs()
	var ports []int
	for _, address := range k.addresses {
		ports = append(ports, int(netip.MustParseAddrPort(address).Port()))
	}
	k.options = append([]kfake.Opt{kfake.Ports(ports...)}, options...)
	return k
}

// Stop closes the ports and every connection.
func (k *Kafka) Stop() { k.Close() }

// Start starts a stopped cluster on the same ports.
func (k *Kafka) Start() {
	k.t.Helper()
	cluster, err := kfake.NewCluster(k.options...)
	if err != nil {
		k.t.Fatalf("starting kfake: %v", err)
	}
	k.Cluster = cluster
}

// Brokers returns the addresses, separated by commas.
func (k *Kafka) Brokers() string { return strings.Join(k.addresses, ",") }

// Client returns a client, which the caller closes.
func (k *Kafka) Client(options ...kgo.Opt) *kgo.Client {
	k.t.Helper()
	all := append([]kgo.Opt{kgo.SeedBrokers(k.addresses...), kgo.DisableClientMetrics(), kgo.ProducerLinger(0)}, k.Login...)
	client, err := kgo.NewClient(append(all, options...)...)
	if err != nil {
		k.t.Fatalf("making a Kafka client: %v", err)
	}
	return client
}

// Put writes records, each to the topic and partition that it names.
func (k *Kafka) Put(records ...*kgo.Record) {
	k.t.Helper()
	client := k.Client(kgo.RecordPartitioner(kgo.ManualPartitioner()))
	defer client.Close()
	ctx, cancel := context.WithTimeout(context.Background(), kafkaPatience)
	defer cancel()
	if err := client.ProduceSync(ctx, records...).FirstErr(); err != nil {
		k.t.Fatalf("writing to Kafka: %v", err)
	}
}

// Records reads at least what a topic held at the call, in the order of each partition. The topic has no transactions.
func (k *Kafka) Records(topic string) []*kgo.Record {
	k.t.Helper()
	unread := map[int32]int64{} // the last offset of each partition
	for _, partition := range k.PartitionInfos(topic) {
		if partition.HighWatermark > partition.LogStartOffset {
			unread[partition.Partition] = partition.HighWatermark - 1
		}
	}
	client := k.Client(kgo.ConsumeTopics(topic), kgo.DisableFetchSessions(), kgo.FetchMaxWait(50*time.Millisecond))
	defer client.Close()
	ctx, cancel := context.WithTimeout(context.Background(), kafkaPatience)
	defer cancel()
	var records []*kgo.Record
	for len(unread) > 0 {
		fetches := client.PollFetches(ctx)
		if err := fetches.Err(); err != nil {
			k.t.Fatalf("reading from Kafka: %v", err)
		}
		for _, record := range fetches.Records() {
			records = append(records, record)
			if record.Offset >= unread[record.Partition] {
				delete(unread, record.Partition)
			}
		}
	}
	return records
}
