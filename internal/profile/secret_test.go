package profile_test

import (
	"crypto/ed25519"
	"errors"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const seed = "a seed of exactly thirty-two b.."

var keyPair = string(ed25519.NewKeyFromSeed([]byte(seed)))

func TestNewSecretsDifferAndFit(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, p *profile.Profile) {
		secret := p.NewSecret()
		if err := p.CheckSecret("secret", secret); err != nil || secret == p.NewSecret() {
			t.Errorf("%s is unfit or was generated twice: %v", secret, err)
		}
	})
}

func TestCheckSecret(t *testing.T) {
	set := load(t, "[profiles.bare]\nsecret = { prefix = '', encoding = 'hex' }")
	for _, c := range []struct{ profile, secret, refusal string }{
		{"hummytummy", "no prefix, spaces, İıŞğ", ""},
		{"simple", "12345678", ""},
		{"simple", strings.Repeat("ş", 512), ""},
		{"standard-ed25519", base64Of(seed), ""},
		{"simple", "", "8 to 512"},
		{"simple", "1234567", "8 to 512"},
		{"simple", strings.Repeat("x", 513), "8 to 512"},
		{"simple", "12345678\n", "control characters"},
		{"simple", "12345678\xff", "UTF-8"},
		{"standard", "whs_AbCdEfGh", "base64, with or without the prefix whsec_"},
		{"standard", "whsec_AAAA", "8 characters after its prefix"},
		{"standard", "whsec_========", "empty"},
		{"bare", "not-hexadecimal", "must be hex;"},
		{"standard-ed25519", "whsk_" + base64Of("too short"), "32 bytes"},
		{"standard-ed25519", "whsk_" + base64Of(seed+seed), "its own public key"},
		{"standard-ed25519", "whpk_" + base64Of(keyPair[32:]), "not a public one"},
	} {
		err := get(t, set, c.profile).CheckSecret("alsoSecret", c.secret)
		if c.refusal == "" {
			if err != nil {
				t.Errorf("%s refused %q: %v", c.profile, c.secret, err)
			}
			continue
		}
		refusal, ok := errors.AsType[*webhook.Error](err)
		if !ok || refusal.Kind != webhook.KindInvalid || refusal.Field != "alsoSecret" || !strings.Contains(refusal.Detail, c.refusal) {
			t.Errorf("%s, %q: got %v, want a refusal with %q", c.profile, c.secret, err, c.refusal)
		} else if c.secret != "" && strings.Contains(err.Error(), c.secret) {
			t.Errorf("the error shows the secret: %v", err)
		}
	}
}

func TestPrefixAndPaddingAreOptional(t *testing.T) {
	p, padded := builtin(t, "standard"), base64Of(seed)
	want, _ := request(t, p, message(`{}`), "whsec_"+padded)
	for _, secret := range []string{padded, strings.TrimRight(padded, "="), "whsec_" + strings.TrimRight(padded, "=")} {
		got, _ := request(t, p, message(`{}`), secret)
		if err := p.CheckSecret("secret", secret); err != nil || got.Get("webhook-signature") != want.Get("webhook-signature") {
			t.Errorf("%s is refused or signs differently: %v", secret, err)
		}
	}
}

func TestPublicKey(t *testing.T) {
	p, want := builtin(t, "standard-ed25519"), "whpk_"+base64Of(keyPair[32:])
	for _, secret := range []string{"whsk_" + base64Of(seed), "whsk_" + base64Of(keyPair)} {
		if got := p.PublicKey(secret); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		headers, body := request(t, p, message(`{}`), secret)
		if err := p.Verify(headers, body, []string{want}, sentAt, tolerance); err != nil {
			t.Error(err)
		}
		if err := p.Verify(headers, body, []string{"whpk_AAAA"}, sentAt, tolerance); !errors.Is(err, profile.ErrUnusableSecret) {
			t.Errorf("a short public key gave %v", err)
		}
	}
	if got := p.PublicKey("unfit") + builtin(t, "standard").PublicKey(base64Of(seed)); got != "" {
		t.Errorf("got %s where there is no public key", got)
	}
}
