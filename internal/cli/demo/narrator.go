package demo

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// narrator writes all of the demo's output, and keeps count of what has arrived.
type narrator struct {
	out      io.Writer
	start    time.Time
	first    *arrival
	attempts map[string]int // by event id
	accepted map[string]bool
}

func newNarrator(out io.Writer) *narrator {
	return &narrator{out: out, start: time.Now(), attempts: map[string]int{}, accepted: map[string]bool{}}
}

func (n *narrator) introduce(serverURL, receiverURL string) {
	fmt.Fprintf(n.out, "Ulak is running on %s, in a temporary folder.\n", serverURL)
	fmt.Fprintf(n.out, "The tenant \"acme\" has an endpoint at %s,\nwhich checks each signature and fails one request in %d.\n\n",
		receiverURL, failEvery)
}

func (n *narrator) step(action, eventType, outcome string) {
	fmt.Fprintf(n.out, "  %4.1fs  %-10s %-15s %s\n", time.Since(n.start).Seconds(), action, eventType, outcome)
}

func (n *narrator) published(eventType, blockedBy string) {
	if blockedBy != "" {
		n.step("publish", eventType, fmt.Sprintf("blocked: types that start with %q never leave", blockedBy))
		return
	}
	n.step("publish", eventType, "on disk")
}

func (n *narrator) arrived(a arrival) {
	answer := fmt.Sprintf("%d %s", a.status, http.StatusText(a.status))
	if a.refusal != nil {
		n.step("request", "", fmt.Sprintf("%s: %v", answer, a.refusal))
		return
	}
	if n.first == nil {
		n.first = &a
	}
	n.attempts[a.eventID]++
	n.accepted[a.eventID] = a.status == http.StatusOK
	if !n.accepted[a.eventID] {
		answer += "; Ulak will retry"
	}
	n.step(fmt.Sprint("attempt ", n.attempts[a.eventID]), a.eventType, "signature valid, "+answer)
}

func (n *narrator) conclude(log []client.DeliveryDetail) {
	fmt.Fprint(n.out, "\nThe first request, as it was received:\n\n")
	for _, name := range []string{"webhook-id", "webhook-timestamp", "webhook-signature"} {
		fmt.Fprintf(n.out, "  %s: %s\n", name, n.first.header.Get(name))
	}
	fmt.Fprintf(n.out, "  %s\n\nUlak's delivery log:\n\n", n.first.body)
	const row = "  %-15s %-10s %s\n"
	fmt.Fprintf(n.out, row, "EVENT", "STATUS", "ATTEMPTS")
	for _, d := range log {
		var answers []string
		for _, attempt := range d.Attempts {
			answers = append(answers, fmt.Sprint(wire.OrZero(attempt.StatusCode)))
		}
		fmt.Fprintf(n.out, row, d.EventType, d.Status, strings.Join(answers, ", "))
	}
	fmt.Fprintf(n.out, "\nAll %d deliveries arrived.\n", len(log))
}

func (n *narrator) invite(server Server, portalLink string) {
	fmt.Fprintf(n.out, `
See them in the tenant's portal, beside a second endpoint that is failing:

  %s

Publish one of your own from another terminal, or press Ctrl-C to end the demo:

  curl %s%s/events \
    -H "Authorization: Bearer $(cat '%s')" \
    -H 'Content-Type: application/json' -d '{"type":"hello.world","data":{}}'

`, portalLink, server.URL, "/api/v1/tenants/"+tenantID, strings.ReplaceAll(server.AdminKeyFile, "'", `'\''`))
}
