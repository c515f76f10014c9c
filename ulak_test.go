package ulak_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
)

func TestMain(m *testing.M) { os.Exit(pgtest.Main(m)) }

const testAdminKey = "the-admin-key-of-the-library-tests"

// program embeds Ulak. Its events belong to the tenant acme.
type program struct {
	*ulak.Ulak
	t *testing.T
}

func open(t *testing.T, config ulak.Config) program {
	t.Helper()
	config.DataDir, config.AdminKey, config.Logger = cmp.Or(config.DataDir, t.TempDir()), testAdminKey, slog.New(slog.DiscardHandler)
	config.EncryptionKeys = []string{"dGhlIGVuY3J5cHRpb24ga2V5IG9mIGEgY2x1c3RlciE="}
	config.AllowNetworks = []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}
	node, err := ulak.Open(t.Context(), config)
	check(t, err)
	t.Cleanup(func() { check(t, node.Close()) })
	return program{node, t}
}

func (p program) run(ctx context.Context) <-chan error {
	ended := make(chan error, 1)
	go func() { ended <- p.Run(ctx) }()
	return ended
}

func (p program) call(method, path, body string) string {
	p.t.Helper()
	request, response := httptest.NewRequest(method, "/api/v1"+path, strings.NewReader(body)), httptest.NewRecorder()
	request.Header.Set("Authorization", "Bearer "+testAdminKey)
	request.Header.Set("Content-Type", "application/json")
	p.Handler().ServeHTTP(response, request)
	if response.Code/100 != 2 {
		p.t.Fatalf("%s %s: status %d: %s", method, path, response.Code, response.Body)
	}
	return response.Body.String()
}

type arrival struct{ id, data string }

// subscribe adds an endpoint that gets bare data, in order.
func (p program) subscribe() <-chan arrival {
	arrivals := make(chan arrival, 100)
	customer := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails the comparison
		arrivals <- arrival{r.Header.Get("webhook-id"), string(body)}
	}))
	p.t.Cleanup(customer.Close)
	p.call(http.MethodPost, "/tenants/acme/endpoints", `{"profile":"svix","ordered":true,"url":"`+customer.URL+`"}`)
	return arrivals
}

func (p program) publish(id string) {
	p.t.Helper()
	_, err := p.Publish(p.t.Context(), paid(id))
	check(p.t, err)
}

func paid(id string) ulak.Event {
	return ulak.Event{TenantID: "acme", Type: "order.paid", ID: id, Data: []byte(`{}`)}
}

func next[T any](t *testing.T, values <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-values:
	case <-time.After(time.Minute):
		t.Fatal("gave up waiting")
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %v, want %v", what, got, wanted)
	}
}

func wantRefusal(t *testing.T, err error, code string) {
	t.Helper()
	if refusal, ok := errors.AsType[*ulak.Error](err); !ok || refusal.Code != code || refusal.Detail == "" || refusal.Temporary {
		t.Errorf("got %#v, want a lasting refusal with the code %s", err, code)
	}
}

func TestWhatIsPublishedWithoutRunOutlivesClose(t *testing.T) {
	t.Parallel()
	config := ulak.Config{DataDir: t.TempDir()}
	first := open(t, config)
	arrivals := first.subscribe()
	first.publish("early")
	check(t, first.Close())
	want(t, "requests without Run", len(arrivals), 0)

	open(t, config).run(t.Context())
	want(t, "the event", next(t, arrivals).id, "early")
}

func TestRunEndsWithItsContextOrWithClose(t *testing.T) {
	t.Parallel()
	p := open(t, ulak.Config{})
	arrivals := p.subscribe()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := p.run(ctx)
	p.publish("a")
	want(t, "the event", next(t, arrivals).id, "a")
	want(t, "a second Run fails", p.Run(ctx) != nil, true)
	cancel()
	check(t, next(t, ended))

	ended = p.run(t.Context())
	p.publish("b")
	want(t, "the event of the next Run", next(t, arrivals).id, "b")
	check(t, p.Close())
	check(t, next(t, ended))

	want(t, "Run after Close fails", p.Run(t.Context()) != nil, true)
	_, err := p.Publish(t.Context(), paid("c"))
	want(t, "Publish after Close fails", err != nil, true)
}

func TestTheCallerMayReuseItsData(t *testing.T) {
	t.Parallel()
	p := open(t, ulak.Config{})
	arrivals := p.subscribe()
	p.run(t.Context())
	event := paid("")
	event.Data = []byte(`{"z": 1.10}`)
	receipt, err := p.Publish(t.Context(), event)
	check(t, err)
	clear(event.Data)
	want(t, "the request", next(t, arrivals), arrival{receipt.ID, `{"z": 1.10}`})
}

func TestPublishSaysWhyAnEventDoesNotLeave(t *testing.T) {
	t.Parallel()
	p := open(t, ulak.Config{Limits: ulak.Limits{DataBytes: 4}, BlockedPrefixes: []string{"auth."}})
	p.subscribe()
	for code, event := range map[string]ulak.Event{
		"tenant_required":    {Type: "a", Data: []byte(`1`)},
		"invalid_event_type": {TenantID: "acme", Type: "a b", Data: []byte(`1`)},
		"missing_data":       {TenantID: "acme", Type: "a"},
		"invalid_data":       {TenantID: "acme", Type: "a", Data: []byte(`{`)},
		"data_too_large":     {TenantID: "acme", Type: "a", Data: []byte(`12345`)},
	} {
		_, err := p.Publish(t.Context(), event)
		wantRefusal(t, err, code)
	}
	receipt, err := p.Publish(t.Context(), ulak.Event{TenantID: "acme", Type: "auth.login", ID: "a", Data: []byte(`1`)})
	check(t, err)
	want(t, "a blocked event's receipt", receipt, ulak.Receipt{ID: "a", BlockedBy: "auth."})
}

func TestOpenNamesWhatIsWrong(t *testing.T) {
	t.Parallel()
	for name, config := range map[string]ulak.Config{
		"Retention":   {Retention: -1},
		"profile":     {Profile: "absent"},
		"outbox-url":  {OutboxURL: "postgres://a b"},
		"nats-stream": {NATS: ulak.NATSConfig{URL: "nats://127.0.0.1"}},
	} {
		config.DataDir = t.TempDir()
		if _, err := ulak.Open(t.Context(), config); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("got %v, want an error that names %s", err, name)
		}
	}
}
