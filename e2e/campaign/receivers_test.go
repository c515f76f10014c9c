//go:build linux

package campaign

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

const (
	receiverRelays = 3
	// noAnswer makes a receiver stall, and a consumer leave what it polls unacknowledged.
	noAnswer = 0
)

// receivers is every endpoint's receiver or consumer.
type receivers struct {
	api       *api
	relays    []*servers.Relay
	polling   context.Context
	stopPolls context.CancelFunc
	consumers sync.WaitGroup

	mu        sync.Mutex
	endpoints map[string]*model.Endpoint
	failing   map[*model.Endpoint]int // the status that it answers for now
	mended    bool                    // the picky endpoints take everything
	requests  []*model.Request
}

func startReceivers(t *testing.T, a *api) *receivers {
	r := &receivers{api: a, endpoints: map[string]*model.Endpoint{}, failing: map[*model.Endpoint]int{}}
	r.polling, r.stopPolls = context.WithCancel(t.Context())
	server := httptest.NewServer(r)
	t.Cleanup(server.Close)
	t.Cleanup(r.consumers.Wait)
	for range receiverRelays {
		r.relays = append(r.relays, servers.StartRelay(t, server.Listener.Addr().String()))
	}
	return r
}

// add returns the endpoint's URL.
func (r *receivers) add(p *endpoint) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.endpoints[p.ID] = p.Endpoint
	return "http://" + r.relays[p.relay].Address + "/" + p.ID
}

func (r *receivers) ServeHTTP(w http.ResponseWriter, incoming *http.Request) {
	body, err := io.ReadAll(incoming.Body)
	if err != nil {
		panic(http.ErrAbortHandler) // the sender died halfway
	}
	status := r.record(strings.TrimPrefix(incoming.URL.Path, "/"), &model.Request{Header: incoming.Header, Body: body})
	if status == noAnswer {
		select {
		case <-incoming.Context().Done():
		case <-time.After(2 * model.AttemptTimeout):
		}
		panic(http.ErrAbortHandler)
	}
	if status == http.StatusTooManyRequests {
		w.Header().Set("Retry-After", "1")
	}
	time.Sleep(20 * time.Millisecond) // so that faults find requests under way
	w.WriteHeader(status)
}

// record decides on the answer to a request.
func (r *receivers) record(endpointID string, request *model.Request) (status int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	request.Endpoint = r.endpoints[endpointID]
	request.At = time.Now()
	request.Status = http.StatusOK
	if status, isFailing := r.failing[request.Endpoint]; isFailing {
		request.Status = status
	} else if request.Endpoint.Shape == picky && !r.mended && slices.ContainsFunc(request.Members(), isDisliked) {
		request.Status = http.StatusInternalServerError
	}
	r.requests = append(r.requests, request)
	return request.Status
}

func isDisliked(m model.Member) bool { return m.N()%7 == 0 }

func (r *receivers) fail(p *model.Endpoint, status int, duration time.Duration) {
	r.mu.Lock()
	r.failing[p] = status
	r.mu.Unlock()
	time.Sleep(duration)
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.failing, p)
}

func (r *receivers) mend() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.mended = true
}

// consume polls an endpoint until it is deleted or the run ends.
func (r *receivers) consume(p *endpoint) {
	type item struct {
		DeliveryID, Body string
		Headers          map[string]string
	}
	for r.polling.Err() == nil {
		time.Sleep(20 * time.Millisecond)
		began := time.Now()
		got := r.api.try(r.polling, request{method: http.MethodGet, path: p.path() + "/poll?wait=2s"})
		if got.status == http.StatusNotFound && p.isPassing {
			return
		}
		if !got.succeeded() {
			if got.isFinal() {
				r.api.t.Errorf("polling %s: status %d: %s", p.ID, got.status, got.body)
				return
			}
			time.Sleep(200 * time.Millisecond)
			continue
		}
		var handled []string
		for _, polled := range decode[struct{ Data []item }](r.api.t, got).Data {
			header := http.Header{}
			for name, value := range polled.Headers {
				header.Set(name, value)
			}
			if r.record(p.ID, &model.Request{PolledAt: began, Header: header, Body: []byte(polled.Body)}) == http.StatusOK {
				handled = append(handled, polled.DeliveryID)
			}
		}
		if len(handled) > 0 {
			r.api.insist(&model.Call{}, p.post("/ack", object{"deliveryIds": handled}), p.gone()...)
		}
	}
}

// stop returns all that has arrived.
func (r *receivers) stop() []*model.Request {
	r.stopPolls()
	r.consumers.Wait()
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(r.requests)
}
