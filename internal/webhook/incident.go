package webhook

import (
	"net/url"
	"strings"
	"time"
)

// HostOf returns the host name of an endpoint's Address in lower case, without the port.
func HostOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return strings.ToLower(parsed.Hostname())
}

// Undelivered counts deliveries that have not arrived.
type Undelivered struct {
	Pending     int64
	DeadLetters int64
}

// Add counts other's deliveries too.
func (u *Undelivered) Add(other Undelivered) {
	u.Pending += other.Pending
	u.DeadLetters += other.DeadLetters
}

// HostGroup sums up some endpoints at one host or, where they have no URL, of one kind.
type HostGroup struct {
	Host          string
	Kind          EndpointKind
	EndpointCount int
	StoppedCount  int // of those, the paused and the disabled
	TenantCount   int
	Undelivered
}

// Incident is the endpoints at one host whose last attempts failed for one cause.
type Incident struct {
	HostGroup
	Cause Cause     // zero if the attempts are no longer known
	Since time.Time // when the first of them began to fail
}

// TenantBacklog is what a tenant's endpoints have not been given.
type TenantBacklog struct {
	TenantID string
	Undelivered
}

// EndpointBacklog is what an endpoint has not been given, and how it is doing.
type EndpointBacklog struct {
	TenantID     string
	ID           string
	Kind         EndpointKind
	URL          string
	Status       EndpointStatus
	FailingSince time.Time // zero unless its last attempt failed
	Cause        Cause
	Undelivered
}
