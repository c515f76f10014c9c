package egress

import (
	"cmp"
	"crypto/x509"
	"net"
	"net/netip"
	"net/url"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const defaultDescriptors = 1 << 16

// Options configures a Network. Whatever is left zero has its default.
type Options struct {
	Allow     []netip.Prefix // networks that may be reached although they are not public
	URLLength int
	Resolver  Resolver
	Dial      DialFunc // is given an IP address and port, or the proxy's host and port
	RootCAs   *x509.CertPool
	Proxy     *url.URL
	// Descriptors bounds the sockets of all lookups, dials and connections together.
	Descriptors int
}

// Network is the way out for every protocol. It is safe for concurrent use.
type Network struct {
	URLRules
	// RootCAs are the authorities that the operator trusts. Nil means the system's.
	RootCAs *x509.CertPool

	dialing *guard // its lookups count among the sockets of their dials
	connect DialFunc
	sockets *sockets
}

// NewNetwork returns a Network. It ignores proxy environment variables: a proxy would dial in the guard's place.
func NewNetwork(o Options) *Network {
	if o.Resolver == nil {
		o.Resolver = net.DefaultResolver
	}
	if o.Dial == nil {
		o.Dial = new(net.Dialer).DialContext
	}
	if o.Proxy != nil {
		o.Dial = proxy{url: o.Proxy, roots: o.RootCAs, connect: o.Dial}.tunnel
	}
	open := newSockets(cmp.Or(o.Descriptors, defaultDescriptors))
	rules := URLRules{
		guard:        newGuard(o.Allow, spareResolver{o.Resolver, open.spare}),
		maxURLLength: cmp.Or(o.URLLength, webhook.DefaultLimits().URLLength),
	}
	return &Network{URLRules: rules, RootCAs: o.RootCAs, dialing: newGuard(o.Allow, o.Resolver), connect: o.Dial, sockets: open}
}

// MostAttempts returns how many attempts can be under way without one of them waiting for a descriptor.
func (n *Network) MostAttempts() int { return n.sockets.limit / dialSockets }

// Protocol is what the guard needs to know of the connections that a dialer makes.
type Protocol struct {
	// Name is what people call it. It is empty for webhooks over HTTP.
	Name string
	// Ports are the protocol's own, which the guard refuses to others.
	Ports []uint16
	// NeedsTLS marks a connection in the clear for a profile that asks for https. It reaches only the allowed networks.
	NeedsTLS bool
}

// Dialer returns a function that makes TCP connections to what the guard permits. Explain puts its errors into words.
func (n *Network) Dialer(protocol Protocol) DialFunc {
	return dialer{guard: n.dialing, connect: n.connect, sockets: n.sockets, protocol: protocol}.dial
}

// AllowsNetworks reports whether the operator has opened any network that is not public.
func (n *Network) AllowsNetworks() bool { return len(n.guard.allow) > 0 }
