//go:build compat

// Package compat holds Ulak to what its releases did. scripts/compat runs it, and docs/releasing.md explains it.
package compat

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/cli"
)

var release = flag.String("record", "", "record the baselines of this release before checking them")

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	return string(text)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o755))
	must(t, os.WriteFile(path, []byte(text), 0o644))
}

// baseline returns the path of what the last release recorded under a name.
func baseline(t *testing.T, name, current string) string {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *release != "" {
		write(t, path, current)
	}
	return path
}

// keepFacts fails for each released fact that no longer holds. New ones pass.
func keepFacts(t *testing.T, name string, facts []string) {
	t.Helper()
	slices.Sort(facts)
	for fact := range strings.Lines(read(t, baseline(t, name, strings.Join(facts, "\n")+"\n"))) {
		fact = strings.TrimSuffix(fact, "\n")
		if !slices.Contains(facts, fact) {
			t.Errorf("released, and now changed or gone: %s", fact)
		}
	}
}

func TestCommands(t *testing.T) { keepFacts(t, "commands.txt", cli.Surface()) }

func TestMigrations(t *testing.T) {
	files, err := filepath.Glob("../../internal/*/*/migrations/*.sql")
	must(t, err)
	steps, err := filepath.Glob("../../internal/*/*/migrations/*/*.sql")
	must(t, err)
	var sums []string
	for _, file := range slices.Concat(files, steps) {
		sums = append(sums, fmt.Sprintf("%s %x", filepath.ToSlash(file[len("../../"):]), sha256.Sum256([]byte(read(t, file)))))
	}
	keepFacts(t, "migrations.txt", sums)
}
