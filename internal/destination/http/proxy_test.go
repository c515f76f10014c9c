package http

import (
	"context"
	"crypto/x509"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/fakenet"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// startProxy reports what it is asked for, and joins every tunnel to the receiver whatever that was. Without
// a receiver it answers 502.
func startProxy(t *testing.T, to *receiver, overTLS bool) (*httptest.Server, chan string) {
	asked := make(chan string, 16)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic dWxhazpwQHNz" {
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		asked <- r.Method + " " + r.RequestURI
		if to == nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		far, err := net.Dial("tcp", to.Listener.Addr().String())
		if err != nil {
			t.Error(err)
			return
		}
		defer func() { _ = far.Close() }()
		near, _, _ := http.NewResponseController(w).Hijack()
		defer func() { _ = near.Close() }()
		_, _ = io.WriteString(near, "HTTP/1.1 200 Connection established\r\n\r\n")
		go func() { _, _ = io.Copy(near, far) }()
		_, _ = io.Copy(far, near)
	}))
	if overTLS {
		server.StartTLS()
	} else {
		server.Start()
	}
	t.Cleanup(server.Close)
	return server, asked
}

// throughProxy can dial nothing but the proxy, and is allowed no private network.
func throughProxy(t *testing.T, server *httptest.Server, user string) *Client {
	network := &fakenet.Network{Names: map[string][]string{"example.com": {"10.0.0.5", "93.184.216.34"}, "rebound.example": {"10.0.0.5"}}}
	address, err := egress.ParseProxy(strings.Replace(server.URL, "://", "://"+user+"@", 1))
	if err != nil {
		t.Fatal(err)
	}
	roots := x509.NewCertPool()
	if server.TLS != nil {
		roots.AddCert(server.Certificate()) // every httptest server has this one, for example.com
	}
	network.Answer = func(ctx context.Context, address string) (net.Conn, error) {
		if address != server.Listener.Addr().String() {
			t.Errorf("dialled %s, which is not the proxy", address)
			return nil, net.ErrClosed
		}
		return new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	client := newClient(setup{Resolver: network, Dial: network.Dial, Proxy: address, RootCAs: roots})
	t.Cleanup(client.Close)
	return client
}

func TestAPrivateProxyIsToldOnlyAddressesThatTheGuardPermits(t *testing.T) {
	for url, tunnel := range map[string]string{
		"http://example.com/": "CONNECT 93.184.216.34:80", "https://example.com/": "CONNECT 93.184.216.34:443",
	} {
		overTLS := strings.HasPrefix(url, "https")
		server, asked := startProxy(t, startReceiver(t, overTLS, func(_ http.ResponseWriter, r *http.Request) {
			if r.Host != "example.com" || r.Header.Get("Proxy-Authorization") != "" {
				t.Errorf("the receiver got host %s and %v", r.Host, r.Header)
			}
		}), overTLS)
		client := throughProxy(t, server, "ulak:p%40ss")
		for _, forbidden := range []string{"https://rebound.example/", "http://10.0.0.5/", "http://example.com:6379/", server.URL} {
			if attempt := client.Post(t.Context(), Request{URL: forbidden}); attempt.Failure != webhook.FailureForbidden || len(asked) > 0 {
				t.Fatalf("%s: %+v, after %d tunnels", forbidden, attempt, len(asked))
			}
		}
		if attempt := client.Post(t.Context(), Request{URL: url}); !attempt.Succeeded() {
			t.Fatalf("%+v", attempt)
		}
		if got := <-asked; got != tunnel {
			t.Errorf("the proxy was asked %q, want %q", got, tunnel)
		}
	}
}

func TestAProxyFailureSaysWhyAndNeverGoesDirect(t *testing.T) {
	server, _ := startProxy(t, nil, false)
	unreachable, _ := egress.ParseProxy("proxy.internal:3128")
	for says, client := range map[string]*Client{
		"407":             throughProxy(t, server, "ulak:hunter2"),
		"502 Bad Gateway": throughProxy(t, server, "ulak:p%40ss"),
		"cannot be reached": newClient(setup{
			Proxy: unreachable, Resolver: &fakenet.Network{Names: map[string][]string{"example.com": {"93.184.216.34"}}},
			Dial: new(fakenet.Network).Dial,
		}),
	} {
		attempt := client.Post(t.Context(), Request{URL: "https://example.com/"})
		leaks := slices.ContainsFunc([]string{"hunter2", "127.0.0.1", "proxy.internal"}, func(s string) bool {
			return strings.Contains(attempt.Error, s)
		})
		if attempt.Failure != webhook.FailureProxy || !strings.Contains(attempt.Error, says) || leaks {
			t.Errorf("%+v, want %q", attempt, says)
		}
	}
}
