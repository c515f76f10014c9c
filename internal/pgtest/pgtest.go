// Package pgtest starts PostgreSQL and PgBouncer for tests, on loopback, from the programs on the machine.
package pgtest

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Server is a PostgreSQL instance whose superuser, postgres, needs no password.
type Server struct {
	Port int

	programs  string
	folder    string
	databases atomic.Int64
}

var shared struct {
	once   sync.Once
	server *Server
	err    error
}

// Main runs a package's tests, and then stops the server that URL started.
func Main(m *testing.M) int {
	defer func() {
		if shared.server != nil {
			shared.server.remove()
		}
	}()
	return m.Run()
}

// URL returns an empty database on a server that the package's tests share. The package's TestMain must call Main.
func URL(tb testing.TB) string {
	tb.Helper()
	programs := findPrograms(tb)
	shared.once.Do(func() { shared.server, shared.err = create(programs, "fsync=off") })
	if shared.err != nil {
		tb.Fatal(shared.err)
	}
	return shared.server.NewDatabase(tb)
}

// Start returns a server of the test's own, with default durability, which it may stop and restart.
func Start(tb testing.TB) *Server {
	tb.Helper()
	server, err := create(findPrograms(tb), "")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(server.remove)
	return server
}

// Missing skips a test that needs a program which is not installed. In CI that is a failure.
func Missing(tb testing.TB, program string) {
	tb.Helper()
	if os.Getenv("CI") == "true" {
		tb.Fatalf("%s is not installed, and CI must run every test", program)
	}
	tb.Skipf("%s is not installed", program)
}

func findPrograms(tb testing.TB) string {
	tb.Helper()
	if path, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(path)
	}
	debian, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if len(debian) == 0 {
		Missing(tb, "PostgreSQL")
	}
	return filepath.Dir(debian[len(debian)-1])
}

func create(programs, setting string) (_ *Server, err error) {
	s := &Server{programs: programs}
	s.folder, err = newFolder()
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			s.remove()
		}
	}()
	s.Port, err = freePort()
	if err != nil {
		return nil, err
	}
	if err := s.run("initdb", "--username=postgres", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync"); err != nil {
		return nil, err
	}
	// The odd time zone shows up any time that is stored without one.
	settings := fmt.Sprintf("listen_addresses='127.0.0.1'\nport=%d\nunix_socket_directories=''\nmax_connections=300\n"+
		"max_prepared_transactions=4\ntimezone='Asia/Bangkok'\n%s\n", s.Port, setting)
	if err := os.WriteFile(filepath.Join(s.folder, "data", "postgresql.auto.conf"), []byte(settings), 0o600); err != nil {
		return nil, err
	}
	return s, s.start()
}

func (s *Server) run(program string, args ...string) error {
	command := exec.CommandContext(context.Background(), filepath.Join(s.programs, program),
		append([]string{"-D", filepath.Join(s.folder, "data")}, args...)...)
	command.Dir = s.folder
	unprivileged(command)
	if output, err := command.CombinedOutput(); err != nil {
		log, _ := os.ReadFile(filepath.Join(s.folder, "log"))
		return fmt.Errorf("%s: %w\n%s%s", program, err, output, log)
	}
	return nil
}

func (s *Server) start() error {
	return s.run("pg_ctl", "start", "--wait", "--log", filepath.Join(s.folder, "log"))
}
func (s *Server) stop() error { return s.run("pg_ctl", "stop", "--wait", "--mode=immediate") }

func (s *Server) remove() {
	_ = s.stop() // it may be stopped already
	_ = os.RemoveAll(s.folder)
}

// Crash stops the server at once, without a checkpoint.
func (s *Server) Crash(tb testing.TB) {
	tb.Helper()
	if err := s.stop(); err != nil {
		tb.Fatal(err)
	}
}

// Recover starts the server again, and returns when it accepts connections.
func (s *Server) Recover(tb testing.TB) {
	tb.Helper()
	if err := s.start(); err != nil {
		tb.Fatal(err)
	}
}

// NewDatabase creates an empty database and returns its URL.
func (s *Server) NewDatabase(tb testing.TB) string {
	tb.Helper()
	name := "test" + strconv.FormatInt(s.databases.Add(1), 10)
	conn, err := pgx.Connect(tb.Context(), address(s.Port, "postgres"))
	if err != nil {
		tb.Fatal(err)
	}
	defer func() { _ = conn.Close(tb.Context()) }()
	if _, err := conn.Exec(tb.Context(), "CREATE DATABASE "+name); err != nil {
		tb.Fatal(err)
	}
	return address(s.Port, name)
}

func address(port int, database string) string {
	return fmt.Sprintf("postgres://postgres@127.0.0.1:%d/%s?sslmode=disable", port, database)
}

func freePort() (int, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return 0, err
	}
	bound, _ := listener.Addr().(*net.TCPAddr)
	return bound.Port, listener.Close()
}

func newFolder() (string, error) {
	folder, err := os.MkdirTemp("", "ulak-pgtest-")
	if err != nil {
		return "", err
	}
	return folder, giveAway(folder)
}

// Adopt makes a folder the server's own, as that of a tablespace must be.
func (*Server) Adopt(folder string) error { return giveAway(folder) }
