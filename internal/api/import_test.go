package api_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestImport(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c := s.Client(t)
		const secret = `"secret":"whsec_c2VjcmV0LW9mLXRoZS1pbXBvcnQ="`
		endpoint := func(id, fields string) string {
			return fmt.Sprintf(`{"record":"endpoint","tenantId":%q,"id":%q,"url":%q,%s}`, c.Tenant, id, unreached, fields)
		}
		send := func(options, want string, records ...string) *apitest.Response {
			t.Helper()
			answer := c.Post("/api/v1/import", `{`+options+`"records":[`+strings.Join(records, ",")+`]}`).Want(200, "")
			equal(t, "the outcomes", strings.Join(answer.Texts("results.*.outcome"), " "), want)
			return answer
		}
		good := []string{
			endpoint("a", secret+`,"uid":"main","status":"Paused","statusReason":"failing","createdAt":"2020-01-02T03:04:05.123456789Z"`),
			fmt.Sprintf(`{"record":"tenant","id":%q,"name":"Acme","maxEndpoints":1,"createdAt":"2019-01-01T00:00:00Z"}`, c.Tenant),
			endpoint("b", secret),
			`{"record":"eventType","name":"order.paid","example":{"a": 1},"createdAt":"2018-01-01T00:00:00Z"}`,
		}
		send(`"dryRun":true,`, "created updated created created", good...)
		c.Get("T").Refused(404, "not_found")
		c.Get("/api/v1/event-types/order.paid").Refused(404, "not_found")

		send("", "created updated created created", good...)
		c.Get("T").Want(200, `{"name":"Acme","createdAt":"2019-01-01T00:00:00Z"}`)
		c.Get("/api/v1/event-types/order.paid").Want(200, `{"createdAt":"2018-01-01T00:00:00Z"}`)
		before := c.Get("T/endpoints/a").Want(200, `{"status":"paused","statusReason":"failing","createdAt":"2020-01-02T03:04:05.123456Z"}`)
		c.Post("T/events", `{"type":"x","data":1}`).Want(202, `{"deliveryCount":2}`)

		send(`"count":["`+c.Tenant+`"],`, "unchanged unchanged unchanged unchanged", good...).Want(200, `{"usage":[{"endpoints":2,"limit":1}]}`)
		equal(t, "updatedAt after a rerun", c.Get("T/endpoints/a").Text("updatedAt"), before.Text("updatedAt"))

		// An old file does not undo a rotation unless it is told to.
		rotated := c.Post("T/endpoints/b/rotate-secret", "").Text("secret")
		secrets := func(query string) string {
			return strings.Join(c.Get("/api/v1/export/endpoints?limit=1&tenantId="+c.Tenant+query).Want(200, "").Texts("data.*.secret"), "")
		}
		send("", "differs", good[2])
		equal(t, "the secret", secrets("&secrets=true"), rotated)
		equal(t, "the secret that was not asked for", strings.Contains(secrets(""), "whsec_"), false)
		send(`"update":true,`, "updated", good[2])
		equal(t, "the secret after an update", `"secret":"`+secrets("&secrets=true")+`"`, secret)

		for record, code := range map[string]string{
			endpoint("c", `"ordered":true`):                                             "invalid_secret",
			endpoint("c", secret+`,"uid":"main"`):                                       "alias_taken",
			endpoint("c", secret+`,"uid":"b"`):                                          "alias_taken",
			endpoint("c", secret+`,"evnts":["a"]`):                                      "unknown_field",
			endpoint("c", secret+`,"status":"on"`):                                      "invalid_value",
			endpoint("c", secret+`,"createdAt":"1960-01-01T00:00:00Z"`):                 "invalid_time",
			endpoint("c", secret+`,"previousSecrets":[{`+secret+`}]`):                   "invalid_time",
			endpoint("c d", secret):                                                     "invalid_id",
			`{"record":"eventType","name":"strict","enforce":true}`:                     "schema_required",
			`{"record":"tenant","id":"other","uid":"` + c.Tenant + `"}`:                 "alias_taken",
			`{"record":"eventType","name":"v","schema":{},"schemaVersions":["a list"]}`: "invalid_value",
			`7`: "invalid_value",
		} {
			for _, options := range []string{`"dryRun":true,`, ""} {
				equal(t, record, send(options, "refused unchanged", record, good[0]).Texts("results.*.code")[0], code)
			}
		}
		send(`"newSecrets":true,`, "created", endpoint("c", `"ordered":true`))
		c.Post("/api/v1/import", `{"records":[`+strings.Repeat("1,", 500)+`1]}`).Refused(413, "batch_too_large", "500")
	})
}

func TestAnExportImportsAfterAChangeOfProfileDuringAnOverlap(t *testing.T) {
	t.Parallel()
	const secret = `"secret":"whsec_c2VjcmV0LW9mLXRoZS1pbXBvcnQ="`
	c := apitest.Serve(t, ulak.Config{}).Client(t)
	for _, move := range []struct{ from, rotation, to string }{
		{`"profile":"hummytummy"`, secret, `{"profile":"standard"}`},
		{`"profile":"simple","alsoSignWith":"hummytummy"`, secret + `,"also":true`, `{"alsoSignWith":"standard"}`},
	} {
		endpoint := pathOf(c.Endpoint(unreached, move.from))
		c.Post(endpoint+"/rotate-secret", "{"+move.rotation+"}").Want(200, `{}`)
		c.Patch(endpoint, move.to).Want(200, `{}`)
	}
	var exported struct{ Data json.RawMessage }
	if err := json.Unmarshal([]byte(c.Get("/api/v1/export/endpoints?secrets=true").Body), &exported); err != nil {
		t.Fatal(err)
	}
	apitest.Serve(t, ulak.Config{}).Client(t).Post("/api/v1/import", `{"records":`+string(exported.Data)+`}`).
		Want(200, `{"results":[{"outcome":"created"},{"outcome":"created"}]}`)
}
