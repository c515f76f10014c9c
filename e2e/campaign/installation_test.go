//go:build linux

package campaign

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

const adminKey = "the-admin-key-of-the-fault-campaign"

// installation is the nodes, and all that they depend on.
type installation struct {
	nodes []*node
	// postgres has the outbox, and in a cluster the store. Each node reaches it through a relay of its own.
	postgres       *pgtest.Server
	databaseRelays []*servers.Relay
	application    *pgxpool.Pool
	disk           *disk // which has the store; it may be nil
	brokers        []*broker
}

func install(t *testing.T, clustered bool) *installation {
	in := &installation{disk: mountDisk(t), postgres: pgtest.Start(t), brokers: startBrokers(t)}
	url := in.postgres.NewDatabase(t)
	flags := []string{"--allow-network=127.0.0.0/8", "--admin-key=" + adminKey, "--drain-timeout=1s"}
	for _, b := range in.brokers {
		flags = append(flags, b.flags...)
	}
	nodeCount := 1
	data := t.TempDir()
	if clustered {
		nodeCount = 3
		in.moveDatabaseToDisk(t, url)
	} else {
		if status, output := harness.Run(t, "outbox", "install", "--outbox-url="+url); status != 0 {
			t.Fatalf("installing the outbox: %s", output)
		}
		if in.disk != nil {
			data = filepath.Join(in.disk.folder, "data")
		}
	}
	in.application = connect(t, url)
	for i := range nodeCount {
		relay, through := servers.RelayURL(t, url)
		store := []string{"--data=" + data, "--outbox-url=" + through}
		if clustered {
			store = harness.OnPostgres(through)
		}
		log := filepath.Join(t.ArtifactDir(), fmt.Sprintf("node-%d.log", i))
		in.databaseRelays = append(in.databaseRelays, relay)
		in.nodes = append(in.nodes, startNode(t, log, slices.Concat(flags, store)))
	}
	return in
}

func connect(t *testing.T, url string) *pgxpool.Pool {
	pool, err := pgxpool.New(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(pool.Close)
	return pool
}

// moveDatabaseToDisk has an empty database make its tables on the disk. PostgreSQL's own log stays where it is.
func (in *installation) moveDatabaseToDisk(t *testing.T, url string) {
	if in.disk == nil {
		return
	}
	pool := connect(t, url)
	defer pool.Close()
	if err := in.postgres.Adopt(in.disk.folder); err != nil {
		t.Fatal(err)
	}
	for _, statement := range []string{
		fmt.Sprintf(`CREATE TABLESPACE small LOCATION '%s'`, in.disk.folder),
		fmt.Sprintf(`ALTER DATABASE %s SET default_tablespace = small`, pool.Config().ConnConfig.Database),
	} {
		if _, err := pool.Exec(t.Context(), statement); err != nil {
			t.Fatalf("%s: %v", statement, err)
		}
	}
}
