//go:build unix

package e2e

import (
	"net"
	"net/url"
	"sync"
	"sync/atomic"
	"testing"
)

// dbProxy stands between a node and PostgreSQL, and breaks what passes through it.
type dbProxy struct {
	url string

	mu      sync.Mutex
	links   []*dbLink
	stalled bool
}

type dbLink struct {
	node, server net.Conn
	silent       atomic.Bool
}

func startDBProxy(t *testing.T, databaseURL string) *dbProxy {
	address, err := url.Parse(databaseURL)
	if err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	server := address.Host
	address.Host = listener.Addr().String()
	p := &dbProxy{url: address.String()}
	t.Cleanup(func() { _ = listener.Close(); p.cut() })
	go func() {
		for {
			node, err := listener.Accept()
			if err != nil {
				return
			}
			p.link(node, server)
		}
	}()
	return p
}

func (p *dbProxy) link(node net.Conn, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		_ = node.Close()
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	link := &dbLink{node: node, server: server}
	link.silent.Store(p.stalled)
	p.links = append(p.links, link)
	go link.pass(node, server)
	go link.pass(server, node)
}

// pass drops everything once the link is silent, even the news that one side has hung up.
func (l *dbLink) pass(from, to net.Conn) {
	for buffer := make([]byte, 32<<10); ; {
		n, err := from.Read(buffer)
		if l.silent.Load() {
			if err != nil {
				return
			}
			continue
		}
		if _, writeErr := to.Write(buffer[:n]); err != nil || writeErr != nil {
			_ = to.Close()
			return
		}
	}
}

// cut closes every connection. New ones are served.
func (p *dbProxy) cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, link := range p.links {
		_, _ = link.node.Close(), link.server.Close()
	}
	p.links = nil
}

// stall silences every connection for good, and each new one until heal.
func (p *dbProxy) stall() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stalled = true
	for _, link := range p.links {
		link.silent.Store(true)
	}
}

func (p *dbProxy) heal() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.stalled = false
}
