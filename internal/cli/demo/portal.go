package demo

import (
	"context"
	"fmt"
	"net/http"
)

// furnishPortal gives the portal a catalog and a failure to explain, and returns a link to it.
func (d *demo) furnishPortal(ctx context.Context) (string, error) {
	for _, event := range events {
		if event.description == "" {
			continue
		}
		entry := fmt.Sprintf(`{"description":%q,"example":%s}`, event.description, event.data)
		if _, err := callRoot[struct{}](ctx, d.server, http.MethodPut, "/api/v1/event-types/"+event.eventType, entry); err != nil {
			return "", err
		}
	}
	// The receiver has nothing at this path.
	broken, err := call[struct{ ID string }](ctx, d.server, http.MethodPost, "/endpoints", fmt.Sprintf(
		`{"url":%q,"description":"The old warehouse, which has moved","events":["order.*"],"retry":{"schedule":[%q,"10m"]}}`, d.receiverURL+"/warehouse", retryWait))
	if err != nil {
		return "", err
	}
	if _, err := call[struct{}](ctx, d.server, http.MethodPost, "/endpoints/"+broken.ID+"/replay", `{"which":"missing"}`); err != nil {
		return "", err
	}
	link, err := call[struct{ URL string }](ctx, d.server, http.MethodPost, "/portal-links", `{"expiresIn":"24h"}`)
	return link.URL, err
}
