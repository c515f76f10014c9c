package http

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestRequestGoesOutAsSpelled(t *testing.T) {
	for _, c := range []struct {
		header http.Header
		want   string
	}{
		{nil, "User-Agent: Ulak\r\nContent-Length: 2\r\n"},
		{
			http.Header{"webhook-id": {"1"}, "User-Agent": {"Acme/1"}},
			"User-Agent: Acme/1\r\nContent-Length: 2\r\nwebhook-id: 1\r\n",
		},
		{http.Header{"user-agent": {"Acme/1"}, "accept": {"text/xml"}}, "Content-Length: 2\r\naccept: text/xml\r\nuser-agent: Acme/1\r\n"},
	} {
		seen := make(chan string, 1)
		url := startRawReceiver(t, func(conn *net.TCPConn, request string) {
			seen <- request
			_, _ = io.WriteString(conn, noContent)
		})
		attempt := loopbackClient(t, nil).Post(t.Context(), Request{URL: url, Header: c.header, Body: []byte("{}")})
		if !attempt.Succeeded() || attempt.URL != url || attempt.StartedAt.IsZero() || attempt.Error != "" {
			t.Fatalf("%+v", attempt)
		}
		want := "POST / HTTP/1.1\r\nHost: " + strings.TrimPrefix(url, "http://") + "\r\n" + c.want + "\r\n{}"
		if got := <-seen; got != want {
			t.Errorf("sent %q, want %q", got, want)
		}
	}
}

func TestPathAndQueryGoOutAsWritten(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, http2 bool) {
		r := startReceiver(t, http2, func(w http.ResponseWriter, request *http.Request) {
			if (request.ProtoMajor == 2) != http2 {
				t.Errorf("spoke %s", request.Proto)
			}
			_, _ = io.WriteString(w, request.RequestURI)
		})
		for written, want := range map[string]string{
			"/a%2Fb?sp=%2Frun&sig=a%2Bb;x": "/a%2Fb?sp=%2Frun&sig=a%2Bb;x",
			"/a%2fb|{c}/../d?":             "/a%2fb|{c}/../d?",
			"?a=1":                         "/?a=1",
			"//a%2Fb|":                     "//a%2Fb%7C",
			"/ü?ü":                         "/%C3%BC?%C3%BC",
		} {
			if attempt := r.client.Post(t.Context(), Request{URL: r.URL + written}); string(attempt.Response) != want {
				t.Errorf("%q arrived as %q (%s)", written, attempt.Response, attempt.Error)
			}
		}
	})
}

func TestSuccessWhateverTheBody(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, http2 bool) {
		for _, body := range [][]byte{nil, {0xff, 0}, bytes.Repeat([]byte("0123456789"), 7000)} {
			r := startReceiver(t, http2, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Encoding", "gzip")
				_, _ = w.Write(body)
			})
			attempt := r.client.Post(t.Context(), r.request())
			if !attempt.Succeeded() || attempt.Failure != "" || !bytes.Equal(attempt.Response, body[:min(len(body), 4096)]) {
				t.Errorf("a body of %d bytes gave status %d, %q and %d bytes", len(body), attempt.StatusCode, attempt.Error, len(attempt.Response))
			}
		}
	})
}

func TestUnfinishedBodyIsDropped(t *testing.T) {
	overBothProtocols(t, func(t *testing.T, http2 bool) {
		t.Parallel()
		for _, sent := range []int{1, 1 << 20} { // one meets the time cap, the other the byte cap
			dropped := make(chan struct{})
			r := startReceiver(t, http2, func(w http.ResponseWriter, request *http.Request) {
				_, _ = io.Copy(io.Discard, request.Body)
				_, _ = w.Write(make([]byte, sent))
				_ = http.NewResponseController(w).Flush()
				<-request.Context().Done()
				close(dropped)
			})
			attempt := r.client.Post(t.Context(), r.request())
			if !attempt.Succeeded() || attempt.Failure != "" || len(attempt.Response) != min(sent, 4096) {
				t.Errorf("status %d, %q and %d bytes", attempt.StatusCode, attempt.Error, len(attempt.Response))
			}
			<-dropped
		}
	})
}

