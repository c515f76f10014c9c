//go:build unix

package brokers

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"
)

func TestNATSTakesOnlyItsSubjectUpToTheServersLargestMessage(t *testing.T) {
	t.Parallel()
	b := startNATSWith(t, server.Options{MaxPayload: 8 << 20})
	node := b.startNode("--nats-subject="+natsSubject, "--max-data-size=6MiB")
	receiver := receiveBareData(t, node)
	_, err := b.JetStream.Publish(t.Context(), "events.other", []byte(sourceMessage("7")))
	b.check(err)
	large := `"` + strings.Repeat("x", 5<<20) + `"` // more than a fetch usually asks for
	b.publish(sourceMessage(large))
	b.awaitDrained()
	node.AwaitSettled("acme")
	if arrived := receiver.Requests(); len(arrived) != 1 || string(arrived[0].Body) != large {
		t.Errorf("%d requests arrived, want the large one alone", len(arrived))
	}
}

func TestNATSIsToldWhyAMessageIsTerminated(t *testing.T) {
	t.Parallel()
	b := startNATS(t)
	node := b.startNode()
	advisories, err := b.JetStream.Conn().SubscribeSync("$JS.EVENT.ADVISORY.CONSUMER.MSG_TERMINATED.EVENTS.ulak")
	b.check(err)
	b.publish(sourceMessage("0"), "")
	message, err := advisories.NextMsg(time.Minute)
	b.check(err)
	var advisory server.JSConsumerDeliveryTerminatedAdvisory
	b.check(json.Unmarshal(message.Data, &advisory))
	if advisory.StreamSeq != 2 || !strings.Contains(advisory.Reason, "JSON object") {
		t.Errorf("message %d was terminated with %q", advisory.StreamSeq, advisory.Reason)
	}
	awaitLogged(t, node, "sequence 2, subject "+natsSubject)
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
			b := startNATS(t)
			b.setConsumer(config)
			b.publish(numberedMessages(0, 1)...)
			awaitLogged(t, b.startNode("--nats-subject="+natsSubject), fault)
			info := b.awaitConsumer("the consumer", func(*jetstream.ConsumerInfo) bool { return true })
			if info.Delivered.Consumer != 0 {
				t.Errorf("%d messages were fetched", info.Delivered.Consumer)
			}
		})
	}
}

func TestNATSConsumerAndStreamMayBeMadeAnew(t *testing.T) {
	t.Parallel()
	b := startNATS(t)
	b.check(b.JetStream.DeleteStream(t.Context(), natsStream))
	node := b.startNode()
	receiver := receiveBareData(t, node)
	awaitLogged(t, node, "there is no stream EVENTS")
	b.createStream()
	b.publish(numberedMessages(0, 5)...)
	b.expectOneEventEach(node, receiver, 5)

	// A new consumer makes no second event.
	b.check(b.JetStream.DeleteConsumer(t.Context(), natsStream, "ulak"))
	b.expectOneEventEach(node, receiver, 5)

	// A new stream gives other messages the same sequences.
	b.check(b.JetStream.DeleteStream(t.Context(), natsStream))
	b.createStream()
	b.publish(numberedMessages(5, 10)...)
	b.expectOneEventEach(node, receiver, 10)
}
