package nats

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	public "github.com/ulak-webhooks/ulak/source"
)

const (
	batchMessages = 500
	batchBytes    = 4 << 20
	framingBytes  = 64 << 10 // room for a message's subjects

	fetchWait = 5 * time.Second
	heartbeat = time.Second
)

// reader is the public source.Conn and source.Keeper for one consumer.
type reader struct {
	*Source
	js       jetstream.JetStream
	consumer jetstream.Consumer
	config   jetstream.ConsumerConfig
	epoch    time.Time
	fetch    jetstream.MessageBatch
}

// receipt is one delivery of a message.
type receipt struct {
	jetstream.Msg
	origin    *jetstream.MsgMetadata
	epoch     time.Time // of the consumer that delivered it
	claimedAt time.Time // when the server last started to wait for its acknowledgement
}

func receiptOf(message public.Message) *receipt {
	held, _ := message.Receipt.(*receipt)
	return held
}

func (r *reader) Fetch(ctx context.Context) (_ []public.Message, err error) {
	if r.fetch == nil {
		r.fetch, err = r.startFetch()
		if err != nil {
			return nil, err
		}
	}
	select {
	case <-ctx.Done():
		return nil, nil
	case first, open := <-r.fetch.Messages():
		if open {
			return r.addArrived(r.add(nil, first)), nil
		}
		err = r.fetch.Error()
		r.fetch = nil
		return nil, err
	}
}

func (r *reader) startFetch() (jetstream.MessageBatch, error) {
	// A consumer that the operator made may set lower bounds. The largest message must fit, or it would never come.
	bytes := cmp.Or(r.config.MaxRequestMaxBytes, max(batchBytes, largestMessage(r.conn)))
	wait := min(fetchWait, cmp.Or(r.config.MaxRequestExpires, fetchWait))
	return r.consumer.Fetch(min(batchMessages, cmp.Or(r.config.MaxRequestBatch, batchMessages)),
		jetstream.FetchMaxBytes(bytes), jetstream.FetchMaxWait(wait), jetstream.FetchHeartbeat(min(heartbeat, wait/2)))
}

func (r *reader) add(messages []public.Message, message jetstream.Msg) []public.Message {
	origin, err := message.Metadata()
	if err != nil {
		r.log.Warn("a NATS message did not come from the stream, and is dropped", "subject", message.Subject())
		return messages
	}
	return append(messages, public.Message{
		Body: message.Data(), Identity: fmt.Sprintf("%s %d", origin.Stream, origin.Sequence.Stream), PublishedAt: origin.Timestamp,
		Place:   fmt.Sprintf("sequence %d, subject %s", origin.Sequence.Stream, message.Subject()),
		Receipt: &receipt{Msg: message, origin: origin, epoch: r.epoch, claimedAt: time.Now()},
	})
}

func (r *reader) addArrived(messages []public.Message) []public.Message {
	for arrived := r.fetch.Messages(); len(arrived) > 0; {
		messages = r.add(messages, <-arrived)
	}
	return messages
}

// Ack never fails: an answer that does not get through only brings its message again.
func (r *reader) Ack(_ context.Context, messages []public.Message) error {
	for _, message := range messages {
		held := receiptOf(message)
		r.progress.settle(held)
		switch {
		case message.Refusal == "":
			_ = held.Ack()
		case takesReasons(r.conn.ConnectedServerVersion()):
			_ = held.TermWithReason(message.Refusal)
		default:
			_ = held.Term()
		}
	}
	return nil
}

// takesReasons reports whether a server is 2.10.4 or later. An older one ignores a termination that has a reason.
func takesReasons(version string) bool {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // what cannot be read counts as old
	return slices.Compare([]int{major, minor, patch}, []int{2, 10, 4}) >= 0
}

// Keep also saves how far the stream is read.
func (r *reader) Keep(ctx context.Context, waiting []public.Message) error {
	for _, message := range waiting {
		if held := receiptOf(message); time.Since(held.claimedAt) > r.config.AckWait/2 {
			held.claimedAt = time.Now()
			_ = held.InProgress()
		}
	}
	if r.progress.unsure {
		asking, cancel := context.WithTimeout(ctx, heartbeat)
		defer cancel()
		// If the server is away, the fetch says so.
		if info, err := r.info(asking); err == nil {
			r.progress.observe(info)
		}
	}
	_ = r.saveProgress(ctx) // the next call tries again
	return nil
}

// info looks the consumer up, since Consumer.Info is not safe beside other calls.
func (r *reader) info(ctx context.Context) (*jetstream.ConsumerInfo, error) {
	consumer, err := r.js.Consumer(ctx, r.options.Stream, r.options.Consumer)
	if err != nil {
		return nil, err
	}
	return consumer.CachedInfo(), nil
}

func (r *reader) Backlog(ctx context.Context) (int64, error) {
	info, err := r.info(ctx)
	if err != nil {
		return 0, err
	}
	return int64(info.NumPending) + int64(info.NumAckPending), nil
}

// Close hands the messages back, so that another node need not wait for them.
func (r *reader) Close(ctx context.Context, unstored []public.Message) {
	if r.fetch != nil {
		unstored = r.addArrived(unstored)
	}
	slices.SortFunc(unstored, func(a, b public.Message) int {
		return cmp.Compare(receiptOf(a).origin.Sequence.Stream, receiptOf(b).origin.Sequence.Stream)
	})
	for _, message := range unstored {
		_ = receiptOf(message).Nak()
	}
	_ = r.saveProgress(ctx) // the next start asks the consumer
}
