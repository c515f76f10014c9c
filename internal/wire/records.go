package wire

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// TenantRecord is a tenant as an export writes it and an import reads it.
type TenantRecord struct {
	Record       string           `json:"record" enum:"tenant"`
	ID           string           `json:"id"`
	UID          string           `json:"uid,omitzero"`
	Name         string           `json:"name,omitzero"`
	MaxEndpoints *int             `json:"maxEndpoints,omitzero"`
	PublishRate  *int             `json:"publishRate,omitzero"`
	ThrottleRate int              `json:"throttleRate,omitzero"`
	Metadata     webhook.Metadata `json:"metadata,omitempty"`
	ExternalID   string           `json:"externalId,omitzero" doc:"Keep it, since the tenant's trust policies name it."`
	CreatedAt    Instant          `json:"createdAt,omitzero"`
}

// EndpointRecord is such an endpoint. An import leaves alone what it leaves out.
type EndpointRecord struct {
	Record          string                 `json:"record" enum:"endpoint"`
	TenantID        string                 `json:"tenantId"`
	ID              string                 `json:"id"`
	UID             *string                `json:"uid,omitzero"`
	Kind            *string                `json:"kind,omitzero"`
	URL             string                 `json:"url,omitzero"`
	Config          map[string]Setting     `json:"config,omitempty"`
	Events          *[]string              `json:"events,omitzero"`
	Channels        *[]string              `json:"channels,omitzero"`
	Filter          *string                `json:"filter,omitzero"`
	Description     *string                `json:"description,omitzero"`
	Status          webhook.EndpointStatus `json:"status,omitzero"`
	StatusReason    webhook.StatusReason   `json:"statusReason,omitzero"`
	Profile         *string                `json:"profile,omitzero"`
	AlsoSignWith    *string                `json:"alsoSignWith,omitzero"`
	RateLimit       *float64               `json:"rateLimit,omitzero"`
	Ordered         *bool                  `json:"ordered,omitzero"`
	SuccessStatuses *[]int                 `json:"successStatuses,omitzero"`
	Timeout         *webhook.Duration      `json:"timeout,omitzero"`
	Concurrency     *int                   `json:"concurrency,omitzero"`
	Retry           *RetryRecord           `json:"retry,omitzero"`
	Batch           *BatchingRecord        `json:"batch,omitzero"`
	Metadata        *map[string]string     `json:"metadata,omitzero"`
	Svix            *bool                  `json:"svix,omitzero" doc:"It came through the Svix API, where the operator can read its secret and headers again."`
	CreatedAt       Instant                `json:"createdAt,omitzero"`

	Transformation *TransformationRecord `json:"transformation,omitzero"`

	Secret              *string                `json:"secret,omitzero"`
	PreviousSecrets     []PreviousSecretRecord `json:"previousSecrets,omitempty"`
	AlsoSecret          *string                `json:"alsoSecret,omitzero"`
	AlsoPreviousSecrets []PreviousSecretRecord `json:"alsoPreviousSecrets,omitempty"`
	Headers             map[string]string      `json:"headers,omitempty"`
	TLS                 *webhook.ClientTLS     `json:"tls,omitzero"`
	OAuth2              *webhook.OAuth2        `json:"oauth2,omitzero"`
	Credentials         map[string]Setting     `json:"credentials,omitempty"`
}

// RetryRecord is an endpoint's own schedule.
type RetryRecord struct {
	Schedule    *[]webhook.Duration `json:"schedule,omitzero"`
	MaxAttempts *int                `json:"maxAttempts,omitzero"`
}

// PreviousSecretRecord is a rotated secret that still signs.
type PreviousSecretRecord struct {
	Secret    string  `json:"secret"`
	ExpiresAt Instant `json:"expiresAt" format:"date-time"`
}

// EventTypeRecord is an entry of the catalog.
type EventTypeRecord struct {
	Record         string             `json:"record" enum:"eventType"`
	Name           string             `json:"name"`
	Description    *string            `json:"description,omitzero"`
	Example        jsontext.Value     `json:"example,omitzero"`
	Schema         jsontext.Value     `json:"schema,omitzero"`
	SchemaVersions jsontext.Value     `json:"schemaVersions,omitzero" doc:"The schemas by version that the Svix API shows."`
	Enforce        *bool              `json:"enforce,omitzero"`
	Deprecated     *bool              `json:"deprecated,omitzero"`
	Archived       *bool              `json:"archived,omitzero"`
	FeatureFlag    *string            `json:"featureFlag,omitzero"`
	GroupName      *string            `json:"groupName,omitzero"`
	Tags           *map[string]string `json:"tags,omitzero"`
	CreatedAt      Instant            `json:"createdAt,omitzero"`
}

