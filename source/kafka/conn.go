package kafka

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/source"
)

const (
	// sessionTimeout is how long a killed node's partitions wait. It is the least that brokers allow by default.
	sessionTimeout = 6 * time.Second
	fetchRecords   = 2000
	fetchBytes     = 4 << 20 // from each broker
)

// conn reads the topic as one member of the group.
type conn struct {
	topic, group string
	incarnation  incarnation
	options      []kgo.Opt
	log          *slog.Logger

	admin  *kgo.Client
	member atomic.Pointer[kgo.Client] // nil until the first Fetch
	hangUp context.CancelFunc

	ledger      ledger
	replaced    atomic.Bool
	commitFails bool // Ack and Keep share a goroutine
}

func connect(ctx context.Context, topic, group string, options []kgo.Opt, log *slog.Logger) (source.Conn, error) {
	alive, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	c := &conn{topic: topic, group: group, log: log, hangUp: hangUp, ledger: ledger{lines: map[int32]*line{}}}
	c.options = slices.Clip(append(options, kgo.WithContext(alive)))
	var err error
	// With few retries, an outage is reported with its cause and not as a timeout.
	c.admin, err = kgo.NewClient(append(c.options, kgo.RequestRetries(3), kgo.MetadataMinAge(time.Second))...)
	if err != nil {
		hangUp()
		return nil, err
	}
	c.incarnation, _, err = c.describe(ctx)
	if err != nil {
		c.Close(ctx, nil)
		return nil, c.explain(err)
	}
	return c, nil
}

func (c *conn) join() (*kgo.Client, error) {
	if member := c.member.Load(); member != nil {
		return member, nil
	}
	forget := func(_ context.Context, _ *kgo.Client, gone map[string][]int32) { c.ledger.forget(gone[c.topic]) }
	start := &starter{conn: c}
	member, err := kgo.NewClient(append(c.options,
		kgo.ConsumerGroup(c.group),
		kgo.ConsumeTopics(c.topic),
		kgo.DisableAutoCommit(),
		kgo.ConsumeStartOffset(kgo.NewOffset().AtStart()),
		kgo.ConsumeResetOffset(kgo.NoResetOffset()), // so that a loss is seen, and not passed over
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.KeepControlRecords(), // so that the commit passes a transaction's end, and the lag reaches zero
		kgo.FetchMaxBytes(fetchBytes),
		kgo.FetchMaxWait(time.Second), // a partition that is gained waits for the fetch under way
		kgo.MetadataMaxAge(30*time.Second),
		kgo.MetadataMinAge(time.Second),
		kgo.SessionTimeout(sessionTimeout),
		kgo.HeartbeatInterval(time.Second),
		kgo.BlockRebalanceOnPoll(), // until what was polled is in the ledger
		kgo.OnOffsetsFetched(start.noteCommits),
		kgo.AdjustFetchOffsetsFn(start.begin),
		kgo.OnPartitionsRevoked(forget),
		kgo.OnPartitionsLost(forget),
	)...)
	c.member.Store(member)
	return member, err
}

// starter decides where reading begins in the partitions that a rebalance brings. The library calls its methods in turn.
type starter struct {
	*conn
	disowned []int32
}

func (s *starter) noteCommits(_ context.Context, _ *kgo.Client, response *kmsg.OffsetFetchResponse) error {
	s.disowned = nil
	for _, topic := range response.Topics {
		for _, partition := range topic.Partitions {
			if s.incarnation.disowns(partition.Metadata) {
				s.disowned = append(s.disowned, partition.Partition)
			}
		}
	}
	return nil
}

func (s *starter) begin(_ context.Context, all map[string]map[int32]kgo.Offset) (map[string]map[int32]kgo.Offset, error) {
	offsets := all[s.topic]
	for partition := range offsets {
		if slices.Contains(s.disowned, partition) {
			offsets[partition] = kgo.NewOffset().AtStart()
		}
		s.ledger.begin(partition, offsets[partition].EpochOffset().Offset)
	}
	return all, nil
}

