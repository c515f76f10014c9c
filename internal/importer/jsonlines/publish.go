// Package jsonlines publishes a stream of events, one a line, so that a second run repeats none of them.
package jsonlines

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/client"
)

const (
	batchEvents = 1000
	batchBytes  = 4 << 20
	// linger is how long a line waits for others, so that a slow pipe's events are not held back.
	linger    = 100 * time.Millisecond
	mostTries = 5
)

// Options says how lines become events.
type Options struct {
	// Tenant is asked for the tenant of a line that names none.
	Tenant func() (string, error)
	// Scope goes into each idempotency key: runs with different scopes share no events.
	Scope    string
	Progress func(t Tally, bytesRead int64)
}

// Tally counts the events that are on disk, whether this run or an earlier one put them there.
type Tally struct {
	Events     int `json:"events"`
	Deliveries int `json:"deliveries"`
	Blocked    int `json:"blocked"`
	Repeats    int `json:"repeats"` // those of Events that an earlier request published
	LastLine   int `json:"lastLine"`
}

type publisher struct {
	Options
	api   *client.Client
	tally Tally
	most  int // events in a batch; it shrinks to fit a server with lower limits
}

// Publish publishes the lines in order. At a bad line it stops, with every line before it published.
func Publish(ctx context.Context, api *client.Client, input io.Reader, o Options) (Tally, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lines := make(chan line)
	var readErr error
	go func() {
		defer close(lines)
		for next, err := range readLines(input, o) {
			if err != nil {
				readErr = err
				return
			}
			select {
			case lines <- next:
			case <-ctx.Done():
				readErr = context.Cause(ctx)
				return
			}
		}
	}()

	p := &publisher{Options: o, api: api, most: batchEvents}
	for {
		batch, ended := gather(ctx, lines)
		if ctx.Err() != nil {
			return p.tally, context.Cause(ctx)
		}
		if err := p.publish(ctx, batch); err != nil {
			return p.tally, err
		}
		if ended {
			return p.tally, readErr
		}
	}
}

func gather(ctx context.Context, lines <-chan line) (batch []line, ended bool) {
	var due <-chan time.Time
	for size := 0; len(batch) < batchEvents && size < batchBytes; {
		select {
		case next, open := <-lines:
			if !open {
				return batch, true
			}
			batch = append(batch, next)
			size += len(next.event)
			if due == nil {
				due = time.After(linger)
			}
		case <-due:
			return batch, false
		case <-ctx.Done():
			return batch, false
		}
	}
	return batch, false
}

func (p *publisher) publish(ctx context.Context, lines []line) error {
	var refusal error
	for len(lines) > 0 {
		batch := lines[:min(len(lines), p.most)]
		err := p.send(ctx, batch)
		problem, refused := errors.AsType[*client.Error](err)
		if err == nil {
			lines = lines[len(batch):]
			continue
		}
		if !refused {
			return err
		}
		index, cause, blamed := RefusedEvent(problem)
		switch tooLarge := problem.Status == http.StatusRequestEntityTooLarge; {
		case blamed && index < len(batch):
			// A batch is all or nothing, so the lines before the bad one go again without it.
			lines, refusal = lines[:index], fmt.Errorf("line %d: %w", batch[index].number, cause)
		case tooLarge && len(batch) > 1:
			p.most = len(batch) / 2
		case tooLarge:
			return fmt.Errorf("line %d: %w", batch[0].number, err)
		default:
			return err
		}
	}
	return refusal
}

// send may try again because every line has an id or an idempotency key.
func (p *publisher) send(ctx context.Context, batch []line) error {
	events := make([][]byte, len(batch))
	for i, l := range batch {
		events[i] = l.event
	}
	published, err := PublishBatch(ctx, p.api, events)
	for try := 1; try < mostTries && p.worthRepeating(err); try++ {
		select {
		case <-time.After(waitAfter(err, try)):
			published, err = PublishBatch(ctx, p.api, events)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	if err != nil {
		return err
	}
	p.tally.Repeats += published.Repeats
	for _, receipt := range published.Receipts {
		p.tally.Events++
		p.tally.Deliveries += int(receipt.DeliveryCount)
		if receipt.BlockedBy != "" {
			p.tally.Blocked++
		}
	}
	last := batch[len(batch)-1]
	p.tally.LastLine = last.number
	p.Progress(p.tally, last.bytesRead)
	return nil
}

// worthRepeating gives up at once on a server that has never answered, since the address is likely wrong.
func (p *publisher) worthRepeating(err error) bool {
	_, unanswered := errors.AsType[*client.ConnectionError](err)
	return client.IsTemporary(err) && (!unanswered || p.tally.Events > 0)
}

func waitAfter(err error, try int) time.Duration {
	wait := 250 * time.Millisecond << try
	if problem, ok := errors.AsType[*client.Error](err); ok {
		wait = max(wait, min(problem.RetryAfter, time.Minute))
	}
	return wait
}
