package kafka

import (
	"net"
	"slices"
	"testing"

	"github.com/twmb/franz-go/pkg/kmsg"
)

// FuzzKafkaMetadata wants that whatever a cluster says of itself gives a layout that can be used, or an error.
func FuzzKafkaMetadata(f *testing.F) {
	const version = 8
	seed := kmsg.MetadataResponse{
		Version: version,
		Brokers: []kmsg.MetadataResponseBroker{{NodeID: 1, Host: "A.example", Port: 9092}, {NodeID: 2, Host: "::1", Port: 9093}},
		Topics: []kmsg.MetadataResponseTopic{
			{Partitions: []kmsg.MetadataResponseTopicPartition{{Partition: 2, Leader: 1}, {Partition: 0, Leader: -1}, {Partition: 1, Leader: 2}}},
		},
	}
	f.Add(seed.AppendTo(nil), "order-7")
	f.Fuzz(func(t *testing.T, answer []byte, key string) {
		metadata := kmsg.MetadataResponse{Version: version}
		if metadata.ReadFrom(answer) != nil {
			return
		}
		found, err := readLayout(&metadata)
		if err != nil {
			return
		}
		if partition := found.partitionOf(key); partition < 0 || int(partition) >= len(found.leaders) {
			t.Errorf("the key is in partition %d of %d", partition, len(found.leaders))
		}
		led := slices.DeleteFunc(slices.Clone(found.leaders), func(address string) bool { return address == "" })
		if len(led) > 0 && found.leaders[found.anyPartition()] == "" {
			t.Errorf("a partition without a leader was chosen from %q", found.leaders)
		}
		for _, address := range led {
			if host, _, err := net.SplitHostPort(address); err != nil || host == "" {
				t.Errorf("the guard cannot judge %q: %v", address, err)
			}
		}
	})
}
