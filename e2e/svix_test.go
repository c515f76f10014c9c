package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestSvixSDKs(t *testing.T) {
	t.Parallel()
	for _, store := range []string{"sqlite", "postgres"} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			var flags []string
			if store == "postgres" {
				flags = harness.OnPostgres(pgtest.URL(t))
			}
			node := harness.Start(t, flags...)
			t.Run("Go", func(t *testing.T) { useGoSDK(t, node) })
			t.Run("npm 1", func(t *testing.T) { useNpmSDK(t, node, "1.99.1", 20) })
			t.Run("npm 2", func(t *testing.T) { useNpmSDK(t, node, "2.8.0", 22) })
		})
	}
}

func useNpmSDK(t *testing.T, node *harness.Node, version string, oldestNode int) {
	if exec.CommandContext(t.Context(), "node", "--eval",
		fmt.Sprintf("process.exit(parseInt(process.versions.node) < %d ? 1 : 0)", oldestNode)).Run() != nil {
		pgtest.Missing(t, fmt.Sprintf("Node %d or later", oldestNode))
	}
	output, err := exec.CommandContext(t.Context(), "node", "testdata/svix_sdk.mjs", installNpmSDK(t, version), node.URL()+"/svix",
		node.Token()).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

var installing sync.Mutex

// installNpmSDK installs the SDK in the user's cache folder, unless it is there, and returns its folder.
func installNpmSDK(t *testing.T, version string) string {
	installing.Lock()
	defer installing.Unlock()
	folder := filepath.Join(sdk(os.UserCacheDir())(t), "ulak-tests", "svix-"+version)
	if _, err := os.Stat(filepath.Join(folder, "package-lock.json")); err == nil {
		return folder
	}
	if _, err := exec.LookPath("npm"); err != nil {
		pgtest.Missing(t, "npm")
	}
	output, err := exec.CommandContext(t.Context(), "npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund",
		"svix@"+version).CombinedOutput()
	if err != nil {
		t.Fatalf("npm install: %v: %s", err, output)
	}
	return folder
}