// ExportEndpoint returns an endpoint's record.
func ExportEndpoint(e *webhook.Endpoint, withSecrets bool) EndpointRecord {
	r := EndpointRecord{
		Record:          "endpoint",
		TenantID:        e.TenantID,
		ID:              e.ID,
		UID:             OrNil(e.UID),
		URL:             e.URL,
		Config:          settingsOf(e.Config),
		Events:          listOrNil(e.Events),
		Channels:        listOrNil(e.Channels),
		Filter:          OrNil(e.Filter),
		Description:     OrNil(e.Description),
		Status:          e.Status,
		StatusReason:    e.StatusReason,
		Profile:         &e.Profile,
		AlsoSignWith:    OrNil(e.AlsoSignWith),
		RateLimit:       OrNil(e.RateLimit),
		Ordered:         OrNil(e.Ordered),
		SuccessStatuses: listOrNil(e.SuccessStatuses),
		Timeout:         OrNil(webhook.Duration(e.Timeout)),
		Concurrency:     OrNil(e.Concurrency),
		Retry:           OrNil(RetryRecord{listOrNil(e.Retry.Schedule), OrNil(e.Retry.MaxAttempts)}),
		Transformation:  exportTransformation(e, withSecrets),
		Batch:           exportBatching(e.Batch),
		Svix:            OrNil(e.Readable),
		CreatedAt:       Instant(e.CreatedAt),
	}
	if e.Kind != webhook.PushEndpoint {
		r.Kind = new(string(e.Kind))
	}
	if len(e.Metadata) > 0 {
		r.Metadata = (*map[string]string)(&e.Metadata)
	}
	if held := e.Credentials; withSecrets {
		r.Secret = OrNil(held.Secret)
		r.PreviousSecrets = stillSigning(held.Previous)
		r.AlsoSecret = OrNil(held.AlsoSecret)
		r.AlsoPreviousSecrets = stillSigning(held.AlsoPrevious)
		r.Headers = held.Headers
		r.TLS = held.TLS
		r.OAuth2 = held.OAuth2
		r.Credentials = settingsOf(held.Destination)
	}
	return r
}

// Patch returns the settings and credentials that the record gives.
func (r *EndpointRecord) Patch() webhook.EndpointPatch {
	patch := webhook.EndpointPatch{
		URL:             webhook.Set(r.URL),
		Kind:            Given(r.Kind),
		UID:             Given(r.UID),
		Events:          Given(r.Events),
		Channels:        Given(r.Channels),
		Filter:          Given(r.Filter),
		Description:     Given(r.Description),
		Profile:         Given(r.Profile),
		AlsoSignWith:    Given(r.AlsoSignWith),
		RateLimit:       Given(r.RateLimit),
		Ordered:         Given(r.Ordered),
		SuccessStatuses: Given(r.SuccessStatuses),
		Timeout:         Given(r.Timeout),
		Concurrency:     Given(r.Concurrency),
		Secret:          Given(r.Secret),
		AlsoSecret:      Given(r.AlsoSecret),
		Metadata:        Given((*webhook.Metadata)(r.Metadata)),
		Batch:           importBatching(r.Batch),
		Readable:        Given(r.Svix),
		Config:          givenValues(r.Config),
		Credentials:     givenValues(r.Credentials),
		Headers:         givenValues(r.Headers),
		Transformation:  importTransformation(r.Transformation),
		TLS:             importTLS(r.TLS),
		OAuth2:          importOAuth2(r.OAuth2),
	}
	if r.Retry != nil {
		patch.Retry = webhook.Set(webhook.RetryPatch{Schedule: Given(r.Retry.Schedule), MaxAttempts: Given(r.Retry.MaxAttempts)})
	}
	return patch
}

func givenValues[Text ~string](values map[string]Text) webhook.Change[map[string]*string] {
	change := webhook.Change[map[string]*string]{Given: values != nil, Value: map[string]*string{}}
	for name, value := range values {
		change.Value[name] = new(string(value))
	}
	return change
}

func stillSigning(secrets []webhook.PreviousSecret) (records []PreviousSecretRecord) {
	for _, previous := range secrets {
		if !previous.ExpiresAt.Before(time.Now()) {
			records = append(records, PreviousSecretRecord{previous.Secret, Instant(previous.ExpiresAt)})
		}
	}
	return records
}

func listOrNil[T any](list []T) *[]T {
	if len(list) == 0 {
		return nil
	}
	return &list
}
