//go:build compat

package compat

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const (
	acme      = "/api/v1/tenants/acme"
	richEvent = `{"id":"rich","type":"invoice.sent","data":` + awkwardData + `,"occurredAt":"2026-01-01T03:00:00.123456+03:00",
		"orderingKey":"invoice-7","channels":["eu"],"tags":["invoice:7","müşteri"],"endpointIds":["rich","paused"]}`
)

var (
	// The rows of these tables last only while a node runs, a large erasure goes on or a portal link would be valid.
	transientTables = []string{"nodes", "erasures", "portal_links", "console_sessions", "answers"}

	changingField  = regexp.MustCompile(`,"(previousSecretExpiresAt|lastUsedAt)":("[^"]*"|null)|,"wait":\{[^}]*\}|,"remedies":\[[^]]*\]`)
	changingHeader = regexp.MustCompile(`(?i)signature|timestamp`)
)

// scene fills a store through the API.
type scene struct {
	t        *testing.T
	api      apitest.Client
	receiver *apitest.Receiver
	secrets  map[string]map[string]string // by target, then profile
	paths    []string                     // to read, beside those that lists lead to
}

func recordStore(t *testing.T, kind, fixture string) {
	db := newDatabase(t, kind)
	db.config.NATS = streamWithABadMessage(t)
	server := apitest.Start(t, db.config)
	s := &scene{t: t, api: server.Client(t), receiver: apitest.NewReceiver(t), secrets: map[string]map[string]string{}}
	s.api.Tenant = "acme"
	s.configure()
	s.configureShaping()
	s.makeHistory()
	s.replayOnce()
	s.api.Await("/api/v1/outbox/set-aside", `{"data":[{"source":"nats"}]}`)
	s.paths = append(s.paths, "/api/v1/outbox/set-aside")
	if kind == "postgres" {
		_, err := db.Exec(`SELECT ulak.publish('acme', 'not a type', '{}')`)
		must(t, err)
		s.api.Await("/api/v1/outbox/set-aside", `{"data":[{},{}]}`)
	}
	server.Stop()

	server = apitest.Serve(t, server.Config)
	s.api = s.api.On(server)
	pending := s.leaveShapedWork() + s.leaveWork()
	if kind == "postgres" {
		_, err := db.Exec(`SELECT ulak.publish('acme', 'refund.made', '{"n": 1.0}', tags => ARRAY['outbox'])`)
		must(t, err)
		pending++
	}
	released := behaviour{APIKey: s.api.Key("webhooks:read"), Answers: s.readAll()}
	server.Stop()
	for table, rows := range db.countRows(t) {
		if rows == 0 && !slices.Contains(transientTables, strings.TrimPrefix(table, "ulak.")) {
			t.Errorf("the fixture has no row in %s; make the scene write one", table)
		}
	}
	write(t, fixture+".sql", strings.ReplaceAll(db.dump(t), s.receiver.URL, receiverMark))

	server = apitest.Start(t, server.Config)
	for range pending {
		got := s.receiver.Next()
		maps.DeleteFunc(got.Header, func(name string, _ []string) bool { return changingHeader.MatchString(name) })
		if got.Target == "/outbox" { // these are drawn when the row is drained
			got.Header = nil
		}
		released.Requests = append(released.Requests, request{got.Target, got.Body, got.Header, s.secrets[got.Target]})
	}
	server.Stop()
	text, err := json.MarshalIndent(released, "", " ")
	must(t, err)
	write(t, fixture+".json", strings.ReplaceAll(string(text), s.receiver.URL, receiverMark)+"\n")
}

func (s *scene) endpoint(id, profile, eventType string, fields ...string) {
	fields = append(fields, fmt.Sprintf(`"id":%q,"profile":%q,"events":[%q]`, id, profile, eventType))
	s.secrets["/"+id] = map[string]string{profile: s.api.Endpoint(s.receiver.URL+"/"+id, fields...).Text("secret")}
}

func (s *scene) do(method, path, body string) *apitest.Response {
	s.t.Helper()
	response := s.api.Do(method, path, body)
	if response.Status/100 != 2 {
		s.t.Fatalf("%s %s: %d %s", method, path, response.Status, response.Body)
	}
	return response
}

