//go:build unix

package brokers

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/source"
	sqssource "github.com/ulak-webhooks/ulak/source/sqs"
)

func init() {
	sourceAdaptors = append(sourceAdaptors, sourceAdaptor{
		name: "sqs", open: openSQSSourceQueue, ordersThroughFaults: true, ordersAcrossNodes: true, isSlow: true,
	})
}

func openSQSSourceQueue(tb testing.TB, needs sourceNeeds) *sourceQueue {
	q := newSQSSourceQueue(tb, !needs.speed)
	return &sourceQueue{
		flags: []string{q.flag()}, publish: q.publish, waiting: q.waiting,
		stop:  func() { q.relay.SetDown(true) },
		start: func() { q.relay.SetDown(false) },
		loseAcks: func(on bool) {
			q.intercept.Store(nil)
			if on {
				q.answer("DeleteMessageBatch", always, http.StatusOK, `{"Successful":[],"Failed":[]}`)
			}
		},
	}
}

// fetchAll connects as a node does, and fetches that many messages.
func (q *sqsSourceQueue) fetchAll(count int) (conn source.Conn, messages []source.Message) {
	conn, err := sqssource.New(sqssource.Options{QueueURL: q.nodesURL}).Connect(q.tb.Context(), slog.New(slog.DiscardHandler))
	q.check(err)
	for len(messages) < count {
		more, err := conn.Fetch(q.tb.Context())
		q.check(err)
		messages = append(messages, more...)
	}
	return conn, messages
}

func TestSQSSourceRepeatsFailedDeletesAndHandsBackTheRest(t *testing.T) {
	t.Parallel()
	q := newSQSSourceQueue(t, false)
	q.publish(numberedMessages(0, 5)...)
	conn, messages := q.fetchAll(5)
	q.answer("DeleteMessageBatch", 1, http.StatusOK, `{"Successful":[],"Failed":[
		{"Id":"0","Code":"ReceiptHandleIsInvalid","SenderFault":true},{"Id":"1","Code":"InternalError","SenderFault":false}]}`)
	q.check(conn.Ack(t.Context(), messages[:2]))
	conn.Close(t.Context(), messages[2:])
	harness.Eventually(t, "one message to be deleted, and three to be handed back", func() bool {
		visible, hidden := q.counts()
		return visible == 3 && hidden == 1
	})
}

func TestSQSSourceKeepsAHeldMessageFromOtherNodes(t *testing.T) {
	t.Parallel()
	q := newSQSSourceQueue(t, true)
	q.publish(sourceMessage("0"))
	conn, messages := q.fetchAll(1)
	defer conn.Close(t.Context(), messages)
	var extensions atomic.Int64
	q.intercept.Store(new(func(call string, _ http.ResponseWriter) bool {
		if call == "ChangeMessageVisibilityBatch" {
			extensions.Add(1)
		}
		return false
	}))
	keeper, _ := conn.(source.Keeper)
	harness.Eventually(t, "the visibility timeout to be extended", func() bool {
		q.check(keeper.Keep(t.Context(), messages))
		return extensions.Load() > 0
	})
}

func TestSQSSourceUnwrapsWhatSNSSends(t *testing.T) {
	t.Parallel()
	q := newSQSSourceQueue(t, false)
	node := harness.Start(t, q.flag())
	receiver := receiveBareData(t, node)
	wrap := func(id, message string) string {
		quoted, err := json.Marshal(message)
		q.check(err)
		return fmt.Sprintf(`{"Type":"Notification","MessageId":%q,"TopicArn":"arn:aws:sns:us-east-1:123456789012:events",
			"Message":%s,"Timestamp":"2026-01-31T12:00:00.123Z","SignatureVersion":"1"}`, id, quoted)
	}
	twice := wrap("first", sourceMessage("0"))
	q.publish(twice, twice, wrap("second", sourceMessage("1")), sourceMessage("2", `"tags":["TopicArn"]`))
	harness.Eventually(t, "the queue to be empty", func() bool { return q.waiting() == 0 })
	expectOneEventEach(t, node, receiver, 3)
}

func TestSQSSourceNamesWhatToMend(t *testing.T) {
	t.Parallel()
	q := newSQSSourceQueue(t, false)
	doctor := func(cause, flag string) {
		t.Helper()
		_, report := harness.Run(t, "doctor", "--data="+t.TempDir(), flag)
		if !strings.Contains(report, cause) {
			t.Errorf("want %q in:\n%s", cause, report)
		}
		expectUnsaid(t, report, "session-token", servers.NodeSecretAccessKey)
	}
	doctor("there is no such queue", q.flag()+"-missing")
	q.answer("GetQueueAttributes", always, http.StatusForbidden, `{"__type":"com.amazon.coral.service#AccessDeniedException"}`)
	doctor("sqs:ReceiveMessage", q.flag())
	q.answer("GetQueueAttributes", always, http.StatusForbidden,
		`{"__type":"com.amazon.coral.service#InvalidSignatureException","message":"x-amz-security-token:session-token"}`)
	doctor("secret key", q.flag())
	expectServeRefuses(t, "sqs-queue-url is an ARN", "--sqs-queue-url=arn:aws:sqs:us-east-1:123456789012:events")
}
