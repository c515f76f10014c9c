//go:build compat

package compat

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
)

func TestGoAPI(t *testing.T) {
	const module = "github.com/ulak-webhooks/ulak"
	listed, err := exec.Command("go", "list", module, module+"/client/...", module+"/destination/...", module+"/receiver/...",
		module+"/source/...").Output()
	must(t, err)
	for name := range strings.FieldsSeq(string(listed)) {
		file := strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(name, module+"/"), "github.com/ulak-webhooks/"), "/", "-") + ".api"
		if _, err := os.Stat("testdata/" + file); err != nil && *release == "" {
			continue // a package makes no promise until a release has recorded it
		}
		current, err := importer.ForCompiler(token.NewFileSet(), "gc", openCompiled).Import(name)
		must(t, err)
		var exported strings.Builder
		must(t, gcexportdata.Write(&exported, nil, current)) // with no file set, it holds no paths of this machine

		recorded := read(t, baseline(t, file, exported.String()))
		released, err := gcexportdata.Read(strings.NewReader(recorded), token.NewFileSet(), map[string]*types.Package{}, name)
		must(t, err)
		for _, change := range apidiff.Changes(released, current).Changes {
			if !change.Compatible {
				t.Errorf("%s: %s", name, change.Message)
			}
		}
	}
}

func openCompiled(name string) (io.ReadCloser, error) {
	file, err := exec.Command("go", "list", "-export", "-f={{.Export}}", name).Output()
	if err != nil {
		return nil, err
	}
	return os.Open(strings.TrimSpace(string(file)))
}
