package sqs

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"
	"golang.org/x/sync/errgroup"

	"github.com/ulak-webhooks/ulak/source"
)

// batchCall answers up to ten messages, and returns the entries that failed. An entry's id is its index.
type batchCall func(ctx context.Context, batch []source.Message) ([]types.BatchResultErrorEntry, error)

// inBatches fails only if a whole call does. A message whose own entry fails comes again, and makes no second event.
func (c *conn) inBatches(ctx context.Context, verb string, messages []source.Message, call batchCall) error {
	var (
		mu     sync.Mutex
		failed []types.BatchResultErrorEntry
	)
	calls, ctx := errgroup.WithContext(ctx)
	calls.SetLimit(mostCalls)
	for batch := range slices.Chunk(messages, batchMessages) {
		calls.Go(func() error {
			entries, err := withOneRetry(ctx, batch, call)
			mu.Lock()
			defer mu.Unlock()
			failed = append(failed, entries...)
			return err
		})
	}
	if err := calls.Wait(); err != nil {
		return fmt.Errorf("%s messages: %w", verb, explain(err))
	}
	if len(failed) > 0 {
		c.log.Warn("SQS refused an answer to some messages, which will come again",
			"answer", verb, "messages", len(failed), "code", aws.ToString(failed[0].Code))
	}
	return nil
}

// withOneRetry repeats the entries that failed by SQS's own fault.
func withOneRetry(ctx context.Context, batch []source.Message, call batchCall) (failed []types.BatchResultErrorEntry, _ error) {
	entries, err := call(ctx, batch)
	if err != nil {
		return nil, err
	}
	var again []source.Message
	for _, entry := range entries {
		index, err := strconv.Atoi(aws.ToString(entry.Id))
		if entry.SenderFault || err != nil || index < 0 || index >= len(batch) {
			failed = append(failed, entry)
		} else {
			again = append(again, batch[index])
		}
	}
	if len(again) == 0 {
		return failed, nil
	}
	entries, err = call(ctx, again)
	return append(failed, entries...), err
}

func (c *conn) delete(ctx context.Context, batch []source.Message) ([]types.BatchResultErrorEntry, error) {
	input := &sqs.DeleteMessageBatchInput{QueueUrl: &c.queueURL}
	for i, message := range batch {
		entry := types.DeleteMessageBatchRequestEntry{Id: new(strconv.Itoa(i)), ReceiptHandle: receiptOf(message).handle}
		input.Entries = append(input.Entries, entry)
	}
	output, err := c.client.DeleteMessageBatch(ctx, input)
	if err != nil {
		return nil, err
	}
	return output.Failed, nil
}

func (c *conn) hideFor(timeout time.Duration) batchCall {
	return func(ctx context.Context, batch []source.Message) ([]types.BatchResultErrorEntry, error) {
		input := &sqs.ChangeMessageVisibilityBatchInput{QueueUrl: &c.queueURL}
		for i, message := range batch {
			input.Entries = append(input.Entries, types.ChangeMessageVisibilityBatchRequestEntry{
				Id: new(strconv.Itoa(i)), ReceiptHandle: receiptOf(message).handle, VisibilityTimeout: seconds(timeout),
			})
		}
		output, err := c.client.ChangeMessageVisibilityBatch(ctx, input)
		if err != nil {
			return nil, err
		}
		return output.Failed, nil
	}
}
