package sqs

import (
	"context"
	"fmt"
	"log/slog"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/ulak-webhooks/ulak/source"
)

const (
	batchMessages = 10 // SQS's limit for each kind of call
	longPoll      = 20 * time.Second
	pollTimeout   = longPoll + 10*time.Second

	// mostCalls is how many receives, and how many answers, may be under way at once.
	mostCalls = 16
)

// conn keeps a FIFO group in order without knowing of groups: SQS gives out no more of one while any of it is in flight,
// and then starts at the first message that is not deleted.
type conn struct {
	client   *sqs.Client
	queueURL string
	log      *slog.Logger
	claim    time.Duration

	// Receives outlast a Fetch, which returns as soon as one of them has.
	receiving     context.Context
	stopReceiving context.CancelFunc
	results       chan received
	underWay      int
	wanted        int // grows while receives come back full
}

type received struct {
	messages []source.Message
	err      error
}

func newConn(client *sqs.Client, queueURL string, log *slog.Logger) *conn {
	c := &conn{client: client, queueURL: queueURL, log: log, results: make(chan received, mostCalls), wanted: 1}
	c.receiving, c.stopReceiving = context.WithCancel(context.Background())
	return c
}

func (c *conn) Fetch(ctx context.Context) (messages []source.Message, err error) {
	for ; c.underWay < c.wanted; c.underWay++ {
		go func() { c.results <- c.receive() }()
	}
	for more := true; more && err == nil; more = len(c.results) > 0 {
		select {
		case <-ctx.Done():
			return messages, nil
		case result := <-c.results:
			c.underWay--
			if len(result.messages) == batchMessages {
				c.wanted = min(c.wanted+1, mostCalls)
			} else {
				c.wanted = max(c.wanted-1, 1)
			}
			messages, err = append(messages, result.messages...), result.err
		}
	}
	return messages, err
}

func (c *conn) receive() (result received) {
	ctx, cancel := context.WithTimeout(c.receiving, pollTimeout)
	defer cancel()
	output, err := c.client.ReceiveMessage(ctx, &sqs.ReceiveMessageInput{
		QueueUrl: &c.queueURL, MaxNumberOfMessages: batchMessages, WaitTimeSeconds: seconds(longPoll), VisibilityTimeout: seconds(c.claim),
		MessageSystemAttributeNames: []types.MessageSystemAttributeName{types.MessageSystemAttributeNameSentTimestamp},
	})
	if err != nil {
		return received{err: explain(err)}
	}
	for _, message := range output.Messages {
		result.messages = append(result.messages, messageOf(message))
	}
	return result
}

func seconds(d time.Duration) int32 { return int32(d / time.Second) }

func (c *conn) Ack(ctx context.Context, messages []source.Message) error {
	return c.inBatches(ctx, "delete", messages, c.delete)
}

func (c *conn) Keep(ctx context.Context, waiting []source.Message) error {
	var due []source.Message
	for _, message := range waiting {
		if held := receiptOf(message); time.Since(held.claimedAt) > c.claim/2 {
			held.claimedAt = time.Now()
			due = append(due, message)
		}
	}
	return c.inBatches(ctx, "keep", due, c.hideFor(c.claim))
}

// Backlog leaves out delayed messages, which no node could take.
func (c *conn) Backlog(ctx context.Context) (int64, error) {
	return c.sumOf(ctx, types.QueueAttributeNameApproximateNumberOfMessages, types.QueueAttributeNameApproximateNumberOfMessagesNotVisible)
}

func (c *conn) sumOf(ctx context.Context, names ...types.QueueAttributeName) (sum int64, _ error) {
	output, err := c.client.GetQueueAttributes(ctx, &sqs.GetQueueAttributesInput{QueueUrl: &c.queueURL, AttributeNames: names})
	if err != nil {
		return 0, explain(err)
	}
	for _, name := range names {
		value, err := strconv.ParseInt(output.Attributes[string(name)], 10, 64)
		if err != nil {
			return 0, fmt.Errorf("read the queue's %s: %w", name, err)
		}
		sum += value
	}
	return sum, nil
}

func (c *conn) Close(ctx context.Context, unstored []source.Message) {
	c.stopReceiving()
	for range c.underWay {
		unstored = append(unstored, (<-c.results).messages...)
	}
	_ = c.inBatches(ctx, "hand back", unstored, c.hideFor(0)) // otherwise they come back when their claim lapses
}
