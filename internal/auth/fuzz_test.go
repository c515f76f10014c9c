package auth

import (
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

// FuzzJWKS wants that no document lets in a token of a key that it cannot hold, and that no odd key locks out a good one.
func FuzzJWKS(f *testing.F) {
	f.Add(newIssuerKey("a").jwk())
	f.Add(`{"kty":"oct","kid":"a","alg":"HS256","k":"c2VjcmV0"}`)
	f.Add(`{"kty":"RSA","kid":"a","n":"AQAB","e":"AQAB","x5t":"%"},{"kty":"EC","kid":"b","crv":"P-256","x":"AA","y":"AA","use":"sig"}`)
	good, stranger := newIssuerKey("the good key"), newIssuerKey("a")
	f.Fuzz(func(t *testing.T, others string) {
		keys, _, err := parseJWKS(t.Context(), strings.NewReader(jwksOf(others, good.jwk())))
		if err != nil {
			return
		}
		for _, forged := range []string{stranger.token(t), withKey(t, jwt.SigningMethodHS256, "a", []byte("secret"))} {
			if _, err := jwt.Parse(forged, keys.Keyfunc); err == nil {
				t.Errorf("%s is accepted", forged)
			}
		}
		endsTheList := strings.Contains(others, "]")
		if _, err := jwt.Parse(good.token(t), keys.Keyfunc); err != nil && !endsTheList && !strings.Contains(others, good.kid) {
			t.Errorf("the good key is locked out: %v", err)
		}
	})
}
