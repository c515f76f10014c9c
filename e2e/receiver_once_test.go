package e2e

import (
	"bytes"
	"cmp"
	"database/sql"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

var onceEvents = flag.Int("once-events", 500, "events that TestEachEffectHappensOnce sends, rounded up to hundreds")

func TestEachEffectHappensOnce(t *testing.T) {
	t.Parallel()
	consumer := buildOutside(t, "consumer")
	t.Run("PostgreSQL", func(t *testing.T) { sendThroughFaults(t, consumer, "pgx", pgtest.URL(t)) })
	t.Run("SQLite", func(t *testing.T) {
		sendThroughFaults(t, consumer, "sqlite", filepath.Join(t.TempDir(), "app.db")+"?_pragma=busy_timeout(60000)&_pragma=journal_mode(wal)")
	})
}

// buildOutside builds a program as an application's own module, which can import nothing internal.
func buildOutside(t *testing.T, folder string) string {
	const module = "github.com/ulak-webhooks/ulak"
	outside := t.TempDir()
	root, rootErr := filepath.Abs("..")
	fromRoot, pathErr := filepath.Rel(root, outside)
	requirements, modErr := os.ReadFile("../go.mod")
	sums, sumErr := os.ReadFile("../go.sum")
	requirements = bytes.Replace(requirements, []byte(module), []byte("example.com/application"), 1)
	requirements = fmt.Appendf(requirements, "\nrequire %[1]s v0.0.0\nreplace %[1]s => %[2]q\n", module, root)
	if err := cmp.Or(rootErr, pathErr, modErr, sumErr, os.CopyFS(outside, os.DirFS(folder)),
		os.WriteFile(filepath.Join(outside, "go.mod"), requirements, 0o600), os.WriteFile(filepath.Join(outside, "go.sum"), sums, 0o600),
	); err != nil {
		t.Fatal(err)
	}
	return harness.Build(t, fromRoot)
}

func sendThroughFaults(t *testing.T, consumer, driver, source string) {
	events := (max(*onceEvents, 1) + 99) / 100 * 100
	kills := 4 + events/400
	db, err := sql.Open(driver, source)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	// No constraint on effects could hide a repeat.
	if _, err := db.Exec(`CREATE TABLE effects (number INTEGER); CREATE TABLE latest (number INTEGER); INSERT INTO latest VALUES (-1)`); err != nil {
		t.Fatal(err)
	}
	number := func(query string) (result int) {
		if err := db.QueryRow(query).Scan(&result); err != nil {
			t.Fatal(err)
		}
		return result
	}
	start := func() harness.Program {
		return harness.StartProgram(t, consumer, []string{"WEBHOOK_SECRET=" + receiverSecret}, driver, source)
	}
	running, node := start(), harness.Start(t, "--profile=simple")
	network := newUnreliableNetwork(t, running.URL())
	endpoint := node.CreateEndpoint("acme", network.URL, fmt.Sprintf(`"secret":%q`, receiverSecret),
		`"concurrency":48`, `"retry":{"schedule":["100ms"],"maxAttempts":1000}`)

	// The backlog waits, so that the kills fall while it is being sent.
	path := harness.Tenant("acme") + "/endpoints/" + endpoint.ID
	node.Do(http.MethodPost, path+"/pause", "")
	publisher := exec.CommandContext(t.Context(), consumer, "publish", node.URL(), strconv.Itoa(events))
	publisher.Env = append(publisher.Environ(), "ULAK_API_KEY="+node.Token())
	if output, err := publisher.CombinedOutput(); err != nil {
		t.Fatalf("publishing: %v\n%s", err, output)
	}
	moments := make([]int, kills)
	for i := range moments {
		moments[i] = network.below(events)
	}
	slices.Sort(moments)
	node.Do(http.MethodPost, path+"/resume", "")
	for _, moment := range moments {
		harness.Eventually(t, "the next kill", func() bool { return network.accepted.Load() >= int64(moment) })
		network.reroute(func() string {
			running.Kill()
			running = start()
			return running.URL()
		})
	}
	node.AwaitSettled("acme")
	network.drain()
	harness.Eventually(t, "the inbox to empty", func() bool { return number(`SELECT count(*) FROM webhook_inbox`) == 0 })

	effects, distinct := number(`SELECT count(*) FROM effects`), number(`SELECT count(DISTINCT number) FROM effects`)
	repeats, overtaken, broken := int(network.accepted.Load())-events, network.overtaken.Load(), network.broken.Load()
	t.Logf("%d events, %d effects; %d repeats accepted, %d requests out of order, %d kills that broke %d requests", events, effects, repeats, overtaken, kills, broken)
	if effects != events || distinct != events {
		t.Errorf("%d effects of %d different events, want one of each of %d", effects, distinct, events)
	}
	// The first two events of each hundred, one by each way, overwrite latest unless they are stale.
	if latest := number(`SELECT number FROM latest`); latest != events-99 {
		t.Errorf("event %d has the last word, want %d", latest, events-99)
	}
	if repeats <= 0 || overtaken == 0 || broken == 0 {
		t.Error("some kind of fault never happened")
	}
}
