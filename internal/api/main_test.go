package api_test

import (
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const (
	// unreached is the URL of endpoints that are sent nothing. Its name does not resolve.
	unreached = "https://h.example/hook"

	// Fields of an endpoint: its first failure makes a dead letter, or is followed by a wait that outlasts the test.
	oneAttempt = `"retry":{"maxAttempts":1}`
	longWaits  = `"retry":{"schedule":["1h"]}`
)

func TestMain(m *testing.M) {
	time.Local = time.FixedZone("UTC+7", 7*60*60) // shows up any time that depends on the host's zone
	os.Exit(apitest.Main(m))
}

// scenario is a story about one new tenant, told with the operator's client and a receiver of its own.
type scenario func(t *testing.T, c apitest.Client, r *apitest.Receiver)

func play(scenarios map[string]scenario) func(*testing.T, *apitest.Server) {
	return func(t *testing.T, s *apitest.Server) {
		for name, run := range scenarios {
			t.Run(name, func(t *testing.T) { run(t, s.Client(t), apitest.NewReceiver(t)) })
		}
	}
}

func pathOf(endpoint *apitest.Response) string { return "T/endpoints/" + endpoint.Text("id") }

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always has a JSON form
	return string(quoted)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %v, want %v", what, got, want)
	}
}
