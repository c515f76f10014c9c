package http

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/internal/fakenet"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// answering returns an in-memory connection whose other end gives reply to every request.
func answering(reply string) func(context.Context, string) (net.Conn, error) {
	return func(context.Context, string) (net.Conn, error) {
		ours, theirs := net.Pipe()
		go func() {
			for reader := bufio.NewReader(theirs); ; {
				if _, err := http.ReadRequest(reader); err != nil {
					return
				}
				_, _ = io.WriteString(theirs, reply)
			}
		}()
		return ours, nil
	}
}

const noContent = "HTTP/1.1 204 No Content\r\n\r\n"

func TestEveryConnectionIsCheckedAgain(t *testing.T) {
	network := &fakenet.Network{Names: map[string][]string{"h.example": {"10.0.0.1", "::ffff:11.0.0.1"}}, Answer: answering(noContent)}
	client := clientOn(network)
	if attempt := client.Post(t.Context(), Request{URL: "http://h.example/"}); !attempt.Succeeded() {
		t.Fatalf("%+v", attempt)
	}
	client.Close()

	network.Names["h.example"] = []string{"169.254.169.254"}
	attempt := client.Post(t.Context(), Request{URL: "http://h.example/"})
	if attempt.Failure != webhook.FailureForbidden || !strings.Contains(attempt.Error, "metadata") {
		t.Errorf("after rebinding: %+v", attempt)
	}
	if dials := network.Dials(); !slices.Equal(dials, []string{"11.0.0.1:80"}) {
		t.Errorf("dialled %v", dials)
	}
}

func TestHTTPSOnlyDoesNotBorrowAPlainConnection(t *testing.T) {
	client := clientOn(&fakenet.Network{Names: testNames, Answer: answering(noContent)}, "10.0.0.0/8")
	defer client.Close()
	if attempt := client.Post(t.Context(), Request{URL: "http://public.example/"}); !attempt.Succeeded() {
		t.Fatalf("%+v", attempt)
	}
	if attempt := client.Post(t.Context(),
		Request{URL: "http://public.example/", HTTPSOnly: true}); attempt.Failure != webhook.FailureForbidden {
		t.Errorf("%+v", attempt)
	}
}

func TestDeadIPv6FallsBackToIPv4(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakenet.Network{Names: map[string][]string{"h.example": {"2600::1", "2600::2", "11.0.0.1"}}}
		late := make(chan net.Conn, 1)
		network.Answer = func(ctx context.Context, address string) (net.Conn, error) {
			if address == "11.0.0.1:80" {
				return answering(noContent)(ctx, address)
			}
			<-ctx.Done()
			ours, theirs := net.Pipe()
			late <- theirs
			return ours, nil
		}
		client := clientOn(network)
		defer client.Close()
		if attempt := client.Post(t.Context(), Request{URL: "http://h.example/"}); !attempt.Succeeded() || attempt.Duration != fallbackDelay {
			t.Errorf("%+v after dialling %v", attempt, network.Dials())
		}
		if _, err := (<-late).Read(make([]byte, 1)); !errors.Is(err, io.EOF) {
			t.Errorf("the connection that lost the race gave %v, want it closed", err)
		}
	})
}

func TestFailuresBeforeAnAnswer(t *testing.T) {
	hang := func(ctx context.Context, _ string) (net.Conn, error) {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	noIPv6 := func(_ context.Context, address string) (net.Conn, error) {
		if strings.HasPrefix(address, "[") {
			return nil, syscall.ENETUNREACH
		}
		return nil, syscall.ECONNREFUSED
	}
	mute := func(context.Context, string) (net.Conn, error) {
		ours, _ := net.Pipe()
		return ours, nil
	}
	for _, c := range []struct {
		url     string
		answer  func(context.Context, string) (net.Conn, error)
		failure webhook.Failure
		says    string
		after   time.Duration
	}{
		{"http://unknown.example", nil, webhook.FailureDNS, "unknown.example is unknown", 0},
		{"http://silent-dns.example", nil, webhook.FailureDNS, "DNS lookup", dialTimeout},
		{"http://dual.example", noIPv6, webhook.FailureRefused, "connection refused", 0},
		{"http://[2600::1]", noIPv6, webhook.FailureConnection, "no network route", 0},
		{"http://dual.example", hang, webhook.FailureTimeout, "did not respond", dialTimeout},
		{"https://dual.example", mute, webhook.FailureTimeout, "did not respond", handshakeTimeout},
		{"http://dual.example", answering(""), webhook.FailureTimeout, "within 1m0s", time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			network := &fakenet.Network{Names: map[string][]string{"dual.example": {"2600::1", "11.0.0.1"}}, Answer: c.answer}
			attempt := clientOn(network).Post(t.Context(), Request{URL: c.url, Timeout: time.Minute})
			if attempt.Failure != c.failure || !strings.Contains(attempt.Error, c.says) || attempt.Duration != c.after {
				t.Errorf("%+v, want %s with %q after %s", attempt, c.failure, c.says, c.after)
			}
		})
	}
}

func TestAStalledBodyEndsAtTheEarlierOfItsCapAndTheTimeout(t *testing.T) {
	for timeout, want := range map[time.Duration]time.Duration{time.Minute: bodyTimeout, bodyTimeout / 2: bodyTimeout / 2} {
		synctest.Test(t, func(t *testing.T) {
			network := &fakenet.Network{Names: testNames, Answer: answering("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nstart")}
			attempt := clientOn(network).Post(t.Context(), Request{URL: "http://public.example/", Timeout: timeout})
			if !attempt.Succeeded() || attempt.Failure != "" || string(attempt.Response) != "start" || attempt.Duration != want {
				t.Errorf("%+v, want success after %s", attempt, want)
			}
		})
	}
}
