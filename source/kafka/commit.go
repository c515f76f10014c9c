package kafka

import (
	"context"
	"errors"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/source"
)

func isRebalance(err error) bool {
	return errors.Is(err, kerr.RebalanceInProgress) || errors.Is(err, kerr.IllegalGeneration) || errors.Is(err, kerr.UnknownMemberID)
}

// isPassing is false only for a refusal that a new try would meet again.
func isPassing(err error) bool {
	refusal, refused := errors.AsType[*kerr.Error](err)
	return !refused || refusal.Retriable || isRebalance(err)
}

func (c *conn) Ack(ctx context.Context, messages []source.Message) error {
	for _, message := range messages {
		receipt, _ := message.Receipt.(*entry)
		c.ledger.settle(receipt)
	}
	return c.commit(ctx)
}

// Keep makes up for a commit that failed. The messages need nothing: the library's heartbeats keep the partitions.
func (c *conn) Keep(ctx context.Context, _ []source.Message) error { return c.commit(ctx) }

func (c *conn) commit(ctx context.Context) error {
	if c.replaced.Load() {
		return errReplaced
	}
	offsets := c.ledger.due()
	if len(offsets) == 0 {
		return nil
	}
	err := c.send(ctx, offsets)
	switch {
	case err == nil:
		c.ledger.committed(offsets)
		c.commitFails = false
	case !isPassing(err):
		return c.explain(err)
	case !isRebalance(err) && !c.commitFails:
		c.log.Warn("cannot commit offsets; trying again", "error", err)
		c.commitFails = true
	}
	return nil
}

func (c *conn) send(ctx context.Context, offsets map[int32]kgo.EpochOffset) (failure error) {
	stamp := c.incarnation.stamp()
	ctx = kgo.PreCommitFnContext(ctx, func(request *kmsg.OffsetCommitRequest) error {
		for _, topic := range request.Topics {
			for i := range topic.Partitions {
				topic.Partitions[i].Metadata = &stamp
			}
		}
		return nil
	})
	done := func(_ *kgo.Client, _ *kmsg.OffsetCommitRequest, response *kmsg.OffsetCommitResponse, err error) {
		if err != nil {
			failure = err
			return
		}
		for _, topic := range response.Topics {
			for _, partition := range topic.Partitions {
				if partition.ErrorCode != 0 {
					failure = kerr.ErrorForCode(partition.ErrorCode)
				}
			}
		}
	}
	c.member.Load().CommitOffsetsSync(ctx, map[string]map[int32]kgo.EpochOffset{c.topic: offsets}, done)
	return failure
}
