package kinds

import (
	"context"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
)

// gatheringTime is short enough not to look like queuing to the lane, which would then send fewer at once.
const gatheringTime = 3 * time.Millisecond

// gatherer joins the attempts that an endpoint makes at once, so that a kind can use its service's batch call. A message
// that is alone goes at once. A lane attempts only the head of each ordering key, so order within a batch means nothing.
type gatherer struct {
	inner destination.Destination
	most  int

	mu      sync.Mutex
	sending int
	open    *gathering
}

// gathering is the messages of one Send. The caller that opened it sends it, and the others wait.
type gathering struct {
	messages []destination.Message
	full     chan struct{}
	results  []destination.Result
	done     chan struct{}
}

func (g *gatherer) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	joined, first, isAlone := g.join(messages)
	if first == 0 {
		if !isAlone {
			joined.wait()
		}
		g.send(ctx, joined)
	}
	<-joined.done
	return joined.results[first : first+len(messages)]
}

// join returns the gathering that has the messages, and where in it they start.
func (g *gatherer) join(messages []destination.Message) (joined *gathering, first int, isAlone bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.open == nil || len(g.open.messages)+len(messages) > g.most {
		g.open = &gathering{full: make(chan struct{}), done: make(chan struct{})}
		g.sending++
	}
	joined = g.open
	first = len(joined.messages)
	joined.messages = append(joined.messages, messages...)
	if len(joined.messages) >= g.most {
		close(joined.full)
		g.open = nil
	}
	return joined, first, g.sending == 1
}

func (joined *gathering) wait() {
	select {
	case <-joined.full:
	case <-time.After(gatheringTime):
	}
}

func (g *gatherer) send(ctx context.Context, joined *gathering) {
	g.mu.Lock()
	if g.open == joined {
		g.open = nil
	}
	g.mu.Unlock()

	joined.results = g.inner.Send(ctx, joined.messages)

	g.mu.Lock()
	g.sending--
	g.mu.Unlock()
	close(joined.done)
}
