package brokers

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/destinationtest"
	"github.com/ulak-webhooks/ulak/destination/eventbridge"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

func TestAWSKindsConformOnServers(t *testing.T) {
	t.Parallel()
	for name, open := range map[string]func(testing.TB) place{
		"sqs on moto": func(tb testing.TB) place { return awsOpenQueue(tb, nil) },
		"s3 on moto": func(tb testing.TB) place {
			return awsOpenBucket(tb, servers.SharedMoto(tb).S3(), servers.SharedMoto(tb).URL)
		},
		"s3 on SeaweedFS": func(tb testing.TB) place { return awsOpenSeaweedBucket(tb, false) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			start := func(t *testing.T) destinationtest.Server {
				to := open(t)
				return destinationtest.Server{Settings: to.settings, Received: to.received}
			}
			destinationtest.Run(t, destinationtest.Subject{NewKind: awsKinds[strings.Fields(name)[0]], Start: start})
		})
	}
}

// awsNotingKind notes what it is given to send, by the resource that the event should have.
type awsNotingKind struct {
	destination.Kind

	sent *sync.Map
}

type awsNotingDestination struct {
	destination.Destination

	sent *sync.Map
}

func (k awsNotingKind) Destination(endpoint destination.Endpoint) (destination.Destination, error) {
	to, err := k.Kind.Destination(endpoint)
	return awsNotingDestination{to, k.sent}, err
}

func (d awsNotingDestination) Send(ctx context.Context, messages []destination.Message) []destination.Result {
	for _, message := range messages {
		d.sent.Store("ulak:delivery:"+message.DeliveryID, message)
	}
	return d.Destination.Send(ctx, messages)
}

func awsJSONValue(t *testing.T, text []byte) (value map[string]any) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	if err := decoder.Decode(&value); err != nil {
		t.Fatal(err)
	}
	return value
}

// A bus spells the detail anew, so a message counts as unchanged if its value is.
func TestEventBridgeConformsOnMoto(t *testing.T) {
	t.Parallel()
	sent := new(sync.Map)
	start := func(t *testing.T) destinationtest.Server {
		to := awsOpenBus(t, false)
		return destinationtest.Server{Settings: to.settings, Received: func() (messages []destination.Message) {
			for _, got := range to.received() {
				noted, _ := sent.Load(got.DeliveryID)
				want, _ := noted.(destination.Message)
				if got.EventType != want.EventType || !reflect.DeepEqual(awsJSONValue(t, got.Body), awsJSONValue(t, want.Body)) {
					t.Errorf("%s arrived as %s %s", got.DeliveryID, got.EventType, got.Body)
				}
				messages = append(messages, want)
			}
			return messages
		}}
	}
	newKind := func() destination.Kind { return awsNotingKind{eventbridge.New(), sent} }
	destinationtest.Run(t, destinationtest.Subject{NewKind: newKind, Start: start, NoHeaders: true})
}

func TestAWSKindsConformWithPartialFailures(t *testing.T) {
	t.Parallel()
	for kind, codes := range map[string][3]string{
		"sqs":         {"InternalError", "InvalidMessageContents", "RequestThrottled"},
		"eventbridge": {"InternalFailure", "MalformedDetail", "ThrottlingException"},
		"s3":          {"InternalError", "EntityTooLarge", "SlowDown"},
	} {
		start := func(t *testing.T) destinationtest.Server {
			fake := new(awsFake)
			return destinationtest.Server{
				Settings: awsSettingsAt(kind, awsServe(t, fake.ServeHTTP)),
				Received: fake.received,
				Refusals: map[destination.Outcome]func([]byte){
					destination.Retry:     fake.refuseWith(codes[0]),
					destination.Rejected:  fake.refuseWith(codes[1]),
					destination.Throttled: fake.refuseWith(codes[2]),
				},
			}
		}
		t.Run(kind, func(t *testing.T) {
			destinationtest.Run(t, destinationtest.Subject{NewKind: awsKinds[kind], Start: start, NoHeaders: kind == "eventbridge"})
		})
	}
}

