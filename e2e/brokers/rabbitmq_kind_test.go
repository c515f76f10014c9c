package brokers

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/x509"
	"fmt"
	"io"
	"maps"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/destinationtest"
	"github.com/ulak-webhooks/ulak/destination/rabbitmq"
	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/fakenet"
)

func init() {
	kindsUnderTest = append(kindsUnderTest, kindUnderTest{
		name: "rabbitmq",
		open: func(tb testing.TB, restartable bool) place {
			start := servers.SharedRabbitMQ
			if restartable {
				start = servers.StartRabbitMQ
			}
			server := start(tb)
			queue := server.NewQueue(tb, "#", nil)
			return place{
				settings: rabbitSettings(server.Address, queue),
				received: rabbitReceived(tb, server, queue),
				stop:     server.Kill,
				start:    func() { server.Start(tb) },
			}
		},
		at: func(address string) destination.Settings { return rabbitSettings(address, "events") },
	})
}

func rabbitSettings(address, exchange string) destination.Settings {
	return destination.Settings{
		Config:      map[string]string{"url": "amqp://" + address, "exchange": exchange},
		Credentials: map[string]string{"username": servers.RabbitMQAdmin, "password": servers.RabbitMQPassword},
	}
}

func rabbitReceived(tb testing.TB, server *servers.RabbitMQ, queue string) func() []destination.Message {
	var received []destination.Message
	return func() []destination.Message {
		for _, delivery := range server.Drain(tb, queue) {
			header := http.Header{}
			for name, value := range delivery.Headers {
				header.Add(name, fmt.Sprint(value))
			}
			received = append(received, destination.Message{Header: header, Body: delivery.Body})
		}
		return slices.Clone(received)
	}
}

// rabbitDestination dials loopback unless the endpoint has a Dial.
func rabbitDestination(t *testing.T, endpoint destination.Endpoint) destination.Destination {
	t.Helper()
	kind := rabbitmq.New()
	t.Cleanup(func() { _ = kind.Close() })
	if endpoint.Dial == nil {
		endpoint.Dial = new(net.Dialer).DialContext
	}
	return destinationOf(t, kind, endpoint)
}

// rabbitMessage has the same ids every time, as a delivery and its replay can.
func rabbitMessage(eventType, body string) destination.Message {
	return destination.Message{
		DeliveryID: "delivery", EventID: "event", EventType: eventType,
		Header: map[string][]string{"Content-Type": {"application/json"}}, Body: []byte(body),
	}
}

func rabbitSend(ctx context.Context, to destination.Destination) destination.Result {
	return to.Send(ctx, []destination.Message{rabbitMessage("order.paid", "{}")})[0]
}

func rabbitWant(t *testing.T, got destination.Result, outcome destination.Outcome, detail string) {
	t.Helper()
	wantResult(t, got, outcome, detail)
	if strings.Contains(got.Detail+string(got.Response), servers.RabbitMQPassword) {
		t.Errorf("the result holds the password: %+v", got)
	}
}

func TestRabbitMQConforms(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	destinationtest.Run(t, destinationtest.Subject{NewKind: rabbitmq.New, Start: func(t *testing.T) destinationtest.Server {
		queue := server.NewQueue(t, "#", nil)
		return destinationtest.Server{Settings: rabbitSettings(server.Address, queue), Received: rabbitReceived(t, server, queue)}
	}})
}

