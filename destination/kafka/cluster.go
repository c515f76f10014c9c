package kafka

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/ulak-webhooks/ulak/destination"
)

const (
	// layoutLife is how soon keys follow a change in the number of partitions.
	layoutLife = time.Minute
	// headStart is how long a broker has to describe the topic before the next one is asked too.
	headStart = time.Second
)

// cluster is what one endpoint knows of its tenant's Kafka.
type cluster struct {
	endpoint destination.Endpoint
	settings settings

	layout    atomic.Pointer[layout]
	lookingUp chan struct{} // a lock that can be waited for with a context

	mu      sync.Mutex
	brokers map[string]*broker // by address: the seeds and the topic's leaders at most
	closed  bool
}

func newCluster(endpoint destination.Endpoint, s settings) *cluster {
	return &cluster{endpoint: endpoint, settings: s, lookingUp: make(chan struct{}, 1), brokers: map[string]*broker{}}
}

func (c *cluster) broker(address string) (*broker, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.closed {
		return nil, kgo.ErrClientClosed
	}
	if c.brokers[address] == nil {
		made, err := newBroker(address, c.endpoint, c.settings)
		if err != nil {
			return nil, err
		}
		c.brokers[address] = made
	}
	return c.brokers[address], nil
}

// keepOnly closes the connections to all other addresses.
func (c *cluster) keepOnly(addresses []string) {
	var closing sync.WaitGroup
	c.mu.Lock()
	for address, b := range c.brokers {
		if !slices.Contains(addresses, address) {
			delete(c.brokers, address)
			closing.Go(b.client.Close)
		}
	}
	c.mu.Unlock()
	closing.Wait()
}

func (c *cluster) close() {
	c.mu.Lock()
	c.closed = true
	c.mu.Unlock()
	c.keepOnly(nil)
}

func (c *cluster) currentLayout(ctx context.Context) (current *layout, failure *destination.Result) {
	if known := c.layout.Load(); known.isFresh() {
		return known, nil
	}
	select {
	case c.lookingUp <- struct{}{}:
		defer func() { <-c.lookingUp }()
	case <-ctx.Done():
		return nil, new(destination.Unreached(ctx.Err()))
	}
	known := c.layout.Load()
	if known.isFresh() {
		return known, nil
	}
	current, failure = c.lookUp(ctx, c.addresses(known))
	if failure != nil {
		return nil, failure
	}
	c.layout.Store(current)
	c.keepOnly(c.addresses(current))
	return current, nil
}

// addresses returns the seeds, and then the other leaders of a layout, which may be nil.
func (c *cluster) addresses(l *layout) []string {
	addresses := slices.Clone(c.settings.seeds)
	if l == nil {
		return addresses
	}
	for _, leader := range l.leaders {
		if leader != "" && !slices.Contains(addresses, leader) {
			addresses = append(addresses, leader)
		}
	}
	return addresses
}

// lookUp asks one broker after another for the topic, until one answers. A refusal is an answer, so a wrong password is
// tried once. If none answers, it reports the first failure.
func (c *cluster) lookUp(ctx context.Context, addresses []string) (*layout, *destination.Result) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type answer struct {
		layout  *layout
		address string
		err     error
	}
	answers := make(chan answer, len(addresses))
	var first *destination.Result
	for asked, failed := 0, 0; failed < len(addresses); {
		var next <-chan time.Time
		if asked < len(addresses) && ctx.Err() == nil {
			address := addresses[asked]
			asked++
			next = time.After(headStart)
			go func() {
				found, err := c.askForLayout(ctx, address)
				answers <- answer{found, address, err}
			}()
		} else if failed == asked {
			break
		}
		select {
		case <-next:
		case got := <-answers:
			if got.err == nil {
				return got.layout, nil
			}
			result := c.explain(ctx, got.address, got.err)
			if isAnswer(got.err) {
				return nil, &result
			}
			if first == nil {
				first = &result
			}
			failed++
		}
	}
	if first == nil {
		first = new(destination.Unreached(ctx.Err()))
	}
	return nil, first
}
