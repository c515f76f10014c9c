package harness

import (
	"fmt"
	"net/http"
	"net/url"
)

// Endpoint is what tests read of an endpoint.
type Endpoint struct {
	ID, Secret, Status string
}

// Delivery is what tests read of a delivery.
type Delivery struct {
	ID, EventID, EndpointID, Status string
	AttemptCount                    int
}

// Tenant returns the path under which a tenant's routes are.
func Tenant(id string) string { return "/api/v1/tenants/" + id }

// CreateEndpoint adds an endpoint. Fields are more members of its JSON, such as `"profile":"svix"`.
func (c *Client) CreateEndpoint(tenant, url string, fields ...string) Endpoint {
	c.tb.Helper()
	body := fmt.Sprintf(`{"url":%q`, url)
	for _, field := range fields {
		body += "," + field
	}
	return Decode[Endpoint](c.tb, c.Do(http.MethodPost, Tenant(tenant)+"/endpoints", body+"}"))
}

// Publish returns the id of a new event whose data is the given JSON.
func (c *Client) Publish(tenant, eventType, data string) string {
	c.tb.Helper()
	response := c.Do(http.MethodPost, Tenant(tenant)+"/events", fmt.Sprintf(`{"type":%q,"data":%s}`, eventType, data))
	return Decode[struct{ ID string }](c.tb, response).ID
}

// Deliveries returns all of a tenant's deliveries that pass a filter such as "status=pending", newest first.
func (c *Client) Deliveries(tenant, filter string) (all []Delivery) {
	c.tb.Helper()
	for cursor := ""; ; {
		page := Decode[struct {
			Data       []Delivery
			NextCursor string
		}](c.tb, c.Do(http.MethodGet, Tenant(tenant)+"/deliveries?limit=250&"+filter+cursor, ""))
		all = append(all, page.Data...)
		if page.NextCursor == "" {
			return all
		}
		cursor = "&cursor=" + url.QueryEscape(page.NextCursor)
	}
}

// AwaitSettled waits until none of a tenant's deliveries is pending.
func (c *Client) AwaitSettled(tenant string) {
	c.tb.Helper()
	Eventually(c.tb, "every delivery to end", func() bool {
		response := c.Do(http.MethodGet, Tenant(tenant)+"/deliveries?status=pending&limit=1", "")
		return len(Decode[struct{ Data []Delivery }](c.tb, response).Data) == 0
	})
}
