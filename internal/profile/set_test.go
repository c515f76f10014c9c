package profile_test

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

func TestInheritance(t *testing.T) {
	set := load(t, `
listen = "127.0.0.1:8470"
[limits]
anything = 1

[profiles.child]
extends = "parent"
retry.jitter = 0.5
extra-headers = { WEBHOOK-SEQUENCE = "", X-Child = "1" }

[profiles.parent]
timeout = "3s"
extra-headers.X-Parent = "1"
`)
	child, parent, standard := get(t, set, "child"), get(t, set, "parent"), get(t, set, "standard")
	if child.Name != "child" || child.Timeout != 3*time.Second || child.Retry.Jitter != 0.5 || child.Retry.MaxAttempts != 10 {
		t.Errorf("the child is %+v", child)
	}
	if !child.SetsHeader("X-Parent") || !child.SetsHeader("X-Child") || child.SetsHeader("webhook-sequence") {
		t.Error("the child has the wrong headers")
	}
	if parent.SetsHeader("X-Child") || !parent.SetsHeader("webhook-sequence") || standard.SetsHeader("X-Parent") ||
		standard.Timeout != 15*time.Second {
		t.Error("a profile changed its parent")
	}
}

func TestPairsAreReplacedTogether(t *testing.T) {
	type pausing struct {
		Failures   int
		FailingFor time.Duration
		Statuses   []int
	}
	for keys, want := range map[string]pausing{
		`auto-pause.failures = 3`:                                 {Failures: 3, Statuses: []int{410}},
		`auto-pause.failures = 0`:                                 {Statuses: []int{410}},
		`auto-pause = { failures = 3, failing-for = "1h" }`:       {Failures: 3, FailingFor: time.Hour, Statuses: []int{410}},
		"extends = 'hummytummy'\nauto-pause.failing-for = '1h'":   {FailingFor: time.Hour},
		"extends = 'hummytummy'\nauto-pause.statuses = [404,410]": {Failures: 20, Statuses: []int{404, 410}},
	} {
		p := custom(t, keys)
		if got := (pausing{p.AutoPause.Failures, p.AutoPause.FailingFor, p.Statuses.Pausing}); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, want %+v", keys, got, want)
		}
	}
	if got := custom(t, `retry.max-age = "30d"`).Retry; got.MaxAttempts != 0 || got.MaxAge != 720*time.Hour {
		t.Errorf("max-age gave %+v", got)
	}
	if got := custom(t, "extends = 'simple'\nretry.max-attempts = 500").Retry; got.MaxAttempts != 500 || got.MaxAge != 0 {
		t.Errorf("max-attempts gave %+v", got)
	}
}

func TestBlockedPrefixesAreInheritedOrReplaced(t *testing.T) {
	for keys, want := range map[string]webhook.Blocklist{
		"":                      builtin(t, "hummytummy").BlockedPrefixes,
		"blocked-prefixes = []": nil,
		"blocked-prefixes = [' internal. ', 'Debug']": {"internal.", "Debug"},
	} {
		p := custom(t, "extends = 'hummytummy'\n"+keys)
		written, err := p.TOML()
		if err != nil {
			t.Fatal(err)
		}
		reloaded := get(t, load(t, written), "own")
		if !slices.Equal(p.BlockedPrefixes, want) || !slices.Equal(reloaded.BlockedPrefixes, want) {
			t.Errorf("%q gave %q, and %q once written and loaded; want %q", keys, p.BlockedPrefixes, reloaded.BlockedPrefixes, want)
		}
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	const clean = "[profiles.own]\nbody = '''\n{\n  \"data\": {{data}}\n}\n'''\n"
	for _, document := range []string{clean, "\ufeff" + clean, "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"), strings.TrimSpace(clean)} {
		if got := get(t, load(t, document), "own").Body(message(`1`)); string(got) != "{\n  \"data\": 1\n}" {
			t.Errorf("%q gave %q", document, got)
		}
	}
}

