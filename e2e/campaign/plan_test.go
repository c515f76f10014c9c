//go:build linux

package campaign

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

// The mean times from one step to the next of its sort.
const (
	faultGap   = 1200 * time.Millisecond
	publishGap = 300 * time.Millisecond
	actionGap  = 800 * time.Millisecond
)

// plan is all that a run will do, and when. The seed decides every choice in it, before the run begins.
type plan struct {
	*rand.Rand

	run     *run
	steps   []step
	lasting []*endpoint // they are made before the first step
	now     time.Duration

	tenants  []*tenant // the last is deleted and replaced from time to time
	erasable []*model.Event
}

type step struct {
	at time.Duration
	do func()
}

func newPlan(r *run, seed uint64, faults int) *plan {
	p := &plan{Rand: rand.New(rand.NewPCG(seed, 0)), run: r}
	end := p.planFaults(faults)
	p.planTenants()
	sources := []model.Source{overHTTP, overHTTP, inBatch, overSvix, inOutbox}
	for _, b := range r.brokers {
		sources = append(sources, b.source)
	}
	nextSource, nextAction := deal(p, sources), deal(p, actions)
	actionAt := time.Second
	actionCount := 0
	for p.now = 0; p.now < end || actionCount < len(actions); p.now += p.between(0, 2*publishGap) {
		publication := p.anyPublication(nextSource())
		p.add(func() { r.publish(publication) })
		if p.now >= actionAt {
			nextAction()(p)
			actionCount++
			actionAt += p.between(0, 2*actionGap)
		}
	}
	last := p.tenants[lastingTenants]
	p.add(func() { r.deleteTenant(last) })
	slices.SortStableFunc(p.steps, func(a, b step) int { return cmp.Compare(a.at, b.at) })
	return p
}

func (p *plan) add(do func()) { p.steps = append(p.steps, step{p.now, do}) }

// planFaults begins with each kind once, and returns when the last fault ends.
func (p *plan) planFaults(count int) (end time.Duration) {
	var firstRound, weighted []faultKind
	for _, kind := range faultKinds {
		if len(kind.targets(p.run)) > 0 {
			firstRound = append(firstRound, kind)
			weighted = append(weighted, slices.Repeat([]faultKind{kind}, kind.weight)...)
		}
	}
	next := deal(p, firstRound)
	turns, freeAt := map[string]*sync.Mutex{}, map[string]time.Duration{}
	for i := range count {
		if i == len(firstRound) {
			next = deal(p, weighted)
		}
		kind := next()
		on := pick(p, kind.targets(p.run))
		turn := cmp.Or(turns[on.name], &sync.Mutex{})
		turns[on.name] = turn
		duration := p.between(kind.shortest, kind.longest)
		p.now += p.between(0, 2*faultGap)
		// A target gets a moment to recover, so that its next fault finds it at work.
		at := max(p.now, freeAt[on.name])
		freeAt[on.name] = at + duration + p.between(0, 2*time.Second)
		end = max(end, at+duration)
		p.steps = append(p.steps, step{at, func() { p.run.inflict(kind, on, turn, duration) }})
	}
	return end
}

func (p *plan) between(shortest, longest time.Duration) time.Duration {
	return shortest + time.Duration(p.Int64N(int64(longest-shortest)))
}

func (p *plan) oneIn(n int) bool { return p.IntN(n) == 0 }

func pick[T any](p *plan, choices []T) T { return choices[p.IntN(len(choices))] }

// deal draws from a deck that is shuffled whenever it runs out, so that even a short run has every card.
func deal[T any](p *plan, deck []T) func() T {
	var left []T
	return func() T {
		if len(left) == 0 {
			left = slices.Clone(deck)
			p.Shuffle(len(left), func(i, j int) { left[i], left[j] = left[j], left[i] })
		}
		card := left[0]
		left = left[1:]
		return card
	}
}
