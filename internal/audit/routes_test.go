package audit_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/portal"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/svix"
)

func TestMain(m *testing.M) { os.Exit(apitest.Main(m)) }

// call is how to use a route, and the action that it must record. A word in braces stands for one of the scene's things.
type call struct {
	action string // empty if it must record nothing; several are newest first
	body   string
	id     string // the thing that is the route's {id}, unless that is the endpoint
	query  string
	after  string // a thing that must exist first
}

const (
	native    = " /api/v1"
	tenant    = native + "/tenants/{tenant}"
	svixRoot  = " /svix/api/v1"
	app       = svixRoot + "/app/{app}"
	portalOf  = " /portal/{token}"
	console   = " /console"
	anyPeriod = `{"since":"{yesterday}"}`
)

// calls has every route that is no GET. Each value that no record may hold has "private" in it.
var calls = map[string]call{
	"POST" + tenant + "/events":               {body: `{"type":"a","data":{}}`, after: "{endpoint}"},
	"POST" + native + "/events/batch":         {body: `{"events":[{"tenantId":"{tenant}","type":"a","data":{}}]}`},
	"POST" + tenant + "/endpoints/{id}/ack":   {id: "{pull}", body: `{"deliveryIds":["{polled}"]}`},
	"POST" + tenant + "/filters/test":         {body: `{"filter":"true"}`},
	"POST" + tenant + "/transformations/test": {body: `{"code":"function handler(w) { return w }"}`},
	"POST" + app + "/msg":                     {body: `{"eventType":"a","payload":{}}`},

	"POST" + tenant + "/destination-kinds/{kind}/permissions": {},

	"PUT" + tenant: {
		action: "tenant.updated", body: `{"name":"private@example.com"}`, after: "{endpoint}",
	},
	"PATCH" + tenant: {
		action: "tenant.updated", body: `{"metadata":{"a":"private@example.com"}}`, after: "{endpoint}",
	},
	"DELETE" + tenant:                                     {action: "tenant.deleted", after: "{endpoint}"},
	"POST" + tenant + "/endpoints":                        {action: "endpoint.created", body: `{"url":"{url}"}`},
	"PATCH" + tenant + "/endpoints/{id}":                  {action: "endpoint.updated", body: `{"headers":{"X-Token":"private-2"}}`},
	"DELETE" + tenant + "/endpoints/{id}":                 {action: "endpoint.deleted"},
	"POST" + tenant + "/endpoints/{id}/pause":             {action: "endpoint.updated"},
	"POST" + tenant + "/endpoints/{id}/disable":           {action: "endpoint.updated"},
	"POST" + tenant + "/endpoints/{id}/resume":            {action: "endpoint.updated", after: "{paused}"},
	"POST" + tenant + "/endpoints/{id}/rotate-secret":     {action: "secret.changed"},
	"DELETE" + tenant + "/endpoints/{id}/previous-secret": {action: "endpoint.updated", after: "{overlap}"},
	"POST" + tenant + "/endpoints/{id}/test":              {action: "endpoint.tested"},
	"POST" + tenant + "/endpoints/{id}/replay":            {action: "replay.started"},
	"POST" + tenant + "/replays": {
		action: "replay.started", body: `{"which":"all","since":"{yesterday}","tag":"private:7"}`, after: "{event}",
	},
	"POST" + native + "/replays": {
		action: "replay.started", body: `{"which":"failed","tag":"private:7"}`, after: "{event}",
	},
	"DELETE" + tenant + "/replays/{id}":        {action: "replay.canceled", id: "{replay}"},
	"DELETE" + native + "/replays/{id}":        {action: "replay.canceled", id: "{replay}"},
	"POST" + tenant + "/deliveries/{id}/retry": {action: "delivery.retried", id: "{delivery}"},
	"DELETE" + tenant + "/events/{id}":         {action: "event.erased", id: "{event}"},
	"DELETE" + tenant + "/events":              {action: "tag.erased", query: "?tag=private:7", after: "{event}"},
	"POST" + tenant + "/contacts":              {action: "contact.created", body: `{"email":"private@example.com"}`},
	"DELETE" + tenant + "/contacts/{id}":       {action: "contact.deleted", id: "{contact}"},
	"POST" + tenant + "/portal-links": {
		action: "link.created", body: `{"user":"private@example.com","returnUrl":"/private"}`,
	},
	"DELETE" + tenant + "/portal-links/{id}": {action: "link.revoked", id: "{link}"},
	"DELETE" + tenant + "/portal-links":      {action: "link.revoked", query: "?user=private@example.com", after: "{link}"},
	"POST" + native + "/event-types": {
		action: "event_type.created", body: `{"name":"new.{tenant}","example":{"a":"private"}}`,
	},
	"PUT" + native + "/event-types/{name}":    {action: "event_type.updated", body: `{"schema":{"title":"private"}}`},
	"PATCH" + native + "/event-types/{name}":  {action: "event_type.updated", body: `{"deprecated":true}`},
	"DELETE" + native + "/event-types/{name}": {action: "event_type.deleted"},
	"POST" + native + "/api-keys": {
		action: "key.created", body: `{"name":"private@example.com","permissions":["support"]}`,
	},
	"DELETE" + native + "/api-keys/{id}":               {action: "key.revoked", id: "{key}"},
	"POST" + native + "/outbox/set-aside/{id}/retry":   {action: "set_aside.retried", id: "{row}"},
	"DELETE" + native + "/outbox/set-aside/{id}":       {action: "set_aside.deleted", id: "{row}"},
	"POST" + native + "/rekey":                         {action: "encryption_key.changed"},
	"POST" + native + "/webhooks/subscriptions":        {action: "endpoint.created", body: `{"url":"{url}","events":["*"]}`},
	"DELETE" + native + "/webhooks/subscriptions/{id}": {action: "endpoint.deleted"},
	"POST" + native + "/import": {
		action: "contact.created, endpoint.created, tenant.created, event_type.created", body: `{"newSecrets":true,"records":[
			{"record":"eventType","name":"new.{tenant}"}, {"record":"tenant","id":"{tenant}","name":"A"},
			{"record":"endpoint","tenantId":"{tenant}","id":"a","url":"{url}"},
			{"record":"contact","tenantId":"{tenant}","email":"private@example.com"}]}`,
	},

	"POST" + svixRoot + "/app":                     {action: "tenant.created", body: `{"name":"A"}`},
	"PUT" + app:                                    {action: "tenant.updated", body: `{"name":"A"}`},
	"PATCH" + app:                                  {action: "tenant.updated", body: `{"name":"A"}`},
	"DELETE" + app:                                 {action: "tenant.deleted"},
	"POST" + app + "/endpoint":                     {action: "endpoint.created", body: `{"url":"{url}"}`},
	"PUT" + app + "/endpoint/{endpoint}":           {action: "endpoint.updated", body: `{"url":"{url}","description":"new"}`},
	"PATCH" + app + "/endpoint/{endpoint}":         {action: "endpoint.updated", body: `{"description":"new"}`},
	"DELETE" + app + "/endpoint/{endpoint}":        {action: "endpoint.deleted"},
	"PUT" + app + "/endpoint/{endpoint}/headers":   {action: "endpoint.updated", body: `{"headers":{"X-A":"private"}}`},
	"PATCH" + app + "/endpoint/{endpoint}/headers": {action: "endpoint.updated", body: `{"headers":{"X-A":"private"}}`},
	"PATCH" + app + "/endpoint/{endpoint}/transformation": {
		action: "endpoint.updated", body: `{"code":"function handler(private_) { return private_ }","variables":{"A":"private"}}`,
	},
	"POST" + app + "/endpoint/{endpoint}/secret/rotate":     {action: "secret.changed"},
	"POST" + app + "/endpoint/{endpoint}/recover":           {action: "replay.started", body: anyPeriod},
	"POST" + app + "/endpoint/{endpoint}/replay-missing":    {action: "replay.started", body: anyPeriod},
	"POST" + app + "/endpoint/{endpoint}/bulk-replay":       {action: "replay.started", body: anyPeriod},
	"POST" + app + "/endpoint/{endpoint}/send-example":      {action: "endpoint.tested", body: `{"eventType":"{name}"}`},
	"POST" + app + "/msg/{msg}/endpoint/{endpoint}/resend":  {action: "delivery.retried"},
	"DELETE" + app + "/msg/{msg}/content":                   {action: "event.erased"},
	"DELETE" + app + "/msg/{msg}/attempt/{attempt}/content": {action: "response.erased"},
	"POST" + svixRoot + "/auth/app-portal-access/{app}":     {action: "link.created"},
	"POST" + svixRoot + "/auth/app/{app}/expire-all":        {action: "link.revoked", after: "{link}"},
	"POST" + svixRoot + "/auth/logout":                      {action: "link.revoked"},
	"POST" + svixRoot + "/event-type":                       {action: "event_type.created", body: `{"name":"new.{tenant}","description":"a"}`},
	"PUT" + svixRoot + "/event-type/{name}":                 {action: "event_type.updated", body: `{"description":"new"}`},
	"PATCH" + svixRoot + "/event-type/{name}":               {action: "event_type.updated", body: `{"description":"new"}`},
	"DELETE" + svixRoot + "/event-type/{name}":              {action: "event_type.updated"}, // it is archived

	"POST" + portalOf + "/new-endpoint":               {action: "endpoint.created", body: "scope=all&url={url}"},
	"POST" + portalOf + "/endpoints/{id}/edit":        {action: "endpoint.updated", body: "scope=all&url={url}&description=new"},
	"POST" + portalOf + "/endpoints/{id}/delete":      {action: "endpoint.deleted"},
	"POST" + portalOf + "/endpoints/{id}/pause":       {action: "endpoint.updated"},
	"POST" + portalOf + "/endpoints/{id}/resume":      {action: "endpoint.updated", after: "{paused}"},
	"POST" + portalOf + "/endpoints/{id}/rotate":      {action: "secret.changed"},
	"POST" + portalOf + "/endpoints/{id}/end-overlap": {action: "endpoint.updated", after: "{overlap}"},
	"POST" + portalOf + "/endpoints/{id}/test":        {action: "endpoint.tested"},
	"POST" + portalOf + "/endpoints/{id}/replay":      {action: "replay.started", body: "which=all&period=24h", after: "{delivery}"},
	"POST" + portalOf + "/endpoints/{id}/stop-replay": {action: "replay.canceled", body: "replay={replay}"},
	"POST" + portalOf + "/endpoints/{id}/transformation": {
		action: "endpoint.updated", body: "code=handler%3Dw%3D>w&variables=KEY%3Dprivate",
	},
	"POST" + portalOf + "/deliveries/{id}/retry": {action: "delivery.retried", id: "{delivery}"},
	"POST" + portalOf + "/contacts":              {action: "contact.created", body: "email=private@example.com"},
	"POST" + portalOf + "/contacts/{id}/delete":  {action: "contact.deleted", id: "{contact}"},
	"POST /portal/mail/confirm/{token}":          {action: "contact.confirmed"},
	"POST /portal/mail/unsubscribe/{token}":      {action: "contact.unsubscribed"},

	"POST" + console + "/sign-in":            {action: "session.started", body: "key=" + apitest.AdminKey},
	"POST" + console + "/sign-out":           {action: "session.ended"},
	"POST" + console + "/portal":             {action: "link.created", body: "to={app}"},
	"POST" + console + "/end-links":          {action: "link.revoked", body: "tenant={tenant}", after: "{link}"},
	"POST" + console + "/outbox/{id}/retry":  {action: "set_aside.retried", id: "{row}"},
	"POST" + console + "/outbox/{id}/delete": {action: "set_aside.deleted", id: "{row}"},
	"POST" + console + "/event-type":         {action: "event_type.created", body: "name=new.{tenant}"},
	"POST" + console + "/event-type/delete":  {action: "event_type.deleted", query: "?name={name}"},
	"POST" + console + "/count-replay":       {action: "replay.started", query: "?which=failed"},
	"POST" + console + "/replays/{id}/stop":  {action: "replay.canceled", id: "{replay}"},
	"POST" + console + "/new-key":            {action: "key.created", body: "name=a&permissions=support"},
	"POST" + console + "/keys/{id}/revoke":   {action: "key.revoked", id: "{key}"},
}

