package script

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	// patience is how long a child may be idle, or take to start or to answer, before it is killed. A script cannot
	// sleep and is stopped by its CPU time, so only a machine that has all but halted makes an answer this late.
	patience = time.Minute
	// exitPanic is the status with which the Go runtime ends a process.
	exitPanic = 2
)

// family is the children of one pool.
type family struct {
	ctx      context.Context // its end kills them
	cancel   context.CancelFunc
	patience time.Duration

	mu     sync.Mutex // keeps a start from slipping past close
	living sync.WaitGroup
}

// child is the node's side of a worker process. One goroutine uses it at a time.
type child struct {
	family   *family
	cmd      *exec.Cmd
	requests *bufio.Writer
	replies  *bufio.Reader
	stderr   firstBytes
	deadline *time.Timer // kills it
	exited   chan struct{}
}

func newFamily() *family {
	ctx, cancel := context.WithCancel(context.Background())
	return &family{ctx: ctx, cancel: cancel, patience: patience}
}

func (f *family) close() {
	f.mu.Lock()
	f.cancel()
	f.mu.Unlock()
	f.living.Wait()
}

// start returns a child that is ready for a request. A humble one leaves the CPU to other processes.
func (f *family) start(humble bool) (*child, error) {
	c, err := f.spawn()
	if err == nil {
		err = c.awaitGreeting()
	}
	if f.ctx.Err() != nil {
		return nil, errClosed
	}
	if err != nil {
		return nil, fmt.Errorf("starting a process for scripts: %w", err)
	}
	if humble {
		lowerPriority(c.cmd.Process.Pid)
	}
	return c, nil
}

func (f *family) spawn() (*child, error) {
	path, err := ownBinary()
	if err != nil {
		return nil, err
	}
	c := &child{family: f, cmd: exec.CommandContext(f.ctx, path), exited: make(chan struct{})}
	c.cmd.Args = []string{childName}
	c.cmd.Env = []string{"TZ=UTC", "GOMAXPROCS=2"} // one thread for the script, one for its watchdog
	c.cmd.Stderr = &c.stderr
	c.cmd.SysProcAttr = childAttributes()

	started := make(chan error, 1)
	f.mu.Lock()
	if f.ctx.Err() != nil {
		f.mu.Unlock()
		return nil, errClosed
	}
	f.living.Go(func() { c.live(started) })
	f.mu.Unlock()
	return c, <-started
}

// live starts the process and waits for its end. Linux kills the child when the thread that started it ends, so that
// thread is kept from other goroutines, which could end it.
func (c *child) live(started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	defer close(c.exited)

	requests, err := c.cmd.StdinPipe()
	if err != nil {
		started <- err
		return
	}
	replies, err := c.cmd.StdoutPipe()
	if err != nil {
		_ = requests.Close()
		started <- err
		return
	}
	if err := startProcess(c.cmd); err != nil {
		started <- err
		return
	}
	c.requests = bufio.NewWriterSize(requests, pipeBufferBytes)
	c.replies = bufio.NewReaderSize(replies, pipeBufferBytes)
	c.deadline = time.AfterFunc(c.family.patience, c.kill)
	started <- nil
	_ = c.cmd.Wait() // whoever asks next reads ProcessState
	c.deadline.Stop()
}

// awaitGreeting skips what the init functions of an embedding program may print.
func (c *child) awaitGreeting() error {
	for {
		line, err := c.replies.ReadSlice('\n')
		if bytes.HasSuffix(line, []byte(greeting)) {
			return nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			c.stop()
			return fmt.Errorf("%v: %s", c.cmd.ProcessState, bytes.TrimSpace(c.stderr))
		}
	}
}

func (c *child) kill() { _ = c.cmd.Process.Kill() } // fails only if it has ended

func (c *child) stop() {
	c.kill()
	<-c.exited
}

// claim reports whether an idle child is still there, and if so keeps it from being ended as idle.
func (c *child) claim() bool {
	select {
	case <-c.exited:
		return false
	default:
		return c.deadline.Stop()
	}
}

// ask sends requests, each of which may use limit of CPU time, and returns the replies to one or more of the first.
// If the script ends the child, every request has expired, since any may be the cause. The end of ctx kills the child.
func (c *child) ask(ctx context.Context, limit time.Duration, requests []request) ([]reply, error) {
	c.deadline.Reset(c.family.patience)
	spare := context.AfterFunc(ctx, c.kill)
	var replies []reply
	err := writeRequests(c.requests, limit, requests)
	if err == nil {
		replies, err = readReplies(c.replies, len(requests))
	}
	if spare() && err == nil && c.deadline.Stop() {
		c.deadline.Reset(c.family.patience)
		return replies, nil
	}

	c.stop()
	switch status := c.cmd.ProcessState.ExitCode(); {
	case err == nil:
		return replies, nil
	case c.family.ctx.Err() != nil:
		return nil, errClosed
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case status == exitOutOfTime:
		return slices.Repeat([]reply{failedReply(outOfTime)}, len(requests)), nil
	case status == exitPanic:
		return slices.Repeat([]reply{failedReply("the script crashed the engine")}, len(requests)), nil
	}
	return nil, fmt.Errorf("the process that ran the script gave no answer (%v): %w", c.cmd.ProcessState, err)
}

// firstBytes keeps the beginning of what is written to it.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	*b = append(*b, p[:min(len(p), maxTextBytes-len(*b))]...)
	return len(p), nil
}
