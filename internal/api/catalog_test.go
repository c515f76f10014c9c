package api_test

import (
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestCatalog(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		const (
			catalog = "/api/v1/event-types"
			entry   = catalog + "/order.paid"
		)
		c := s.Client(t)
		c.Patch(entry, `{}`).Refused(404, "not_found")
		c.Post(catalog, `{"name":"order paid"}`).Refused(422, "invalid_event_type")
		c.Post(catalog, `{"name":"order.paid","description":"Paid","example":{"total":1.10,"s":"\u0000"}}`).Want(201, "")
		c.Post(catalog, `{"name":"order.paid"}`).Refused(409, "event_type_exists")
		c.Get(catalog+"/Order.paid").Refused(404, "not_found")
		c.Patch(entry, `{"description":"Settled"}`).Want(200, `{"description":"Settled","example":{"total":1.10,"s":"\u0000"}}`)
		c.Patch(entry, `{"example":null}`).Want(200, `{"description":"Settled","example":null}`)
		c.Put(entry, `{"example":[1]}`).Want(200, "")
		c.Get(catalog).Want(200, `{"data":[{"name":"order.paid","description":"","example":[1]}]}`)
		c.Delete(entry).Want(204, "")
		c.Get(entry).Refused(404, "not_found")
	})
}
