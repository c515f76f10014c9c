//go:build linux

package campaign

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

// patience is generous, since it is only ever used up by a run that fails.
const patience = 3 * time.Minute

// api calls the nodes in turn. It waits for a frozen node, so a call that has ended cannot take effect later.
type api struct {
	t      *testing.T
	client *http.Client
	urls   []string
	turn   atomic.Int64

	lost      atomic.Int64
	lastFault atomic.Int64 // when it ended, in Unix milliseconds
}

type object = map[string]any

type request struct {
	method, path   string
	body           object
	idempotencyKey string
}

type answer struct {
	status  int // 0 if none came
	body    []byte
	refused bool // the connection was, so nothing has happened
}

func (a answer) isFinal() bool {
	return a.status != 0 && a.status != http.StatusServiceUnavailable && a.status != http.StatusTooManyRequests
}

func (a answer) succeeded() bool { return a.status/100 == 2 }

func newAPI(t *testing.T, nodes []*node) *api {
	a := &api{t: t, client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 32}}}
	t.Cleanup(a.client.CloseIdleConnections)
	for _, n := range nodes {
		a.urls = append(a.urls, n.url)
	}
	return a
}

func exchange(ctx context.Context, client *http.Client, r request, base string) answer {
	var body []byte
	if r.body != nil {
		body, _ = json.Marshal(r.body) // it holds only plain values
	}
	// Without a way to rewind the body, net/http does not repeat a request by itself.
	outgoing, err := http.NewRequestWithContext(ctx, r.method, base+r.path, bytes.NewReader(body))
	if err != nil {
		return answer{body: []byte(err.Error())}
	}
	outgoing.GetBody = nil
	outgoing.Header.Set("Authorization", "Bearer "+adminKey)
	outgoing.Header.Set("Content-Type", "application/json")
	if r.idempotencyKey != "" {
		outgoing.Header.Set("Idempotency-Key", r.idempotencyKey)
	}
	response, err := client.Do(outgoing)
	if err != nil {
		return answer{body: []byte(err.Error()), refused: errors.Is(err, syscall.ECONNREFUSED)}
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{body: []byte(err.Error())}
	}
	return answer{status: response.StatusCode, body: text}
}

// try makes a request once, at the next node.
func (a *api) try(ctx context.Context, r request) answer {
	return exchange(ctx, a.client, r, a.urls[int(a.turn.Add(1))%len(a.urls)])
}

// insist repeats a request until it is answered, and notes that in the call. An answer that is neither a success nor
// one of the given statuses fails the test.
func (a *api) insist(call *model.Call, r request, statuses ...int) answer {
	var got answer
	a.repeat(call, r.method+" "+r.path, func(ctx context.Context) (done, lost bool) {
		got = a.try(ctx, r)
		return got.isFinal(), !got.refused
	})
	if got.succeeded() {
		call.Answered = time.Now()
	} else if !slices.Contains(statuses, got.status) {
		a.t.Errorf("%s %s at %s: status %d: %s", r.method, r.path, time.Now().Format(time.TimeOnly), got.status, got.body)
	}
	return got
}

// repeat tries something until it is done. No answer is promised while faults go on, so each renews its patience.
func (a *api) repeat(call *model.Call, what string, try func(context.Context) (done, lost bool)) {
	begin(call)
	began := time.Now()
	isPatient := func() bool {
		return time.Since(began) < patience || time.Since(time.UnixMilli(a.lastFault.Load())) < patience
	}
	for wait := 100 * time.Millisecond; isPatient(); wait = min(2*wait, 2*time.Second) {
		ctx, cancel := context.WithTimeout(a.t.Context(), patience)
		done, lost := try(ctx)
		cancel()
		if done {
			return
		}
		if lost {
			call.Lost++
			a.lost.Add(1)
		}
		time.Sleep(wait)
	}
	a.t.Errorf("%s got no answer in %v", what, patience)
}

func begin(call *model.Call) {
	if call.Began.IsZero() {
		call.Began = time.Now()
	}
}

func decode[T any](t *testing.T, got answer) (value T) {
	if err := json.Unmarshal(got.body, &value); err != nil {
		t.Errorf("%v in %.200s", err, got.body)
	}
	return value
}

func get[T any](a *api, path string) T {
	return decode[T](a.t, a.insist(&model.Call{}, request{method: http.MethodGet, path: path}))
}

// list reads every page. The query may be empty.
func list[T any](a *api, path, query string) (all []T) {
	type page struct {
		Data       []T
		NextCursor string
	}
	for cursor := ""; ; {
		got := get[page](a, path+"?limit=250&"+query+cursor)
		all = append(all, got.Data...)
		if got.NextCursor == "" {
			return all
		}
		cursor = "&cursor=" + url.QueryEscape(got.NextCursor)
	}
}

func tenantPath(tenant *model.Tenant) string { return "/api/v1/tenants/" + tenant.ID }
