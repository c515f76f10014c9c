package webhook

import "time"

// Tenant is one customer of the application.
type Tenant struct {
	ID           string
	Name         string
	MaxEndpoints *int   // nil means the deployment's limit
	PublishRate  *int   // events per second; nil means the deployment's limit
	ThrottleRate int    // the rate limit of each push endpoint that has none of its own
	UID          string // an alias, which can change; unique among tenants' ids and aliases
	Metadata     Metadata
	CreatedAt    time.Time
	UpdatedAt    time.Time // zero if it was never changed

	// ExternalID proves to a third party which tenant the node acts for. Ulak makes it when the tenant first needs one.
	ExternalID string
}

// EventType is an entry of the catalog. Publishing needs none.
type EventType struct {
	Name        string
	Description string
	Example     []byte // JSON, or nil
	Schema      []byte // a JSON Schema of the data, or nil
	Enforce     bool   // data that does not fit Schema is refused
	Deprecated  bool
	Tags        map[string]string // JSON Pointers by name: each event gets the tag NAME:VALUE
	CreatedAt   time.Time
	UpdatedAt   time.Time

	Archived       bool // kept for the record; use cases that check it take no new event or subscription of the type
	FeatureFlag    string
	GroupName      string
	SchemaVersions []byte // a JSON object of schemas by version, of which Schema is the latest; or nil
}
