//go:build unix

package brokers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kgo"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/source"
	kafkasource "github.com/ulak-webhooks/ulak/source/kafka"
)

// kafkaReader drives one connection of the source by hand.
type kafkaReader struct {
	source.Conn
	t   *testing.T
	log bytes.Buffer
}

func (r *kafkaReader) keep() error {
	keeper, _ := r.Conn.(source.Keeper)
	return keeper.Keep(r.t.Context(), nil)
}

func kafkaRead(t *testing.T, server *servers.Kafka) *kafkaReader {
	t.Helper()
	r := &kafkaReader{t: t}
	broker := kafkasource.New(kafkasource.Options{Brokers: []string{server.Brokers()}, Topic: kafkaTopic})
	var err error
	r.Conn, err = broker.Connect(t.Context(), slog.New(slog.NewTextHandler(&r.log, nil)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(r.close)
	return r
}

func (r *kafkaReader) close() {
	if r.Conn != nil {
		r.Close(context.Background(), nil)
		r.Conn = nil
	}
}

// fetch expects just these bodies next.
func (r *kafkaReader) fetch(want ...string) (messages []source.Message) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), time.Minute)
	defer cancel()
	var bodies []string
	for len(bodies) < len(want) {
		fetched, err := r.Fetch(ctx)
		if err != nil {
			r.t.Fatalf("after %q: %v", bodies, err)
		}
		for _, message := range fetched {
			messages, bodies = append(messages, message), append(bodies, string(message.Body))
		}
	}
	if !slices.Equal(bodies, want) {
		r.t.Fatalf("fetched %q, want %q", bodies, want)
	}
	return messages
}

// ack acknowledges the messages, and checks the backlog that is left.
func (r *kafkaReader) ack(want int64, messages ...source.Message) {
	r.t.Helper()
	if err := r.Ack(r.t.Context(), messages); err != nil {
		r.t.Fatal(err)
	}
	if backlog, err := r.Backlog(r.t.Context()); backlog != want || err != nil {
		r.t.Errorf("the backlog is %d (%v), want %d", backlog, err, want)
	}
}

func TestKafkaSourceCommitsOnlyWhatHasNothingUnstoredBeforeIt(t *testing.T) {
	t.Parallel()
	server := kafkaStart(t, 1, false)
	kafkaPut(server, 0, "a", "b", "c", "d")
	first := kafkaRead(t, server)
	messages := first.fetch("a", "b", "c", "d")
	first.ack(4, messages[2])
	first.ack(3, messages[0])
	first.close()

	second := kafkaRead(t, server)
	again := second.fetch("b", "c", "d")
	if again[0].Identity != messages[1].Identity || !again[0].PublishedAt.Equal(messages[1].PublishedAt) {
		t.Errorf("%+v came again as %+v", messages[1], again[0])
	}
	server.Fault(kfake.Fault{Keys: []kmsg.Key{kmsg.OffsetCommit}, Err: kerr.RebalanceInProgress})
	second.ack(3, again...)
	if err := second.keep(); err != nil || kafkaCommit(server, 0) != 4 {
		t.Errorf("a commit that failed was not made up for: %v", err)
	}
}

func TestKafkaSourceSkipsAbortedTransactions(t *testing.T) {
	t.Parallel()
	server := kafkaStart(t, 1, false)
	producer := server.Client(kgo.TransactionalID("shop"), kgo.DefaultProduceTopic(kafkaTopic))
	defer producer.Close()
	for _, body := range []string{"aborted", "committed", "aborted"} {
		err := errors.Join(producer.BeginTransaction(), producer.ProduceSync(t.Context(), kgo.StringRecord(body)).FirstErr(),
			producer.EndTransaction(t.Context(), body == "committed"))
		if err != nil {
			t.Fatal(err)
		}
	}
	reader := kafkaRead(t, server)
	reader.ack(0, reader.fetch("committed")...)
}

func TestKafkaSourceLogsMessagesThatWereDeletedUnread(t *testing.T) {
	t.Parallel()
	server := kafkaStart(t, 1, false)
	kafkaPut(server, 0, "a", "b", "c", "d")
	first := kafkaRead(t, server)
	first.ack(3, first.fetch("a", "b", "c", "d")[0])
	first.close()
	if err := server.DeleteRecords(kafkaTopic, 0, 3); err != nil {
		t.Fatal(err)
	}
	second := kafkaRead(t, server)
	second.ack(0, second.fetch("d")...)
	log := second.log.String()
	if strings.Count(log, `level=ERROR msg="messages are lost`) != 1 || !strings.Contains(log, "partition=0 from=1 before=3") {
		t.Errorf("the log is %s", log)
	}
}

