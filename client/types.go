// Code generated from the OpenAPI document by `go test ./internal/clientgen -update`. DO NOT EDIT.

package client

import (
	"encoding/json"
	"time"
)

// Permission is one of the values below. A newer server may add others.
type Permission string

// The values of Permission.
const (
	PermissionWebhooksRead   Permission = "webhooks:read"
	PermissionWebhooksPoll   Permission = "webhooks:poll"
	PermissionWebhooksManage Permission = "webhooks:manage"
	PermissionEventsPublish  Permission = "events:publish"
	PermissionEventsErase    Permission = "events:erase"
	PermissionSupport        Permission = "support"
	PermissionOperator       Permission = "operator"
)

// APIKey is a row of [Client.ListAPIKeys].
type APIKey struct {
	verbatim `json:"-"`

	CreatedAt  time.Time  `json:"createdAt"`
	EndpointID *string    `json:"endpointId"`
	ExpiresAt  *time.Time `json:"expiresAt"`
	ID         string     `json:"id"`
	// The bearer token. Only in the answer that creates the key.
	Key string `json:"key,omitzero"`
	// When the token was last accepted. A use on another node shows within a minute.
	LastUsedAt  *time.Time   `json:"lastUsedAt"`
	Name        string       `json:"name"`
	Permissions []Permission `json:"permissions"`
	// The start of the token.
	Prefix   string  `json:"prefix"`
	TenantID *string `json:"tenantId"`
}

// APIKeyInput is the input of [Client.CreateAPIKey].
type APIKeyInput struct {
	// Binds a key that has only webhooks:poll to one of that tenant's pull endpoints.
	EndpointID *string `json:"endpointId,omitzero"`
	// When the key stops working, with its links and sessions.
	ExpiresAt   *time.Time   `json:"expiresAt,omitzero"`
	Name        string       `json:"name,omitzero"`
	Permissions []Permission `json:"permissions"`
	// Binds the key to one tenant.
	TenantID *string `json:"tenantId,omitzero"`
}

