package http

import (
	"bufio"
	"bytes"
	"crypto/x509"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"sync/atomic"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/fakenet"
)

// receiver is a real server on loopback, and a client that may reach it.
type receiver struct {
	*httptest.Server
	client      *Client
	connections atomic.Int32
}

func loopbackClient(t testing.TB, roots *x509.CertPool) *Client {
	client := newClient(setup{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, Resolver: fakenet.EmptyResolver{}, RootCAs: roots})
	t.Cleanup(client.Close)
	return client
}

func startReceiver(t testing.TB, http2 bool, handler http.HandlerFunc) *receiver {
	r := &receiver{Server: httptest.NewUnstartedServer(handler)}
	r.Config.ErrorLog = log.New(io.Discard, "", 0)
	r.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			r.connections.Add(1)
		}
	}
	roots := x509.NewCertPool()
	r.EnableHTTP2 = http2
	if http2 {
		r.StartTLS()
		roots.AddCert(r.Certificate())
	} else {
		r.Start()
	}
	t.Cleanup(r.Close)
	r.client = loopbackClient(t, roots)
	return r
}

func (r *receiver) request() Request { return Request{URL: r.URL + "/", Body: []byte(`{"n":1}`)} }

func overBothProtocols(t *testing.T, test func(t *testing.T, http2 bool)) {
	t.Run("HTTP1", func(t *testing.T) { test(t, false) })
	t.Run("HTTP2", func(t *testing.T) { test(t, true) })
}

// startRawReceiver takes one request on loopback and hands its bytes, and the connection, to serve.
func startRawReceiver(t *testing.T, serve func(conn *net.TCPConn, request string)) string {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		conn, err := listener.AcceptTCP()
		if err != nil {
			return
		}
		defer func() { _ = conn.Close() }()
		var seen bytes.Buffer
		if request, err := http.ReadRequest(bufio.NewReader(io.TeeReader(conn, &seen))); err == nil {
			_, _ = io.Copy(io.Discard, request.Body)
		}
		serve(conn, seen.String())
	}()
	return "http://" + listener.Addr().String()
}
