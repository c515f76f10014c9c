package servers

import (
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// Relay stands in front of a server on loopback, and breaks what passes through it.
type Relay struct {
	// Address is the host:port to use in place of the server's.
	Address string

	mu      sync.Mutex
	links   map[*link]bool
	isDown  bool
	stalled bool
}

type link struct {
	client, server net.Conn
	silent         atomic.Bool
}

// StartRelay passes connections on to a host:port until the test ends.
func StartRelay(tb testing.TB, server string) *Relay {
	tb.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	r := &Relay{Address: listener.Addr().String(), links: map[*link]bool{}}
	tb.Cleanup(func() {
		_ = listener.Close()
		r.SetDown(true)
	})
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			r.connect(client, server)
		}
	}()
	return r
}

// RelayURL starts a Relay to the server of a URL, and returns the URL that leads through it.
func RelayURL(tb testing.TB, serverURL string) (*Relay, string) {
	tb.Helper()
	through, err := url.Parse(serverURL)
	if err != nil {
		tb.Fatal(err)
	}
	r := StartRelay(tb, through.Host)
	through.Host = r.Address
	return r, through.String()
}

func (r *Relay) connect(client net.Conn, address string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.isDown {
		_ = client.Close()
		return
	}
	server, err := net.Dial("tcp", address)
	if err != nil {
		_ = client.Close()
		return
	}
	l := &link{client: client, server: server}
	l.silent.Store(r.stalled)
	r.links[l] = true
	go l.pass(client, server)
	go l.pass(server, client)
}

// pass drops everything once the link is silent, even the news that one side has hung up.
func (l *link) pass(from, to net.Conn) {
	buffer := make([]byte, 32<<10)
	for {
		n, readErr := from.Read(buffer)
		if l.silent.Load() {
			if readErr != nil {
				return
			}
			continue
		}
		_, writeErr := to.Write(buffer[:n])
		if readErr != nil || writeErr != nil {
			_ = to.Close()
			return
		}
	}
}

// Cut closes every connection. New ones are served.
func (r *Relay) Cut() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for l := range r.links {
		_ = l.client.Close()
		_ = l.server.Close()
	}
	clear(r.links)
}

// SetDown closes every connection, and each new one for as long as the relay is down.
func (r *Relay) SetDown(down bool) {
	r.mu.Lock()
	r.isDown = down
	r.mu.Unlock()
	if down {
		r.Cut()
	}
}

// SetStalled makes connections swallow what they are sent. Those that have been stalled stay so.
func (r *Relay) SetStalled(stalled bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stalled = stalled
	for l := range r.links {
		if stalled {
			l.silent.Store(true)
		}
	}
}
