package webhook_test

import (
	"encoding/json"
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestParseDuration(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"500ms": 500 * time.Millisecond, "30s": 30 * time.Second, "2m": 2 * time.Minute, "6h": 6 * time.Hour, "30d": 30 * day,
		"0s": 0, "0": 0, "1d12h": 36 * time.Hour, "1.5d": 36 * time.Hour, " 1D 12H ": 36 * time.Hour,
	} {
		if got, err := webhook.ParseDuration(text); err != nil || got != want {
			t.Errorf("%q: got %v (%v), want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "15", "d", "-1s", "+1s", "1d-1h", "1w", "1h1d", "1d1d", "1d5", "1ds", "1day", "106752d", "106751d24h"} {
		if got, err := webhook.ParseDuration(text); err == nil || !strings.Contains(err.Error(), "such as 500ms") {
			t.Errorf("%q: got %v (%v), want an error with examples", text, got, err)
		}
	}
}

func TestDurationUsesTheLargestWholeUnit(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0s", 1500 * time.Millisecond: "1500ms", 90 * time.Second: "90s", 2 * time.Minute: "2m", 36 * time.Hour: "36h", 30 * day: "30d",
	} {
		if got := webhook.Duration(d).String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDurationSurvivesJSON(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		unit := rapid.SampledFrom([]time.Duration{1, time.Millisecond, time.Second, time.Hour, day}).Draw(t, "unit")
		want := webhook.Duration(rapid.Int64Range(0, math.MaxInt64/int64(unit)).Draw(t, "count") * int64(unit))
		text, err := json.Marshal(want)
		if err != nil {
			t.Fatal(err)
		}
		var got webhook.Duration
		if err := json.Unmarshal(text, &got); err != nil || got != want {
			t.Fatalf("%s came back as %v (%v)", text, got, err)
		}
	})
}
