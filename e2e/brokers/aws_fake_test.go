package brokers

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/eventbridge"
	"github.com/ulak-webhooks/ulak/destination/s3"
	"github.com/ulak-webhooks/ulak/destination/sqs"
)

var awsKinds = map[string]func() destination.Kind{"sqs": sqs.New, "eventbridge": eventbridge.New, "s3": s3.New}

func awsKind(t *testing.T, name string) destination.Kind {
	kind := awsKinds[name]()
	t.Cleanup(func() { _ = kind.Close() })
	return kind
}

func awsEndpoint(settings destination.Settings) destination.Endpoint {
	return destination.Endpoint{TenantID: "acme", ID: "orders", Settings: settings, Dial: dialLoopback}
}

func awsSend(t *testing.T, kind string, settings destination.Settings, messages []destination.Message) []destination.Result {
	t.Helper()
	return destinationOf(t, awsKind(t, kind), awsEndpoint(settings)).Send(t.Context(), messages)
}

func awsMessages(bodies ...string) (messages []destination.Message) {
	for i, body := range bodies {
		messages = append(messages, destination.Message{
			DeliveryID: fmt.Sprint("delivery-", i), EventID: "event", EventType: "order.paid",
			Header: map[string][]string{"webhook-id": {"event"}}, Body: []byte(body),
		})
	}
	return messages
}

// awsBody returns a JSON object of that many bytes.
func awsBody(size int) string { return `{"a":"` + strings.Repeat("x", size-8) + `"}` }

func awsServe(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

// awsRefuse answers as the service that was called would.
func awsRefuse(w http.ResponseWriter, r *http.Request, status int, code, message string) {
	w.WriteHeader(status)
	if r.Header.Get("X-Amz-Target") == "" {
		_, _ = fmt.Fprintf(w, "<Error><Code>%s</Code><Message>%s</Message></Error>", code, message)
		return
	}
	_ = json.NewEncoder(w).Encode(map[string]string{"__type": "com.amazonaws#" + code, "message": message})
}

func awsIsDescribe(r *http.Request) bool {
	return strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".DescribeEventBus")
}

// awsFake takes the three services' writes, and fails single ones, which moto cannot.
type awsFake struct {
	mu       sync.Mutex
	refusals map[string]string // the code for a body
	taken    []destination.Message
	writes   []http.Header
}

func (f *awsFake) refuseWith(code string) func([]byte) {
	return func(body []byte) {
		f.mu.Lock()
		defer f.mu.Unlock()
		if f.refusals == nil {
			f.refusals = map[string]string{}
		}
		f.refusals[string(body)] = code
	}
}

func (f *awsFake) received() []destination.Message {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.taken)
}

func (f *awsFake) calls() []http.Header {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Clone(f.writes)
}

func (f *awsFake) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	if awsIsDescribe(r) {
		_, _ = io.WriteString(w, `{"Name":"events"}`)
		return
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	f.writes = append(f.writes, r.Header)
	if r.Method == http.MethodPut {
		f.putObject(w, r, body)
		return
	}
	var call struct {
		Entries []struct {
			ID, MessageBody, Detail string
			MessageAttributes       struct{ Headers struct{ StringValue string } }
		}
	}
	_ = json.Unmarshal(body, &call)
	answer := map[string][]map[string]string{}
	for _, entry := range call.Entries {
		text := entry.MessageBody + entry.Detail
		code := f.refusals[text]
		if code == "" {
			var headers map[string]string
			_ = json.Unmarshal([]byte(entry.MessageAttributes.Headers.StringValue), &headers)
			f.taken = append(f.taken, destination.Message{Header: awsHeader(headers), Body: []byte(text)})
		}
		switch {
		case entry.Detail != "" && code != "":
			answer["Entries"] = append(answer["Entries"], map[string]string{"ErrorCode": code})
		case entry.Detail != "":
			answer["Entries"] = append(answer["Entries"], map[string]string{"EventId": "receipt"})
		case code != "":
			answer["Failed"] = append(answer["Failed"], map[string]string{"Id": entry.ID, "Code": code})
		default: // SQS promises no order
			answer["Successful"] = slices.Insert(answer["Successful"], 0, map[string]string{"Id": entry.ID, "MessageId": "receipt"})
		}
	}
	_ = json.NewEncoder(w).Encode(answer)
}

func (f *awsFake) putObject(w http.ResponseWriter, r *http.Request, body []byte) {
	if code := f.refusals[string(body)]; code != "" {
		awsRefuse(w, r, http.StatusBadRequest, code, "")
		return
	}
	metadata := http.Header{}
	for name, values := range r.Header {
		if short, isMetadata := strings.CutPrefix(name, "X-Amz-Meta-"); isMetadata {
			metadata[short] = values
		}
	}
	f.taken = append(f.taken, destination.Message{Header: metadata, Body: body})
	w.Header().Set("ETag", `"receipt"`)
}
