package e2e

import (
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestMigrateStoreMovesAnInstallation(t *testing.T) {
	t.Parallel()
	const data = `{"z":9007199254740993, "s":"a\u0000b İı 🎉"}`
	old, url, acme := harness.Start(t), pgtest.URL(t), harness.Tenant("acme")
	folder := old.Flag("data")
	migrateStore := func() (int, string) { return harness.Run(t, "migrate-store", "--data="+folder, "--database-url="+url) }

	// History, an API key and an idempotency key.
	working := harness.NewReceiver(t, nil)
	old.CreateEndpoint("acme", working.URL)
	key := harness.Decode[struct{ Key string }](t, old.Do(http.MethodPost, "/api/v1/api-keys", `{"permissions":["events:publish"]}`)).Key
	publishOnce := func(node *harness.Node) string {
		return string(node.As(key).Do(http.MethodPost, acme+"/events", `{"type":"order.paid","tags":["order:1"],"data":`+data+`}`,
			"Idempotency-Key", "once").Body)
	}
	receipt := publishOnce(old)
	old.AwaitSettled("acme")
	views := []string{
		acme + "/endpoints", acme + "/events?tag=order:1", acme + "/deliveries/" + old.Deliveries("acme", "")[0].ID, "/api/v1/api-keys",
	}
	// A node that is killed has not written its keys' latest use.
	lastUse := regexp.MustCompile(`"lastUsedAt":[^,}]+`)
	view := func(node *harness.Node, path string) string {
		return lastUse.ReplaceAllString(string(node.Do(http.MethodGet, path, "").Body), "")
	}
	before := map[string]string{}
	for _, path := range views {
		before[path] = view(old, path)
	}

	// A backlog whose lane the server still holds when it dies.
	var moved atomic.Bool
	hanging := harness.NewReceiver(t, func(harness.Request) int {
		if !moved.Load() {
			<-t.Context().Done()
		}
		return http.StatusNoContent
	})
	endpoint := old.CreateEndpoint("globex", hanging.URL, `"ordered":true,"timeout":"60s","headers":{"X-Token":"sealed"}`)
	var pending []string
	for range 20 {
		pending = append(pending, old.Publish("globex", "order.paid", data))
	}
	hanging.Await(1)

	if status, output := migrateStore(); status != 1 || !strings.Contains(output, "another Ulak process is using") {
		t.Fatalf("with the server running: exit %d, %s", status, output)
	}
	old.Kill()
	moved.Store(true)
	status, output := migrateStore()
	if status != 0 {
		t.Fatalf("exit %d: %s", status, output)
	}
	flags := []string{"--database-url=" + url, "--no-migrate"}
	for flag, file := range map[string]string{"--admin-key=": "admin.key", "--encryption-key=": "encryption.key"} {
		path := filepath.Join(folder, file)
		text, err := os.ReadFile(path)
		secret := strings.TrimSpace(string(text))
		if err != nil || !strings.Contains(output, path) || strings.Contains(output, secret) {
			t.Fatalf("the output must name %s and not show it (error %v):\n%s", path, err, output)
		}
		flags = append(flags, flag+secret)
	}

	node := harness.Start(t, flags...)
	for _, path := range views {
		if after := view(node, path); after != before[path] {
			t.Errorf("%s was\n%s\nand is\n%s", path, before[path], after)
		}
	}
	if again := publishOnce(node); again != receipt {
		t.Errorf("repeating a publish gave %s, want %s", again, receipt)
	}
	pending = append(pending, node.Publish("globex", "order.paid", data))
	verifier, err := standardwebhooks.NewWebhook(endpoint.Secret)
	if err != nil {
		t.Fatal(err)
	}
	for i, request := range hanging.Await(1 + len(pending))[1:] {
		err := verifier.Verify(request.Body, request.Header)
		if err != nil || request.EventID() != pending[i] || request.Header.Get("X-Token") != "sealed" ||
			!strings.Contains(string(request.Body), data) {
			t.Fatalf("request %d is %v %s, want event %s as it was; its signature: %v", i, request.Header, request.Body, pending[i], err)
		}
	}
	node.AwaitSettled("acme")
	if sent := len(working.Requests()); sent != 1 {
		t.Errorf("a finished delivery was sent %d times", sent)
	}

	if status, output := migrateStore(); status != 1 || !strings.Contains(output, "not empty") {
		t.Errorf("a second run: exit %d, %s", status, output)
	}
}
