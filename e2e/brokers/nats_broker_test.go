//go:build unix

package brokers

import (
	"slices"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

const (
	natsStream  = "EVENTS"
	natsSubject = "events.webhooks"
)

func init() {
	sourceAdaptors = append(sourceAdaptors, sourceAdaptor{name: "nats", open: openNATSQueue})
}

func openNATSQueue(tb testing.TB, needs sourceNeeds) *sourceQueue {
	users := func(permissions *server.Permissions) []*server.User {
		return []*server.User{{Username: "test", Password: "pw"}, {Username: "node", Password: "pw", Permissions: permissions}}
	}
	b := startNATSWith(tb, server.Options{Users: users(nil)}, nats.UserInfo("test", "pw"))
	if !needs.speed {
		b.setConsumer(jetstream.ConsumerConfig{AckWait: 3 * time.Second})
	}
	return &sourceQueue{
		flags:   []string{"--nats-url=" + b.URL("node:pw@"), "--nats-stream=" + natsStream},
		publish: b.publish,
		waiting: func() int {
			info := b.awaitConsumer("the consumer", func(*jetstream.ConsumerInfo) bool { return true })
			return info.NumAckPending + int(b.lastSequence()-info.Delivered.Stream)
		},
		stop:  b.Stop,
		start: func() { b.Start(tb) },
		loseAcks: func(on bool) {
			b.Stop()
			b.Options.Users = users(nil)
			if on {
				b.Options.Users = users(&server.Permissions{Publish: &server.SubjectPermission{Deny: []string{"$JS.ACK.>"}}})
			}
			b.Start(tb)
		},
	}
}

// natsBroker is a NATS server with one stream.
type natsBroker struct {
	*servers.NATS
	t testing.TB
}

func startNATS(t testing.TB) *natsBroker { return startNATSWith(t, server.Options{}) }

// startNATSWith takes the login of the test's own connection.
func startNATSWith(t testing.TB, options server.Options, login ...nats.Option) *natsBroker {
	b := &natsBroker{NATS: servers.StartNATS(t, options, login...), t: t}
	b.createStream()
	return b
}

func (b *natsBroker) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *natsBroker) createStream() {
	_, err := b.JetStream.CreateStream(b.t.Context(), jetstream.StreamConfig{Name: natsStream, Subjects: []string{"events.>"}})
	b.check(err)
}

// setConsumer makes Ulak's consumer as an operator would.
func (b *natsBroker) setConsumer(config jetstream.ConsumerConfig) {
	config.Durable = "ulak"
	_, err := b.JetStream.CreateOrUpdateConsumer(b.t.Context(), natsStream, config)
	b.check(err)
}

func (b *natsBroker) startNode(flags ...string) *harness.Node {
	return harness.Start(b.t, slices.Concat([]string{"--nats-url=" + b.URL(""), "--nats-stream=" + natsStream}, flags)...)
}

func (b *natsBroker) publish(bodies ...string) {
	b.t.Helper()
	for batch := range slices.Chunk(bodies, 1000) {
		var answers []jetstream.PubAckFuture
		for _, body := range batch {
			answer, err := b.JetStream.PublishAsync(natsSubject, []byte(body))
			b.check(err)
			answers = append(answers, answer)
		}
		for _, answer := range answers {
			select {
			case <-answer.Ok():
			case err := <-answer.Err():
				b.check(err)
			}
		}
	}
}

func (b *natsBroker) awaitConsumer(what string, done func(*jetstream.ConsumerInfo) bool) (info *jetstream.ConsumerInfo) {
	b.t.Helper()
	harness.Eventually(b.t, what, func() bool {
		consumer, err := b.JetStream.Consumer(b.t.Context(), natsStream, "ulak")
		if err != nil {
			return false
		}
		info = consumer.CachedInfo()
		return done(info)
	})
	return info
}

func (b *natsBroker) lastSequence() uint64 {
	b.t.Helper()
	stream, err := b.JetStream.Stream(b.t.Context(), natsStream)
	b.check(err)
	last, err := stream.GetLastMsgForSubject(b.t.Context(), natsSubject)
	b.check(err)
	return last.Sequence
}

func (b *natsBroker) awaitDrained() {
	b.t.Helper()
	last := b.lastSequence()
	// NumPending will not do: it can be 0 for a moment after the stream has taken messages.
	b.awaitConsumer("every message to be answered", func(info *jetstream.ConsumerInfo) bool {
		return info.Delivered.Stream >= last && info.NumAckPending == 0
	})
}

func (b *natsBroker) expectOneEventEach(node *harness.Node, receiver *harness.Receiver, count int) {
	b.t.Helper()
	b.awaitDrained()
	expectOneEventEach(b.t, node, receiver, count)
}
