// Package servers runs other people's brokers and stores for tests. They listen on loopback only, and die with the tests.
package servers

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

// patience bounds the wait for a server to start or to end.
const patience = 2 * time.Minute

// Find returns the file of a program on PATH. Without it the test is skipped, or fails in CI.
func Find(tb testing.TB, program string) string {
	tb.Helper()
	file, err := exec.LookPath(program)
	if err != nil {
		pgtest.Missing(tb, program)
	}
	return file
}

var portsGiven sync.Map

// FreePort returns a loopback port that nothing listens on. It lies below the range that the kernel hands to
// connections, so that none takes it while its server starts or restarts.
func FreePort(tb testing.TB) int {
	tb.Helper()
	const first, count = 29000, 3700
	for range count {
		port := first + rand.IntN(count)
		if _, given := portsGiven.LoadOrStore(port, true); given {
			continue
		}
		if isFree(port) {
			return port
		}
	}
	tb.Fatal("no port is free")
	return 0
}

func isFree(port int) bool {
	listener, err := net.Listen("tcp", Address(port))
	return err == nil && listener.Close() == nil
}

// Address returns a port's loopback address, as host:port.
func Address(port int) string { return net.JoinHostPort("127.0.0.1", strconv.Itoa(port)) }

// Listens says whether a loopback port takes connections.
func Listens(port int) bool {
	conn, err := net.DialTimeout("tcp", Address(port), time.Second)
	return err == nil && conn.Close() == nil
}

// Process is a server's program. It can be started again after it has ended. One goroutine at a time may use it.
type Process struct {
	File string
	Args []string
	// Env is added to the tests' environment.
	Env []string
	// Dir is the working directory. The output goes to server.log there.
	Dir string
	// Ready says whether the server answers.
	Ready func() bool

	command *exec.Cmd
	ended   chan struct{}
}

// Start runs the program and waits until it is ready.
func (p *Process) Start(tb testing.TB) {
	tb.Helper()
	if err := errors.Join(p.launch(), p.awaitReady()); err != nil {
		p.Kill()
		tb.Fatalf("starting %s: %v\n%s", filepath.Base(p.File), err, p.Output())
	}
}

func (p *Process) launch() error {
	p.command = nil
	log, err := os.OpenFile(p.logFile(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = log.Close() }()
	command := exec.Command(p.File, p.Args...)
	command.Dir = p.Dir
	command.Stdout = log
	command.Stderr = log
	command.Env = append(os.Environ(), p.Env...)
	dieWithTests(command)
	started := make(chan error)
	ended := make(chan struct{})
	go func() {
		runtime.LockOSThread() // the kernel kills the child when the thread that started it ends
		defer close(ended)
		started <- command.Start()
		_ = command.Wait() // being killed is its usual end
	}()
	if err := <-started; err != nil {
		return err
	}
	p.command = command
	p.ended = ended
	return nil
}

func (p *Process) awaitReady() error {
	deadline := time.After(patience)
	for p.command != nil && !p.Ready() {
		select {
		case <-p.ended:
			return errors.New("it ended instead")
		case <-deadline:
			return fmt.Errorf("it is not ready after %s", patience)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

// Signal sends a signal to the program.
func (p *Process) Signal(signal os.Signal) {
	if p.command != nil {
		_ = p.command.Process.Signal(signal) // it may have ended
	}
}

// Stop asks the program to end with a signal, and waits for that.
func (p *Process) Stop(signal os.Signal) {
	if p.command == nil {
		return
	}
	p.Signal(signal)
	select {
	case <-p.ended:
	case <-time.After(patience):
	}
	p.Kill()
}

// Kill ends the program and its children at once, and waits for that.
func (p *Process) Kill() {
	if p.command == nil {
		return
	}
	killAll(p.command)
	<-p.ended
	p.command = nil
}

// Output returns the end of what the program has written.
func (p *Process) Output() string {
	text, _ := os.ReadFile(p.logFile()) // there is none before the first start
	return string(text[max(len(text)-4096, 0):])
}

func (p *Process) logFile() string { return filepath.Join(p.Dir, "server.log") }

// Shared is a server that all the tests of a package use. The first to ask starts it, and StopShared ends it.
type Shared[Server any] struct {
	mu      sync.Mutex
	server  Server
	started bool
}

// Get returns the server. start makes it as it would for one test: the Cleanup and TempDir that it is given last until StopShared.
func (s *Shared[Server]) Get(tb testing.TB, start func(testing.TB) Server) Server {
	tb.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.started {
		s.server = start(lasting{tb})
		s.started = true
	}
	return s.server
}

var sharedCleanups struct {
	sync.Mutex
	list []func()
}

// lasting is a test whose clean-ups wait for StopShared.
type lasting struct{ testing.TB }

func (lasting) Cleanup(clean func()) {
	sharedCleanups.Lock()
	defer sharedCleanups.Unlock()
	sharedCleanups.list = append(sharedCleanups.list, clean)
}

func (l lasting) TempDir() string {
	dir, err := os.MkdirTemp("", "ulak-server-")
	if err != nil {
		l.Fatal(err)
	}
	l.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// StopShared ends the shared servers and removes their files. TestMain calls it after the tests.
func StopShared() {
	sharedCleanups.Lock()
	defer sharedCleanups.Unlock()
	for i := len(sharedCleanups.list) - 1; i >= 0; i-- {
		sharedCleanups.list[i]()
	}
	sharedCleanups.list = nil
}

// The made-up key that IsolateFromAWS gives to the tests and to the programs that they start.
const (
	NodeAccessKeyID     = "AKIANODEOFTHETESTS00"
	NodeSecretAccessKey = "secret-of-the-node-under-test"
)

// IsolateFromAWS changes the environment so that no AWS library, in this process or in one that it starts, finds a real
// identity, asks for instance metadata or has AWS for its default address. TestMain calls it before the tests.
func IsolateFromAWS() {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "AWS_") {
			_ = os.Unsetenv(name) // the name is a valid one
		}
	}
	for name, value := range map[string]string{
		"AWS_EC2_METADATA_DISABLED":   "true",
		"AWS_ACCESS_KEY_ID":           NodeAccessKeyID,
		"AWS_SECRET_ACCESS_KEY":       NodeSecretAccessKey,
		"AWS_REGION":                  AWSRegion,
		"AWS_CONFIG_FILE":             os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE": os.DevNull,
		"AWS_ENDPOINT_URL":            "http://127.0.0.1:1",
	} {
		_ = os.Setenv(name, value) // the name is a valid one
	}
}
