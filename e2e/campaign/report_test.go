//go:build linux

package campaign

import "github.com/ulak-webhooks/ulak/e2e/campaign/model"

const storiesOfEachCheck = 2

// report logs the run's figures, and fails it for a violation or for a check that never applied.
func (r *run) report(v *model.Verdict) {
	faults, sources := map[string]int{}, map[string]int{}
	for _, fault := range r.history.Faults {
		faults[fault.Kind]++
	}
	delete(faults, closingRestart)
	for _, e := range r.history.Events {
		sources[e.Source.Name]++
	}
	r.t.Logf("faults: %d %v", len(r.history.Faults)-1, faults)
	r.t.Logf("events: %d %v", len(r.history.Events), sources)
	r.t.Logf("acknowledged: %d; unanswered: %d, of which %d were stored", v.Acknowledged, v.Unanswered, v.OfThose)
	r.t.Logf("delivered: %d; accepted again, replays included: %d; under way at an erasure: %d", v.Delivered, v.Repeats, v.UnderWay)
	r.t.Logf("calls that got 503 or no answer: %d", r.lost.Load())
	r.t.Logf("checks applied: %v", v.Applied)

	broken := map[model.Check]int{}
	tell := r.t.Errorf
	if *plant != "" {
		tell = r.t.Logf
	}
	for _, violation := range v.Violations {
		broken[violation.Check]++
		if broken[violation.Check] <= storiesOfEachCheck {
			tell("%s: %s\n%s", violation.Check, violation.Problem, v.Story(violation.Event))
		}
	}
	r.t.Logf("violations: %d %v", len(v.Violations), broken)
	if *plant != "" && broken[bugs[*plant].caughtBy] == 0 {
		r.t.Errorf("the check %q missed the planted bug", bugs[*plant].caughtBy)
	}
	for _, check := range model.Checks {
		if v.Applied[check] == 0 {
			tell("the check %q never applied", check)
		}
	}
}
