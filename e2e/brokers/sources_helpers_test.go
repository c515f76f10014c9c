//go:build unix

package brokers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

// sourceRig is one source's queue in one test.
type sourceRig struct {
	sourceAdaptor
	*sourceQueue
	tb testing.TB
}

func forEachSource(t *testing.T, needs sourceNeeds, test func(*testing.T, sourceRig)) {
	t.Parallel()
	for _, adaptor := range sourceAdaptors {
		t.Run(adaptor.name, func(t *testing.T) {
			t.Parallel()
			test(t, sourceRig{adaptor, adaptor.open(t, needs), t})
		})
	}
}

func (r sourceRig) startNode(flags ...string) *harness.Node {
	r.tb.Helper()
	return harness.Start(r.tb, slices.Concat(r.flags, flags)...)
}

// metric returns the value of ulak_source_NAME, or -1 if it is not served. Labels come before the source's.
func (r sourceRig) metric(node *harness.Node, name, labels string) int {
	r.tb.Helper()
	series := fmt.Sprintf("ulak_source_%s{%ssource=%q} ", name, labels, r.name)
	for line := range strings.Lines(string(node.Do(http.MethodGet, "/metrics", "").Body)) {
		if text, found := strings.CutPrefix(line, series); found {
			value, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
			if err != nil {
				r.tb.Fatal(err)
			}
			return int(value)
		}
	}
	return -1
}

func (r sourceRig) awaitMetric(node *harness.Node, name string, want int) {
	r.tb.Helper()
	harness.Eventually(r.tb, fmt.Sprintf("ulak_source_%s to be %d", name, want), func() bool { return r.metric(node, name, "") == want })
}

func (r sourceRig) count(node *harness.Node, outcome string) int {
	r.tb.Helper()
	return r.metric(node, "messages_total", fmt.Sprintf("outcome=%q,", outcome))
}

func (r sourceRig) awaitCount(node *harness.Node, outcome string, least int) {
	r.tb.Helper()
	harness.Eventually(r.tb, fmt.Sprintf("%d messages to be %s", least, outcome), func() bool { return r.count(node, outcome) >= least })
}

// awaitWaiting is for when no node runs.
func (r sourceRig) awaitWaiting(want int) {
	r.tb.Helper()
	harness.Eventually(r.tb, fmt.Sprintf("the broker to hold %d messages", want), func() bool { return r.waiting() == want })
}

// awaitDrained restarts the only node until the broker itself says that everything is acknowledged.
func (r sourceRig) awaitDrained(node *harness.Node) {
	r.tb.Helper()
	harness.Eventually(r.tb, "every message to be acknowledged", func() bool {
		node.Stop()
		left := r.waiting()
		node.Restart()
		if left > 0 {
			r.awaitMetric(node, "backlog_messages", 0)
		}
		return left == 0
	})
}

// sourceMessage takes more members of the JSON, such as `"id":"a"`.
func sourceMessage(data string, fields ...string) string {
	return "{" + strings.Join(append(fields, `"tenantId":"acme"`, `"type":"order.paid"`, `"data":`+data), ",") + "}"
}

// numberedMessages are events without ids, whose data are the numbers from first up to but not including end.
func numberedMessages(first, end int) (bodies []string) {
	for number := first; number < end; number++ {
		bodies = append(bodies, sourceMessage(strconv.Itoa(number), `"orderingKey":"line"`))
	}
	return bodies
}

// receiveBareData gives the tenant an endpoint whose bodies are the events' data alone.
func receiveBareData(tb testing.TB, node *harness.Node, fields ...string) *harness.Receiver {
	receiver := harness.NewReceiver(tb, nil)
	node.CreateEndpoint("acme", receiver.URL, append(fields, `"profile":"svix"`)...)
	return receiver
}

// firstArrivals returns the bodies in the order in which each first came.
func firstArrivals(receiver *harness.Receiver) (bodies []string) {
	seen := map[string]bool{}
	for _, request := range receiver.Requests() {
		body := string(request.Body)
		if !seen[body] {
			bodies = append(bodies, body)
		}
		seen[body] = true
	}
	return bodies
}

func awaitDifferent(tb testing.TB, receiver *harness.Receiver, count int) {
	tb.Helper()
	harness.Eventually(tb, fmt.Sprintf("%d different webhooks", count), func() bool { return len(firstArrivals(receiver)) >= count })
}

// expectOneEventEach checks that the numbers below count have arrived, each under a single event id.
func expectOneEventEach(tb testing.TB, node *harness.Node, receiver *harness.Receiver, count int) {
	tb.Helper()
	node.AwaitSettled("acme")
	if made := len(node.Deliveries("acme", "")); made != count {
		tb.Errorf("%d messages made %d deliveries", count, made)
	}
	arrived := firstArrivals(receiver)
	for number := range count {
		if !slices.Contains(arrived, strconv.Itoa(number)) {
			tb.Fatalf("message %d never arrived", number)
		}
	}
}

func expectNumbersInOrder(tb testing.TB, receiver *harness.Receiver) {
	tb.Helper()
	for place, body := range firstArrivals(receiver) {
		if body != strconv.Itoa(place) {
			tb.Fatalf("message %s arrived in place %d", body, place)
		}
	}
}

const setAsideRoute = "/api/v1/outbox/set-aside"

type setAsideMessage struct {
	ID, Source, TenantID, EventID, Code, Reason, Message, MessageBase64 string
	Data                                                                json.RawMessage
}

// setAsideMessages returns the list, oldest first.
func setAsideMessages(tb testing.TB, node *harness.Node, query string) []setAsideMessage {
	tb.Helper()
	page := harness.Decode[struct{ Data []setAsideMessage }](tb, node.Do(http.MethodGet, setAsideRoute+query, ""))
	slices.Reverse(page.Data)
	return page.Data
}

func awaitLogged(tb testing.TB, node *harness.Node, text string) {
	tb.Helper()
	harness.Eventually(tb, "the log to say "+text, func() bool { return strings.Contains(node.Output(), text) })
}

func expectUnsaid(tb testing.TB, output string, secrets ...string) {
	tb.Helper()
	for _, secret := range secrets {
		if strings.Contains(output, secret) {
			tb.Errorf("%q is in the output:\n%s", secret, output)
		}
	}
}

func expectServeRefuses(tb testing.TB, cause string, flags ...string) (output string) {
	tb.Helper()
	status, output := harness.Run(tb, append([]string{"serve", "--listen=127.0.0.1:0", "--data=" + tb.TempDir()}, flags...)...)
	if status != 1 || !strings.Contains(output, cause) || strings.Contains(output, "listening") {
		tb.Errorf("serve exited %d, want 1 and %q in:\n%s", status, cause, output)
	}
	return output
}

func runAgainst(tb testing.TB, node *harness.Node, args ...string) string {
	tb.Helper()
	status, output := harness.Run(tb, append(args, "--server="+node.URL(), "--api-key="+node.Token())...)
	if status != 0 {
		tb.Fatalf("ulak %s: exit %d: %s", args, status, output)
	}
	return output
}
