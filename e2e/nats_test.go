//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestNATSDataArrivesByteForByte(t *testing.T) {
	t.Parallel()
	b := startBrokerWith(t, server.Options{MaxPayload: 8 << 20})
	node := b.startNode("--max-data-size=6MiB")
	receiver := receiveBareData(t, node)
	payloads := []string{
		"{ \"z\" : 1.10,\r\n\t\"a\":12345678901234567890123, \"z\":1E+2 }",
		`"<ğ>&\u00e7\/\ud800\u0000 🙂"`,
		`null`,
		`"` + strings.Repeat("x", 5<<20) + `"`, // more than a fetch usually asks for
	}
	for i, data := range payloads {
		b.publish("\uFEFF " + natsMessage(data, fmt.Sprintf(`"id":"e%d"`, i)) + "\r\n")
	}
	arrived := map[string]string{}
	for _, request := range receiver.Await(len(payloads)) {
		arrived[request.EventID()] = string(request.Body)
	}
	for i, data := range payloads {
		if got := arrived[fmt.Sprint("e", i)]; got != data {
			t.Errorf("got %.80q, want %.80q", got, data)
		}
	}
}

func TestNATSTerminatesAndReportsWhatItCannotAccept(t *testing.T) {
	t.Parallel()
	const private = "card-4111-1111"
	b := startBroker(t)
	node := b.startNode("--max-data-size=1KiB")
	receiver := receiveBareData(t, node)
	advisories, err := b.js.Conn().SubscribeSync("$JS.EVENT.ADVISORY.CONSUMER.MSG_TERMINATED.EVENTS.ulak")
	b.check(err)
	b.publish(natsMessage("0", `"id":"taken"`))
	cases := []struct{ body, cause string }{
		{"", "JSON object"},
		{private, "JSON object"},
		{"[" + natsMessage("1") + "]", "JSON object"},
		{"\x1f\x8b\x08", "UTF-8"},
		{`{"data":"` + private, "not valid JSON"},
		{natsMessage("1") + natsMessage("1"), "not valid JSON"},
		{natsMessage("1", `"tag":"`+private+`"`), "no field"},
		{natsMessage("1", `"tags":"`+private+`"`), "tags"},
		{natsMessage("1", `"occurredAt":"yesterday"`), "occurredAt"},
		{`{"type":"a","data":1}`, "tenant"},
		{`{"tenantId":"acme","type":"a"}`, "data"},
		{`{"tenantId":"acme","type":"a\nb","data":1}`, "type"},
		{natsMessage(`"` + strings.Repeat(private, 100) + `"`), "max-data-size"},
		{natsMessage(`"`+private+`"`, `"id":"taken"`), "taken"},
	}
	for i, c := range cases {
		b.publish(c.body, natsMessage(fmt.Sprint(i+1)))
	}
	b.expectOneEventEach(node, receiver, len(cases)+1)

	reasons := map[int]string{}
	for range cases {
		message, err := advisories.NextMsg(time.Minute)
		b.check(err)
		var advisory server.JSConsumerDeliveryTerminatedAdvisory
		b.check(json.Unmarshal(message.Data, &advisory))
		reasons[int(advisory.StreamSeq)] = advisory.Reason
	}
	node.Stop()
	for i, c := range cases {
		sequence := 2*i + 2
		if !strings.Contains(reasons[sequence], c.cause) {
			t.Errorf("%.60q was terminated with %q, want %q in it", c.body, reasons[sequence], c.cause)
		}
		if !regexp.MustCompile(fmt.Sprintf(`set aside.*"sequence %d, .*%s`, sequence, c.cause)).MatchString(node.Output()) {
			t.Errorf("the log does not report %.60q with %q", c.body, c.cause)
		}
	}
	if strings.Contains(node.Output()+fmt.Sprint(reasons), private) {
		t.Error("a report repeats a message's data")
	}
}

func TestNATSAcknowledgesRepeatsAndBlockedEventsWithoutSending(t *testing.T) {
	t.Parallel()
	b := startBroker(t)
	node := b.startNode("--nats-subject="+natsSubject, "--blocked-prefix=auth.")
	receiver := receiveBareData(t, node)
	_, err := b.js.Publish(t.Context(), "events.other", []byte(natsMessage("7")))
	b.check(err)
	byID, byKey := natsMessage("0", `"id":"first"`), natsMessage("1", `"idempotencyKey":"second"`)
	b.publish(byID, byKey, byID, byKey, `{"tenantId":"acme","type":"auth.login","data":8}`)
	b.expectOneEventEach(node, receiver, 2)
	node.Do(http.MethodPost, harness.Tenant("acme")+"/events", `{"id":"first","type":"order.paid","data":0}`)
	b.expectOneEventEach(node, receiver, 2)
	if strings.Contains(node.Output(), "terminated") {
		t.Error("a message was terminated")
	}
}

func TestNATSNodesShareOneConsumer(t *testing.T) {
	t.Parallel()
	b, database := startBroker(t), harness.OnPostgres(pgtest.URL(t))
	first, second := b.startNode(database...), b.startNode(database...)
	receiver := receiveBareData(t, first)
	b.awaitConsumer("both nodes to fetch", func(info *jetstream.ConsumerInfo) bool { return info.NumWaiting == 2 })
	b.publishNumbered(0, 200)
	b.expectOneEventEach(first, receiver, 200)
	if duplicates := receiver.Duplicates(); duplicates != 0 {
		t.Errorf("%d duplicates with no fault", duplicates)
	}
	first.Stop()
	b.publishNumbered(200, 220)
	b.expectOneEventEach(second, receiver, 220)
}

func TestNATSRefusesAConsumerThatWouldLoseOrBlockEvents(t *testing.T) {
	t.Parallel()
	for fault, config := range map[string]jetstream.ConsumerConfig{
		"explicit acknowledgements": {AckPolicy: jetstream.AckNonePolicy},
		"only headers":              {HeadersOnly: true},
		"another filter":            {FilterSubject: "events.other"},
		"max_bytes":                 {FilterSubject: natsSubject, MaxRequestMaxBytes: 16},
		"max_deliver":               {FilterSubject: natsSubject, MaxDeliver: 3},
	} {
		t.Run(fault, func(t *testing.T) {
			b := startBroker(t)
			b.setConsumer(config)
			b.publishNumbered(0, 1)
			awaitLogged(t, b.startNode("--nats-subject="+natsSubject), fault)
			info := b.awaitConsumer("the consumer", func(*jetstream.ConsumerInfo) bool { return true })
			if info.Delivered.Consumer != 0 {
				t.Errorf("%d messages were fetched", info.Delivered.Consumer)
			}
		})
	}
}