func TestOperatorsCanWriteWhatIsBuiltIn(t *testing.T) {
	document, err := os.ReadFile("builtin.toml")
	if err != nil {
		t.Fatal(err)
	}
	set := load(t, regexp.MustCompile(`\[profiles\.|extends = "`).ReplaceAllString(string(document), "${0}my-"))
	eachBuiltin(t, func(t *testing.T, p *profile.Profile) {
		secret := p.NewSecret()
		wantHeaders, wantBody := request(t, p, message(`{}`), secret)
		headers, body := request(t, get(t, set, "my-"+p.Name), message(`{}`), secret)
		if !reflect.DeepEqual(headers, wantHeaders) || string(body) != string(wantBody) {
			t.Errorf("got %v %s, want %v %s", headers, body, wantHeaders, wantBody)
		}
	})
}

func wantLoadError(t *testing.T, document, want string) {
	t.Helper()
	if _, err := profile.Load([]byte(document)); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s\n got %v\nwant %s", document, err, want)
	}
}

func TestBadDocuments(t *testing.T) {
	for document, want := range map[string]string{
		"\n[profiles.own":                "not valid TOML at line 2",
		"[profiles.own]\n[profiles.own]": "not valid TOML",
		"\xff\xfe[\x00":                  "save it as UTF-8",
		"profiles = 1":                   "profiles: must be a table",
		"[[profiles.own]]":               "profiles.own: must be a table",
		`[profiles."my shop"]`:           `profile name "my shop" must be`,
		"[profiles.stripe]": `profiles.stripe: a built-in profile cannot be redefined; ` +
			`choose another name and set extends = "stripe"`,
		"[profiles.Stripe]":                            "a built-in profile cannot be redefined",
		"[profiles.own]\n[profiles.Own]":               "profiles.Own and profiles.own differ only in letter case",
		"profiles.a.extends = 'A'":                     "profiles.a.extends: a → a is a cycle",
		"profiles.a.extends = 'a'":                     "profiles.a.extends: a → a is a cycle",
		"[profiles]\na.extends = 'b'\nb.extends = 'a'": "profiles.a.extends: a → b → a is a cycle",
	} {
		wantLoadError(t, document, want)
	}
}

