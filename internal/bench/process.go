package bench

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/seal"
)

// secret signs only what the benchmark sends to itself.
const secret = "whsec_YmVuY2htYXJrLWJlbmNobWFyay1iZW5jaG1hcmstMDE="

var adminKey, encryptionKey = auth.NewToken(), seal.NewKey()

// process is a running `ulak serve` or relay.
type process struct {
	url  string
	pid  int
	took time.Duration // to start
	stop func()
}

// start runs a server with default settings, but for those that let it reach the sink and the given variables.
func (b *bench) start(ctx context.Context, l load, stored *storage, variables []string) (*process, error) {
	args := []string{
		"serve", "--listen=127.0.0.1:0", "--allow-network=127.0.0.1/32", "--log-level=error", "--drain-timeout=2s", "--data=" + stored.folder,
	}
	if l.relay {
		args = []string{"bench", "relay"}
	}
	running, cancel := context.WithCancel(ctx)
	program := b.Program
	if l.other {
		program = b.OtherProgram
	}
	command := exec.CommandContext(running, program, args...)
	if l.descriptors > 0 {
		limited := fmt.Sprintf(`ulimit -n %d && exec "$0" "$@"`, l.descriptors)
		command = exec.CommandContext(running, "sh", slices.Concat([]string{"-c", limited, program}, args)...)
	}
	// The user's own ULAK_ variables could point the benchmark at a real installation.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "ULAK_") })
	command.Env = append(append(command.Env, variables...), "ULAK_ADMIN_KEY="+adminKey, "ULAK_ENCRYPTION_KEY="+encryptionKey)
	if stored.url != "" {
		command.Env = append(command.Env, "ULAK_DATABASE_URL="+stored.url)
	}
	command.Stderr, command.WaitDelay = &withoutAudit{out: b.Progress}, 10*time.Second
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	began := time.Now()
	out, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		cancel()
		return nil, err
	}
	p := &process{pid: command.Process.Pid, stop: func() { cancel(); _ = command.Wait() }}

	lines := bufio.NewReader(out)
	greeting, _ := lines.ReadString('\n')
	_, url, found := strings.Cut(strings.TrimSpace(greeting), " listening on ")
	if !found {
		p.stop()
		return nil, fmt.Errorf("%s did not start", args[0])
	}
	go func() { _, _ = io.Copy(io.Discard, lines) }()
	p.url, p.took = url, time.Since(began)
	return p, nil
}

// withoutAudit passes on a server's log, but for the audit lines, of which a scenario can cause 100,000.
type withoutAudit struct {
	out     io.Writer
	partial []byte
}

func (w *withoutAudit) Write(text []byte) (int, error) {
	lines := bytes.SplitAfter(append(w.partial, text...), []byte("\n"))
	w.partial = lines[len(lines)-1]
	for _, line := range lines[:len(lines)-1] {
		if !bytes.Contains(line, []byte(" msg=audit ")) {
			_, _ = w.out.Write(line)
		}
	}
	return len(text), nil
}

// peakMiB is the most resident memory that the process has had. It is zero on systems other than Linux.
func (p *process) peakMiB() float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	amount, _, _ := strings.Cut(rest, "kB")
	kib, _ := strconv.ParseFloat(strings.TrimSpace(amount), 64)
	return kib / 1024
}
