package api_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const (
	read     = "webhooks:read"
	poll     = "webhooks:poll"
	manage   = "webhooks:manage"
	publish  = "events:publish"
	erase    = "events:erase"
	operator = "operator"
)

// call is what a route needs, and a call of it that succeeds.
type call struct {
	needs  string
	body   string // {tenant} stands for the tenant's id
	query  string
	shared bool // every tenant may see the same
	pull   bool // its endpoint must be a pull endpoint
	status int  // unless it is the documented one of success
}

// calls has a row for each operation of the OpenAPI document. Path parameters come from populate.
var calls = map[string]call{
	"listTenants":  {needs: operator},
	"getTenant":    {needs: read},
	"putTenant":    {needs: operator, body: `{"name":"Acme","limits":{"endpoints":5}}`},
	"updateTenant": {needs: operator, body: `{"metadata":{"a":null}}`},
	"deleteTenant": {needs: operator},

	"listAllEndpoints": {needs: operator},
	"listEndpoints":    {needs: read},
	"createEndpoint":   {needs: manage, body: `{"url":"` + unreached + `"}`},
	"getEndpoint":      {needs: read},
	"updateEndpoint":   {needs: manage, body: `{"description":"new","rateLimit":null}`},
	"deleteEndpoint":   {needs: manage},
	"pauseEndpoint":    {needs: manage},
	"disableEndpoint":  {needs: manage},
	"resumeEndpoint":   {needs: manage},
	"rotateSecret":     {needs: manage, body: `{"overlap":"1h"}`},
	"endOverlap":       {needs: manage},
	"tryFilter":        {needs: read, body: `{"filter":"data.a > 1"}`},
	"exportCatalog":    {needs: read, shared: true},
	"testEndpoint":     {needs: manage, body: `{}`},

	"tryTransformation": {needs: manage, body: `{"code":"function handler(w) { return w }"}`},

	"listDestinationKinds":      {needs: read, shared: true},
	"getDestinationPermissions": {needs: manage, body: `{"config":{"box":"a"}}`},

	"pollEndpoint":          {needs: poll, pull: true},
	"acknowledgeDeliveries": {needs: poll, pull: true, body: `{"deliveryIds":[]}`},

	"createSubscription": {needs: manage, body: `{"url":"` + unreached + `","events":["order.*"]}`},
	"listSubscriptions":  {needs: read},
	"deleteSubscription": {needs: manage},

	"publishEvent":  {needs: publish, body: `{"type":"a","data":[1],"occurredAt":"2026-01-31T12:00:00Z"}`},
	"publishBatch":  {needs: publish, body: `{"events":[{"tenantId":"{tenant}","type":"a","data":null}]}`},
	"listAllEvents": {needs: operator, query: "?limit=1"},
	"listEvents":    {needs: read},
	"getEvent":      {needs: read},
	"eraseEvent":    {needs: erase},
	"eraseEvents":   {needs: erase, query: "?tag=a"},

	"listAllDeliveries": {needs: operator, query: "?limit=1"},
	"listDeliveries":    {needs: read},
	"getDelivery":       {needs: read},
	"retryDelivery":     {needs: manage},
	"startReplay":       {needs: manage, body: `{"which":"all"}`},
	"getReplay":         {needs: read},
	"cancelReplay":      {needs: manage},

	"createReplay":              {needs: manage, body: `{"types":["a.*"]}`},
	"listReplays":               {needs: read},
	"createReplayAcrossTenants": {needs: operator, body: `{"tenantId":"{tenant}","host":"h.example"}`},
	"listAllReplays":            {needs: operator},
	"getAnyReplay":              {needs: operator},
	"cancelAnyReplay":           {needs: operator},

	"listContacts":   {needs: read},
	"addContact":     {needs: manage, body: `{"email":"ops@example.com"}`},
	"deleteContact":  {needs: manage},
	"exportContacts": {needs: operator},

	"createPortalLink":  {needs: manage, body: `{}`},
	"revokePortalLink":  {needs: manage},
	"revokePortalLinks": {needs: manage, query: "?user=a"},

	"getEndpointStatistics": {needs: read, query: "?window=7d"},
	"listEndpointSummaries": {needs: read},
	"getBacklog":            {needs: operator},
	"listAllAuditRecords":   {needs: operator, query: "?limit=1"},
	"listAuditRecords":      {needs: read},
	"listIncidents":         {needs: operator},
	"listFailingEndpoints":  {needs: operator},

	"listEventTypes":  {needs: read, shared: true},
	"getEventType":    {needs: read, shared: true},
	"createEventType": {needs: operator, body: `{"name":"new.type","example":{"a":1}}`},
	"putEventType":    {needs: operator, body: `{"description":"new"}`},
	"updateEventType": {needs: operator, body: `{"example":null}`},
	"deleteEventType": {needs: operator},

	"importRecords":    {needs: operator, body: `{"records":[{"record":"tenant","id":"imported"}]}`},
	"exportTenants":    {needs: operator},
	"exportEndpoints":  {needs: operator, query: "?secrets=true"},
	"exportEventTypes": {needs: operator},

	"listAPIKeys":  {needs: operator},
	"createAPIKey": {needs: operator, body: `{"permissions":["events:publish"]}`},
	"getAPIKey":    {needs: operator},
	"revokeAPIKey": {needs: operator},
	"rekey":        {needs: operator, body: `{}`},

	"listSetAsideRows":   {needs: operator},
	"getSetAsideRow":     {needs: operator, status: 404},
	"listSetAsideEvents": {needs: read},
	"retrySetAsideRow":   {needs: operator, status: 404},
	"deleteSetAsideRow":  {needs: operator, status: 404},
}

