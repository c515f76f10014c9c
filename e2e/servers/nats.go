package servers

import (
	"fmt"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// NATS is a JetStream server inside the test's process. It keeps its port and its files over a restart.
type NATS struct {
	// Options are read by each Start.
	Options server.Options
	// JetStream is the test's own client, which each Start makes anew.
	JetStream jetstream.JetStream

	login  []nats.Option
	server *server.Server
}

// StartNATS runs one until the test ends. The login is for the test's own client.
func StartNATS(tb testing.TB, options server.Options, login ...nats.Option) *NATS {
	tb.Helper()
	options.Host, options.Port, options.NoSigs = "127.0.0.1", FreePort(tb), true
	options.JetStream, options.StoreDir = true, tb.TempDir()
	n := &NATS{Options: options, login: login}
	n.Start(tb)
	tb.Cleanup(n.Stop)
	return n
}

// Start starts a server that was stopped.
func (n *NATS) Start(tb testing.TB) {
	tb.Helper()
	var err error
	n.server, err = server.NewServer(n.Options.Clone())
	if err != nil {
		tb.Fatal(err)
	}
	n.server.Start()
	if !n.server.ReadyForConnections(time.Minute) {
		tb.Fatal("NATS did not start")
	}
	conn, err := nats.Connect(n.URL(""), append(n.login, nats.Timeout(time.Minute))...)
	if err == nil {
		n.JetStream, err = jetstream.New(conn, jetstream.WithDefaultTimeout(time.Minute))
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// Stop shuts it down, and may be repeated.
func (n *NATS) Stop() {
	n.JetStream.Conn().Close()
	n.server.Shutdown()
	n.server.WaitForShutdown()
}

// URL takes user info with its @, or nothing.
func (n *NATS) URL(userInfo string) string {
	return fmt.Sprintf("nats://%s%s", userInfo, Address(n.Options.Port))
}
