package http

import (
	"io"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"testing"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/destination/destinationtest"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/fakenet"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// pushKind gives the suite a Client. Push endpoints have typed settings of their own, so only the URL goes by config.
type pushKind struct{ client *Client }

func (*pushKind) Describe() destination.Description {
	return destination.Description{Name: "push", Config: []destination.Field{{Name: "url", Help: "Where to post.", Required: true}}}
}

func (*pushKind) Check(settings destination.Settings) error {
	_, err := egress.ParseTarget(settings.Config["url"])
	return err
}

func (k *pushKind) Destination(endpoint destination.Endpoint) (destination.Destination, error) {
	k.client = newClient(setup{
		Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}, Resolver: fakenet.EmptyResolver{}, Dial: endpoint.Dial,
	})
	statuses := Statuses{StatusRules: webhook.StatusRules{ClientErrorsFinal: true}}
	return k.client.Destination(Endpoint{URL: endpoint.Config["url"], Statuses: statuses}), nil
}

func (k *pushKind) Close() error {
	if k.client != nil {
		k.client.Close()
	}
	return nil
}

func TestConformance(t *testing.T) {
	destinationtest.Run(t, destinationtest.Subject{
		NewKind: func() destination.Kind { return &pushKind{} },
		Start: func(t *testing.T) destinationtest.Server {
			var (
				mu       sync.Mutex
				received []destination.Message
				refused  sync.Map // statuses, by body
			)
			r := startReceiver(t, false, func(w http.ResponseWriter, request *http.Request) {
				body, _ := io.ReadAll(request.Body)
				stored, _ := refused.Load(string(body))
				if status, isRefused := stored.(int); isRefused {
					w.WriteHeader(status)
					return
				}
				mu.Lock()
				defer mu.Unlock()
				received = append(received, destination.Message{Header: request.Header, Body: body})
			})
			answer := func(status int) func([]byte) { return func(body []byte) { refused.Store(string(body), status) } }
			return destinationtest.Server{
				Settings: destination.Settings{Config: map[string]string{"url": r.URL}},
				Received: func() []destination.Message {
					mu.Lock()
					defer mu.Unlock()
					return slices.Clone(received)
				},
				Refusals: map[destination.Outcome]func([]byte){
					destination.Retry:     answer(http.StatusInternalServerError),
					destination.Rejected:  answer(http.StatusRequestEntityTooLarge),
					destination.Throttled: answer(http.StatusServiceUnavailable),
				},
			}
		},
	})
}
