package harness

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
)

// process is one run of the binary. It does not outlive its test.
type process struct {
	command *exec.Cmd
	output  transcript
	ended   chan struct{}
}

// Environment returns the tests' environment for a process of Ulak, without any of its settings.
func Environment() []string {
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "ULAK_") || strings.HasPrefix(entry, "GOGC=")
	})
	return append(env, "GORACE=atexit_sleep_ms=0")
}

func launch(tb testing.TB, args []string) *process {
	tb.Helper()
	return launchFile(tb, binary, nil, args)
}

func launchFile(tb testing.TB, file string, env, args []string) *process {
	tb.Helper()
	p := &process{command: exec.Command(file, args...), ended: make(chan struct{})}
	p.command.Dir, p.command.Stdout, p.command.Stderr = tb.TempDir(), &p.output, &p.output
	p.command.Env = append(Environment(), env...)
	if err := p.command.Start(); err != nil {
		tb.Fatal(err)
	}
	go func() {
		_ = p.command.Wait() // wait gives the status
		close(p.ended)
	}()
	tb.Cleanup(func() {
		p.kill()
		output := p.output.String()
		if strings.Contains(output, "WARNING: DATA RACE") || strings.Contains(output, "[running]:") {
			tb.Errorf("process %d raced or panicked:\n%s", p.command.Process.Pid, output)
		} else if tb.Failed() {
			tb.Logf("the output of process %d ends:\n%s", p.command.Process.Pid, output[max(len(output)-4096, 0):])
		}
	})
	return p
}

func (p *process) hasEnded() bool {
	select {
	case <-p.ended:
		return true
	default:
		return false
	}
}

func (p *process) wait(tb testing.TB) (status int) {
	tb.Helper()
	Eventually(tb, "the process to end", p.hasEnded)
	return p.command.ProcessState.ExitCode()
}

func (p *process) kill() {
	_ = p.command.Process.Kill() // it may have ended
	<-p.ended
}

// Run runs a command that ends by itself, and returns its exit status and all that it wrote.
func Run(tb testing.TB, args ...string) (status int, output string) {
	tb.Helper()
	p := launch(tb, args)
	status = p.wait(tb)
	return status, p.output.String()
}

type transcript struct {
	mu   sync.Mutex
	text bytes.Buffer
	deaf bool
}

func (t *transcript) Write(text []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.deaf {
		return 0, io.ErrClosedPipe // on which os/exec closes its end of the pipe
	}
	return t.text.Write(text)
}

func (t *transcript) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.text.String()
}
