package egress

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	defaultMaxIdle         = 4096
	maxIdlePerHost         = 1024
	idleTimeout            = 55 * time.Second // under the minute after which many load balancers hang up
	handshakeTimeout       = 15 * time.Second
	pingAfterSilence       = 15 * time.Second
	pingTimeout            = 5 * time.Second
	maxResponseHeaderBytes = 64 << 10
	tlsSessionsKept        = 1024
)

// Options configures a Client. Whatever is left zero has its default.
type Options struct {
	Allow              []netip.Prefix // networks that may be reached although they are not public
	Limits             webhook.Limits
	MaxIdleConnections int // over all hosts
	Resolver           Resolver
	Dial               func(ctx context.Context, network, address string) (net.Conn, error) // is given an IP address and port, or the proxy's host and port
	RootCAs            *x509.CertPool
	Certificate        func() *tls.Certificate // for receivers that ask for one
	Proxy              *url.URL
}

// Client checks endpoint URLs and posts to them. It is safe for concurrent use.
type Client struct {
	URLRules
	transport *http.Transport

	// excusedHTTP carries plain http for profiles that ask for https, and reaches only the allowed networks. It has a
	// pool of its own so that it cannot pick up a connection that another profile opened to a public host.
	excusedHTTP *http.Transport

	dialer      dialer
	roots       *x509.CertPool
	certificate func() *tls.Certificate

	mu            sync.Mutex
	ownTransports *recent[webhook.ClientTLS, *http.Transport]
	tokens        *recent[tokenKey, *token]

	readBytes int
	keptBytes int
}

// NewClient returns a Client. It ignores proxy environment variables: a proxy would dial in the guard's place.
func NewClient(o Options) *Client {
	if o.Resolver == nil {
		o.Resolver = net.DefaultResolver
	}
	if o.Dial == nil {
		o.Dial = new(net.Dialer).DialContext
	}
	if o.Proxy != nil {
		o.Dial = proxy{url: o.Proxy, roots: o.RootCAs, connect: o.Dial}.tunnel
	}
	maxIdle, excusedIdle := cmp.Or(o.MaxIdleConnections, defaultMaxIdle), 0
	if len(o.Allow) > 0 {
		excusedIdle = maxIdle / 4
	}
	g, defaults := newGuard(o.Allow, o.Resolver), webhook.DefaultLimits()
	d := dialer{guard: g, connect: o.Dial}
	return &Client{
		URLRules:      URLRules{guard: g, maxURLLength: cmp.Or(o.Limits.URLLength, defaults.URLLength)},
		transport:     newTransport(d, maxIdle-excusedIdle, o.RootCAs, o.Certificate),
		excusedHTTP:   newTransport(dialer{guard: g, connect: o.Dial, needsTLS: true}, excusedIdle, nil, nil),
		dialer:        d,
		roots:         o.RootCAs,
		certificate:   o.Certificate,
		ownTransports: newRecent[webhook.ClientTLS, *http.Transport](ownTransportsKept),
		tokens:        newRecent[tokenKey, *token](tokensKept),
		readBytes:     cmp.Or(o.Limits.ResponseReadBytes, defaults.ResponseReadBytes),
		keptBytes:     cmp.Or(o.Limits.ResponseKeptBytes, defaults.ResponseKeptBytes),
	}
}

func newTransport(d dialer, maxIdle int, roots *x509.CertPool, certificate func() *tls.Certificate) *http.Transport {
	transport := &http.Transport{
		DialContext: d.dial,
		TLSClientConfig: &tls.Config{
			MinVersion:         tls.VersionTLS12,
			RootCAs:            roots,
			ClientSessionCache: tls.NewLRUClientSessionCache(tlsSessionsKept),
		},
		TLSHandshakeTimeout:    handshakeTimeout,
		ForceAttemptHTTP2:      true,
		HTTP2:                  &http.HTTP2Config{SendPingTimeout: pingAfterSilence, PingTimeout: pingTimeout},
		DisableCompression:     true,
		MaxIdleConns:           max(maxIdle, 1), // zero would mean no limit
		MaxIdleConnsPerHost:    maxIdlePerHost,
		IdleConnTimeout:        idleTimeout,
		MaxResponseHeaderBytes: maxResponseHeaderBytes,
	}
	if certificate != nil {
		transport.TLSClientConfig.GetClientCertificate = presenting(certificate)
	}
	return transport
}

// Close closes the idle connections. Requests under way are not interrupted.
func (c *Client) Close() {
	c.transport.CloseIdleConnections()
	c.excusedHTTP.CloseIdleConnections()
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, own := range c.ownTransports.entries {
		own.value.CloseIdleConnections()
	}
}
