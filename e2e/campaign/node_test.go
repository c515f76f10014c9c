//go:build linux

package campaign

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"slices"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

const (
	probeEvery   = 250 * time.Millisecond
	restartAfter = 200 * time.Millisecond
)

// node keeps a `ulak serve` running at one address, as a service manager would. A harness.Node would fail the test
// when it cannot start, which is in order here while the database is away or the disk is full.
type node struct {
	t       *testing.T
	url     string
	log     *os.File
	seen    model.Node // to be read after shutDown
	cancel  context.CancelFunc
	running sync.WaitGroup
	down    sync.Mutex // held while it is to stay down

	mu      sync.Mutex
	flags   []string
	current *process // nil between two processes
}

type process struct {
	*os.Process

	toldToEnd bool
	ended     chan struct{}
}

func startNode(t *testing.T, logFile string, flags []string) *node {
	log, err := os.Create(logFile)
	if err != nil {
		t.Fatal(err)
	}
	// Other packages' servers are on 127.0.0.1, so none can take the address while the node is down.
	address := fmt.Sprint("127.0.0.2:", servers.FreePort(t))
	ctx, cancel := context.WithCancel(context.Background())
	n := &node{t: t, url: "http://" + address, log: log, cancel: cancel, flags: append(flags, "--listen="+address)}
	n.running.Go(func() {
		runtime.LockOSThread() // the kernel kills the child when the thread that started it ends
		for ctx.Err() == nil {
			n.live(ctx)
			time.Sleep(restartAfter)
		}
	})
	n.running.Go(func() { n.probe(ctx) })
	t.Cleanup(func() {
		n.shutDown()
		n.examineLog()
	})
	return n
}

// live runs one process to its end.
func (n *node) live(ctx context.Context) {
	var announcement bytes.Buffer
	n.down.Lock()
	n.mu.Lock()
	command := exec.CommandContext(ctx, harness.Binary(), slices.Concat([]string{"serve"}, n.flags)...)
	command.Stdout = &announcement
	command.Stderr = n.log
	command.Env = harness.Environment()
	// In the test's own process group, a frozen node would get SIGHUP when the shell that started the test exits.
	command.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL, Setpgid: true}
	began := time.Now()
	err := command.Start()
	p := &process{Process: command.Process, ended: make(chan struct{})}
	if err == nil {
		n.current = p
	}
	n.mu.Unlock()
	n.down.Unlock()
	if err == nil {
		err = command.Wait()
	}

	n.mu.Lock()
	defer n.mu.Unlock()
	n.seen.Lives = append(n.seen.Lives, model.Life{From: began, To: time.Now()})
	n.current = nil
	close(p.ended)
	if announcement.Len() > 0 && !p.toldToEnd && ctx.Err() == nil {
		n.t.Errorf("a node that was serving ended by itself at %s: %v", time.Now().Format(time.TimeOnly), err)
	}
}

func (n *node) probe(ctx context.Context) {
	client := &http.Client{Transport: &http.Transport{}}
	defer client.CloseIdleConnections()
	for ctx.Err() == nil {
		began := time.Now()
		answer := exchange(ctx, client, request{method: http.MethodGet, path: "/readyz"}, n.url)
		n.seen.Probes = append(n.seen.Probes, model.Probe{Began: began, Ended: time.Now(), Ready: answer.status == http.StatusOK})
		time.Sleep(probeEvery)
	}
}

// hold returns the running process, and keeps the next from starting until n.down is unlocked.
func (n *node) hold() *process {
	for {
		n.down.Lock()
		n.mu.Lock()
		p := n.current
		n.mu.Unlock()
		if p != nil {
			return p
		}
		n.down.Unlock()
		time.Sleep(10 * time.Millisecond)
	}
}

// end ends the process, and has the next one start after a while, with more flags.
func (n *node) end(signal syscall.Signal, downFor time.Duration, flags ...string) {
	p := n.hold()
	defer n.down.Unlock()
	n.mu.Lock()
	p.toldToEnd = true
	n.flags = append(n.flags, flags...)
	n.mu.Unlock()
	_ = p.Signal(signal) // it may have failed to start
	select {
	case <-p.ended:
	case <-time.After(patience):
		n.t.Errorf("a node outlived the signal %q by %v", signal, patience)
		_ = p.Signal(syscall.SIGQUIT) // which logs its goroutines
	}
	time.Sleep(downFor)
}

func (n *node) freeze(duration time.Duration) {
	p := n.hold()
	defer n.down.Unlock()
	_ = p.Signal(syscall.SIGSTOP) // it may have failed to start
	time.Sleep(duration)
	_ = p.Signal(syscall.SIGCONT)
}

func (n *node) shutDown() {
	n.cancel()
	n.running.Wait()
}

var crash = regexp.MustCompile(`(?m)^(WARNING: DATA RACE|panic: |fatal error: |SIG[A-Z]+: )|\[running\]:`)

func (n *node) examineLog() {
	_ = n.log.Close()
	text, err := os.ReadFile(n.log.Name())
	if err != nil {
		n.t.Error(err)
	} else if at := crash.FindIndex(text); at != nil {
		n.t.Errorf("a node raced or crashed:\n%.8000s", text[at[0]:])
	} else if n.t.Failed() {
		n.t.Logf("%s, which -artifacts keeps, ends:\n%s", n.log.Name(), text[max(len(text)-1500, 0):])
	}
}
