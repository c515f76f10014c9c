package audit_test

import (
	"net/http"
	"path"
	"regexp"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak/internal/apitest"
)

// scene is a tenant whose things are made when they are first named.
type scene struct {
	t        *testing.T
	operator apitest.Client
	db       *pgx.Conn
	things   map[string]string
}

var thingName = regexp.MustCompile(`\{\w+\}`)

// fill replaces each word in braces with the id of that thing.
func (s *scene) fill(text string) string {
	return thingName.ReplaceAllStringFunc(text, func(name string) string {
		if _, made := s.things[name]; !made {
			s.things[name] = s.create(name)
		}
		return s.things[name]
	})
}

func (s *scene) create(name string) string {
	c := s.operator
	post := func(path, body string) *apitest.Response { return c.Post(s.fill(path), s.fill(body)) }
	switch name {
	case "{tenant}":
		return c.Tenant
	case "{kind}":
		return "locker"
	case "{app}":
		s.fill("{endpoint}")
		return c.Tenant
	case "{yesterday}":
		return time.Now().Add(-24 * time.Hour).UTC().Format(time.RFC3339)
	case "{endpoint}":
		return c.Endpoint(s.fill("{url}"), `"headers":{"X-Token":"private"}`, `"description":"ask private@example.com"`).Text("id")
	case "{pull}":
		return c.Endpoint("", `"kind":"pull"`).Text("id")
	case "{polled}":
		s.fill("{pull}{event}")
		return c.Get(s.fill("T/endpoints/{pull}/poll")).Text("data.0.deliveryId")
	case "{paused}":
		return post("T/endpoints/{endpoint}/pause", "").Text("id")
	case "{overlap}":
		return post("T/endpoints/{endpoint}/rotate-secret", `{"overlap":"1h"}`).Text("secret")
	case "{event}", "{msg}":
		s.fill("{endpoint}")
		return post("T/events", `{"id":"one","type":"a","data":{"card":"private"},"tags":["private:7"]}`).Text("id")
	case "{delivery}":
		return c.Await(c.Delivery(s.fill("{event}")), `{"status":"succeeded"}`).Text("id")
	case "{attempt}":
		s.fill("{delivery}")
		return c.Get(s.fill("/svix/api/v1/app/{app}/attempt/msg/{event}")).Text("data.0.id")
	case "{replay}":
		s.fill("{delivery}{paused}") // so it is still sending when it is stopped
		return post("T/endpoints/{endpoint}/replay", `{"which":"all"}`).Text("id")
	case "{name}":
		const schemas = `{"1":{"examples":[{"card":"private"}]}}`
		return post("/svix/api/v1/event-type", `{"name":"of.{tenant}","description":"a","schemas":`+schemas+`}`).Text("name")
	case "{key}":
		return post("/api/v1/api-keys", `{"permissions":["support"]}`).Text("id")
	case "{link}", "{token}":
		link := post("T/portal-links", `{"user":"private@example.com"}`).Want(http.StatusCreated, "")
		s.things["{link}"] = link.Text("id")
		s.things["{token}"] = path.Base(link.Text("url"))
		return s.things[name]
	case "{contact}":
		return post("T/contacts", `{"email":"private@example.com"}`).Text("id")
	case "{mailToken}":
		return s.sql(`UPDATE ulak.contacts SET confirmed_at = 0 WHERE id = $1 RETURNING token`, s.fill("{contact}"))
	case "{row}":
		s.sql(`SELECT ulak.publish($1, 'not a type', '"private"', 'one', tags => ARRAY['private:7'])::text`, c.Tenant)
		return c.Await("/api/v1/outbox/set-aside?tenantId="+c.Tenant, `{"data":[{}]}`).Text("data.0.id")
	}
	s.t.Fatalf("a scene cannot make %s", name)
	return ""
}

func (s *scene) sql(statement, argument string) (result string) {
	check(s.t, s.db.QueryRow(s.t.Context(), statement, argument).Scan(&result))
	return result
}
