package kafka

import (
	"context"
	"errors"
	"slices"
	"sync"
)

// requests are those under way at one broker. When one runs out of time, the library closes the connection, and fails the
// others as if the broker had hung up. They must count as timeouts, or a broker that hangs is not known as one.
type requests struct {
	mu   sync.Mutex
	open []*openRequest
}

type openRequest struct {
	ended      func() error // its context's Err
	sawTimeout bool
}

func (r *openRequest) isOverdue() bool { return errors.Is(r.ended(), context.DeadlineExceeded) }

func (r *requests) begin(ctx context.Context) *openRequest {
	r.mu.Lock()
	defer r.mu.Unlock()
	request := &openRequest{ended: ctx.Err}
	r.open = append(r.open, request)
	return request
}

// end reports whether any request ran out of time while this one was under way.
func (r *requests) end(request *openRequest) (sawTimeout bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if slices.ContainsFunc(r.open, (*openRequest).isOverdue) {
		for _, other := range r.open {
			other.sawTimeout = true
		}
	}
	r.open = slices.DeleteFunc(r.open, func(other *openRequest) bool { return other == request })
	return request.sawTimeout
}