// populate makes the thing that follows a collection's name in a path, and returns its id.
func populate(t *testing.T, c apitest.Client, collection string) string {
	endpoint := func() *apitest.Response { return c.Endpoint(apitest.NewReceiver(t).URL) }
	switch collection {
	case "endpoints", "subscriptions":
		return endpoint().Text("id")
	case "events":
		return c.Publish("a")
	case "deliveries":
		endpoint()
		return c.Get(c.Delivery(c.Publish("a"))).Text("id")
	case "replays":
		return c.Post(pathOf(endpoint())+"/replay", "").Text("id")
	case "event-types":
		return c.Put("/api/v1/event-types/"+c.Tenant, "").Text("name")
	case "contacts":
		return c.Post("T/contacts", `{"email":"ops@example.com"}`).Text("id")
	case "portal-links":
		return c.Post("T/portal-links", "").Text("id")
	case "api-keys":
		return c.Post("/api/v1/api-keys", `{"permissions":["events:publish"]}`).Text("id")
	case "set-aside":
		return "0190a1b2-c3d4-7000-8000-000000000000"
	}
	t.Fatalf("add %q to populate", collection)
	return ""
}

// without returns every permission that does not grant the one given.
func without(needed string) []string {
	return slices.DeleteFunc([]string{read, poll, manage, publish, erase}, func(held string) bool {
		return held == needed || held == manage && (needed == read || needed == poll)
	})
}

var thingInPath = regexp.MustCompile(`([\w-]+)/\{\w+\}`)

func TestEveryRouteChecksItsCaller(t *testing.T) {
	config := ulak.Config{
		Transformations: "tenants",
		JWT:             ulak.JWTConfig{Secret: jwtSecret},
		PublicURL:       "https://hooks.example",
		Destinations:    withLocker().Destinations,
		Mail:            ulak.MailConfig{Sender: &apitest.Mailbox{}},
	}
	apitest.OnEachStore(t, config, func(t *testing.T, s *apitest.Server) {
		other := s.Client(t)
		other.Put("T", "").Want(200, "")
		otherKey := other.Key(without(operator)...)
		routes := s.Routes(t)
		if len(routes) < 40 {
			t.Fatalf("the document has only %d routes", len(routes))
		}
		for _, route := range routes {
			t.Run(route.ID, func(t *testing.T) {
				row, listed := calls[route.ID]
				if !listed {
					t.Fatalf("%s %s has no row in calls", route.Method, route.Path)
				}
				walk(t, s.Client(t), route, row, other.Tenant, otherKey)
			})
		}
	})
}

