package auth

import (
	"encoding/json"
	"maps"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
)

const secret = "a-shared-secret-of-at-least-32-bytes"

// claimsWith returns valid claims after the changes; a nil value removes its claim.
func claimsWith(changes jwt.MapClaims) jwt.MapClaims {
	claims := jwt.MapClaims{"exp": time.Now().Add(time.Hour).Unix(), "sub": "u1", "tenantId": "acme", "iss": "app", "aud": "ulak"}
	maps.Copy(claims, changes)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return claims
}

func sign(t *testing.T, token *jwt.Token, key any) string {
	t.Helper()
	signed, err := token.SignedString(key)
	if err != nil {
		t.Fatal(err)
	}
	return signed
}

func withSecret(t *testing.T, changes jwt.MapClaims) string {
	t.Helper()
	return sign(t, jwt.NewWithClaims(jwt.SigningMethodHS256, claimsWith(changes)), []byte(secret))
}

func TestJWTPermissions(t *testing.T) {
	a := authenticator(t, nil, JWTOptions{Secret: secret, Roles: []string{
		"ADMIN=webhooks:manage", "cn=staff = webhooks:read, webhooks:poll", "Help Desk=webhooks:read", " webhooks:poll",
	}})
	for _, c := range []struct {
		claims jwt.MapClaims
		want   string
	}{
		{nil, ""},
		{jwt.MapClaims{"permissions": []any{"webhooks:read", 7, "orders:write", "webhooks:read"}}, "webhooks:read"},
		{jwt.MapClaims{"permissions": "openid  webhooks:poll webhooks:read"}, "webhooks:read, webhooks:poll"},
		{jwt.MapClaims{"permissions": "operator events:publish events:erase webhooks:*"}, ""},
		{jwt.MapClaims{"permissions": true}, ""},
		{jwt.MapClaims{"role": "ADMIN"}, "webhooks:manage"},
		{jwt.MapClaims{"role": "Billing ADMIN"}, ""},
		{jwt.MapClaims{"role": "Help Desk"}, "webhooks:read, webhooks:poll"},
		{jwt.MapClaims{"role": "admin"}, ""},
		{jwt.MapClaims{"role": []string{"cn=staff"}, "permissions": "webhooks:manage"}, "webhooks:read, webhooks:poll, webhooks:manage"},
	} {
		principal := mustAccept(t, a, withSecret(t, c.claims))
		if listOf(principal.Permissions) != c.want || principal.TenantID != "acme" || principal.Subject != "jwt:u1" {
			t.Errorf("%v gave %+v, want %q", c.claims, principal, c.want)
		}
	}
}

func TestJWTClaimNamesAndIntegerTenant(t *testing.T) {
	a := authenticator(t, nil, JWTOptions{
		Secret: secret, TenantClaim: "https://app.example/org", PermissionsClaim: "scope", RoleClaim: "realm_access.roles",
		Roles: []string{"ADMIN=webhooks:manage"},
	})
	principal := mustAccept(t, a, withSecret(t, jwt.MapClaims{
		"https://app.example/org": int64(9007199254740993),
		"scope":                   "webhooks:read",
		"permissions":             "webhooks:poll",
		"realm_access":            jwt.MapClaims{"roles": []string{"ADMIN"}},
		"nbf":                     time.Now().Add(notBeforeGrace / 2).Unix(),
	}))
	if principal.TenantID != "9007199254740993" || listOf(principal.Permissions) != "webhooks:read, webhooks:manage" {
		t.Errorf("%+v", principal)
	}
}

func TestJWTClaimsThatAreRefused(t *testing.T) {
	a := authenticator(t, nil, JWTOptions{Secret: secret, Issuer: "app", Audience: "ulak"})
	mustAccept(t, a, withSecret(t, jwt.MapClaims{"aud": []string{"other", "ulak"}}))
	for says, cases := range map[string][]jwt.MapClaims{
		"no exp":         {{"exp": nil}},
		"expired":        {{"exp": time.Now().Unix() - 1}, {"exp": time.Now().Unix() - 3600}, {"exp": 0}},
		"wrong type":     {{"exp": "tomorrow"}},
		"not valid yet":  {{"nbf": time.Now().Unix() + 3600}},
		"--jwt-issuer":   {{"iss": "other"}, {"iss": nil}},
		"--jwt-audience": {{"aud": "other"}, {"aud": nil}},
		"no tenant claim": {{"tenantId": nil}, {"tenantId": 1.5}, {"tenantId": json.Number("1e3")}, {"tenantId": true},
			{"tenantId": []string{"acme"}}},
		"not a tenant id": {{"tenantId": ""}, {"tenantId": "a/b"}},
	} {
		for _, claims := range cases {
			mustRefuse(t, a, withSecret(t, claims), says)
		}
	}
}

func TestJWTSignaturesThatAreRefused(t *testing.T) {
	a := authenticator(t, nil, JWTOptions{Secret: secret})
	mustRefuse(t, a, "aa.bb.cc", "well-formed")
	mustRefuse(t, a, sign(t, jwt.NewWithClaims(jwt.SigningMethodHS256, claimsWith(nil)), []byte("another secret")), "signature is wrong")
	mustRefuse(t, a, sign(t, jwt.NewWithClaims(jwt.SigningMethodNone, claimsWith(nil)), jwt.UnsafeAllowNoneSignatureType), "unsigned")
	mustRefuse(t, a, newIssuerKey("k").token(t), "--jwks-url")

	critical := jwt.NewWithClaims(jwt.SigningMethodHS256, claimsWith(nil))
	critical.Header["crit"] = []string{"b64"}
	mustRefuse(t, a, sign(t, critical, []byte(secret)), "crit")
}

func TestTheAudienceNoneTakesOnlyTokensWithoutOne(t *testing.T) {
	a := authenticator(t, nil, JWTOptions{Secret: secret, Issuer: "app\n", Audience: " None"})
	mustAccept(t, a, withSecret(t, jwt.MapClaims{"aud": nil}))
	mustAccept(t, a, withSecret(t, jwt.MapClaims{"aud": []string{}}))
	for _, audience := range []any{"other", "none", []string{"other"}, []int{7}} {
		mustRefuse(t, a, withSecret(t, jwt.MapClaims{"aud": audience}), "--jwt-audience")
	}
}
