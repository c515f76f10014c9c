package webhook

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// EndpointStatus says whether an endpoint is sent to, and whether it collects deliveries.
type EndpointStatus string

// The statuses of an endpoint.
const (
	EndpointActive   EndpointStatus = "active"
	EndpointPaused   EndpointStatus = "paused"   // collects deliveries
	EndpointDisabled EndpointStatus = "disabled" // collects none
)

// StatusReason says why an endpoint is not active.
type StatusReason string

// The reasons for which an endpoint stops.
const (
	ReasonManual       StatusReason = "manual"
	ReasonFailing      StatusReason = "failing"
	ReasonGone         StatusReason = "gone"
	ReasonPauseExpired StatusReason = "pause_expired"
)

// EndpointKind says how an endpoint gets its events.
type EndpointKind string

// The kinds that are always there.
const (
	PushEndpoint EndpointKind = "push" // Ulak posts to its URL
	PullEndpoint EndpointKind = "pull" // it has no lane, and polls take its deliveries
)

// Endpoint is where a tenant receives events: a URL, or a queue that it polls.
type Endpoint struct {
	Key      Key // zero until it is stored
	TenantID string
	ID       string
	Kind     EndpointKind // this never changes
	EndpointSettings
	Credentials Credentials
	// Place is where a registered kind says that it delivers, as KIND://HOST/NAME. It is for people, and is never dialled.
	Place string

	// Blocked is what its profile keeps from it. The store fills it in.
	Blocked Blocklist
	// ExternalID is its tenant's. The store fills it in when it reads the endpoint.
	ExternalID string

	Status       EndpointStatus
	StatusReason StatusReason
	StatusSince  time.Time
	Health       Health
	CreatedAt    time.Time
	UpdatedAt    time.Time
}

// IsPull reports whether polls take the endpoint's deliveries.
func (e *Endpoint) IsPull() bool { return e.Kind == PullEndpoint }

// Address returns the endpoint's URL or its Place. A pull endpoint has neither.
func (e *Endpoint) Address() string { return cmp.Or(e.URL, e.Place) }

// IsPlace reports whether an endpoint's or an attempt's address is that of a registered kind, and no URL.
func IsPlace(address string) bool {
	scheme, _, hasScheme := strings.Cut(address, ":")
	return hasScheme && !strings.EqualFold(scheme, "http") && !strings.EqualFold(scheme, "https")
}

// IsDestination reports whether it is of a registered kind, and so has config in place of a URL.
func (e *Endpoint) IsDestination() bool { return e.Kind.IsDestination() }

// IsDestination reports whether the kind is one that a program registers.
func (k EndpointKind) IsDestination() bool { return k != "" && k != PushEndpoint && k != PullEndpoint }

// Skips returns why the endpoint gets no delivery of event, or "" if it gets one.
func (e *Endpoint) Skips(event *Event) SkipReason {
	switch {
	case event.BlockedBy != "" || e.Blocked.Blocks(event.Type) != "":
		return SkipBlocked
	case len(event.EndpointIDs) > 0 && !slices.Contains(event.EndpointIDs, e.ID):
		return SkipNotTargeted
	case !e.Events.Matches(event.Type) && !e.IsTestedBy(event):
		return SkipNotSubscribed
	case len(e.Channels) > 0 && !e.sharesChannel(event) && !e.IsTestedBy(event):
		return SkipOtherChannel
	case e.Status == EndpointDisabled:
		return SkipDisabled
	}
	return ""
}

func (e *Endpoint) sharesChannel(event *Event) bool {
	return slices.ContainsFunc(event.Channels, func(channel string) bool { return slices.Contains(e.Channels, channel) })
}

// IsTestedBy finds the test of a pull endpoint, which has to go through its queue.
func (e *Endpoint) IsTestedBy(event *Event) bool {
	return e.IsPull() && (event.Type == TestEventType || event.IsTest) && len(event.EndpointIDs) > 0
}

// SetStatus changes the status. Making an endpoint active also gives it a clean record, even if it was active.
func (e *Endpoint) SetStatus(status EndpointStatus, reason StatusReason, now time.Time) {
	if status != e.Status {
		e.Status = status
		e.StatusReason = reason
		e.StatusSince = now
	}
	if status == EndpointPaused && reason == ReasonManual {
		e.StatusReason = reason // even if it had paused itself, so that no replay resumes it
	}
	if status == EndpointActive {
		e.StatusReason = ""
		e.Health = Health{ResetAt: now}
	}
}

