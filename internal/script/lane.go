package script

import (
	"context"
	"slices"
	"sync"
	"time"
)

// lane shares some children among tenants by time: the next turn goes to the waiting tenant that has used least.
type lane struct {
	mu       sync.Mutex
	free     int      // turns that can begin
	idle     []*child // the last is used first, so that spare ones stay idle and end
	accounts map[string]*account
	waiting  []*account // those with a line, in the order in which they came
	// clock is the use of a tenant that has had exactly its share. Newcomers start there, so being away earns nothing.
	clock time.Duration
}

// account exists while a tenant waits or runs.
type account struct {
	tenant string
	used   time.Duration
	turns  int // waiting or begun
	line   []*turn
}

// turn is the right to run one script.
type turn struct {
	lane    *lane
	account *account
	job     job
	state   turnState
	called  chan struct{} // closed when it has begun, or has a result
	result  *result       // set if it rode along with another turn
	child   *child        // nil if the holder has to start one
	took    time.Duration // what the tenant is charged
}

type turnState int

const (
	inLine turnState = iota
	begun
	riding // another turn has taken its job along
	ended
)

func newLane(size int) *lane {
	return &lane{free: size, accounts: map[string]*account{}}
}

// await returns a turn that has begun or has a result, unless the caller's context or the pool's ends first.
func (l *lane) await(ctx, pool context.Context, j job) (*turn, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	t := l.join(j)
	select {
	case <-t.called:
		return t, nil
	case <-ctx.Done():
		t.end()
		return nil, ctx.Err()
	case <-pool.Done():
		t.end()
		return nil, errClosed
	}
}

func (l *lane) join(j job) *turn {
	tenant := j.script.tenant
	l.mu.Lock()
	defer l.mu.Unlock()
	a := l.accounts[tenant]
	if a == nil {
		a = &account{tenant: tenant}
		l.accounts[tenant] = a
	}
	if len(a.line) == 0 {
		a.used = max(a.used, l.clock)
		l.waiting = append(l.waiting, a)
	}
	t := &turn{lane: l, account: a, job: j, called: make(chan struct{})}
	a.line = append(a.line, t)
	a.turns++
	l.beginNext()
	return t
}

// end gives up a turn, whether or not it has begun.
func (t *turn) end() {
	l, a := t.lane, t.account
	l.mu.Lock()
	defer l.mu.Unlock()
	switch t.state {
	case begun:
		l.free++
		if t.child != nil {
			l.idle = append(l.idle, t.child)
		}
		a.used += t.took
		l.clock += t.took / time.Duration(len(l.accounts))
	case inLine:
		l.leaveLine(t)
	}
	t.state = ended
	a.turns--
	if a.turns == 0 {
		delete(l.accounts, a.tenant)
	}
	l.beginNext()
}

func (l *lane) beginNext() {
	for l.free > 0 && len(l.waiting) > 0 {
		l.beginFairest()
	}
}

func (l *lane) beginFairest() {
	next := l.waiting[0]
	for _, a := range l.waiting[1:] {
		if a.used < next.used {
			next = a
		}
	}
	t := next.line[0]
	l.leaveLine(t)
	l.clock = max(l.clock, next.used)
	l.free--
	if last := len(l.idle) - 1; last >= 0 {
		t.child = l.idle[last]
		l.idle = l.idle[:last]
	}
	t.state = begun
	close(t.called)
}

func (l *lane) leaveLine(t *turn) {
	a := t.account
	a.line = without(a.line, t)
	if len(a.line) == 0 {
		l.waiting = without(l.waiting, a)
	}
}

// without removes an item that the list has. The first, which is the usual one, goes without moving the rest.
func without[T comparable](list []T, item T) []T {
	i := slices.Index(list, item)
	if i == 0 {
		clear(list[:1])
		return list[1:]
	}
	return slices.Delete(list, i, i+1)
}
