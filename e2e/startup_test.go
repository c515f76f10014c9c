package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/seal"
)

func expectRefusal(t *testing.T, cause string, flags ...string) (output string) {
	t.Helper()
	status, output := harness.Run(t, append([]string{"serve", "--listen=127.0.0.1:0"}, flags...)...)
	if status != 1 || !strings.Contains(output, cause) || strings.Contains(output, "listening") {
		t.Errorf("serve exited %d, want 1 and %q in:\n%s", status, cause, output)
	}
	return output
}

func TestAWrongEncryptionKeyStopsStartUp(t *testing.T) {
	right, wrong := seal.NewKey(), seal.NewKey()
	node, receiver := harness.Start(t, "--encryption-key="+right), harness.NewReceiver(t, nil)
	endpoint := node.CreateEndpoint("acme", receiver.URL)
	node.Stop()

	data := "--data=" + node.Flag("data")
	if output := expectRefusal(t, "made with a different key", data, "--encryption-key="+wrong); strings.Contains(output, wrong) {
		t.Errorf("the refusal shows the key: %s", output)
	}
	expectRefusal(t, "give that key", data)

	node.Restart()
	node.Publish("acme", "order.paid", "{}")
	if err := verifyAsStandardWebhooks(receiver.Await(1)[0], endpoint.Secret); err != nil {
		t.Errorf("with the right key again: %v", err)
	}
}

func TestASecondProcessIsRefusedWhatTheFirstHolds(t *testing.T) {
	first, receiver := harness.Start(t), harness.NewReceiver(t, nil)
	first.CreateEndpoint("acme", receiver.URL)

	expectRefusal(t, "another Ulak process is using", "--data="+first.Flag("data"))
	expectRefusal(t, "choose another address", "--listen="+strings.TrimPrefix(first.URL(), "http://"))

	first.Do(http.MethodGet, "/readyz", "")
	receiver.AwaitEvents([]string{first.Publish("acme", "order.paid", "{}")})
}

func TestGeneratedKeysOutliveARestart(t *testing.T) {
	node, receiver := harness.Start(t), harness.NewReceiver(t, nil)
	endpoint, adminKey := node.CreateEndpoint("acme", receiver.URL), node.Token()
	node.Stop()
	node.Restart()

	node.As(adminKey).Publish("acme", "order.paid", "{}")
	if err := verifyAsStandardWebhooks(receiver.Await(1)[0], endpoint.Secret); err != nil {
		t.Error(err)
	}
}
