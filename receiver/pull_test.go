package receiver_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/receiver"
)

func pullEndpoint(server *apitest.Server, client apitest.Client) receiver.PullConfig {
	fields := fmt.Sprintf(`{"kind":"pull","secret":%q,"retry":{"schedule":["10ms"],"maxAttempts":1000}}`, secret)
	id := client.Post("T/endpoints", fields).Want(201, "").Text("id")
	return receiver.PullConfig{URL: server.URL + "/", TenantID: client.Tenant, EndpointID: id, Token: client.Key("webhooks:poll") + "\n"}
}

func TestPullAndPushFeedOneHandler(t *testing.T) {
	server := apitest.Start(t, ulak.Config{})
	onEachDatabase(t, func(t *testing.T, db *sql.DB) {
		client, hooks := server.Client(t), must(receiver.New(configOf("standard")))
		handle := newLedger(t, db, "").Once(takeEffect)
		config := pullEndpoint(server, client)
		ids := []string{client.Publish("order.paid"), client.Publish("order.paid")}

		pushed := httptest.NewServer(hooks.Handler(handle))
		defer pushed.Close()
		client.Endpoint(pushed.URL, fmt.Sprintf(`"secret":%q`, secret))
		ids = append(ids, client.Publish("order.paid"))

		// The first poll and the first acknowledgement meet an outage, and the first event fails once.
		var polled, acknowledged, failed atomic.Bool
		front := httptest.NewServer(http.StripPrefix("/hooks", http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet && !polled.Swap(true) || r.Method == http.MethodPost && !acknowledged.Swap(true) {
				w.WriteHeader(http.StatusBadGateway)
				return
			}
			server.Ulak.Handler().ServeHTTP(w, r)
		})))
		defer front.Close()
		config.URL, config.Visibility = front.URL+"/hooks", 200*time.Millisecond

		ctx, stop := context.WithCancel(t.Context())
		var consumers sync.WaitGroup
		defer consumers.Wait()
		defer stop()
		for range 2 {
			consumers.Go(func() {
				err := hooks.Pull(ctx, config, func(ctx context.Context, event receiver.Event) error {
					if event.ID == ids[0] && !failed.Swap(true) {
						return errors.New("not now")
					}
					return handle(ctx, event)
				})
				if err != nil {
					t.Error(err)
				}
			})
		}
		client.Await("T/deliveries?status=succeeded", `{"data":[{},{},{},{}]}`)
		wantEffects(t, db, ids...)
	})
}

func TestPullStopsAtWhatOnlySettingsCanMend(t *testing.T) {
	server := apitest.Start(t, ulak.Config{})
	client := server.Client(t)
	config := pullEndpoint(server, client)
	client.Publish("order.paid")
	pull := func(config receiver.PullConfig) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		return must(receiver.New(receiver.Config{Secrets: []string{otherSecret}})).Pull(ctx, config, func(context.Context, receiver.Event) error {
			t.Error("an event was handled")
			return nil
		})
	}
	for want, change := range map[string]func(*receiver.PullConfig){
		"URL must be": func(c *receiver.PullConfig) { c.URL = "localhost:8470" },
		"EndpointID":  func(c *receiver.PullConfig) { c.EndpointID = "../keys" },
		"Token":       func(c *receiver.PullConfig) { c.Token = "" },
		"status 401":  func(c *receiver.PullConfig) { c.Token = "revoked" },
		"status 404":  func(c *receiver.PullConfig) { c.EndpointID = "deleted" },
		"limit":       func(c *receiver.PullConfig) { c.BatchSize = 1000 },
	} {
		changed := config
		change(&changed)
		if err := pull(changed); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
	if err := pull(config); !errors.Is(err, receiver.ErrMismatch) {
		t.Errorf("with the wrong secret: %v", err)
	}
	client.Get("T/deliveries").Want(200, `{"data":[{"status":"pending"}]}`)
}
