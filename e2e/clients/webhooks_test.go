package clients

import (
	"cmp"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/e2e/harness"
	"github.com/ulak-webhooks/ulak/internal/profile"
)

// capturedWebhook is a request that the binary sent, with what a verifier should make of it.
type capturedWebhook struct {
	Profile string `json:"profile"`
	Kind    string `json:"kind"` // single, rotation or batch

	// Each of Secrets verifies the request alone. For ed25519 they are public keys.
	Secrets   []string `json:"secrets"`
	SignsTime bool     `json:"signsTime"`

	ReceivedAt int64             `json:"receivedAt"` // in Unix seconds
	Headers    map[string]string `json:"headers"`    // with names in lower case
	Body       string            `json:"body"`
	Events     []capturedEvent   `json:"events"`
}

type capturedEvent struct {
	ID   string `json:"id"`
	Type string `json:"type"`
	Data string `json:"data"` // the JSON that was published
}

const capturedTenant = "captured"

var capturedEvents = []capturedEvent{
	{"evt-1", "order.paid", `{"z":1042, "a":"<b>&é İıŞğ 🎉","big":9007199254740993}`},
	{"evt-2", "orders/refunded", `{"events":[{"id":"inner","type":"order.paid","payload":{}}]}`},
}

// captureWebhooks has the node send requests in every built-in profile, and returns a JSON file with a list of
// capturedWebhook. The node's catalog must allow capturedEvents.
func captureWebhooks(t *testing.T, node *harness.Node) string {
	t.Helper()
	profiles, err := profile.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	node.Do(http.MethodPut, harness.Tenant(capturedTenant), `{"limits":{"endpoints":100}}`)
	receiver := newTLSReceiver(t)
	var webhooks []capturedWebhook
	for _, name := range profiles.Names() {
		format, _ := profiles.Get(name)
		for _, kind := range []string{"single", "rotation", "batch"} {
			webhooks = append(webhooks, subscribeForCapture(t, node, receiver, format, kind))
		}
	}
	for _, event := range capturedEvents {
		body := fmt.Sprintf(`{"id":%q,"type":%q,"data":%s,"orderingKey":"all"}`, event.ID, event.Type, event.Data)
		node.Do(http.MethodPost, harness.Tenant(capturedTenant)+"/events", body)
	}
	for i := range webhooks {
		captured := &webhooks[i]
		request := receiver.await(t, captured.path())
		captured.ReceivedAt = request.At.Unix()
		captured.Body = string(request.Body)
		captured.Headers = map[string]string{}
		for name := range request.Header {
			captured.Headers[strings.ToLower(name)] = request.Header.Get(name)
		}
	}
	content, err := json.Marshal(webhooks)
	if err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(t.TempDir(), "webhooks.json")
	writeFile(t, file, content)
	return file
}

func (w *capturedWebhook) path() string { return "/" + w.Profile + "/" + w.Kind }

// subscribeForCapture adds an endpoint that will get one request, and returns what is known of that beforehand.
func subscribeForCapture(t *testing.T, node *harness.Node, receiver *tlsReceiver, format *profile.Profile, kind string) capturedWebhook {
	t.Helper()
	captured := capturedWebhook{Profile: format.Name, Kind: kind, Events: capturedEvents[:1]}
	recipe := format.Recipe()
	for _, part := range recipe.Content {
		captured.SignsTime = captured.SignsTime || strings.HasPrefix(part.Value, "sent-at.")
	}
	subscription := `"events":["order.paid"]`
	if kind == "batch" {
		subscription = `"ordered":true,"batch":{"maxEvents":2,"maxWait":"5m"}`
		captured.Events = capturedEvents
	}
	endpoint := node.CreateEndpoint(capturedTenant, receiver.url+captured.path(),
		fmt.Sprintf(`"profile":%q,"tls":{"ca":%q}`, format.Name, receiver.authority), subscription)
	secrets := []string{endpoint.Secret}
	if kind == "rotation" {
		response := node.Do(http.MethodPost, harness.Tenant(capturedTenant)+"/endpoints/"+endpoint.ID+"/rotate-secret", `{"overlap":"1h"}`)
		if recipe.Separator != "" { // else there is room for the old secret's signature alone
			secrets = append(secrets, harness.Decode[harness.Endpoint](t, response).Secret)
		}
	}
	for _, secret := range secrets {
		captured.Secrets = append(captured.Secrets, cmp.Or(format.PublicKey(secret), secret))
	}
	return captured
}

// tlsReceiver keeps the last request to each path. Some profiles refuse a plain http URL.
type tlsReceiver struct {
	url, authority string
	requests       sync.Map
}

func newTLSReceiver(t *testing.T) *tlsReceiver {
	receiver := &tlsReceiver{}
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		receiver.requests.Store(request.URL.Path, harness.Request{At: time.Now(), Header: request.Header, Body: body})
	}))
	t.Cleanup(server.Close)
	receiver.url = server.URL
	receiver.authority = string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	return receiver
}

func (r *tlsReceiver) await(t *testing.T, path string) (request harness.Request) {
	t.Helper()
	harness.Eventually(t, "a request to "+path, func() bool {
		stored, arrived := r.requests.Load(path)
		request, _ = stored.(harness.Request)
		return arrived
	})
	return request
}
