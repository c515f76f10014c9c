// Package harness runs real ulak processes for tests, with an API client, a receiver and a load, all on loopback.
package harness

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	_ "github.com/ulak-webhooks/ulak/internal/cli" // so that a change to the binary voids cached test results
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

var binary string

// Main builds the binary, with the race detector if the tests have it, and runs them. They may use pgtest.URL.
func Main(m *testing.M, buildFlags ...string) int {
	folder, err := os.MkdirTemp("", "ulak-e2e-")
	if err == nil {
		defer func() { _ = os.RemoveAll(folder) }()
		binary = filepath.Join(folder, "ulak")
		err = compile("cmd/ulak", binary, buildFlags...)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "building ulak:", err)
		return 1
	}
	return pgtest.Main(m)
}

// Binary returns the file that Main has built.
func Binary() string { return binary }

func compile(folder, file string, flags ...string) error {
	// Building in the root module gives the dependencies that users get, not the ones that this module may raise.
	root, err := exec.Command("go", "list", "-m", "-f={{.Dir}}", "github.com/ulak-webhooks/ulak").Output()
	if err != nil {
		return fmt.Errorf("finding the root module: %w", err)
	}
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	build := []string{"build", fmt.Sprintf("-race=%t", race), "-buildvcs=false", "-pgo=off", "-o", file}
	command := exec.Command("go", slices.Concat(build, flags, []string{"."})...)
	command.Dir, command.Stderr = filepath.Join(strings.TrimSpace(string(root)), folder), os.Stderr
	return command.Run()
}
