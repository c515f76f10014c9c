package bench

import (
	"context"
	"math/rand/v2"
	"sync"
	"time"
)

// patience is how long the sink may hear nothing before what is missing counts as lost.
const patience = 30 * time.Second

// tally follows every delivery of one run.
type tally struct {
	run       int64
	endpoints int
	began     time.Time
	complete  chan struct{}

	mu            sync.Mutex
	sentAt        []time.Duration
	arrived       []bool
	latencies     []float64
	lastAt        time.Duration
	duplicate     int
	wronglySigned int
}

func newTally(l load) *tally {
	return &tally{
		run: rand.Int64(), endpoints: l.endpoints, complete: make(chan struct{}),
		sentAt: make([]time.Duration, l.events), arrived: make([]bool, l.events*l.endpoints), began: time.Now(),
	}
}

func (t *tally) sent(event int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.sentAt[event] = time.Since(t.began)
}

func (t *tally) receive(event, endpoint int, wellSigned bool) {
	at := time.Since(t.began)
	t.mu.Lock()
	defer t.mu.Unlock()
	switch i := event*t.endpoints + endpoint; {
	case !wellSigned || i < 0 || i >= len(t.arrived):
		t.wronglySigned++
	case t.arrived[i]:
		t.duplicate++
	default:
		t.arrived[i], t.lastAt = true, max(t.lastAt, at)
		t.latencies = append(t.latencies, milliseconds(at-t.sentAt[event]))
		if len(t.latencies) == len(t.arrived) {
			close(t.complete)
		}
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func (t *tally) await(ctx context.Context) {
	for before := -1; ; {
		t.mu.Lock()
		count := len(t.latencies)
		t.mu.Unlock()
		if count == before {
			return
		}
		before = count
		select {
		case <-t.complete:
			return
		case <-ctx.Done():
			return
		case <-time.After(patience):
		}
	}
}

func (t *tally) finish(faults *Faults) sample {
	t.mu.Lock()
	defer t.mu.Unlock()
	faults.Deliveries += len(t.arrived)
	faults.Lost += len(t.arrived) - len(t.latencies)
	faults.Duplicate += t.duplicate
	faults.WronglySigned += t.wronglySigned
	return sample{
		perSecond: float64(len(t.latencies)) / max(t.lastAt, 1).Seconds(), p50: percentile(t.latencies, 50), p99: percentile(t.latencies, 99),
	}
}