func (s *scene) configure() {
	s.do("PUT", "T", `{"name":"Acme Ş.","limits":{"endpoints":50,"publishRate":1000}}`)
	s.do("PUT", "/api/v1/event-types/order.paid",
		`{"description":"Paid","example":{"total":1},"schema":{"type":"object"},"enforce":true,"deprecated":true}`)
	for _, name := range builtins(s.t).Names() {
		s.endpoint(name, name, "order.*")
	}
	s.endpoint("rich", "standard", "invoice.*", `"description":"It's \"rich\"","headers":{"X-Token":"sealed"},"channels":["eu"],
		"filter":"data.total > 1.0","ordered":true,"rateLimit":99.5,"timeout":"20s","concurrency":3,"alsoSignWith":"github"`,
		fmt.Sprintf(`"alsoSecret":%q`, secretOf("github", "3")))
	s.secrets["/rich"]["github"] = secretOf("github", "3")
	s.secrets["/standard"]["standard"] = s.do("POST", "T/endpoints/standard/rotate-secret", `{}`).Text("secret")

	certificate, key := apitest.SelfSigned(s.t, "fixture", "127.0.0.1")
	s.api.Endpoint("https://erp.example/hooks", `"events":["never.sent"]`,
		fmt.Sprintf(`"tls":{"ca":%q,"certificate":%[1]q,"key":%q}`, certificate, key),
		`"oauth2":{"tokenUrl":"https://login.example/token","clientId":"ulak","clientSecret":"sealed","scope":"hooks"}`)
	s.endpoint("outbox", "github", "refund.*")
	s.endpoint("dead", "standard", "dead.*", `"retry":{"maxAttempts":1}`)
	s.endpoint("retrying", "standard", "retrying.*", `"retry":{"schedule":["24h"],"maxAttempts":3}`)
	s.endpoint("disabled", "standard", "never.sent")
	s.do("POST", "T/endpoints/disabled/disable", "")
	for _, id := range []string{"paused", "deleted"} {
		s.endpoint(id, "standard", "invoice.*")
		s.do("POST", "T/endpoints/"+id+"/pause", "")
	}
	s.do("POST", "T/endpoints", `{"id":"pull","kind":"pull","events":["pull.*"]}`)
	s.do("POST", "/api/v1/api-keys", `{"name":"poller","permissions":["webhooks:poll"],"tenantId":"acme","endpointId":"pull"}`)

	const app = "/svix/api/v1/app"
	s.do("POST", app, `{"name":"Globex","uid":"globex","metadata":{"plan":"gold"}}`)
	s.do("POST", app+"/globex/endpoint", `{"url":"https://globex.example/hooks","uid":"main","disabled":true,"metadata":{"a":"b"}}`)
	s.do("POST", app+"/globex/msg", `{"eventType":"order.paid","eventId":"own-id","payload":{"total":7}}`)
	s.paths = append(s.paths, app+"/globex", app+"/globex/endpoint/main", app+"/globex/endpoint/main/secret", app+"/globex/msg/own-id")
}

func (s *scene) makeHistory() {
	s.do("POST", "T/events", richEvent)
	s.receiver.Next()
	s.api.Await("T/deliveries?eventId=rich&endpointId=rich", `{"data":[{"status":"succeeded"}]}`)

	s.receiver.Handle(func(w http.ResponseWriter, _ *http.Request) { http.Error(w, "not now", http.StatusInternalServerError) })
	for _, id := range []string{"dead", "retrying"} {
		s.api.Await(s.api.Delivery(s.api.Publish(id+".event", `"id":"`+id+`"`)), `{"attemptCount":1}`)
		s.receiver.Next()
	}
	s.receiver.Answer(http.StatusOK)

	s.api.Publish("auth.login")
	s.api.With("Idempotency-Key", "once").Publish("invoice.sent", `"id":"canceled","endpointIds":["deleted"]`)
	s.do("DELETE", "T/endpoints/deleted", "")
	s.api.Await("T/deliveries?eventId=canceled", `{"data":[{"status":"canceled"}]}`)
	s.do("DELETE", "T/events/"+s.api.Publish("invoice.sent", `"endpointIds":["paused"]`), "")
}

// leaveWork runs while nothing is delivered, and returns how many requests it has left to be made.
func (s *scene) leaveWork() int {
	s.do("POST", "T/events", `{"id":"pending","type":"order.paid","data":`+awkwardData+`}`)
	s.api.Publish("pull.event", `"id":"handed-out"`)
	s.do("GET", "T/endpoints/pull/poll?visibility=1s", "")
	s.do("POST", "T/deliveries/"+s.api.Get("T/deliveries?eventId=rich&endpointId=rich").Text("data.0.id")+"/retry", "")
	replay := s.do("POST", "T/endpoints/dead/replay", `{"since":"2000-01-01T00:00:00Z"}`)
	s.paths = append(s.paths, acme+"/replays/"+replay.Text("id"))

	s.do("POST", "/api/v1/tenants/ulak:operator/endpoints", `{"kind":"pull"}`)
	s.do("POST", "T/endpoints/paused/disable", "") // which leaves an operational event to be published
	s.do("PUT", "/api/v1/tenants/leaving", `{}`)
	s.do("DELETE", "/api/v1/tenants/leaving", "")
	return len(builtins(s.t).Names()) + len([]string{"the retry", "the replay"})
}

func (s *scene) readAll() map[string]json.RawMessage {
	paths := slices.Concat(s.paths, []string{
		"/api/v1/tenants", "/api/v1/endpoints", "/api/v1/event-types", "/api/v1/api-keys", acme + "/events?tag=invoice:7",
	})
	for _, list := range []string{acme + "/events", acme + "/deliveries"} {
		paths = append(paths, list)
		for _, id := range s.do("GET", list, "").Texts("data.*.id") {
			paths = append(paths, list+"/"+id)
		}
	}
	answers := map[string]json.RawMessage{}
	for _, path := range paths {
		answers[path] = json.RawMessage(changingField.ReplaceAllString(s.do("GET", path, "").Body, ""))
	}
	return answers
}
