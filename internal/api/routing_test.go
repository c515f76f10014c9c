package api_test

import (
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

func TestWrongPathsAreExplained(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c := s.Client(t)
		c.Publish("a")
		for _, path := range []string{"/api/v2/tenants", "T/events/", "/api/v1/tenants//events", "T/../other/events"} {
			c.Get(path).Refused(404, "route_not_found")
		}
		equal(t, "Allow", c.Put("T/endpoints", "").Refused(405, "method_not_allowed").Header.Get("Allow"), "GET, POST")
		for _, tenant := range []string{"a%20b", "a%2Fb", "%00", strings.Repeat("a", 129)} {
			c.Get("/api/v1/tenants/"+tenant+"/events").Refused(422, "invalid_tenant_id")
		}
		c.Get("/api/v1/tenants/Acme.eu_1:shop%40x-y/events").Want(200, `{"data":[]}`)
		for _, route := range s.Routes(t) {
			path := strings.Replace(route.Path, "{tenant}", c.Tenant, 1)
			for _, id := range []string{"none", "%00", "%ff", "00000000-0000-0000-0000-000000000000"} {
				if strings.Contains(path, "{id}") {
					c.With("Ulak-Tenant", c.Tenant).Do(route.Method, strings.Replace(path, "{id}", id, 1), calls[route.ID].body).Refused(404, "not_found")
				}
			}
		}
	})
}

func TestHealthNeedsNoTokenAndFollowsTheStore(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		c := s.Client(t)
		anyone := c.With("Authorization", "")
		anyone.Get("/api/v1/openapi.json").Want(200, `{"openapi":"3.1.0"}`)
		anyone.Get("/readyz").Want(200, "")
		if err := s.Ulak.Close(); err != nil {
			t.Fatal(err)
		}
		anyone.Get("/healthz").Want(200, "")
		anyone.Get("/readyz").Refused(503, "store_unavailable")
		equal(t, "Retry-After", c.Post("T/events", `{"type":"a","data":1}`).Refused(503, "store_unavailable").Header.Get("Retry-After"), "1")
		for _, path := range []string{"T/events", "T/events/a", "T/endpoints", "T/deliveries", "/api/v1/api-keys"} {
			c.Get(path).Refused(503, "store_unavailable")
		}
	})
}
