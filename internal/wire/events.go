package wire

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// EventInput is an event to publish.
type EventInput struct {
	Type        string            `json:"type"`
	Data        jsontext.Value    `json:"data" doc:"Any JSON value. Receivers get it byte for byte."`
	ID          string            `json:"id,omitzero" doc:"Your own id. Publishing it again gives the first answer."`
	OccurredAt  Instant           `json:"occurredAt,omitzero" format:"date-time"`
	DeliverAt   Instant           `json:"deliverAt,omitzero" format:"date-time" doc:"Hold it until then, up to a year. The default of occurredAt."`
	OrderingKey string            `json:"orderingKey,omitzero" doc:"Ordered endpoints get events with the same key one at a time."`
	Channels    TextList          `json:"channels,omitzero" doc:"An endpoint that has channels gets only events that have one of them."`
	Tags        TextList          `json:"tags,omitzero" doc:"For finding the event later; never sent."`
	EndpointIDs TextList          `json:"endpointIds,omitzero" doc:"Only these endpoints, if they match."`
	RetainData  *webhook.Duration `json:"retainData,omitzero" doc:"Erase the data and the responses this long after the last delivery ends."`
}

// BatchEventInput is one event of a batch, and the body of a broker's message.
type BatchEventInput struct {
	TenantID       string `json:"tenantId"`
	IdempotencyKey string `json:"idempotencyKey,omitzero"`
	EventInput
}

// Event returns the event as the given tenant's.
func (in *EventInput) Event(tenantID string) webhook.Event {
	return webhook.Event{
		TenantID: tenantID, ID: in.ID, Type: in.Type, Data: in.Data, OccurredAt: time.Time(in.OccurredAt),
		OrderingKey: in.OrderingKey, Channels: in.Channels, Tags: in.Tags, EndpointIDs: in.EndpointIDs,
		RetainData: webhook.RetainFor(in.RetainData), DeliverAt: time.Time(in.DeliverAt),
	}
}

// RepeatsHeader says in the answer to a publish how many of its events had been published before.
const RepeatsHeader = "Ulak-Repeats"

// Receipt says that an event is on disk.
type Receipt struct {
	ID            string `json:"id"`
	DeliveryCount int    `json:"deliveryCount"`
	Blocked       bool   `json:"blocked"`
	BlockedBy     string `json:"blockedBy,omitzero" doc:"The prefix that blocks the event's type."`
}

// BatchReceipt has a receipt for each event, in order.
type BatchReceipt struct {
	Data []Receipt `json:"data" nullable:"false"`
}

// Event is a published event, without its data.
type Event struct {
	ID          string            `json:"id"`
	TenantID    string            `json:"tenantId"`
	Type        string            `json:"type"`
	Sequence    int64             `json:"sequence" doc:"Rises per tenant in commit order, with gaps, and stays below 2^53. 0 until deliverAt."`
	RetainData  *webhook.Duration `json:"retainData,omitzero"`
	OrderingKey *string           `json:"orderingKey"`
	Channels    []string          `json:"channels" nullable:"false"`
	Tags        []string          `json:"tags" nullable:"false"`
	EndpointIDs []string          `json:"endpointIds,omitzero"`
	Blocked     bool              `json:"blocked"`
	BlockedBy   string            `json:"blockedBy,omitzero"`
	Erased      bool              `json:"erased" doc:"Its data and the responses to it have been removed."`
	OccurredAt  time.Time         `json:"occurredAt"`
	CreatedAt   time.Time         `json:"createdAt" doc:"When Ulak accepted it. A scheduled event is accepted anew when it falls due."`

	DeliverAt   time.Time `json:"deliverAt,omitzero"`
	Scheduled   bool      `json:"scheduled,omitzero" doc:"It waits for its deliverAt."`
	ScheduledAt time.Time `json:"scheduledAt,omitzero" doc:"When an event that has waited for its deliverAt was published."`

	Match    string          `json:"match,omitzero" doc:"With q, where the text was found."`
	SetAside *SetAsideReason `json:"setAside,omitzero" doc:"The event was not accepted. Only its id, tenant, type and times are given."`
}

// EventDetail is an event with its data.
type EventDetail struct {
	Event
	Data      jsontext.Value   `json:"data,omitzero" doc:"Absent if the event is blocked or erased."`
	Endpoints []EndpointResult `json:"endpoints" nullable:"false" doc:"What became of the event at each endpoint."`
}

// EndpointResult is what became of an event at one endpoint.
type EndpointResult struct {
	EndpointID string  `json:"endpointId"`
	DeliveryID *string `json:"deliveryId"`
	Status     string  `json:"status" doc:"The delivery's status, or skipped if there is no delivery."`
	Reason     *string `json:"reason" doc:"Why it was skipped, or the delivery's statusReason."`

	FilterFailed bool `json:"filterFailed,omitzero" doc:"The endpoint's filter ended in an error, so the event was delivered."`

	AttemptCount int               `json:"attemptCount"`
	LastAttempt  Nullable[Attempt] `json:"lastAttempt" doc:"Without the response."`
	Explanation
}

// Erasure says how far the erasure of a tag has come.
type Erasure struct {
	EventCount int  `json:"eventCount" doc:"Events that have the tag, including any that were erased before."`
	Done       bool `json:"done" doc:"If false, the rest is erased in the background, also after a restart. Repeat the request to wait for that."`
}

// SetAsideEvent is what a tenant sees of a row that was set aside.
type SetAsideEvent struct {
	ID          string    `json:"id" doc:"The row's id, not the event's."`
	Source      string    `json:"source" doc:"Where it came from: outbox, or a broker such as nats, sqs, kafka or rabbitmq."`
	TenantID    string    `json:"tenantId" doc:"Empty, like eventId and type, if a message does not say."`
	EventID     string    `json:"eventId" doc:"What ulak.publish returned, or the message's id."`
	Type        string    `json:"type"`
	Code        string    `json:"code" doc:"Stable; the code that a publish over HTTP would be refused with."`
	Reason      string    `json:"reason" doc:"The cause and the remedy, for people."`
	PublishedAt time.Time `json:"publishedAt"`
	SetAsideAt  time.Time `json:"setAsideAt"`
}

// SetAsideRow is what the operator sees of it.
type SetAsideRow struct {
	SetAsideEvent
	DataBytes     int            `json:"dataBytes" doc:"The size of an outbox row's data or a broker's message. A list shows up to 16 KiB."`
	Data          jsontext.Value `json:"data,omitzero" doc:"The event's data. Absent if its type is blocked, or it is not JSON."`
	Message       string         `json:"message,omitzero" doc:"A broker's whole message, or an outbox row's data that is not JSON."`
	MessageBase64 string         `json:"messageBase64,omitzero" doc:"In place of a message that is not UTF-8."`
}