func TestBadKeys(t *testing.T) {
	for _, c := range [][2]string{
		{`extends = "strype"`, `extends: there is no profile "strype"; use one of 2people, cloudevents, github`},
		{`extends = 1`, "extends: must be text"},
		{`timeOut = "1s"`, "timeOut: unknown key; use one of extends, body"},
		{`retry = { max_attempts = 1 }`, "retry.max_attempts: unknown key; use one of schedule, max-attempts"},
		{`retry = 3`, "retry: must be a table"},
		{`timeout = 15`, "timeout: must be a duration in quotes"},
		{`timeout = "soon"`, `timeout: "soon" is not a duration`},
		{`timeout = "0s"`, "timeout: must be longer than 0s"},
		{`https-only = "yes"`, "https-only: must be true or false"},
		{`blocked-prefixes = "auth."`, "blocked-prefixes: must be a list"},
		{`blocked-prefixes = ["kms.", "auth.*"]`, `blocked-prefixes: entry 2: "auth.*" is a pattern; write the prefix "auth."`},
		{`blocked-prefixes = ["auth., kms."]`, `blocked-prefixes: entry 1: no event type starts with "auth., kms."`},
		{`blocked-prefixes = [""]`, `blocked-prefixes: entry 1: no event type starts with ""`},
		{`test-data = "hello"`, "test-data: is not JSON"},
		{`test-data = { a = 1 }`, "test-data: must be JSON in quotes"},
		{`body = ''`, "body: is not JSON"},
		{`body = '{"a":{{data}}'`, "body: is not JSON"},
		{`body = '{ {{sequence}}: 1}'`, "body: is not JSON"},
		{`body = '1{{sequence}}'`, "body: is not JSON"},
		{`body = '"\{{type}}"'`, "body: is not JSON"},
		{`body = '{"a":{{id}}}'`, `body: {{id}} is text; put it in quotes: "{{id}}"`},
		{`body = '{"a":"{{data}}"}'`, "body: {{data}} is JSON already"},
		{`body = '"{{id"'`, "body: a {{ is never closed"},
		{`body = '"{{tenantId}}"'`, `body: "{{tenantId}}" is not a placeholder here; use one of id, type, tenant-id`},
		{`body = '{{sent-at.unix}}'`, `body: "{{sent-at.unix}}" is not a placeholder here`},
		{`headers.X-Id = "{{id}}"`, "headers: no header holds {{signature}}"},
		{`headers = { X-Sig = "{{signature}}", X-Meta = "{{sent-at.unix}},{{type}}-{{id}}" }`,
			"headers: receivers cannot take the headers apart"},
		{`headers.host = "h.example"`, "headers.host: this header belongs to the HTTP connection"},
		{`extra-headers.Content-Length = "1"`, "extra-headers.Content-Length: this header belongs"},
		{`extra-headers.TE = "trailers"`, "extra-headers.TE: this header belongs"},
		{`extra-headers."X A" = "1"`, "extra-headers.X A: is not a header name"},
		{`extra-headers.X-A = "1\r\nX-B: 2"`, "extra-headers.X-A: holds a line break"},
		{`extra-headers.X-A = 1`, "extra-headers.X-A: must be text"},
		{`extra-headers.X-A = "{{data}}"`, `extra-headers.X-A: "{{data}}" is not a placeholder here`},
		{`extra-headers = { X-A = "1", x-a = "2" }`, "extra-headers.x-a: is the same header as X-A"},
		{`signature.algorithm = "md5"`, "signature.algorithm: must be one of ed25519, hmac-sha1"},
		{`signature.encoding = "base32"`, "signature.encoding: must be one of base64"},
		{`signature.content = "{{id}}"`, "signature.content: does not cover the body"},
		{`signature.content = "{{body}}{{body}}"`, "signature.content: holds {{body}} more than once"},
		{`signature.content = "{{type}}.{{body}}"`, "signature.content: signs {{type}}, which no header holds"},
		{`signature.separator = "a"`, "signature.separator: must be made of spaces"},
		{`signature.separator = ","`, `signature.separator: "," also occurs in the prefix "v1,"`},
		{"signature.algorithm = 'ed25519'\nsecret.key = 'text'", `secret.key: an ed25519 key is binary; set key = "decoded"`},
		{`secret.key = "raw"`, "secret.key: must be one of decoded, text"},
		{`secret.prefix = "` + strings.Repeat("x", 65) + `"`, "secret.prefix: can have at most 64"},
		{`retry.schedule = []`, "retry.schedule: needs at least one wait"},
		{`retry.schedule = "1s"`, "retry.schedule: must be a list"},
		{`retry.schedule = ["1s", "0s"]`, "retry.schedule: entry 2: must be longer than 0s"},
		{`retry.max-attempts = 0`, "retry.max-attempts: must be a whole number from 1"},
		{`retry.jitter = 15`, "retry.jitter: must be at least 0 and below 1"},
		{`retry.jitter = nan`, "retry.jitter: must be at least 0 and below 1"},
		{`retry.retried-client-errors = [500]`, "retry.retried-client-errors: entry 1: must be a whole number from 400 to 499"},
		{`auto-pause.statuses = [200]`, "auto-pause.statuses: entry 1: must be a whole number from 300"},
		{"timeout = 1\nauto-pause.failures = -1", "auto-pause.failures: must be a whole number from 0"},
	} {
		wantLoadError(t, "[profiles.own]\n"+c[0], "profiles.own."+c[1])
	}
}

func TestAFileKeepsANameThatBecameBuiltIn(t *testing.T) {
	own := get(t, load(t, "[profiles.Timestamped]\nextends = 'stripe'"), "timestamped")
	if !own.SetsHeader("Stripe-Signature") {
		t.Error("the built-in profile has taken the place of the file's")
	}
}
