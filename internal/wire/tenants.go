package wire

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Tenant is one customer of the application.
type Tenant struct {
	ID        string           `json:"id"`
	Name      string           `json:"name"`
	Limits    TenantLimits     `json:"limits"`
	Metadata  webhook.Metadata `json:"metadata"`
	CreatedAt time.Time        `json:"createdAt"`

	ExternalID string `json:"externalId,omitzero" doc:"For a role's trust policy. Ulak makes it when the tenant first needs one."`
}

// TenantLimits are a tenant's own limits.
type TenantLimits struct {
	Endpoints   *int `json:"endpoints" required:"false" doc:"The most endpoints that the tenant can have; null for the deployment's limit."`
	PublishRate *int `json:"publishRate" required:"false" doc:"The events per second that each node accepts for the tenant; null for the deployment's limit."`
}

// TenantInput sets a tenant's name and limits.
type TenantInput struct {
	Name     string                  `json:"name,omitzero"`
	Limits   TenantLimits            `json:"limits,omitzero"`
	Metadata Patch[webhook.Metadata] `json:"metadata,omitzero" doc:"Your own notes, which the tenant can read. Left out, they stay."`
}

// TenantPatch is a merge patch of a tenant.
type TenantPatch struct {
	Name     Patch[string]             `json:"name,omitzero"`
	Limits   Patch[TenantLimitsPatch]  `json:"limits,omitzero"`
	Metadata Patch[map[string]*string] `json:"metadata,omitzero" doc:"A null value removes a name."`
}

// TenantLimitsPatch is a merge patch of a tenant's limits, in which null is the deployment's limit.
type TenantLimitsPatch struct {
	Endpoints   Patch[int] `json:"endpoints,omitzero"`
	PublishRate Patch[int] `json:"publishRate,omitzero"`
}
