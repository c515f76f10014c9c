package webhook_test

import (
	"errors"
	"flag"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const day = 24 * time.Hour

var start = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)

// TestMain fixes the seed of the property tests. Pass -rapid.seed=0 for a random one.
func TestMain(m *testing.M) {
	if os.Getenv("RAPID_SEED") == "" {
		if err := flag.Set("rapid.seed", "1"); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

func wantRefusal(t *testing.T, err error, code, mention string) {
	t.Helper()
	refusal, ok := errors.AsType[*webhook.Error](err)
	if !ok || refusal.Code != code || !strings.Contains(refusal.Detail, mention) {
		t.Errorf("got %#v, want %s mentioning %q", err, code, mention)
	}
}