func TestKafkaSourceTellsATopicFromAnEarlierOneOfItsName(t *testing.T) {
	t.Parallel()
	server := kafkaStart(t, 1, false)
	kafkaPut(server, 0, "old")
	first := kafkaRead(t, server)
	old := first.fetch("old")
	first.ack(0, old...)
	oldCommit := server.GroupInfo(kafkasource.DefaultGroup).Commits[kafkaTopic][0]
	if err := errors.Join(server.DeleteTopic(kafkaTopic), server.CreateTopic(kafkaTopic, 1, nil)); err != nil {
		t.Fatal(err)
	}
	kafkaPut(server, 0, "new", "newer")
	_, _ = first.Backlog(t.Context())
	if err := first.keep(); err == nil || !strings.Contains(err.Error(), "made again") {
		t.Errorf("the connection goes on: %v", err)
	}
	first.close()
	kafkaSetCommit(t, server, oldCommit.Offset, oldCommit.Metadata) // as if it had raced the deletion

	second := kafkaRead(t, server)
	second.ack(2)
	if fresh := second.fetch("new", "newer"); fresh[0].Identity == old[0].Identity {
		t.Errorf("two messages are both %s", fresh[0].Identity)
	}
}

func TestKafkaSourceStartsOverFromAnOffsetPastTheEnd(t *testing.T) {
	t.Parallel()
	server := kafkaStart(t, 1, false)
	kafkaPut(server, 0, "a")
	kafkaSetCommit(t, server, 50, "")
	reader := kafkaRead(t, server)
	reader.ack(0, reader.fetch("a")...)
	if log := reader.log.String(); !strings.Contains(log, "messages may be lost") || kafkaCommit(server, 0) != 1 {
		t.Errorf("the commit is %d, and the log is %s", kafkaCommit(server, 0), log)
	}
}

// kafkaSetCommit sets the offset of partition 0 from outside the group.
func kafkaSetCommit(t *testing.T, server *servers.Kafka, offset int64, metadata string) {
	client := server.Client()
	defer client.Close()
	request := kmsg.NewPtrOffsetCommitRequest()
	request.Group = kafkasource.DefaultGroup
	request.Topics = []kmsg.OffsetCommitRequestTopic{{
		Topic: kafkaTopic, TopicID: server.TopicInfo(kafkaTopic).TopicID,
		Partitions: []kmsg.OffsetCommitRequestTopicPartition{{Offset: offset, LeaderEpoch: -1, Metadata: &metadata}},
	}}
	if _, err := request.RequestWith(t.Context(), client); err != nil || kafkaCommit(server, 0) != offset {
		t.Fatalf("the offset was not set: %v", err)
	}
}

func TestKafkaSourceHandsAPartitionOverAtItsFirstUnstoredMessage(t *testing.T) {
	t.Parallel()
	server := kafkaStart(t, 2, false)
	first := kafkaRead(t, server)
	var held [2][]source.Message
	for partition := range int32(2) {
		kafkaPut(server, partition, "a", "b", "c")
		held[partition] = first.fetch("a", "b", "c")
	}
	first.ack(4, held[0][0], held[0][2], held[1][0], held[1][2])

	second := kafkaRead(t, server)
	taken := second.fetch("b", "c")
	moved := int32(slices.IndexFunc(held[:], func(messages []source.Message) bool { return messages[1].Identity == taken[0].Identity }))
	if moved < 0 {
		t.Fatalf("%s is none of the first node's messages", taken[0].Identity)
	}
	// The first node's late word counts only for the partition that it still has.
	_ = first.Ack(t.Context(), []source.Message{held[0][1], held[1][1]})
	harness.Eventually(t, "the commit", func() bool {
		return first.keep() == nil && kafkaCommit(server, 1-moved) == 3
	})
	if got := kafkaCommit(server, moved); got != 1 {
		t.Errorf("the partition that moved was committed at %d", got)
	}
}

func TestKafkaSourceSetsATombstoneAside(t *testing.T) {
	t.Parallel()
	server := kafkaStart(t, 1, false)
	server.Put(&kgo.Record{Topic: kafkaTopic, Key: []byte("order-7")})
	kafkaPut(server, 0, `{"tenantId":"acme","type":"order.paid","data":{}}`)
	node := harness.Start(t, "--kafka-brokers="+server.Brokers(), "--kafka-topic="+kafkaTopic)
	harness.Eventually(t, "both to be committed", func() bool { return kafkaCommit(server, 0) == 2 })
	rows := harness.Decode[json.RawMessage](t, node.Do(http.MethodGet, "/api/v1/outbox/set-aside", ""))
	if strings.Count(string(rows), `"source":"kafka"`) != 1 {
		t.Errorf("set aside are %s", rows)
	}
	harness.Eventually(t, "the log to name it", func() bool { return strings.Contains(node.Output(), "offset 0, a tombstone") })
}