func TestAWSBatchesAreSplitByCountAndSize(t *testing.T) {
	t.Parallel()
	for kind, overhead := range map[string]int{
		"sqs":         len(`headers` + `String` + `{"webhook-id":"event"}`),
		"eventbridge": len("ulak"+"order.paid"+"ulak:delivery:delivery-0") + 1,
	} {
		for name, c := range map[string]struct {
			bodies          []string
			calls, rejected int
		}{
			"by count":       {slices.Repeat([]string{`{}`}, 21), 3, 0},
			"by size":        {slices.Repeat([]string{awsBody(400_000)}, 3), 2, 0},
			"at the limit":   {[]string{awsBody(1<<20 - overhead)}, 1, 0},
			"over the limit": {[]string{`{}`, awsBody(1<<20 - overhead + 1), `{}`}, 1, 1},
		} {
			fake := new(awsFake)
			rejected := 0
			for _, result := range awsSend(t, kind, awsSettingsAt(kind, awsServe(t, fake.ServeHTTP)), awsMessages(c.bodies...)) {
				if result.Outcome != destination.Delivered {
					wantResult(t, result, destination.Rejected, "message too large")
					rejected++
				}
			}
			if len(fake.calls()) != c.calls || rejected != c.rejected || len(fake.received()) != len(c.bodies)-rejected {
				t.Errorf("%s, %s: %d calls, %d rejected, %d taken", kind, name, len(fake.calls()), rejected, len(fake.received()))
			}
		}
	}
}

// moto refuses the whole batch for the message that is over the queue's own limit.
func TestSQSRejectsOnlyTheMessagesThatTheQueueCannotTake(t *testing.T) {
	t.Parallel()
	to := awsOpenQueue(t, map[string]string{"MaximumMessageSize": "1024"})
	const allowed = "\"\t\r\n\x7f\uFFFD😀\\uffff\""
	messages := awsMessages(`1`, awsBody(2000), "\"\uFFFF\"", "\x01", "\xff", "", allowed)
	messages[0].Header["X-Note"] = []string{"ş\uFFFE", "two"}
	results := awsSend(t, "sqs", to.settings, messages)
	for i, words := range []string{"message too large", "U+FFFF", "U+0001", "not UTF-8", "empty"} {
		wantResult(t, results[i+1], destination.Rejected, words)
	}
	wantResult(t, results[0], destination.Delivered, "")
	wantResult(t, results[6], destination.Delivered, "")
	got := to.received()
	if len(got) != 2 || http.Header(got[0].Header).Get("X-Note") != "ş\uFFFE, two" || string(got[1].Body) != allowed {
		t.Errorf("the queue has %q", got)
	}
}

func TestAFIFOQueueGroupsByOrderingKeyAndDropsRepeats(t *testing.T) {
	t.Parallel()
	to := awsOpenFIFOQueue(t, false)
	keys := []string{"order-7", "", "sipariş 7", "sipariş 7", "sipariş 8", strings.Repeat("k", 129)}
	messages := awsMessages(slices.Repeat([]string{`{}`}, len(keys))...)
	for i, key := range keys {
		messages[i].OrderingKey = key
	}
	for range 2 {
		for _, result := range awsSend(t, "sqs", to.settings, messages) {
			wantResult(t, result, destination.Delivered, "")
		}
	}
	got := to.received()
	if len(got) != len(keys) {
		t.Fatalf("the queue has %d messages, want %d", len(got), len(keys))
	}
	groups := make([]string, len(keys))
	for _, message := range got {
		groups[slices.IndexFunc(messages, func(m destination.Message) bool { return m.DeliveryID == message.DeliveryID })] = message.OrderingKey
	}
	hashed := len(groups[2]) == 64 && len(groups[5]) == 64 && groups[2] == groups[3] && groups[3] != groups[4]
	if groups[0] != "order-7" || groups[1] != "no-key" || !hashed {
		t.Errorf("the groups are %q", groups)
	}
}

