package profile_test

import (
	"bytes"
	"crypto/sha1" //nolint:gosec // the profile under test signs with it
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

func TestOldSecretSignsLastOrAlone(t *testing.T) {
	const newest, middle, oldest = "bmV3ZXN0", "bWlkZGxl", "b2xkZXN0"
	for _, c := range []struct{ profile, header, want string }{
		{"svix", "svix-signature", "v1," + base64Of(mac(sha256.New, "newest", "evt_1.1767225600.{}")) +
			" v1," + base64Of(mac(sha256.New, "middle", "evt_1.1767225600.{}")) +
			" v1," + base64Of(mac(sha256.New, "oldest", "evt_1.1767225600.{}"))},
		{"hummytummy", "X-HummyTummy-Signature", "t=1767225600250,v1=" + hexMAC(newest, "1767225600250.{}") +
			",v1=" + hexMAC(middle, "1767225600250.{}") + ",v1=" + hexMAC(oldest, "1767225600250.{}")},
		{"2people", "X-2people-Signature", "t=1767225600,v1=" + hexMAC(newest, "1767225600.{}") +
			",v1=" + hexMAC(middle, "1767225600.{}") + ",v1=" + hexMAC(oldest, "1767225600.{}")},
		{"simple", "X-Signature", hexMAC(oldest, "{}")},
		{"github", "X-Hub-Signature-256", "sha256=" + hexMAC(oldest, "{}")},
	} {
		headers, err := builtin(t, c.profile).Headers(message(`{}`), []byte(`{}`), []string{newest, middle, oldest})
		if err != nil {
			t.Fatal(err)
		}
		if got := headers[c.header][0]; got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.profile, got, c.want)
		}
	}
}

func TestSigningWithUnfitSecrets(t *testing.T) {
	const unfit = "whs_not-base64"
	p, m := builtin(t, "standard"), message(`{}`)
	for _, secrets := range [][]string{nil, {""}, {unfit}, {unfit, p.NewSecret()}} {
		if _, err := p.Headers(m, nil, secrets); err == nil || strings.Contains(err.Error(), unfit) || !strings.Contains(err.Error(), "rotate") {
			t.Errorf("%q gave %v", secrets, err)
		}
	}
	secret := p.NewSecret()
	alone, _ := request(t, p, m, secret)
	beside, _ := request(t, p, m, secret, unfit)
	if got, want := beside.Get("webhook-signature"), alone.Get("webhook-signature"); got != want {
		t.Errorf("with an unfit older secret got %s, want %s", got, want)
	}
}

func TestHomeMadeSignatures(t *testing.T) {
	const key = "an old secret"
	for _, c := range []struct{ header, signature, want string }{
		{"{{signature}}", `algorithm = "hmac-sha1", encoding = "hex", prefix = "sha1=", content = "{{body}}"`,
			fmt.Sprintf("sha1=%x", mac(sha1.New, key, "{}"))},
		{"{{signature}}", `algorithm = "HMAC-SHA512", encoding = "base64url", prefix = "", content = "{{body}}"`,
			base64.RawURLEncoding.EncodeToString(mac(sha512.New, key, "{}"))},
		{"{{signature}},{{sent-at.unix}}", `encoding = "hex-upper", prefix = "", separator = ",", content = "{{body}}{{sent-at.unix}}"`,
			fmt.Sprintf("%X,1767225600", mac(sha256.New, key, "{}1767225600"))},
		{"ts={{sent-at.rfc3339-ms}};id={{id}};{{signature}}",
			`prefix = "h1=", separator = ";", content = "v0\n{{id}}\n{{sent-at.rfc3339-ms}}\n{{body}}"`,
			"ts=2026-01-01T00:00:00.250Z;id=evt_1;h1=" + base64Of(mac(sha256.New, key, "v0\nevt_1\n2026-01-01T00:00:00.250Z\n{}"))},
	} {
		p := custom(t, fmt.Sprintf("body = '{{data}}'\nsecret.key = 'text'\nheaders.X-Sig = %q\nsignature = {%s}", c.header, c.signature))
		headers, body := request(t, p, message(`{}`), key)
		if got := headers.Get("X-Sig"); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.signature, got, c.want)
		}
		if err := p.Verify(headers, body, []string{key}, sentAt, tolerance); err != nil {
			t.Errorf("%s: %v", c.signature, err)
		}
	}
}

func TestHeaderSpellingOnTheWire(t *testing.T) {
	p := custom(t, `extra-headers = { user-agent = "Shop/2", content-type = "application/cloudevents+json", X-API-version = " 7 " }`)
	headers, err := p.Headers(message(`{}`), nil, []string{p.NewSecret()})
	if err != nil {
		t.Fatal(err)
	}
	req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "https://h.example/", nil)
	if err != nil {
		t.Fatal(err)
	}
	req.Header = headers
	var wire bytes.Buffer
	if err := req.Write(&wire); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{
		"User-Agent: Shop/2", "Content-Type: application/cloudevents+json", "X-API-version: 7", "webhook-id: evt_1",
	} {
		name, _, _ := strings.Cut(strings.ToLower(line), " ")
		if !strings.Contains(wire.String(), "\r\n"+line+"\r\n") || strings.Count(strings.ToLower(wire.String()), name) != 1 {
			t.Errorf("want %q once in\n%s", line, &wire)
		}
	}
}

func TestSetsHeader(t *testing.T) {
	p := builtin(t, "standard")
	for name, want := range map[string]bool{
		"WEBHOOK-ID": true, "user-agent": true, "Content-Type": true, "Authorization": false, "svix-id": false,
	} {
		if got := p.SetsHeader(name); got != want {
			t.Errorf("%s: got %v", name, got)
		}
	}
}

func TestARawPayloadKeepsItsContentTypeWhereItIsTheBody(t *testing.T) {
	m := message(`"a,b"`)
	m.Event.Raw, m.Event.ContentType = true, "text/csv"
	second := custom(t, "extends = 'stripe'\nextra-headers.content-type = 'application/vnd.shop+json'")
	for name, want := range map[string][2]string{
		"svix": {"text/csv", "text/csv"}, "standard": {"application/json", "application/vnd.shop+json"},
	} {
		p := builtin(t, name)
		headers, body := request(t, p, m, p.NewSecret())
		alone := headers.Get("Content-Type")
		first, err := p.Signer(p.NewSecret(), nil)
		if err != nil {
			t.Fatal(err)
		}
		also, err := second.Signer(second.NewSecret(), nil)
		if err != nil {
			t.Fatal(err)
		}
		headers = first.Beside(also).Headers(m, body)
		if got := [2]string{alone, headers.Get("Content-Type")}; got != want {
			t.Errorf("%s sends %q alone and with a second profile, want %q", name, got, want)
		}
		if shown := p.ShownHeaders(second, m, "*"); !slices.Contains(shown, profile.ShownHeader{Name: "Content-Type", Value: want[1]}) {
			t.Errorf("%s shows %v", name, shown)
		}
	}
}

func TestAnEndpointMayReplaceTheAgentUnlessItIsSigned(t *testing.T) {
	plain := builtin(t, "hummytummy")
	if plain.ReservesHeader("user-agent") || plain.ReservesHeader("Accept") || !plain.ReservesHeader("x-hummytummy-event-id") {
		t.Error("hummytummy reserves the wrong headers")
	}
	if !custom(t, "extends = 'github'\nheaders.User-Agent = 'Shop {{signature}}'").ReservesHeader("User-Agent") {
		t.Error("the header that holds the signature may be replaced")
	}
}
