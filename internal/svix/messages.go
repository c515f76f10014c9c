package svix

import (
	"bytes"
	"cmp"
	"context"
	"mime"
	"net/http"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/jsonhttp"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/internal/wire"
)

// envelopeBytes is room for all of a message but its payload.
const envelopeBytes = 256 << 10

type messageIn struct {
	EventType   string         `json:"eventType"`
	EventID     string         `json:"eventId"`
	Payload     jsontext.Value `json:"payload"`
	Channels    []string       `json:"channels"`
	Tags        []string       `json:"tags"`
	Application *applicationIn `json:"application"`
	DeliverAt   string         `json:"deliverAt"`

	PayloadRetentionPeriod *int `json:"payloadRetentionPeriod"` // in days
	PayloadRetentionHours  *int `json:"payloadRetentionHours"`

	TransformationsParams struct {
		RawPayload *string           `json:"rawPayload"`
		Headers    map[string]string `json:"headers"`
	} `json:"transformationsParams"`
}

// event has all but the tenant.
func (in *messageIn) event() (event webhook.Event, err error) {
	event = webhook.Event{Type: in.EventType, Alias: in.EventID, Data: in.Payload, Channels: in.Channels, Tags: in.Tags}
	event.DeliverAt, err = readTime("deliverAt", in.DeliverAt)
	if err != nil {
		return event, err
	}
	event.RetainData, err = in.retention()
	if err != nil {
		return event, err
	}
	event.ContentType, err = in.contentType()
	if err != nil {
		return event, err
	}
	if raw := in.TransformationsParams.RawPayload; raw != nil {
		event.Data = []byte(*raw)
		if webhook.CheckData(event.Data) != nil {
			event.Raw = true
			event.Data, err = jsontext.AppendQuote(nil, *raw)
		}
	}
	return event, err
}

// retention takes the shorter if both are given, since some SDKs send the default number of days with every message.
func (in *messageIn) retention() (shortest time.Duration, err error) {
	const day = 24 * time.Hour
	for _, asked := range []struct {
		name  string
		count *int
		unit  time.Duration
	}{{"payloadRetentionPeriod", in.PayloadRetentionPeriod, day}, {"payloadRetentionHours", in.PayloadRetentionHours, time.Hour}} {
		if asked.count == nil {
			continue
		}
		if most := int(90 * day / asked.unit); *asked.count < 1 || *asked.count > most {
			return 0, webhook.Invalid("invalid_value", asked.name, "%s must be from 1 to %d, or null", asked.name, most)
		}
		period := time.Duration(*asked.count) * asked.unit
		shortest = min(cmp.Or(shortest, period), period)
	}
	return shortest, nil
}

func (in *messageIn) contentType() (contentType string, err error) {
	const name, longest = "transformationsParams.headers", 256
	for header, value := range in.TransformationsParams.Headers {
		if !strings.EqualFold(strings.TrimSpace(header), "content-type") || contentType != "" {
			return "", webhook.Invalid("invalid_value", name, "%s can hold only one content-type; set %s among the endpoint's headers",
				name, webhook.Quote(header))
		}
		contentType = strings.TrimSpace(value)
		if err := webhook.CheckLabel(name, contentType, longest); err != nil {
			return "", err
		}
		if kind, _, err := mime.ParseMediaType(contentType); err != nil || !strings.Contains(kind, "/") {
			return "", webhook.Invalid("invalid_value", name,
				"content-type must be a media type such as text/csv, not %s", webhook.Quote(value))
		}
	}
	return contentType, nil
}

type message struct {
	ID        string         `json:"id"`
	EventID   *string        `json:"eventId"`
	EventType string         `json:"eventType"`
	Channels  *[]string      `json:"channels"`
	Tags      *[]string      `json:"tags"`
	Timestamp time.Time      `json:"timestamp"`
	Payload   jsontext.Value `json:"payload"`
	DeliverAt time.Time      `json:"deliverAt,omitzero"`
}

// showMessage always gives an object as the payload, since the typed SDKs can read nothing else.
func showMessage(e *webhook.Event, withContent bool) message {
	shown := message{e.ID, wire.OrNil(e.Alias), e.Type, listOrNull(e.Channels), listOrNull(e.Tags), e.AcceptedAt, e.Data, e.DeliverAt}
	switch {
	case !withContent:
		shown.Payload = jsontext.Value(`{}`)
	case e.Data == nil:
		shown.Payload = jsontext.Value(`{"expired":true}`)
	case shown.Payload.Kind() != '{':
		shown.Payload = bytes.Join([][]byte{[]byte(`{"raw":`), e.Data, []byte(`}`)}, nil)
	}
	return shown
}

func asPublisher(_ context.Context, c *call) (service.Publisher, error) {
	return c.service.Publisher(c.principal)
}

func (s *server) addMessageRoutes() {
	limits := s.Service.Limits()
	addLimited(s, "POST "+appPath+"/msg", http.StatusAccepted,
		jsonhttp.Limit{Bytes: limits.DataBytes + envelopeBytes, Refusal: limits.DataTooLarge()}, asPublisher, createMessage)
	add(s, "GET "+appPath+"/msg", http.StatusOK, asReader,
		func(ctx context.Context, r service.Reader, c *call, _ *none) (list[message], error) {
			q := c.query()
			filter := q.historyFilter()
			return page(q, descending, func(request service.PageRequest) (service.Page[*webhook.Event], error) {
				return r.Events(ctx, filter, request)
			}, func(e *webhook.Event) message { return showMessage(e, filter.WithData) })
		})
	add(s, "GET "+messagePath, http.StatusOK, asReader, func(ctx context.Context, r service.Reader, c *call, _ *none) (message, error) {
		event, _, err := r.EventNamed(ctx, c.PathValue("msg"))
		if err != nil {
			return message{}, err
		}
		q := c.query()
		shown := showMessage(event, q.flag("with_content", true))
		return shown, q.err
	})
	add(s, "DELETE "+messagePath+"/content", http.StatusNoContent, asEraser,
		func(ctx context.Context, e service.Eraser, c *call, _ *none) (none, error) {
			return none{}, e.EraseNamed(ctx, c.PathValue("msg"))
		})
	add(s, "POST "+endpointPath+"/send-example", http.StatusOK, asEndpointManager, repeatable(sendExample))
}

func createMessage(ctx context.Context, p service.Publisher, c *call, in *messageIn) (out message, err error) {
	q := c.query()
	withContent := q.flag("with_content", true)
	if q.err != nil {
		return out, q.err
	}
	event, err := in.event()
	if err != nil {
		return out, err
	}
	event.TenantID, err = c.tenantOrInline(ctx, webhook.PermissionPublish, in.Application)
	if err != nil {
		return out, err
	}
	stored, err := p.PublishEvent(ctx, service.Publication{Event: event, IdempotencyKey: c.idempotencyKey()})
	if err != nil {
		return out, err
	}
	return showMessage(stored, withContent), nil
}

type exampleIn struct {
	EventType    string `json:"eventType"`
	ExampleIndex int    `json:"exampleIndex"`
}

func sendExample(ctx context.Context, e managedEndpoint, c *call, in *exampleIn) (message, error) {
	pick := func(entry webhook.EventType) ([]byte, error) { return exampleOf(entry, in.ExampleIndex) }
	event, err := e.PublishExample(ctx, e.endpoint, in.EventType, pick, c.idempotencyKey())
	if err != nil {
		return message{}, err
	}
	return showMessage(event, true), nil
}
