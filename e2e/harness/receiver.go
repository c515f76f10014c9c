package harness

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"
)

// Request is a webhook that arrived whole.
type Request struct {
	At     time.Time
	Path   string
	Header http.Header
	Body   []byte
}

// EventID is the event's id, in the profiles that have the Standard Webhooks headers.
func (r Request) EventID() string { return r.Header.Get("webhook-id") }

// Receiver records the webhooks that it is sent, at any path under URL.
type Receiver struct {
	URL string

	tb       testing.TB
	mu       sync.Mutex
	requests []Request
	arrivals map[string]int // by event id
}

// NewReceiver answers each request, once it is recorded, with the status that answer gives; with 204 if answer is
// nil. Answer may block, but no longer than the test's context lasts.
func NewReceiver(tb testing.TB, answer func(Request) int) *Receiver {
	r := &Receiver{tb: tb, arrivals: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, incoming *http.Request) {
		body, err := io.ReadAll(incoming.Body)
		if err != nil {
			w.WriteHeader(http.StatusBadRequest) // the sender died halfway
			return
		}
		request, status := Request{time.Now(), incoming.URL.Path, incoming.Header, body}, http.StatusNoContent
		r.record(request)
		if answer != nil {
			status = answer(request)
		}
		w.WriteHeader(status)
	}))
	tb.Cleanup(server.Close)
	r.URL = server.URL
	return r
}

func (r *Receiver) record(request Request) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.requests = append(r.requests, request)
	r.arrivals[request.EventID()]++
}

// Requests returns what has arrived so far, in order.
func (r *Receiver) Requests() []Request {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clip(r.requests)
}

// Await returns the requests once there are at least count.
func (r *Receiver) Await(count int) []Request {
	r.tb.Helper()
	if !poll(func() bool { return len(r.Requests()) >= count }) {
		r.tb.Fatalf("%d requests arrived, want %d", len(r.Requests()), count)
	}
	return r.Requests()
}

// AwaitEvents waits until each of the events has arrived.
func (r *Receiver) AwaitEvents(ids []string) {
	r.tb.Helper()
	missing := slices.Clone(ids)
	if !poll(func() bool {
		missing = slices.DeleteFunc(missing, func(id string) bool { return r.Arrivals(id) > 0 })
		return len(missing) == 0
	}) {
		r.tb.Fatalf("%d of %d events never arrived, such as %s", len(missing), len(ids), missing[0])
	}
}

// Arrivals counts the requests that carried an event.
func (r *Receiver) Arrivals(eventID string) int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.arrivals[eventID]
}

// Duplicates counts the requests whose event had arrived before.
func (r *Receiver) Duplicates() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.requests) - len(r.arrivals)
}
