//go:build unix

package e2e

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

const (
	natsStream  = "EVENTS"
	natsSubject = "events.webhooks"
)

// broker is a NATS server with one stream. It keeps its port and its files over a restart.
type broker struct {
	t       *testing.T
	options server.Options
	login   []nats.Option
	server  *server.Server
	js      jetstream.JetStream
}

func startBroker(t *testing.T) *broker { return startBrokerWith(t, server.Options{}) }

// startBrokerWith takes the login of the test's own connection.
func startBrokerWith(t *testing.T, options server.Options, login ...nats.Option) *broker {
	options.Host, options.Port, options.NoSigs = "127.0.0.1", server.RANDOM_PORT, true
	options.JetStream, options.StoreDir = true, t.TempDir()
	b := &broker{t: t, options: options, login: login}
	b.start()
	t.Cleanup(b.stop)
	b.createStream()
	return b
}

func (b *broker) check(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

func (b *broker) start() {
	var err error
	b.server, err = server.NewServer(b.options.Clone())
	b.check(err)
	b.server.Start()
	if !b.server.ReadyForConnections(time.Minute) {
		b.t.Fatal("NATS did not start")
	}
	address, _ := b.server.Addr().(*net.TCPAddr)
	b.options.Port = address.Port
	conn, err := nats.Connect(b.url(""), append(b.login, nats.Timeout(time.Minute))...)
	b.check(err)
	b.js, err = jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
	b.check(err)
}

func (b *broker) stop() {
	b.js.Conn().Close()
	b.server.Shutdown()
	b.server.WaitForShutdown()
}

// url takes user info with its @, or nothing.
func (b *broker) url(userInfo string) string {
	return fmt.Sprintf("nats://%s127.0.0.1:%d", userInfo, b.options.Port)
}

func (b *broker) createStream() {
	_, err := b.js.CreateStream(b.t.Context(), jetstream.StreamConfig{Name: natsStream, Subjects: []string{"events.>"}})
	b.check(err)
}

// setConsumer makes Ulak's consumer as an operator would.
func (b *broker) setConsumer(config jetstream.ConsumerConfig) {
	config.Durable = "ulak"
	_, err := b.js.CreateOrUpdateConsumer(b.t.Context(), natsStream, config)
	b.check(err)
}

func (b *broker) startNode(flags ...string) *harness.Node {
	return harness.Start(b.t, slices.Concat([]string{"--nats-url=" + b.url(""), "--nats-stream=" + natsStream}, flags)...)
}

func (b *broker) publish(bodies ...string) {
	b.t.Helper()
	for _, body := range bodies {
		_, err := b.js.Publish(b.t.Context(), natsSubject, []byte(body))
		b.check(err)
	}
}

// publishNumbered publishes events without ids, whose data are the numbers from first up to but not including end.
func (b *broker) publishNumbered(first, end int) {
	b.t.Helper()
	for number := first; number < end; number++ {
		b.publish(natsMessage(fmt.Sprint(number)))
	}
}

// natsMessage takes more members of the JSON, such as `"id":"a"`.
func natsMessage(data string, fields ...string) string {
	return "{" + strings.Join(append(fields, `"tenantId":"acme"`, `"type":"order.paid"`, `"data":`+data), ",") + "}"
}

func (b *broker) awaitConsumer(what string, done func(*jetstream.ConsumerInfo) bool) (info *jetstream.ConsumerInfo) {
	b.t.Helper()
	harness.Eventually(b.t, what, func() bool {
		consumer, err := b.js.Consumer(b.t.Context(), natsStream, "ulak")
		if err != nil {
			return false
		}
		info = consumer.CachedInfo()
		return done(info)
	})
	return info
}

func (b *broker) awaitDrained() *jetstream.ConsumerInfo {
	b.t.Helper()
	stream, err := b.js.Stream(b.t.Context(), natsStream)
	b.check(err)
	last, err := stream.GetLastMsgForSubject(b.t.Context(), natsSubject)
	b.check(err)
	// NumPending will not do: it can be 0 for a moment after the stream has taken messages.
	return b.awaitConsumer("every message to be answered", func(info *jetstream.ConsumerInfo) bool {
		return info.Delivered.Stream >= last.Sequence && info.NumAckPending == 0
	})
}

// receiveBareData gives the tenant an endpoint whose bodies are the events' data alone.
func receiveBareData(t *testing.T, node *harness.Node) *harness.Receiver {
	receiver := harness.NewReceiver(t, nil)
	node.CreateEndpoint("acme", receiver.URL, `"profile":"svix"`)
	return receiver
}

// expectOneEventEach checks that the numbers below count have arrived, each under a single event id.
func (b *broker) expectOneEventEach(node *harness.Node, receiver *harness.Receiver, count int) {
	b.t.Helper()
	b.awaitDrained()
	node.AwaitSettled("acme")
	if made := len(node.Deliveries("acme", "")); made != count {
		b.t.Errorf("%d messages made %d deliveries", count, made)
	}
	arrived := map[string]bool{}
	for _, request := range receiver.Requests() {
		arrived[string(request.Body)] = true
	}
	for number := range count {
		if !arrived[fmt.Sprint(number)] {
			b.t.Fatalf("message %d never arrived", number)
		}
	}
}

func awaitLogged(t *testing.T, node *harness.Node, text string) {
	t.Helper()
	harness.Eventually(t, "the log to say "+text, func() bool { return strings.Contains(node.Output(), text) })
}
