package e2e

import (
	"bytes"
	"context"
	"net/http"
	"net/http/httptest"
	"strconv"
	"testing"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"
	stripe "github.com/stripe/stripe-go/v85/webhook"
	svix "github.com/svix/svix-webhooks/go"

	"github.com/ulak-webhooks/ulak/receiver"
)

const receiverSecret = "whsec_dGhlIHNlY3JldCBvZiBhIHJlY2VpdmVyIHVuZGVyIHRlc3Q="

type signer func(secret string, at time.Time, body []byte) (http.Header, error)

func standardHeaders(prefix string, at time.Time, signature string) http.Header {
	return http.Header{
		prefix + "-Id": {"msg_1"}, prefix + "-Timestamp": {strconv.FormatInt(at.Unix(), 10)}, prefix + "-Signature": {signature},
	}
}

func signAsStandardWebhooks(secret string, at time.Time, body []byte) (http.Header, error) {
	library, err := standardwebhooks.NewWebhook(secret)
	if err != nil {
		return nil, err
	}
	signature, err := library.Sign("msg_1", at, body)
	return standardHeaders("Webhook", at, signature), err
}

func signAsSvix(secret string, at time.Time, body []byte) (http.Header, error) {
	library, err := svix.NewWebhook(secret)
	if err != nil {
		return nil, err
	}
	signature, err := library.Sign("msg_1", at, body)
	return standardHeaders("Svix", at, signature), err
}

func signAsStripe(secret string, at time.Time, body []byte) (http.Header, error) {
	signed := stripe.GenerateTestSignedPayload(&stripe.UnsignedPayload{Payload: body, Secret: secret, Timestamp: at})
	return http.Header{"Stripe-Signature": {signed.Header + ",v0=0123"}}, nil // Stripe adds a v0 in test mode
}

func TestReceiverAcceptsOtherPeoplesSigners(t *testing.T) {
	const (
		data = `{"name": "İıŞğ 🎉"}`
		body = "{\r\n  \"data\": " + data + ",\r\n  \"type\": \"contact.created\"\r\n}\r\n"
	)
	for _, c := range []struct {
		profile        string
		sign           signer
		id, kind, data string
	}{
		{"standard", signAsStandardWebhooks, "msg_1", "contact.created", data},
		{"svix", signAsSvix, "msg_1", "", body},
		{"stripe", signAsStripe, "", "", body},
	} {
		t.Run(c.profile, func(t *testing.T) {
			hooks, err := receiver.New(receiver.Config{
				Profile: c.profile, Secrets: []string{receiverSecret}, OnRefusal: func(*http.Request, error) {},
			})
			if err != nil {
				t.Fatal(err)
			}
			var events []receiver.Event
			handler := hooks.Handler(func(_ context.Context, event receiver.Event) error {
				events = append(events, event)
				return nil
			})
			for name, sent := range map[string]struct {
				secret, body string
				age          time.Duration
				status       int
			}{
				"as signed":      {receiverSecret, body, 0, 204},
				"another secret": {"whsec_YW5vdGhlciBzZWNyZXQ=", body, 0, 401},
				"another body":   {receiverSecret, body + " ", 0, 401},
				"an hour old":    {receiverSecret, body, time.Hour, 401},
			} {
				request, answer := httptest.NewRequest(http.MethodPost, "/", bytes.NewBufferString(sent.body)), httptest.NewRecorder()
				request.Header, err = c.sign(sent.secret, time.Now().Add(-sent.age), []byte(body))
				if err != nil {
					t.Fatal(err)
				}
				handler.ServeHTTP(answer, request)
				if answer.Code != sent.status {
					t.Errorf("%s: got %d %s, want %d", name, answer.Code, answer.Body, sent.status)
				}
			}
			if len(events) != 1 || events[0].ID != c.id || events[0].Type != c.kind || string(events[0].Data) != c.data {
				t.Errorf("the handler got %+v", events)
			}
		})
	}
}
