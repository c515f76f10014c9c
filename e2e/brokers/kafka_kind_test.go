package brokers

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/destinationtest"
	"github.com/ulak-webhooks/ulak/destination/kafka"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

const kafkaTopic = "orders"

func kafkaSettings(server *servers.Kafka) destination.Settings {
	return kafkaSettingsAt(server.Brokers())
}

func kafkaSettingsAt(brokers string) destination.Settings {
	return destination.Settings{Config: map[string]string{"brokers": brokers, "topic": kafkaTopic, "tls": "false"}}
}

func kafkaReceived(server *servers.Kafka) []destination.Message {
	var messages []destination.Message
	for _, record := range server.Records(kafkaTopic) {
		message := destination.Message{OrderingKey: string(record.Key), Body: record.Value, Header: map[string][]string{}}
		for _, header := range record.Headers {
			message.Header[header.Key] = append(message.Header[header.Key], string(header.Value))
		}
		messages = append(messages, message)
	}
	return messages
}

// kafkaRefuse makes the cluster refuse every request that holds the body.
func kafkaRefuse(server *servers.Kafka, err *kerr.Error) func(body []byte) {
	return func(body []byte) {
		server.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: err, Count: -1, When: func(request kmsg.Request) bool {
			return bytes.Contains(request.AppendTo(nil), body)
		}})
	}
}

func TestKafkaConforms(t *testing.T) {
	t.Parallel()
	destinationtest.Run(t, destinationtest.Subject{NewKind: kafka.New, Start: func(t *testing.T) destinationtest.Server {
		server := servers.StartKafka(t, kfake.SeedTopics(1, kafkaTopic)) // one, since a fault hits all of a request
		return destinationtest.Server{
			Settings: kafkaSettings(server),
			Received: func() []destination.Message { return kafkaReceived(server) },
			Refusals: map[destination.Outcome]func([]byte){
				destination.Rejected: kafkaRefuse(server, kerr.MessageTooLarge),
				destination.Retry:    kafkaRefuse(server, kerr.InvalidRecord),
			},
		}
	}})
}

// kafkaTo returns a destination of a new kind. Unless the endpoint has a Dial, it reaches loopback alone.
func kafkaTo(t *testing.T, endpoint destination.Endpoint) destination.Destination {
	t.Helper()
	if endpoint.Dial == nil {
		endpoint.Dial = dialLoopback
	}
	kind := kafka.New()
	t.Cleanup(func() { _ = kind.Close() })
	return destinationOf(t, kind, endpoint)
}

// kafkaSend sends one message, and checks its outcome and some words of its detail.
func kafkaSend(t *testing.T, to destination.Destination, outcome destination.Outcome, words string) destination.Result {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	result := to.Send(ctx, []destination.Message{{Body: []byte("{}")}})[0]
	wantResult(t, result, outcome, words)
	return result
}

func TestKafkaPutsAKeyWhereJavaWould(t *testing.T) {
	t.Parallel()
	const partitions = 7
	server := servers.StartKafka(t, kfake.SeedTopics(partitions, kafkaTopic))
	hashes := map[string]int32{"21": -973932308, "foobar": -790332482, "abc": 479470107} // by Kafka's murmur2
	messages := []destination.Message{{Body: []byte("no key")}}
	for key := range hashes {
		messages = append(messages, destination.Message{OrderingKey: key, Body: []byte(key)})
	}
	results := kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server)}).Send(t.Context(), messages)

	receipts := map[string]string{}
	for _, record := range server.Records(kafkaTopic) {
		receipts[string(record.Value)] = fmt.Sprintf(`{"partition":%d,"offset":%d}`, record.Partition, record.Offset)
		hash, hasKey := hashes[string(record.Value)]
		if hasKey != (record.Key != nil) || hasKey && record.Partition != hash&0x7fffffff%partitions {
			t.Errorf("%s has the key %q and the partition %d", record.Value, record.Key, record.Partition)
		}
	}
	for i, result := range results {
		if want := receipts[string(messages[i].Body)]; want == "" || string(result.Response) != want {
			t.Errorf("%s has the result %+v, and is at %s", messages[i].Body, result, want)
		}
	}
}

func TestKafkaRejectsOnlyTheRecordThatIsTooLarge(t *testing.T) {
	t.Parallel()
	for _, limit := range []int{10_000, 1 << 20} {
		server := servers.StartKafka(t)
		if err := server.CreateTopic(kafkaTopic, 1, map[string]string{"max.message.bytes": fmt.Sprint(limit)}); err != nil {
			t.Fatal(err)
		}
		var messages []destination.Message
		for _, size := range []int{limit / 2, limit / 2, limit + 1, limit - 200, 1} {
			messages = append(messages, destination.Message{Body: bytes.Repeat([]byte("x"), size)})
		}
		for i, result := range kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server)}).Send(t.Context(), messages) {
			isRejected := result.Outcome == destination.Rejected && strings.Contains(result.Detail, "max.message.bytes")
			if i == 2 && !isRejected || i != 2 && result.Outcome != destination.Delivered {
				t.Errorf("under a limit of %d, message %d has the result %+v", limit, i, result)
			}
		}
		if got := len(server.Records(kafkaTopic)); got != 4 {
			t.Errorf("the topic has %d records", got)
		}
	}
}

