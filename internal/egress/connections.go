package egress

import (
	"context"
	"net"
)

// Connections are those that a library keeps for one endpoint. The library does not say which of them a call uses, so all
// count as used while any call is under way. Between calls they may be closed to make room, and so idle brokers never
// take the descriptors that other endpoints need.
type Connections struct {
	network *Network
	name    string
}

// holder is the state of Connections that have a call or a socket. The lock of the sockets guards it.
type holder struct {
	name    string
	calls   int
	sockets map[*socket]bool
}

// Connections returns those of that name. Values with the same name share their connections.
func (n *Network) Connections(name string) Connections { return Connections{network: n, name: name} }

// Dialer is Network.Dialer for these connections.
func (c Connections) Dialer(protocol Protocol) DialFunc {
	dial := c.network.Dialer(protocol)
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if made, ok := conn.(*socket); ok {
			c.adopt(made)
		}
		return conn, err
	}
}

func (c Connections) adopt(made *socket) {
	all := c.network.sockets
	all.mu.Lock()
	defer all.mu.Unlock()
	made.holder = all.holder(c.name)
	made.holder.sockets[made] = true
	if made.holder.calls == 0 {
		made.joinUnused()
	}
}

// Use keeps the connections open until release is called.
func (c Connections) Use() (release func()) {
	all := c.network.sockets
	all.mu.Lock()
	defer all.mu.Unlock()
	h := all.holder(c.name)
	h.calls++
	if h.calls == 1 {
		for held := range h.sockets {
			held.leaveUnused()
		}
	}
	return func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		h.calls--
		if h.calls > 0 {
			return
		}
		for held := range h.sockets {
			held.joinUnused()
		}
		all.forgetIfEmpty(h)
	}
}

func (s *sockets) holder(name string) *holder {
	if s.holders[name] == nil {
		s.holders[name] = &holder{name: name, sockets: map[*socket]bool{}}
	}
	return s.holders[name]
}

func (s *sockets) forgetIfEmpty(h *holder) {
	if h.calls == 0 && len(h.sockets) == 0 {
		delete(s.holders, h.name)
	}
}

func (c *socket) leaveHolder() {
	if c.holder != nil {
		delete(c.holder.sockets, c)
		c.owner.forgetIfEmpty(c.holder)
		c.holder = nil
	}
}
