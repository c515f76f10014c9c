package wire

import (
	"time"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Wait is what holds a pending delivery.
type Wait struct {
	Reason webhook.WaitReason `json:"reason" doc:"What holds it; queued if nothing does."`

	Until     *time.Time `json:"until" doc:"When that ends by itself, if it has such a time: the soonest that the delivery can go."`
	ExpiresAt *time.Time `json:"expiresAt,omitzero" doc:"When it becomes a dead letter, unless its endpoint is resumed or polled."`
	RateLimit float64    `json:"rateLimit,omitzero" doc:"The endpoint's requests a second, or its tenant's throttle."`

	OrderingKey    string `json:"orderingKey,omitzero" doc:"The line that it stands in. Absent in that of events without a key."`
	HeadEventID    string `json:"headEventId,omitzero" doc:"The event whose turn it is."`
	HeadDeliveryID string `json:"headDeliveryId,omitzero"`
}

// Explanation is part of a delivery, and of an event's result at an endpoint.
type Explanation struct {
	Wait     Nullable[Wait]   `json:"wait" doc:"What holds it. Null unless it is pending."`
	Remedies []webhook.Remedy `json:"remedies" nullable:"false" doc:"What gets it there, in order."`
}

// ShowExplanation takes a nil wait for what is not pending.
func ShowExplanation(wait *webhook.Wait, remedies []webhook.Remedy) Explanation {
	shown := Explanation{Remedies: remedies}
	if wait == nil {
		return shown
	}
	shown.Wait.Value = &Wait{
		Reason: wait.Reason, Until: TimeOrNil(wait.Until), ExpiresAt: TimeOrNil(wait.ExpiresAt), RateLimit: wait.RateLimit,
		OrderingKey: wait.OrderingKey, HeadEventID: wait.HeadEventID,
	}
	if wait.HeadEventID != "" {
		shown.Wait.Value.HeadDeliveryID = wait.Head.ID()
	}
	return shown
}
