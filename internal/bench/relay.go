package bench

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const relayWorkers = 64

// relay is the yardstick: it accepts, signs and posts on, with no store, no authentication and no retries.
type relay struct {
	format *profile.Profile
	jobs   chan relayJob

	mu   sync.RWMutex
	urls map[string][]string // by tenant
}

type relayJob struct {
	url   string
	event *webhook.Event
}

// ServeRelay runs the relay on a free loopback port, which it writes to out, until ctx ends.
func ServeRelay(ctx context.Context, out io.Writer) (err error) {
	r := &relay{jobs: make(chan relayJob, 1024), urls: map[string][]string{}}
	r.format, err = standardProfile()
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /api/v1/tenants/{tenant}/endpoints", r.addEndpoint)
	mux.HandleFunc("POST /api/v1/tenants/{tenant}/events", r.accept)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()

	sender := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: relayWorkers, DisableCompression: true}}
	for range relayWorkers {
		go func() {
			for job := range r.jobs {
				r.post(sender, job)
			}
		}()
	}
	fmt.Fprintf(out, "The relay is listening on http://%s\n", listener.Addr())
	if err := server.Serve(listener); ctx.Err() == nil {
		return err
	}
	return nil
}

func (r *relay) addEndpoint(w http.ResponseWriter, request *http.Request) {
	var in struct {
		URL string `json:"url"`
	}
	if err := json.UnmarshalRead(request.Body, &in); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	tenant := request.PathValue("tenant")
	r.urls[tenant] = append(r.urls[tenant], in.URL)
}

func (r *relay) accept(w http.ResponseWriter, request *http.Request) {
	var in struct {
		Type string         `json:"type"`
		Data jsontext.Value `json:"data"`
	}
	if err := json.UnmarshalRead(request.Body, &in); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	event := &webhook.Event{ID: webhook.NewID(), Type: in.Type, Data: in.Data, OccurredAt: time.Now()}
	r.mu.RLock()
	urls := r.urls[request.PathValue("tenant")]
	r.mu.RUnlock()
	for _, url := range urls {
		r.jobs <- relayJob{url, event}
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(http.StatusAccepted)
	_, _ = io.WriteString(w, `{"id":"`+event.ID+`"}`)
}

// post ignores errors: the sink counts what does not arrive.
func (r *relay) post(sender *http.Client, job relayJob) {
	message := profile.Message{Event: job.event, SentAt: time.Now()}
	body := r.format.Body(message)
	request, err := http.NewRequest(http.MethodPost, job.url, bytes.NewReader(body))
	if err != nil {
		return
	}
	request.Header, err = r.format.Headers(message, body, []string{secret})
	if err != nil {
		return
	}
	if response, err := sender.Do(request); err == nil {
		_, _ = io.Copy(io.Discard, response.Body)
		_ = response.Body.Close()
	}
}
