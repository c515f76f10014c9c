package dispatch_test

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var (
	standardProfiles = []string{"standard", "standard-ed25519", "svix", "stripe", "github"}
	standardWaits    = []time.Duration{5 * second, 5 * minute, 30 * minute, 2 * hour, 5 * hour, 10 * hour, 14 * hour, 20 * hour, 24 * hour}
)

func wantJittered(r *rig, what string, got, wait time.Duration) {
	r.Helper()
	wantBetween(r, what, got, wait*85/100-time.Microsecond, wait*115/100)
}

func TestStandardSchedule(t *testing.T) {
	timeline(t, func(r *rig) {
		var endpoints []*endpoint
		for _, name := range standardProfiles {
			e := r.endpoint(withProfile(name))
			e.answers(broken)
			e.publish(name)
			endpoints = append(endpoints, e)
		}
		r.wait(10 * day)
		for i, e := range endpoints {
			e.wantDelivery(standardProfiles[i], failed, webhook.EndExhausted, 10)
			e.wantRequests(10)
			for n, gap := range gaps(e.times("")) {
				wantJittered(r, fmt.Sprint(standardProfiles[i], " wait ", n+1), gap, standardWaits[n])
			}
		}
	})
}

func TestSchedulesWithoutJitter(t *testing.T) {
	for _, c := range []struct {
		name    string
		options []option
		waits   []time.Duration
	}{
		{"hummytummy", []option{withProfile("hummytummy")}, []time.Duration{30 * second, 2 * minute, 10 * minute, hour}},
		{"2people", []option{withProfile("2people")}, []time.Duration{minute, 5 * minute, 30 * minute, 2 * hour, 6 * hour, 12 * hour}},
		{"the last wait repeats", []option{withProfile("hummytummy"), func(e *webhook.Endpoint) { e.Retry.MaxAttempts = 7 }},
			[]time.Duration{30 * second, 2 * minute, 10 * minute, hour, 6 * hour, 6 * hour}},
		{"three attempts allowed", []option{withProfile("2people"), withRetry(3, second)}, []time.Duration{second, second}},
	} {
		t.Run(c.name, func(t *testing.T) {
			timeline(t, func(r *rig) {
				e := r.endpoint(c.options...)
				e.answers(reply{status: http.StatusForbidden})
				e.publish("a")
				want(r, "next attempt", e.delivery("a").NextAttemptAt.Sub(r.began), c.waits[0])
				r.wait(3 * day)
				wantList(r, "waits", gaps(e.times("a")), c.waits...)
				e.wantDelivery("a", failed, webhook.EndExhausted, len(c.waits)+1)
				want(r, "attempts reported", int(r.reports.attempts.Load()), len(c.waits)+1)
			})
		})
	}
}

func TestSimpleScheduleDoublesToAnHourAndEndsAfter72Hours(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withProfile("simple"))
		e.answers(broken)
		e.publish("a")
		r.wait(4 * day)
		times := e.times("a")
		wait := second
		for n, gap := range gaps(times[:len(times)-1]) {
			wantJittered(r, fmt.Sprint("wait ", n+1), gap, wait)
			wait = min(2*wait, hour)
		}
		want(r, "last attempt", times[len(times)-1], 72*hour)
		e.wantDelivery("a", failed, webhook.EndExhausted, len(times))
	})
}

func TestJitterSpreadsRetriesBothWays(t *testing.T) {
	timeline(t, func(r *rig) {
		e := r.endpoint(withProfile("simple"), withRetry(2, 100*second))
		e.answers(broken)
		e.publish(numbered("a", 150)...)
		r.wait(hour)
		retries := e.times("a")[150:]
		want(r, "retries", len(retries), 150)
		wantBetween(r, "earliest", slices.Min(retries), 85*second, 92*second)
		wantBetween(r, "latest", slices.Max(retries), 108*second, 115*second)
	})
}

func TestTimeouts(t *testing.T) {
	timeline(t, func(r *rig) {
		for name, timeout := range map[string]time.Duration{
			"standard": 15 * second, "hummytummy": 15 * second, "2people": 10 * second, "simple": 10 * second,
		} {
			e := r.endpoint(withProfile(name), withRetry(1, second))
			e.answers(hang)
			e.publish(name)
			r.wait(minute)
			want(r, name, e.delivery(name).LastAttempt.Duration, timeout)

			e.patch(withTimeout(40 * second))
			e.publish(name + "-own")
			r.wait(minute)
			want(r, name+" with its own timeout", e.delivery(name+"-own").LastAttempt.Duration, 40*second)
		}
	})
}

func TestWhatEachStatusMeans(t *testing.T) {
	for _, name := range []string{"standard", "hummytummy", "2people", "simple"} {
		t.Run(name, func(t *testing.T) {
			timeline(t, func(r *rig) {
				for _, status := range []int{200, 204, 299, 302, 400, 401, 403, 404, 408, 410, 422, 429, 500, 503} {
					e, label := r.endpoint(withProfile(name)), fmt.Sprint(status)
					e.answers(reply{status: status})
					e.publish(label)
					switch {
					case status < 300:
						e.wantDelivery(label, succeeded, "", 1)
					case name == "simple" && status/100 == 4 && status != 408 && status != 429:
						e.wantDelivery(label, failed, webhook.EndRejected, 1)
					default:
						e.wantDelivery(label, pending, "", 1)
					}
					if name == "standard" && status == 410 {
						e.wantStatus(webhook.EndpointPaused, webhook.ReasonGone)
					} else {
						e.wantStatus(webhook.EndpointActive, "")
					}
				}
			})
		})
	}
}

func TestARefusedSignatureIsRetriedUntilTheOverlapEnds(t *testing.T) {
	timeline(t, func(r *rig) {
		for status, attempts := range map[int]int{400: 3, 401: 3, 403: 3, 404: 1} {
			e, label := r.endpoint(withProfile("simple"), withRetry(10, hour)), fmt.Sprint(status)
			e.rotate(90 * minute)
			e.answers(reply{status: status})
			e.publish(label)
			r.wait(day)
			e.wantDelivery(label, failed, webhook.EndRejected, attempts)
		}
	})
}
