package kafka

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/internal/broker/kafka"
)

// mostLeaders bounds the brokers that a cluster can make one endpoint connect to.
const mostLeaders = 64

// layout says where a topic's partitions are.
type layout struct {
	topicID [16]byte
	leaders []string // the address for each partition, or "" while it has no leader
	foundAt time.Time
	doubted atomic.Bool // a write has failed, perhaps because a leader moved
}

func (l *layout) isFresh() bool {
	return l != nil && !l.doubted.Load() && time.Since(l.foundAt) < layoutLife
}

// partitionOf hashes a key as Java's client does.
func (l *layout) partitionOf(key string) int32 {
	return int32(kgo.StickyKeyPartitioner(nil).ForTopic("").Partition(&kgo.Record{Key: []byte(key)}, len(l.leaders)))
}

// anyPartition prefers one that has a leader.
func (l *layout) anyPartition() int32 {
	start := rand.IntN(len(l.leaders))
	for step := range l.leaders {
		if partition := (start + step) % len(l.leaders); l.leaders[partition] != "" {
			return int32(partition)
		}
	}
	return int32(start)
}

func (c *cluster) askForLayout(ctx context.Context, address string) (*layout, error) {
	b, err := c.broker(address)
	if err != nil {
		return nil, err
	}
	topic := kmsg.NewMetadataRequestTopic()
	topic.Topic = &c.settings.topic
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{topic}
	request.AllowAutoTopicCreation = false
	response, err := b.request(ctx, request)
	if err != nil {
		return nil, err
	}
	metadata, _ := response.(*kmsg.MetadataResponse)
	return readLayout(metadata)
}

func readLayout(metadata *kmsg.MetadataResponse) (*layout, error) {
	if len(metadata.Topics) != 1 {
		return nil, errNotKafka
	}
	topic := metadata.Topics[0]
	if err := kerr.ErrorForCode(topic.ErrorCode); err != nil {
		return nil, err
	}
	if len(topic.Partitions) == 0 {
		return nil, kerr.LeaderNotAvailable
	}
	advertised := map[int32]kmsg.MetadataResponseBroker{}
	for _, b := range metadata.Brokers {
		advertised[b.NodeID] = b
	}
	found := &layout{topicID: topic.TopicID, leaders: make([]string, len(topic.Partitions)), foundAt: time.Now()}
	addresses := map[int32]string{}
	for _, partition := range topic.Partitions {
		if partition.Partition < 0 || int(partition.Partition) >= len(found.leaders) {
			return nil, errNotKafka
		}
		leader, hasLeader := advertised[partition.Leader]
		if hasLeader && addresses[leader.NodeID] == "" {
			address, ok := kafka.Address(leader.Host, leader.Port)
			if !ok {
				return nil, unfitError("the cluster advertises a malformed host or port; mend its advertised.listeners")
			}
			addresses[leader.NodeID] = address
		}
		if len(addresses) > mostLeaders {
			return nil, unfitError(fmt.Sprintf("the topic is on more than %d brokers; use one with fewer partitions", mostLeaders))
		}
		found.leaders[partition.Partition] = addresses[partition.Leader]
	}
	return found, nil
}
