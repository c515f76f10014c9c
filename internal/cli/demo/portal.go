package demo

import (
	"context"

	"github.com/ulak-webhooks/ulak/client"
)

// furnishPortal gives the portal a catalog and a failure to explain, and returns a link to it.
func (d *demo) furnishPortal(ctx context.Context) (string, error) {
	for _, event := range events {
		if event.description == "" {
			continue
		}
		entry := client.EventTypeInput{Description: client.Some(event.description), Example: []byte(event.data)}
		if _, err := d.api.PutEventType(ctx, event.eventType, entry); err != nil {
			return "", err
		}
	}
	// The receiver has nothing at this path.
	broken, err := d.tenant.CreateEndpoint(ctx, client.NewEndpointInput{
		URL: d.receiverURL + "/warehouse", Description: new("The old warehouse, which has moved"), Events: []string{"order.*"},
		Retry: retrying(retryWait, "10m"),
	})
	if err != nil {
		return "", err
	}
	missed := client.TenantReplayInput{Which: client.ReplayScopeMissing, EndpointIDs: []string{broken.ID}}
	if _, err := d.tenant.CreateReplay(ctx, missed); err != nil {
		return "", err
	}
	link, err := d.tenant.CreatePortalLink(ctx, client.PortalLinkInput{ExpiresIn: new("24h")})
	return link.URL, err
}