func TestRabbitMQGetsPersistentMessagesThroughTheDefaultExchangeToo(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	queue := server.NewQueue(t, "order.paid", amqp.Table{"x-queue-type": "quorum"})
	direct := rabbitSettings(server.Address, "amq.default")
	direct.Config["routingKey"] = queue
	for _, settings := range []destination.Settings{rabbitSettings(server.Address, queue), direct} {
		rabbitWant(t, rabbitSend(t.Context(), rabbitDestination(t, destination.Endpoint{Settings: settings})), destination.Delivered, "")
	}
	var got []string
	for _, d := range server.Drain(t, queue) {
		got = append(got, fmt.Sprintln(d.RoutingKey, d.DeliveryMode, d.MessageId, d.Type, d.ContentType))
	}
	const rest = " 2 delivery order.paid application/json\n"
	if want := []string{"order.paid" + rest, queue + rest}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRabbitMQFailuresNameTheirCause(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	queue := server.NewQueue(t, "#", nil)
	unbound := server.NewQueue(t, "other", nil)
	full := server.NewQueue(t, "#", amqp.Table{"x-max-length": 0, "x-overflow": "reject-publish"})
	type values = map[string]string
	for _, c := range []struct {
		name                string
		config, credentials values
		outcome             destination.Outcome
		detail              string
	}{
		{"no exchange", values{"exchange": "nowhere"}, nil, destination.Unavailable, `has no exchange "nowhere"; declare it`},
		{"no vhost", values{"url": "amqp://" + server.Address + "/a%2Fb"}, nil, destination.Unavailable, `has no vhost "a/b"; create it`},
		{"wrong password", nil, values{"password": "wrong"}, destination.Unavailable, "refused the login; check the user name"},
		{"no right to the vhost", nil, values{"username": servers.RabbitMQNewcomer}, destination.Unavailable, `no rights in the vhost "/"`},
		{"no right to write", nil, values{"username": servers.RabbitMQReader}, destination.Unavailable, "may not write to the exchange"},
		{"no right to the topic", values{"exchange": "amq.topic"}, values{"username": servers.RabbitMQWriter}, destination.Retry,
			`may not write with the routing key "order.paid"`},
		{"internal exchange", values{"exchange": "amq.rabbitmq.trace"}, nil, destination.Unavailable, "is internal"},
		{"unroutable type", values{"exchange": unbound}, nil, destination.Retry, `for the routing key "order.paid"; bind one`},
		{"unroutable key", values{"exchange": unbound, "routingKey": "k"}, nil, destination.Unavailable, `for the routing key "k"; bind one`},
		{"no queue", values{"exchange": "amq.default", "routingKey": "k"}, nil, destination.Unavailable, `has no queue "k"; declare it`},
		{"full queue", values{"exchange": full}, nil, destination.Throttled, "it is full"},
		{"TLS to the plain port", values{"url": "amqps://" + server.Address}, nil, destination.Unavailable, "check the URL's scheme and port"},
		{"plain to the TLS port", values{"url": "amqp://" + server.TLSAddress}, nil, destination.Unavailable, "check the URL's"},
		{"unknown authority", values{"url": "amqps://" + server.TLSAddress}, nil, destination.Unavailable, "not from a trusted authority"},
	} {
		t.Run(c.name, func(t *testing.T) {
			settings := rabbitSettings(server.Address, queue)
			maps.Copy(settings.Config, c.config)
			maps.Copy(settings.Credentials, c.credentials)
			to := rabbitDestination(t, destination.Endpoint{Settings: settings, RootCAs: x509.NewCertPool()})
			rabbitWant(t, rabbitSend(t.Context(), to), c.outcome, c.detail)
		})
	}
	if got := server.Drain(t, queue); len(got) > 0 {
		t.Errorf("%d messages arrived", len(got))
	}
}

func TestRabbitMQFailsABadMessageAlone(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	queue := server.NewQueue(t, "order.*", nil)
	var dials atomic.Int64
	to := rabbitDestination(t, destination.Endpoint{
		Settings: rabbitSettings(server.Address, queue),
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			dials.Add(1)
			return new(net.Dialer).DialContext(ctx, network, address)
		},
	})
	withHeader := func(name string, size int) destination.Message {
		message := rabbitMessage("order.paid", "{}")
		message.Header[name] = []string{strings.Repeat("x", size)}
		return message
	}
	const fillsTheFrame = 128<<10 - 105
	cases := []struct {
		message destination.Message
		outcome destination.Outcome
		detail  string
	}{
		{rabbitMessage("order.paid", "{}"), destination.Delivered, ""},
		{rabbitMessage("user.left", "{}"), destination.Retry, "unroutable"},
		{rabbitMessage("user.left", strings.Repeat("x", 300<<10)), destination.Retry, "unroutable"},
		{rabbitMessage("order.paid", strings.Repeat("x", servers.RabbitMQLargestMessage+1)), destination.Rejected, "too large"},
		{rabbitMessage("order."+strings.Repeat("x", 250), "{}"), destination.Rejected, "255 bytes of a routing key"},
		{withHeader(strings.Repeat("n", 256), 1), destination.Rejected, "a header's name"},
		{withHeader("n", fillsTheFrame+1), destination.Rejected, "must fit a frame"},
		{withHeader("n", fillsTheFrame), destination.Delivered, ""},
		{withHeader("CC", 1), destination.Retry, "refused the message"}, // which RabbitMQ wants to be a list
	}
	const rounds = 10 // for more messages than a connection has channels
	var batch []destination.Message
	for n := range rounds * len(cases) {
		batch = append(batch, cases[n%len(cases)].message)
	}
	for n, result := range to.Send(t.Context(), batch) {
		rabbitWant(t, result, cases[n%len(cases)].outcome, cases[n%len(cases)].detail)
	}
	if arrived := len(server.Drain(t, queue)); arrived != 2*rounds || dials.Load() != 1 {
		t.Errorf("%d messages arrived over %d connections, want %d over one", arrived, dials.Load(), 2*rounds)
	}
}

