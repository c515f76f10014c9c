package aws

import (
	"context"
	"fmt"

	"github.com/ulak-webhooks/ulak/destination"
)

// BatchSize is the most entries that SQS and EventBridge take in one call.
const BatchSize = 10

// Batcher sends messages through a service's batch call. Entry is one message as the SDK has it.
type Batcher[Entry any] struct {
	Caller Caller
	// MostBytes bounds the entries of one call together, and so each of them.
	MostBytes int
	// Prepare returns a message's entry and the bytes that it counts for. Its error says why it can never be sent.
	Prepare func(message destination.Message) (entry Entry, size int, err error)
	// Call returns one result for each entry, or the SDK's error.
	Call func(ctx context.Context, entries []Entry) ([]destination.Result, error)
}

// batch is the entries of one call, with their places among the messages.
type batch[Entry any] struct {
	entries []Entry
	places  []int
	size    int
}

// Send returns one result for each message.
func (b Batcher[Entry]) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	results := make([]destination.Result, len(messages))
	waiting := b.pack(messages, results)
	for len(waiting) > 0 {
		next := waiting[0]
		waiting = waiting[1:]
		answers, err := b.Call(ctx, next.entries)
		if err != nil && len(next.entries) > 1 && mayBeOneEntry(err) {
			// The service took none of them, so each can go again, alone.
			waiting = append(next.singly(), waiting...)
			continue
		}
		for i, place := range next.places {
			if err != nil {
				results[place] = b.Caller.Failed(err)
			} else {
				results[place] = answers[i]
			}
		}
	}
	return results
}

// pack fills in the results of the messages that it leaves out.
func (b Batcher[Entry]) pack(messages []destination.Message, results []destination.Result) (batches []*batch[Entry]) {
	var last *batch[Entry]
	for place, message := range messages {
		entry, size, err := b.Prepare(message)
		if err == nil && size > b.MostBytes {
			err = fmt.Errorf("message too large: it has %d bytes, and %s takes %d at most; publish less, or shorten it with a transformation",
				size, b.Caller.service.Title, b.MostBytes)
		}
		if err != nil {
			results[place] = destination.Result{Outcome: destination.Rejected, Detail: err.Error()}
			continue
		}
		if last == nil || len(last.entries) == BatchSize || last.size+size > b.MostBytes {
			last = new(batch[Entry])
			batches = append(batches, last)
		}
		last.entries = append(last.entries, entry)
		last.places = append(last.places, place)
		last.size += size
	}
	return batches
}

func (b *batch[Entry]) singly() (singles []*batch[Entry]) {
	for i := range b.entries {
		singles = append(singles, &batch[Entry]{entries: b.entries[i : i+1], places: b.places[i : i+1]})
	}
	return singles
}
