package e2e

import (
	"bytes"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// unreliableNetwork passes requests on late, out of order and sometimes twice, and loses some answers.
type unreliableNetwork struct {
	*httptest.Server
	client *http.Client
	copies sync.WaitGroup

	route  sync.RWMutex // requests queue here while the receiver restarts
	target string

	mu     sync.Mutex
	random *rand.Rand
	newest string

	accepted, overtaken, broken atomic.Int64
}

func newUnreliableNetwork(t *testing.T, target string) *unreliableNetwork {
	n := &unreliableNetwork{
		client: &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 256}, Timeout: time.Minute},
		target: target, random: rand.New(rand.NewPCG(1, 2)),
	}
	n.Server = httptest.NewServer(n)
	t.Cleanup(n.drain)
	return n
}

// drain waits for the requests that are still on their way.
func (n *unreliableNetwork) drain() {
	n.Close()
	n.copies.Wait()
	n.client.CloseIdleConnections()
}

func (n *unreliableNetwork) reroute(restart func() (target string)) {
	n.route.Lock()
	defer n.route.Unlock()
	n.target = restart()
}

func (n *unreliableNetwork) below(bound int) int {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.random.IntN(bound)
}

func (n *unreliableNetwork) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	if n.below(100) < 20 {
		header := r.Header.Clone()
		n.copies.Go(func() { n.pass(header, body) })
	}
	status := n.pass(r.Header, body)
	if n.below(100) < 5 {
		status = http.StatusGatewayTimeout
	}
	w.WriteHeader(status)
}

func (n *unreliableNetwork) pass(header http.Header, body []byte) (status int) {
	longest := 20
	if n.below(100) < 2 {
		longest = 1000
	}
	time.Sleep(time.Duration(n.below(longest)) * time.Millisecond)

	n.route.RLock()
	request, err := http.NewRequest(http.MethodPost, n.target, bytes.NewReader(body))
	n.route.RUnlock()
	if err != nil {
		return http.StatusBadGateway
	}
	request.Header = header
	n.noteOrder(header.Get("X-Event-Id"))
	response, err := n.client.Do(request)
	if err != nil {
		n.broken.Add(1)
		return http.StatusBadGateway
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNoContent {
		n.accepted.Add(1)
	}
	return response.StatusCode
}

// noteOrder counts on event ids that sort in the order of publishing.
func (n *unreliableNetwork) noteOrder(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if id < n.newest {
		n.overtaken.Add(1)
	}
	n.newest = max(n.newest, id)
}
