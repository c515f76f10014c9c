//go:build linux

package campaign

import (
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

const mostStepsUnderWay = 40

func TestCampaign(t *testing.T) {
	for _, store := range []string{"sqlite", "postgres"} {
		for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
			t.Run(fmt.Sprintf("%s/%d", store, seed), func(t *testing.T) {
				t.Parallel()
				defer func() {
					if t.Failed() {
						t.Logf("again: -run Campaign/%s -seed %d -faults %d -all-brokers=%t", store, seed, *faultCount, *allBrokers)
					}
				}()
				r := startRun(t, store == "postgres")
				r.follow(newPlan(r, seed, *faultCount))
				r.finish()
				r.report(model.Judge(&r.history))
			})
		}
	}
}

// run is one campaign against one installation.
type run struct {
	*installation
	*api

	t         *testing.T
	receivers *receivers
	isStuck   bool // a wait has run out, so later ones need not

	mu      sync.Mutex // for the history's lists; each of their items has one writer
	history model.History
}

func startRun(t *testing.T, clustered bool) *run {
	r := &run{t: t, installation: install(t, clustered)}
	r.api = newAPI(t, r.nodes)
	r.receivers = startReceivers(t, r.api)
	return r
}

// follow starts each step at its time, whether or not those before it have ended, and waits for them all. While too many
// are under way the plan's clock stands still, or a busy machine would drown in repeats.
func (r *run) follow(p *plan) {
	for _, endpoint := range p.lasting {
		r.create(endpoint)
	}
	var steps sync.WaitGroup
	began := time.Now()
	underWay := make(chan struct{}, mostStepsUnderWay)
	var clock time.Duration
	for _, s := range p.steps {
		time.Sleep(s.at - clock)
		clock = s.at
		underWay <- struct{}{}
		steps.Go(func() {
			defer func() { <-underWay }()
			s.do()
		})
	}
	steps.Wait()
	r.t.Logf("the plan took %v", time.Since(began).Round(time.Second))
}