func walk(t *testing.T, c apitest.Client, route apitest.Route, row call, otherTenant, otherKey string) {
	equal(t, "the documented permission", route.Permission, row.needs)
	if err := route.CheckRequest(row.body); err != nil {
		t.Fatal(err)
	}
	tooWeak, namesThing := c.Key(without(row.needs)...), false
	c.Put("T", "").Want(200, "")
	path := thingInPath.ReplaceAllStringFunc(route.Path, func(step string) string {
		collection, _, _ := strings.Cut(step, "/")
		if collection == "tenants" {
			return step
		}
		if collection == "destination-kinds" { // every tenant has them
			return collection + "/locker"
		}
		namesThing = true
		if row.pull {
			return collection + "/" + c.Endpoint("", pulled).Text("id")
		}
		return collection + "/" + populate(t, c, collection)
	})
	send := func(token, tenant string) *apitest.Response {
		fill := strings.NewReplacer("{tenant}", tenant).Replace
		return c.As(token).With("Ulak-Tenant", tenant).Do(route.Method, fill(path+row.query), fill(row.body))
	}

	equal(t, "WWW-Authenticate", send("", c.Tenant).Refused(401, "missing_token").Header.Get("WWW-Authenticate"), "Bearer")
	for _, bad := range []string{"nonsense", apitest.AdminKey + "x", tooWeak + "x", signJWT(t, "not-"+jwtSecret, c.Tenant, manage)} {
		send(bad, c.Tenant).Refused(401, "invalid_token")
	}
	send(tooWeak, c.Tenant).Refused(403, "permission_denied", row.needs)

	strangers := []string{otherKey}
	if jwt := signJWT(t, jwtSecret, otherTenant, manage, publish, erase, operator); strings.HasPrefix(row.needs, "webhooks:") {
		strangers = append(strangers, jwt)
	} else {
		send(jwt, otherTenant).Refused(403, "permission_denied")
	}
	for _, stranger := range strangers {
		switch {
		case row.needs == operator:
			send(stranger, c.Tenant).Refused(403, "permission_denied")
		case row.shared:
			send(stranger, otherTenant).Want(route.Status, "")
		default:
			send(stranger, c.Tenant).Refused(404, "not_found")
			if namesThing { // by its id, under the stranger's own tenant
				send(stranger, otherTenant).Refused(404, "not_found")
			}
		}
	}

	enough := apitest.AdminKey
	if row.needs != operator {
		enough = c.Key(row.needs)
	}
	// Nor may any route ignore a typing error.
	c.As(enough).Do(route.Method, strings.ReplaceAll(path, "{tenant}", c.Tenant), `{"tpyo":1}`).Refused(422, "unknown_field", "tpyo")
	c.As(enough).Do(route.Method, strings.ReplaceAll(path, "{tenant}", c.Tenant)+"?tpyo=1", row.body).Refused(422, "unknown_parameter", "tpyo")
	if row.status == 0 {
		row.status = route.Status
	}
	send(enough, c.Tenant).Want(row.status, "")
}

func TestOnlyTheOperatorSetsAnEndpointsPolicy(t *testing.T) {
	t.Parallel()
	c := apitest.Serve(t, ulak.Config{}).Client(t)
	path, tenant := pathOf(c.Endpoint(unreached)), c.As(c.Key(manage))
	for field, value := range map[string]string{"profile": `"svix"`, "timeout": `"1s"`, "concurrency": `1`, "retry": `null`} {
		tenant.Patch(path, fmt.Sprintf(`{%q:%s}`, field, value)).Refused(403, "permission_denied", field)
		tenant.Post("T/endpoints", fmt.Sprintf(`{"url":%q,%q:%s}`, unreached, field, value)).Refused(403, "permission_denied", field)
	}
	tenant.Post("T/endpoints", `{"url":"`+unreached+`","id":"mine"}`).Refused(403, "permission_denied", "id")
	c.Get("T/endpoints").Want(200, `{"data":[{"profile":"standard","timeout":null,"concurrency":null}]}`)
}
