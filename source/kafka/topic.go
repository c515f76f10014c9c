package kafka

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"syscall"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"
)

// The times that stand for a partition's ends in ListOffsets.
const (
	logStart = -2
	logEnd   = -1
)

const stampPrefix = "ulak topic "

var errReplaced = errors.New("the topic was deleted and made again; reading the new one from its start")

// incarnation tells a topic from any other of its name. A broker older than Kafka 2.8 gives no topic id.
type incarnation struct {
	clusterID string
	topicID   [16]byte
}

// stamp goes with each commit, because one that races the topic's deletion can land on its successor.
func (i incarnation) stamp() string { return fmt.Sprintf("%s%x", stampPrefix, i.topicID) }

// disowns reports whether a commit was made for an earlier topic of the same name.
func (i incarnation) disowns(metadata *string) bool {
	return metadata != nil && strings.HasPrefix(*metadata, stampPrefix) && *metadata != i.stamp()
}

func (c *conn) describe(ctx context.Context) (found incarnation, partitions []int32, err error) {
	request := kmsg.NewPtrMetadataRequest()
	request.Topics = []kmsg.MetadataRequestTopic{{Topic: &c.topic}}
	request.AllowAutoTopicCreation = false
	response, err := request.RequestWith(ctx, c.admin)
	if err != nil {
		return found, nil, err
	}
	if response.ClusterID != nil {
		found.clusterID = *response.ClusterID
	}
	for _, topic := range response.Topics {
		if err := kerr.ErrorForCode(topic.ErrorCode); err != nil {
			return found, nil, err
		}
		found.topicID = topic.TopicID
		for _, partition := range topic.Partitions {
			partitions = append(partitions, partition.Partition)
		}
	}
	return found, partitions, nil
}

// offsetsAt returns logStart or logEnd of each partition. An open transaction lies beyond the end.
func (c *conn) offsetsAt(ctx context.Context, end int64, partitions ...int32) (map[int32]int64, error) {
	topic := kmsg.ListOffsetsRequestTopic{Topic: c.topic}
	for _, partition := range partitions {
		wanted := kmsg.NewListOffsetsRequestTopicPartition()
		wanted.Partition, wanted.Timestamp = partition, end
		topic.Partitions = append(topic.Partitions, wanted)
	}
	request := kmsg.NewPtrListOffsetsRequest()
	request.IsolationLevel = 1 // read committed
	request.Topics = []kmsg.ListOffsetsRequestTopic{topic}
	response, err := request.RequestWith(ctx, c.admin)
	if err != nil {
		return nil, err
	}
	offsets := map[int32]int64{}
	for _, topic := range response.Topics {
		for _, partition := range topic.Partitions {
			if err := kerr.ErrorForCode(partition.ErrorCode); err != nil {
				return nil, fmt.Errorf("partition %d: %w", partition.Partition, err)
			}
			offsets[partition.Partition] = partition.Offset
		}
	}
	return offsets, nil
}

// commits returns the group's offsets, which are negative or missing where it has none.
func (c *conn) commits(ctx context.Context, partitions []int32) (map[int32]int64, error) {
	request := kmsg.NewPtrOffsetFetchRequest()
	request.Group = c.group
	request.Topics = []kmsg.OffsetFetchRequestTopic{{Topic: c.topic, Partitions: partitions}}
	response, err := request.RequestWith(ctx, c.admin)
	if err == nil {
		err = kerr.ErrorForCode(response.ErrorCode)
	}
	offsets := map[int32]int64{}
	if errors.Is(err, kerr.GroupIDNotFound) {
		return offsets, nil
	}
	if err != nil {
		return nil, err
	}
	for _, topic := range response.Topics {
		for _, partition := range topic.Partitions {
			if err := kerr.ErrorForCode(partition.ErrorCode); err != nil {
				return nil, fmt.Errorf("partition %d: %w", partition.Partition, err)
			}
			if !c.incarnation.disowns(partition.Metadata) {
				offsets[partition.Partition] = partition.Offset
			}
		}
	}
	return offsets, nil
}

// Backlog is the group's lag over all partitions, also those that other nodes read.
func (c *conn) Backlog(ctx context.Context) (int64, error) {
	lag, err := c.lag(ctx)
	return lag, c.explain(err)
}

func (c *conn) lag(ctx context.Context) (lag int64, err error) {
	found, partitions, err := c.describe(ctx)
	if err != nil {
		return 0, err
	}
	if found != c.incarnation {
		c.replaced.Store(true)
		return 0, errReplaced
	}
	commits, err := c.commits(ctx, partitions)
	if err != nil {
		return 0, err
	}
	starts, err := c.offsetsAt(ctx, logStart, partitions...)
	if err != nil {
		return 0, err
	}
	ends, err := c.offsetsAt(ctx, logEnd, partitions...)
	if err != nil {
		return 0, err
	}
	for partition, end := range ends {
		lag += max(end-max(commits[partition], starts[partition]), 0)
	}
	return lag, nil
}

// explain adds the remedy to a refusal that an operator can mend.
func (c *conn) explain(err error) error {
	var remedy string
	switch {
	case errors.Is(err, kerr.UnknownTopicOrPartition), errors.Is(err, kerr.UnknownTopicID):
		remedy = "the cluster has no topic " + c.topic + "; create it, or correct kafka-topic"
	case errors.Is(err, kerr.TopicAuthorizationFailed):
		remedy = "allow the user the operation Read on the topic " + c.topic
	case errors.Is(err, kerr.GroupAuthorizationFailed):
		remedy = "allow the user the operation Read on the group " + c.group
	case errors.Is(err, kerr.SaslAuthenticationFailed), errors.Is(err, kerr.UnsupportedSaslMechanism),
		errors.Is(err, kerr.IllegalSaslState):
		remedy = "the cluster refused the login; check kafka-mechanism, kafka-username and kafka-password"
	case errors.Is(err, kerr.InconsistentGroupProtocol):
		remedy = "another program uses the group " + c.group + "; give kafka-group a name of its own"
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, syscall.ECONNRESET):
		remedy = "a broker hung up before it answered; if it is running, check kafka-tls, kafka-mechanism, kafka-username and kafka-password"
	default:
		return err
	}
	return fmt.Errorf("%s (%w)", remedy, err)
}
