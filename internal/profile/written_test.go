package profile

import (
	"fmt"
	"strings"
	"testing"
)

func TestAWrittenProfileLoadsAsTheSame(t *testing.T) {
	set, err := Load([]byte(`[profiles.odd]
extends = "simple"
body = """{"it's":\n{{data}}}"""
signature = { algorithm = "hmac-sha512", encoding = "hex-upper" }
retry = { max-attempts = 3, max-age = "90m", retried-client-errors = [] }
auto-pause = { failures = 0 }`))
	if err != nil {
		t.Fatal(err)
	}
	describe := func(p *Profile) string {
		return fmt.Sprint(p.Recipe(), p.body, p.headers, string(p.TestData), p.Timeout, p.Retry, p.AutoPause, p.Statuses, p.CircuitBreaker,
			p.RotationOverlap, p.HTTPSOnly, p.secret.format([secretBytes]byte{0xfb}))
	}
	for _, name := range set.Names() {
		original, _ := set.Get(name)
		text, err := original.TOML()
		if err != nil {
			t.Fatal(err)
		}
		reloaded, err := Load([]byte(strings.ReplaceAll(text, "[profiles."+name, "[profiles.copy")))
		if err != nil {
			t.Fatalf("%v in:\n%s", err, text)
		}
		if copied, _ := reloaded.Get("copy"); describe(copied) != describe(original) {
			t.Errorf("%s became\n%s\nfrom\n%s", name, describe(copied), describe(original))
		}
	}
}
