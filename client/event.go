package client

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

// EventInput is an event to publish.
type EventInput struct {
	// Type is required, unless Data has a type that `ulak catalog types` wrote, which knows its own.
	Type string `json:"type"`
	// Data is required, and is encoded as JSON. A []byte or a [json.RawMessage] is JSON already, and receivers get it
	// byte for byte.
	Data any `json:"data,omitzero"`

	// ID is your own id. Publishing it again gives the first answer, for as long as the event is kept.
	ID string `json:"id,omitzero"`
	// IdempotencyKey does the same for 72 hours, while Ulak chooses the id. Without one, each call makes its own, which
	// covers that call's retries.
	IdempotencyKey string `json:"idempotencyKey,omitzero"`
	// OccurredAt is when it happened. The default is now, or DeliverAt.
	OccurredAt time.Time `json:"occurredAt,omitzero"`
	// DeliverAt, unless zero, holds the event until then, up to a year ahead.
	DeliverAt time.Time `json:"deliverAt,omitzero"`
	// OrderingKey makes ordered endpoints get the events that share it one at a time.
	OrderingKey string `json:"orderingKey,omitzero"`
	// Channels says whom the event is for. An endpoint that has channels gets only events that have one of them.
	Channels []string `json:"channels,omitzero"`
	// Tags are for finding the event later. They are never sent.
	Tags []string `json:"tags,omitzero"`
	// EndpointIDs, unless nil, names the only endpoints that may get the event.
	EndpointIDs []string `json:"endpointIds,omitzero"`
	// RetainData, unless zero, erases the data and the responses that long after the event's last delivery ends.
	RetainData time.Duration `json:"retainData,omitzero"`
}

// BatchEventInput is one event of a batch.
type BatchEventInput struct {
	// TenantID is required.
	TenantID string `json:"tenantId,omitzero"`
	EventInput
}

// catalogData is what `ulak catalog types` writes for each event type.
type catalogData interface{ WebhookEventType() string }

// prepared returns the event with its type and without its data, and the data as JSON. It refuses what cannot be sent
// unchanged, in JSON or in SQL.
func (e BatchEventInput) prepared() (BatchEventInput, []byte, error) {
	data, err := encodeData(e.Data)
	if err != nil {
		return e, nil, err
	}
	if typed, ok := e.Data.(catalogData); ok {
		if value := reflect.ValueOf(typed); value.Kind() == reflect.Pointer && value.IsNil() {
			return e, nil, missingData()
		}
		name := typed.WebhookEventType()
		if e.Type != "" && e.Type != name {
			return e, nil, invalid("invalid_value", "type", "the type is %q, but the data is that of %q; leave the type out", e.Type, name)
		}
		e.Type = name
	}
	e.Data = nil
	e.OccurredAt = e.OccurredAt.UTC()
	e.DeliverAt = e.DeliverAt.UTC()
	return e, data, e.check()
}

func (e BatchEventInput) check() error {
	for _, text := range slices.Concat([]string{e.TenantID, e.Type, e.ID, e.IdempotencyKey, e.OrderingKey}, e.Tags, e.Channels) {
		if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
			return invalid("invalid_text", "", "%.140q must be UTF-8 text without NUL characters", text)
		}
	}
	const clockDifference = time.Minute
	switch {
	case e.RetainData < 0:
		return invalid("invalid_value", "retainData", "RetainData cannot be negative; leave it zero to keep the data for the retention")
	case e.OccurredAt.Year() < 1 || e.OccurredAt.Year() > 9999:
		return invalid("invalid_time", "occurredAt", "occurredAt must fall in the years 1 to 9999")
	case e.DeliverAt.Year() < 1:
		return invalid("invalid_time", "deliverAt", "deliverAt cannot be before the year 1; leave it out to deliver now")
	case e.DeliverAt.After(time.Now().AddDate(1, 0, 0).Add(clockDifference)):
		return invalid("invalid_time", "deliverAt", "deliverAt can be at most a year ahead; check its year, or publish the event later")
	}
	return nil
}

func encodeData(data any) ([]byte, error) {
	if text, isText := data.([]byte); isText {
		data = json.RawMessage(text)
	}
	text, err := encode(data)
	switch {
	case err != nil:
		return nil, invalid("invalid_data", "data", "data cannot be encoded as JSON: %v", err)
	case len(text) == 0:
		return nil, missingData()
	case !utf8.Valid(text):
		return nil, invalid("invalid_data", "data", "data is not valid UTF-8; encode it as UTF-8")
	case !json.Valid(text):
		return nil, invalid("invalid_data", "data", "data is not valid JSON; give one JSON value")
	}
	return text, nil
}

func missingData() error {
	return invalid("missing_data", "data", "data is missing; give any JSON value, such as {} or null")
}

// encoded puts the data in by hand, since an encoder would change its spacing.
func (e BatchEventInput) encoded() (json.RawMessage, error) {
	e, data, err := e.prepared()
	if err != nil {
		return nil, err
	}
	fields := struct {
		BatchEventInput
		RetainData string `json:"retainData,omitzero"`
	}{BatchEventInput: e}
	if e.RetainData > 0 {
		fields.RetainData = e.RetainData.String()
	}
	head, err := encode(fields)
	if err != nil {
		return nil, err
	}
	return slices.Concat(head[:len(head)-1], []byte(`,"data":`), data, []byte("}")), nil
}
