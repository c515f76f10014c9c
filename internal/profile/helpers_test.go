package profile_test

import (
	"net/http"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const tolerance = 5 * time.Minute

// sentAt is 1767225600.250 in Unix time.
var sentAt = time.Date(2026, time.January, 1, 0, 0, 0, 250e6, time.UTC)

func message(data string) profile.Message {
	istanbul := time.FixedZone("+03", 3*60*60)
	return profile.Message{
		Event: &webhook.Event{
			TenantID: "acme", ID: "evt_1", Type: "order.created", Data: []byte(data), Sequence: 42,
			OccurredAt: time.Date(2026, time.January, 1, 2, 59, 58, 120_450_789, istanbul),
		},
		DeliveryID: "dlv-1",
		SentAt:     sentAt,
	}
}

func load(t testing.TB, document string) *profile.Set {
	t.Helper()
	set, err := profile.Load([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func get(t testing.TB, set *profile.Set, name string) *profile.Profile {
	t.Helper()
	p, ok := set.Get(name)
	if !ok {
		t.Fatalf("there is no profile %s among %v", name, set.Names())
	}
	return p
}

func builtin(t testing.TB, name string) *profile.Profile {
	t.Helper()
	return get(t, load(t, ""), name)
}

// custom loads a profile from the keys of its table.
func custom(t testing.TB, keys string) *profile.Profile {
	t.Helper()
	return get(t, load(t, "[profiles.own]\n"+keys), "own")
}

func eachBuiltin(t *testing.T, test func(*testing.T, *profile.Profile)) {
	set := load(t, "")
	for _, name := range set.Names() {
		t.Run(name, func(t *testing.T) { test(t, get(t, set, name)) })
	}
}

// request returns a signed request, with header names as a Go server would present them.
func request(t testing.TB, p *profile.Profile, m profile.Message, secrets ...string) (http.Header, []byte) {
	t.Helper()
	body := p.Body(m)
	sent, err := p.Headers(m, body, secrets)
	if err != nil {
		t.Fatal(err)
	}
	received := http.Header{}
	for name, values := range sent {
		received.Add(name, values[0])
	}
	return received, body
}
