package kinds

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
)

// echo takes a second over each call, and answers each message with its body.
type echo struct {
	mu    sync.Mutex
	sizes []int
}

func (e *echo) Send(_ context.Context, messages []destination.Message) (results []destination.Result) {
	e.mu.Lock()
	e.sizes = append(e.sizes, len(messages))
	e.mu.Unlock()
	time.Sleep(time.Second)
	for _, message := range messages {
		results = append(results, destination.Result{Response: message.Body})
	}
	return results
}

func TestAttemptsAtOnceShareCallsAndGetTheirOwnResults(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		inner := &echo{}
		g := &gatherer{inner: inner, most: 10}
		began := time.Now()
		var attempts sync.WaitGroup
		for n := range 24 {
			attempts.Go(func() {
				body := fmt.Sprint(n)
				results := g.Send(t.Context(), []destination.Message{{Body: []byte(body)}})
				if len(results) != 1 || string(results[0].Response) != body {
					t.Errorf("message %d got %+v", n, results)
				}
			})
			synctest.Wait()
		}
		inner.mu.Lock()
		if !slices.Equal(inner.sizes, []int{1, 10, 10}) {
			t.Errorf("these calls went without a wait: %v", inner.sizes)
		}
		inner.mu.Unlock()
		attempts.Wait()
		if took := time.Since(began); !slices.Equal(inner.sizes, []int{1, 10, 10, 3}) || took != time.Second+gatheringTime {
			t.Errorf("the calls %v took %s", inner.sizes, took)
		}

		began = time.Now()
		g.Send(t.Context(), []destination.Message{{}})
		if took := time.Since(began); took != time.Second {
			t.Errorf("a message that was alone took %s", took)
		}
	})
}
