package receiver_test

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/receiver"
)

const ownProfiles = `
[profiles.nested]
extends = "stripe"
body = '{"v":2,"x":null,"event":{"ref":"evt:{{id}}","kind":["{{type}}",{{sequence}}],"s":{{occurred-at.unix}},"ms":{{occurred-at.unix-ms}}},"object":{{data}}}'

[profiles.by-delivery]
extends = "github"
signature.content = "{{delivery-id}}.{{type}}.{{body}}"
`

func TestEventHoldsOnlyWhatIsSigned(t *testing.T) {
	byBody, inMilliseconds := fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(data))), occurredAt.Truncate(time.Millisecond)
	cases := map[string]receiver.Event{
		"standard":         {Key: "evt_1", ID: "evt_1", Type: "order.paid", OccurredAt: occurredAt},
		"standard-ed25519": {Key: "evt_1", ID: "evt_1", Type: "order.paid", OccurredAt: occurredAt},
		"cloudevents":      {Key: "acme/evt_1", ID: "evt_1", Type: "order.paid", TenantID: "acme", OccurredAt: occurredAt},
		"hummytummy":       {Key: "acme/evt_1", ID: "evt_1", Type: "order.paid", TenantID: "acme"},
		"2people":          {Key: "acme/evt_1", ID: "evt_1", Type: "order.paid", TenantID: "acme", OccurredAt: inMilliseconds},
		"simple":           {Key: "evt_1", ID: "evt_1", Type: "order.paid", OccurredAt: occurredAt, Sequence: 42},
		"timestamped":      {Key: "evt_1", ID: "evt_1", Type: "order.paid", OccurredAt: occurredAt, Sequence: 42},
		"svix":             {Key: "evt_1", ID: "evt_1"},
		"svix-ed25519":     {Key: "evt_1", ID: "evt_1"},
		"stripe":           {Key: byBody},
		"github":           {Key: byBody},
		"nested":           {Key: "evt_1", ID: "evt_1", Type: "order.paid", OccurredAt: inMilliseconds, Sequence: 42},
		"by-delivery":      {Key: "dlv-1", Type: "order.paid"},
	}
	for _, name := range must(profile.Load([]byte(ownProfiles))).Names() {
		t.Run(name, func(t *testing.T) {
			config := receiver.Config{Profile: name, ProfilesTOML: []byte(ownProfiles), Secrets: []string{secret}}
			header, body := signed(config, time.Now())
			want := cases[name]
			want.Data, want.Body, want.Header = []byte(data), body, header.Clone()
			header.Set("Authorization", "Bearer of the endpoint")
			got, err := must(receiver.New(config)).Verify(header, body)
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, %v\nwant %+v", got, err, want)
			}
		})
	}
}

