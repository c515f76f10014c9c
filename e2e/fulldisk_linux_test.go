package e2e

import (
	"bytes"
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

const diskBytes = 32 << 20

func mountSmallDisk(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := syscall.Mount("tmpfs", folder, "tmpfs", 0, fmt.Sprintf("size=%d", diskBytes)); err != nil {
		t.Skipf("cannot mount a small tmpfs: %v", err)
	}
	t.Cleanup(func() {
		if err := syscall.Unmount(folder, 0); err != nil {
			t.Error(err)
		}
	})
	return folder
}

func fill(t *testing.T, disk string) (free func()) {
	t.Helper()
	ballast := filepath.Join(disk, "ballast")
	if err := os.WriteFile(ballast, make([]byte, diskBytes), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk gave %v, want ENOSPC", err)
	}
	return func() {
		if err := os.Remove(ballast); err != nil {
			t.Fatal(err)
		}
	}
}

func TestFullDisk(t *testing.T) {
	disk := mountSmallDisk(t)
	node, receiver := harness.Start(t, "--data="+filepath.Join(disk, "data")), harness.NewReceiver(t, nil)
	node.CreateEndpoint("acme", receiver.URL)
	load := harness.StartLoad(t, []string{"acme"}, node)
	load.AwaitMore(100)

	free := fill(t, disk)
	harness.Eventually(t, "publishes to be refused", func() bool { return load.Statuses()[http.StatusServiceUnavailable] >= 50 })

	// These are too large for any room that is left inside the store's own files, and do not compress.
	noise := make([]byte, 750_000)
	_, _ = rand.Read(noise)
	large := base64.StdEncoding.EncodeToString(noise)
	var refused []string
	for i := range 5 {
		id := fmt.Sprint("refused-", i)
		response, err := node.Try(http.MethodPost, harness.Tenant("acme")+"/events", fmt.Sprintf(`{"id":%q,"type":"a","data":%q}`, id, large))
		if err != nil || response.Status != http.StatusServiceUnavailable || response.Header.Get("Retry-After") == "" ||
			!bytes.Contains(response.Body, []byte("out of space")) {
			t.Fatalf("a publish to a full disk got %d %s (%v), want 503 with Retry-After and the cause", response.Status, response.Body, err)
		}
		refused = append(refused, id)
	}
	node.Do(http.MethodGet, "/healthz", "")
	node.Do(http.MethodGet, harness.Tenant("acme")+"/deliveries", "")

	free()
	load.AwaitMore(100)
	acknowledged := load.Stop()
	receiver.AwaitEvents(acknowledged)
	node.AwaitSettled("acme")
	statuses := load.Statuses()
	if len(statuses) != 2 {
		t.Errorf("the answers by status are %v, want only 202 and 503", statuses)
	}
	for _, id := range refused {
		if receiver.Arrivals(id) > 0 {
			t.Errorf("event %s was refused, and sent all the same", id)
		}
	}

	// Only a new process shows that what was acknowledged is on the disk, and not just in memory.
	node.Kill()
	node.Restart()
	stored := map[string]bool{}
	for _, delivery := range node.Deliveries("acme", "status=succeeded") {
		stored[delivery.EventID] = true
	}
	for _, id := range acknowledged {
		if !stored[id] {
			t.Fatalf("event %s was acknowledged, but its delivery is not in the store", id)
		}
	}
	if len(stored) != len(acknowledged) {
		t.Errorf("the store has %d events, and %d were acknowledged", len(stored), len(acknowledged))
	}
	t.Logf("answers by status: %v; %d duplicates", statuses, receiver.Duplicates())
}

func TestStopOnAFullDiskLosesNothing(t *testing.T) {
	disk := mountSmallDisk(t)
	node, receiver := harness.Start(t, "--data="+filepath.Join(disk, "data"), "--drain-timeout=1s"), harness.NewReceiver(t, nil)
	node.CreateEndpoint("acme", receiver.URL)
	load := harness.StartLoad(t, []string{"acme"}, node)
	load.AwaitMore(100)
	free := fill(t, disk)
	harness.Eventually(t, "publishes to be refused", func() bool { return load.Statuses()[http.StatusServiceUnavailable] >= 20 })
	acknowledged := load.Stop()
	node.Stop()

	free()
	node.Restart()
	receiver.AwaitEvents(acknowledged)
	node.AwaitSettled("acme")
	if succeeded := len(node.Deliveries("acme", "status=succeeded")); succeeded != len(acknowledged) {
		t.Errorf("%d deliveries succeeded, and %d events were acknowledged", succeeded, len(acknowledged))
	}
}
