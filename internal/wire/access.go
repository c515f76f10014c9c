package wire

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// APIKey is a key to the API.
type APIKey struct {
	ID          string               `json:"id"`
	Name        string               `json:"name"`
	Key         string               `json:"key,omitzero" doc:"The bearer token. Only in the answer that creates the key."`
	Prefix      string               `json:"prefix" doc:"The start of the token."`
	Permissions []webhook.Permission `json:"permissions" nullable:"false"`
	TenantID    *string              `json:"tenantId"`
	EndpointID  *string              `json:"endpointId"`
	CreatedAt   time.Time            `json:"createdAt"`
	ExpiresAt   *time.Time           `json:"expiresAt"`
	LastUsedAt  *time.Time           `json:"lastUsedAt" doc:"When the token was last accepted. A use on another node shows within a minute."`
}

// CreatedAPIKey is a new API key with its token.
type CreatedAPIKey struct {
	APIKey
	Key string `json:"key" doc:"The bearer token. It is not shown again."`
}

// APIKeyInput is a key to make.
type APIKeyInput struct {
	Name        string   `json:"name,omitzero"`
	Permissions []string `json:"permissions" nullable:"false" enum:"webhooks:read,webhooks:poll,webhooks:manage,events:publish,events:erase,support,operator"`
	TenantID    *string  `json:"tenantId,omitzero" doc:"Binds the key to one tenant."`
	EndpointID  *string  `json:"endpointId,omitzero" doc:"Binds a key that has only webhooks:poll to one of that tenant's pull endpoints."`
	ExpiresAt   *Instant `json:"expiresAt,omitzero" format:"date-time" doc:"When the key stops working, with its links and sessions."`
}

// PortalLinkInput is a portal link to make.
type PortalLinkInput struct {
	ExpiresIn    *webhook.Duration `json:"expiresIn,omitzero" doc:"How long the link works: 1h unless set, and at most 7d."`
	ReadOnly     bool              `json:"readOnly,omitzero" doc:"The permission support can make such a link too."`
	User         string            `json:"user,omitzero" doc:"Who the link is for, for the audit log. Unless set, the sub of the caller's JWT."`
	ReturnURL    string            `json:"returnUrl,omitzero" doc:"Where the link leads once it has ended: a URL, or a path."`
	FeatureFlags []string          `json:"featureFlags,omitzero" doc:"An event type with a feature flag is shown only if the flag is here."`
}

// PortalLink lets whoever has it into a tenant's portal.
type PortalLink struct {
	ID           string    `json:"id"`
	URL          string    `json:"url" doc:"Whoever has it is let in, so treat it as a secret."`
	ExpiresAt    time.Time `json:"expiresAt" doc:"Never later than the expiry of the JWT or the API key that made the link."`
	ReadOnly     bool      `json:"readOnly"`
	User         *string   `json:"user"`
	ReturnURL    *string   `json:"returnUrl"`
	FeatureFlags []string  `json:"featureFlags" nullable:"false"`
}

// RekeyForm asks for every secret to be sealed anew.
type RekeyForm struct {
	Key *string `json:"key,omitzero" doc:"On SQLite only: the new key, which must already be in the encryption-key of the next start. Without it, a generated key is replaced, and otherwise the first encryption-key is used."`
}

// Rekeying is the answer to that.
type Rekeying struct {
	KeyID     string `json:"keyId"`
	Resealed  int    `json:"resealed" doc:"Endpoints whose secrets were sealed anew."`
	Generated bool   `json:"generated" doc:"The key was generated, and has replaced the old one in the data folder."`
}
