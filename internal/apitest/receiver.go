package apitest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"time"
)

// Received is a request that reached a Receiver.
type Received struct {
	Target string // the path and query, as sent
	Header http.Header
	Body   string
}

// Receiver is an endpoint on loopback. It answers 200 until it is told otherwise.
type Receiver struct {
	URL string

	tb       testing.TB
	received chan Received
	answer   atomic.Pointer[http.HandlerFunc]
}

// NewReceiver serves until the test ends.
func NewReceiver(tb testing.TB) *Receiver {
	const mostUnread = 4096
	r := &Receiver{tb: tb, received: make(chan Received, mostUnread)}
	r.Answer(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		answer := *r.answer.Load() // first, so that what a test changes after Next applies to later requests only
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return
		}
		select {
		case r.received <- Received{request.RequestURI, request.Header, string(body)}:
			answer(w, request)
		case <-request.Context().Done():
		}
	}))
	tb.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	r.URL = server.URL
	return r
}

// Answer sets the status of later answers.
func (r *Receiver) Answer(status int) {
	r.Handle(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) })
}

// Handle leaves later answers to a handler. The body has been read when it is called.
func (r *Receiver) Handle(handler http.HandlerFunc) { r.answer.Store(&handler) }

// Next waits for the oldest request that it has not returned yet.
func (r *Receiver) Next() Received {
	r.tb.Helper()
	select {
	case request := <-r.received:
		return request
	case <-time.After(patience):
		r.tb.Fatalf("the receiver got no request in %v", patience)
		return Received{}
	}
}

// WantNoMore stops the test if a request has arrived that Next has not returned.
func (r *Receiver) WantNoMore() {
	r.tb.Helper()
	select {
	case request := <-r.received:
		r.tb.Fatalf("the receiver got one request too many: %.500s", request.Body)
	default:
	}
}
