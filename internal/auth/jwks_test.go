package auth

import (
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"fmt"
	"io"
	"log/slog"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/golang-jwt/jwt/v5"
)

var encode = base64.RawURLEncoding.EncodeToString

type issuerKey struct {
	kid     string
	public  ed25519.PublicKey
	private ed25519.PrivateKey
}

func newIssuerKey(kid string) issuerKey {
	public, private, _ := ed25519.GenerateKey(rand.Reader)
	return issuerKey{kid, public, private}
}

func (k issuerKey) jwk() string {
	return fmt.Sprintf(`{"kty":"OKP","crv":"Ed25519","kid":%q,"x":%q}`, k.kid, encode(k.public))
}

func (k issuerKey) token(t *testing.T) string {
	t.Helper()
	return withKey(t, jwt.SigningMethodEdDSA, k.kid, k.private)
}

func withKey(t *testing.T, method jwt.SigningMethod, kid string, key any) string {
	t.Helper()
	token := jwt.NewWithClaims(method, claimsWith(nil))
	if kid != "" {
		token.Header["kid"] = kid
	}
	return sign(t, token, key)
}

func jwksOf(keys ...string) string { return `{"keys":[` + strings.Join(keys, ",") + `]}` }

func serveJWKS(t *testing.T, status int, document string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, document)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestJWKS(t *testing.T) {
	edKey, encryptionKey := newIssuerKey("ed"), newIssuerKey("enc")
	rsaKey, _ := rsa.GenerateKey(rand.Reader, 2048)
	ecKey, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	point, _ := ecKey.PublicKey.Bytes()
	url := serveJWKS(t, http.StatusOK, jwksOf(
		`{"kty":"future","kid":"odd"}`,
		edKey.jwk(),
		strings.Replace(encryptionKey.jwk(), "{", `{"use":"enc",`, 1),
		fmt.Sprintf(`{"kty":"RSA","kid":"rsa","use":"sig","alg":"RS256","e":"AQAB","n":%q}`, encode(rsaKey.N.Bytes())),
		fmt.Sprintf(`{"kty":"EC","kid":"ec","crv":"P-256","x":%q,"y":%q}`, encode(point[1:33]), encode(point[33:])),
		fmt.Sprintf(`{"kty":"oct","kid":"oct","k":%q}`, encode([]byte("published"))),
	))

	a := authenticator(t, nil, JWTOptions{JWKSURL: url, Issuer: "app", Audience: "ulak"})
	mustAccept(t, a, edKey.token(t))
	mustAccept(t, a, withKey(t, jwt.SigningMethodRS256, "rsa", rsaKey))
	mustAccept(t, a, withKey(t, jwt.SigningMethodES256, "ec", ecKey))
	mustAccept(t, a, withKey(t, jwt.SigningMethodES256, "", ecKey))
	mustRefuse(t, a, newIssuerKey("ed").token(t), "signature is wrong")
	mustRefuse(t, a, encryptionKey.token(t), "no signing key")
	mustRefuse(t, a, withKey(t, jwt.SigningMethodPS256, "rsa", rsaKey), "no signing key")
	mustRefuse(t, a, withKey(t, jwt.SigningMethodHS256, "oct", []byte("published")), "--jwt-secret")

	both := authenticator(t, nil, JWTOptions{JWKSURL: url, Issuer: "app", Audience: "ulak", Secret: secret})
	mustAccept(t, both, edKey.token(t))
	mustAccept(t, both, withSecret(t, nil))
	mustRefuse(t, both, withKey(t, jwt.SigningMethodHS256, "ed", []byte(edKey.public)), "signature is wrong")
}

func TestBrokenJWKSRefusesOnlyItsOwnTokens(t *testing.T) {
	key := newIssuerKey("k")
	for _, url := range []string{
		serveJWKS(t, http.StatusInternalServerError, jwksOf(key.jwk())),
		serveJWKS(t, http.StatusOK, "<html>"),
		serveJWKS(t, http.StatusOK, `{"jwks_uri":"/keys"}`),
		serveJWKS(t, http.StatusOK, strings.Repeat(" ", maxJWKSBytes)+jwksOf(key.jwk())),
	} {
		a := authenticator(t, nil, JWTOptions{JWKSURL: url, Issuer: "app", Audience: "ulak", Secret: secret})
		mustPutOff(t, a, key.token(t))
		mustAccept(t, a, withSecret(t, nil))
	}
}

func TestAKeyVerifiesHoweverItsCertificateIsWritten(t *testing.T) {
	key, _ := rsa.GenerateKey(rand.Reader, 2048)
	template := &x509.Certificate{SerialNumber: big.NewInt(1)}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		t.Fatal(err)
	}
	chain := fmt.Sprintf(`"x5c":[%q]`, base64.StdEncoding.EncodeToString(certificate))
	hexDigest := encode(fmt.Appendf(nil, "%X", sha256.Sum256(certificate)))
	for _, members := range []string{
		chain + `,"x5t":"` + hexDigest + `"`, chain + `,"x5t#S256":"` + hexDigest + `"`, `"x5c":["bm90IERFUg=="]`,
	} {
		jwk := fmt.Sprintf(`{"kty":"RSA","kid":"old","use":"sig","alg":"RS256","e":"AQAB","n":%q,%s}`, encode(key.N.Bytes()), members)
		a := authenticator(t, nil, JWTOptions{JWKSURL: serveJWKS(t, http.StatusOK, jwksOf(jwk)), Issuer: "app", Audience: "ulak"})
		mustAccept(t, a, withKey(t, jwt.SigningMethodRS256, "old", key))
	}
}

func TestASkippedKeyIsLoggedOnce(t *testing.T) {
	var log strings.Builder
	secretKey := encode([]byte("published by mistake"))
	document := jwksOf(`{"kty":"future","kid":"odd"}`, `{"kty":"oct","kid":"shared","k":"`+secretKey+`"}`, newIssuerKey("good").jwk())
	fetcher := newJWKSFetcher(serveJWKS(t, http.StatusOK, document), slog.New(slog.NewTextHandler(&log, nil)))
	for range 2 {
		if _, err := fetcher.fetch(t.Context()); err != nil {
			t.Fatal(err)
		}
	}
	for text, want := range map[string]int{"kid=odd": 1, "kid=shared": 1, "kid=good": 0, secretKey: 0} {
		if strings.Count(log.String(), text) != want {
			t.Errorf("want %s %d times in:\n%s", text, want, &log)
		}
	}
}
