package cli

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestHTTPSFollowsARenewalAndSoDoTheCommands(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", folder)
	o := defaultOptions()
	o.listen, o.DataDir, o.Logger = "127.0.0.1:0", filepath.Join(folder, "data"), slog.New(slog.DiscardHandler)
	o.tlsCert, o.tlsKey = filepath.Join(folder, "cert.pem"), filepath.Join(folder, "key.pem")
	write := func(path, text string) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	old, oldKey := apitest.SelfSigned(t, "old", "127.0.0.1")
	renewed, renewedKey := apitest.SelfSigned(t, "renewed", "127.0.0.1")
	write(o.tlsCert, old)
	write(o.tlsKey, oldKey)

	ready, ended := make(chan string), make(chan error, 1)
	go func() { ended <- serve(t.Context(), o, func(url string) { ready <- url }) }()
	var url string
	select {
	case url = <-ready:
	case err := <-ended:
		t.Fatal(err)
	}
	t.Cleanup(func() { <-ended })
	defer advertise(o, url)()

	presents := func(certificate string) {
		t.Helper()
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM([]byte(certificate))
		conn, err := tls.Dial("tcp", strings.TrimPrefix(url, "https://"), &tls.Config{RootCAs: roots})
		if err != nil {
			t.Fatal(err)
		}
		_ = conn.Close()
	}
	portalLink := func() (string, error) {
		var out strings.Builder
		command := newRootCommand()
		command.SetOut(&out)
		command.SetErr(io.Discard)
		command.SetArgs([]string{"portal-link", "--tenant=acme", "--data=" + o.DataDir})
		err := command.ExecuteContext(t.Context())
		return out.String(), err
	}
	presents(old)
	write(o.tlsCert, renewed)
	presents(old)
	if _, err := portalLink(); err == nil || !strings.Contains(err.Error(), "is not the one in") {
		t.Errorf("a command met another certificate than the file's: %v", err)
	}
	write(o.tlsKey, renewedKey)
	presents(renewed)
	if link, err := portalLink(); err != nil || !strings.HasPrefix(link, url+"/") || !strings.HasPrefix(link, "https://") {
		t.Errorf("the portal link is %q: %v", link, err)
	}
}

// pipeListener gives a server one connection that a fake clock can time.
type pipeListener chan net.Conn

func (l pipeListener) Accept() (net.Conn, error) {
	if conn, open := <-l; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}

func (l pipeListener) Close() error   { close(l); return nil }
func (l pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

// watchedConn reports when the server hangs up.
type watchedConn struct {
	net.Conn
	closed context.CancelFunc
}

func (c watchedConn) Close() error {
	c.closed()
	return c.Conn.Close()
}

func TestSlowClientsAreCutOffAndLongPollsAreNot(t *testing.T) {
	handler := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/wait":
			select {
			case <-time.After(2 * time.Minute):
				fmt.Fprint(w, "waited")
			case <-r.Context().Done():
			}
		case "/large":
			_, _ = w.Write(make([]byte, 3*writePiece))
		default:
			_, _ = io.Copy(io.Discard, r.Body)
		}
	})
	const rest = " HTTP/1.1\r\nHost: a\r\nConnection: close\r\n"
	for name, test := range map[string]struct {
		sent   string
		reads  bool
		lasts  time.Duration
		answer string
	}{
		"half of the headers":   {sent: "GET /" + rest, reads: true, lasts: 10 * time.Second},
		"half of the body":      {sent: "POST /" + rest + "Content-Length: 9\r\n\r\n{", reads: true, lasts: time.Minute},
		"a small answer unread": {sent: "GET /" + rest + "\r\n", lasts: writePatience},
		"a large answer unread": {sent: "GET /large" + rest + "\r\n", lasts: writePatience},
		"a long wait":           {sent: "GET /wait" + rest + "\r\n", reads: true, lasts: 2 * time.Minute, answer: "waited"},
	} {
		synctest.Test(t, func(t *testing.T) {
			o, listener := defaultOptions(), make(pipeListener)
			o.Logger = slog.New(slog.DiscardHandler)
			served := make(chan error)
			go func() { served <- serveHTTP(t.Context(), listener, handler, o) }()
			t.Cleanup(func() { <-served }) // the clock stops when the test ends, and shutting down may need it
			near, far := net.Pipe()
			connected, closed := context.WithCancel(t.Context())
			listener <- watchedConn{far, closed}
			began := time.Now()
			fmt.Fprint(near, test.sent)
			var answer []byte
			if test.reads {
				answer, _ = io.ReadAll(near)
			}
			<-connected.Done()
			if lasted := time.Since(began).Truncate(time.Second); lasted != test.lasts || !strings.HasSuffix(string(answer), test.answer) {
				t.Errorf("%s: the connection lasted %s, want %s, and gave %q", name, lasted, test.lasts, answer)
			}
		})
	}
}
