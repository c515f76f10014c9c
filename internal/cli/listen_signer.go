package cli

import (
	"context"
	"math"
	"net/http"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/payload"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// localRequest is what listen posts to the application.
type localRequest struct {
	header http.Header
	body   []byte
}

// localSigner makes the requests that a poll cannot give: batches, and those whose signature covers the URL.
type localSigner struct {
	format  *profile.Profile
	secret  string
	url     string
	batches bool
}

// newLocalSigner returns nil if the polled requests can be posted as they are.
func newLocalSigner(profiles *profile.Set, ready listening, url string, batches bool) (*localSigner, error) {
	format, known := profiles.Get(ready.Profile)
	if !known && batches {
		return nil, badInput("--batch signs on this machine, which lacks the profile %s; give its file with --config", ready.Profile)
	}
	if !known || !batches && !format.SignsURL() {
		return nil, nil
	}
	return &localSigner{format: format, secret: ready.signsWith, url: url, batches: batches}, nil
}

func (f *forwarder) requestOf(ctx context.Context, pulled []client.PulledDelivery) (localRequest, error) {
	last := pulled[len(pulled)-1]
	request := localRequest{header: http.Header{}, body: []byte(last.Body)}
	if f.signer == nil {
		for name, value := range last.Headers {
			request.header[name] = []string{value} // in the profile's own letter case
		}
		return request, nil
	}
	event := &webhook.Event{TenantID: f.tenant.ID, ID: last.EventID, Type: last.EventType, ContentType: last.Headers["Content-Type"]}
	err := f.persist(ctx, func() error {
		stored, err := f.tenant.GetEvent(ctx, last.EventID)
		event.Sequence = stored.Sequence
		event.OccurredAt = stored.OccurredAt
		return err
	})
	if err != nil {
		return request, err
	}
	message := profile.Message{Event: event, DeliveryID: last.DeliveryID, SentAt: time.Now(), URL: f.signer.url}
	if f.signer.batches {
		event.ID = profile.BatchID(deliveryIDsOf(pulled))
		event.Type = webhook.BatchEventType
		message.DeliveryID = event.ID
		message.BatchSize = len(pulled)
		request.body = envelopeOf(pulled)
	}
	request.header, err = f.signer.format.Headers(message, request.body, []string{f.signer.secret})
	return request, err
}

func deliveryIDsOf(pulled []client.PulledDelivery) (ids []string) {
	for _, delivery := range pulled {
		ids = append(ids, delivery.DeliveryID)
	}
	return ids
}

func envelopeOf(pulled []client.PulledDelivery) []byte {
	envelope := payload.NewEnvelope(math.MaxInt, 0)
	for _, delivery := range pulled {
		// A poll does not say which bodies are raw text, so each is offered as that too; the envelope takes JSON as it is.
		asText, _ := jsontext.AppendQuote(nil, delivery.Body) // it came in JSON, so it is UTF-8
		event := &webhook.Event{ID: delivery.EventID, Type: delivery.EventType, Raw: true, Data: asText}
		envelope.Add(event, delivery.DeliveryID, []byte(delivery.Body))
	}
	_, draft := envelope.Close()
	return draft.Body
}
