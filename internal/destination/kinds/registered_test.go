package kinds

import (
	"context"
	"net"
	"net/netip"
	"slices"
	"strings"
	"syscall"
	"testing"
	"testing/synctest"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/egress"
	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// scripted is a kind that dials its address, if it has one, and otherwise reports its results.
type scripted struct {
	destination.Endpoint
	results []destination.Result
}

func (scripted) Describe() destination.Description {
	login := []destination.Field{{Name: "username", Plain: true}, {Name: "password"}}
	return destination.Description{Name: "scripted", Ports: []uint16{5672}, Credentials: login}
}
func (scripted) Check(destination.Settings) error { return nil }
func (scripted) Close() error                     { return nil }

func (s scripted) Destination(endpoint destination.Endpoint) (destination.Destination, error) {
	s.Endpoint = endpoint
	return s, nil
}

func (s scripted) Send(ctx context.Context, _ []destination.Message) []destination.Result {
	if s.Config["address"] == "" {
		return s.results
	}
	_, err := s.Dial(ctx, "tcp", s.Config["address"])
	return []destination.Result{destination.Unreached(err)}
}

// fakeNetwork stands in for DNS and for sockets, and refuses every connection. Nothing leaves the process.
type fakeNetwork struct{ dialled []string }

func (*fakeNetwork) LookupNetIP(ctx context.Context, _, host string) ([]netip.Addr, error) {
	addr, known := map[string]string{"public.example": "11.0.0.1", "private.example": "10.1.2.3"}[host]
	if !known {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return []netip.Addr{netip.MustParseAddr(addr)}, nil
}

func (n *fakeNetwork) dial(_ context.Context, _, address string) (net.Conn, error) {
	n.dialled = append(n.dialled, address)
	return nil, syscall.ECONNREFUSED
}

func (n *fakeNetwork) send(t *testing.T, kinds Registry, address string) webhook.Attempt {
	profiles, err := profile.Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	endpoint := &webhook.Endpoint{}
	endpoint.Kind = "scripted"
	endpoint.Profile = "standard"
	endpoint.Config = map[string]string{"address": address}
	endpoint.Credentials.Secret = profiles.Policy("standard").NewSecret()
	endpoint.Credentials.Destination = map[string]string{"password": "hunter2"}
	sender := Sender{Profiles: profiles, Kinds: kinds, Network: egress.NewNetwork(egress.Options{Resolver: n, Dial: n.dial}), KeptBytes: 100}
	return sender.Send(t.Context(), endpoint, &webhook.Event{ID: "1", Type: "order.paid", Data: []byte("{}")}, "delivery")
}

func TestAKindsDialerPassesTheGuard(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		network := &fakeNetwork{}
		for address, want := range map[string]webhook.Failure{
			"public.example:5672":  webhook.FailureRefused,
			"public.example:6379":  webhook.FailureForbidden,
			"private.example:5672": webhook.FailureForbidden,
			"silent.example:5672":  webhook.FailureDNS,
		} {
			attempt := network.send(t, Registry{"scripted": scripted{}}, address)
			if attempt.Failure != want || attempt.TimedOut() != (want == webhook.FailureDNS) || strings.Contains(attempt.Error, "10.1.2.3") {
				t.Errorf("%s: %+v, want %s", address, attempt, want)
			}
		}
		if !slices.Equal(network.dialled, []string{"11.0.0.1:5672"}) {
			t.Errorf("dialled %v", network.dialled)
		}
	})
}

func TestAFaultyOrMissingKindFailsTheAttemptAndLeaksNothing(t *testing.T) {
	reporting := func(results ...destination.Result) Registry { return Registry{"scripted": scripted{results: results}} }
	long := "hunter2\x00\xff " + strings.Repeat("ş", 2000)
	for says, kinds := range map[string]Registry{
		"not turned on":   nil,
		"0 results for 1": reporting(),
		"unknown outcome": reporting(destination.Result{}),
		"did not take":    reporting(destination.Result{Outcome: destination.Retry}),
		"••••••••  şş":    reporting(destination.Result{Outcome: destination.Retry, Cause: "its own", Detail: long, Response: []byte(long)}),
	} {
		attempt := new(fakeNetwork).send(t, kinds, "")
		if attempt.Failure != webhook.FailureDestination || attempt.Final || !strings.Contains(attempt.Error, says) {
			t.Errorf("%+v, want %q", attempt, says)
		}
		unfit := webhook.CheckLabel("error", attempt.Error, longestDetail)
		if unfit != nil || len(attempt.Response) > 100 || strings.Contains(attempt.Error+string(attempt.Response), "hunter2") {
			t.Errorf("%s: the log would get %q and %q", says, attempt.Error, attempt.Response)
		}
	}
}

func TestACauseHidesSecretsAndKeepsTheWordsThatAUserIsNamedLike(t *testing.T) {
	const said = "no topic orders for the user with hunter2"
	for _, c := range []struct{ username, password, detail, response string }{
		{"user", "hunter2", "no topic orders for the user with ••••••••", "no topic orders for the •••••••• with ••••••••"},
		{"orders", "orders", said, "no topic •••••••• for the user with hunter2"},
		{"hunter2", "hunter2", "no topic orders for the user with ••••••••", "no topic orders for the user with ••••••••"},
	} {
		endpoint := &webhook.Endpoint{}
		endpoint.Kind = "scripted"
		endpoint.Config = map[string]string{"topic": "orders"}
		endpoint.Credentials.Destination = map[string]string{"username": c.username, "password": c.password}
		sender := Sender{Kinds: Registry{"scripted": scripted{}}, Network: egress.NewNetwork(egress.Options{}), KeptBytes: 100}
		got := sender.supervise(endpoint, 0, false).tidy(destination.Result{Outcome: destination.Retry, Detail: said, Response: []byte(said)})
		if got.Detail != c.detail || string(got.Response) != c.response {
			t.Errorf("for %s:%s, the log has %q and the response %q", c.username, c.password, got.Detail, got.Response)
		}
	}
}

// panicking panics when it is asked for a destination, or else when that sends.
type panicking struct{ scripted }

func (p panicking) Destination(endpoint destination.Endpoint) (destination.Destination, error) {
	if endpoint.Config["address"] == "at once" {
		panic("hunter2")
	}
	return p, nil
}

func (panicking) Send(_ context.Context, messages []destination.Message) []destination.Result {
	return []destination.Result{{Response: messages[1].Body}} // the test sends only one
}

func TestAKindThatPanicsFailsItsAttempt(t *testing.T) {
	for when, detail := range map[string]string{"at once": "panicked; the operator", "on sending": "index out of range"} {
		attempt := new(fakeNetwork).send(t, Registry{"scripted": panicking{}}, when)
		if attempt.Succeeded() || !strings.Contains(attempt.Error, detail) {
			t.Errorf("%s: %+v", when, attempt)
		}
	}
}
