package e2e

import (
	"math/rand/v2"
	"net/http"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestEveryAcknowledgedEventOutlivesRepeatedKills(t *testing.T) {
	const kills = 8
	node := harness.Start(t)
	quick := harness.NewReceiver(t, nil)
	node.CreateEndpoint("acme", quick.URL)

	// This one is slow and sometimes fails, so that each kill finds attempts under way and retries waiting.
	var requests atomic.Int64
	var accepted sync.Map
	flaky := harness.NewReceiver(t, func(request harness.Request) int {
		time.Sleep(5 * time.Millisecond)
		if requests.Add(1)%7 == 0 {
			return http.StatusInternalServerError
		}
		accepted.Store(request.EventID(), true)
		return http.StatusOK
	})
	node.CreateEndpoint("acme", flaky.URL, `"retry":{"schedule":["100ms"],"maxAttempts":30}`)

	load, random := harness.StartLoad(t, []string{"acme"}, node), rand.New(rand.NewPCG(1, 2))
	for range kills {
		load.AwaitMore(50 + random.IntN(150))
		node.Kill()
		node.Restart()
	}
	acknowledged := load.Stop()

	quick.AwaitEvents(acknowledged)
	node.AwaitSettled("acme")
	for _, id := range acknowledged {
		if _, found := accepted.Load(id); !found {
			t.Fatalf("event %s was acknowledged, but not sent until the failing receiver accepted it", id)
		}
	}
	if dead := node.Deliveries("acme", "status=failed"); len(dead) > 0 {
		t.Errorf("%d deliveries became dead letters, such as %+v", len(dead), dead[0])
	}
	t.Logf("%d kills: %d events acknowledged, none lost, %d duplicates at the healthy receiver", kills, len(acknowledged), quick.Duplicates())
}