// TestEveryRouteThatChangesSomethingLeavesARecord takes its routes from the servers, so it fails for a new one until that has
// its line in calls.
func TestEveryRouteThatChangesSomethingLeavesARecord(t *testing.T) {
	t.Parallel()
	server := apitest.Start(t, ulak.Config{
		DatabaseURL: pgtest.URL(t), PublicURL: "https://hooks.example", Mail: ulak.MailConfig{Sender: discardMail{}},
		Transformations: "tenants", Destinations: []destination.Kind{apitest.Locker{}},
	})
	db, err := pgx.Connect(t.Context(), server.Config.DatabaseURL)
	check(t, err)
	defer func() { _ = db.Close(t.Context()) }()
	receiver := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer receiver.Close()

	routes := changingRoutes(t, server)
	for route := range calls {
		if !slices.Contains(routes, route) {
			t.Errorf("there is no route %s", route)
		}
	}
	for _, route := range routes {
		t.Run(route, func(t *testing.T) {
			c, known := calls[route]
			if !known {
				t.Fatal("add this route to calls, with the action that it records")
			}
			s := &scene{t: t, operator: server.Client(t), db: db, things: map[string]string{"{url}": receiver.URL + "/private?private=1"}}
			s.use(route, c)
		})
	}

	var stored string
	check(t, db.QueryRow(t.Context(), `SELECT string_agg(a::text, E'\n') FROM ulak.audit a`).Scan(&stored))
	for _, line := range regexp.MustCompile(`.*(private|whsec_|@).*`).FindAllString(stored, -1) {
		t.Errorf("a record holds what it must not: %s", line)
	}
	// The console has words for every action, in both languages.
	for _, language := range []string{"en", "tr"} {
		messages, err := os.ReadFile("../portal/locales/audit." + language + ".toml")
		check(t, err)
		for _, c := range calls {
			for action := range strings.SplitSeq(c.action, ", ") {
				if action != "" && !strings.Contains(string(messages), `"audit.action.`+action+`"`) {
					t.Errorf("%s has no message in %s", action, language)
				}
			}
		}
	}
}

