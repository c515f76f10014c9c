package dispatch

import "github.com/ulak-webhooks/ulak/internal/store"

// standing is what is known of whether an endpoint gives its connections back.
type standing int

const (
	answering standing = iota
	untried
	hanging
	standings
)

// demand is what one attempt needs.
type demand struct {
	standing standing
	extra    bool // the lane has another attempt under way
	bytes    int  // zero for a small payload, since the limit on attempts bounds those
}

func demandOf(l *lane, job store.Job) demand {
	d := demand{standing: l.standing, extra: l.sending > 0}
	if job.Size > store.InlineBytes {
		d.bytes = job.Size
	}
	return d
}

// pool is a resource that endpoints which may be hanging can never use up.
type pool struct {
	limit int
	used  [standings]int
}

func (p *pool) total() int { return p.used[answering] + p.used[untried] + p.used[hanging] }

func (p *pool) admits(d demand, amount int) bool {
	total, doubtful := p.total(), p.used[untried]+p.used[hanging]
	switch {
	case total == 0 || amount == 0:
		return true
	case total+amount > p.limit:
		return false
	case d.standing == answering:
		return !d.extra || total+amount <= p.limit*7/8
	case d.extra:
		return doubtful+amount <= p.limit/4 && total+amount <= p.limit*7/8
	case d.standing == hanging:
		return p.used[hanging] == 0 || p.used[hanging]+amount <= p.limit/2
	}
	return doubtful == 0 || doubtful+amount <= p.limit*3/4
}

// capacity bounds the attempts, and the bytes, that are in flight.
type capacity struct{ attempts, bytes pool }

func (c *capacity) admits(d demand) bool {
	return c.attempts.admits(d, 1) && c.bytes.admits(d, d.bytes)
}

// admitsTenant lets a tenant take only a share of what is free, so a newcomer always finds some.
func (c *capacity) admitsTenant(t *tenant, d demand) bool {
	free := c.attempts.limit - c.attempts.total()
	if d.extra {
		return t.sending < 2*free
	}
	return t.sending < 4*free
}

func (c *capacity) add(d demand, sign int) {
	c.attempts.used[d.standing] += sign
	c.bytes.used[d.standing] += sign * d.bytes
}
