package dispatch

import (
	"cmp"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	firstConcurrency = 8
	mostConcurrency  = 512

	// An answer this much slower than twice the quickest means that requests are queuing somewhere.
	queuingSlack = 10 * time.Millisecond
)

// concurrency is how many attempts a lane may have under way. It doubles each round trip while the endpoint keeps
// up with a backlog, and halves when the endpoint is overwhelmed.
type concurrency struct {
	limit    int
	setting  int           // the endpoint's own, or zero
	quickest time.Duration // of recent answers
}

func (c *concurrency) configure(setting int) {
	if c.limit == 0 || setting != c.setting {
		c.limit, c.setting = cmp.Or(setting, firstConcurrency), setting
	}
}

// observe adapts to an attempt. Limited says that deliveries were waiting for want of concurrency.
func (c *concurrency) observe(attempt *webhook.Attempt, limited bool) {
	switch {
	case attempt.Failure == webhook.FailureTimeout || attempt.StatusCode == http.StatusTooManyRequests || attempt.RetryAfter > 0 && !attempt.Succeeded():
		c.limit = max(c.limit/2, 1)
	case attempt.Succeeded():
		if c.quickest == 0 || attempt.Duration < c.quickest {
			c.quickest = attempt.Duration
		} else if c.limit <= firstConcurrency {
			// So few requests cannot be what slows the endpoint: this is its real speed now.
			c.quickest += (attempt.Duration - c.quickest) / 8
		}
		keepsUp := attempt.Duration <= 2*c.quickest+queuingSlack
		switch {
		case limited && (keepsUp || c.limit < firstConcurrency):
			c.limit = min(c.limit+1, cmp.Or(c.setting, mostConcurrency))
		case !keepsUp && c.setting == 0 && c.limit > firstConcurrency && attempt.Duration > 4*c.quickest+2*queuingSlack:
			c.limit--
		}
	}
}
