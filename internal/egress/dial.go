package egress

import (
	"cmp"
	"context"
	"net"
	"net/netip"
	"time"
)

const (
	dialTimeout   = 15 * time.Second // with the lookup; net/http lets a dial outlive its request
	fallbackDelay = 250 * time.Millisecond
	maxAddresses  = 8 // so that one name cannot cost hundreds of sockets
)

// DialFunc makes a connection, as net.Dialer.DialContext does.
type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

// dialer connects only to addresses that the guard has just permitted. No name goes further down, so there is no
// second lookup for DNS rebinding to answer differently.
type dialer struct {
	guard    *guard
	connect  DialFunc
	sockets  *sockets
	protocol Protocol
}

func (d dialer) dial(ctx context.Context, _, address string) (net.Conn, error) {
	var t target
	if refused := t.setAuthority(address); refused != nil {
		return nil, refused
	}
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	reserved, err := d.sockets.reserve(ctx, cancel)
	if err != nil {
		return nil, errNoDescriptor
	}
	// Without a Progress it is for the caller to say when the connection is idle.
	if p, ok := ctx.Value(ProgressKey{}).(*Progress); ok {
		p.keep(reserved)
	}
	conn, err := d.lookUpAndConnect(ctx, t)
	if err != nil {
		reserved.release()
		return nil, err
	}
	if !reserved.connected(conn) {
		_ = conn.Close()
		return nil, errNoDescriptor
	}
	return reserved, nil
}

func (d dialer) lookUpAndConnect(ctx context.Context, t target) (net.Conn, error) {
	NoteStage(ctx, StageLookup)
	addrs, err := d.guard.permitted(ctx, peer{host: t.host, port: t.port, protocol: d.protocol})
	if err != nil {
		return nil, err
	}
	NoteStage(ctx, StageConnect)
	addrs = alternateFamilies(addrs)
	return d.race(ctx, addrs[:min(len(addrs), maxAddresses)], t.port)
}

type dialResult struct {
	conn net.Conn
	err  error
}

// race starts on the next address whenever one fails or is slow, and keeps the first connection (RFC 8305).
// The caller ends the other dials by cancelling ctx.
func (d dialer) race(ctx context.Context, addrs []netip.Addr, port uint16) (net.Conn, error) {
	if len(addrs) == 1 {
		return d.connect(ctx, "tcp", netip.AddrPortFrom(addrs[0], port).String())
	}
	var spares int64
	defer func() { d.sockets.spare.Release(spares) }()
	results := make(chan dialResult)
	decided := make(chan struct{})
	defer close(decided)
	try := func(addr netip.Addr) {
		conn, err := d.connect(ctx, "tcp", netip.AddrPortFrom(addr, port).String())
		select {
		case results <- dialResult{conn, err}:
		case <-decided:
			if err == nil {
				_ = conn.Close()
			}
		}
	}

	var failure, unreachable error
	for started, failed := 0, 0; ; {
		// A dial that has been ended starts on no further address: its descriptors are another's by now.
		goesOn := started < len(addrs) && ctx.Err() == nil
		if !goesOn && failed == started {
			return nil, cmp.Or(failure, ctx.Err(), unreachable)
		}
		var slow <-chan time.Time
		if goesOn {
			hasSocket := int64(started-failed) < dialSockets+spares
			if !hasSocket && d.sockets.spare.TryAcquire(1) {
				spares++
				hasSocket = true
			}
			if hasSocket {
				go try(addrs[started])
				started++
			}
			slow = time.After(fallbackDelay)
		}
		select {
		case <-slow:
		case result := <-results:
			if result.err == nil {
				return result.conn, nil
			}
			failed++
			// A host without IPv6 fails every AAAA record at once, which says nothing of the receiver.
			if isUnreachable(result.err) {
				unreachable = result.err
			} else if failure == nil {
				failure = result.err
			}
		}
	}
}

// alternateFamilies keeps the resolver's order within IPv4 and within IPv6, and starts with the family it put first.
func alternateFamilies(addrs []netip.Addr) []netip.Addr {
	var preferred, other []netip.Addr
	for _, addr := range addrs {
		if addr.Is4() == addrs[0].Is4() {
			preferred = append(preferred, addr)
		} else {
			other = append(other, addr)
		}
	}
	mixed := make([]netip.Addr, 0, len(addrs))
	for i := range max(len(preferred), len(other)) {
		if i < len(preferred) {
			mixed = append(mixed, preferred[i])
		}
		if i < len(other) {
			mixed = append(mixed, other[i])
		}
	}
	return mixed
}