// Credentials is the part of an endpoint that is sealed at rest. Its JSON form is stored.
type Credentials struct {
	Secret   string            `json:"secret"`
	Previous []PreviousSecret  `json:"previous,omitempty" audit:"previousSecrets"` // newest first
	Headers  map[string]string `json:"headers,omitempty"`

	// What the receiver asks for beside the signature. They are shared: replace them, never change them.
	TLS    *ClientTLS `json:"tls,omitempty"`
	OAuth2 *OAuth2    `json:"oauth2,omitempty"`

	// Destination is what an endpoint of a registered kind signs in with. It is shared too.
	Destination map[string]string `json:"destination,omitempty" audit:"credentials"`

	// Variables are the env of the endpoint's script. They are shared too.
	Variables map[string]string `json:"variables,omitempty" audit:"transformation.variables"`

	// The secrets of the second profile.
	AlsoSecret   string           `json:"alsoSecret,omitempty"`
	AlsoPrevious []PreviousSecret `json:"alsoPrevious,omitempty" audit:"alsoPreviousSecrets"`
}

// Also returns the second profile's secrets in the place of the first's.
func (c Credentials) Also() Credentials {
	return Credentials{Secret: c.AlsoSecret, Previous: c.AlsoPrevious}
}

// PreviousSecret is a rotated secret that keeps signing until its overlap ends.
type PreviousSecret struct {
	Secret    string    `json:"secret"`
	ExpiresAt time.Time `json:"expiresAt"`
}

// Signing returns the secrets that sign at the given time, newest first.
func (c Credentials) Signing(now time.Time) []string {
	secrets := []string{c.Secret}
	for _, previous := range c.Previous {
		if now.Before(previous.ExpiresAt) {
			secrets = append(secrets, previous.Secret)
		}
	}
	return secrets
}

// OverlapEnd returns when the last older secret stops signing, or the zero time if none signs now.
func (c Credentials) OverlapEnd(now time.Time) time.Time {
	var end time.Time
	for _, previous := range c.Previous {
		if previous.ExpiresAt.After(now) && previous.ExpiresAt.After(end) {
			end = previous.ExpiresAt
		}
	}
	return end
}

// InOverlap reports whether an older secret of either profile still signs.
func (c Credentials) InOverlap(now time.Time) bool {
	return !c.OverlapEnd(now).IsZero() || !c.Also().OverlapEnd(now).IsZero()
}

// Rotate makes secret the current one. The old one signs too until the overlap is over; no overlap ends every older
// secret now.
func (c *Credentials) Rotate(secret string, overlap time.Duration, now time.Time) error {
	if end := c.OverlapEnd(now); overlap > 0 && !end.IsZero() {
		return Errorf(KindConflict, "rotation_in_progress",
			"the previous secret signs until %s; end that overlap first, or rotate with an overlap of 0s to end every older secret now",
			end.UTC().Format(time.RFC3339))
	}
	c.Previous = nil
	if overlap > 0 {
		c.Previous = []PreviousSecret{{Secret: c.Secret, ExpiresAt: now.Add(overlap)}}
	}
	c.Secret = secret
	return nil
}

// Add is Rotate, except that it leaves earlier overlaps running.
func (c *Credentials) Add(secret string, overlap time.Duration, now time.Time) error {
	const mostPrevious = 10
	if overlap == 0 {
		return c.Rotate(secret, 0, now)
	}
	running := slices.DeleteFunc(slices.Clone(c.Previous), func(p PreviousSecret) bool {
		return !now.Before(p.ExpiresAt) || p.Secret == secret
	})
	if len(running) >= mostPrevious {
		return Errorf(KindConflict, "too_many_secrets",
			"%d older secrets still sign; wait for one to expire, or rotate with no grace period to end them all", len(running))
	}
	c.Previous = slices.Insert(running, 0, PreviousSecret{Secret: c.Secret, ExpiresAt: now.Add(overlap)})
	c.Secret = secret
	return nil
}
