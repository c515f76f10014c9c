package api_test

import (
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"

	"github.com/ulak-webhooks/ulak"
	"github.com/ulak-webhooks/ulak/internal/apitest"
)

const (
	jwtSecret     = "thirty-two-bytes-or-more-of-shared-secret"
	subscriptions = "/api/v1/webhooks/subscriptions"
)

func signJWT(t *testing.T, secret, tenant string, permissions ...string) string {
	return signClaims(t, jwt.SigningMethodHS256, []byte(secret), jwt.MapClaims{
		"exp": time.Now().Add(time.Hour).Unix(), "tenantId": tenant, "permissions": permissions,
	})
}

func signClaims(t *testing.T, method jwt.SigningMethod, key any, claims jwt.MapClaims) string {
	token, err := jwt.NewWithClaims(method, claims).SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return token
}

func TestJWTsFromAJWKS(t *testing.T) {
	t.Parallel()
	private, issuer := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), apitest.NewReceiver(t)
	issuer.Handle(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, `{"keys":[{"kty":"OKP","crv":"Ed25519","kid":"1","x":%q}]}`,
			base64.RawURLEncoding.EncodeToString(private[ed25519.SeedSize:]))
	})
	c := apitest.Serve(t, ulak.Config{JWT: ulak.JWTConfig{
		JWKSURL: issuer.URL, Issuer: "login", Audience: "ulak", TenantClaim: "org.id", Roles: []string{"ADMIN=webhooks:manage"},
	}}).Client(t)
	issuer.Next()
	for _, test := range []struct {
		claim  string
		value  any
		status int
		want   string
	}{
		{"role", "ADMIN", 201, `{"tenantId":"42"}`},
		{"role", "admin", 403, `{"code":"permission_denied"}`},
		{"exp", time.Now().Add(-time.Second).Unix(), 401, `{"code":"token_expired"}`},
		{"exp", nil, 401, `{"code":"invalid_token"}`},
		{"iss", "elsewhere", 401, `{"code":"invalid_token"}`},
		{"aud", "another", 401, `{"code":"invalid_token"}`},
		{"org", map[string]string{"id": ""}, 401, `{"code":"invalid_token"}`},
	} {
		claims := jwt.MapClaims{
			"exp": time.Now().Add(time.Hour).Unix(), "iss": "login", "aud": "ulak", "org": map[string]int{"id": 42}, "role": "ADMIN",
		}
		claims[test.claim] = test.value
		c.As(signClaims(t, jwt.SigningMethodEdDSA, private, claims)).Post(subscriptions, `{"url":"`+unreached+`"}`).Want(test.status, test.want)
	}
}

func TestCallers(t *testing.T) {
	const keys = "/api/v1/api-keys"
	apitest.OnEachStore(t, ulak.Config{JWT: ulak.JWTConfig{Secret: jwtSecret}}, play(map[string]scenario{
		"a key is shown once, and stops at once when it is revoked": func(t *testing.T, c apitest.Client, _ *apitest.Receiver) {
			made := c.Post(keys, `{"name":" shop ","permissions":[" Events:Publish","events:publish"]}`).
				Want(201, `{"name":"shop","permissions":["events:publish"],"tenantId":null}`)
			token, path := made.Text("key"), keys+"/"+made.Text("id")
			equal(t, "the prefix starts the token", strings.HasPrefix(token, c.Get(path).Want(200, `{"key":null}`).Text("prefix")), true)
			equal(t, "the list shows the token", strings.Contains(c.Get(keys).Body, token), false)
			c.With("Authorization", "bearer  "+token).Publish("a")
			c.Delete(path).Want(204, "")
			c.As(token).Post("T/events", `{"type":"a","data":1}`).Refused(401, "invalid_token", "revoked")
			c.Delete(path).Refused(404, "not_found")
		},
		"a key that would grant more than was meant is refused": func(_ *testing.T, c apitest.Client, _ *apitest.Receiver) {
			c.Post(keys, `{}`).Refused(422, "invalid_permission")
			c.Post(keys, `{"permissions":["webhooks:write"]}`).Refused(422, "invalid_permission", "webhooks:manage")
			c.Post(keys, `{"permissions":["operator"],"tenantId":"a"}`).Refused(422, "invalid_permission")
			c.Post(keys, `{"permissions":["webhooks:read"],"tenantId":""}`).Refused(422, "invalid_tenant_id")
		},
		"an operator key does what the admin key does": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c = c.As(c.Post(keys, `{"permissions":["operator"]}`).Text("key"))
			c.Endpoint(r.URL, `"profile":"svix"`)
			c.Get(keys).Want(200, "")
		},
		"deleting a tenant takes its data and keys": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Get("T").Refused(404, "not_found")
			endpoint, event, key := pathOf(c.Endpoint(r.URL)), c.Publish("a", `"id":"one"`), c.Key(read)
			delivery := c.Delivery(event)
			c.Put("T", `{"name":"Acme"}`).Want(200, `{"name":"Acme","limits":{"endpoints":null}}`)
			c.Delete("T").Want(204, "")
			c.As(key).Get("T").Refused(401, "invalid_token")
			for _, path := range []string{"T", endpoint, "T/events/" + event, delivery} {
				c.Get(path).Refused(404, "not_found")
			}
			c.Post("T/events", `{"type":"b","data":1,"id":"one"}`).Want(202, `{"deliveryCount":0}`)
			c.Get("T/events").Want(200, `{"data":[{"type":"b"}]}`)
			c.Get("T").Want(200, `{"name":""}`)
		},
		"a user's JWT manages subscriptions": func(t *testing.T, c apitest.Client, r *apitest.Receiver) {
			user := c.As(signJWT(t, jwtSecret, c.Tenant, manage))
			user.Get(subscriptions).Want(200, `[]`)
			made := user.Post(subscriptions, `{"url":"`+r.URL+`/h","events":["order.created.v1"]}`).
				Want(201, `{"tenantId":"`+c.Tenant+`","url":"`+r.URL+`/h","events":["order.created.v1"],"status":"active"}`)
			c.Publish("order.created.v1")
			wantSignedBy(t, r.Next(), made.Text("secret"))
			user.Post(pathOf(made)+"/disable", "").Want(200, `{"status":"disabled"}`)
			user.Get(subscriptions).Want(200, `[{"status":"paused","secret":null}]`)
			user.Delete(subscriptions+"/"+made.Text("id")).Want(204, "")
			user.Get(subscriptions).Want(200, `[]`)
		},
		"a key of no tenant names one for subscriptions": func(_ *testing.T, c apitest.Client, r *apitest.Receiver) {
			c.Endpoint(r.URL)
			c.Get(subscriptions).Refused(422, "tenant_required", "Ulak-Tenant")
			c.With("Ulak-Tenant", "a b").Get(subscriptions).Refused(422, "invalid_tenant_id")
			c.With("Ulak-Tenant", c.Tenant).Get(subscriptions).Want(200, `[{}]`)
		},
	}))
}
