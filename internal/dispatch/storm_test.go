package dispatch_test

import (
	"net/http"
	"testing"
	"time"
)

func TestARetryStormGoesAFewAtATimeAndDelaysNoHealthyEndpoint(t *testing.T) {
	// A slow failure stops counting after 25 ms, since it is then no work for the node.
	for answersAfter, round := range map[time.Duration]time.Duration{10 * ms: 10 * ms, second: 25 * ms} {
		t.Run(answersAfter.String(), func(t *testing.T) {
			timeline(t, func(r *rig) {
				var (
					failing []*endpoint
					ids     []string
				)
				for range 150 {
					e := r.endpoint(withoutBreaker, withRetry(2, minute))
					e.answers(reply{status: http.StatusInternalServerError, after: answersAfter})
					failing, ids = append(failing, e), append(ids, e.id)
				}
				healthy, due := r.endpoint(), minute+answersAfter
				r.must(r.tryPublish("acme", ids, event("a")))
				r.waitUntil(due + ms)
				healthy.publish("fresh")
				r.wait(minute)

				wantList(r, "the fresh event", healthy.times("fresh"), due+ms)
				retries := map[time.Duration]int{}
				for _, e := range failing {
					e.wantRequests(2)
					retries[e.times("a")[1]]++
				}
				wantList(r, "retries in each round", []int{retries[due], retries[due+round], retries[due+2*round]}, 64, 64, 22)
			})
		})
	}
}
