//go:build soak

package soak

import (
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/ulak-webhooks/ulak/e2e/harness"
)

const (
	mebibyte  = 1 << 20
	storeSize = "store MiB"

	// The last third may be this much above the middle one.
	allowedGrowth = 1.1
)

var gauges = []struct {
	name, metric string
	unit         float64
}{
	{"resident MiB", "process_resident_memory_bytes", mebibyte},
	{"heap goal MiB", "go_memstats_next_gc_bytes", mebibyte}, // follows the live heap, without the collector's sawtooth
	{"goroutines", "go_goroutines", 1},
	{"descriptors", "process_open_fds", 1},
}

type sample map[string]float64

func measure(t *testing.T, node *harness.Node) sample {
	s, metrics := sample{}, node.Do(http.MethodGet, "/metrics", "").Body
	for _, gauge := range gauges {
		line := regexp.MustCompile(`(?m)^` + gauge.metric + ` (\S+)$`).FindSubmatch(metrics)
		if line == nil {
			t.Fatalf("/metrics has no %s", gauge.metric)
		}
		value, err := strconv.ParseFloat(string(line[1]), 64)
		if err != nil {
			t.Fatal(err)
		}
		s[gauge.name] = value / gauge.unit
	}
	files, err := os.ReadDir(node.Flag("data"))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if info, err := file.Info(); err == nil {
			s[storeSize] += float64(info.Size()) / mebibyte
		}
	}
	return s
}

// checkLevel compares the last third of one process's life with the middle one. The first is its warm-up.
func checkLevel(t *testing.T, life []sample) {
	third := len(life) / 3
	for name := range life[0] {
		middle, last := median(life[third:2*third], name), median(life[2*third:], name)
		t.Logf("%s: %.1f, %.1f, %.1f", name, median(life[:third], name), middle, last)
		if last > middle*allowedGrowth {
			t.Errorf("%s did not level off: it went from %.1f to %.1f", name, middle, last)
		}
	}
}

func median(samples []sample, name string) float64 {
	var values []float64
	for _, s := range samples {
		values = append(values, s[name])
	}
	slices.Sort(values)
	return values[len(values)/2]
}
