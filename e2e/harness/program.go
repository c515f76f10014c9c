package harness

import (
	"path/filepath"
	"regexp"
	"testing"
)

var listening = regexp.MustCompile(`listening on (\S+)\n`)

// Build compiles a command other than ulak, given its folder in the repository, and returns its file.
func Build(tb testing.TB, folder string) string {
	tb.Helper()
	file := filepath.Join(tb.TempDir(), filepath.Base(folder))
	if err := compile(folder, file); err != nil {
		tb.Fatalf("building %s: %v", folder, err)
	}
	return file
}

// Program is a running server other than ulak.
type Program struct {
	*Client

	run *process
}

// StartProgram runs a file from Build with more environment variables, and waits until it prints "listening on URL".
func StartProgram(tb testing.TB, file string, env []string, args ...string) Program {
	tb.Helper()
	run := launchFile(tb, file, env, args)
	Eventually(tb, "the program to start", func() bool { return run.hasEnded() || listening.MatchString(run.output.String()) })
	announced := listening.FindStringSubmatch(run.output.String())
	if announced == nil {
		tb.Fatalf("%s ended instead of starting", filepath.Base(file))
	}
	client := newClient(tb)
	client.target.Store(&target{url: announced[1]})
	return Program{client, run}
}

// Kill sends SIGKILL and waits for the end.
func (p Program) Kill() { p.run.kill() }
