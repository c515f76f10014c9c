package script

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"runtime"
	"time"
)

// quickTurn is the CPU time after which a script has to start again in the slow lane.
const quickTurn = 20 * time.Millisecond

// Pool runs scripts in child processes, which it starts when they are needed and ends when they are idle.
//
// It has a lane for each pace, with children of its own, so that nobody waits behind a script of a worse kind.
type Pool struct {
	lanes               map[pace]*lane
	record              *record
	family              *family
	seed                maphash.Seed
	quickTurn, cpuLimit time.Duration
}

// job is a request, and the script that it is for.
type job struct {
	script  version
	request request
}

// result is what became of a job.
type result struct {
	output  Output
	err     error
	tooSlow bool // it has to start again in the slow lane
}

// NewPool returns a pool with up to size children for quick scripts, half as many each for untried and slow ones, and
// one for failing ones. A size of 0 follows the number of cores.
func NewPool(size int) *Pool {
	if size <= 0 {
		size = min(max(runtime.GOMAXPROCS(0), 2), 4)
	}
	half := max(size/2, 1)
	return &Pool{
		lanes:     map[pace]*lane{quick: newLane(size), untried: newLane(half), slow: newLane(half), failing: newLane(1)},
		record:    newRecord(),
		family:    newFamily(),
		seed:      maphash.MakeSeed(),
		quickTurn: quickTurn,
		cpuLimit:  maxCPUTime,
	}
}

// Close ends the children and waits until they are gone. Runs that are waiting or under way return errClosed.
func (p *Pool) Close() { p.family.close() }

// Run waits for the tenant's turn and calls the script's handler. An [*Error] is the script's fault. Any other error,
// such as that of ctx, says nothing about the script.
func (p *Pool) Run(ctx context.Context, s Script, in Input) (Output, error) {
	if err := checkSizes(s, in); err != nil {
		return Output{}, err
	}
	if len(in.Params) > 0 && !json.Valid(in.Params) {
		return Output{}, &Error{Message: "the script's parameters are not JSON"}
	}
	req := request{code: s.Code, calls: true, Input: in}
	if len(s.Env) > 0 {
		req.env, _ = json.Marshal(s.Env) // strings always encode
	}
	if s.Endpoint != "" {
		req.owner = s.Tenant + "\x00" + s.Endpoint
	}
	return p.run(ctx, s, req)
}

// Check returns an [*Error] unless the code is valid, its top level runs, and it declares a handler.
func (p *Pool) Check(ctx context.Context, tenant, code string) error {
	s := Script{Tenant: tenant, Code: code}
	if err := checkSizes(s, Input{}); err != nil {
		return err
	}
	_, err := p.run(ctx, s, request{code: code, Input: Input{Now: time.Now()}})
	return err
}

func (p *Pool) run(ctx context.Context, s Script, req request) (Output, error) {
	script := version{s.Tenant, s.Endpoint, maphash.String(p.seed, s.Code)}
	best := quick
	for {
		pace := max(best, p.record.paceOf(script))
		turn, err := p.lanes[pace].await(ctx, p.family.ctx, job{script, req})
		if err != nil {
			return Output{}, err
		}
		r := turn.result
		// Runs that were ahead in the line may have shown what kind of script this is.
		if r == nil && max(best, p.record.paceOf(script)) == pace {
			r = p.use(ctx, turn, pace)
		}
		turn.end()
		switch {
		case r == nil: // it belongs in another lane
		case r.tooSlow:
			best = slow
		default:
			return r.output, r.err
		}
	}
}

// use runs the job of a turn that has begun and, in the quick lane, those of its riders.
func (p *Pool) use(ctx context.Context, t *turn, pace pace) *result {
	if t.child == nil || !t.child.claim() {
		var err error
		t.child, err = p.family.start(pace == failing)
		if err != nil {
			return &result{err: err}
		}
	}
	limit := p.cpuLimit
	if pace < slow {
		limit = p.quickTurn
		ctx = context.Background() // to finish the turn costs others less than to replace the child
	}
	var riders []*turn
	if pace == quick {
		riders = t.takeRiders()
	}
	requests := []request{t.job.request}
	for _, rider := range riders {
		requests = append(requests, rider.job.request)
	}

	began := time.Now()
	replies, err := t.child.ask(ctx, limit, requests)
	t.took = time.Since(began)
	if err != nil {
		t.dropRiders(riders, nil)
		return &result{err: err}
	}
	results := make([]result, len(replies))
	for i, answer := range replies {
		results[i] = p.judge(t.job.script, pace, answer)
	}
	t.dropRiders(riders, results[1:])
	return &results[0]
}

// judge decodes a reply, and puts the run on the script's record.
func (p *Pool) judge(script version, pace pace, answer reply) result {
	if pace < slow && answer.verdict == expired {
		p.record.add(script, lengthy, false)
		return result{tooSlow: true}
	}
	output, err := answer.output()
	p.record.add(script, answer.verdict, err != nil)
	return result{output: output, err: err}
}
