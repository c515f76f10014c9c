package dispatch_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/maintenance"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// mix says what a random run does besides publishing, failing, pausing and patching.
type mix struct {
	resends  bool // manual retries and replays
	restarts bool
	faults   odds
}

// randomRun draws its steps from a seed. They race with the dispatcher, so two runs still interleave differently.
type randomRun struct {
	*rig
	mix       mix
	dice      *rand.Rand
	endpoints []*endpoint
	published map[*endpoint][]string // those that were acknowledged
	accepted  map[*endpoint]map[string]int
	events    int
}

func TestRandomRuns(t *testing.T) {
	for name, m := range map[string]mix{
		"calm":     {},
		"resends":  {resends: true},
		"troubled": {resends: true, restarts: true, faults: odds{read: 0.05, write: 0.05, lostAnswer: 0.05}},
	} {
		for seed := range uint64(3) {
			t.Run(fmt.Sprint(name, "/", seed), func(t *testing.T) {
				timeline(t, func(r *rig) {
					run := &randomRun{rig: r, mix: m, dice: rand.New(rand.NewPCG(seed, 0))}
					run.setUp()
					for range 150 {
						run.step()
					}
					run.finish()
					for _, e := range run.endpoints {
						run.check(e)
					}
				})
			})
		}
	}
}

func oneOf[T any](dice *rand.Rand, choices ...T) T { return choices[dice.IntN(len(choices))] }

func (r *randomRun) setUp() {
	r.maxInFlight, r.maxBytes, r.maintenance = oneOf(r.dice, 3, 16, 1024), 100<<10,
		&maintenance.Config{Retention: 30 * day, AuditRetention: day, PauseHold: 7 * day}
	r.restart()
	r.published, r.accepted = map[*endpoint][]string{}, map[*endpoint]map[string]int{}
	for i := range 4 {
		e := r.endpoint(ofTenant(fmt.Sprint("t", i%2)), withProfile(oneOf(r.dice, "standard", "simple", "hummytummy")), withTimeout(second),
			withRetry(4, oneOf(r.dice, ms, 300*ms, 7*second)), func(e *webhook.Endpoint) { e.Ordered = i == 0 })
		dice, accepted := rand.New(rand.NewPCG(r.dice.Uint64(), 0)), map[string]int{}
		e.follows(func(q request) reply {
			if dice.IntN(3) == 0 {
				return oneOf(dice, broken, broken, broken, hang, reply{status: http.StatusNotFound},
					reply{status: http.StatusTooManyRequests, retryAfter: second})
			}
			accepted[q.label]++
			return okAfter(oneOf(dice, 0, 0, 10*ms, 300*ms))
		})
		r.endpoints, r.accepted[e] = append(r.endpoints, e), accepted
	}
	r.faults.set(r.mix.faults)
}

func (r *randomRun) step() {
	e := oneOf(r.dice, r.endpoints...)
	var err error
	switch roll := r.dice.IntN(100); {
	case roll < 40:
		err = r.publish(e)
	case roll < 60:
		time.Sleep(oneOf(r.dice, ms, 10*ms, 300*ms, 5*second))
	case roll < 65:
		err = e.tryPatch(toStatus(webhook.EndpointPaused))
	case roll < 75:
		err = e.tryPatch(toStatus(webhook.EndpointActive))
	case roll < 85:
		err = e.tryPatch(oneOf(r.dice, withConcurrency(0), withConcurrency(1), withConcurrency(20), withRateLimit(0), withRateLimit(50)))
	case roll < 94 && r.mix.resends && len(r.published[e]) > 0:
		err = r.retry(e, oneOf(r.dice, r.published[e]...))
	case roll < 97 && r.mix.resends:
		_, err = r.store.StartReplay(r.Context(), e.tenant, e.id, oneOf(r.dice, webhook.ReplayFailed, webhook.ReplayAll), store.Period{})
	case roll >= 97 && r.mix.restarts:
		r.stop()
		r.faults.set(odds{})
		r.restart()
		r.faults.set(r.mix.faults)
	}
	if !errors.Is(err, errInjected) && webhook.KindOf(err) != webhook.KindConflict {
		r.must(err)
	}
}

func (r *randomRun) publish(e *endpoint) error {
	var (
		events []webhook.Event
		labels []string
	)
	for range oneOf(r.dice, 1, 1, 1, 1, 1, 2, 3, 20) {
		r.events++
		key := oneOf(r.dice, "a", "b", "c")
		next := sized(fmt.Sprintf("%s%04d", key, r.events), oneOf(r.dice, 0, 0, 0, 0, 0, 0, 0, 20<<10))
		next.OrderingKey = key
		events, labels = append(events, next), append(labels, next.ID)
	}
	err := r.tryPublish(e.tenant, []string{e.id}, events...)
	if err == nil {
		r.published[e] = append(r.published[e], labels...)
	}
	return err
}

func (r *randomRun) retry(e *endpoint, label string) error {
	_, results, err := r.store.Event(r.Context(), e.tenant, label)
	for _, fate := range results {
		if fate.Delivery != nil {
			_, err = r.store.RequestRetry(r.Context(), e.tenant, fate.Delivery.Ref.ID(), 1000)
		}
	}
	return err
}

// finish touches only endpoints that are paused, since any change would also wake a lane that is stuck.
func (r *randomRun) finish() {
	r.faults.set(odds{})
	for calm := 0; calm < 2 && r.now() < hour; r.wait(10 * second) {
		calm++
		for _, e := range r.endpoints {
			if e.stored().Status == webhook.EndpointPaused {
				e.resume()
			}
			if e.count(pending) > 0 {
				calm = 0
			}
		}
	}
}

func (r *randomRun) check(e *endpoint) {
	want(r.rig, "deliveries that never ended", e.count(pending), 0)
	sent, ended := map[string][]time.Duration{}, map[string]bool{}
	for _, q := range e.requests() {
		sent[q.label] = append(sent[q.label], q.at)
	}
	for _, d := range e.deliveries(store.HistoryFilter{}) {
		ended[d.EventID] = true
		accepted, requests := r.accepted[e][d.EventID], len(sent[d.EventID])
		if d.Status == succeeded && accepted == 0 {
			r.Errorf("%s succeeded, but the receiver never accepted it", d.EventID)
		}
		if !r.mix.restarts {
			// Only in virtual time can a lane be released and taken within the microsecond that names an attempt.
			wantBetween(r.rig, d.EventID+"'s attempts on record", d.AttemptCount, len(slices.Compact(sent[d.EventID])), requests)
		}
		if !r.mix.resends {
			earlyTries := 0 // a resume brings one, which spends no attempt, at most once a minute
			if requests > 0 {
				earlyTries = 1 + int((sent[d.EventID][requests-1]-sent[d.EventID][0])/minute)
			}
			wantBetween(r.rig, d.EventID+"'s attempts", requests, 0, 4+earlyTries)
			wantBetween(r.rig, "times that "+d.EventID+" was accepted", accepted, 0, 1)
		}
	}
	for _, label := range r.published[e] {
		want(r.rig, label+" has a delivery", ended[label], true)
	}
	if e.stored().Ordered && !r.mix.resends {
		for _, key := range []string{"a", "b", "c"} {
			want(r.rig, "in order: "+strings.Join(e.labels(key), " "), slices.IsSorted(e.labels(key)), true)
		}
	}
}
