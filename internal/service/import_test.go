package service

import (
	"context"
	"log/slog"
	"net/netip"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/destination/kinds"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/seal"
	"github.com/ulak-webhooks/ulak/internal/store"
	"github.com/ulak-webhooks/ulak/internal/store/sqlite"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

type fakeResolver map[string][]netip.Addr

func (r fakeResolver) LookupNetIP(_ context.Context, _, host string) ([]netip.Addr, error) {
	return r[host], nil
}

// newOperator gives a service that delivers nothing.
func newOperator(t *testing.T, names fakeResolver) Operator {
	t.Helper()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	log := slog.New(slog.DiscardHandler)
	profiles, err := profile.Load(nil)
	check(err)
	keyring, err := seal.NewKeyring([]string{seal.NewKey()})
	check(err)
	db, err := sqlite.Open(t.Context(), t.TempDir(), true, slog.Default())
	check(err)
	opened, err := store.Open(t.Context(), db, store.Options{Keyring: keyring, Log: log})
	check(err)
	t.Cleanup(func() { check(opened.Close()) })
	return Operator{Support{service: New(Options{
		Store: opened, Profiles: profiles, DefaultProfile: "standard",
		Sender: kinds.Sender{Network: egress.NewNetwork(egress.Options{Resolver: names})},
		Limits: webhook.DefaultLimits(), Log: log,
	})}}
}

func TestImportAppliesTheURLRules(t *testing.T) {
	operator := newOperator(t, fakeResolver{
		"public.example": {netip.MustParseAddr("11.0.0.1")}, "private.example": {netip.MustParseAddr("10.1.2.3")},
	})
	text := func(value string) Change[string] { return Change[string]{Given: value != "", Value: value} }
	for _, step := range []struct{ id, url, tokenURL, profile, want string }{
		{id: "a", url: "https://private.example/", want: "forbidden_address"},
		{id: "a", url: "https://public.example/", tokenURL: "https://private.example/", want: "forbidden_address"},
		{id: "a", url: "http://unknown.example/", want: "created"},
		{id: "b", url: "http://public.example/", profile: "2people", want: "https_required"},
		{id: "b", url: "https://public.example/", profile: "2people", want: "created"},
		{id: "b", url: "http://public.example/", want: "https_required"}, // by the profile that is stored
	} {
		record := &EndpointRecord{TenantID: "acme", ID: step.id, Patch: webhook.EndpointPatch{URL: text(step.url), Profile: text(step.profile)}}
		record.Patch.OAuth2.Given, record.Patch.OAuth2.Value.TokenURL = step.tokenURL != "", text(step.tokenURL)
		report, err := operator.Import(t.Context(), Import{Records: []Record{{Endpoint: record}}, Update: true, NewSecrets: true})
		if err != nil {
			t.Fatal(err)
		}
		got := string(report.Results[0].Outcome)
		if refusal := report.Results[0].Refusal; refusal != nil {
			got = refusal.Code
		}
		if got != step.want {
			t.Errorf("%+v: got %s", step, got)
		}
	}
}
