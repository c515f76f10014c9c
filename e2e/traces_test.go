package e2e

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

type span struct {
	TraceID, SpanID, ParentSpanID, Name string
	StartTimeUnixNano                   int64 `json:",string"`
	EndTimeUnixNano                     int64 `json:",string"`
	Status                              struct{ Code int }
}

func spansOf(t *testing.T, collector *harness.Receiver) (spans []span) {
	t.Helper()
	for _, request := range collector.Requests() {
		var export struct {
			ResourceSpans []struct{ ScopeSpans []struct{ Spans []span } }
		}
		if err := json.Unmarshal(request.Body, &export); err != nil || request.Path != "/v1/traces" ||
			request.Header.Get("Content-Type") != "application/json" {
			t.Fatalf("the collector got %s at %s (%v)", request.Body, request.Path, err)
		}
		spans = append(spans, export.ResourceSpans[0].ScopeSpans[0].Spans...)
	}
	return spans
}

func TestATraceOutlivesARetryAndARestart(t *testing.T) {
	const traceID, caller = "0123456789abcdef0123456789abcdef", "fedcba9876543210"
	var mended atomic.Bool
	receiver := harness.NewReceiver(t, func(harness.Request) int {
		if mended.Load() {
			return http.StatusOK
		}
		return http.StatusGone // which pauses the endpoint until the restart is over
	})
	collector := harness.NewReceiver(t, nil)
	node := harness.Start(t, "--otlp-url="+collector.URL)
	path := harness.Tenant("acme") + "/endpoints/" + node.CreateEndpoint("acme", receiver.URL, `"retry":{"schedule":["1s"]}`).ID
	const event = `{"type":"order.paid","data":{}}`
	node.Do(http.MethodPost, harness.Tenant("other")+"/events", event, "traceparent", "00-"+traceID+"-"+caller+"-00")
	node.Do(http.MethodPost, harness.Tenant("acme")+"/events", event, "traceparent", "00-"+traceID+"-"+caller+"-01")
	harness.Eventually(t, "the pause", func() bool {
		return harness.Decode[struct{ Status string }](t, node.Do(http.MethodGet, path, "")).Status == "paused"
	})
	node.Stop()
	mended.Store(true)
	node.Restart()
	node.Do(http.MethodPost, path+"/resume", "")
	node.AwaitSettled("acme")
	node.Stop()

	var publish span
	var attempts []span
	for _, s := range spansOf(t, collector) {
		if s.TraceID != traceID || len(s.SpanID) != 16 || s.StartTimeUnixNano == 0 || s.EndTimeUnixNano < s.StartTimeUnixNano {
			t.Errorf("a span is %+v", s)
		}
		switch {
		case s.Name == "attempt":
			attempts = append(attempts, s)
		case publish.Name != "":
			t.Error("a publish that its caller did not sample was traced")
		default:
			publish = s
		}
	}
	if publish.ParentSpanID != caller || len(attempts) < 2 || attempts[0].Status.Code != 2 || attempts[len(attempts)-1].Status.Code != 0 {
		t.Fatalf("the publish is %+v, and its attempts %+v", publish, attempts)
	}
	for _, attempt := range attempts {
		if attempt.ParentSpanID != publish.SpanID {
			t.Errorf("%+v is no child of the publish", attempt)
		}
	}
	if receiver.Requests()[0].Header.Get("traceparent") != "" {
		t.Error("the trace was passed on to the receiver")
	}
}

func TestAFailingCollectorOnlyWarns(t *testing.T) {
	receiver, collector := harness.NewReceiver(t, nil), harness.NewReceiver(t, func(harness.Request) int {
		return http.StatusServiceUnavailable
	})
	node := harness.Start(t, "--otlp-url="+collector.URL, "--log-level=warn")
	node.CreateEndpoint("acme", receiver.URL)
	receiver.AwaitEvents([]string{node.Publish("acme", "order.paid", "{}")})
	node.Stop()
	for _, line := range []string{"the collector answered 503", "msg=audit action=endpoint.created actor=admin"} {
		if !strings.Contains(node.Output(), line) {
			t.Errorf("the log lacks %q:\n%s", line, node.Output())
		}
	}
}
