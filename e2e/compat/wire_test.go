//go:build compat

package compat

import (
	"encoding/base64"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// awkwardData changes if anything parses it and writes it again.
const awkwardData = `{"total": 1.10, "b":"<ş>\u00e9'", "a":12345678901234567890}`

func builtins(t *testing.T) *profile.Set {
	set, err := profile.Load(nil)
	must(t, err)
	return set
}

// secretOf returns a fixed secret that is valid for a profile.
func secretOf(name, digit string) string {
	key := strings.Repeat(digit, 32)
	switch name {
	case "standard", "svix", "cloudevents":
		return "whsec_" + base64.StdEncoding.EncodeToString([]byte(key))
	case "standard-ed25519", "svix-ed25519":
		return "whsk_" + base64.StdEncoding.EncodeToString([]byte(key))
	}
	return key
}

func TestWire(t *testing.T) {
	sentAt := time.Date(2026, time.January, 1, 0, 0, 0, 250e6, time.UTC)
	message := profile.Message{DeliveryID: "dlv-1", SentAt: sentAt, Event: &webhook.Event{
		TenantID: "acme", ID: "evt_1", Type: "order.paid", Data: []byte(awkwardData), Sequence: 42,
		OccurredAt: sentAt.Add(-1234567 * time.Microsecond),
	}}
	var facts []string
	set := builtins(t)
	for _, name := range set.Names() {
		p, _ := set.Get(name)
		body := p.Body(message)
		facts = append(facts, fmt.Sprintf("%s body %s", name, body), fmt.Sprintf("%s test-data %s", name, p.TestData))
		for state, secrets := range map[string][]string{
			"header":          {secretOf(name, "1")},
			"rotating-header": {secretOf(name, "2"), secretOf(name, "1")},
		} {
			headers, err := p.Headers(message, body, secrets)
			must(t, err)
			for header, values := range headers {
				facts = append(facts, fmt.Sprintf("%s %s %s: %q", name, state, header, values))
			}
		}
	}
	keepFacts(t, "wire.txt", facts)
}
