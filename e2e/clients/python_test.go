package clients

import (
	"cmp"
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

// pythonWithTools returns $PYTHON, or else the one that .ci/install sets up. It is not on PATH, where it would hide the
// system's from other tests.
func pythonWithTools(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	python := cmp.Or(os.Getenv("PYTHON"), filepath.Join(cache, "ulak-ci", "python", "bin", "python"))
	need(t, python)
	return python
}

func TestPythonClient(t *testing.T) {
	t.Parallel()
	tools := pythonWithTools(t)
	source := inRepository(t, "clients/python")
	application := shell{dir: t.TempDir(), env: []string{"RUFF_NO_CACHE=true", "MYPY_CACHE_DIR=" + t.TempDir()}}
	checkout := shell{dir: source, env: application.env}

	// The wheel is built from the source archive, so this shows that both are whole.
	dist := t.TempDir()
	application.run(t, tools, "-m", "build", "--no-isolation", "--outdir", dist, source)
	application.run(t, tools, "-m", "venv", "--system-site-packages", "--without-pip", ".venv")
	python := filepath.Join(application.dir, ".venv", "bin", "python")
	application.run(t, python, "-m", "pip", "install", "--no-index", filepath.Join(dist, "ulak-0.2.0-py3-none-any.whl")+"[ed25519]")

	database := pgtest.URL(t)
	node := harness.Start(t, harness.OnPostgres(database)...)
	application.env = append(application.env, "ULAK_TEST_URL="+node.URL(), "ULAK_TEST_TOKEN="+node.Token(),
		"ULAK_TEST_DATABASE_URL="+database, "ULAK_TEST_WEBHOOKS="+captureWebhooks(t, node))
	program := inRepository(t, "e2e/clients/testdata/python/application.py")

	t.Run("lint", func(t *testing.T) {
		checkout.run(t, tools, "-m", "ruff", "check", "--config=pyproject.toml", ".", program)
		checkout.run(t, tools, "-m", "ruff", "format", "--diff", ".", program)
		checkout.run(t, tools, "-m", "mypy", "--strict", "src")
	})

	t.Run("pytest", func(t *testing.T) {
		if err := os.CopyFS(filepath.Join(application.dir, "tests"), os.DirFS(filepath.Join(source, "tests"))); err != nil {
			t.Fatal(err)
		}
		output := application.run(t, python, "-m", "pytest", "-q", "-rsf", "-W", "error", "--tb=short", "tests")
		if strings.Contains(output, "skipped") {
			t.Errorf("tests were skipped:\n%s", output)
		}
	})

	t.Run("catalog types", func(t *testing.T) {
		// The command makes the package's folder.
		pythonWriteCatalog(t, node, filepath.Join(application.dir, "events", "__init__.py"))
		writeFile(t, filepath.Join(application.dir, "application.py"), readFile(t, program))
		application.run(t, python, "-m", "mypy", "--strict", "application.py")
		if output := application.run(t, python, "application.py"); output != "[1, 2, 3]\n" {
			t.Errorf("the application got the orders %q, want one from each way of publishing", output)
		}
	})
}

// pythonWriteCatalog fills the node's catalog with awkward types, and has the command line write them to a file.
func pythonWriteCatalog(t *testing.T, node *harness.Node, file string) {
	t.Helper()
	var eventTypes []json.RawMessage
	if err := json.Unmarshal(readFile(t, inRepository(t, "internal/typegen/testdata/catalog.json")), &eventTypes); err != nil {
		t.Fatal(err)
	}
	for _, eventType := range eventTypes {
		node.Do(http.MethodPost, "/api/v1/event-types", string(eventType))
	}
	status, output := harness.Run(t, "catalog", "types", "--lang=python", "--output="+file, "--server="+node.URL(), "--api-key="+node.Token())
	if status != 0 {
		t.Fatalf("ulak catalog types: exit %d, %s", status, output)
	}
}
