package webhook

import "time"

// Tenant is one customer of the application.
type Tenant struct {
	ID           string
	Name         string
	MaxEndpoints *int // nil means the deployment's limit
	CreatedAt    time.Time
}

// EventType is an entry of the catalog. Publishing needs none.
type EventType struct {
	Name        string
	Description string
	Example     []byte // JSON, or nil
	Schema      []byte // a JSON Schema of the data, or nil
	CreatedAt   time.Time
	UpdatedAt   time.Time
}
