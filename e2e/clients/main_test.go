// Package clients tests the client libraries as applications get them: packed, installed outside the checkout, and
// run against the binary.
package clients

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestMain(m *testing.M) { os.Exit(harness.Main(m)) }

// need skips the test unless each program is on PATH. In CI that is a failure.
func need(t *testing.T, programs ...string) {
	t.Helper()
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			pgtest.Missing(t, program)
		}
	}
}

// inRepository returns the absolute form of a path that starts at the repository's root.
func inRepository(t *testing.T, path string) string {
	t.Helper()
	absolute, err := filepath.Abs(filepath.Join("..", "..", path))
	if err != nil {
		t.Fatal(err)
	}
	return absolute
}

// shell runs programs in a folder, with more environment variables.
type shell struct {
	dir string
	env []string
}

// try returns all that a program wrote, and its failure.
func (s shell) try(t *testing.T, program string, args ...string) (string, error) {
	command := exec.CommandContext(t.Context(), program, args...)
	command.Dir = s.dir
	command.Env = append(command.Environ(), s.env...)
	output, err := command.CombinedOutput()
	return string(output), err
}

// run returns all that a program wrote, and fails the test unless it succeeds.
func (s shell) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	output, err := s.try(t, program, args...)
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return output
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
}