func (c *conn) Fetch(ctx context.Context) ([]source.Message, error) {
	member, err := c.join()
	if err != nil {
		return nil, err
	}
	defer member.AllowRebalance()
	var messages []source.Message
	for _, fetch := range member.PollRecords(ctx, fetchRecords) {
		for _, topic := range fetch.Topics {
			if topic.TopicID != [16]byte{} && topic.TopicID != c.incarnation.topicID {
				return messages, errReplaced
			}
			for _, partition := range topic.Partitions {
				messages = c.appendMessages(messages, partition.Records)
				if err := c.mend(ctx, member, partition.Partition, partition.Err); err != nil {
					return messages, c.explain(err)
				}
			}
		}
	}
	return messages, nil
}

func (c *conn) appendMessages(messages []source.Message, records []*kgo.Record) []source.Message {
	for _, record := range records {
		receipt := c.ledger.add(record.Partition, kgo.EpochOffset{Epoch: record.LeaderEpoch, Offset: record.Offset + 1})
		if record.Attrs.IsControl() {
			c.ledger.settle(receipt)
			continue
		}
		message := source.Message{
			Body: record.Value,
			// Every release must make the same text.
			Identity: fmt.Sprintf("kafka %q %s %x %d %d",
				c.incarnation.clusterID, c.topic, c.incarnation.topicID, record.Partition, record.Offset),
			Place:   fmt.Sprintf("partition %d, offset %d", record.Partition, record.Offset),
			Receipt: receipt,
		}
		if record.Value == nil {
			message.Place += ", a tombstone"
		}
		if record.Timestamp.UnixMilli() > 0 {
			message.PublishedAt = record.Timestamp
		}
		messages = append(messages, message)
	}
	return messages
}

// mend deals with a fetch's error, and returns one that ends the connection.
func (c *conn) mend(ctx context.Context, member *kgo.Client, partition int32, err error) error {
	if lost, ok := errors.AsType[*kgo.ErrDataLoss](err); ok {
		c.log.Error("Kafka has lost messages: a replica that lacked them became the leader",
			"partition", partition, "from", lost.ResetTo, "before", lost.ConsumedTo)
		c.moveTo(member, partition, kgo.EpochOffset{Epoch: lost.ResetToEpoch, Offset: lost.ResetTo})
		return nil
	}
	if session, ok := errors.AsType[*kgo.ErrGroupSession](err); ok && isPassing(session.Err) {
		return nil // the library joins again, and Backlog shows an outage
	}
	if !errors.Is(err, kerr.OffsetOutOfRange) {
		return err
	}
	starts, err := c.offsetsAt(ctx, logStart, partition)
	if err != nil {
		return err
	}
	start, expected := starts[partition], c.ledger.expected(partition)
	if expected < start {
		c.log.Error("messages are lost: Kafka deleted them before they were read; raise the topic's retention",
			"partition", partition, "from", max(expected, 0), "before", start)
	} else {
		c.log.Error("messages may be lost: the partition ends before the group's offset; reading it again from its start",
			"partition", partition, "offset", expected)
	}
	c.moveTo(member, partition, kgo.EpochOffset{Epoch: -1, Offset: start})
	return nil
}

// moveTo goes on at another offset, which is committed in its turn, so that a loss is logged once.
func (c *conn) moveTo(member *kgo.Client, partition int32, to kgo.EpochOffset) {
	c.ledger.settle(c.ledger.add(partition, to))
	member.SetOffsets(map[string]map[int32]kgo.EpochOffset{c.topic: {partition: to}})
}

// Close hands nothing back: what is not committed goes to whoever reads the partition next.
func (c *conn) Close(ctx context.Context, _ []source.Message) {
	member := c.member.Load()
	if member != nil {
		_ = member.LeaveGroupContext(ctx) // failing that, the others wait for the session to time out
	}
	c.hangUp()
	if member != nil {
		member.Close()
	}
	c.admin.Close()
}
