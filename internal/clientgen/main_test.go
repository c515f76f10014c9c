package clientgen

import (
	"bytes"
	"flag"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

var update = flag.Bool("update", false, "renew the clients' generated files")

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }

// servedDocument returns the OpenAPI document of a node with the default settings, fit for a client of any node.
func servedDocument(t *testing.T) []byte {
	t.Helper()
	document := apitest.Serve(t, ulak.Config{}).Client(t).Get("/api/v1/openapi.json").Want(http.StatusOK, `{}`).Body
	return []byte(apitest.WithAnyKind(document))
}

// checkGenerated compares a file, named from the repository's root, with what it should hold.
func checkGenerated(t *testing.T, name string, want []byte) {
	t.Helper()
	path := filepath.Join("..", "..", name)
	if *update {
		if err := os.WriteFile(path, want, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if have, err := os.ReadFile(path); err != nil || !bytes.Equal(have, want) {
		t.Errorf("%s is stale or missing; renew it with: %s", name, Renewal)
	}
}
