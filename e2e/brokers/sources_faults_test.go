//go:build unix

package brokers

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

const inOrder = `"ordered":true`

// burst is how many messages a test publishes at a time.
func (r sourceRig) burst() int {
	if r.isSlow {
		return 12
	}
	return 50
}

func TestSourceIsAcknowledgedOnlyAfterTheCommit(t *testing.T) {
	const count = 20
	forEachSource(t, sourceNeeds{}, func(t *testing.T, r sourceRig) {
		store, databaseURL := servers.RelayURL(t, pgtest.URL(t))
		node := r.startNode(harness.OnPostgres(databaseURL)...)
		receiveBareData(t, node)

		store.SetDown(true)
		r.publish(numberedMessages(0, count)...)
		awaitLogged(t, node, `they wait where they are" source=`+r.name)
		r.awaitMetric(node, "backlog_messages", count)
		r.awaitMetric(node, "up", 1)
		node.Stop()
		r.awaitWaiting(count)

		store.SetDown(false)
		node.Restart()
		r.awaitCount(node, "taken", count)
		r.awaitMetric(node, "backlog_messages", 0)
		// The lease of the run that was cut off holds up the sending, which is not the matter here.
		if made := len(node.Deliveries("acme", "")); made != count {
			t.Errorf("%d messages made %d deliveries", count, made)
		}
	})
}

func TestSourceRedeliveriesMakeNoSecondEvent(t *testing.T) {
	const count = 8 // fewer than a FIFO group gives out at once
	forEachSource(t, sourceNeeds{lostAcks: true}, func(t *testing.T, r sourceRig) {
		r.loseAcks(true)
		node := r.startNode()
		receiver := receiveBareData(t, node)
		node.Stop()
		r.publish(append(numberedMessages(0, count), "not JSON")...)
		node.Restart()
		awaitDifferent(t, receiver, count)
		r.awaitCount(node, "set_aside", 1)
		node.Kill()
		r.awaitWaiting(count + 1)

		r.loseAcks(false)
		node.Restart()
		r.awaitCount(node, "taken", count)
		r.awaitCount(node, "set_aside", 1)
		expectOneEventEach(t, node, receiver, count)
		if rows := setAsideMessages(t, node, ""); len(rows) != 1 {
			t.Errorf("one bad message made %d rows", len(rows))
		}
	})
}

func TestSourceKeepsItsOrderAndIsSharedByNodes(t *testing.T) {
	forEachSource(t, sourceNeeds{}, func(t *testing.T, r sourceRig) {
		each := r.burst()
		database := harness.OnPostgres(pgtest.URL(t))
		first := r.startNode(database...)
		receiver := receiveBareData(t, first, inOrder)
		publish := func(round int) {
			var bodies []string
			for i, body := range numberedMessages(round*each, (round+1)*each) {
				bodies = append(bodies, body)
				if i%4 == 0 {
					bodies = append(bodies, fmt.Sprintf(`{"tenantId":"other%d","type":"order.paid","data":1}`, i%3))
				}
			}
			r.publish(bodies...)
		}
		publish(0)
		awaitDifferent(t, receiver, each)
		expectNumbersInOrder(t, receiver)

		second := r.startNode(database...)
		publish(1)
		first.Stop()
		publish(2)
		awaitDifferent(t, receiver, 3*each)
		r.awaitDrained(second)
		expectOneEventEach(t, second, receiver, 3*each)
		if r.ordersAcrossNodes {
			expectNumbersInOrder(t, receiver)
		}
	})
}

// expectDoctor checks the doctor's verdict on the source.
func (r sourceRig) expectDoctor(node *harness.Node, verdict string) {
	r.tb.Helper()
	_, report := harness.Run(r.tb, append([]string{"doctor", "--data=" + node.Flag("data")}, r.flags...)...)
	if !regexp.MustCompile(`(?m)^` + verdict + ` +` + r.name + ` `).MatchString(report) {
		r.tb.Errorf("want the verdict %q on %s in:\n%s", verdict, r.name, report)
	}
}

func TestSourceLosesNothingToOutagesAndKills(t *testing.T) {
	forEachSource(t, sourceNeeds{outages: true}, func(t *testing.T, r sourceRig) {
		sent, each := 0, r.burst()
		publish := func() {
			r.publish(numberedMessages(sent, sent+each)...)
			sent += each
		}
		publish()
		r.stop()
		node := r.startNode()
		receiver := receiveBareData(t, node, inOrder)
		awaitLogged(t, node, `they wait where they are" source=`+r.name)
		r.awaitMetric(node, "up", 0)
		r.expectDoctor(node, "problem")
		r.start()
		r.awaitMetric(node, "up", 1)
		r.expectDoctor(node, "ok")

		// A frozen node is sent what it had asked for, so that each fault meets messages on their way.
		node.Freeze()
		publish()
		node.Signal(syscall.SIGCONT)
		r.stop()
		r.awaitMetric(node, "up", 0)
		node.Do(http.MethodGet, "/readyz", "")
		r.start()
		publish()
		r.awaitMetric(node, "up", 1)

		node.Freeze()
		publish()
		node.Kill()
		node.Restart()
		publish()
		r.awaitCount(node, "taken", 1)
		node.Kill()
		node.Restart()

		awaitDifferent(t, receiver, sent)
		r.awaitDrained(node)
		expectOneEventEach(t, node, receiver, sent)
		if r.ordersThroughFaults {
			expectNumbersInOrder(t, receiver)
		}
		if !strings.Contains(node.Output(), `taking in events again" source=`+r.name) {
			t.Error("the log does not say that an outage ended")
		}
		r.stop()
		node.Stop()
	})
}
