// Package brokers tests the destination kinds and the sources against servers on loopback.
package brokers

import (
	"flag"
	"os"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

func TestMain(m *testing.M) {
	// These tests mostly wait for other programs, so they need not take turns on two cores. The command line overrides this.
	_ = flag.Set("test.parallel", "4")
	servers.IsolateFromAWS()
	status := harness.Main(m)
	servers.StopShared()
	os.Exit(status)
}