type discardMail struct{}

func (discardMail) Send(context.Context, ulak.Mail) error { return nil }

func changingRoutes(t *testing.T, server *apitest.Server) []string {
	pages, err := portal.New(portal.Options{})
	check(t, err)
	routes := slices.Concat(apitest.RoutesOf(t, pages), apitest.RoutesOf(t, svix.New(svix.Options{Service: &service.Service{}})))
	for _, route := range server.Routes(t) {
		routes = append(routes, route.Method+" "+route.Path)
	}
	// A route whose name has a slash is another spelling of the one with {name}.
	return slices.DeleteFunc(routes, func(route string) bool {
		return strings.HasPrefix(route, "GET ") || route == "/" || strings.HasSuffix(route, "...}")
	})
}

// use calls a route, and checks what that has recorded.
func (s *scene) use(route string, c call) {
	method, path, _ := strings.Cut(route, " ")
	caller, via, actor := s.operator.With("Ulak-Tenant", s.operator.Tenant), "api", "admin"
	s.fill(c.after)
	body := s.fill(c.body)
	switch {
	case strings.HasPrefix(path, "/portal/mail/"):
		via, actor = "portal", "contact:"+s.fill("{contact}")
		path = strings.Replace(path, "{token}", "{mailToken}", 1)
		caller = caller.As("")
	case strings.HasPrefix(path, "/portal/"):
		via, actor = "portal", "portal:"+s.fill("{link}")+":p***"
		caller = formPoster(caller)
		body += "&csrf=" + formToken(s.t, caller.Get(s.fill("/portal/{token}/new-endpoint")))
	case path == "/console/sign-in":
		via = "console"
		caller = formPoster(caller)
		body += "&csrf=" + formToken(s.t, caller.Get("/console"))
	case strings.HasPrefix(path, "/console/"):
		via = "console"
		caller = signIn(s.t, caller, apitest.AdminKey)
		body += "&csrf=" + formToken(s.t, caller.Get("/console/keys"))
	case path == "/svix/api/v1/auth/logout":
		via, actor = "svix", "portal:"
		caller = caller.As(caller.Post(s.fill("/svix/api/v1/auth/app-portal-access/{app}"), "{}").Text("token"))
	case strings.HasPrefix(path, "/svix/"):
		via = "svix"
	case path == "/api/v1/import":
		via = "import"
	}
	path = s.fill(strings.Replace(path, "{id}", cmp.Or(c.id, "{endpoint}"), 1) + c.query)

	const newest = "/api/v1/audit?limit=5"
	before := s.operator.Get(newest).Texts("data.*.id")
	answer := caller.Do(method, path, body)
	if answer.Status >= http.StatusBadRequest {
		s.t.Fatalf("the call was refused with %d: %.3000s", answer.Status, answer.Body)
	}
	log := s.operator.Get(newest)
	var recorded []string
	for i, id := range log.Texts("data.*.id") {
		if slices.Contains(before, id) {
			break
		}
		field := func(name string) string { return log.Text(fmt.Sprintf("data.%d.%s", i, name)) }
		recorded = append(recorded, field("action"))
		if field("via") != via || !strings.HasPrefix(field("actor"), actor) {
			s.t.Errorf("%s is recorded as done by %s via %s, want %s via %s", field("action"), field("actor"), field("via"), actor, via)
		}
	}
	if got := strings.Join(recorded, ", "); got != c.action {
		s.t.Errorf("it recorded %q, want %q", got, c.action)
	}
}

func formPoster(c apitest.Client) apitest.Client {
	return c.As("").With("Content-Type", "application/x-www-form-urlencoded")
}

func formToken(t *testing.T, page *apitest.Response) string {
	t.Helper()
	match := regexp.MustCompile(`name="csrf" value="([^"]+)"`).FindStringSubmatch(page.Body)
	if match == nil {
		t.Fatalf("the page has no form: %s", page.Body)
	}
	return match[1]
}

// signIn returns a client with a session of the console.
func signIn(t *testing.T, c apitest.Client, key string) apitest.Client {
	t.Helper()
	c = formPoster(c)
	answer := c.Post("/console/sign-in", "key="+url.QueryEscape(key)+"&csrf="+formToken(t, c.Get("/console")))
	cookie, _, _ := strings.Cut(answer.Header.Get("Set-Cookie"), ";")
	return c.With("Cookie", cookie)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
