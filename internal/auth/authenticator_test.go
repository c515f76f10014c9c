package auth

import (
	"context"
	"encoding/hex"
	"errors"
	"log/slog"
	"regexp"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const adminKey = "the-admin-key-of-these-tests"

var quiet = slog.New(slog.DiscardHandler)

type keyTable struct {
	byHash map[string]*webhook.APIKey
	err    error
}

func (k *keyTable) APIKeyByHash(_ context.Context, hash []byte) (*webhook.APIKey, error) {
	return k.byHash[string(hash)], k.err
}

func (k *keyTable) APIKey(_ context.Context, id string) (webhook.APIKey, error) {
	for _, key := range k.byHash {
		if key.ID == id {
			return *key, k.err
		}
	}
	return webhook.APIKey{}, webhook.NotFound("API key", id)
}

func (*keyTable) NoteKeyUse(*webhook.APIKey) {}

func authenticator(t *testing.T, keys *keyTable, options JWTOptions) *Authenticator {
	t.Helper()
	a, err := New(t.Context(), []string{adminKey + "\n"}, keys, options, quiet)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func mustAccept(t *testing.T, a *Authenticator, token string) Principal {
	t.Helper()
	principal, err := a.Authenticate(t.Context(), token)
	if err != nil {
		t.Fatal(err)
	}
	return principal
}

func mustRefuse(t *testing.T, a *Authenticator, token, says string) {
	t.Helper()
	principal, err := a.Authenticate(t.Context(), token)
	if webhook.KindOf(err) != webhook.KindUnauthenticated || !strings.Contains(err.Error(), says) || len(principal.Permissions) > 0 {
		t.Errorf("got %+v, %v; want a refusal with %q", principal, err, says)
	} else if token != "" && strings.Contains(err.Error(), token) {
		t.Errorf("the refusal holds the token: %v", err)
	}
}

func mustPutOff(t *testing.T, a *Authenticator, token string) {
	t.Helper()
	principal, err := a.Authenticate(t.Context(), token)
	if webhook.KindOf(err) != webhook.KindUnavailable || !strings.Contains(err.Error(), "could not be fetched") || principal.Subject != "" {
		t.Errorf("got %+v, %v; want to be told to try again", principal, err)
	}
}

func TestTokensAndTheirStoredHash(t *testing.T) {
	if token := NewToken(); !regexp.MustCompile(`^ulak_[\w-]{43}$`).MatchString(token) || token == NewToken() {
		t.Errorf("NewToken gave %q", token)
	}
	if got := hex.EncodeToString(Hash("abc")); got != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Errorf("Hash is not SHA-256: %s", got)
	}
}

func TestAdminKeyNeedsNoStore(t *testing.T) {
	a := authenticator(t, &keyTable{err: errors.New("down")}, JWTOptions{})
	if principal := mustAccept(t, a, adminKey); !principal.Can(webhook.PermissionOperator) || principal.TenantID != "" {
		t.Errorf("%+v", principal)
	}
	mustRefuse(t, a, "", "Authorization")
	mustRefuse(t, a, adminKey+"x", "not the admin key")
	mustRefuse(t, a, adminKey[:len(adminKey)-1], "not the admin key")
	mustRefuse(t, a, "aa.bb.cc", "--jwt-secret")
	mustRefuse(t, a, strings.Repeat("x", maxTokenBytes+1), "longer")
}

func TestAPIKey(t *testing.T) {
	token := NewToken()
	keys := &keyTable{byHash: map[string]*webhook.APIKey{
		string(Hash(token)): {ID: "k1", TenantID: "acme", Permissions: []webhook.Permission{webhook.PermissionPublish}},
	}}
	a := authenticator(t, keys, JWTOptions{})
	principal := mustAccept(t, a, token)
	if principal.Subject != "key:k1" || principal.TenantID != "acme" || !principal.Can(webhook.PermissionPublish) ||
		principal.Can(webhook.PermissionRead) {
		t.Errorf("%+v", principal)
	}

	clear(keys.byHash)
	mustRefuse(t, a, token, "revoked")

	keys.err = webhook.Unavailable(errors.New("down"))
	if _, err := a.Authenticate(t.Context(), token); webhook.KindOf(err) != webhook.KindUnavailable {
		t.Errorf("with the store down: %v", err)
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	if _, err := New(t.Context(), []string{" "}, nil, JWTOptions{}, quiet); err == nil || !strings.HasPrefix(err.Error(), "--admin-key") {
		t.Errorf("a blank admin key gave %v", err)
	}
	for flag, cases := range map[string][]JWTOptions{
		"--jwt-issuer":   {{Issuer: "app"}},
		"--jwt-audience": {{Audience: "ulak"}},
		"--jwt-secret":   {{Secret: " "}, {Secret: "-----BEGIN PUBLIC KEY-----"}},
		"--jwks-url": {
			{JWKSURL: "login.example/jwks"},
			{JWKSURL: "file:///jwks"},
			{JWKSURL: "http://127.0.0.1:1/jwks"},
			{JWKSURL: "http://127.0.0.1:1/jwks", Issuer: "app"},
			{JWKSURL: "http://127.0.0.1:1/jwks", Issuer: " ", Audience: "ulak"},
		},
		"--jwt-role": {
			{Roles: []string{"ADMIN=webhooks:manage"}},
			{Secret: secret, Roles: []string{"ADMIN"}},
			{Secret: secret, Roles: []string{"=webhooks:read"}},
			{Secret: secret, Roles: []string{"ADMIN="}},
			{Secret: secret, Roles: []string{"ADMIN=operator"}},
			{Secret: secret, Roles: []string{"ADMIN=webhooks:read,events:publish"}},
		},
	} {
		for _, options := range cases {
			if _, err := New(t.Context(), []string{adminKey}, nil, options, quiet); err == nil || !strings.HasPrefix(err.Error(), flag+" ") {
				t.Errorf("%+v gave %v, want %s named", options, err, flag)
			}
		}
	}
}
