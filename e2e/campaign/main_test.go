//go:build linux

// Package campaign drives real nodes with a seeded mix of work and faults, and has package model judge what came of it.
package campaign

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

var (
	firstSeed  = flag.Uint64("seed", 1, "the seed of the plan")
	seedCount  = flag.Uint64("seeds", 1, "how many seeds to run at once on each store, from -seed on")
	faultCount = flag.Int("faults", len(faultKinds), "the faults in each run")
	allBrokers = flag.Bool("all-brokers", false, "publish through SQS and RabbitMQ too")
	plant      = flag.String("plant", "", "build Ulak with this bug, and expect it to be caught: loss, reordering or erased")
)

func TestMain(m *testing.M) {
	_ = flag.Set("test.parallel", "16") // the runs mostly wait
	flag.Parse()
	servers.IsolateFromAWS()
	os.Exit(buildAndRun(m))
}

func buildAndRun(m *testing.M) int {
	defer servers.StopShared()
	if *plant == "" {
		return harness.Main(m)
	}
	folder, err := os.MkdirTemp("", "ulak-planted-")
	var overlay string
	if err == nil {
		defer func() { _ = os.RemoveAll(folder) }()
		overlay, err = writeOverlay(*plant, folder)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "planting a bug:", err)
		return 1
	}
	return harness.Main(m, "-overlay="+overlay)
}
