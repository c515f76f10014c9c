package brokers

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/twmb/franz-go/pkg/kfake"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

func TestTheOperatorIsToldOfAKindThatIsOffAndLosesNothing(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.NumBrokers(1), kfake.SeedTopics(1, kafkaTopic))
	with := harness.Start(t, "--destination=kafka")
	data := "--data=" + with.Flag("data")
	with.Do(http.MethodPost, harness.Tenant("acme")+"/endpoints", fmt.Sprintf(
		`{"kind":"kafka","config":{"brokers":%q,"topic":%q,"tls":"false"},"retry":{"schedule":["1s"],"maxAttempts":50}}`,
		server.Brokers(), kafkaTopic))
	with.Stop()

	without := harness.Start(t, data)
	without.Publish("acme", "order.paid", "1")
	without.Publish("acme", "order.paid", "2")
	const logged = "give every node --destination"
	awaitLogged(t, without, logged)
	without.Stop()
	if output := without.Output(); strings.Count(output, logged) != 1 || !strings.Contains(output, "kind=kafka") {
		t.Errorf("want one line that names the kind in:\n%s", output)
	}

	const finding = "the kind kafka, which 1 endpoint uses, is not turned on"
	if _, report := harness.Run(t, "doctor", data); !strings.Contains(report, finding) {
		t.Errorf("without the kind, the doctor says:\n%s", report)
	}
	if _, report := harness.Run(t, "doctor", data, "--destination=kafka"); strings.Contains(report, "not turned on") {
		t.Errorf("with the kind, the doctor says:\n%s", report)
	}

	with.Restart()
	with.AwaitSettled("acme")
	if got := kafkaReceived(server); len(got) != 2 {
		t.Errorf("the topic has %q", got)
	}
}
