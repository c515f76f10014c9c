package rabbitmq

import (
	"cmp"
	"context"
	"sync"

	"github.com/ulak-webhooks/ulak/internal/destination/clientcache"
)

// client keeps the one connection on which an endpoint publishes, and replaces it when it fails.
type client struct {
	mu      sync.Mutex
	current *connection
	users   map[*connection]int // the messages in flight on each connection that has any
	dialing *dialing
	closed  bool
}

// dialing is an attempt to connect, whose failure is shared by all who waited for it.
type dialing struct {
	done chan struct{}
	err  error
}

func newClient() *client { return &client{users: map[*connection]int{}} }

// connection returns an open connection, which the caller must release.
func (c *client) connection(ctx context.Context, connect func(context.Context) (*connection, error)) (*connection, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.dialing != nil {
		if err := c.awaitDialing(ctx); err != nil {
			return nil, err
		}
	}
	if !c.closed && (c.current == nil || c.current.amqp.IsClosed()) {
		if err := c.dial(ctx, connect); err != nil {
			return nil, err
		}
	}
	if c.closed {
		return nil, clientcache.ErrClosed
	}
	c.users[c.current]++
	return c.current, nil
}

// awaitDialing is called with the lock, and gives it up meanwhile.
func (c *client) awaitDialing(ctx context.Context) error {
	attempt := c.dialing
	c.mu.Unlock()
	defer c.mu.Lock()
	select {
	case <-attempt.done:
		return cmp.Or(attempt.err, ctx.Err())
	case <-ctx.Done():
		return ctx.Err()
	}
}

// dial is called with the lock, and gives it up meanwhile.
func (c *client) dial(ctx context.Context, connect func(context.Context) (*connection, error)) error {
	attempt := &dialing{done: make(chan struct{})}
	defer close(attempt.done)
	c.dialing = attempt
	c.mu.Unlock()
	conn, err := connect(ctx)
	c.mu.Lock()
	c.dialing = nil
	switch {
	case err == nil && c.closed:
		conn.abort()
	case err == nil:
		c.current = conn
	case ctx.Err() == nil: // otherwise the others have time left, and try for themselves
		attempt.err = err
	}
	return err
}

// retire takes a connection that may be hanging out of use. The messages that are on it keep their time.
func (c *client) retire(conn *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.current == conn {
		c.current = nil
	}
}

func (c *client) release(conn *connection) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.users[conn]--
	if c.users[conn] > 0 {
		return
	}
	delete(c.users, conn)
	if conn != c.current {
		conn.abort()
	}
}

func (c *client) close() {
	c.mu.Lock()
	c.closed = true
	for conn := range c.users {
		conn.abort()
	}
	last := c.current
	c.mu.Unlock()
	if last != nil {
		last.close()
	}
}