func TestEventBridgeRejectsOnlyWhatCannotBeAnEvent(t *testing.T) {
	t.Parallel()
	fake := new(awsFake)
	messages := awsMessages(`[1]`, `{"a":`, `a=1`, `{}`, ` {"a":1}`)
	messages[3].EventType = strings.Repeat("t", 129)
	results := awsSend(t, "eventbridge", awsSettingsAt("eventbridge", awsServe(t, fake.ServeHTTP)), messages)
	for i, words := range []string{"not a JSON object", "not a JSON object", "not a JSON object", "128 characters"} {
		wantResult(t, results[i], destination.Rejected, words)
	}
	wantResult(t, results[4], destination.Delivered, "")
}

// AWS confirms events for a bus that does not exist, and drops them.
func TestEventBridgeLooksForTheBusBeforeItSends(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		status int
		code   string
		want   destination.Outcome
		calls  int
	}{
		{400, "ResourceNotFoundException", destination.Unavailable, 0},
		{400, "ThrottlingException", destination.Throttled, 0},
		{400, "AccessDeniedException", destination.Delivered, 1},
		{400, "UnknownOperationException", destination.Delivered, 1},
	} {
		fake := new(awsFake)
		url := awsServe(t, func(w http.ResponseWriter, r *http.Request) {
			if awsIsDescribe(r) {
				awsRefuse(w, r, c.status, c.code, "")
				return
			}
			fake.ServeHTTP(w, r)
		})
		wantResult(t, awsSend(t, "eventbridge", awsSettingsAt("eventbridge", url), awsMessages(`{}`))[0], c.want, "")
		if len(fake.calls()) != c.calls {
			t.Errorf("after %s, events were put %d times", c.code, len(fake.calls()))
		}
	}
}

func TestS3WritesOneObjectForADelivery(t *testing.T) {
	t.Parallel()
	to := awsOpenSeaweedBucket(t, false)
	to.settings.Config["prefix"] = " /gelen kutusu/ş+%/ "
	messages := awsMessages(`{"n":1}`, `{}`)
	messages[0].EventID = "../../a b?"
	messages[0].Header["X-Note"] = []string{"şğ ✓"}
	messages[1].Header["X-Note"] = []string{strings.Repeat("x", 2048)}
	for attempt := range 2 {
		messages[0].Header["Webhook-Timestamp"] = []string{fmt.Sprint(attempt)}
		results := awsSend(t, "s3", to.settings, messages)
		wantResult(t, results[0], destination.Delivered, "")
		wantResult(t, results[1], destination.Retry, "fewer or shorter headers")
	}
	got := to.received()
	if len(got) != 1 || got[0].DeliveryID != "gelen kutusu/ş+%/delivery-0.json" {
		t.Fatalf("the bucket has %q", got)
	}
	header := http.Header(got[0].Header)
	note, err := new(mime.WordDecoder).DecodeHeader(header.Get("X-Note"))
	if err != nil || note != "şğ ✓" || header.Get("Webhook-Timestamp") != "1" {
		t.Errorf("the metadata is %q", header)
	}
}

func TestS3SendsOnlyTheChecksumThatEveryStoreKnows(t *testing.T) {
	t.Parallel()
	fake := new(awsFake)
	awsSend(t, "s3", awsSettingsAt("s3", awsServe(t, fake.ServeHTTP)), awsMessages(`{}`))
	header := fake.calls()[0]
	if header.Get("Content-MD5") != "mZFLkyvTelC5g8XnyQrpOw==" || strings.Contains(strings.ToLower(fmt.Sprint(header)), "checksum") {
		t.Errorf("the request has %q", header)
	}
}
