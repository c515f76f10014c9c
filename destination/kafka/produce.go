package kafka

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/destination"
)

// requestBytes is the most data in a request of several records. It keeps a batch under Kafka's default limit.
const requestBytes = 900 << 10

// produce writes the messages. It does not use the library's producer, which buffers records beyond their attempt, retries
// unseen, and fails a partition's whole buffer for one record. Here nothing is left to be sent once the call returns.
func (c *cluster) produce(ctx context.Context, messages []destination.Message) []destination.Result {
	results := make([]destination.Result, len(messages))
	records := make([]*record, len(messages))
	for i := range messages {
		records[i] = &record{message: &messages[i], result: &results[i]}
	}
	c.writeAll(ctx, records)
	// A leader that has moved is no reason to spend an attempt.
	records = slices.DeleteFunc(records, func(r *record) bool { return !r.misdirected })
	if len(records) > 0 && ctx.Err() == nil {
		c.writeAll(ctx, records)
	}
	return results
}

func (c *cluster) writeAll(ctx context.Context, records []*record) {
	current, failure := c.currentLayout(ctx)
	if failure != nil {
		for _, r := range records {
			*r.result = *failure
		}
		return
	}
	keyless := current.anyPartition()
	byLeader := map[string][]*record{}
	for _, r := range records {
		r.partition = keyless
		if r.message.OrderingKey != "" {
			r.partition = current.partitionOf(r.message.OrderingKey)
		}
		leader := current.leaders[r.partition]
		byLeader[leader] = append(byLeader[leader], r)
	}
	var writers sync.WaitGroup
	for leader, led := range byLeader {
		writers.Go(func() { writer{c, current, leader}.writeInParts(ctx, led) })
	}
	writers.Wait()
}

// writer writes to the partitions that one broker leads.
type writer struct {
	*cluster
	layout *layout
	leader string
}

func (w writer) writeInParts(ctx context.Context, records []*record) {
	start, bytes := 0, 0
	for i, r := range records {
		if i > start && bytes+len(r.message.Body) > requestBytes {
			w.write(ctx, records[start:i])
			start, bytes = i, 0
		}
		bytes += len(r.message.Body)
	}
	w.write(ctx, records[start:])
}

// write makes one request, and more only to find the record for which a batch was refused.
func (w writer) write(ctx context.Context, records []*record) {
	batches := map[int32][]*record{}
	for _, r := range records {
		batches[r.partition] = append(batches[r.partition], r)
	}
	answers, err := w.request(ctx, batches)
	if err != nil {
		w.fail(ctx, records, err)
		return
	}
	for partition, batch := range batches {
		at := slices.IndexFunc(answers, func(a kmsg.ProduceResponseTopicPartition) bool { return a.Partition == partition })
		if at < 0 {
			w.fail(ctx, batch, errNotKafka)
			continue
		}
		switch err := kerr.ErrorForCode(answers[at].ErrorCode); {
		case err == nil:
			for i, r := range batch {
				receipt := fmt.Appendf(nil, `{"partition":%d,"offset":%d}`, partition, answers[at].BaseOffset+int64(i))
				*r.result = destination.Result{Outcome: destination.Delivered, Response: receipt}
			}
		case len(batch) > 1 && blamesARecord(err):
			w.write(ctx, batch[:len(batch)/2])
			w.write(ctx, batch[len(batch)/2:])
		default:
			w.fail(ctx, batch, err)
		}
	}
}

func (w writer) request(ctx context.Context, batches map[int32][]*record) ([]kmsg.ProduceResponseTopicPartition, error) {
	if w.leader == "" {
		return nil, kerr.LeaderNotAvailable
	}
	b, err := w.broker(w.leader)
	if err != nil {
		return nil, err
	}
	left := longestWait
	if deadline, ok := ctx.Deadline(); ok {
		left = time.Until(deadline)
	}
	// The library waits out a quota's pause. One that leaves no time for the write is Ulak's to wait.
	pause := b.pause()
	if pause > 0 && pause > left/2 {
		return nil, quotaError(pause)
	}
	topic := kmsg.ProduceRequestTopic{Topic: w.settings.topic, TopicID: w.layout.topicID}
	for partition, batch := range batches {
		encoded := kmsg.ProduceRequestTopicPartition{Partition: partition, Records: encodeBatch(batch, time.Now())}
		topic.Partitions = append(topic.Partitions, encoded)
	}
	request := kmsg.NewPtrProduceRequest()
	request.Topics = []kmsg.ProduceRequestTopic{topic}
	// The broker stops waiting for replicas while there is time to say so.
	request.TimeoutMillis = int32(max((left-pause).Milliseconds()*3/4, 1))
	response, err := b.request(ctx, request)
	if err != nil {
		return nil, err
	}
	produced, _ := response.(*kmsg.ProduceResponse)
	b.notePause(produced)
	if len(produced.Topics) != 1 {
		return nil, errNotKafka
	}
	return produced.Topics[0].Partitions, nil
}

func (w writer) fail(ctx context.Context, records []*record, err error) {
	result := w.explain(ctx, w.leader, err)
	if result.Outcome == destination.Unavailable || result.Outcome == destination.TimedOut {
		w.layout.doubted.Store(true)
	}
	for _, r := range records {
		*r.result = result
		r.misdirected = mayBeMisdirected(err)
	}
}

// blamesARecord reports whether a batch was refused, unwritten, for what it holds.
func blamesARecord(err error) bool {
	return isAny(err, kerr.MessageTooLarge, kerr.RecordListTooLarge, kerr.InvalidRecord, kerr.CorruptMessage)
}

func isAny(err error, targets ...error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}
