package clientcache

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/destination"
)

// numbers is a cache whose clients are numbered as they are made.
type numbers struct {
	*Cache[int]
	made int

	mu     sync.Mutex
	closed []int
}

func newNumbers() *numbers {
	n := &numbers{}
	n.Cache = New(func(client int) {
		n.mu.Lock()
		defer n.mu.Unlock()
		n.closed = append(n.closed, client)
	})
	return n
}

func (n *numbers) use(key int) (client int, release func()) {
	client, release, _ = n.Use(Key{byte(key), byte(key >> 8)}, func() int {
		n.made++
		return n.made
	})
	return client, release
}

func (n *numbers) wantClosed(t *testing.T, want ...int) {
	t.Helper()
	synctest.Wait()
	n.mu.Lock()
	defer n.mu.Unlock()
	if got := slices.Sorted(slices.Values(n.closed)); !slices.Equal(got, want) {
		t.Errorf("closed %v, want %v", got, want)
	}
}

func TestAClientIsKeptUntilItHasBeenIdle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNumbers()
		n.use(1) // and never released
		_, release := n.use(2)
		release()
		time.Sleep(longestIdle - time.Second)
		client, release := n.use(2)
		release()
		time.Sleep(longestIdle - time.Second)
		n.wantClosed(t)
		time.Sleep(time.Second)
		n.wantClosed(t, client)

		n.Close()
		n.wantClosed(t, 1, 2)
		if _, _, err := n.Use(Key{}, nil); !errors.Is(err, ErrClosed) {
			t.Errorf("after Close, Use gave %v", err)
		}
	})
}

func TestTheLongestIdleClientMakesRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNumbers()
		defer n.Close()
		n.use(0)
		for key := range mostIdle + 2 {
			_, release := n.use(1 + key)
			release()
		}
		n.wantClosed(t, 2, 3)
	})
}

func TestEndpointsThatDifferInAnythingHaveTheirOwnClients(t *testing.T) {
	values := map[string]string{"a": "b"}
	keys := map[Key]bool{}
	endpoints := []destination.Endpoint{
		{}, {TenantID: "a"}, {ID: "a"}, {ExternalID: "a"},
		{Settings: destination.Settings{Config: values}}, {Settings: destination.Settings{Credentials: values}},
	}
	for _, endpoint := range slices.Concat(endpoints, endpoints) {
		keys[KeyOf(endpoint)] = true
	}
	if len(keys) != len(endpoints) {
		t.Errorf("%d endpoints have %d keys", len(endpoints), len(keys))
	}
}
