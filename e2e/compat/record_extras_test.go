//go:build compat

package compat

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/e2e/servers"
)

// streamWithABadMessage returns the settings of a NATS stream that leaves a set-aside row and a bookmark.
func streamWithABadMessage(t *testing.T) ulak.NATSConfig {
	nats := servers.StartNATS(t, server.Options{})
	_, err := nats.JetStream.CreateStream(t.Context(), jetstream.StreamConfig{Name: "EVENTS", Subjects: []string{"events"}})
	must(t, err)
	_, err = nats.JetStream.Publish(t.Context(), "events", []byte(`{"tenantId":"acme","type":"not a type","data":{}}`))
	must(t, err)
	return ulak.NATSConfig{URL: nats.URL(""), Stream: "EVENTS"}
}

// configureShaping adds endpoints with a script, with batches and of a registered kind.
func (s *scene) configureShaping() {
	const code = `function handler(w) { w.payload = {text: w.env.GREETING, data: w.payload.data}; return w }`
	s.endpoint("scripted", "standard", "shaped.*",
		fmt.Sprintf(`"transformation":{"code":%q,"enabled":true,"variables":{"GREETING":"sealed"}}`, code))
	s.endpoint("batched", "standard", "shaped.*", `"batch":{"maxEvents":10,"maxWait":"1s"}`, `"successStatuses":[302]`)
	s.do("POST", "T/endpoints", `{"id":"bucket","kind":"s3","events":["never.sent"],
		"config":{"bucket":"events","region":"auto","endpoint":"http://127.0.0.1:1"},
		"credentials":{"accessKeyId":"made-up","secretAccessKey":"sealed"}}`)
	s.do("POST", "T/contacts", `{"email":"ops@acme.example","language":"tr"}`)
}

// replayOnce leaves the record of a replay that has ended.
func (s *scene) replayOnce() {
	s.endpoint("replayed", "standard", "replayed.*")
	delivery := s.api.Delivery(s.api.Publish("replayed.event"))
	s.api.Await(delivery, `{"status":"succeeded"}`)
	s.do("POST", "T/replays", `{"which":"all","since":"2000-01-01T00:00:00Z","endpointIds":["replayed"]}`)
	s.api.Await(delivery, `{"status":"succeeded","attemptCount":2}`)
	s.receiver.Next()
	s.receiver.Next()
}

// leaveShapedWork runs while nothing is delivered, and returns how many requests it has left to be made.
func (s *scene) leaveShapedWork() int {
	s.do("POST", "T/events", fmt.Sprintf(`{"id":"compressed","type":"shaped.event","data":{"note":%q},"retainData":"720h"}`,
		strings.Repeat("long enough to be compressed ", 30)))
	s.do("POST", "T/events", fmt.Sprintf(`{"id":"scheduled","type":"shaped.event","data":{},"deliverAt":%q}`,
		time.Now().AddDate(0, 11, 0).Format(time.RFC3339)))
	s.api.As(s.api.Key("webhooks:manage")).Post("T/contacts", `{"email":"new@acme.example"}`).Want(201, `{}`)
	s.paths = append(s.paths, acme+"/contacts", acme+"/audit?action=endpoint.created")
	return len([]string{"through the script", "in a batch"})
}
