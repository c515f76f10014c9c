// Package e2e tests the ulak binary from outside. It is a module of its own, so that programs which import Ulak do
// not inherit what these tests need.
package e2e

import (
	"flag"
	"os"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/browser"
	"github.com/ulak-webhooks/ulak/e2e/harness"
)

func TestMain(m *testing.M) {
	// The fault tests mostly wait for leases to run out, so they need not take turns on two cores. The command line overrides this.
	_ = flag.Set("test.parallel", "5")
	status := harness.Main(m)
	browser.Stop()
	os.Exit(status)
}
