package egress

import (
	"container/list"
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"

	"golang.org/x/sync/semaphore"
)

// dialSockets is what a dial may have open of its own: a lookup asks for IPv4 and IPv6 at once, and then two addresses race.
const dialSockets = 2

var errNoDescriptor = errors.New("every descriptor for outbound connections is in use")

// sockets bounds the descriptors of all dials and connections, whichever pool keeps them. To make room it ends those
// that no call has used for longest.
type sockets struct {
	// spare is for what comes on top: a dial's third address and later ones, and the lookups of URLs that are being saved.
	spare *semaphore.Weighted
	limit int

	mu      sync.Mutex
	open    int
	unused  list.List     // of *socket, the longest unused first
	changed chan struct{} // set while a dial waits for room
	holders map[string]*holder
}

func newSockets(descriptors int) *sockets {
	spare := max(descriptors/8, dialSockets)
	return &sockets{spare: semaphore.NewWeighted(int64(spare)), limit: max(descriptors-spare, dialSockets), holders: map[string]*holder{}}
}

// socket is one dial, and then its connection. The lock of its owner guards all but the connection.
type socket struct {
	net.Conn
	owner   *sockets
	weight  int    // the descriptors that it counts for; zero once it has ended
	end     func() // stops the dial, or closes the connection
	users   int
	place   *list.Element // in unused
	evicted bool
	holder  *holder
}

// reserve makes room for a dial, which stop ends. The socket starts with one user.
func (s *sockets) reserve(ctx context.Context, stop func()) (*socket, error) {
	for {
		s.mu.Lock()
		if s.open+dialSockets <= s.limit {
			s.open += dialSockets
			s.mu.Unlock()
			return &socket{owner: s, weight: dialSockets, end: stop, users: 1}, nil
		}
		if s.unused.Len() > 0 {
			oldest, _ := s.unused.Front().Value.(*socket)
			oldest.evicted = true
			oldest.shrinkTo(0)
			end := oldest.end
			s.mu.Unlock()
			end()
			continue
		}
		if s.changed == nil {
			s.changed = make(chan struct{})
		}
		changed := s.changed
		s.mu.Unlock()
		select {
		case <-changed:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (s *sockets) wakeDials() {
	if s.changed != nil {
		close(s.changed)
		s.changed = nil
	}
}

func (c *socket) shrinkTo(weight int) {
	c.owner.open -= c.weight - weight
	c.weight = weight
	if weight == 0 {
		c.leaveUnused()
		c.leaveHolder()
	}
	c.owner.wakeDials()
}

func (c *socket) leaveUnused() {
	if c.place != nil {
		c.owner.unused.Remove(c.place)
		c.place = nil
	}
}

// connected turns the dial into its connection. It reports false if the dial has been evicted meanwhile.
func (c *socket) connected(conn net.Conn) bool {
	c.owner.mu.Lock()
	defer c.owner.mu.Unlock()
	if c.evicted {
		return false
	}
	c.Conn = conn
	c.end = func() { _ = conn.Close() }
	c.shrinkTo(1)
	return true
}

func (c *socket) release() {
	c.owner.mu.Lock()
	defer c.owner.mu.Unlock()
	c.shrinkTo(0)
}

func (c *socket) Close() error {
	defer c.release()
	return c.Conn.Close()
}

// addUser reports false if it comes too late to keep the socket from being evicted.
func (c *socket) addUser() bool {
	c.owner.mu.Lock()
	defer c.owner.mu.Unlock()
	c.users++
	c.leaveUnused()
	return !c.evicted
}

func (c *socket) dropUser() {
	c.owner.mu.Lock()
	defer c.owner.mu.Unlock()
	c.users--
	if c.users == 0 && c.weight > 0 {
		c.joinUnused()
	}
}

func (c *socket) joinUnused() {
	c.place = c.owner.unused.PushBack(c)
	c.owner.wakeDials()
}

// spareResolver looks names up with the spare descriptors.
type spareResolver struct {
	Resolver
	spare *semaphore.Weighted
}

func (r spareResolver) LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error) {
	if err := r.spare.Acquire(ctx, dialSockets); err != nil {
		return nil, err
	}
	defer r.spare.Release(dialSockets)
	return r.Resolver.LookupNetIP(ctx, network, host)
}
