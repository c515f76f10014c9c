package trace

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/net/http/httpguts"
)

const (
	mostQueued    = 8192
	spansPerPost  = 512
	exportEvery   = time.Second
	exportTimeout = 5 * time.Second
	complainEvery = time.Minute
)

// Options says where spans go.
type Options struct {
	URL     string
	Headers []string // each written as NAME=VALUE
	OneIn   int      // of the publishes that come without a traceparent, one in so many is traced
	Log     *slog.Logger
}

// Tracer exports in the background, and drops spans rather than hold up a delivery. A nil Tracer does nothing.
type Tracer struct {
	url    string
	header http.Header
	oneIn  int
	log    *slog.Logger
	client *http.Client

	spans        chan span
	full         chan struct{}
	stop         context.CancelFunc
	stopped      chan struct{}
	dropped      atomic.Int64
	complainedAt time.Time
}

// New returns nil if there is no URL. Its errors repeat no value, since both settings can hold a token.
func New(o Options) (*Tracer, error) {
	if o.URL = strings.TrimSpace(o.URL); o.URL == "" {
		if len(o.Headers) > 0 {
			return nil, errors.New("otlp-header: there is no otlp-url to send it to; give one")
		}
		return nil, nil
	}
	target, err := url.Parse(o.URL)
	if err != nil || target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
		return nil, errors.New("otlp-url: give the collector's OTLP/HTTP address, as in http://localhost:4318")
	}
	if !strings.HasSuffix(target.Path, "/v1/traces") {
		target = target.JoinPath("v1/traces")
	}
	header := http.Header{"Content-Type": {"application/json"}}
	for _, written := range o.Headers {
		name, content, found := strings.Cut(written, "=")
		if name = strings.TrimSpace(name); !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(content) {
			return nil, errors.New("otlp-header: write it on one line as NAME=VALUE, as in Authorization=Bearer abc")
		}
		header.Add(name, content)
	}
	t := &Tracer{
		url: target.String(), header: header, oneIn: max(o.OneIn, 1), log: o.Log,
		// A redirect would take the headers to another server.
		client: &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }},
		spans:  make(chan span, mostQueued), full: make(chan struct{}, 1), stopped: make(chan struct{}),
	}
	var running context.Context
	running, t.stop = context.WithCancel(context.Background())
	go t.run(running.Done())
	return t, nil
}

// Close sends the spans that are left.
func (t *Tracer) Close() {
	if t != nil {
		t.stop()
		<-t.stopped
	}
}

func (t *Tracer) queue(s span) {
	select {
	case t.spans <- s:
	default:
		t.dropped.Add(1)
	}
	if len(t.spans) >= spansPerPost {
		select {
		case t.full <- struct{}{}:
		default:
		}
	}
}

func (t *Tracer) run(stop <-chan struct{}) {
	defer close(t.stopped)
	for {
		select {
		case <-stop:
			t.flush()
			return
		case <-t.full:
		case <-time.After(exportEvery):
		}
		t.flush()
	}
}

func (t *Tracer) flush() {
	ctx, cancel := context.WithTimeout(context.Background(), exportTimeout)
	defer cancel()
	var err error
	for left := len(t.spans); left > 0 && err == nil; left -= spansPerPost {
		batch := make([]span, min(left, spansPerPost))
		for i := range batch {
			batch[i] = <-t.spans
		}
		if err = t.post(ctx, batch); err != nil {
			t.dropped.Add(int64(len(batch)))
		}
	}
	if t.dropped.Load() > 0 && time.Since(t.complainedAt) > complainEvery {
		t.complainedAt = time.Now()
		t.log.Warn("spans were dropped; check otlp-url, or raise trace-one-in", "count", t.dropped.Swap(0), "error", err)
	}
}

const requestForm = `{"resourceSpans":[{"resource":{"attributes":[{"key":"service.name","value":{"stringValue":"ulak"}}]},` +
	`"scopeSpans":[{"scope":{"name":"ulak"},"spans":%s}]}]}`

func (t *Tracer) post(ctx context.Context, batch []span) error {
	spans, err := json.Marshal(batch)
	if err != nil {
		return err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, t.url, bytes.NewReader(fmt.Appendf(nil, requestForm, spans)))
	if err != nil {
		return errors.Unwrap(err) // without the URL
	}
	request.Header = t.header.Clone()
	response, err := t.client.Do(request)
	if err != nil {
		return errors.Unwrap(err)
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, 64<<10) // so that the connection can be used again
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the collector answered %d", response.StatusCode)
	}
	return nil
}
