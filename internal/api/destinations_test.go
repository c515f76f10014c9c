package api_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const (
	lockerPermissions = "T/destination-kinds/locker/permissions"
	aLocker           = `{"id":"l","kind":"locker","config":{"hosts":"a"},"credentials":{"pin":"hunter2"}}`
)

func withLocker() ulak.Config { return ulak.Config{Destinations: []destination.Kind{apitest.Locker{}}} }

func externalIDOf(c apitest.Client) string {
	return c.Post(lockerPermissions, "").Want(200, "").Text("externalId")
}

func TestKindsDescribeThemselves(t *testing.T) {
	t.Parallel()
	none := apitest.Serve(t, ulak.Config{}).Client(t)
	none.Get("/api/v1/destination-kinds").Want(200, `{"data":[]}`)
	none.Post("T/endpoints", aLocker).Refused(422, "invalid_value", "--destination")
	none.Post(lockerPermissions, "").Refused(422, "invalid_value", "--destination")

	c := apitest.Serve(t, withLocker()).Client(t)
	c.Get("/api/v1/destination-kinds").Want(200, `{"data":[{"kind":"locker","title":"Parcel locker",
		"config":[{"name":"hosts","required":true,"address":true},{"name":"box"},{"choices":["true","false"]}],
		"credentials":[{"name":"user","plain":true},{"name":"pin","plain":false},{"name":"role"}]}]}`)
	c.Post(lockerPermissions, `{"config":{"box":7}}`).Want(200, `{"permissions":[{"text":"open <7> for `+externalIDOf(c)+`"}]}`)
	c.Post(lockerPermissions, `{"config":{"bxo":"7"}}`).Refused(422, "unknown_field", "hosts, box")
	c.Post("T/destination-kinds/push/permissions", "").Refused(422, "invalid_value", "needs no permissions")
}

func TestSettingsAreTakenAsTheTextThatTheyMean(t *testing.T) {
	t.Parallel()
	c := apitest.Serve(t, withLocker()).Client(t)
	c.Post("T/endpoints", `{"id":"l","kind":" Locker","config":{"hosts":["a:1","b:2"],"box":12345678901234567890,"cooled":true},
		"credentials":{"PIN":98765}}`).
		Want(201, `{"config":{"hosts":"a:1,b:2","box":"12345678901234567890","cooled":"true"},"credentialNames":["pin"]}`)
	const path = "T/endpoints/l"
	c.Patch(path, `{"config":{"Cooled":" FALSE\r\n","box":null}}`).Want(200, `{"config":{"cooled":"false"}}`)
	c.Patch(path, `{"config":{"cooled":"yes"}}`).Refused(422, "invalid_value", "config.cooled must be one of true, false")
	c.Patch(path, `{"config":{"box":"a","BOX":"b"}}`).Refused(422, "invalid_value", "config.box is given twice")
	c.Patch(path, `{"config":{"box":{"a":1}}}`).Refused(422, "invalid_value", "config.box")
	c.Patch(path, `{"config":{"hosts":[["a"]]}}`).Refused(422, "invalid_value", "config.hosts")
	c.Post("/api/v1/import", `{"records":[{"record":"endpoint","tenantId":"`+c.Tenant+`","id":"l","kind":"locker",
		"config":{"hosts":["a:1","b:2"],"cooled":false},"credentials":{"pin":98765}}]}`).Want(200, `{"results":[{"outcome":"unchanged"}]}`)

	c.Patch(path, `{"config":{"box":"left"},"credentials":{"user":"mustafa","pin":"hunter2"}}`).Want(200, "")
	log := c.Get("T/audit?limit=1").Want(200, `{"data":[{"changes":[{"field":"config.box","new":"left"},{"field":"credentials"}]}]}`)
	if all := log.Body + c.Get("T/audit").Body; strings.Contains(all, "hunter2") || strings.Contains(all, "mustafa") {
		t.Errorf("the audit log has credentials: %s", all)
	}
}

func TestATenantHasOneExternalID(t *testing.T) {
	apitest.OnEachStore(t, withLocker(), func(t *testing.T, s *apitest.Server) {
		c := s.Client(t)
		var (
			asking sync.WaitGroup
			given  [4]string
		)
		for i := range given { // before the tenant exists
			asking.Go(func() { given[i] = c.Post(lockerPermissions, "").Text("externalId") })
		}
		asking.Wait()
		id := externalIDOf(c)
		equal(t, "the ids given at once", given, [4]string{id, id, id, id})

		c.Post("T/endpoints", aLocker).Want(201, "")
		c.Put("T", `{"externalId":"mine"}`).Refused(422, "unknown_field")
		c.Put("T", `{"name":"Acme"}`).Want(200, `{"externalId":"`+id+`"}`)
		c.Post("/api/v1/rekey", `{}`).Want(200, "")
		receipt := `{"response":"a  :HUNTER2: ` + id + `"}`
		c.Post("T/endpoints/l/test", "").Want(200, receipt)
		c.Await(c.Delivery(c.Publish("a")), `{"attempts":[`+receipt+`]}`)

		c.Delete("T").Want(204, "")
		c.Post("T/endpoints", aLocker).Want(201, "") // without asking first
		again := c.Get("T").Text("externalId")
		if len(id) < 32 || again == id || again != externalIDOf(c) || externalIDOf(s.Client(t)) == again {
			t.Errorf("the tenant had %q, and has %q after it was made again", id, again)
		}
	})
}

func TestAnImportKeepsTheExternalID(t *testing.T) {
	apitest.OnEachStore(t, withLocker(), func(t *testing.T, s *apitest.Server) {
		c := s.Client(t)
		id := externalIDOf(c)
		c.Get("/api/v1/export/tenants?tenantId="+c.Tenant).Want(200, `{"data":[{"externalId":"`+id+`"}]}`)
		imports := func(options, tenantID, externalID, result string) {
			t.Helper()
			c.Post("/api/v1/import", `{`+options+`"records":[{"record":"tenant","id":"`+tenantID+`","externalId":"`+externalID+`"}]}`).
				Want(200, `{"results":[`+result+`]}`)
		}
		imports("", c.Tenant, id, `{"outcome":"unchanged"}`)
		imports("", "copy", id, `{"outcome":"refused","field":"externalId"}`)
		imports("", "copy", "chosen", `{"outcome":"refused","field":"externalId"}`)
		c.Delete("T").Want(204, "")
		imports("", c.Tenant, id, `{"outcome":"created"}`)
		equal(t, "the imported id", externalIDOf(c), id)

		c.Delete("T").Want(204, "")
		c.Post("T/endpoints", aLocker).Want(201, "")
		c.Await(c.Delivery(c.Publish("a")), `{"status":"succeeded"}`)
		imports("", c.Tenant, id, `{"outcome":"differs"}`)
		imports(`"update":true,`, c.Tenant, id, `{"outcome":"updated"}`)
		c.Await(c.Delivery(c.Publish("a")), `{"attempts":[{"response":"a  :HUNTER2: `+id+`"}]}`)
	})
}
