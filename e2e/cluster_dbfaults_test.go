//go:build unix

package e2e

import (
	"net/http"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestClusterOutlastsACrashOfPostgreSQL(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	url := server.NewDatabase(t)
	c := startCluster(t, url, directly(t, url))
	load := startTraffic(t, c.nodes...)
	c.awaitSpread()

	server.Crash(t)
	crashed := time.Now()
	load.awaitAnswers(crashed, http.StatusServiceUnavailable, c.nodes...)
	awaitReadiness(t, http.StatusServiceUnavailable, c.nodes...)

	server.Recover(t)
	back := time.Now()
	t.Logf("away for %v; recovered %v later", back.Sub(crashed).Round(10*time.Millisecond), load.awaitFlow(back))
	awaitReadiness(t, http.StatusOK, c.nodes...)
	load.awaitAnswers(back, http.StatusAccepted, c.nodes...)
	expectEveryPublishAnswered(t, load.finish(c.nodes[0]))
}

func expectEveryPublishAnswered(t *testing.T, statuses map[int]int) {
	t.Helper()
	if statuses[0] > 0 {
		t.Errorf("%d publishes got no answer from a node that was running", statuses[0])
	}
}

// startProxiedCluster gives each node a proxy of its own, and returns once the load is spread over them.
func startProxiedCluster(t *testing.T) (c *cluster, proxies []*servers.Relay, load *traffic) {
	url := pgtest.URL(t)
	c = startCluster(t, url, func() string {
		proxy, through := servers.RelayURL(t, url)
		proxies = append(proxies, proxy)
		return through
	})
	load = startTraffic(t, c.nodes...)
	c.awaitSpread()
	return c, proxies, load
}

func TestClusterOutlastsCutConnections(t *testing.T) {
	t.Parallel()
	c, proxies, load := startProxiedCluster(t)
	var slowest time.Duration
	for range 5 {
		for _, proxy := range proxies {
			proxy.Cut()
		}
		cut := time.Now()
		slowest = max(slowest, load.awaitFlow(cut))
		load.awaitAnswers(cut, http.StatusAccepted, c.nodes...)
	}
	t.Logf("recovered from each of five cuts within %v", slowest)
	expectEveryPublishAnswered(t, load.finish(c.nodes[0]))
}

func TestClusterOutlastsStalledConnections(t *testing.T) {
	t.Parallel()
	c, proxies, load := startProxiedCluster(t)
	for _, proxy := range proxies {
		proxy.SetStalled(true)
	}
	stalled := time.Now()
	load.awaitAnswers(stalled, http.StatusServiceUnavailable, c.nodes...)
	awaitReadiness(t, http.StatusServiceUnavailable, c.nodes[0])

	for _, proxy := range proxies {
		proxy.SetStalled(false)
	}
	healed := time.Now()
	t.Logf("silent for %v; recovered %v later", healed.Sub(stalled).Round(10*time.Millisecond), load.awaitFlow(healed))
	awaitReadiness(t, http.StatusOK, c.nodes...)
	load.awaitAnswers(healed, http.StatusAccepted, c.nodes...)

	// The silent listeners are still open at the server, beside the ones that replace them.
	harness.Eventually(t, "every node to listen for hints again", func() bool {
		return c.number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
			AND query LIKE '%; LISTEN ulak_work'`) >= 2*clusterSize
	})
	expectEveryPublishAnswered(t, load.finish(c.nodes[0]))
}

func TestClusterOutlastsANodeThatIsCutOff(t *testing.T) {
	t.Parallel()
	c, proxies, load := startProxiedCluster(t)
	proxies[0].SetStalled(true)
	stalled := time.Now()
	harness.Eventually(t, "the lease to be revoked", func() bool { return !c.hasLease(c.nodes[0]) })
	revoked := time.Now()
	t.Logf("recovered in %v", (revoked.Sub(stalled) + load.awaitFlow(revoked)).Round(10*time.Millisecond))
	load.awaitAnswers(stalled, http.StatusServiceUnavailable, c.nodes[0])
	awaitReadiness(t, http.StatusServiceUnavailable, c.nodes[0])
	awaitReadiness(t, http.StatusOK, c.nodes[1:]...)

	proxies[0].SetStalled(false)
	load.awaitAnswers(time.Now(), http.StatusAccepted, c.nodes[0])
	c.awaitSpread()
	expectEveryPublishAnswered(t, load.finish(c.nodes[0]))
}

func TestClusterLeavesAServerThatHasBecomeReadOnly(t *testing.T) {
	t.Parallel()
	c := startDirectCluster(t)
	load := startTraffic(t, c.nodes...)
	load.awaitFlow(time.Now())

	// New connections find what they would on a standby.
	database := c.db.Config().Database
	c.exec(`ALTER DATABASE ` + database + ` SET default_transaction_read_only = on`)
	c.exec(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`)
	load.awaitAnswers(time.Now(), http.StatusServiceUnavailable, c.nodes...)
	awaitReadiness(t, http.StatusServiceUnavailable, c.nodes...)

	c.exec(`ALTER DATABASE ` + database + ` RESET default_transaction_read_only`)
	promoted := time.Now()
	load.awaitAnswers(promoted, http.StatusAccepted, c.nodes...)
	t.Logf("recovered in %v", load.awaitFlow(promoted))
	expectEveryPublishAnswered(t, load.finish(c.nodes[0]))
}
