package pgtest

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Pooled starts PgBouncer, in transaction mode, in front of a database, and returns the URL that goes through it.
func Pooled(tb testing.TB, databaseURL string) string {
	tb.Helper()
	program, err := exec.LookPath("pgbouncer")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/pgbouncer")
		if err != nil {
			Missing(tb, "PgBouncer")
		}
	}
	direct, parseErr := url.Parse(databaseURL)
	port, portErr := freePort()
	folder, folderErr := newFolder()
	if err := errors.Join(parseErr, portErr, folderErr); err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = os.RemoveAll(folder) })

	file := filepath.Join(folder, "pgbouncer.ini")
	settings := fmt.Sprintf("[databases]\n* = host=127.0.0.1 port=%s user=postgres\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = %d\n"+
		"unix_socket_dir =\nauth_type = any\npool_mode = transaction\nserver_round_robin = 1\nserver_login_retry = 1\n", direct.Port(), port)
	if err := errors.Join(os.WriteFile(file, []byte(settings), 0o600), giveAway(file)); err != nil {
		tb.Fatal(err)
	}
	command := exec.CommandContext(context.WithoutCancel(tb.Context()), program, file) // later cleanups still need it
	unprivileged(command)
	log, err := command.StderrPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _, _ = command.Process.Kill(), command.Wait() })

	var said strings.Builder
	for lines := bufio.NewScanner(log); lines.Scan(); {
		said.WriteString(lines.Text() + "\n")
		if strings.Contains(lines.Text(), "process up") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return address(port, strings.TrimPrefix(direct.Path, "/"))
		}
	}
	tb.Fatalf("PgBouncer did not start:\n%s", said.String())
	return ""
}