func TestFailuresAreExplainedWithoutSecrets(t *testing.T) {
	for _, c := range []struct {
		reply   string
		failure webhook.Failure
		says    string
	}{
		{"HTTP/1.1 500 hunter2\r\nContent-Length: 0\r\n\r\n", webhook.FailureStatus, "500 Internal Server Error"},
		{"HTTP/1.1 101 OK\r\nConnection: upgrade\r\nUpgrade: websocket\r\n\r\n", webhook.FailureStatus, "101"},
		{"HTTP/1.1 302 Found\r\nLocation: https://u:hunter2@h.example/new?token=hunter2\r\n\r\n", webhook.FailureRedirect,
			`"https://h.example/new"`},
		{"HTTP/1.1 307 Found\r\nLocation: /\xff\xc2\x85" + strings.Repeat("x", 5000) + "\r\n\r\n", webhook.FailureRedirect, `"/%FF`},
		{"HTTP/1.1 304 Not Modified\r\n\r\n", webhook.FailureRedirect, "304"},
		{"HTTP/1.1 200 OK\r\nX: " + strings.Repeat("x", 70<<10) + "\r\n\r\n", webhook.FailureConnection, "larger than 64 KiB"},
		{"POST /?token=hunter2 HTTP/1.1\r\n\r\n", webhook.FailureConnection, "not valid HTTP"},
		{"", webhook.FailureConnection, "closed the connection"},
	} {
		url := startRawReceiver(t, func(conn *net.TCPConn, _ string) {
			_, _ = io.WriteString(conn, c.reply)
			if strings.Contains(c.reply, "Upgrade") {
				<-t.Context().Done()
			}
		})
		attempt := loopbackClient(t, nil).Post(t.Context(), Request{URL: url + "/?token=hunter2"})
		if attempt.Failure != c.failure || !strings.Contains(attempt.Error, c.says) {
			t.Errorf("%.40q gave %s, %q; want %s, %q", c.reply, attempt.Failure, attempt.Error, c.failure, c.says)
		}
		if strings.Contains(attempt.Error, "hunter2") || webhook.CheckLabel("error", attempt.Error, 400) != nil {
			t.Errorf("%.40q gave the unsafe text %q", c.reply, attempt.Error)
		}
	}
}

func TestReset(t *testing.T) {
	url := startRawReceiver(t, func(conn *net.TCPConn, _ string) { _ = conn.SetLinger(0) })
	if attempt := loopbackClient(t, nil).Post(t.Context(), Request{URL: url}); !strings.Contains(attempt.Error, "reset the connection") {
		t.Errorf("%+v", attempt)
	}
}

func TestCancellationIsNotBlamedOnTheReceiver(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r := startReceiver(t, false, func(_ http.ResponseWriter, request *http.Request) {
		cancel()
		<-request.Context().Done()
	})
	if attempt := r.client.Post(ctx, Request{URL: r.URL}); !strings.Contains(attempt.Error, "canceled") {
		t.Errorf("%+v", attempt)
	}
}

func TestFailureKeepsTheBodyAndRetryAfter(t *testing.T) {
	r := startReceiver(t, false, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "120")
		http.Error(w, "slow down", http.StatusTooManyRequests)
	})
	attempt := r.client.Post(t.Context(), r.request())
	if attempt.StatusCode != http.StatusTooManyRequests || attempt.RetryAfter != 2*time.Minute || string(attempt.Response) != "slow down\n" {
		t.Errorf("%+v", attempt)
	}
}

func TestParallelRequestsReuseConnections(t *testing.T) {
	const parallel, rounds = 50, 3
	var arrived [rounds]sync.WaitGroup
	var requests atomic.Int32
	for round := range arrived {
		arrived[round].Add(parallel)
	}
	r := startReceiver(t, false, func(w http.ResponseWriter, _ *http.Request) {
		round := &arrived[(requests.Add(1)-1)/parallel]
		round.Done()
		round.Wait()
		_, _ = w.Write(make([]byte, 10<<10))
	})
	for range rounds {
		var posts sync.WaitGroup
		for range parallel {
			posts.Go(func() { r.client.Post(t.Context(), r.request()) })
		}
		posts.Wait()
	}
	if got := r.connections.Load(); got != parallel {
		t.Errorf("%d connections, want %d", got, parallel)
	}
}

// BenchmarkPost counts the receiver's work too, which runs in the same process.
func BenchmarkPost(b *testing.B) {
	r := startReceiver(b, false, func(_ http.ResponseWriter, request *http.Request) { _, _ = io.Copy(io.Discard, request.Body) })
	body := make([]byte, 1024)
	b.ReportAllocs()
	b.SetParallelism(32)
	b.RunParallel(func(pb *testing.PB) {
		header := http.Header{"Content-Type": {"application/json"}, "webhook-id": {"1"}}
		for pb.Next() {
			if attempt := r.client.Post(b.Context(), Request{URL: r.URL, Header: header, Body: body}); !attempt.Succeeded() {
				b.Error(attempt.Error)
				return
			}
		}
	})
}
