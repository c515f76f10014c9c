package browser

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
)

const axeVersion = "4.14.1"

// axeSource installs axe-core in the user's cache folder, unless it is there.
var axeSource = sync.OnceValues(func() ([]byte, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cache, "ulak-tests", "axe-core-"+axeVersion)
	file := filepath.Join(folder, "node_modules", "axe-core", "axe.min.js")
	if source, err := os.ReadFile(file); err == nil {
		return source, nil
	}
	output, err := exec.Command("npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund", "axe-core@"+axeVersion).
		CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("npm install: %w: %s", err, output)
	}
	return os.ReadFile(file)
})

// Audit fails the test for each serious or critical violation that axe-core finds, and if the page scrolls sideways.
// Give rules to check only those.
func (t *Tab) Audit(name string, rules ...string) {
	t.tb.Helper()
	need(t.tb, "npm")
	source, err := axeSource()
	if err != nil {
		t.tb.Fatal(err)
	}
	if Await[string](t, `() => typeof axe`) == "undefined" {
		if _, err := t.evaluate(string(source) + ";true"); err != nil {
			t.tb.Fatal(err)
		}
	}
	for _, violation := range Await[[]string](t, `async (...rules) => {
		const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], ...(rules.length && { runOnly: rules }) });
		const root = document.documentElement;
		return violations.filter(({ impact }) => impact === "serious" || impact === "critical")
			.map(({ id, nodes }) => id + ": " + nodes[0].html + " " + nodes[0].failureSummary)
			.concat(root.scrollWidth > root.clientWidth ? ["the page scrolls sideways"] : []);
	}`, rules...) {
		t.tb.Errorf("%s: %s", name, violation)
	}
}
