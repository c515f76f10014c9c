package profile_test

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

func TestVerifyEveryBuiltin(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, p *profile.Profile) {
		secret, other := p.NewSecret(), p.NewSecret()
		headers, body := request(t, p, message(`{"n":1}`), other, secret)
		stale := profile.ErrStaleTimestamp
		if p.Name == "simple" || p.Name == "github" {
			stale = nil
		}
		for name, c := range map[string]struct {
			headers http.Header
			body    string
			secrets []string
			age     time.Duration
			want    error
		}{
			"the old secret":           {headers, string(body), []string{secret}, 0, nil},
			"one secret of several":    {headers, string(body), []string{"", p.NewSecret(), secret}, 0, nil},
			"just within tolerance":    {headers, string(body), []string{secret}, tolerance - time.Second, nil},
			"too old":                  {headers, string(body), []string{secret}, tolerance + time.Second, stale},
			"from the future":          {headers, string(body), []string{secret}, -tolerance - time.Second, stale},
			"a final newline":          {headers, string(body) + "\n", []string{secret}, 0, profile.ErrMismatch},
			"another secret":           {headers, string(body), []string{p.NewSecret()}, 0, profile.ErrMismatch},
			"another secret, and late": {headers, string(body), []string{p.NewSecret()}, time.Hour, profile.ErrMismatch},
			"no headers":               {nil, string(body), []string{secret}, 0, profile.ErrMissingHeader},
			"no secret":                {headers, string(body), nil, 0, profile.ErrUnusableSecret},
			"an empty secret":          {headers, string(body), []string{""}, 0, profile.ErrUnusableSecret},
		} {
			if err := p.Verify(c.headers, []byte(c.body), c.secrets, sentAt.Add(c.age), tolerance); !errors.Is(err, c.want) {
				t.Errorf("%s: got %v, want %v", name, err, c.want)
			}
		}
	})
}

func TestVerifyChangedHeaders(t *testing.T) {
	set := load(t, "")
	// In a new value, $ stands for the one that was sent; an empty one removes the header.
	for _, c := range []struct {
		profile string
		changes map[string]string
		want    error
		mention string
	}{
		{"standard", map[string]string{"webhook-signature": "v2,AAAA v1,!! v1,AAAA  $"}, nil, ""},
		{"standard", map[string]string{"webhook-sequence": ""}, nil, ""},
		{"stripe", map[string]string{"Stripe-Signature": "$, v0=00"}, nil, ""},
		{"svix", map[string]string{"svix-id": "", "svix-timestamp": "", "svix-signature": ""}, nil, ""},
		{"svix", map[string]string{"webhook-id": "", "webhook-timestamp": "", "webhook-signature": ""}, nil, ""},
		{"standard", map[string]string{"webhook-id": "evt_2"}, profile.ErrMismatch, "raw bytes"},
		{"standard", map[string]string{"webhook-timestamp": "1767225601"}, profile.ErrMismatch, "secret"},
		{"standard-ed25519", map[string]string{"webhook-signature": "v1a,AAAA"}, profile.ErrMismatch, "secret"},
		{"standard", map[string]string{"webhook-id": ""}, profile.ErrMissingHeader, "webhook-id"},
		{"svix", map[string]string{"svix-signature": "", "webhook-signature": ""}, profile.ErrMissingHeader,
			"svix-signature or webhook-signature"},
		{"svix", map[string]string{"svix-id": "evt_2"}, profile.ErrMalformedHeader, "svix-id and webhook-id must agree"},
		{"standard", map[string]string{"webhook-timestamp": "yesterday"}, profile.ErrMalformedHeader, "webhook-timestamp"},
		{"standard", map[string]string{"webhook-timestamp": "9223372036854775807"}, profile.ErrMalformedHeader, "format unix"},
		{"standard", map[string]string{"webhook-signature": "v1,"}, profile.ErrMalformedHeader, "v1,<base64>"},
		{"standard", map[string]string{"webhook-signature": strings.Repeat("v1,AAAA ", 100) + "$"}, profile.ErrMalformedHeader, "1 to 32"},
		{"stripe", map[string]string{"Stripe-Signature": "v1=00"}, profile.ErrMalformedHeader, "t={{sent-at.unix}},{{signature}}"},
		{"github", map[string]string{"X-Hub-Signature-256": "sha1=00"}, profile.ErrMalformedHeader, "sha256=<hex>"},
	} {
		p := get(t, set, c.profile)
		secret := p.NewSecret()
		headers, body := request(t, p, message(`{}`), secret)
		for name, value := range c.changes {
			headers.Set(name, strings.ReplaceAll(value, "$", headers.Get(name)))
			if value == "" {
				headers.Del(name)
			}
		}
		err := p.Verify(headers, body, []string{secret}, sentAt, tolerance)
		if !errors.Is(err, c.want) || err != nil && !strings.Contains(err.Error(), c.mention) {
			t.Errorf("%s with %v: got %v, want %v mentioning %q", c.profile, c.changes, err, c.want, c.mention)
		}
	}
}

func TestVerifyReadsSignedValuesFromAMixedHeader(t *testing.T) {
	p := custom(t, `headers = { X-Meta = "id={{id}}; t={{sent-at.unix}}", X-Sig = "{{signature}}", X-Trace = "{{type}}-{{id}}" }`)
	secrets := []string{p.NewSecret()}
	headers, body := request(t, p, message(`{}`), secrets...)
	if err := p.Verify(headers, body, secrets, sentAt, tolerance); err != nil {
		t.Error(err)
	}
	if err := p.Verify(headers, body, secrets, sentAt.Add(time.Minute), 0); !errors.Is(err, profile.ErrStaleTimestamp) {
		t.Errorf("no tolerance must not mean no check; got %v", err)
	}
}
