package dispatch

import "github.com/ulak-webhooks/ulak/internal/store"

// standing is what is known of whether an endpoint gives its connections back.
type standing int

const (
	proven standing = iota // it has answered since capacity became scarce, so it is not the cause
	answering
	untried
	hanging
	standings
)

// depth is how far an attempt takes its lane's concurrency.
type depth int

const (
	first depth = iota
	shallow
	deep // past firstConcurrency, and past its tenant's equal share
	depths
)

// demand is what one attempt needs.
type demand struct {
	standing standing
	depth    depth
	bytes    int // zero for a small payload, since the limit on attempts bounds those
	mayStorm bool
}

// pool is a resource that endpoints which may be hanging can never use up. Any endpoint can start to hang at any
// moment, so the less is known of one, and the more it already has, the sooner it is refused.
type pool struct {
	limit int
	total int
	used  [standings]int
}

func (p *pool) eighths(n int) int { return p.limit * n / 8 }

func (p *pool) admits(d demand, amount int) bool {
	within := func(used, eighths int) bool { return used == 0 || used+amount <= p.eighths(eighths) }
	doubtful := p.used[untried] + p.used[hanging]
	switch {
	case amount == 0:
		return true
	case !within(p.total, 8):
		return false
	case d.depth == first && d.standing == proven:
		return true
	case d.depth == first:
		return within(doubtful+p.used[answering], 7) &&
			(d.standing == answering || within(doubtful, 5)) &&
			(d.standing != hanging || within(p.used[hanging], 3))
	case d.standing != proven:
		return within(p.total, 4) && (d.standing == answering || within(doubtful, 2))
	case d.depth == deep:
		return within(p.total, 5)
	}
	return within(p.total, 6)
}

func (p *pool) add(s standing, amount int) {
	p.total += amount
	p.used[s] += amount
}

// capacity bounds the attempts, and the bytes, that are in flight.
type capacity struct {
	attempts, bytes pool
	tenants         int // with attempts in flight
	storm           storm

	scarce   bool
	shortage int // counts the times that it has become scarce
}

func (c *capacity) demandOf(l *lane, job store.Job) demand {
	d := demand{standing: l.standing, mayStorm: mayStorm(l, job)}
	if l.standing == answering && c.scarce && l.answeredIn == c.shortage {
		d.standing = proven
	}
	if l.sending >= firstConcurrency && l.tenant.sending*c.tenants >= c.attempts.eighths(5) {
		d.depth = deep
	} else if l.sending > 0 {
		d.depth = shallow
	}
	if job.Size > store.InlineBytes {
		d.bytes = job.Size
	}
	return d
}

func (c *capacity) admits(d demand) bool {
	return c.attempts.admits(d, 1) && c.bytes.admits(d, d.bytes) && (!d.mayStorm || c.storm.hasRoom())
}

// A tenant may have in flight only a multiple of what is still free, so another always finds some.
const tenantAttempts = 15

var tenantBytes = [standings]int{proven: 15, answering: 3, untried: 1, hanging: 1}

func (c *capacity) admitsTenant(t *tenant, d demand) bool {
	return t.sending < tenantAttempts*(c.attempts.limit-c.attempts.total) &&
		(d.bytes == 0 || t.bytes < tenantBytes[d.standing]*(c.bytes.limit-c.bytes.total))
}

func (c *capacity) add(t *tenant, d demand, sign int) {
	c.tenants += min(t.sending+sign, 1) - min(t.sending, 1)
	t.sending += sign
	t.bytes += sign * d.bytes
	c.attempts.add(d.standing, sign)
	c.bytes.add(d.standing, sign*d.bytes)

	// A shortage ends lower than it begins, or a load near the mark would keep voiding every lane's proof.
	reaches := func(n int) bool {
		return c.attempts.total >= c.attempts.eighths(n) || c.bytes.total >= c.bytes.eighths(n)
	}
	if c.scarce {
		c.scarce = reaches(2)
	} else if c.scarce = reaches(3); c.scarce {
		c.shortage++
	}
}
