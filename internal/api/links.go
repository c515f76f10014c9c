package api

import (
	"context"
	"net/http"
	"time"

	"github.com/ulak-webhooks/ulak/internal/jsonhttp"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type portalLinkInput struct {
	ExpiresIn *webhook.Duration `json:"expiresIn,omitzero" doc:"How long the link works: 1h unless set, and at most 7d."`
	ReadOnly  bool              `json:"readOnly,omitzero"`
}

type portalLink struct {
	URL       string    `json:"url" doc:"Whoever has it is let in, so treat it as a secret."`
	ExpiresAt time.Time `json:"expiresAt"`
	ReadOnly  bool      `json:"readOnly"`
}

func (s *server) addPortalLinkRoutes() {
	add(s, operation{id: "createPortalLink", method: http.MethodPost, path: tenantRoot + "/portal-links", tag: "Portal", summary: "Make a link to a tenant's portal", status: http.StatusCreated, bodyOptional: true},
		asManager, func(ctx context.Context, m service.Manager, r *request, in *portalLinkInput) (portalLink, error) {
			life := service.DefaultLinkLife
			if in.ExpiresIn != nil {
				life = time.Duration(*in.ExpiresIn)
			}
			link, token, err := m.CreatePortalLink(ctx, life, in.ReadOnly)
			return portalLink{URL: jsonhttp.PublicURL(s.PublicURL, r.Request) + webhook.PortalPath(token), ExpiresAt: link.ExpiresAt, ReadOnly: link.ReadOnly}, err
		})
}