func TestSecretsAsPeopleGiveThem(t *testing.T) {
	ed25519, _ := must(profile.Load(nil)).Get("standard-ed25519")
	for name, c := range map[string]struct {
		profile, signer string
		given           []string
	}{
		"the older of two":    {"standard", secret, []string{otherSecret, secret}},
		"beside an unset one": {"stripe", secret, []string{"", secret}},
		"with a line end":     {"stripe", secret, []string{" " + secret + "\r\n"}},
		"with its own space":  {"stripe", " my own secret ", []string{" my own secret "}},
		"a public key":        {"standard-ed25519", secret, []string{ed25519.PublicKey(secret)}},
	} {
		hooks := must(receiver.New(receiver.Config{Profile: strings.ToUpper(c.profile), Secrets: c.given}))
		if _, err := hooks.Verify(signed(receiver.Config{Profile: c.profile, Secrets: []string{c.signer}}, time.Now())); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestNewNamesTheMistake(t *testing.T) {
	secrets := []string{secret}
	for want, config := range map[string]receiver.Config{
		"Secrets is empty":      {Secrets: []string{"", "\n"}},
		"Secrets[1]":            {Secrets: []string{secret, "whsec_hunter2!"}},
		`no profile "strip"`:    {Secrets: secrets, Profile: "strip"},
		"profiles.shop.timeout": {Secrets: secrets, ProfilesTOML: []byte("[profiles.shop]\ntimeout = 5")},
		"negative":              {Secrets: secrets, Tolerance: -time.Second},
	} {
		if _, err := receiver.New(config); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want an error with %q and no secret", err, want)
		}
	}
}

func TestMiddleware(t *testing.T) {
	const limit = 300
	withBody := func(body io.Reader) func(*http.Request) {
		return func(r *http.Request) { r.Body, r.ContentLength = io.NopCloser(body), -1 }
	}
	withHeader := func(name, value string) func(*http.Request) {
		return func(r *http.Request) { r.Header.Set(name, value) }
	}
	for name, c := range map[string]struct {
		age    time.Duration
		change func(*http.Request)
		status int
		reason error
	}{
		"fresh":             {status: 200},
		"four minutes old":  {age: 4 * time.Minute, status: 200},
		"six minutes old":   {age: 6 * time.Minute, status: 401, reason: receiver.ErrStaleTimestamp},
		"from the future":   {age: -6 * time.Minute, status: 401, reason: receiver.ErrStaleTimestamp},
		"another id":        {change: withHeader("Webhook-Id", "evt_2"), status: 401, reason: receiver.ErrMismatch},
		"no signature":      {change: withHeader("Webhook-Signature", ""), status: 400, reason: receiver.ErrMissingHeader},
		"no time":           {change: withHeader("Webhook-Timestamp", "now"), status: 400, reason: receiver.ErrMalformedHeader},
		"at the limit":      {change: withBody(bytes.NewReader(make([]byte, limit))), status: 401, reason: receiver.ErrMismatch},
		"past the limit":    {change: withBody(bytes.NewReader(make([]byte, limit+1))), status: 413, reason: receiver.ErrBodyTooLarge},
		"declared too long": {change: func(r *http.Request) { r.ContentLength = limit + 1 }, status: 413, reason: receiver.ErrBodyTooLarge},
		"cut off":           {change: withBody(iotest.ErrReader(io.ErrUnexpectedEOF)), status: 408, reason: io.ErrUnexpectedEOF},
	} {
		t.Run(name, func(t *testing.T) {
			var reason error
			config := configOf("standard")
			config.MaxBodyBytes, config.OnRefusal = limit, func(_ *http.Request, err error) { reason = err }
			header, body := signed(config, time.Now().Add(-c.age))
			request, answer := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body)), httptest.NewRecorder()
			request.Header = header
			if c.change != nil {
				c.change(request)
			}
			passed := false
			must(receiver.New(config)).Middleware(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
				event, ok := receiver.EventFrom(r.Context())
				passed = ok && event.ID == "evt_1" && bytes.Equal(must(io.ReadAll(r.Body)), body)
			})).ServeHTTP(answer, request)
			if answer.Code != c.status || !errors.Is(reason, c.reason) || passed != (c.reason == nil) {
				t.Errorf("status %d, reason %v, passed on: %t; want %d, %v", answer.Code, reason, passed, c.status, c.reason)
			}
		})
	}
}

func TestHandlerAnswersSoThatFailuresAreRetried(t *testing.T) {
	for _, c := range []struct {
		handle receiver.HandlerFunc
		status int
	}{
		{func(context.Context, receiver.Event) error { return nil }, 204},
		{func(context.Context, receiver.Event) error { return errors.New("private detail") }, 500},
		{func(context.Context, receiver.Event) error { panic("private detail") }, 500},
	} {
		header, body := signed(configOf("simple"), time.Now())
		request, answer := httptest.NewRequest(http.MethodPost, "/", bytes.NewReader(body)), httptest.NewRecorder()
		request.Header = header
		must(receiver.New(configOf("simple"))).Handler(c.handle).ServeHTTP(answer, request)
		if answer.Code != c.status || strings.Contains(answer.Body.String(), "private") {
			t.Errorf("got %d %q, want %d", answer.Code, answer.Body, c.status)
		}
	}
}

func TestLinksNoServerAndNoDriver(t *testing.T) {
	const module = "github.com/ulak-webhooks/ulak/"
	linked := strings.Fields(string(must(exec.Command("go", "list", "-deps", "-f={{if not .Standard}}{{.ImportPath}}{{end}}", ".").Output())))
	linked = slices.DeleteFunc(linked, func(path string) bool { return strings.HasPrefix(path, "github.com/pelletier/go-toml/") })
	want := []string{
		"github.com/google/uuid", module + "destination", module + "internal/profile", module + "internal/webhook", module + "receiver",
	}
	slices.Sort(linked)
	if !slices.Equal(linked, want) {
		t.Errorf("beside the standard library and TOML, it links %q, want %q", linked, want)
	}
}
