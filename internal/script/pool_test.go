package script

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

var (
	looping = handling(`for (;;) {}`)
	stuck   = handling(`Array(2**32-1).indexOf(1)`)
)

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

func TestScriptsThatNeverEndAreStopped(t *testing.T) {
	pool := newPool(t, 2)
	for name, code := range map[string]string{
		"loop":          looping,
		"caught":        handling(`for (;;) try { for (;;) {} } catch {} finally { continue }`),
		"top level":     "for (;;) {}\n" + unchanged,
		"promises":      handling(`(async () => { for (;;) await 0 })()`),
		"result":        handling(`w.payload = {toJSON() { for (;;) {} }}`),
		"error":         handling(`throw Object.assign(new Error(), {toString() { for (;;) {} }})`),
		"backtracking":  handling(`/(a+)+$/.test("a".repeat(60) + "b")`),
		"built-in":      stuck,
		"large BigInts": handling(`for (;;) (3n ** 600000n).toString()`),
	} {
		pool.cpuLimit = 30 * time.Millisecond
		_, err := pool.Run(t.Context(), scriptOf(code), inputOf(`{}`))
		pool.cpuLimit = time.Minute
		if got := faultOf(t, err).Message; got != outOfTime {
			t.Errorf("%s: got %q", name, got)
		}
		if got := bodyOf(t, pool, scriptOf(unchanged), inputOf(`[1]`)); got != `[1]` {
			t.Errorf("after %s: got %s", name, got)
		}
	}
}

func TestScriptsThatTakeTooMuchFail(t *testing.T) {
	pool := newPool(t, 2)
	pool.cpuLimit = time.Minute // so that the other limit comes first on any machine
	for statements, want := range map[string]string{
		`const f = () => f() + 1; f()`:                                     "nested too deeply",
		`for (let i = 0; i < 1e5; i++) w.payload = [w.payload]`:            "nested too deeply",
		`const all = []; for (;;) all.push(new ArrayBuffer(1 << 20))`:      outOfMemory,
		`for (globalThis.all = null;;) all = {all, more: "x".repeat(400)}`: outOfMemory,
		`w.payload = "x".repeat(2 ** 30)`:                                  outOfMemory,
		`w.rawPayload = "x".repeat(2 ** 30 - 1)`:                           outOfMemory,
		`w.payload = Array(1024).fill("x".repeat(1 << 20))`:                outOfMemory,
		`w.rawPayload = "x".repeat(5 << 20)`:                               tooMuchOut,
		`w.rawPayload = "ğ".repeat(3 << 20)`:                               tooMuchOut,
		`w.headers.a = "x".repeat(5 << 20)`:                                tooMuchOut,
	} {
		_, err := pool.Run(t.Context(), scriptOf(handling(statements)), inputOf(`{}`))
		if got := faultOf(t, err).Message; !strings.Contains(got, want) {
			t.Errorf("%s\ngot  %s\nwant %s", statements, got, want)
		}
		if got := bodyOf(t, pool, scriptOf(unchanged), inputOf(`[1]`)); got != `[1]` {
			t.Errorf("after %s: got %s", statements, got)
		}
	}

	large := `"` + strings.Repeat("x", maxInputBytes-1024) + `"`
	if bodyOf(t, pool, scriptOf(unchanged), inputOf(large)) != large {
		t.Error("a payload just under the limits was changed")
	}
}

func TestReplyIsNotReadPastItsLimit(t *testing.T) {
	stream := bytes.NewBuffer(binary.BigEndian.AppendUint32(nil, maxReplyBytes+1))
	stream.WriteString("rest")
	if _, err := readReply(stream); !errors.Is(err, errBadMessage) || stream.String() != "rest" {
		t.Errorf("got %v, and %q is left", err, stream)
	}
}

func (l *lane) load() (running, waiting int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, a := range l.accounts {
		running += a.turns - len(a.line)
		waiting += len(a.line)
	}
	return running, waiting
}

func TestLoopingScriptsHoldNobodyUp(t *testing.T) {
	pool := newPool(t, 2)
	pool.cpuLimit = time.Hour
	ctx, cancel := context.WithCancel(t.Context())
	var loops sync.WaitGroup
	defer loops.Wait()
	defer cancel()
	for i := range 12 {
		s := Script{Tenant: fmt.Sprint("looper", i%3), Endpoint: "ep", Code: looping}
		loops.Go(func() {
			if _, err := pool.Run(ctx, s, inputOf(`{}`)); !errors.Is(err, context.Canceled) {
				t.Errorf("got %v, want the cancellation", err)
			}
		})
	}
	eventually(t, "all the loops are in the slow lane", func() bool {
		running, waiting := pool.lanes[slow].load()
		return running == 1 && waiting == 11
	})
	pool.quickTurn = time.Minute // nobody else is outside the slow lane
	if got := bodyOf(t, pool, scriptOf(unchanged), inputOf(`[1]`)); got != `[1]` {
		t.Errorf("got %s", got)
	}
}