// rabbitSocket can stop taking writes, as one does whose other side has stopped reading.
type rabbitSocket struct {
	net.Conn
	stuck  atomic.Pointer[context.CancelFunc] // called by the write that hangs
	closed context.Context
	close  context.CancelFunc
}

func (s *rabbitSocket) Write(data []byte) (int, error) {
	if stuck := s.stuck.Load(); stuck != nil {
		(*stuck)()
		<-s.closed.Done()
		return 0, io.ErrClosedPipe
	}
	return s.Conn.Write(data)
}

func (s *rabbitSocket) Close() error {
	s.close()
	return s.Conn.Close()
}

func TestRabbitMQReplacesAConnectionThatHangsOrWasClosed(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	queue := server.NewQueue(t, "#", nil)
	var socket *rabbitSocket
	to := rabbitDestination(t, destination.Endpoint{
		Settings: rabbitSettings(server.Address, queue),
		Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
			conn, err := new(net.Dialer).DialContext(ctx, network, address)
			socket = &rabbitSocket{Conn: conn}
			socket.closed, socket.close = context.WithCancel(context.Background())
			return socket, err
		},
	})
	rabbitWant(t, rabbitSend(t.Context(), to), destination.Delivered, "")

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	socket.stuck.Store(&cancel)
	rabbitWant(t, rabbitSend(ctx, to), destination.Unavailable, "canceled")
	if socket.closed.Err() == nil {
		t.Error("the socket that hangs is still open")
	}
	for range 5 {
		rabbitWant(t, rabbitSend(t.Context(), to), destination.Delivered, "")
		_ = socket.Close() // as the node does to make room
	}
	if arrived := len(server.Drain(t, queue)); arrived != 6 {
		t.Errorf("%d messages arrived, want 6", arrived)
	}
}

