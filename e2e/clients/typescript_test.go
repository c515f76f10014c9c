package clients

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/typegen"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// The event types that the tests in clients/typescript/test are written against.
var typeScriptCatalog = []webhook.EventType{
	{Name: "order.paid", Schema: []byte(`{"type":"object","required":["order"],
		"properties":{"order":{"type":"integer"},"note":{"type":"string"}}}`)},
	{Name: "orders/refunded", Schema: []byte(`{"type":"object","required":["reason"],"properties":{"reason":{"type":"string"}}}`)},
}

func TestTypeScriptClient(t *testing.T) {
	need(t, "node", "npm")
	tools := typeScriptTools(t)
	databaseURL := pgtest.URL(t)
	node := harness.Start(t, harness.OnPostgres(databaseURL)...)
	webhooks := captureWebhooks(t, node)

	source := shell{dir: t.TempDir()}
	copyTypeScriptSource(t, source.dir)
	symlink(t, tools, filepath.Join(source.dir, "node_modules"))
	events, err := typegen.Catalog(typeScriptCatalog, typegen.TypeScript, typegen.Options{Header: "The tests' catalog."})
	if err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(source.dir, "test", "events.ts"), events)
	packed := t.TempDir()
	source.run(t, "npm", "pack", "--pack-destination", packed)
	tarball := matchingFiles(t, filepath.Join(packed, "*.tgz"))[0]

	t.Run("lint", func(t *testing.T) { source.run(t, filepath.Join(tools, ".bin", "eslint"), "--max-warnings=0") })
	t.Run("installed", func(t *testing.T) {
		app := shell{dir: t.TempDir(), env: []string{
			"ULAK_URL=" + node.URL(), "ULAK_TOKEN=" + node.Token(), "DATABASE_URL=" + databaseURL, "WEBHOOKS_FILE=" + webhooks,
		}}
		writeFile(t, filepath.Join(app.dir, "package.json"), []byte(`{"private":true,"type":"module"}`))
		app.run(t, "npm", "install", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund", tarball)
		for _, name := range []string{"pg", "@types"} {
			symlink(t, filepath.Join(tools, name), filepath.Join(app.dir, "node_modules", name))
		}
		copyFolder(t, filepath.Join(source.dir, "test"), filepath.Join(app.dir, "test"))
		app.run(t, filepath.Join(tools, ".bin", "tsc"), "--project", "test")
		t.Log(app.run(t, "node", "--test-reporter=spec", filepath.Join("build", "all.js")))
	})
}

// The portal's scripts are served joined, so they share a scope here too. Transformations have no browser around them.
func TestJavaScriptAgreesWithItsJSDoc(t *testing.T) {
	need(t, "node", "npm")
	tsc := filepath.Join(typeScriptTools(t), ".bin", "tsc")
	for libraries, include := range map[string][]string{
		"es2023,dom,dom.iterable": {"internal/portal/assets/*.js"},
		"es2024":                  {"internal/portal/scripts/*.js", "internal/script/runtime.*"},
	} {
		args := []string{"--allowJs", "--checkJs", "--strict", "--noEmit", "--skipLibCheck", "--target", "es2022", "--lib", libraries}
		for _, pattern := range include {
			args = append(args, matchingFiles(t, inRepository(t, pattern))...)
		}
		shell{dir: t.TempDir()}.run(t, tsc, args...)
	}
}

// typeScriptTools installs the client's locked packages in the user's cache folder, unless they are there, and returns
// their node_modules.
func typeScriptTools(t *testing.T) string {
	t.Helper()
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	lock := readFile(t, inRepository(t, "clients/typescript/package-lock.json"))
	sum := sha256.Sum256(lock)
	folder := filepath.Join(cache, "ulak-tests", fmt.Sprintf("typescript-%x", sum[:8]))
	modules := filepath.Join(folder, "node_modules")
	if _, err := os.Stat(filepath.Join(modules, ".package-lock.json")); err == nil { // npm writes it last
		return modules
	}
	if err := os.MkdirAll(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	writeFile(t, filepath.Join(folder, "package-lock.json"), lock)
	writeFile(t, filepath.Join(folder, "package.json"), readFile(t, inRepository(t, "clients/typescript/package.json")))
	shell{dir: folder}.run(t, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	return modules
}

// copyTypeScriptSource leaves out what a developer may have installed or built in the checkout.
func copyTypeScriptSource(t *testing.T, to string) {
	t.Helper()
	from := inRepository(t, "clients/typescript")
	for _, name := range []string{"package.json", "tsconfig.json", "tsconfig.lint.json", "eslint.config.js", "README.md", "LICENSE"} {
		writeFile(t, filepath.Join(to, name), readFile(t, filepath.Join(from, name)))
	}
	for _, name := range []string{"src", "test"} {
		copyFolder(t, filepath.Join(from, name), filepath.Join(to, name))
	}
}

func copyFolder(t *testing.T, from, to string) {
	t.Helper()
	if err := os.CopyFS(to, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
}

func symlink(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func matchingFiles(t *testing.T, pattern string) []string {
	t.Helper()
	files, err := filepath.Glob(pattern)
	if err != nil || len(files) == 0 {
		t.Fatalf("no file matches %s (%v)", pattern, err)
	}
	return files
}
