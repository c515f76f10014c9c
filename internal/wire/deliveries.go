package wire

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Delivery is one event on its way to one endpoint.
type Delivery struct {
	ID            string                 `json:"id"`
	TenantID      string                 `json:"tenantId"`
	EventID       string                 `json:"eventId"`
	EventType     string                 `json:"eventType"`
	EndpointID    string                 `json:"endpointId"`
	Status        webhook.DeliveryStatus `json:"status" enum:"pending,succeeded,failed,canceled"`
	StatusReason  *webhook.EndReason     `json:"statusReason" doc:"Why it ended without success."`
	Erased        bool                   `json:"erased" doc:"Its event has been erased, and with it the responses."`
	AttemptCount  int                    `json:"attemptCount"`
	NextAttemptAt *time.Time             `json:"nextAttemptAt" doc:"Null once it has ended, while its endpoint is stopped, and while it waits for its turn in order."`
	LastAttempt   Nullable[Attempt]      `json:"lastAttempt" doc:"Without the response."`
	CreatedAt     time.Time              `json:"createdAt" doc:"When Ulak accepted its event."`
	Explanation
}

// DeliveryDetail is a delivery with its attempts.
type DeliveryDetail struct {
	Delivery
	Attempts []Attempt `json:"attempts" nullable:"false" doc:"Oldest first."`
}

// Attempt is one request of a delivery.
type Attempt struct {
	StartedAt  time.Time        `json:"startedAt"`
	URL        string           `json:"url"`
	Manual     bool             `json:"manual"`
	BatchSize  int              `json:"batchSize,omitzero" doc:"The events in its request, if that was a batch. The response to several is not kept."`
	StatusCode *int             `json:"statusCode" doc:"Null if no response came."`
	DurationMs int64            `json:"durationMs"`
	Failure    *webhook.Failure `json:"failure" doc:"Null if it succeeded."`
	Error      *string          `json:"error"`
	Response   string           `json:"response" doc:"The start of the response body; bytes that are not UTF-8 are replaced."`
}

// PulledDelivery is the request that a push would have made.
type PulledDelivery struct {
	DeliveryID string            `json:"deliveryId"`
	EventID    string            `json:"eventId"`
	EventType  string            `json:"eventType"`
	Headers    map[string]string `json:"headers" doc:"The profile's headers, as a push would carry them."`
	Body       string            `json:"body" doc:"The signed text. Verify it as it is, before parsing it."`
	ExpiresAt  time.Time         `json:"expiresAt" doc:"When another poll can get the delivery, unless it has been acknowledged."`
}

// PulledDeliveries is what a poll has taken.
type PulledDeliveries struct {
	Data []PulledDelivery `json:"data" nullable:"false"`
}

// AcknowledgementInput names the pulled deliveries that have been handled.
type AcknowledgementInput struct {
	DeliveryIDs []string `json:"deliveryIds" nullable:"false" doc:"At most 1,000."`
}

// Acknowledgement is the answer to that.
type Acknowledgement struct {
	Acknowledged int `json:"acknowledged" doc:"How many of the deliveries were waiting for this. A repeat counts none."`
}
