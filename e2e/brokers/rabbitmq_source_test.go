//go:build unix

package brokers

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/source"
	"github.com/ulak-webhooks/ulak/source/rabbitmq"
)

func init() {
	sourceAdaptors = append(sourceAdaptors, sourceAdaptor{name: "rabbitmq", open: rabbitOpenSource})
}

func rabbitOpenSource(tb testing.TB, needs sourceNeeds) *sourceQueue {
	server := servers.SharedRabbitMQ(tb)
	queue := server.NewQueue(tb, "#", nil)
	address := server.Address
	var relay *servers.Relay // in place of restarts, which take RabbitMQ many seconds each
	if needs.outages {
		relay = servers.StartRelay(tb, address)
		address = relay.Address
	}
	var losesAcks atomic.Bool
	if needs.lostAcks {
		address = rabbitAckLosingRelay(tb, address, &losesAcks)
	}
	return &sourceQueue{
		flags: []string{"--rabbitmq-url=" + servers.RabbitMQURL("amqp", servers.RabbitMQReader, address), "--rabbitmq-queue=" + queue},
		publish: func(bodies ...string) {
			var messages []amqp.Publishing
			for _, body := range bodies {
				messages = append(messages, amqp.Publishing{MessageId: rand.Text(), Body: []byte(body)})
			}
			server.Publish(tb, queue, messages...)
		},
		waiting:  func() int { return rabbitWaiting(tb, server, queue) },
		stop:     func() { relay.SetDown(true) },
		start:    func() { relay.SetDown(false) },
		loseAcks: losesAcks.Store,
	}
}

// rabbitWaiting counts a queue's messages once the broker has taken back those of its last consumer.
func rabbitWaiting(tb testing.TB, server *servers.RabbitMQ, queue string) int {
	var state amqp.Queue
	harness.Eventually(tb, "the consumers to be gone", func() bool {
		state = server.Inspect(tb, queue)
		return state.Consumers == 0
	})
	return state.Messages
}

// rabbitAckLosingRelay returns an address in front of the broker's.
func rabbitAckLosingRelay(tb testing.TB, address string, losesAcks *atomic.Bool) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { _ = listener.Close() })
	relay := func(client net.Conn) {
		defer func() { _ = client.Close() }()
		server, err := net.Dial("tcp", address)
		if err != nil {
			return
		}
		defer func() { _ = server.Close() }()
		go func() { _, _ = io.Copy(client, server) }()
		_, err = io.CopyN(server, client, int64(len("AMQP0091")))
		for err == nil {
			err = rabbitPassFrame(server, client, losesAcks)
		}
	}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go relay(client)
		}
	}()
	return listener.Addr().String()
}

func rabbitPassFrame(to io.Writer, from io.Reader, losesAcks *atomic.Bool) error {
	const methodFrame, basicAck = 1, "\x00\x3c\x00\x50"
	start := make([]byte, 7)
	if _, err := io.ReadFull(from, start); err != nil {
		return err
	}
	rest := make([]byte, binary.BigEndian.Uint32(start[3:])+1)
	if _, err := io.ReadFull(from, rest); err != nil {
		return err
	}
	if losesAcks.Load() && start[0] == methodFrame && bytes.HasPrefix(rest, []byte(basicAck)) {
		return nil
	}
	_, err := to.Write(slices.Concat(start, rest))
	return err
}

func rabbitConnect(t *testing.T, server *servers.RabbitMQ, queue string) source.Conn {
	t.Helper()
	options := rabbitmq.Options{URL: servers.RabbitMQURL("amqp", servers.RabbitMQReader, server.Address), Queue: queue}
	conn, err := rabbitmq.New(options).Connect(t.Context(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close(context.Background(), nil) })
	return conn
}

func rabbitFetch(t *testing.T, conn source.Conn, count int) (messages []source.Message) {
	t.Helper()
	for len(messages) < count {
		fetched, err := conn.Fetch(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		messages = append(messages, fetched...)
	}
	return messages
}

func rabbitAwaitBacklog(t *testing.T, conn source.Conn, want int64) {
	t.Helper()
	harness.Eventually(t, fmt.Sprint("a backlog of ", want), func() bool {
		backlog, err := conn.Backlog(t.Context())
		return err == nil && backlog == want
	})
}

func rabbitForEachQueueType(t *testing.T, test func(t *testing.T, server *servers.RabbitMQ, queue string)) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	for _, queueType := range []string{"classic", "quorum"} {
		t.Run(queueType, func(t *testing.T) { test(t, server, server.NewQueue(t, "#", amqp.Table{"x-queue-type": queueType})) })
	}
}

