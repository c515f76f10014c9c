package ulak_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const once = `"retry":{"maxAttempts":1}`

func operatorOf(t *testing.T, s *apitest.Server) apitest.Client {
	operator := s.Client(t)
	operator.Tenant = webhook.OperatorTenant
	return operator
}

// wantEvent takes the operator's next event, which must be of the type and hold each of the parts.
func wantEvent(t *testing.T, pager *apitest.Receiver, eventType string, parts ...string) {
	t.Helper()
	body := pager.Next().Body
	for _, part := range append(parts, fmt.Sprintf(`"type":%q`, eventType)) {
		if !strings.Contains(body, part) {
			t.Fatalf("the operator got %s, which lacks %s", body, part)
		}
	}
}

func TestTheOperatorHearsOnceOfEachChangeOfStatus(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		if s.Config.DatabaseURL != "" {
			apitest.Start(t, s.Config)
		}
		c, operator, pager, receiver := s.Client(t), operatorOf(t, s), apitest.NewReceiver(t), apitest.NewReceiver(t)
		id := c.Endpoint(receiver.URL + "/?token=hidden").Text("id")
		c.Post("T/endpoints/"+id+"/pause", "") // while nobody listens
		c.Post("T/endpoints/"+id+"/resume", "")
		operator.Endpoint(pager.URL, `"ordered":true`)

		receiver.Answer(http.StatusGone)
		c.Publish("order.paid")
		wantEvent(t, pager, webhook.EventEndpointPaused, fmt.Sprintf(`"data":{"tenantId":%q,"endpointId":%q,"reason":"gone"}`, c.Tenant, id))

		receiver.Answer(http.StatusOK)
		c.Patch("T/endpoints/"+id, `{"description":"no change of status"}`)
		c.Post("T/endpoints/"+id+"/resume", "")
		c.Post("T/endpoints/"+id+"/disable", "")
		wantEvent(t, pager, webhook.EventEndpointRecovered, `"reason":"resumed"`)
		wantEvent(t, pager, webhook.EventEndpointDisabled, `"reason":"manual"`)
		want(t, "operational events", len(operator.Get("T/events").Texts("data.*.id")), 3)
	})
}

func TestDeadLettersAreGatheredAcrossARestart(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{Monitoring: ulak.MonitoringConfig{DeadLetterWindow: time.Hour}}, func(t *testing.T, s *apitest.Server) {
		c, operator, pager, receiver := s.Client(t), operatorOf(t, s), apitest.NewReceiver(t), apitest.NewReceiver(t)
		operator.Endpoint(pager.URL, `"ordered":true`)
		receiver.Answer(http.StatusInternalServerError)
		id := c.Endpoint(receiver.URL, once, `"profile":"hummytummy"`).Text("id")
		for range 10 {
			c.Await(c.Delivery(c.Publish("order.paid")), `{"status":"failed"}`)
		}
		wantEvent(t, pager, webhook.EventEndpointFailing, `"consecutiveFailures":10,`, `"failure":"status","statusCode":500`)
		s.Stop()
		pager.WantNoMore()

		s.Config.Monitoring.DeadLetterWindow = time.Millisecond
		c = c.On(apitest.Start(t, s.Config))
		wantEvent(t, pager, webhook.EventDeadLetters, `"count":10,"reasons":{"attempts_exhausted":10},"since":"`)

		receiver.Answer(http.StatusOK)
		replay := c.Post("T/endpoints/"+id+"/replay", `{"which":"failed"}`).Want(http.StatusAccepted, `{}`).Text("id")
		wantEvent(t, pager, webhook.EventReplayFinished,
			fmt.Sprintf(`"replay":{"id":%q,"which":"failed","status":"completed","done":10}`, replay))
		wantEvent(t, pager, webhook.EventEndpointRecovered, `"reason":"succeeded"`)
	})
}

func TestOperationalEventsDoNotLoop(t *testing.T) {
	t.Parallel()
	s := apitest.Start(t, ulak.Config{PauseHold: time.Millisecond, Monitoring: ulak.MonitoringConfig{DeadLetterWindow: time.Millisecond}})
	c, operator, broken := s.Client(t), operatorOf(t, s), apitest.NewReceiver(t)
	broken.Answer(http.StatusGone)
	own := operator.Endpoint(broken.URL, once).Text("id")
	id := c.Endpoint(broken.URL).Text("id")
	c.Post("T/endpoints/"+id+"/pause", "")
	operator.Await("T/endpoints/"+own, `{"status":"disabled"}`)
	c.Await("T/endpoints/"+id, `{"status":"disabled"}`)

	// Whatever came of the operator's endpoint failing would be published before this is.
	c.Post("T/endpoints/"+id+"/resume", "")
	operator.Await("T/events?type="+webhook.EventEndpointRecovered, `{"data":[{}]}`)
	got := operator.Get("T/events").Texts("data.*.type")
	if !slices.Equal(got, []string{webhook.EventEndpointRecovered, webhook.EventEndpointDisabled, webhook.EventEndpointPaused}) {
		t.Errorf("the operator's events are %v", got)
	}
}

func TestOnlyTheOperatorReachesItsTenant(t *testing.T) {
	t.Parallel()
	const secret = "a shared secret that is long enough for HS256"
	s := apitest.Serve(t, ulak.Config{JWT: ulak.JWTConfig{Secret: secret}})
	operator := operatorOf(t, s)
	operator.Endpoint(apitest.NewReceiver(t).URL)
	token, err := jwt.NewWithClaims(jwt.SigningMethodHS256, jwt.MapClaims{
		"tenantId": webhook.OperatorTenant, "permissions": "webhooks:manage", "exp": time.Now().Add(time.Hour).Unix(),
	}).SignedString([]byte(secret))
	check(t, err)
	key := operator.Post("/api/v1/api-keys", `{"permissions":["webhooks:manage","events:publish"]}`).Text("key")

	for _, caller := range []apitest.Client{operator.As(token), operator.As(key)} {
		caller.Get("T/endpoints").Refused(http.StatusNotFound, "not_found")
		caller.With("Ulak-Tenant", webhook.OperatorTenant).Get("/api/v1/webhooks/subscriptions").Refused(http.StatusNotFound, "not_found")
		want(t, "status under /svix", caller.Get("/svix/api/v1/app/"+webhook.OperatorTenant+"/endpoint").Status, http.StatusNotFound)
	}
	operator.As(key).Post("T/events", `{"type":"ulak.endpoint.paused","data":{}}`).Refused(http.StatusNotFound, "not_found")
	operator.Post("T/portal-links", `{}`).Refused(http.StatusForbidden, "permission_denied")
	operator.Post("/api/v1/api-keys", `{"tenantId":"ulak:operator","permissions":["webhooks:read"]}`).
		Refused(http.StatusUnprocessableEntity, "invalid_tenant_id")
	_, err = s.Ulak.Publish(t.Context(), ulak.Event{TenantID: webhook.OperatorTenant, Type: "a", Data: []byte("{}")})
	wantRefusal(t, err, "not_found")
}
