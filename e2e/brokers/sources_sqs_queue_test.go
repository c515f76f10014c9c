//go:build unix

package brokers

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sqs"
	"github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"github.com/ulak-webhooks/ulak/e2e/servers"
)

// sqsSourceQueue is a queue of moto behind a proxy, since moto forgets its data when it stops and never fails by itself.
// The proxy also mends two faults of moto's FIFO queues; see longPoll and freeGroup.
type sqsSourceQueue struct {
	tb           testing.TB
	client       *sqs.Client
	motoURL, url string
	isFIFO       bool

	relay    *servers.Relay
	nodesURL string
	// intercept may answer a node's call, such as "DeleteMessageBatch", in moto's place.
	intercept atomic.Pointer[func(call string, w http.ResponseWriter) (answered bool)]

	mu       sync.Mutex // for a node's call of moto
	inFlight []string   // the receipt handles of the FIFO group's last batch, but for those that were deleted
}

func newSQSSourceQueue(tb testing.TB, isFIFO bool) *sqsSourceQueue {
	moto, attributes := servers.SharedMoto(tb), map[string]string{}
	if isFIFO {
		attributes = map[string]string{"FifoQueue": "true", "VisibilityTimeout": "3"}
	}
	q := &sqsSourceQueue{tb: tb, client: moto.SQS(), motoURL: moto.URL, url: moto.NewQueue(tb, attributes), isFIFO: isFIFO}
	front := httptest.NewServer(q)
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
	visible, hidden, err := q.tryCounts(q.tb.Context())
	q.check(err)
	return visible, hidden
}

func (q *sqsSourceQueue) tryCounts(ctx context.Context) (visible, hidden int, _ error) {
	input := &sqs.GetQueueAttributesInput{QueueUrl: &q.url, AttributeNames: []types.QueueAttributeName{types.QueueAttributeNameAll}}
	output, err := q.client.GetQueueAttributes(ctx, input)
	if err != nil {
		return 0, 0, err
	}
	visible, visibleErr := strconv.Atoi(output.Attributes["ApproximateNumberOfMessages"])
	hidden, hiddenErr := strconv.Atoi(output.Attributes["ApproximateNumberOfMessagesNotVisible"])
	return visible, hidden, errors.Join(visibleErr, hiddenErr)
}

func (q *sqsSourceQueue) waiting() int {
	visible, hidden := q.counts()
	return visible + hidden
}

func (q *sqsSourceQueue) flag() string { return "--sqs-queue-url=" + q.nodesURL }

func (q *sqsSourceQueue) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := strings.TrimPrefix(r.Header.Get("X-Amz-Target"), "AmazonSQS.")
	body, err := io.ReadAll(r.Body)
	if intercept := q.intercept.Load(); err != nil || intercept != nil && (*intercept)(call, w) {
		return
	}
	var answer *httptest.ResponseRecorder
	if call == "ReceiveMessage" {
		answer = q.longPoll(r, body)
	} else {
		q.mu.Lock()
		answer = q.forward(r, body)
		if call == "DeleteMessageBatch" {
			q.inFlight = slices.DeleteFunc(q.inFlight, func(handle string) bool { return bytes.Contains(body, []byte(handle)) })
		}
		q.mu.Unlock()
	}
	maps.Copy(w.Header(), answer.Header())
	w.WriteHeader(answer.Code)
	_, _ = answer.Body.WriteTo(w) // the node may be gone
}

// forward is not cut short with the node's request, so that the proxy always learns what moto did.
func (q *sqsSourceQueue) forward(r *http.Request, body []byte) *httptest.ResponseRecorder {
	request := httptest.NewRequestWithContext(context.WithoutCancel(r.Context()), r.Method, q.motoURL, bytes.NewReader(body))
	request.Header = r.Header.Clone()
	answer := httptest.NewRecorder()
	proxy := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	proxy.ServeHTTP(answer, request)
	return answer
}

var waitTimeSeconds = regexp.MustCompile(`"WaitTimeSeconds":\d+`)

// longPoll repeats short polls. Moto's own long poll spins, and never notices that a FIFO group has become free.
func (q *sqsSourceQueue) longPoll(r *http.Request, body []byte) *httptest.ResponseRecorder {
	body = waitTimeSeconds.ReplaceAll(body, []byte(`"WaitTimeSeconds":0`))
	for try := 1; try <= 20 && r.Context().Err() == nil; try++ {
		if answer := q.shortPoll(r, body); answer != nil {
			return answer
		}
		select {
		case <-r.Context().Done():
		case <-time.After(time.Duration(try) * 20 * time.Millisecond):
		}
	}
	empty := httptest.NewRecorder()
	empty.Body.WriteString("{}")
	return empty
}

// shortPoll returns nil if there are no messages.
func (q *sqsSourceQueue) shortPoll(r *http.Request, body []byte) *httptest.ResponseRecorder {
	q.mu.Lock()
	defer q.mu.Unlock()
	if !q.freeGroup(r.Context()) {
		return nil
	}
	answer := q.forward(r, body)
	var got struct {
		Messages []struct{ ReceiptHandle string }
	}
	if answer.Code == http.StatusOK && json.Unmarshal(answer.Body.Bytes(), &got) == nil && len(got.Messages) == 0 {
		return nil
	}
	for _, message := range got.Messages {
		if q.isFIFO {
			q.inFlight = append(q.inFlight, message.ReceiptHandle)
		}
	}
	return answer
}

// freeGroup reports whether nothing of the group is in flight. Left alone after a visibility timeout, moto goes on from the
// last message that lapsed, where SQS starts at the first.
func (q *sqsSourceQueue) freeGroup(ctx context.Context) bool {
	if len(q.inFlight) == 0 {
		return true
	}
	if _, hidden, err := q.tryCounts(ctx); err != nil || hidden > 0 {
		return false
	}
	for _, handle := range q.inFlight {
		// This fails for a message that was deleted by an older handle.
		input := &sqs.ChangeMessageVisibilityInput{QueueUrl: &q.url, ReceiptHandle: &handle}
		_, _ = q.client.ChangeMessageVisibility(context.WithoutCancel(ctx), input)
	}
	q.inFlight = nil
	return true
}