// APIKeyList is a page of [Client.ListAPIKeys].
type APIKeyList struct {
	verbatim `json:"-"`

	Data []APIKey `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// Acknowledgement is the answer to [TenantClient.AcknowledgeDeliveries].
type Acknowledgement struct {
	verbatim `json:"-"`

	// How many of the deliveries were waiting for this. A repeat counts none.
	Acknowledged int64 `json:"acknowledged"`
}

// AcknowledgementInput is the input of [TenantClient.AcknowledgeDeliveries].
type AcknowledgementInput struct {
	// At most 1,000.
	DeliveryIDs []string `json:"deliveryIds"`
}

// Failure is one of the values below. A newer server may add others.
type Failure string

// The values of Failure.
const (
	FailureStatus            Failure = "status"
	FailureRedirect          Failure = "redirect"
	FailureTimeout           Failure = "timeout"
	FailureDNS               Failure = "dns"
	FailureConnectionRefused Failure = "connection_refused"
	FailureConnection        Failure = "connection"
	FailureCertificate       Failure = "certificate"
	FailureTLS               Failure = "tls"
	FailureForbiddenAddress  Failure = "forbidden_address"
	FailureProxy             Failure = "proxy"
	FailureOAuth2Token       Failure = "oauth2_token"
	FailureSigning           Failure = "signing"
	FailureUnacknowledged    Failure = "unacknowledged"
	FailureDestination       Failure = "destination"
	FailureTransformation    Failure = "transformation"
)

// Attempt is part of [Delivery].
type Attempt struct {
	// The events in its request, if that was a batch. The response to several is not kept.
	BatchSize  int64   `json:"batchSize,omitzero"`
	DurationMs int64   `json:"durationMs"`
	Error      *string `json:"error"`
	// Null if it succeeded.
	Failure *Failure `json:"failure"`
	Manual  bool     `json:"manual"`
	// The start of the response body; bytes that are not UTF-8 are replaced.
	Response  string    `json:"response"`
	StartedAt time.Time `json:"startedAt"`
	// Null if no response came.
	StatusCode *int64 `json:"statusCode"`
	URL        string `json:"url"`
}

// AuditChange is part of [AuditRecord].
type AuditChange struct {
	Field string `json:"field"`
	// Absent if it is not set, or is secret.
	New json.RawMessage `json:"new,omitzero"`
	// Absent if it was not set, or is secret.
	Old json.RawMessage `json:"old,omitzero"`
	// All or part of a value is left out, such as a secret, a URL's path or a mail address.
	Redacted bool `json:"redacted"`
}

// AuditRecordVia is one of the values below. A newer server may add others.
type AuditRecordVia string

// The values of AuditRecordVia.
const (
	AuditRecordViaAPI     AuditRecordVia = "api"
	AuditRecordViaSvix    AuditRecordVia = "svix"
	AuditRecordViaPortal  AuditRecordVia = "portal"
	AuditRecordViaConsole AuditRecordVia = "console"
	AuditRecordViaImport  AuditRecordVia = "import"
	AuditRecordViaCommand AuditRecordVia = "command"
)

// AuditRecord is a row of [TenantClient.ListAuditRecords].
type AuditRecord struct {
	verbatim `json:"-"`

	// Such as endpoint.updated.
	Action string `json:"action"`
	// admin, key:ID, jwt:SUB, portal:ID:USER, contact:ID, operator or ulak.
	Actor      string        `json:"actor"`
	Changes    []AuditChange `json:"changes"`
	CreatedAt  time.Time     `json:"createdAt"`
	EndpointID *string       `json:"endpointId"`
	ID         string        `json:"id"`
	// The id of what was changed.
	Target   *string `json:"target"`
	TenantID *string `json:"tenantId"`
	// api, svix, portal, console, import or command; null if Ulak acted by itself.
	Via *AuditRecordVia `json:"via"`
}

// AuditRecordList is a page of [TenantClient.ListAuditRecords].
type AuditRecordList struct {
	verbatim `json:"-"`

	Data []AuditRecord `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// Backlog is the answer to [Client.GetBacklog].
type Backlog struct {
	verbatim `json:"-"`

	// Counting stopped at size.
	More bool `json:"more"`
	// When the one that has waited longest was queued.
	OldestAt *time.Time `json:"oldestAt"`
	// Pending deliveries.
	Size int64 `json:"size"`
}

// Batching is part of [CreatedEndpoint].
type Batching struct {
	MaxBytes  int64  `json:"maxBytes"`
	MaxEvents int64  `json:"maxEvents"`
	MaxWait   string `json:"maxWait"`
}

// BatchingInput is part of [EndpointInput].
type BatchingInput struct {
	// The largest body: 1 KiB to 4 MiB, by default 1 MiB. A larger event goes alone.
	MaxBytes Nullable[int64] `json:"maxBytes,omitzero"`
	// The most events in a request: 1 to 1,000, by default 100.
	MaxEvents Nullable[int64] `json:"maxEvents,omitzero"`
	// How long an event waits for others: 0s to 5m, by default 1s.
	MaxWait Nullable[string] `json:"maxWait,omitzero"`
}

// BatchingRecord is part of [EndpointRecord].
type BatchingRecord struct {
	MaxBytes  *int64  `json:"maxBytes,omitzero"`
	MaxEvents *int64  `json:"maxEvents,omitzero"`
	MaxWait   *string `json:"maxWait,omitzero"`
}

// ClientTLS is part of [EndpointRecord].
type ClientTLS struct {
	CA          string `json:"ca,omitzero"`
	Certificate string `json:"certificate,omitzero"`
	Key         string `json:"key,omitzero"`
}

// ContactLanguage is one of the values below. A newer server may add others.
type ContactLanguage string

// The values of ContactLanguage.
const (
	ContactLanguageEn ContactLanguage = "en"
	ContactLanguageTr ContactLanguage = "tr"
)

// Contact is a row of [TenantClient.ListContacts].
type Contact struct {
	verbatim `json:"-"`

	// At once if the operator added it; otherwise when the link in its confirmation mail is used.
	Confirmed bool      `json:"confirmed"`
	CreatedAt time.Time `json:"createdAt"`
	Email     string    `json:"email"`
	// It is confirmed, and the server has a mail server to send through.
	GetsMail bool            `json:"getsMail"`
	ID       string          `json:"id"`
	Language ContactLanguage `json:"language"`
	TenantID string          `json:"tenantId"`
}

// ContactInput is the input of [TenantClient.AddContact].
type ContactInput struct {
	// One address. It is kept in lower case, without any name around it.
	Email string `json:"email"`
	// Of its mail: en (the default) or tr.
	Language ContactLanguage `json:"language,omitzero"`
}

// ContactList is a page of [TenantClient.ListContacts].
type ContactList struct {
	verbatim `json:"-"`

	Data []Contact `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// ContactRecord is a row of [Client.ExportContacts].
type ContactRecord struct {
	verbatim `json:"-"`

	// A new contact is, unless this is false. An import sends no confirmation mail.
	Confirmed *bool           `json:"confirmed,omitzero"`
	CreatedAt string          `json:"createdAt,omitzero"`
	Email     string          `json:"email"`
	Language  ContactLanguage `json:"language,omitzero"`
	Record    string          `json:"record"`
	TenantID  string          `json:"tenantId"`
}

// ContactRecordList is a page of [Client.ExportContacts].
type ContactRecordList struct {
	verbatim `json:"-"`

	Data []ContactRecord `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// CreatedAPIKey is the answer to [Client.CreateAPIKey].
type CreatedAPIKey struct {
	verbatim `json:"-"`

	CreatedAt  time.Time  `json:"createdAt"`
	EndpointID *string    `json:"endpointId"`
	ExpiresAt  *time.Time `json:"expiresAt"`
	ID         string     `json:"id"`
	// The bearer token. It is not shown again.
	Key string `json:"key"`
	// When the token was last accepted. A use on another node shows within a minute.
	LastUsedAt  *time.Time   `json:"lastUsedAt"`
	Name        string       `json:"name"`
	Permissions []Permission `json:"permissions"`
	// The start of the token.
	Prefix   string  `json:"prefix"`
	TenantID *string `json:"tenantId"`
}

// OAuth2SummaryAuthMethod is one of the values below. A newer server may add others.
type OAuth2SummaryAuthMethod string

// The values of OAuth2SummaryAuthMethod.
const (
	OAuth2SummaryAuthMethodClientSecretBasic OAuth2SummaryAuthMethod = "client_secret_basic"
	OAuth2SummaryAuthMethodClientSecretPost  OAuth2SummaryAuthMethod = "client_secret_post"
)

// OAuth2Summary is part of [CreatedEndpoint].
type OAuth2Summary struct {
	Audience   string                  `json:"audience"`
	AuthMethod OAuth2SummaryAuthMethod `json:"authMethod"`
	ClientID   string                  `json:"clientId"`
	Resource   string                  `json:"resource"`
	Scope      string                  `json:"scope"`
	TokenURL   string                  `json:"tokenUrl"`
}

// RetrySchedule is part of [CreatedEndpoint].
type RetrySchedule struct {
	MaxAttempts int64    `json:"maxAttempts,omitzero"`
	Schedule    []string `json:"schedule,omitzero"`
}

// EndpointStatus is one of the values below. A newer server may add others.
type EndpointStatus string

// The values of EndpointStatus.
const (
	EndpointStatusActive   EndpointStatus = "active"
	EndpointStatusPaused   EndpointStatus = "paused"
	EndpointStatusDisabled EndpointStatus = "disabled"
)

// EndpointStatusReason is one of the values below. A newer server may add others.
type EndpointStatusReason string

// The values of EndpointStatusReason.
const (
	EndpointStatusReasonManual       EndpointStatusReason = "manual"
	EndpointStatusReasonFailing      EndpointStatusReason = "failing"
	EndpointStatusReasonGone         EndpointStatusReason = "gone"
	EndpointStatusReasonPauseExpired EndpointStatusReason = "pause_expired"
)

// TLSSummary is part of [CreatedEndpoint].
type TLSSummary struct {
	// Null if it has no client certificate.
	CertificateExpiresAt *time.Time `json:"certificateExpiresAt"`
	HasCA                bool       `json:"hasCa"`
}

// TransformationSetBy is one of the values below. A newer server may add others.
type TransformationSetBy string

// The values of TransformationSetBy.
const (
	TransformationSetByOperator TransformationSetBy = "operator"
	TransformationSetByTenant   TransformationSetBy = "tenant"
)

// Transformation is part of [CreatedEndpoint].
type Transformation struct {
	Code    string `json:"code"`
	Enabled bool   `json:"enabled"`
	// A tenant cannot change the operator's script, nor the origin.
	SetBy TransformationSetBy `json:"setBy"`
	// The names of the variables. Their values are never shown.
	Variables []string `json:"variables"`
}

// CreatedEndpoint is the answer to [Client.CreateSubscription].
type CreatedEndpoint struct {
	verbatim `json:"-"`

	// Where an endpoint of a further kind delivers, as KIND://HOST/NAME. Its attempts have it as their url.
	Address       string `json:"address,omitzero"`
	AlsoPublicKey string `json:"alsoPublicKey,omitzero"`
	// Only in the answer to a request that gives alsoSignWith or alsoSecret.
	AlsoSecret   string    `json:"alsoSecret,omitzero"`
	AlsoSignWith *string   `json:"alsoSignWith"`
	Batch        *Batching `json:"batch"`
	BreakerOpen  bool      `json:"breakerOpen"`
	Channels     []string  `json:"channels"`
	Concurrency  *int64    `json:"concurrency"`
	// Where an endpoint of a further kind delivers, in place of url.
	Config              map[string]string `json:"config,omitzero"`
	ConsecutiveFailures int64             `json:"consecutiveFailures"`
	CreatedAt           time.Time         `json:"createdAt"`
	// Which credentials are stored. Their values are never shown.
	CredentialNames []string   `json:"credentialNames,omitzero"`
	Description     string     `json:"description"`
	Events          []string   `json:"events"`
	FailingSince    *time.Time `json:"failingSince"`
	Filter          *string    `json:"filter"`
	// The names of the custom headers. Their values are never shown.
	Headers []string `json:"headers"`
	// Until when Retry-After or the circuit breaker holds its deliveries.
	HeldUntil *time.Time `json:"heldUntil"`
	ID        string     `json:"id"`
	// Nodes differ in the kinds that they have.
	Kind                        string            `json:"kind"`
	Metadata                    map[string]string `json:"metadata"`
	OAuth2                      *OAuth2Summary    `json:"oauth2"`
	Ordered                     bool              `json:"ordered"`
	PreviousAlsoSecretExpiresAt *time.Time        `json:"previousAlsoSecretExpiresAt,omitzero"`
	PreviousSecretExpiresAt     *time.Time        `json:"previousSecretExpiresAt"`
	Profile                     string            `json:"profile"`
	// What receivers verify with, if the profile signs with a private key.
	PublicKey string         `json:"publicKey,omitzero"`
	RateLimit *float64       `json:"rateLimit"`
	Retry     *RetrySchedule `json:"retry"`
	// What its requests are signed with. It is not shown again.
	Secret string         `json:"secret"`
	Status EndpointStatus `json:"status"`
	// Why it is not active: manual, failing, gone (it answered 410) or pause_expired.
	StatusReason    *EndpointStatusReason `json:"statusReason"`
	StatusSince     time.Time             `json:"statusSince"`
	SuccessStatuses []int64               `json:"successStatuses"`
	TenantID        string                `json:"tenantId"`
	Timeout         *string               `json:"timeout"`
	TLS             *TLSSummary           `json:"tls"`
	Transformation  *Transformation       `json:"transformation"`
	UpdatedAt       time.Time             `json:"updatedAt"`
	// Empty unless the kind is push.
	URL string `json:"url"`
}

// Remedy is one of the values below. A newer server may add others.
type Remedy string

// The values of Remedy.
const (
	RemedyMendReceiver   Remedy = "mend_receiver"
	RemedyTestEndpoint   Remedy = "test_endpoint"
	RemedyResumeEndpoint Remedy = "resume_endpoint"
	RemedyRetryDelivery  Remedy = "retry_delivery"
	RemedyRaiseRateLimit Remedy = "raise_rate_limit"
	RemedyClearHead      Remedy = "clear_head"
	RemedyPoll           Remedy = "poll"
	RemedySubscribe      Remedy = "subscribe"
	RemedyChangeChannels Remedy = "change_channels"
	RemedyChangeFilter   Remedy = "change_filter"
	RemedyReplayMissing  Remedy = "replay_missing"
	RemedySendElsewhere  Remedy = "send_elsewhere"
	RemedyPublishAgain   Remedy = "publish_again"
)

// DeliveryStatus is one of the values below. A newer server may add others.
type DeliveryStatus string

// The values of DeliveryStatus.
const (
	DeliveryStatusPending   DeliveryStatus = "pending"
	DeliveryStatusSucceeded DeliveryStatus = "succeeded"
	DeliveryStatusFailed    DeliveryStatus = "failed"
	DeliveryStatusCanceled  DeliveryStatus = "canceled"
)

// DeliveryStatusReason is one of the values below. A newer server may add others.
type DeliveryStatusReason string

// The values of DeliveryStatusReason.
const (
	DeliveryStatusReasonAttemptsExhausted DeliveryStatusReason = "attempts_exhausted"
	DeliveryStatusReasonRejected          DeliveryStatusReason = "rejected"
	DeliveryStatusReasonBlocked           DeliveryStatusReason = "blocked"
	DeliveryStatusReasonHeldTooLong       DeliveryStatusReason = "held_too_long"
	DeliveryStatusReasonNotPolled         DeliveryStatusReason = "not_polled"
	DeliveryStatusReasonPauseExpired      DeliveryStatusReason = "pause_expired"
	DeliveryStatusReasonEndpointDeleted   DeliveryStatusReason = "endpoint_deleted"
	DeliveryStatusReasonErased            DeliveryStatusReason = "erased"
	DeliveryStatusReasonCanceledByScript  DeliveryStatusReason = "canceled_by_script"
)

// WaitReason is one of the values below. A newer server may add others.
type WaitReason string

// The values of WaitReason.
const (
	WaitReasonQueued           WaitReason = "queued"
	WaitReasonScheduled        WaitReason = "scheduled"
	WaitReasonRetryWait        WaitReason = "retry_wait"
	WaitReasonEndpointPaused   WaitReason = "endpoint_paused"
	WaitReasonEndpointDisabled WaitReason = "endpoint_disabled"
	WaitReasonEndpointDeleted  WaitReason = "endpoint_deleted"
	WaitReasonCircuitBreaker   WaitReason = "circuit_breaker"
	WaitReasonRetryAfter       WaitReason = "retry_after"
	WaitReasonRateLimit        WaitReason = "rate_limit"
	WaitReasonBatch            WaitReason = "batch"
	WaitReasonOrdering         WaitReason = "ordering"
	WaitReasonPoll             WaitReason = "poll"
	WaitReasonAcknowledgement  WaitReason = "acknowledgement"
)

// Wait is part of [Delivery].
type Wait struct {
	// When it becomes a dead letter, unless its endpoint is resumed or polled.
	ExpiresAt      *time.Time `json:"expiresAt,omitzero"`
	HeadDeliveryID string     `json:"headDeliveryId,omitzero"`
	// The event whose turn it is.
	HeadEventID string `json:"headEventId,omitzero"`
	// The line that it stands in. Absent in that of events without a key.
	OrderingKey string `json:"orderingKey,omitzero"`
	// The endpoint's requests a second, or its tenant's throttle.
	RateLimit float64 `json:"rateLimit,omitzero"`
	// What holds it; queued if nothing does.
	Reason WaitReason `json:"reason"`
	// When that ends by itself, if it has such a time: the soonest that the delivery can go.
	Until *time.Time `json:"until"`
}

// Delivery is a row of [TenantClient.ListDeliveries].
type Delivery struct {
	verbatim `json:"-"`

	AttemptCount int64 `json:"attemptCount"`
	// When Ulak accepted its event.
	CreatedAt  time.Time `json:"createdAt"`
	EndpointID string    `json:"endpointId"`
	// Its event has been erased, and with it the responses.
	Erased    bool   `json:"erased"`
	EventID   string `json:"eventId"`
	EventType string `json:"eventType"`
	ID        string `json:"id"`
	// Without the response.
	LastAttempt *Attempt `json:"lastAttempt"`
	// Null once it has ended, while its endpoint is stopped, and while it waits for its turn in order.
	NextAttemptAt *time.Time `json:"nextAttemptAt"`
	// What gets it there, in order.
	Remedies []Remedy       `json:"remedies"`
	Status   DeliveryStatus `json:"status"`
	// Why it ended without success.
	StatusReason *DeliveryStatusReason `json:"statusReason"`
	TenantID     string                `json:"tenantId"`
	// What holds it. Null unless it is pending.
	Wait *Wait `json:"wait"`
}

// DeliveryDetail is the answer to [TenantClient.GetDelivery].
type DeliveryDetail struct {
	verbatim `json:"-"`

	AttemptCount int64 `json:"attemptCount"`
	// Oldest first.
	Attempts []Attempt `json:"attempts"`
	// When Ulak accepted its event.
	CreatedAt  time.Time `json:"createdAt"`
	EndpointID string    `json:"endpointId"`
	// Its event has been erased, and with it the responses.
	Erased    bool   `json:"erased"`
	EventID   string `json:"eventId"`
	EventType string `json:"eventType"`
	ID        string `json:"id"`
	// Without the response.
	LastAttempt *Attempt `json:"lastAttempt"`
	// Null once it has ended, while its endpoint is stopped, and while it waits for its turn in order.
	NextAttemptAt *time.Time `json:"nextAttemptAt"`
	// What gets it there, in order.
	Remedies []Remedy       `json:"remedies"`
	Status   DeliveryStatus `json:"status"`
	// Why it ended without success.
	StatusReason *DeliveryStatusReason `json:"statusReason"`
	TenantID     string                `json:"tenantId"`
	// What holds it. Null unless it is pending.
	Wait *Wait `json:"wait"`
}

// DeliveryList is a page of [TenantClient.ListDeliveries].
type DeliveryList struct {
	verbatim `json:"-"`

	Data []Delivery `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// DestinationField is part of [DestinationKind].
type DestinationField struct {
	// A change of it needs the credentials again.
	Address bool `json:"address"`
	// If there are any, they are the only values.
	Choices []string `json:"choices"`
	Example string   `json:"example"`
	Help    string   `json:"help"`
	Label   string   `json:"label"`
	Name    string   `json:"name"`
	// A credential that a form need not hide as it is typed.
	Plain    bool `json:"plain"`
	Required bool `json:"required"`
}

// DestinationKind is part of [DestinationKindList].
type DestinationKind struct {
	Config      []DestinationField `json:"config"`
	Credentials []DestinationField `json:"credentials"`
	Kind        string             `json:"kind"`
	Title       string             `json:"title"`
}

// DestinationKindList is the answer to [Client.ListDestinationKinds].
type DestinationKindList struct {
	verbatim `json:"-"`

	Data []DestinationKind `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// DestinationPermission is part of [DestinationPermissions].
type DestinationPermission struct {
	// Where the text goes.
	Help string `json:"help"`
	// A policy or a command.
	Text string `json:"text"`
}

// DestinationPermissions is the answer to [TenantClient.GetDestinationPermissions].
type DestinationPermissions struct {
	verbatim `json:"-"`

	// The tenant's own, for a role's trust policy. It does not change.
	ExternalID  string                  `json:"externalId"`
	Permissions []DestinationPermission `json:"permissions"`
}

// DestinationPermissionsInput is the input of [TenantClient.GetDestinationPermissions].
type DestinationPermissionsInput struct {
	// It may be partial. A placeholder stands for what is missing.
	Config map[string]*string `json:"config,omitzero"`
}

// Endpoint is a row of [TenantClient.ListEndpoints].
type Endpoint struct {
	verbatim `json:"-"`

	// Where an endpoint of a further kind delivers, as KIND://HOST/NAME. Its attempts have it as their url.
	Address       string `json:"address,omitzero"`
	AlsoPublicKey string `json:"alsoPublicKey,omitzero"`
	// Only in the answer to a request that gives alsoSignWith or alsoSecret.
	AlsoSecret   string    `json:"alsoSecret,omitzero"`
	AlsoSignWith *string   `json:"alsoSignWith"`
	Batch        *Batching `json:"batch"`
	BreakerOpen  bool      `json:"breakerOpen"`
	Channels     []string  `json:"channels"`
	Concurrency  *int64    `json:"concurrency"`
	// Where an endpoint of a further kind delivers, in place of url.
	Config              map[string]string `json:"config,omitzero"`
	ConsecutiveFailures int64             `json:"consecutiveFailures"`
	CreatedAt           time.Time         `json:"createdAt"`
	// Which credentials are stored. Their values are never shown.
	CredentialNames []string   `json:"credentialNames,omitzero"`
	Description     string     `json:"description"`
	Events          []string   `json:"events"`
	FailingSince    *time.Time `json:"failingSince"`
	Filter          *string    `json:"filter"`
	// The names of the custom headers. Their values are never shown.
	Headers []string `json:"headers"`
	// Until when Retry-After or the circuit breaker holds its deliveries.
	HeldUntil *time.Time `json:"heldUntil"`
	ID        string     `json:"id"`
	// Nodes differ in the kinds that they have.
	Kind                        string            `json:"kind"`
	Metadata                    map[string]string `json:"metadata"`
	OAuth2                      *OAuth2Summary    `json:"oauth2"`
	Ordered                     bool              `json:"ordered"`
	PreviousAlsoSecretExpiresAt *time.Time        `json:"previousAlsoSecretExpiresAt,omitzero"`
	PreviousSecretExpiresAt     *time.Time        `json:"previousSecretExpiresAt"`
	Profile                     string            `json:"profile"`
	// What receivers verify with, if the profile signs with a private key.
	PublicKey string         `json:"publicKey,omitzero"`
	RateLimit *float64       `json:"rateLimit"`
	Retry     *RetrySchedule `json:"retry"`
	// Only in the answer that creates the endpoint.
	Secret string         `json:"secret,omitzero"`
	Status EndpointStatus `json:"status"`
	// Why it is not active: manual, failing, gone (it answered 410) or pause_expired.
	StatusReason    *EndpointStatusReason `json:"statusReason"`
	StatusSince     time.Time             `json:"statusSince"`
	SuccessStatuses []int64               `json:"successStatuses"`
	TenantID        string                `json:"tenantId"`
	Timeout         *string               `json:"timeout"`
	TLS             *TLSSummary           `json:"tls"`
	Transformation  *Transformation       `json:"transformation"`
	UpdatedAt       time.Time             `json:"updatedAt"`
	// Empty unless the kind is push.
	URL string `json:"url"`
}

// EndpointDeadLettersData is the data of an event that Ulak publishes itself.
type EndpointDeadLettersData struct {
	Count      int64  `json:"count"`
	EndpointID string `json:"endpointId"`
	// How many ended for each reason.
	Reasons map[string]int64 `json:"reasons"`
	// A replay from this time covers them.
	Since    time.Time `json:"since"`
	TenantID string    `json:"tenantId"`
}

// EndpointDisabledDataReason is one of the values below. A newer server may add others.
type EndpointDisabledDataReason string

// The values of EndpointDisabledDataReason.
const (
	EndpointDisabledDataReasonPauseExpired EndpointDisabledDataReason = "pause_expired"
	EndpointDisabledDataReasonManual       EndpointDisabledDataReason = "manual"
)

// EndpointDisabledData is the data of an event that Ulak publishes itself.
type EndpointDisabledData struct {
	EndpointID string                     `json:"endpointId"`
	Reason     EndpointDisabledDataReason `json:"reason"`
	TenantID   string                     `json:"tenantId"`
}

// EndpointFailingData is the data of an event that Ulak publishes itself.
type EndpointFailingData struct {
	ConsecutiveFailures int64  `json:"consecutiveFailures"`
	EndpointID          string `json:"endpointId"`
	// When the first of them ended.
	FailingSince time.Time `json:"failingSince"`
	// The kind of the latest, such as status, timeout or dns.
	Failure Failure `json:"failure,omitzero"`
	// Of the latest, if a response came.
	StatusCode int64  `json:"statusCode,omitzero"`
	TenantID   string `json:"tenantId"`
}

// OAuth2Input is part of [EndpointInput].
type OAuth2Input struct {
	Audience Nullable[string] `json:"audience,omitzero"`
	// client_secret_basic (the default) or client_secret_post.
	AuthMethod Nullable[string] `json:"authMethod,omitzero"`
	// Required.
	ClientID Nullable[string] `json:"clientId,omitzero"`
	// Required, and never shown again.
	ClientSecret Nullable[string] `json:"clientSecret,omitzero"`
	Resource     Nullable[string] `json:"resource,omitzero"`
	// Scopes, separated by spaces.
	Scope Nullable[string] `json:"scope,omitzero"`
	// Required. When it changes, give clientSecret again.
	TokenURL Nullable[string] `json:"tokenUrl,omitzero"`
}

// RetryInput is part of [EndpointInput].
type RetryInput struct {
	MaxAttempts Nullable[int64] `json:"maxAttempts,omitzero"`
	// The wait after each attempt; the last repeats.
	Schedule Nullable[[]string] `json:"schedule,omitzero"`
}

// TLSInput is part of [EndpointInput].
type TLSInput struct {
	// Certificates in PEM that this endpoint trusts beside the deployment's.
	CA Nullable[string] `json:"ca,omitzero"`
	// A client certificate in PEM, followed by its intermediates.
	Certificate Nullable[string] `json:"certificate,omitzero"`
	// Its private key in PEM, without a passphrase.
	Key Nullable[string] `json:"key,omitzero"`
}

// TransformationInput is part of [EndpointInput].
type TransformationInput struct {
	// JavaScript that declares handler(webhook).
	Code Nullable[string] `json:"code,omitzero"`
	// A new script is enabled unless this is false.
	Enabled Nullable[bool] `json:"enabled,omitzero"`
	// The script's webhook.env, sealed. Null removes one.
	Variables Nullable[map[string]*string] `json:"variables,omitzero"`
}

// EndpointInput is the input of [TenantClient.UpdateEndpoint].
type EndpointInput struct {
	// Operator only. The second profile's secret. Ulak makes one if there is none, or for null.
	AlsoSecret Nullable[string] `json:"alsoSecret,omitzero"`
	// Operator only. A second profile, whose headers are sent too, over the same body.
	AlsoSignWith Nullable[string] `json:"alsoSignWith,omitzero"`
	// Send several events in a request, as {events: [{id, type, payload}]}; a raw payload that is not JSON goes as a string. {} takes the defaults, and null ends batches.
	Batch Nullable[BatchingInput] `json:"batch,omitzero"`
	// Get only events that have one of these channels. Without any, channels do not matter.
	Channels Nullable[[]string] `json:"channels,omitzero"`
	// Operator only. The most requests under way at once.
	Concurrency Nullable[int64] `json:"concurrency,omitzero"`
	// For a kind that the operator has added, in place of url. In a patch, a null value removes a field.
	Config Nullable[map[string]*string] `json:"config,omitzero"`
	// For such a kind. They are sealed, and never shown again. A patch replaces them all.
	Credentials Nullable[map[string]*string] `json:"credentials,omitzero"`
	Description Nullable[string]             `json:"description,omitzero"`
	// Exact types, families such as order.*, or * (the default).
	Events Nullable[[]string] `json:"events,omitzero"`
	// A CEL expression over type, channels and data. Events for which it is false are skipped.
	Filter Nullable[string] `json:"filter,omitzero"`
	// Sent with each request, and sealed like the secret. In a patch, a null value removes a header.
	Headers Nullable[map[string]*string] `json:"headers,omitzero"`
	// push (the default), pull for an endpoint that is polled, or one of /destination-kinds. It cannot change.
	Kind Nullable[string] `json:"kind,omitzero"`
	// Your own notes. In a patch, a null value removes a name.
	Metadata Nullable[map[string]*string] `json:"metadata,omitzero"`
	// Client credentials, with which each request gets a bearer token.
	OAuth2 Nullable[OAuth2Input] `json:"oauth2,omitzero"`
	// Send events that share an orderingKey one at a time, in order.
	Ordered Nullable[bool] `json:"ordered,omitzero"`
	// Operator only.
	Profile Nullable[string] `json:"profile,omitzero"`
	// Requests per second.
	RateLimit Nullable[float64] `json:"rateLimit,omitzero"`
	// Operator only. What it leaves out is the profile's.
	Retry Nullable[RetryInput] `json:"retry,omitzero"`
	// An existing secret to sign with. In a patch it replaces every older one at once.
	Secret Nullable[string] `json:"secret,omitzero"`
	// Statuses that count as success beside 2xx. Redirects are not followed.
	SuccessStatuses Nullable[[]int64] `json:"successStatuses,omitzero"`
	// Operator only. Replaces the profile's.
	Timeout Nullable[string] `json:"timeout,omitzero"`
	// A private authority and a client certificate. They are sealed, and never shown again.
	TLS Nullable[TLSInput] `json:"tls,omitzero"`
	// A script that reshapes each request. Null removes it.
	Transformation Nullable[TransformationInput] `json:"transformation,omitzero"`
	URL            Nullable[string]              `json:"url,omitzero"`
}

// EndpointList is a page of [TenantClient.ListEndpoints].
type EndpointList struct {
	verbatim `json:"-"`

	Data []Endpoint `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// EndpointPausedDataReason is one of the values below. A newer server may add others.
type EndpointPausedDataReason string

// The values of EndpointPausedDataReason.
const (
	EndpointPausedDataReasonFailing EndpointPausedDataReason = "failing"
	EndpointPausedDataReasonGone    EndpointPausedDataReason = "gone"
	EndpointPausedDataReasonManual  EndpointPausedDataReason = "manual"
)

// EndpointPausedData is the data of an event that Ulak publishes itself.
type EndpointPausedData struct {
	EndpointID string                   `json:"endpointId"`
	Reason     EndpointPausedDataReason `json:"reason"`
	TenantID   string                   `json:"tenantId"`
}

// PreviousSecretRecord is part of [EndpointRecord].
type PreviousSecretRecord struct {
	ExpiresAt time.Time `json:"expiresAt"`
	Secret    string    `json:"secret"`
}

// OAuth2 is part of [EndpointRecord].
type OAuth2 struct {
	Audience     string `json:"audience,omitzero"`
	AuthMethod   string `json:"authMethod,omitzero"`
	ClientID     string `json:"clientId"`
	ClientSecret string `json:"clientSecret"`
	Resource     string `json:"resource,omitzero"`
	Scope        string `json:"scope,omitzero"`
	TokenURL     string `json:"tokenUrl"`
}

// RetryRecord is part of [EndpointRecord].
type RetryRecord struct {
	MaxAttempts *int64   `json:"maxAttempts,omitzero"`
	Schedule    []string `json:"schedule,omitzero"`
}

// TransformationRecord is part of [EndpointRecord].
type TransformationRecord struct {
	Code    *string `json:"code,omitzero"`
	Enabled *bool   `json:"enabled,omitzero"`
	// operator (the default) or tenant.
	SetBy TransformationSetBy `json:"setBy,omitzero"`
	// Exported only with the secrets.
	Variables map[string]string `json:"variables,omitzero"`
}

// EndpointRecord is a row of [Client.ExportEndpoints].
type EndpointRecord struct {
	verbatim `json:"-"`

	AlsoPreviousSecrets []PreviousSecretRecord `json:"alsoPreviousSecrets,omitzero"`
	AlsoSecret          *string                `json:"alsoSecret,omitzero"`
	AlsoSignWith        *string                `json:"alsoSignWith,omitzero"`
	Batch               *BatchingRecord        `json:"batch,omitzero"`
	Channels            []string               `json:"channels,omitzero"`
	Concurrency         *int64                 `json:"concurrency,omitzero"`
	Config              map[string]string      `json:"config,omitzero"`
	CreatedAt           string                 `json:"createdAt,omitzero"`
	Credentials         map[string]string      `json:"credentials,omitzero"`
	Description         *string                `json:"description,omitzero"`
	Events              []string               `json:"events,omitzero"`
	Filter              *string                `json:"filter,omitzero"`
	Headers             map[string]string      `json:"headers,omitzero"`
	ID                  string                 `json:"id"`
	Kind                *string                `json:"kind,omitzero"`
	Metadata            map[string]string      `json:"metadata,omitzero"`
	OAuth2              *OAuth2                `json:"oauth2,omitzero"`
	Ordered             *bool                  `json:"ordered,omitzero"`
	PreviousSecrets     []PreviousSecretRecord `json:"previousSecrets,omitzero"`
	Profile             *string                `json:"profile,omitzero"`
	RateLimit           *float64               `json:"rateLimit,omitzero"`
	Record              string                 `json:"record"`
	Retry               *RetryRecord           `json:"retry,omitzero"`
	Secret              *string                `json:"secret,omitzero"`
	Status              string                 `json:"status,omitzero"`
	StatusReason        string                 `json:"statusReason,omitzero"`
	SuccessStatuses     []int64                `json:"successStatuses,omitzero"`
	// It came through the Svix API, where the operator can read its secret and headers again.
	Svix           *bool                 `json:"svix,omitzero"`
	TenantID       string                `json:"tenantId"`
	Timeout        *string               `json:"timeout,omitzero"`
	TLS            *ClientTLS            `json:"tls,omitzero"`
	Transformation *TransformationRecord `json:"transformation,omitzero"`
	Uid            *string               `json:"uid,omitzero"`
	URL            string                `json:"url,omitzero"`
}

// EndpointRecordList is a page of [Client.ExportEndpoints].
type EndpointRecordList struct {
	verbatim `json:"-"`

	Data []EndpointRecord `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// EndpointRecoveredDataReason is one of the values below. A newer server may add others.
type EndpointRecoveredDataReason string

// The values of EndpointRecoveredDataReason.
const (
	EndpointRecoveredDataReasonResumed   EndpointRecoveredDataReason = "resumed"
	EndpointRecoveredDataReasonSucceeded EndpointRecoveredDataReason = "succeeded"
)

// EndpointRecoveredData is the data of an event that Ulak publishes itself.
type EndpointRecoveredData struct {
	EndpointID string                      `json:"endpointId"`
	Reason     EndpointRecoveredDataReason `json:"reason"`
	TenantID   string                      `json:"tenantId"`
}

// Tally is part of [EndpointSummary].
type Tally struct {
	// All other attempts.
	Failures int64 `json:"failures"`
	// Of the attempts that got a response; null if none did.
	MeanResponseMs    *float64  `json:"meanResponseMs"`
	Since             time.Time `json:"since"`
	SlowestResponseMs *float64  `json:"slowestResponseMs"`
	// Attempts that were answered with 2xx.
	Successes int64 `json:"successes"`
}

// EndpointSummary is a row of [TenantClient.ListEndpointSummaries].
type EndpointSummary struct {
	verbatim `json:"-"`

	Backlog    Backlog `json:"backlog"`
	EndpointID string  `json:"endpointId"`
	Total      Tally   `json:"total"`
}

// EndpointSummaryList is a page of [TenantClient.ListEndpointSummaries].
type EndpointSummaryList struct {
	verbatim `json:"-"`

	Data []EndpointSummary `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// Erasure is the answer to [TenantClient.EraseEvents].
type Erasure struct {
	verbatim `json:"-"`

	// If false, the rest is erased in the background, also after a restart. Repeat the request to wait for that.
	Done bool `json:"done"`
	// Events that have the tag, including any that were erased before.
	EventCount int64 `json:"eventCount"`
}

// ErrorCode is one of the values below. A newer server may add others.
type ErrorCode string

// The values of ErrorCode.
const (
	ErrorCodeAliasTaken           ErrorCode = "alias_taken"
	ErrorCodeBatchTooLarge        ErrorCode = "batch_too_large"
	ErrorCodeBlockedEventType     ErrorCode = "blocked_event_type"
	ErrorCodeBodyTooLarge         ErrorCode = "body_too_large"
	ErrorCodeCannotSign           ErrorCode = "cannot_sign"
	ErrorCodeClusterKey           ErrorCode = "cluster_key"
	ErrorCodeCredentialsRequired  ErrorCode = "credentials_required"
	ErrorCodeDataNotKept          ErrorCode = "data_not_kept"
	ErrorCodeDataTooLarge         ErrorCode = "data_too_large"
	ErrorCodeDeliveryCanceled     ErrorCode = "delivery_canceled"
	ErrorCodeEmailRequired        ErrorCode = "email_required"
	ErrorCodeEmailTooLong         ErrorCode = "email_too_long"
	ErrorCodeEndpointDeleted      ErrorCode = "endpoint_deleted"
	ErrorCodeEndpointDisabled     ErrorCode = "endpoint_disabled"
	ErrorCodeEndpointIDTaken      ErrorCode = "endpoint_id_taken"
	ErrorCodeEndpointLimit        ErrorCode = "endpoint_limit"
	ErrorCodeEventBlocked         ErrorCode = "event_blocked"
	ErrorCodeEventErased          ErrorCode = "event_erased"
	ErrorCodeEventIDReused        ErrorCode = "event_id_reused"
	ErrorCodeEventScheduled       ErrorCode = "event_scheduled"
	ErrorCodeEventTypeArchived    ErrorCode = "event_type_archived"
	ErrorCodeEventTypeExists      ErrorCode = "event_type_exists"
	ErrorCodeForbiddenAddress     ErrorCode = "forbidden_address"
	ErrorCodeForbiddenHost        ErrorCode = "forbidden_host"
	ErrorCodeForbiddenPort        ErrorCode = "forbidden_port"
	ErrorCodeHeadersRequired      ErrorCode = "headers_required"
	ErrorCodeHTTPSRequired        ErrorCode = "https_required"
	ErrorCodeIdempotencyKeyReused ErrorCode = "idempotency_key_reused"
	ErrorCodeInternalError        ErrorCode = "internal_error"
	ErrorCodeInvalidBatch         ErrorCode = "invalid_batch"
	ErrorCodeInvalidCertificate   ErrorCode = "invalid_certificate"
	ErrorCodeInvalidCursor        ErrorCode = "invalid_cursor"
	ErrorCodeInvalidData          ErrorCode = "invalid_data"
	ErrorCodeInvalidEmail         ErrorCode = "invalid_email"
	ErrorCodeInvalidEventType     ErrorCode = "invalid_event_type"
	ErrorCodeInvalidEvents        ErrorCode = "invalid_events"
	ErrorCodeInvalidFilter        ErrorCode = "invalid_filter"
	ErrorCodeInvalidHeader        ErrorCode = "invalid_header"
	ErrorCodeInvalidID            ErrorCode = "invalid_id"
	ErrorCodeInvalidJSON          ErrorCode = "invalid_json"
	ErrorCodeInvalidKey           ErrorCode = "invalid_key"
	ErrorCodeInvalidLink          ErrorCode = "invalid_link"
	ErrorCodeInvalidPeriod        ErrorCode = "invalid_period"
	ErrorCodeInvalidPermission    ErrorCode = "invalid_permission"
	ErrorCodeInvalidPointer       ErrorCode = "invalid_pointer"
	ErrorCodeInvalidQuery         ErrorCode = "invalid_query"
	ErrorCodeInvalidSchema        ErrorCode = "invalid_schema"
	ErrorCodeInvalidScript        ErrorCode = "invalid_script"
	ErrorCodeInvalidSecret        ErrorCode = "invalid_secret"
	ErrorCodeInvalidTagName       ErrorCode = "invalid_tag_name"
	ErrorCodeInvalidTenantID      ErrorCode = "invalid_tenant_id"
	ErrorCodeInvalidText          ErrorCode = "invalid_text"
	ErrorCodeInvalidTime          ErrorCode = "invalid_time"
	ErrorCodeInvalidToken         ErrorCode = "invalid_token"
	ErrorCodeInvalidURL           ErrorCode = "invalid_url"
	ErrorCodeInvalidValue         ErrorCode = "invalid_value"
	ErrorCodeJwksUnavailable      ErrorCode = "jwks_unavailable"
	ErrorCodeLimitExceeded        ErrorCode = "limit_exceeded"
	ErrorCodeLinkEnded            ErrorCode = "link_ended"
	ErrorCodeLinkExpired          ErrorCode = "link_expired"
	ErrorCodeMailNotSetUp         ErrorCode = "mail_not_set_up"
	ErrorCodeMalformedBody        ErrorCode = "malformed_body"
	ErrorCodeMethodNotAllowed     ErrorCode = "method_not_allowed"
	ErrorCodeMissingData          ErrorCode = "missing_data"
	ErrorCodeMissingFilter        ErrorCode = "missing_filter"
	ErrorCodeMissingToken         ErrorCode = "missing_token"
	ErrorCodeNoExample            ErrorCode = "no_example"
	ErrorCodeNodesDisagree        ErrorCode = "nodes_disagree"
	ErrorCodeNotFound             ErrorCode = "not_found"
	ErrorCodeNotPullEndpoint      ErrorCode = "not_pull_endpoint"
	ErrorCodeNothingToWrite       ErrorCode = "nothing_to_write"
	ErrorCodeOutboxUnavailable    ErrorCode = "outbox_unavailable"
	ErrorCodeOverloaded           ErrorCode = "overloaded"
	ErrorCodePermissionDenied     ErrorCode = "permission_denied"
	ErrorCodeProfilesClash        ErrorCode = "profiles_clash"
	ErrorCodePublishRateLimited   ErrorCode = "publish_rate_limited"
	ErrorCodeRateLimited          ErrorCode = "rate_limited"
	ErrorCodeRekeyIncomplete      ErrorCode = "rekey_incomplete"
	ErrorCodeRekeyRunning         ErrorCode = "rekey_running"
	ErrorCodeReplayLimit          ErrorCode = "replay_limit"
	ErrorCodeReservedHeader       ErrorCode = "reserved_header"
	ErrorCodeRotationInProgress   ErrorCode = "rotation_in_progress"
	ErrorCodeRouteNotFound        ErrorCode = "route_not_found"
	ErrorCodeSchemaRequired       ErrorCode = "schema_required"
	ErrorCodeSchemaViolation      ErrorCode = "schema_violation"
	ErrorCodeScriptsUnavailable   ErrorCode = "scripts_unavailable"
	ErrorCodeSecretNotReadable    ErrorCode = "secret_not_readable"
	ErrorCodeSecretUnreadable     ErrorCode = "secret_unreadable"
	ErrorCodeSessionEnded         ErrorCode = "session_ended"
	ErrorCodeSeveralEmails        ErrorCode = "several_emails"
	ErrorCodeStoreUnavailable     ErrorCode = "store_unavailable"
	ErrorCodeTagRequired          ErrorCode = "tag_required"
	ErrorCodeTenantRequired       ErrorCode = "tenant_required"
	ErrorCodeTokenExpired         ErrorCode = "token_expired"
	ErrorCodeTooManyConfirmations ErrorCode = "too_many_confirmations"
	ErrorCodeTooManyContacts      ErrorCode = "too_many_contacts"
	ErrorCodeTooManySecrets       ErrorCode = "too_many_secrets"
	ErrorCodeUnknownDelivery      ErrorCode = "unknown_delivery"
	ErrorCodeUnknownEventType     ErrorCode = "unknown_event_type"
	ErrorCodeUnknownField         ErrorCode = "unknown_field"
	ErrorCodeUnknownParameter     ErrorCode = "unknown_parameter"
	ErrorCodeUnknownProfile       ErrorCode = "unknown_profile"
	ErrorCodeUnsupportedScheme    ErrorCode = "unsupported_scheme"
	ErrorCodeURLHasCredentials    ErrorCode = "url_has_credentials"
	ErrorCodeURLHasFragment       ErrorCode = "url_has_fragment"
)

// EventMatch is one of the values below. A newer server may add others.
type EventMatch string

// The values of EventMatch.
const (
	EventMatchID             EventMatch = "id"
	EventMatchDeliveryID     EventMatch = "delivery_id"
	EventMatchIdempotencyKey EventMatch = "idempotency_key"
	EventMatchTag            EventMatch = "tag"
	EventMatchData           EventMatch = "data"
)

// SetAsideReason is part of [Event].
type SetAsideReason struct {
	// Stable; the code that a publish over HTTP would be refused with.
	Code ErrorCode `json:"code"`
	// The cause and the remedy, for people.
	Reason string `json:"reason"`
	// The set-aside row, which the operator can retry or delete.
	RowID string `json:"rowId"`
}

// Event is a row of [TenantClient.ListEvents].
type Event struct {
	verbatim `json:"-"`

	Blocked   bool     `json:"blocked"`
	BlockedBy string   `json:"blockedBy,omitzero"`
	Channels  []string `json:"channels"`
	// When Ulak accepted it. A scheduled event is accepted anew when it falls due.
	CreatedAt   time.Time `json:"createdAt"`
	DeliverAt   time.Time `json:"deliverAt,omitzero"`
	EndpointIDs []string  `json:"endpointIds,omitzero"`
	// Its data and the responses to it have been removed.
	Erased bool   `json:"erased"`
	ID     string `json:"id"`
	// With q, where the text was found.
	Match       EventMatch `json:"match,omitzero"`
	OccurredAt  time.Time  `json:"occurredAt"`
	OrderingKey *string    `json:"orderingKey"`
	RetainData  *string    `json:"retainData,omitzero"`
	// It waits for its deliverAt.
	Scheduled bool `json:"scheduled,omitzero"`
	// When an event that has waited for its deliverAt was published.
	ScheduledAt time.Time `json:"scheduledAt,omitzero"`
	// Rises per tenant in commit order, with gaps, and stays below 2^53. 0 until deliverAt.
	Sequence int64 `json:"sequence"`
	// The event was not accepted. Only its id, tenant, type and times are given.
	SetAside *SetAsideReason `json:"setAside,omitzero"`
	Tags     []string        `json:"tags"`
	TenantID string          `json:"tenantId"`
	Type     string          `json:"type"`
}

// FateReason is one of the values below. A newer server may add others.
type FateReason string

// The values of FateReason.
const (
	FateReasonAttemptsExhausted    FateReason = "attempts_exhausted"
	FateReasonRejected             FateReason = "rejected"
	FateReasonBlocked              FateReason = "blocked"
	FateReasonHeldTooLong          FateReason = "held_too_long"
	FateReasonNotPolled            FateReason = "not_polled"
	FateReasonPauseExpired         FateReason = "pause_expired"
	FateReasonEndpointDeleted      FateReason = "endpoint_deleted"
	FateReasonErased               FateReason = "erased"
	FateReasonCanceledByScript     FateReason = "canceled_by_script"
	FateReasonNotSubscribed        FateReason = "not_subscribed"
	FateReasonNoSharedChannel      FateReason = "no_shared_channel"
	FateReasonFilteredOut          FateReason = "filtered_out"
	FateReasonNotTargeted          FateReason = "not_targeted"
	FateReasonEndpointDisabled     FateReason = "endpoint_disabled"
	FateReasonEndpointCreatedLater FateReason = "endpoint_created_later"
)

// FateStatus is one of the values below. A newer server may add others.
type FateStatus string

// The values of FateStatus.
const (
	FateStatusPending   FateStatus = "pending"
	FateStatusSucceeded FateStatus = "succeeded"
	FateStatusFailed    FateStatus = "failed"
	FateStatusCanceled  FateStatus = "canceled"
	FateStatusSkipped   FateStatus = "skipped"
)

// Fate is part of [EventDetail].
type Fate struct {
	AttemptCount int64   `json:"attemptCount"`
	DeliveryID   *string `json:"deliveryId"`
	EndpointID   string  `json:"endpointId"`
	// The endpoint's filter ended in an error, so the event was delivered.
	FilterFailed bool `json:"filterFailed,omitzero"`
	// Without the response.
	LastAttempt *Attempt `json:"lastAttempt"`
	// Why it was skipped, or the delivery's statusReason.
	Reason *FateReason `json:"reason"`
	// What gets it there, in order.
	Remedies []Remedy `json:"remedies"`
	// The delivery's status, or skipped if there is no delivery.
	Status FateStatus `json:"status"`
	// What holds it. Null unless it is pending.
	Wait *Wait `json:"wait"`
}

// EventDetail is the answer to [TenantClient.GetEvent].
type EventDetail struct {
	verbatim `json:"-"`

	Blocked   bool     `json:"blocked"`
	BlockedBy string   `json:"blockedBy,omitzero"`
	Channels  []string `json:"channels"`
	// When Ulak accepted it. A scheduled event is accepted anew when it falls due.
	CreatedAt time.Time `json:"createdAt"`
	// Absent if the event is blocked or erased.
	Data        json.RawMessage `json:"data,omitzero"`
	DeliverAt   time.Time       `json:"deliverAt,omitzero"`
	EndpointIDs []string        `json:"endpointIds,omitzero"`
	// What became of the event at each endpoint.
	Endpoints []Fate `json:"endpoints"`
	// Its data and the responses to it have been removed.
	Erased bool   `json:"erased"`
	ID     string `json:"id"`
	// With q, where the text was found.
	Match       EventMatch `json:"match,omitzero"`
	OccurredAt  time.Time  `json:"occurredAt"`
	OrderingKey *string    `json:"orderingKey"`
	RetainData  *string    `json:"retainData,omitzero"`
	// It waits for its deliverAt.
	Scheduled bool `json:"scheduled,omitzero"`
	// When an event that has waited for its deliverAt was published.
	ScheduledAt time.Time `json:"scheduledAt,omitzero"`
	// Rises per tenant in commit order, with gaps, and stays below 2^53. 0 until deliverAt.
	Sequence int64 `json:"sequence"`
	// The event was not accepted. Only its id, tenant, type and times are given.
	SetAside *SetAsideReason `json:"setAside,omitzero"`
	Tags     []string        `json:"tags"`
	TenantID string          `json:"tenantId"`
	Type     string          `json:"type"`
}

// EventList is a page of [TenantClient.ListEvents].
type EventList struct {
	verbatim `json:"-"`

	Data []Event `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
	// With q: an outbox did not answer, so its set-aside events are missing.
	OutboxUnreachable bool `json:"outboxUnreachable,omitzero"`
	// With q and a nextCursor: older events have not been scanned yet.
	SearchedBackTo time.Time `json:"searchedBackTo,omitzero"`
}

// EventType is a row of [Client.ListEventTypes].
type EventType struct {
	verbatim `json:"-"`

	CreatedAt   time.Time         `json:"createdAt"`
	Deprecated  bool              `json:"deprecated"`
	Description string            `json:"description"`
	Enforce     bool              `json:"enforce"`
	Example     json.RawMessage   `json:"example,omitzero"`
	Name        string            `json:"name"`
	Schema      json.RawMessage   `json:"schema,omitzero"`
	Tags        map[string]string `json:"tags,omitzero"`
	UpdatedAt   time.Time         `json:"updatedAt"`
}

// EventTypeInput is the input of [Client.PutEventType].
type EventTypeInput struct {
	// Tell readers of the catalog to move away. Such events are still delivered.
	Deprecated  Nullable[bool]   `json:"deprecated,omitzero"`
	Description Nullable[string] `json:"description,omitzero"`
	// Refuse a publish whose data does not fit the schema.
	Enforce Nullable[bool] `json:"enforce,omitzero"`
	// Typical data. A patch replaces it whole.
	Example json.RawMessage `json:"example,omitzero"`
	// A JSON Schema of the data that refers to nothing outside itself. A patch replaces it whole.
	Schema json.RawMessage `json:"schema,omitzero"`
	// JSON Pointers by name: events get the tag NAME:VALUE. Replaced whole.
	Tags Nullable[map[string]string] `json:"tags,omitzero"`
}

// EventTypeList is a page of [Client.ListEventTypes].
type EventTypeList struct {
	verbatim `json:"-"`

	Data []EventType `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// EventTypeRecord is a row of [Client.ExportEventTypes].
type EventTypeRecord struct {
	verbatim `json:"-"`

	Archived    *bool           `json:"archived,omitzero"`
	CreatedAt   string          `json:"createdAt,omitzero"`
	Deprecated  *bool           `json:"deprecated,omitzero"`
	Description *string         `json:"description,omitzero"`
	Enforce     *bool           `json:"enforce,omitzero"`
	Example     json.RawMessage `json:"example,omitzero"`
	FeatureFlag *string         `json:"featureFlag,omitzero"`
	GroupName   *string         `json:"groupName,omitzero"`
	Name        string          `json:"name"`
	Record      string          `json:"record"`
	Schema      json.RawMessage `json:"schema,omitzero"`
	// The schemas by version that the Svix API shows.
	SchemaVersions json.RawMessage   `json:"schemaVersions,omitzero"`
	Tags           map[string]string `json:"tags,omitzero"`
}

// EventTypeRecordList is a page of [Client.ExportEventTypes].
type EventTypeRecordList struct {
	verbatim `json:"-"`

	Data []EventTypeRecord `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// FilterTrial is part of [FilterTrials].
type FilterTrial struct {
	CreatedAt time.Time `json:"createdAt"`
	// Whether the filter lets the event through, as it does after an error.
	Delivered bool    `json:"delivered"`
	Error     *string `json:"error"`
	EventID   string  `json:"eventId"`
	Type      string  `json:"type"`
}

// FilterTrialInput is the input of [TenantClient.TryFilter].
type FilterTrialInput struct {
	// A CEL expression over type, channels and data.
	Filter string `json:"filter"`
	// How many of the latest events to try: 20 unless set, and at most 100.
	Limit *int64 `json:"limit,omitzero"`
	// Only events of this type.
	Type string `json:"type,omitzero"`
}

// FilterTrials is the answer to [TenantClient.TryFilter].
type FilterTrials struct {
	verbatim `json:"-"`

	Data []FilterTrial `json:"data"`
}

// FinishedReplayStatus is one of the values below. A newer server may add others.
type FinishedReplayStatus string

// The values of FinishedReplayStatus.
const (
	FinishedReplayStatusCompleted FinishedReplayStatus = "completed"
	FinishedReplayStatusCanceled  FinishedReplayStatus = "canceled"
)

// ReplayScope is one of the values below. A newer server may add others.
type ReplayScope string

// The values of ReplayScope.
const (
	ReplayScopeFailed  ReplayScope = "failed"
	ReplayScopeAll     ReplayScope = "all"
	ReplayScopeMissing ReplayScope = "missing"
)

// FinishedReplay is part of [ReplayFinishedData].
type FinishedReplay struct {
	Done   int64                `json:"done"`
	ID     string               `json:"id"`
	Status FinishedReplayStatus `json:"status"`
	Which  ReplayScope          `json:"which"`
}

// TenantRecord is a row of [Client.ExportTenants].
type TenantRecord struct {
	verbatim `json:"-"`

	CreatedAt string `json:"createdAt,omitzero"`
	// Keep it, since the tenant's trust policies name it.
	ExternalID   string            `json:"externalId,omitzero"`
	ID           string            `json:"id"`
	MaxEndpoints *int64            `json:"maxEndpoints,omitzero"`
	Metadata     map[string]string `json:"metadata,omitzero"`
	Name         string            `json:"name,omitzero"`
	PublishRate  *int64            `json:"publishRate,omitzero"`
	Record       string            `json:"record"`
	ThrottleRate int64             `json:"throttleRate,omitzero"`
	Uid          string            `json:"uid,omitzero"`
}

// ImportInput is the input of [Client.ImportRecords].
type ImportInput struct {
	// The tenants to show in usage.
	Count []string `json:"count,omitzero"`
	// Store nothing.
	DryRun bool `json:"dryRun,omitzero"`
	// Make a secret for a new endpoint that has none, instead of refusing it.
	NewSecrets bool              `json:"newSecrets,omitzero"`
	Records    []json.RawMessage `json:"records"`
	// Set the given fields of what exists already.
	Update bool `json:"update,omitzero"`
}

// ImportResultOutcome is one of the values below. A newer server may add others.
type ImportResultOutcome string

// The values of ImportResultOutcome.
const (
	ImportResultOutcomeCreated   ImportResultOutcome = "created"
	ImportResultOutcomeUpdated   ImportResultOutcome = "updated"
	ImportResultOutcomeUnchanged ImportResultOutcome = "unchanged"
	ImportResultOutcomeDiffers   ImportResultOutcome = "differs"
	ImportResultOutcomeRefused   ImportResultOutcome = "refused"
)

// ImportResult is part of [ImportReport].
type ImportResult struct {
	Code   ErrorCode `json:"code,omitzero"`
	Detail string    `json:"detail,omitzero"`
	Field  string    `json:"field,omitzero"`
	// differs: it exists with other values, and was left as it is.
	Outcome ImportResultOutcome `json:"outcome"`
}

// TenantUsage is part of [ImportReport].
type TenantUsage struct {
	// Before this import.
	Endpoints int64 `json:"endpoints"`
	// An import may exceed it.
	Limit    int64  `json:"limit"`
	TenantID string `json:"tenantId"`
}

// ImportReport is the answer to [Client.ImportRecords].
type ImportReport struct {
	verbatim `json:"-"`

	// One for each record, in order.
	Results []ImportResult `json:"results"`
	Usage   []TenantUsage  `json:"usage"`
}

// Incident is a row of [Client.ListIncidents].
type Incident struct {
	verbatim `json:"-"`

	// The failure of their last attempts; null if it is not known.
	Cause *Failure `json:"cause"`
	// Their dead letters, of any age.
	DeadLetterCount int64 `json:"deadLetterCount"`
	EndpointCount   int64 `json:"endpointCount"`
	// In lower case and without the port, as a replay takes it; null for endpoints without a URL.
	Host *string `json:"host"`
	// The endpoints' kind.
	Kind string `json:"kind"`
	// Deliveries that wait for these endpoints.
	PendingCount int64 `json:"pendingCount"`
	// When the first of them began to fail.
	Since time.Time `json:"since"`
	// Of those attempts; null if no response came.
	StatusCode *int64 `json:"statusCode"`
	// Those of the endpoints that are paused or disabled.
	StoppedCount int64 `json:"stoppedCount"`
	TenantCount  int64 `json:"tenantCount"`
}

// IncidentList is a page of [Client.ListIncidents].
type IncidentList struct {
	verbatim `json:"-"`

	Data []Incident `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// NewEndpointInput is the input of [Client.CreateSubscription].
type NewEndpointInput struct {
	// Operator only. The second profile's secret. Ulak makes one if there is none, or for null.
	AlsoSecret *string `json:"alsoSecret,omitzero"`
	// Operator only. A second profile, whose headers are sent too, over the same body.
	AlsoSignWith *string `json:"alsoSignWith,omitzero"`
	// Send several events in a request, as {events: [{id, type, payload}]}; a raw payload that is not JSON goes as a string. {} takes the defaults, and null ends batches.
	Batch *BatchingInput `json:"batch,omitzero"`
	// Get only events that have one of these channels. Without any, channels do not matter.
	Channels []string `json:"channels,omitzero"`
	// Operator only. The most requests under way at once.
	Concurrency *int64 `json:"concurrency,omitzero"`
	// For a kind that the operator has added, in place of url. In a patch, a null value removes a field.
	Config map[string]*string `json:"config,omitzero"`
	// For such a kind. They are sealed, and never shown again. A patch replaces them all.
	Credentials map[string]*string `json:"credentials,omitzero"`
	Description *string            `json:"description,omitzero"`
	// Exact types, families such as order.*, or * (the default).
	Events []string `json:"events,omitzero"`
	// A CEL expression over type, channels and data. Events for which it is false are skipped.
	Filter *string `json:"filter,omitzero"`
	// Sent with each request, and sealed like the secret. In a patch, a null value removes a header.
	Headers map[string]*string `json:"headers,omitzero"`
	// Operator only. An id that receivers already know.
	ID string `json:"id,omitzero"`
	// push (the default), pull for an endpoint that is polled, or one of /destination-kinds. It cannot change.
	Kind *string `json:"kind,omitzero"`
	// Your own notes. In a patch, a null value removes a name.
	Metadata map[string]*string `json:"metadata,omitzero"`
	// Client credentials, with which each request gets a bearer token.
	OAuth2 *OAuth2Input `json:"oauth2,omitzero"`
	// Send events that share an orderingKey one at a time, in order.
	Ordered *bool `json:"ordered,omitzero"`
	// Operator only.
	Profile *string `json:"profile,omitzero"`
	// Requests per second.
	RateLimit *float64 `json:"rateLimit,omitzero"`
	// Operator only. What it leaves out is the profile's.
	Retry *RetryInput `json:"retry,omitzero"`
	// An existing secret to sign with. In a patch it replaces every older one at once.
	Secret *string `json:"secret,omitzero"`
	// Statuses that count as success beside 2xx. Redirects are not followed.
	SuccessStatuses []int64 `json:"successStatuses,omitzero"`
	// Operator only. Replaces the profile's.
	Timeout *string `json:"timeout,omitzero"`
	// A private authority and a client certificate. They are sealed, and never shown again.
	TLS *TLSInput `json:"tls,omitzero"`
	// A script that reshapes each request. Null removes it.
	Transformation *TransformationInput `json:"transformation,omitzero"`
	// Required for a push endpoint, and for no other kind.
	URL string `json:"url,omitzero"`
}

// NewEventTypeInput is the input of [Client.CreateEventType].
type NewEventTypeInput struct {
	// Tell readers of the catalog to move away. Such events are still delivered.
	Deprecated  *bool   `json:"deprecated,omitzero"`
	Description *string `json:"description,omitzero"`
	// Refuse a publish whose data does not fit the schema.
	Enforce *bool `json:"enforce,omitzero"`
	// Typical data. A patch replaces it whole.
	Example json.RawMessage `json:"example,omitzero"`
	Name    string          `json:"name"`
	// A JSON Schema of the data that refers to nothing outside itself. A patch replaces it whole.
	Schema json.RawMessage `json:"schema,omitzero"`
	// JSON Pointers by name: events get the tag NAME:VALUE. Replaced whole.
	Tags map[string]string `json:"tags,omitzero"`
}

// OperatorReplayInput is the input of [Client.CreateReplayAcrossTenants].
type OperatorReplayInput struct {
	// Only endpoints with these ids.
	EndpointIDs []string `json:"endpointIds,omitzero"`
	// Only endpoints whose URL has this host name.
	Host *string `json:"host,omitzero"`
	// Do not resume endpoints that were paused automatically.
	KeepPaused bool `json:"keepPaused,omitzero"`
	// From the start of history unless set.
	Since time.Time `json:"since,omitzero"`
	// Only events with this tag.
	Tag *string `json:"tag,omitzero"`
	// Only this tenant.
	TenantID *string `json:"tenantId,omitzero"`
	// Only these event types, or families such as order.*.
	Types []string `json:"types,omitzero"`
	// Up to now unless set.
	Until time.Time   `json:"until,omitzero"`
	Which ReplayScope `json:"which,omitzero"`
}

// PortalLink is the answer to [TenantClient.CreatePortalLink].
type PortalLink struct {
	verbatim `json:"-"`

	// Never later than the expiry of the JWT or the API key that made the link.
	ExpiresAt    time.Time `json:"expiresAt"`
	FeatureFlags []string  `json:"featureFlags"`
	ID           string    `json:"id"`
	ReadOnly     bool      `json:"readOnly"`
	ReturnURL    *string   `json:"returnUrl"`
	// Whoever has it is let in, so treat it as a secret.
	URL  string  `json:"url"`
	User *string `json:"user"`
}

// PortalLinkInput is the input of [TenantClient.CreatePortalLink].
type PortalLinkInput struct {
	// How long the link works: 1h unless set, and at most 7d.
	ExpiresIn *string `json:"expiresIn,omitzero"`
	// An event type with a feature flag is shown only if the flag is here.
	FeatureFlags []string `json:"featureFlags,omitzero"`
	// The permission support can make such a link too.
	ReadOnly bool `json:"readOnly,omitzero"`
	// Where the link leads once it has ended: a URL, or a path.
	ReturnURL string `json:"returnUrl,omitzero"`
	// Who the link is for, for the audit log. Unless set, the sub of the caller's JWT.
	User string `json:"user,omitzero"`
}

// PulledDelivery is part of [PulledDeliveries].
type PulledDelivery struct {
	// The signed text. Verify it as it is, before parsing it.
	Body       string `json:"body"`
	DeliveryID string `json:"deliveryId"`
	EventID    string `json:"eventId"`
	EventType  string `json:"eventType"`
	// When another poll can get the delivery, unless it has been acknowledged.
	ExpiresAt time.Time `json:"expiresAt"`
	// The profile's headers, as a push would carry them.
	Headers map[string]string `json:"headers"`
}

// PulledDeliveries is the answer to [TenantClient.PollEndpoint].
type PulledDeliveries struct {
	verbatim `json:"-"`

	Data []PulledDelivery `json:"data"`
}

// Receipt is the answer to [TenantClient.Publish].
type Receipt struct {
	verbatim `json:"-"`

	Blocked bool `json:"blocked"`
	// The prefix that blocks the event's type.
	BlockedBy     string `json:"blockedBy,omitzero"`
	DeliveryCount int64  `json:"deliveryCount"`
	ID            string `json:"id"`
}

// RekeyForm is the input of [Client.Rekey].
type RekeyForm struct {
	// On SQLite only: the new key, which must already be in the encryption-key of the next start. Without it, a generated key is replaced, and otherwise the first encryption-key is used.
	Key *string `json:"key,omitzero"`
}

// Rekeying is the answer to [Client.Rekey].
type Rekeying struct {
	verbatim `json:"-"`

	// The key was generated, and has replaced the old one in the data folder.
	Generated bool   `json:"generated"`
	KeyID     string `json:"keyId"`
	// Endpoints whose secrets were sealed anew.
	Resealed int64 `json:"resealed"`
}

// ReplayStatus is one of the values below. A newer server may add others.
type ReplayStatus string

// The values of ReplayStatus.
const (
	ReplayStatusRunning   ReplayStatus = "running"
	ReplayStatusCompleted ReplayStatus = "completed"
	ReplayStatusCanceled  ReplayStatus = "canceled"
)

// Replay is a row of [TenantClient.ListReplays].
type Replay struct {
	verbatim `json:"-"`

	// Whether total and endpointCount are still rising.
	Counting  bool      `json:"counting"`
	CreatedAt time.Time `json:"createdAt"`
	// Deliveries queued so far, less those that a cancel has returned.
	Done          int64 `json:"done"`
	EndpointCount int64 `json:"endpointCount"`
	// Empty if it spans endpoints.
	EndpointID  string     `json:"endpointId"`
	EndpointIDs []string   `json:"endpointIds"`
	Host        *string    `json:"host"`
	ID          string     `json:"id"`
	KeepPaused  bool       `json:"keepPaused"`
	Since       *time.Time `json:"since"`
	// It has completed once all is queued.
	Status ReplayStatus `json:"status"`
	Tag    *string      `json:"tag"`
	// Null if it spans tenants.
	TenantID *string `json:"tenantId"`
	// Counted at the start, and corrected at the end.
	Total int64    `json:"total"`
	Types []string `json:"types"`
	// Of done, those that have had no attempt yet.
	Unsent    int64       `json:"unsent"`
	Until     *time.Time  `json:"until"`
	UpdatedAt time.Time   `json:"updatedAt"`
	Which     ReplayScope `json:"which"`
}

// ReplayCount is the answer to a dry run of [TenantClient.CreateReplay].
type ReplayCount struct {
	verbatim `json:"-"`

	// Deliveries left out because their endpoint is disabled.
	DisabledCount int64 `json:"disabledCount"`
	// Endpoints that have any of those.
	EndpointCount int64 `json:"endpointCount"`
	// Deliveries left out because their data has been erased.
	ErasedCount int64 `json:"erasedCount"`
	// Of total, those that would wait at endpoints that stay paused.
	HeldCount int64 `json:"heldCount"`
	// Deliveries, replayed or pending, that would wait out a receiver's Retry-After.
	RestingCount int64 `json:"restingCount"`
	// Endpoints that it would resume, or try again because they are failing.
	ResumedEndpointCount int64 `json:"resumedEndpointCount"`
	// Deliveries that it would queue.
	Total int64 `json:"total"`
	// Pending deliveries of those endpoints, which would go too.
	WaitingCount int64 `json:"waitingCount"`
}

// ReplayFinishedData is the data of an event that Ulak publishes itself.
type ReplayFinishedData struct {
	EndpointID string         `json:"endpointId"`
	Replay     FinishedReplay `json:"replay"`
	TenantID   string         `json:"tenantId"`
}

// ReplayInput is the input of [TenantClient.StartReplay].
type ReplayInput struct {
	// From the start of history unless set.
	Since time.Time `json:"since,omitzero"`
	// Up to now unless set.
	Until time.Time   `json:"until,omitzero"`
	Which ReplayScope `json:"which,omitzero"`
}

// ReplayList is a page of [TenantClient.ListReplays].
type ReplayList struct {
	verbatim `json:"-"`

	Data []Replay `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// Rotation is the answer to [TenantClient.RotateSecret].
type Rotation struct {
	verbatim `json:"-"`

	PreviousSecretExpiresAt *time.Time `json:"previousSecretExpiresAt"`
	PublicKey               string     `json:"publicKey,omitzero"`
	Secret                  string     `json:"secret"`
}

// RotationInput is the input of [TenantClient.RotateSecret].
type RotationInput struct {
	// Rotate alsoSecret instead. The answer then describes that secret.
	Also bool `json:"also,omitzero"`
	// How long the old secret signs too; the profile's unless set. 0s ends every older secret now.
	Overlap *string `json:"overlap,omitzero"`
	// The new secret; Ulak makes one unless set.
	Secret string `json:"secret,omitzero"`
}

// ScriptError is part of [TransformationTrial].
type ScriptError struct {
	Column  *int64 `json:"column"`
	Line    *int64 `json:"line"`
	Message string `json:"message"`
}

// SetAsideSource is one of the values below. A newer server may add others.
type SetAsideSource string

// The values of SetAsideSource.
const (
	SetAsideSourceOutbox   SetAsideSource = "outbox"
	SetAsideSourceNats     SetAsideSource = "nats"
	SetAsideSourceSqs      SetAsideSource = "sqs"
	SetAsideSourceKafka    SetAsideSource = "kafka"
	SetAsideSourceRabbitmq SetAsideSource = "rabbitmq"
)

// SetAsideEvent is a row of [TenantClient.ListSetAsideEvents].
type SetAsideEvent struct {
	verbatim `json:"-"`

	// Stable; the code that a publish over HTTP would be refused with.
	Code ErrorCode `json:"code"`
	// What ulak.publish returned, or the message's id.
	EventID string `json:"eventId"`
	// The row's id, not the event's.
	ID          string    `json:"id"`
	PublishedAt time.Time `json:"publishedAt"`
	// The cause and the remedy, for people.
	Reason     string    `json:"reason"`
	SetAsideAt time.Time `json:"setAsideAt"`
	// Where it came from: outbox, or a broker such as nats, sqs, kafka or rabbitmq.
	Source SetAsideSource `json:"source"`
	// Empty, like eventId and type, if a message does not say.
	TenantID string `json:"tenantId"`
	Type     string `json:"type"`
}

// SetAsideEventList is a page of [TenantClient.ListSetAsideEvents].
type SetAsideEventList struct {
	verbatim `json:"-"`

	Data []SetAsideEvent `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// SetAsideRow is a row of [Client.ListSetAsideRows].
type SetAsideRow struct {
	verbatim `json:"-"`

	// Stable; the code that a publish over HTTP would be refused with.
	Code ErrorCode `json:"code"`
	// The event's data. Absent if its type is blocked, or it is not JSON.
	Data json.RawMessage `json:"data,omitzero"`
	// The size of an outbox row's data or a broker's message. A list shows up to 16 KiB.
	DataBytes int64 `json:"dataBytes"`
	// What ulak.publish returned, or the message's id.
	EventID string `json:"eventId"`
	// The row's id, not the event's.
	ID string `json:"id"`
	// A broker's whole message, or an outbox row's data that is not JSON.
	Message string `json:"message,omitzero"`
	// In place of a message that is not UTF-8.
	MessageBase64 string    `json:"messageBase64,omitzero"`
	PublishedAt   time.Time `json:"publishedAt"`
	// The cause and the remedy, for people.
	Reason     string    `json:"reason"`
	SetAsideAt time.Time `json:"setAsideAt"`
	// Where it came from: outbox, or a broker such as nats, sqs, kafka or rabbitmq.
	Source SetAsideSource `json:"source"`
	// Empty, like eventId and type, if a message does not say.
	TenantID string `json:"tenantId"`
	Type     string `json:"type"`
}

// SetAsideRowList is a page of [Client.ListSetAsideRows].
type SetAsideRowList struct {
	verbatim `json:"-"`

	Data []SetAsideRow `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// StatisticsWindow is one of the values below. A newer server may add others.
type StatisticsWindow string

// The values of StatisticsWindow.
const (
	StatisticsWindow1h  StatisticsWindow = "1h"
	StatisticsWindow24h StatisticsWindow = "24h"
	StatisticsWindow7d  StatisticsWindow = "7d"
	StatisticsWindow30d StatisticsWindow = "30d"
)

// Statistics is the answer to [TenantClient.GetEndpointStatistics].
type Statistics struct {
	verbatim `json:"-"`

	Backlog    Backlog `json:"backlog"`
	EndpointID string  `json:"endpointId"`
	// The length of each step.
	Step string `json:"step"`
	// Oldest first; the last is under way.
	Steps  []Tally          `json:"steps"`
	Total  Tally            `json:"total"`
	Window StatisticsWindow `json:"window"`
}

// TenantLimits is part of [Tenant].
type TenantLimits struct {
	// The most endpoints that the tenant can have; null for the deployment's limit.
	Endpoints *int64 `json:"endpoints"`
	// The events per second that each node accepts for the tenant; null for the deployment's limit.
	PublishRate *int64 `json:"publishRate"`
}

// Tenant is a row of [Client.ListTenants].
type Tenant struct {
	verbatim `json:"-"`

	CreatedAt time.Time `json:"createdAt"`
	// For a role's trust policy. Ulak makes it when the tenant first needs one.
	ExternalID string            `json:"externalId,omitzero"`
	ID         string            `json:"id"`
	Limits     TenantLimits      `json:"limits"`
	Metadata   map[string]string `json:"metadata"`
	Name       string            `json:"name"`
}

// TenantLimitsInput is part of [TenantInput].
type TenantLimitsInput struct {
	// The most endpoints that the tenant can have; null for the deployment's limit.
	Endpoints *int64 `json:"endpoints,omitzero"`
	// The events per second that each node accepts for the tenant; null for the deployment's limit.
	PublishRate *int64 `json:"publishRate,omitzero"`
}

// TenantInput is the input of [TenantClient.PutTenant].
type TenantInput struct {
	Limits *TenantLimitsInput `json:"limits,omitzero"`
	// Your own notes, which the tenant can read. Left out, they stay.
	Metadata map[string]string `json:"metadata,omitzero"`
	Name     string            `json:"name,omitzero"`
}

// TenantLimitsPatch is part of [TenantPatch].
type TenantLimitsPatch struct {
	Endpoints   Nullable[int64] `json:"endpoints,omitzero"`
	PublishRate Nullable[int64] `json:"publishRate,omitzero"`
}

// TenantList is a page of [Client.ListTenants].
type TenantList struct {
	verbatim `json:"-"`

	Data []Tenant `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// TenantPatch is the input of [TenantClient.UpdateTenant].
type TenantPatch struct {
	Limits Nullable[TenantLimitsPatch] `json:"limits,omitzero"`
	// A null value removes a name.
	Metadata Nullable[map[string]*string] `json:"metadata,omitzero"`
	Name     Nullable[string]             `json:"name,omitzero"`
}

// TenantRecordList is a page of [Client.ExportTenants].
type TenantRecordList struct {
	verbatim `json:"-"`

	Data []TenantRecord `json:"data"`
	// Pass it as cursor to get the next page; null on the last.
	NextCursor *string `json:"nextCursor"`
}

// TenantReplayInput is the input of [TenantClient.CreateReplay].
type TenantReplayInput struct {
	// Only endpoints with these ids.
	EndpointIDs []string `json:"endpointIds,omitzero"`
	// Only endpoints whose URL has this host name.
	Host *string `json:"host,omitzero"`
	// Do not resume endpoints that were paused automatically.
	KeepPaused bool `json:"keepPaused,omitzero"`
	// From the start of history unless set.
	Since time.Time `json:"since,omitzero"`
	// Only events with this tag.
	Tag *string `json:"tag,omitzero"`
	// Only these event types, or families such as order.*.
	Types []string `json:"types,omitzero"`
	// Up to now unless set.
	Until time.Time   `json:"until,omitzero"`
	Which ReplayScope `json:"which,omitzero"`
}

// TestInput is the input of [TenantClient.TestEndpoint].
type TestInput struct {
	// Send the catalog's example of this event type in place of webhook.test.
	Type string `json:"type,omitzero"`
}

// TestResult is the answer to [TenantClient.TestEndpoint].
type TestResult struct {
	verbatim `json:"-"`

	DurationMs int64    `json:"durationMs"`
	Error      *string  `json:"error"`
	Failure    *Failure `json:"failure"`
	Response   string   `json:"response"`
	StatusCode *int64   `json:"statusCode"`
	Success    bool     `json:"success"`
}

// TransformationTrial is the answer to [TenantClient.TryTransformation].
type TransformationTrial struct {
	verbatim `json:"-"`

	Body     string       `json:"body"`
	Canceled bool         `json:"canceled"`
	Error    *ScriptError `json:"error"`
	// The signature and the endpoint's own headers have their values hidden.
	Headers map[string]string `json:"headers"`
	// The body before the script.
	Input string `json:"input"`
	// What the script wrote to its console.
	Logs   []string `json:"logs"`
	Method string   `json:"method"`
	URL    string   `json:"url"`
}

// TransformationTrialInput is the input of [TenantClient.TryTransformation].
type TransformationTrialInput struct {
	// JavaScript that declares handler(webhook).
	Code string `json:"code"`
	// The example's data; the catalog's example of the type unless set.
	Data json.RawMessage `json:"data,omitzero"`
	// The endpoint whose URL and profile to use.
	EndpointID string `json:"endpointId,omitzero"`
	// A stored event, in place of type and data.
	EventID string `json:"eventId,omitzero"`
	// The type of an example; webhook.test unless set.
	Type string `json:"type,omitzero"`
	// The script's webhook.env. An endpoint's stored variables are never used.
	Variables map[string]string `json:"variables,omitzero"`
}

// Nullable is a field that can be absent, null or a value. Its zero value is absent.
type Nullable[T any] struct {
	Present bool
	Value   *T // nil for null
}

// Some returns a field that holds the value.
func Some[T any](value T) Nullable[T] { return Nullable[T]{Present: true, Value: &value} }

// Null returns a field that is null.
func Null[T any]() Nullable[T] { return Nullable[T]{Present: true} }

// MarshalJSON implements json.Marshaler.
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return json.Marshal(n.Value) }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Nullable[T]) UnmarshalJSON(text []byte) error {
	*n = Nullable[T]{Present: true}
	return json.Unmarshal(text, &n.Value)
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *APIKey) UnmarshalJSON(text []byte) error {
	type fields APIKey
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *APIKeyList) UnmarshalJSON(text []byte) error {
	type fields APIKeyList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Acknowledgement) UnmarshalJSON(text []byte) error {
	type fields Acknowledgement
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *AuditRecord) UnmarshalJSON(text []byte) error {
	type fields AuditRecord
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *AuditRecordList) UnmarshalJSON(text []byte) error {
	type fields AuditRecordList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Backlog) UnmarshalJSON(text []byte) error {
	type fields Backlog
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Contact) UnmarshalJSON(text []byte) error {
	type fields Contact
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *ContactList) UnmarshalJSON(text []byte) error {
	type fields ContactList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *ContactRecord) UnmarshalJSON(text []byte) error {
	type fields ContactRecord
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *ContactRecordList) UnmarshalJSON(text []byte) error {
	type fields ContactRecordList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *CreatedAPIKey) UnmarshalJSON(text []byte) error {
	type fields CreatedAPIKey
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *CreatedEndpoint) UnmarshalJSON(text []byte) error {
	type fields CreatedEndpoint
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Delivery) UnmarshalJSON(text []byte) error {
	type fields Delivery
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *DeliveryDetail) UnmarshalJSON(text []byte) error {
	type fields DeliveryDetail
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *DeliveryList) UnmarshalJSON(text []byte) error {
	type fields DeliveryList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *DestinationKindList) UnmarshalJSON(text []byte) error {
	type fields DestinationKindList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *DestinationPermissions) UnmarshalJSON(text []byte) error {
	type fields DestinationPermissions
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Endpoint) UnmarshalJSON(text []byte) error {
	type fields Endpoint
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EndpointList) UnmarshalJSON(text []byte) error {
	type fields EndpointList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EndpointRecord) UnmarshalJSON(text []byte) error {
	type fields EndpointRecord
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EndpointRecordList) UnmarshalJSON(text []byte) error {
	type fields EndpointRecordList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EndpointSummary) UnmarshalJSON(text []byte) error {
	type fields EndpointSummary
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EndpointSummaryList) UnmarshalJSON(text []byte) error {
	type fields EndpointSummaryList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Erasure) UnmarshalJSON(text []byte) error {
	type fields Erasure
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Event) UnmarshalJSON(text []byte) error {
	type fields Event
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EventDetail) UnmarshalJSON(text []byte) error {
	type fields EventDetail
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EventList) UnmarshalJSON(text []byte) error {
	type fields EventList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EventType) UnmarshalJSON(text []byte) error {
	type fields EventType
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EventTypeList) UnmarshalJSON(text []byte) error {
	type fields EventTypeList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EventTypeRecord) UnmarshalJSON(text []byte) error {
	type fields EventTypeRecord
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *EventTypeRecordList) UnmarshalJSON(text []byte) error {
	type fields EventTypeRecordList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *FilterTrials) UnmarshalJSON(text []byte) error {
	type fields FilterTrials
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *ImportReport) UnmarshalJSON(text []byte) error {
	type fields ImportReport
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Incident) UnmarshalJSON(text []byte) error {
	type fields Incident
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *IncidentList) UnmarshalJSON(text []byte) error {
	type fields IncidentList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *PortalLink) UnmarshalJSON(text []byte) error {
	type fields PortalLink
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *PulledDeliveries) UnmarshalJSON(text []byte) error {
	type fields PulledDeliveries
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Receipt) UnmarshalJSON(text []byte) error {
	type fields Receipt
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Rekeying) UnmarshalJSON(text []byte) error {
	type fields Rekeying
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Replay) UnmarshalJSON(text []byte) error {
	type fields Replay
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *ReplayCount) UnmarshalJSON(text []byte) error {
	type fields ReplayCount
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *ReplayList) UnmarshalJSON(text []byte) error {
	type fields ReplayList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Rotation) UnmarshalJSON(text []byte) error {
	type fields Rotation
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *SetAsideEvent) UnmarshalJSON(text []byte) error {
	type fields SetAsideEvent
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *SetAsideEventList) UnmarshalJSON(text []byte) error {
	type fields SetAsideEventList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *SetAsideRow) UnmarshalJSON(text []byte) error {
	type fields SetAsideRow
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *SetAsideRowList) UnmarshalJSON(text []byte) error {
	type fields SetAsideRowList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Statistics) UnmarshalJSON(text []byte) error {
	type fields Statistics
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *Tenant) UnmarshalJSON(text []byte) error {
	type fields Tenant
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *TenantList) UnmarshalJSON(text []byte) error {
	type fields TenantList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *TenantRecord) UnmarshalJSON(text []byte) error {
	type fields TenantRecord
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *TenantRecordList) UnmarshalJSON(text []byte) error {
	type fields TenantRecordList
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *TestResult) UnmarshalJSON(text []byte) error {
	type fields TestResult
	return v.decode(text, (*fields)(v))
}

// UnmarshalJSON implements json.Unmarshaler.
func (v *TransformationTrial) UnmarshalJSON(text []byte) error {
	type fields TransformationTrial
	return v.decode(text, (*fields)(v))
}
