package egress

import (
	"context"
	"net"
	"net/netip"
	"slices"
)

const allowRemedy = "or ask the operator to add its network to --allow-network"

// Resolver finds the addresses of a name. *net.Resolver is one.
type Resolver interface {
	LookupNetIP(ctx context.Context, network, host string) ([]netip.Addr, error)
}

// guard decides which addresses may be dialled.
type guard struct {
	allow    []netip.Prefix
	resolver Resolver
}

// peer is all that the guard's decision depends on.
type peer struct {
	host     host
	port     uint16
	protocol Protocol
}

func newGuard(allow []netip.Prefix, resolver Resolver) *guard {
	g := &guard{resolver: resolver}
	for _, prefix := range allow {
		const mappedBits = 96
		if prefix.Addr().Is4In6() && prefix.Bits() >= mappedBits {
			prefix = netip.PrefixFrom(prefix.Addr().Unmap(), prefix.Bits()-mappedBits)
		}
		g.allow = append(g.allow, prefix)
	}
	return g
}

// permitted returns at least one address that may be dialled, or a *refusal, or a *lookupError.
func (g *guard) permitted(ctx context.Context, p peer) ([]netip.Addr, error) {
	restriction := p.restriction()
	if restriction != nil && len(g.allow) == 0 {
		return nil, restriction
	}
	addrs, err := g.resolve(ctx, p.host)
	if err != nil {
		return nil, err
	}
	var permitted []netip.Addr
	for _, addr := range addrs {
		if g.allows(addr) || restriction == nil && classify(addr) == classPublic {
			permitted = append(permitted, addr.Unmap())
		}
	}
	switch {
	case len(permitted) > 0:
		return permitted, nil
	case restriction != nil:
		return nil, restriction
	}
	class := classify(addrs[0])
	if p.host.addr.IsValid() {
		return nil, refuse(reasonAddress, "%s is %s; use a public address, %s", p.host.name, class, remedyFor(class))
	}
	// The address itself is withheld, or tenants could read the operator's internal DNS.
	return nil, refuse(reasonAddress, "%s resolves to %s; use a public host, %s", p.host.name, class, remedyFor(class))
}

// restriction returns why the peer is refused unless it is inside an allowed network, or nil.
func (p peer) restriction() *refusal {
	switch {
	case p.host.isLocal():
		return refuse(reasonLocalName, "%s is a local name; use a public host, %s", p.host.name, allowRemedy)
	case servicePorts[p.port] != "" && !slices.Contains(p.protocol.Ports, p.port):
		return refuse(reasonPort, "port %d belongs to %s; give the receiver another port, %s", p.port, servicePorts[p.port], allowRemedy)
	case p.protocol.NeedsTLS && p.protocol.Name != "":
		return refuse(reasonPlainHTTP, "the endpoint's profile sends only over TLS; connect to %s with TLS, %s", p.protocol.Name, allowRemedy)
	case p.protocol.NeedsTLS:
		return refuse(reasonPlainHTTP, "the endpoint's profile sends only over https; give the receiver an https:// URL, %s", allowRemedy)
	}
	return nil
}

// allows reports whether the operator has opened an address. A metadata service hands out the machine's credentials,
// so no range opens it in passing.
func (g *guard) allows(addr netip.Addr) bool {
	addr = bare(addr)
	return slices.ContainsFunc(g.allow, func(prefix netip.Prefix) bool {
		return prefix.Contains(addr) && (prefix.IsSingleIP() || !isMetadata(addr))
	})
}

func remedyFor(class addressClass) string {
	if class == classMetadata {
		return "since only an --allow-network entry for that one address opens it"
	}
	return allowRemedy
}

func (g *guard) resolve(ctx context.Context, h host) ([]netip.Addr, error) {
	if h.addr.IsValid() {
		return []netip.Addr{h.addr}, nil
	}
	if h.isLocalhost() { // RFC 6761: these are loopback, whatever DNS says
		return []netip.Addr{netip.AddrFrom4([4]byte{127, 0, 0, 1}), netip.IPv6Loopback()}, nil
	}
	addrs, err := g.resolver.LookupNetIP(ctx, "ip", h.name)
	if err == nil && len(addrs) == 0 {
		err = &net.DNSError{Err: "no addresses", Name: h.name, IsNotFound: true}
	}
	if err != nil {
		return nil, &lookupError{err}
	}
	return addrs, nil
}

// lookupError marks whatever a Resolver returns as a failure of DNS.
type lookupError struct{ cause error }

func (e *lookupError) Error() string { return e.cause.Error() }
func (e *lookupError) Unwrap() error { return e.cause }
