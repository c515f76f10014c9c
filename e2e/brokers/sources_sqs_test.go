//go:build unix

package brokers

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/source"
	sqssource "github.com/ulak-webhooks/ulak/source/sqs"
)

func init() {
	sourceAdaptors = append(sourceAdaptors, sourceAdaptor{
		name: "sqs", open: openSQSSourceQueue, ordersThroughFaults: true, ordersAcrossNodes: true,
	})
}

// sqsSourceQueue is a queue of moto behind a proxy, since moto forgets its data when it stops and never fails by itself.
type sqsSourceQueue struct {
	tb     testing.TB
	client *sqs.Client
	url    string
	isFIFO bool

	relay    *servers.Relay
	nodesURL string
	// intercept may answer a node's call, such as "DeleteMessageBatch", in moto's place.
	intercept atomic.Pointer[func(call string, w http.ResponseWriter) (answered bool)]
}

func newSQSSourceQueue(tb testing.TB, isFIFO bool) *sqsSourceQueue {
	moto, attributes := servers.SharedMoto(tb), map[string]string{}
	if isFIFO {
		attributes = map[string]string{"FifoQueue": "true", "VisibilityTimeout": "3"}
	}
	q := &sqsSourceQueue{tb: tb, client: moto.SQS(), url: moto.NewQueue(tb, attributes), isFIFO: isFIFO}
	target, err := url.Parse(moto.URL)
	q.check(err)
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		intercept := q.intercept.Load()
		if intercept == nil || !(*intercept)(strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AmazonSQS."), w) {
			proxy.ServeHTTP(w, r)
		}
	}))
	tb.Cleanup(front.Close)
	q.relay, q.nodesURL = servers.RelayURL(tb, front.URL+strings.TrimPrefix(q.url, moto.URL))
	return q
}

func (q *sqsSourceQueue) check(err error) {
	q.tb.Helper()
	if err != nil {
		q.tb.Fatal(err)
	}
}

// answer gives the answer to a call the next so many times.
func (q *sqsSourceQueue) answer(call string, times int64, status int, body string) {
	var answered atomic.Int64
	q.intercept.Store(new(func(called string, w http.ResponseWriter) bool {
		if called != call || answered.Add(1) > times {
			return false
		}
		w.Header().Set("Content-Type", "application/x-amz-json-1.0")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
		return true
	}))
}

const always = 1 << 60

func (q *sqsSourceQueue) publish(bodies ...string) {
	q.tb.Helper()
	for batch := range slices.Chunk(bodies, 10) {
		input := &sqs.SendMessageBatchInput{QueueUrl: &q.url}
		for i, body := range batch {
			entry := types.SendMessageBatchRequestEntry{Id: new(strconv.Itoa(i)), MessageBody: &body}
			if q.isFIFO {
				entry.MessageGroupId, entry.MessageDeduplicationId = new("line"), new(rand.Text())
			}
			input.Entries = append(input.Entries, entry)
		}
		output, err := q.client.SendMessageBatch(q.tb.Context(), input)
		q.check(err)
		if len(output.Failed) > 0 {
			q.tb.Fatalf("moto refused a message: %s", *output.Failed[0].Code)
		}
	}
}

func (q *sqsSourceQueue) counts() (visible, hidden int) {
	q.tb.Helper()
	input := &sqs.GetQueueAttributesInput{QueueUrl: &q.url, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll}}
	output, err := q.client.GetQueueAttributes(q.tb.Context(), input)
	q.check(err)
	visible, err = strconv.Atoi(output.Attributes["ApproximateNumberOfMessages"])
	q.check(err)
	hidden, err = strconv.Atoi(output.Attributes["ApproximateNumberOfMessagesNotVisible"])
	q.check(err)
	return visible, hidden
}

func (q *sqsSourceQueue) waiting() int {
	visible, hidden := q.counts()
	return visible + hidden
}

func (q *sqsSourceQueue) flag() string { return "--sqs-queue-url=" + q.nodesURL }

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
