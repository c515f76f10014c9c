package api_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
	"github.com/ulak-webhooks/ulak/internal/pgtest"
	"github.com/ulak-webhooks/ulak/internal/seal"
)

func TestASuccessfulTestOnAnyNodeProbesAtOnce(t *testing.T) {
	t.Parallel()
	other := apitest.Serve(t, ulak.Config{DatabaseURL: pgtest.URL(t)})
	c, receiver := other.Client(t), apitest.NewReceiver(t)
	path := "T/endpoints/" + c.Endpoint(receiver.URL).Text("id")
	held := c.Delivery(c.Publish("order.paid"))

	// It takes minutes to put a probe further off than a test waits.
	conn, err := pgx.Connect(t.Context(), other.Config.DatabaseURL)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = conn.Close(t.Context()) }()
	if _, err := conn.Exec(t.Context(),
		`UPDATE ulak.endpoints SET consecutive_failures = 20, failing_since = $1, opened_at = $1, down_since = $1,
		probe_wait = $2, probe_at = $1::bigint + $2::bigint`, time.Now().UnixMicro(), time.Hour.Microseconds()); err != nil {
		t.Fatal(err)
	}
	apitest.Start(t, other.Config)

	receiver.Answer(http.StatusServiceUnavailable)
	c.Post(path+"/test", "").Want(200, "")
	c.Get(held).Want(200, `{"status":"pending","attemptCount":0}`)
	receiver.Answer(http.StatusOK)
	c.Post(path+"/test", "").Want(200, "")
	c.Await(held, `{"status":"succeeded","attemptCount":1}`)
	c.Await(path, `{"breakerOpen":false}`)
}

func TestEveryWayOfResumingSendsWaitingRetries(t *testing.T) {
	apitest.OnEachStore(t, ulak.Config{}, func(t *testing.T, s *apitest.Server) {
		for _, way := range []string{"api", "svix", "import"} {
			c, receiver := s.Client(t), apitest.NewReceiver(t)
			c.Tenant += way
			receiver.Answer(http.StatusInternalServerError)
			id := c.Endpoint(receiver.URL, `"retry":{"schedule":["1h"]}`).Text("id")
			delivery := c.Delivery(c.Publish("order.paid"))
			c.Await(delivery, `{"attemptCount":1}`)
			c.Post("T/endpoints/"+id+"/pause", "").Want(200, "")
			receiver.Answer(http.StatusOK)
			switch way {
			case "api":
				c.Post("T/endpoints/"+id+"/resume", "").Want(200, "")
			case "svix":
				c.Patch("/svix/api/v1/app/"+c.Tenant+"/endpoint/"+id, `{"disabled":false}`).Want(200, "")
			case "import":
				c.Post("/api/v1/import", importOf(c, id, receiver.URL, `"status":"active"`)).Want(200, `{"results":[{"outcome":"updated"}]}`)
			}
			c.Await(delivery, `{"status":"succeeded","attemptCount":2}`)
		}
	})
}

func importOf(c apitest.Client, id, url, fields string) string {
	return fmt.Sprintf(`{"update":true,"records":[{"record":"endpoint","tenantId":%q,"id":%q,"url":%q,%s}]}`, c.Tenant, id, url, fields)
}

func TestANodeThatLacksAKeyRefusesEditsThatNeedTheCredentials(t *testing.T) {
	t.Parallel()
	lacking := apitest.Serve(t, ulak.Config{DatabaseURL: pgtest.URL(t)})
	config := lacking.Config
	config.EncryptionKeys = append([]string{seal.NewKey()}, config.EncryptionKeys...)
	c, receiver := apitest.Start(t, config).Client(t), apitest.NewReceiver(t)
	id := c.Endpoint(receiver.URL, `"headers":{"X-Token":"kept"}`).Text("id")
	path, on := "T/endpoints/"+id, c.On(lacking)

	const secret = `"secret":"whsec_c2VjcmV0LW9mLXRoZS1pbXBvcnQ="`
	for _, patch := range []string{
		`"url":"https://elsewhere.example/"`, `"headers":{"X-Other":"1"}`, `"headers":null`, `"oauth2":null`, secret,
	} {
		on.Patch(path, "{"+patch+"}").Refused(409, "secret_unreadable")
	}
	on.Post(path+"/rotate-secret", "").Refused(409, "secret_unreadable")
	on.Post("/svix/api/v1/app/"+c.Tenant+"/endpoint/"+id+"/secret/rotate", `{}`).Want(409, "")
	imported := on.Post("/api/v1/import", importOf(c, id, "https://elsewhere.example/", secret)).Want(200, "")
	equal(t, "the import", imported.Text("results.0.code"), "secret_unreadable")

	on.Patch(path, `{"description":"needs no key"}`).Want(200, "")
	on.Post(path+"/pause", "").Want(200, "")
	on.Post(path+"/resume", "").Want(200, "")
	c.Publish("order.paid")
	equal(t, "the stored header", receiver.Next().Header.Get("X-Token"), "kept")
}