func TestRabbitMQSourceKnowsARedeliveryAndMergesNoOtherMessages(t *testing.T) {
	rabbitForEachQueueType(t, func(t *testing.T, server *servers.RabbitMQ, queue string) {
		server.Publish(t, queue,
			amqp.Publishing{MessageId: "1", Body: []byte("a")},
			amqp.Publishing{MessageId: "1", Body: []byte("b")},
			amqp.Publishing{MessageId: "2", Body: []byte("a")},
			amqp.Publishing{Body: []byte("a")},
			amqp.Publishing{MessageId: "acknowledged", Body: []byte("a")})
		identities := func(messages []source.Message) (all []string) {
			for _, message := range messages {
				all = append(all, message.Identity)
			}
			return all
		}
		conn := rabbitConnect(t, server, queue)
		messages := rabbitFetch(t, conn, 5)
		first := identities(messages)
		if len(slices.Compact(slices.Sorted(slices.Values(first)))) != 5 || first[3] != "" {
			t.Errorf("the identities are %q", first)
		}
		if err := conn.Ack(t.Context(), messages[4:]); err != nil {
			t.Fatal(err)
		}
		conn.Close(t.Context(), messages[:4])

		harness.Eventually(t, "the four that were not acknowledged", func() bool { return rabbitWaiting(t, server, queue) == 4 })
		if again := identities(rabbitFetch(t, rabbitConnect(t, server, queue), 4)); !slices.Equal(again, first[:4]) {
			t.Errorf("these came again: %q, want %q", again, first[:4])
		}
	})
}

func TestRabbitMQSourceHoldsABoundedNumberAndCountsThemAll(t *testing.T) {
	rabbitForEachQueueType(t, func(t *testing.T, server *servers.RabbitMQ, queue string) {
		const prefetch, more = 500, 20
		server.Publish(t, queue, make([]amqp.Publishing, prefetch+more)...)
		conn := rabbitConnect(t, server, queue)
		rabbitAwaitBacklog(t, conn, prefetch+more)
		if consumers := server.Inspect(t, queue).Consumers; consumers != 0 {
			t.Errorf("the queue has %d consumers before the first Fetch", consumers)
		}
		held := rabbitFetch(t, conn, prefetch)
		harness.Eventually(t, "the rest to stay with the broker", func() bool { return server.Inspect(t, queue).Messages == more })
		rabbitAwaitBacklog(t, conn, prefetch+more)
		if err := conn.Ack(t.Context(), held); err != nil {
			t.Fatal(err)
		}
		rabbitFetch(t, conn, more)
		rabbitAwaitBacklog(t, conn, more)
	})
}

func TestRabbitMQSourceFailsWhenItsQueueIsDeleted(t *testing.T) {
	rabbitForEachQueueType(t, func(t *testing.T, server *servers.RabbitMQ, queue string) {
		server.Publish(t, queue, amqp.Publishing{})
		conn := rabbitConnect(t, server, queue)
		rabbitFetch(t, conn, 1)
		server.Use(t, func(channel *amqp.Channel) error {
			_, err := channel.QueueDelete(queue, false, false, false)
			return err
		})
		if _, err := conn.Fetch(t.Context()); err == nil || !strings.Contains(err.Error(), "canceled the consumer") {
			t.Errorf("Fetch: %v", err)
		}
		again := rabbitConnect(t, server, queue)
		_, countErr := again.Backlog(t.Context())
		_, fetchErr := again.Fetch(t.Context())
		if text := fmt.Sprint(errors.Join(countErr, fetchErr)); strings.Count(text, "no queue") != 2 {
			t.Errorf("on a new connection: %s", text)
		}
	})
}

func TestRabbitMQSourceLogsIn(t *testing.T) {
	t.Parallel()
	server := servers.SharedRabbitMQ(t)
	queue := server.NewQueue(t, "#", nil)
	files := server.Certificates
	secure := servers.RabbitMQURL("amqps", servers.RabbitMQReader, server.TLSAddress)
	for _, c := range []struct {
		name    string
		options rabbitmq.Options
		failure string
	}{
		{"a password over TLS", rabbitmq.Options{URL: secure, CAFile: files.CAFile}, ""},
		{"a certificate", rabbitmq.Options{
			URL: "amqps://" + server.TLSAddress, CAFile: files.CAFile, CertFile: files.CertFile, KeyFile: files.KeyFile,
		}, ""},
		{"an unknown authority", rabbitmq.Options{URL: secure}, "certificate"},
		{"a wrong password", rabbitmq.Options{URL: "amqp://" + servers.RabbitMQReader + ":w0rd@" + server.Address}, "Login was refused"},
		{"no such vhost", rabbitmq.Options{URL: secure + "/nowhere", CAFile: files.CAFile}, "vhost nowhere not found"},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Queue = queue
			conn, err := rabbitmq.New(c.options).Connect(t.Context(), slog.New(slog.DiscardHandler))
			if err == nil {
				defer conn.Close(t.Context(), nil)
				_, err = conn.Backlog(t.Context())
			}
			if text := fmt.Sprint(err); (err == nil) != (c.failure == "") || !strings.Contains(text, c.failure) || strings.Contains(text, "w0rd") {
				t.Errorf("got %v, want %q and no password", err, c.failure)
			}
		})
	}
}

func TestRabbitMQSourceLogsARefusedLoginWithoutThePassword(t *testing.T) {
	t.Parallel()
	url := "amqp://" + servers.RabbitMQReader + ":hunter2@" + servers.SharedRabbitMQ(t).Address
	node := harness.Start(t, "--rabbitmq-url="+url, "--rabbitmq-queue=events")
	awaitLogged(t, node, "Login was refused")
	expectUnsaid(t, node.Output(), "hunter2")
}
