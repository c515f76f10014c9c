//go:build unix

package brokers

import (
	"testing"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	kafkasource "github.com/ulak-webhooks/ulak/source/kafka"
)

func init() {
	kindsUnderTest = append(kindsUnderTest, kindUnderTest{name: "kafka", at: kafkaSettingsAt, open: kafkaPlace})
	sourceAdaptors = append(sourceAdaptors, sourceAdaptor{
		name: "kafka", open: kafkaQueue, ordersThroughFaults: true, ordersAcrossNodes: true,
	})
}

func kafkaPlace(tb testing.TB, restartable bool) place {
	server := kafkaStart(tb, 6, restartable)
	received := func() []destination.Message { return kafkaReceived(server) }
	return place{settings: kafkaSettings(server), received: received, stop: server.Stop, start: server.Start}
}

func kafkaStart(tb testing.TB, partitions int32, restartable bool) *servers.Kafka {
	var options []kfake.Opt
	if restartable {
		options = append(options, kfake.DataDir(tb.TempDir()))
	}
	server := servers.StartKafka(tb, options...)
	if err := server.CreateTopic(kafkaTopic, partitions, nil); err != nil {
		tb.Fatal(err)
	}
	return server
}

func kafkaQueue(tb testing.TB, needs sourceNeeds) *sourceQueue {
	server := kafkaStart(tb, 1, needs.outages)
	var lostAcks *kfake.FaultHandle
	return &sourceQueue{
		flags:   []string{"--kafka-brokers=" + server.Brokers(), "--kafka-topic=" + kafkaTopic},
		publish: func(bodies ...string) { kafkaPut(server, 0, bodies...) },
		waiting: func() int { return int(server.PartitionInfo(kafkaTopic, 0).HighWatermark - kafkaCommit(server, 0)) },
		stop:    server.Stop,
		start:   server.Start,
		loseAcks: func(on bool) {
			if on {
				lostAcks = server.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Err: kerr.RebalanceInProgress, Count: -1})
			} else if lostAcks != nil {
				lostAcks.Remove()
			}
		},
	}
}

func kafkaPut(server *servers.Kafka, partition int32, bodies ...string) {
	var records []*kgo.Record
	for _, body := range bodies {
		records = append(records, &kgo.Record{Topic: kafkaTopic, Partition: partition, Value: []byte(body)})
	}
	server.Put(records...)
}

// kafkaCommit returns zero if the group has no commit.
func kafkaCommit(server *servers.Kafka, partition int32) int64 {
	group := server.GroupInfo(kafkasource.DefaultGroup)
	if group == nil {
		return 0
	}
	return group.Commits[kafkaTopic][partition].Offset
}
