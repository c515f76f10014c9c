package wire

import (
	"maps"
	"slices"
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Endpoint is where a tenant's events go.
type Endpoint struct {
	ID          string            `json:"id"`
	TenantID    string            `json:"tenantId"`
	Kind        string            `json:"kind" doc:"Nodes differ in the kinds that they have."`
	URL         string            `json:"url" doc:"Empty unless the kind is push."`
	Address     string            `json:"address,omitzero" doc:"Where an endpoint of a further kind delivers, as KIND://HOST/NAME. Its attempts have it as their url."`
	Config      map[string]string `json:"config,omitempty" doc:"Where an endpoint of a further kind delivers, in place of url."`
	Events      []string          `json:"events" nullable:"false"`
	Channels    []string          `json:"channels" nullable:"false"`
	Filter      *string           `json:"filter"`
	Description string            `json:"description"`
	Metadata    webhook.Metadata  `json:"metadata"`
	Headers     []string          `json:"headers" nullable:"false" doc:"The names of the custom headers. Their values are never shown."`
	Secret      string            `json:"secret,omitzero" doc:"Only in the answer that creates the endpoint."`
	PublicKey   string            `json:"publicKey,omitzero" doc:"What receivers verify with, if the profile signs with a private key."`

	CredentialNames []string `json:"credentialNames,omitempty" doc:"Which credentials are stored. Their values are never shown."`

	TLS    Nullable[TLSSummary]    `json:"tls"`
	OAuth2 Nullable[OAuth2Summary] `json:"oauth2"`

	Transformation Nullable[Transformation] `json:"transformation"`

	AlsoSignWith                *string    `json:"alsoSignWith"`
	AlsoSecret                  string     `json:"alsoSecret,omitzero" doc:"Only in the answer to a request that gives alsoSignWith or alsoSecret."`
	AlsoPublicKey               string     `json:"alsoPublicKey,omitzero"`
	PreviousAlsoSecretExpiresAt *time.Time `json:"previousAlsoSecretExpiresAt,omitzero"`

	SuccessStatuses []int `json:"successStatuses" nullable:"false"`

	RateLimit   *float64                `json:"rateLimit"`
	Ordered     bool                    `json:"ordered"`
	Profile     string                  `json:"profile"`
	Timeout     *webhook.Duration       `json:"timeout"`
	Concurrency *int                    `json:"concurrency"`
	Retry       Nullable[RetrySchedule] `json:"retry"`
	Batch       Nullable[Batching]      `json:"batch"`

	Status                  webhook.EndpointStatus `json:"status" enum:"active,paused,disabled"`
	StatusReason            *webhook.StatusReason  `json:"statusReason" doc:"Why it is not active: manual, failing, gone (it answered 410) or pause_expired."`
	StatusSince             time.Time              `json:"statusSince"`
	ConsecutiveFailures     int                    `json:"consecutiveFailures"`
	FailingSince            *time.Time             `json:"failingSince"`
	HeldUntil               *time.Time             `json:"heldUntil" doc:"Until when Retry-After or the circuit breaker holds its deliveries."`
	BreakerOpen             bool                   `json:"breakerOpen"`
	PreviousSecretExpiresAt *time.Time             `json:"previousSecretExpiresAt"`
	CreatedAt               time.Time              `json:"createdAt"`
	UpdatedAt               time.Time              `json:"updatedAt"`
}

// CreatedEndpoint is a new endpoint with its secret.
type CreatedEndpoint struct {
	Endpoint
	Secret string `json:"secret" doc:"What its requests are signed with. It is not shown again."`
}

// ShowEndpoint leaves out the secrets, and what only a profile or a certificate can tell.
func ShowEndpoint(e *webhook.Endpoint, now time.Time) Endpoint {
	shown := Endpoint{
		ID:              e.ID,
		TenantID:        e.TenantID,
		Kind:            string(e.Kind),
		URL:             e.URL,
		Address:         e.Place,
		Config:          e.Config,
		Events:          e.Events,
		Channels:        e.Channels,
		Filter:          OrNil(e.Filter),
		Description:     e.Description,
		Metadata:        e.Metadata,
		AlsoSignWith:    OrNil(e.AlsoSignWith),
		SuccessStatuses: e.SuccessStatuses,
		RateLimit:       OrNil(e.RateLimit),
		Ordered:         e.Ordered,
		Profile:         e.Profile,
		Timeout:         OrNil(webhook.Duration(e.Timeout)),
		Concurrency:     OrNil(e.Concurrency),
		Batch:           showBatching(e.Batch),

		Headers:                     slices.Sorted(maps.Keys(e.Credentials.Headers)),
		CredentialNames:             slices.Sorted(maps.Keys(e.Credentials.Destination)),
		PreviousSecretExpiresAt:     TimeOrNil(e.Credentials.OverlapEnd(now)),
		PreviousAlsoSecretExpiresAt: TimeOrNil(e.Credentials.Also().OverlapEnd(now)),

		Status:              e.Status,
		StatusReason:        OrNil(e.StatusReason),
		StatusSince:         e.StatusSince,
		ConsecutiveFailures: e.Health.ConsecutiveFailures,
		FailingSince:        TimeOrNil(e.Health.FailingSince),
		BreakerOpen:         e.Health.BreakerOpen(),
		CreatedAt:           e.CreatedAt,
		UpdatedAt:           e.UpdatedAt,
	}
	shown.Transformation.Value = showTransformation(e)
	shown.OAuth2.Value = showOAuth2(e.Credentials.OAuth2)
	if len(e.Retry.Schedule) > 0 || e.Retry.MaxAttempts > 0 {
		shown.Retry.Value = (*RetrySchedule)(&e.Retry)
	}
	if held := slices.MaxFunc([]time.Time{e.Health.HeldUntil, e.Health.ProbeAt}, time.Time.Compare); held.After(now) {
		shown.HeldUntil = &held
	}
	return shown
}

// RetrySchedule is an endpoint's own schedule.
type RetrySchedule webhook.RetryOverride

// EndpointInput is a merge patch of an endpoint.
type EndpointInput struct {
	Kind            Patch[string]             `json:"kind,omitzero" doc:"push (the default), pull for an endpoint that is polled, or one of /destination-kinds. It cannot change."`
	URL             Patch[string]             `json:"url,omitzero"`
	Events          Patch[[]string]           `json:"events,omitzero" doc:"Exact types, families such as order.*, or * (the default)."`
	Channels        Patch[[]string]           `json:"channels,omitzero" doc:"Get only events that have one of these channels. Without any, channels do not matter."`
	Filter          Patch[string]             `json:"filter,omitzero" doc:"A CEL expression over type, channels and data. Events for which it is false are skipped."`
	Description     Patch[string]             `json:"description,omitzero"`
	Metadata        Patch[map[string]*string] `json:"metadata,omitzero" doc:"Your own notes. In a patch, a null value removes a name."`
	Headers         Patch[map[string]*string] `json:"headers,omitzero" doc:"Sent with each request, and sealed like the secret. In a patch, a null value removes a header."`
	Secret          Patch[string]             `json:"secret,omitzero" doc:"An existing secret to sign with. In a patch it replaces every older one at once."`
	TLS             Patch[TLSInput]           `json:"tls,omitzero" doc:"A private authority and a client certificate. They are sealed, and never shown again."`
	OAuth2          Patch[OAuth2Input]        `json:"oauth2,omitzero" doc:"Client credentials, with which each request gets a bearer token."`
	RateLimit       Patch[float64]            `json:"rateLimit,omitzero" doc:"Requests per second."`
	Ordered         Patch[bool]               `json:"ordered,omitzero" doc:"Send events that share an orderingKey one at a time, in order."`
	Batch           Patch[BatchingInput]      `json:"batch,omitzero" doc:"Send several events in a request, as {events: [{id, type, payload}]}; a raw payload that is not JSON goes as a string. {} takes the defaults, and null ends batches."`
	SuccessStatuses Patch[[]int]              `json:"successStatuses,omitzero" doc:"Statuses that count as success beside 2xx. Redirects are not followed."`
	Profile         Patch[string]             `json:"profile,omitzero" doc:"Operator only."`
	AlsoSignWith    Patch[string]             `json:"alsoSignWith,omitzero" doc:"Operator only. A second profile, whose headers are sent too, over the same body."`
	AlsoSecret      Patch[string]             `json:"alsoSecret,omitzero" doc:"Operator only. The second profile's secret. Ulak makes one if there is none, or for null."`
	Timeout         Patch[webhook.Duration]   `json:"timeout,omitzero" doc:"Operator only. Replaces the profile's."`
	Concurrency     Patch[int]                `json:"concurrency,omitzero" doc:"Operator only. The most requests under way at once."`
	Retry           Patch[RetryInput]         `json:"retry,omitzero" doc:"Operator only. What it leaves out is the profile's."`

	Transformation Patch[TransformationInput] `json:"transformation,omitzero" doc:"A script that reshapes each request. Null removes it."`

	Config      Patch[map[string]*Setting] `json:"config,omitzero" doc:"For a kind that the operator has added, in place of url. In a patch, a null value removes a field."`
	Credentials Patch[map[string]*Setting] `json:"credentials,omitzero" doc:"For such a kind. They are sealed, and never shown again. A patch replaces them all."`
}

// Patch returns what the input asks for.
func (in *EndpointInput) Patch() webhook.EndpointPatch {
	return webhook.EndpointPatch{
		Kind:            in.Kind.Change(),
		URL:             in.URL.Change(),
		Config:          Convert(in.Config, SettingTexts),
		Credentials:     Convert(in.Credentials, SettingTexts),
		Events:          in.Events.Change(),
		Channels:        in.Channels.Change(),
		Filter:          in.Filter.Change(),
		Description:     in.Description.Change(),
		MetadataEdits:   in.Metadata.Change(),
		Headers:         in.Headers.Change(),
		Secret:          in.Secret.Change(),
		RateLimit:       in.RateLimit.Change(),
		Ordered:         in.Ordered.Change(),
		SuccessStatuses: in.SuccessStatuses.Change(),
		Profile:         in.Profile.Change(),
		AlsoSignWith:    in.AlsoSignWith.Change(),
		AlsoSecret:      in.AlsoSecret.Change(),
		Timeout:         in.Timeout.Change(),
		Concurrency:     in.Concurrency.Change(),
		Transformation:  Convert(in.Transformation, TransformationInput.patch),
		TLS:             Convert(in.TLS, TLSInput.patch),
		OAuth2:          Convert(in.OAuth2, OAuth2Input.patch),
		Batch:           Convert(in.Batch, BatchingInput.patch),
		Retry:           Convert(in.Retry, RetryInput.patch),
	}
}

// RetryInput is a merge patch of an endpoint's own schedule.
type RetryInput struct {
	Schedule    Patch[[]webhook.Duration] `json:"schedule,omitzero" doc:"The wait after each attempt; the last repeats."`
	MaxAttempts Patch[int]                `json:"maxAttempts,omitzero"`
}

func (in RetryInput) patch() webhook.RetryPatch {
	return webhook.RetryPatch{Schedule: in.Schedule.Change(), MaxAttempts: in.MaxAttempts.Change()}
}

// NewEndpointInput is an endpoint to create.
type NewEndpointInput struct {
	ID  string `json:"id,omitzero" doc:"Operator only. An id that receivers already know."`
	URL string `json:"url,omitzero" doc:"Required for a push endpoint, and for no other kind."`
	EndpointInput
}