func TestKafkaWaitsForAllReplicasAndTriesOnce(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.SeedTopics(1, kafkaTopic))
	asksForAll := func(request kmsg.Request) bool {
		produce, ok := request.(*kmsg.ProduceRequest)
		return ok && produce.Acks == -1
	}
	fault := server.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.Produce}, Err: kerr.NotEnoughReplicas, Count: -1, When: asksForAll})
	telemetry := server.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.GetTelemetrySubscriptions}, Observe: true, TopLevel: true, Count: -1})
	kafkaSend(t, kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server)}), destination.Unavailable, "min.insync.replicas")
	if fault.Hits() != 1 || telemetry.Hits() != 0 {
		t.Errorf("there were %d writes, and %d requests for telemetry", fault.Hits(), telemetry.Hits())
	}
}

func TestKafkaCreatesNoTopicAndFollowsOneThatChanges(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.AllowAutoTopicCreation(), kfake.DataDir(t.TempDir()))
	to := kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server)})
	kafkaSend(t, to, destination.Unavailable, "the cluster has no topic orders; create it")
	for _, change := range []func() error{
		func() error { return server.CreateTopic(kafkaTopic, 1, nil) },
		func() error { return server.MoveTopicPartition(kafkaTopic, 0, (server.LeaderFor(kafkaTopic, 0)+1)%3) },
		func() error {
			server.Stop()
			server.Start()
			return nil
		},
		func() error {
			return errors.Join(server.DeleteTopic(kafkaTopic), server.CreateTopic(kafkaTopic, 1, nil))
		},
	} {
		if err := change(); err != nil {
			t.Fatal(err)
		}
		kafkaSend(t, to, destination.Delivered, "")
	}
}

func TestKafkaLeavesALongQuotaPauseToUlak(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.SeedTopics(1, kafkaTopic))
	server.ControlKey(kmsg.Produce.Int16(), func(request kmsg.Request) (kmsg.Response, error, bool) {
		response, _ := request.ResponseKind().(*kmsg.ProduceResponse)
		response.ThrottleMillis = 600_000
		response.Topics = []kmsg.ProduceResponseTopic{{Partitions: []kmsg.ProduceResponseTopicPartition{{}}}}
		return response, nil, true
	})
	to := kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server)})
	kafkaSend(t, to, destination.Delivered, "")
	if wait := kafkaSend(t, to, destination.Throttled, "quota").RetryAfter; wait < 5*time.Minute || wait > 10*time.Minute {
		t.Errorf("the wait is %s", wait)
	}
}

func TestKafkaNeverWritesTheRecordOfAnAttemptThatHasEnded(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.NumBrokers(1), kfake.SeedTopics(1, kafkaTopic))
	ctx, endAttempt := context.WithCancel(t.Context())
	defer endAttempt()
	// The first connection finds the topic. The second, for the write, is held up until the attempt is over.
	var handshakes atomic.Int64
	attemptIsOver := make(chan struct{})
	server.ControlKey(kmsg.ApiVersions.Int16(), func(kmsg.Request) (kmsg.Response, error, bool) {
		if handshakes.Load() == 2 && ctx.Err() == nil {
			endAttempt()
			server.SleepControl(func() { <-attemptIsOver })
		}
		return nil, nil, false
	})
	dial := func(ctx context.Context, _, address string) (net.Conn, error) {
		handshakes.Add(1)
		return dialLoopback(ctx, "tcp", address)
	}
	to := kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server), Dial: dial})
	result := to.Send(ctx, []destination.Message{{Body: []byte("late")}})[0]
	close(attemptIsOver)
	kafkaSend(t, to, destination.Delivered, "")
	if got := kafkaReceived(server); result.Outcome != destination.Unavailable || len(got) != 1 {
		t.Errorf("after %+v, the topic has %q", result, got)
	}
}

// kafkaDeadline is a context whose time runs out when it is canceled.
type kafkaDeadline struct{ context.Context }

func (d kafkaDeadline) Err() error {
	if d.Context.Err() != nil {
		return context.DeadlineExceeded
	}
	return nil
}

// kafkaSwallower never passes on a request that holds the word "unanswered", and reports each.
type kafkaSwallower struct {
	net.Conn
	swallowed chan<- struct{}
}

func (s kafkaSwallower) Write(request []byte) (int, error) {
	if !bytes.Contains(request, []byte("unanswered")) {
		return s.Conn.Write(request)
	}
	s.swallowed <- struct{}{}
	return len(request), nil
}

func TestKafkaReportsATimeoutForEveryRequestOnAConnectionThatHangs(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.NumBrokers(1), kfake.SeedTopics(1, kafkaTopic))
	swallowed := make(chan struct{}, 8)
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dialLoopback(ctx, network, address)
		return kafkaSwallower{conn, swallowed}, err
	}
	to := kafkaTo(t, destination.Endpoint{Settings: kafkaSettings(server), Dial: dial})
	kafkaSend(t, to, destination.Delivered, "")

	first, runOut := context.WithCancel(t.Context())
	defer runOut()
	attempts := []context.Context{kafkaDeadline{first}, t.Context()}
	results := make(chan destination.Result, len(attempts))
	for _, ctx := range attempts {
		go func() { results <- to.Send(ctx, []destination.Message{{Body: []byte("unanswered")}})[0] }()
		<-swallowed
	}
	runOut()
	for range attempts {
		if result := <-results; result.Outcome != destination.TimedOut {
			t.Errorf("got %s (%s), want a timeout", result.Outcome, result.Detail)
		}
	}
	kafkaSend(t, to, destination.Delivered, "")
}

func TestKafkaPassesOverListedBrokersThatAreDownOrSilent(t *testing.T) {
	t.Parallel()
	server := servers.StartKafka(t, kfake.SeedTopics(1, kafkaTopic))
	silent, _ := silentServer(t)
	settings := kafkaSettingsAt("down.example " + silent + "\n" + server.Brokers())
	kafkaSend(t, kafkaTo(t, destination.Endpoint{Settings: settings}), destination.Delivered, "")
}
