//go:build linux

package campaign

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/campaign/model"
)

// bug is a change to one file of Ulak, which only the compiler sees.
type bug struct {
	file, right, wrong string
	caughtBy           model.Check
}

var bugs = map[string]bug{
	// A delivery that fails a second time falls out of the queue.
	"loss": {
		file:  "internal/store/results.go",
		right: "tries := job.Tries + 1",
		wrong: `tries := job.Tries + 1
			if tries == 2 && !job.Ordered {
				t.execOnCommit("DELETE FROM ulak.queue WHERE endpoint = $1 AND pos = $2", ref.Endpoint, ref.Position)
			}`,
		caughtBy: model.Outcome,
	},
	// Of the deliveries that wait behind the head of a key, the newest goes next.
	"reordering": {
		file:     "internal/store/ordering.go",
		right:    "ORDER BY due_at, pos LIMIT 1",
		wrong:    "ORDER BY due_at, pos DESC LIMIT 1",
		caughtBy: model.Order,
	},
	// An erasure clears the store, and leaves the copies that a node has in memory.
	"erased": {
		file:     "internal/store/erase.go",
		right:    "return t.signalLane(ctx, lanes...)",
		wrong:    "return t.signalLane(ctx, lanes[:0]...)",
		caughtBy: model.Erased,
	},
}

// writeOverlay returns a file for go build's -overlay.
func writeOverlay(name, folder string) (string, error) {
	b, found := bugs[name]
	if !found {
		return "", fmt.Errorf("there is no bug %q", name)
	}
	file, err := filepath.Abs(filepath.Join("..", "..", b.file))
	if err != nil {
		return "", err
	}
	source, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	if count := strings.Count(string(source), b.right); count != 1 {
		return "", fmt.Errorf("%s has %q %d times, want once", b.file, b.right, count)
	}
	changed, overlay := filepath.Join(folder, "changed.go"), filepath.Join(folder, "overlay.json")
	replacements, err := json.Marshal(map[string]map[string]string{"Replace": {file: changed}})
	return overlay, errors.Join(err,
		os.WriteFile(changed, []byte(strings.Replace(string(source), b.right, b.wrong, 1)), 0o600),
		os.WriteFile(overlay, replacements, 0o600))
}

func TestBugsCanStillBePlanted(t *testing.T) {
	for name := range bugs {
		if _, err := writeOverlay(name, t.TempDir()); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}
