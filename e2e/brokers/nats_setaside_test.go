//go:build unix

package brokers

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func (b *natsBroker) remakeStream(config jetstream.StreamConfig) {
	b.check(b.JetStream.DeleteStream(b.t.Context(), natsStream))
	config.Name, config.Subjects = natsStream, []string{"events.>"}
	_, err := b.JetStream.CreateStream(b.t.Context(), config)
	b.check(err)
}

func (b *natsBroker) awaitEmptyStream() {
	harness.Eventually(b.t, "the work queue to be empty", func() bool {
		stream, err := b.JetStream.Stream(b.t.Context(), natsStream)
		return err == nil && stream.CachedInfo().State.Msgs == 0
	})
}

func TestNATSKeepsWhatAWorkQueueDrops(t *testing.T) {
	t.Parallel()
	for _, store := range []string{"sqlite", "postgres"} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			b, flags := startNATS(t), []string{"--blocked-prefix=auth.", "--max-data-size=1KiB"}
			if store == "postgres" {
				flags = append(flags, harness.OnPostgres(pgtest.URL(t))...)
			}
			b.remakeStream(jetstream.StreamConfig{Retention: jetstream.WorkQueuePolicy})
			node := b.startNode(flags...)
			receiver := receiveBareData(t, node)
			large, unknown := `"`+strings.Repeat("x", 2000)+`"`, sourceMessage(`{"n":1}`, `"id":"by-id"`, `"priority":1`)
			b.publish(unknown, sourceMessage("2", `"id":"by-tag"`, `"tags":"user:7"`), sourceMessage(large, `"id":"large"`),
				sourceMessage("3", `"id":"rest"`, `"tags":["user:77"]`, `"x":1`), "\x1f\x8b",
				`{"tenantId":"other","type":"auth.login","data":"secret","x":1}`)
			b.awaitEmptyStream()

			byID := map[string]setAsideMessage{}
			for _, row := range setAsideMessages(t, node, "?tenantId=acme") {
				byID[row.EventID] = row
			}
			if row := byID["by-id"]; len(byID) != 4 || row.Source != "nats" || row.Message != unknown || string(row.Data) != `{"n":1}` {
				t.Fatalf("the tenant's rows are %+v", byID)
			}
			if all := string(node.Do(http.MethodGet, setAsideRoute, "").Body); strings.Contains(all, "secret") || !strings.Contains(all, `"H4s="`) {
				t.Errorf("want a blocked type without its data, and other bytes in base64: %s", all)
			}
			if !strings.Contains(string(node.Do(http.MethodGet, "/metrics", "").Body), "ulak_outbox_set_aside_rows 6") {
				t.Error("the rows are not counted")
			}

			listed := runAgainst(t, node, "outbox", "set-aside", "--tenant=acme")
			shown := runAgainst(t, node, "outbox", "set-aside", "show", byID["by-id"].ID)
			if strings.Count(listed, " nats ") != 4 || !strings.Contains(shown, unknown) {
				t.Errorf("the command line lists\n%s\nand shows\n%s", listed, shown)
			}

			runAgainst(t, node, "outbox", "set-aside", "retry", byID["large"].ID) // it is refused again
			node.Stop()
			node.Restart("--max-data-size=1MiB")
			node.Do(http.MethodPost, setAsideRoute+"/"+byID["large"].ID+"/retry", "")
			if request := receiver.Await(1)[0]; string(request.Body) != large || request.EventID() != "large" {
				t.Errorf("the retry sent %s", request.EventID())
			}
			node.Do(http.MethodDelete, harness.Tenant("acme")+"/events/by-id", "")
			node.Do(http.MethodDelete, harness.Tenant("acme")+"/events?tag=user:7", "")
			if rows := setAsideMessages(t, node, "?tenantId=acme"); len(rows) != 1 || rows[0].EventID != "rest" {
				t.Errorf("after the erasures the tenant has %+v", rows)
			}
			node.Do(http.MethodDelete, harness.Tenant("acme"), "")
			runAgainst(t, node, "outbox", "set-aside", "discard", setAsideMessages(t, node, "?tenantId=other")[0].ID)
			if rows := setAsideMessages(t, node, ""); len(rows) != 1 || rows[0].TenantID != "" {
				t.Errorf("after the deletions there are %+v", rows)
			}

			b.publish(sourceMessage("4", `"retainData":"0s"`, `"x":1`))
			harness.Eventually(t, "retainData to erase a message", func() bool {
				rows := setAsideMessages(t, node, "?tenantId=acme")
				return len(rows) == 1 && rows[0].Message == ""
			})
			node.Stop()
			node.Restart("--retention=1s")
			harness.Eventually(t, "the retention to remove the rows", func() bool { return len(setAsideMessages(t, node, "")) == 0 })
		})
	}
}