// The addresses here are never dialled: the fake network leads each to the broker on loopback.
func TestRabbitMQConnectsThroughTheGuardEveryTime(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	queue := server.NewQueue(t, "#", nil)
	var last net.Conn
	network := &fakenet.Network{
		Names: map[string][]string{"rabbit.example": {"93.184.216.34"}, "other.example": {"93.184.216.34"}},
		Answer: func(ctx context.Context, _ string) (conn net.Conn, err error) {
			last, err = new(net.Dialer).DialContext(ctx, "tcp", server.TLSAddress)
			return last, err
		},
	}
	guarded := egress.NewNetwork(egress.Options{Resolver: network, Dial: network.Dial}).
		Dialer(egress.Protocol{Ports: rabbitmq.New().Describe().Ports})
	at := func(url string) destination.Destination {
		settings := rabbitSettings("", queue)
		settings.Config["url"] = url
		return rabbitDestination(t, destination.Endpoint{
			Settings: settings,
			RootCAs:  server.Certificates.Roots,
			Dial: func(ctx context.Context, network, address string) (net.Conn, error) {
				conn, err := guarded(ctx, network, address)
				if err != nil {
					result, _ := egress.Explain(err, address)
					return nil, &destination.DialError{Result: result}
				}
				return conn, nil
			},
		})
	}
	rabbitWant(t, rabbitSend(t.Context(), at("amqps://other.example")), destination.Unavailable, "issued for another name")
	to := at("amqps://rabbit.example")
	rabbitWant(t, rabbitSend(t.Context(), to), destination.Delivered, "")

	network.Move("rabbit.example", "10.0.0.7")
	_ = last.Close()
	for _, refused := range []destination.Destination{to, at("amqp://10.0.0.7"), at("amqps://other.example:5432")} {
		if result := rabbitSend(t.Context(), refused); result.Cause != "forbidden_address" {
			t.Errorf("the guard did not refuse: %+v", result)
		}
	}
	if got, want := network.Dials(), slices.Repeat([]string{"93.184.216.34:5671"}, 2); !slices.Equal(got, want) {
		t.Errorf("dialled %v, want %v", got, want)
	}
}

func TestRabbitMQTakesMessagesWithTheAdvisedPermissionsAlone(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	user := rand.Text()
	server.Eval(t, fmt.Sprintf(`rabbit_auth_backend_internal:add_user(<<%q>>, <<%q>>, <<"test">>)`, user, servers.RabbitMQPassword))
	to := func(exchange string) destination.Endpoint {
		server.Declare(t, exchange, "#", nil)
		settings := rabbitSettings(server.Address, exchange)
		settings.Credentials["username"] = user
		return destination.Endpoint{Settings: settings}
	}
	granted, similar := to(`it's $HOME (a.b)`), to(`it's $HOME (a-b)`)
	advisor, _ := rabbitmq.New().(destination.Advisor)
	server.Shell(t, strings.Replace(advisor.Permissions(t.Context(), granted)[0].Text, "USER", user, 1))
	rabbitWant(t, rabbitSend(t.Context(), rabbitDestination(t, granted)), destination.Delivered, "")
	rabbitWant(t, rabbitSend(t.Context(), rabbitDestination(t, similar)), destination.Unavailable, "may not write")
}

// This test is not parallel, since it blocks the shared broker.
func TestRabbitMQAlarmThrottles(t *testing.T) {
	server := servers.SharedRabbitMQ(t)
	queue := server.NewQueue(t, "#", nil)
	to := rabbitDestination(t, destination.Endpoint{Settings: rabbitSettings(server.Address, queue)})
	const clearAlarm = "rabbit_alarm:clear_alarm({resource_limit, memory, node()})"
	server.Eval(t, "rabbit_alarm:set_alarm({{resource_limit, memory, node()}, []})")
	defer server.Eval(t, clearAlarm)
	harness.Eventually(t, "the alarm to throttle", func() bool {
		ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
		defer cancel()
		return rabbitSend(ctx, to).Outcome == destination.Throttled
	})
	unwritten := rabbitMessage("order.paid", "unwritten")
	rabbitWant(t, to.Send(t.Context(), []destination.Message{unwritten})[0], destination.Throttled, "low on memory or disk")

	server.Eval(t, clearAlarm)
	harness.Eventually(t, "the alarm to end", func() bool { return rabbitSend(t.Context(), to).Outcome == destination.Delivered })
	if slices.ContainsFunc(server.Drain(t, queue), func(d amqp.Delivery) bool { return bytes.Equal(d.Body, unwritten.Body) }) {
		t.Error("a message was written to a connection that was known to be blocked")
	}
}
