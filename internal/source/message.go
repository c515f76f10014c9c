package source

import (
	"bytes"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// message has the fields of one event of a batch publish.
type message struct {
	TenantID       string         `json:"tenantId"`
	Type           string         `json:"type"`
	Data           jsontext.Value `json:"data"`
	ID             string         `json:"id"`
	IdempotencyKey string         `json:"idempotencyKey"`
	OccurredAt     *string        `json:"occurredAt"`
	OrderingKey    string         `json:"orderingKey"`
	Channels       []string       `json:"channels"`
	Tags           []string       `json:"tags"`
	EndpointIDs    []string       `json:"endpointIds"`
}

// The data is passed on untouched, so it may repeat a name or hold half of a surrogate pair.
var reading = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), json.RejectUnknownMembers(true))

// Decode reads the body of a broker's message. If it is malformed, the offer has a Refusal.
func Decode(body []byte) *service.Offer {
	var m message
	if refusal := m.read(bytes.TrimPrefix(body, []byte("\uFEFF"))); refusal != nil {
		return &service.Offer{Refusal: refusal}
	}
	occurredAt, refusal := m.occurredAt()
	return &service.Offer{Refusal: refusal, Publication: service.Publication{IdempotencyKey: m.IdempotencyKey, Event: webhook.Event{
		TenantID: m.TenantID, ID: m.ID, Type: m.Type, Data: m.Data, OccurredAt: occurredAt,
		OrderingKey: m.OrderingKey, Channels: m.Channels, Tags: m.Tags, EndpointIDs: m.EndpointIDs,
	}}}
}

// read words its refusals without repeating a value, which may be a secret.
func (m *message) read(body []byte) *webhook.Error {
	const malformed = "malformed_body"
	switch {
	case !utf8.Valid(body):
		return webhook.Invalid(malformed, "", "the message is not valid UTF-8; encode it as UTF-8, without compression")
	case !bytes.HasPrefix(bytes.TrimSpace(body), []byte("{")):
		return webhook.Invalid(malformed, "", "the message must be a JSON object with tenantId, type and data")
	}
	err := json.Unmarshal(body, m, reading)
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return webhook.Invalid(malformed, "", "the message is not valid JSON at byte %d; send one JSON object", syntax.ByteOffset)
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return webhook.Invalid(malformed, "", "the message is not valid JSON; send one JSON object")
	}
	field, _, _ := strings.Cut(strings.TrimPrefix(string(meaning.JSONPointer), "/"), "/")
	if errors.Is(err, json.ErrUnknownName) {
		return webhook.Invalid("unknown_field", field, "there is no field %s; use those of an event in a batch publish", webhook.Quote(field))
	}
	return webhook.Invalid("invalid_value", field, "%s has the wrong JSON type; give it as in a batch publish", field)
}

func (m *message) occurredAt() (time.Time, *webhook.Error) {
	if m.OccurredAt == nil {
		return time.Time{}, nil
	}
	parsed, err := time.Parse(time.RFC3339Nano, strings.ToUpper(strings.Replace(strings.TrimSpace(*m.OccurredAt), " ", "T", 1)))
	if err != nil {
		return time.Time{}, webhook.Invalid("invalid_value", "occurredAt", "occurredAt is not an RFC 3339 time; give a date, a time and a zone, as in 2026-01-31T12:00:00Z")
	}
	return parsed, nil
}