func TestNATSReadsAStreamThatLimitsItsConsumers(t *testing.T) {
	t.Parallel()
	b := startNATS(t)
	b.remakeStream(jetstream.StreamConfig{ConsumerLimits: jetstream.StreamConsumerLimits{MaxAckPending: 1000}})
	node := b.startNode()
	receiver := receiveBareData(t, node)
	b.publish(numberedMessages(0, 5)...)
	b.expectOneEventEach(node, receiver, 5)
}

func TestNATSResumesWhereADeletedConsumerWas(t *testing.T) {
	t.Parallel()
	b := startNATS(t)
	node := b.startNode()
	for round, stopped := range []bool{false, true} {
		b.publish(numberedMessages(100, 103)...)
		b.awaitDrained()
		node.Do(http.MethodDelete, harness.Tenant("acme"), "")
		receiver := receiveBareData(t, node)
		if stopped {
			node.Stop()
		}
		b.check(b.JetStream.DeleteConsumer(t.Context(), natsStream, "ulak"))
		b.publish(numberedMessages(0, round+1)...)
		if stopped {
			node.Restart()
		}
		b.expectOneEventEach(node, receiver, round+1)
	}

	// A new stream that has passed the old one's last sequence is still read from its start.
	node.Do(http.MethodDelete, harness.Tenant("acme"), "")
	receiver := receiveBareData(t, node)
	node.Stop()
	b.remakeStream(jetstream.StreamConfig{})
	b.publish(numberedMessages(0, 20)...)
	node.Restart()
	b.expectOneEventEach(node, receiver, 20)
}

// The server in this module is recent, so this test runs the system's, which on Debian 12 is 2.9.
func TestNATSOfTheSystemTerminatesAndResumes(t *testing.T) {
	t.Parallel()
	program, err := exec.LookPath("nats-server")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("nats-server is not installed")
	}
	b, folder := &natsBroker{NATS: &servers.NATS{}, t: t}, t.TempDir()
	b.check(err)
	server := exec.CommandContext(t.Context(), program, "-js", "-a", "127.0.0.1", "-p", "-1", "-sd", folder, "--ports_file_dir", folder)
	b.check(server.Start())
	t.Cleanup(func() { _ = server.Wait() })
	harness.Eventually(t, "NATS to listen", func() bool {
		var ports struct{ NATS []string }
		text, _ := os.ReadFile(filepath.Join(folder, fmt.Sprintf("nats-server_%d.ports", server.Process.Pid)))
		if json.Unmarshal(text, &ports) != nil {
			return false
		}
		_, err := fmt.Sscanf(ports.NATS[0], "nats://127.0.0.1:%d", &b.Options.Port)
		return err == nil
	})
	conn, err := nats.Connect(b.URL(""))
	b.check(err)
	defer conn.Close()
	t.Log("NATS", conn.ConnectedServerVersion())
	b.JetStream, err = jetstream.New(conn)
	b.check(err)
	b.createStream()

	node := b.startNode()
	b.publish("not JSON", sourceMessage("100"))
	b.awaitDrained()
	node.Do(http.MethodDelete, harness.Tenant("acme"), "")
	receiver := receiveBareData(t, node)
	b.check(b.JetStream.DeleteConsumer(t.Context(), natsStream, "ulak"))
	b.publish(numberedMessages(0, 2)...)
	b.expectOneEventEach(node, receiver, 2)
}