func TestPaceFollowsAScriptsRuns(t *testing.T) {
	r := newRecord()
	script := version{tenant: "acme"}
	for i, step := range []struct {
		verdict verdict
		failed  bool
		want    pace
	}{
		{brief, true, quick},
		{lengthy, false, slow},
		{expired, true, slow},
		{lengthy, true, failing},
		{lengthy, false, slow},
		{brief, false, quick},
	} {
		r.add(script, step.verdict, step.failed)
		if got := r.paceOf(script); got != step.want {
			t.Errorf("step %d: got pace %d, want %d", i, got, step.want)
		}
	}
}

func TestNewCodeDoesNotEscapeATenantsRecord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRecord()
		proven, unknown := version{tenant: "acme", code: 1}, version{tenant: "acme", code: 2}
		r.add(proven, brief, false)
		r.add(version{tenant: "acme", code: 3}, expired, true)
		if r.paceOf(unknown) != slow || r.paceOf(proven) != quick || r.paceOf(version{tenant: "other"}) != untried {
			t.Error("only the tenant's unknown script is to count as slow")
		}
		time.Sleep(suspicion)
		if r.paceOf(unknown) != untried {
			t.Error("the suspicion has not ended")
		}
	})
}

func TestSlowScriptStillSucceeds(t *testing.T) {
	pool := newPool(t, 1)
	pool.quickTurn = time.Nanosecond
	pool.cpuLimit = time.Minute
	summing := scriptOf(handling(`w.payload = 0; for (let i = 0; i < 1e6; i++) w.payload++`))
	if got := bodyOf(t, pool, summing, inputOf(`{}`)); got != "1000000" {
		t.Errorf("got %s", got)
	}
}

func TestTenantsShareALaneByTime(t *testing.T) {
	l := newLane(1)
	cost := map[string]time.Duration{"heavy": 10 * time.Millisecond, "light": time.Millisecond}
	var turns []*turn
	for _, tenant := range []string{"heavy", "light"} {
		for range 100 {
			turns = append(turns, l.join(job{script: version{tenant: tenant}}))
		}
	}
	had := map[string]int{}
	for range 55 {
		for _, turn := range turns {
			if turn.state == begun {
				had[turn.account.tenant]++
				turn.took = cost[turn.account.tenant]
				turn.end()
				turns = without(turns, turn)
				break
			}
		}
	}
	if had["heavy"] != 5 || had["light"] != 50 {
		t.Errorf("got turns %v, want 50 ms for each", had)
	}

	for _, turn := range turns {
		turn.end()
	}
	if l.free != 1 || len(l.accounts) != 0 || len(l.waiting) != 0 {
		t.Errorf("an empty lane has %d free turns, %d accounts and %d lines", l.free, len(l.accounts), len(l.waiting))
	}
}

func TestCloseEndsRunsWithoutBlame(t *testing.T) {
	pool := newPool(t, 1)
	pool.cpuLimit = time.Hour
	results := make(chan error)
	for range 2 {
		go func() {
			_, err := pool.Run(t.Context(), scriptOf(stuck), inputOf(`{}`))
			results <- err
		}()
	}
	eventually(t, "one runs and one waits", func() bool {
		running, waiting := pool.lanes[slow].load()
		return running == 1 && waiting == 1
	})
	pool.Close()
	for range 2 {
		if err := <-results; !errors.Is(err, errClosed) {
			t.Errorf("got %v", err)
		}
	}
}

func TestIdleChildEndsAndIsReplaced(t *testing.T) {
	pool := newPool(t, 1)
	shareOneChild(pool)
	bodyOf(t, pool, scriptOf(unchanged), inputOf(`{}`))
	c := pool.lanes[quick].idle[0]
	c.deadline.Reset(0)
	<-c.exited
	if got := bodyOf(t, pool, scriptOf(unchanged), inputOf(`[1]`)); got != `[1]` {
		t.Errorf("got %s", got)
	}
}

func TestChildThatDoesNotAnswerIsKilledWithoutBlame(t *testing.T) {
	pool := newPool(t, 1)
	c, err := pool.family.start(true)
	if err != nil {
		t.Fatal(err)
	}
	pool.family.patience = 10 * time.Millisecond
	_, err = c.ask(t.Context(), time.Hour, []request{{code: "for (;;) {}"}})
	if _, blamed := errors.AsType[*Error](err); err == nil || blamed {
		t.Errorf("got %v", err)
	}
	<-c.exited
}
