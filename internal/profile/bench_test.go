package profile_test

import (
	"strings"
	"testing"
)

var kibibyteOfData = `{"text":"` + strings.Repeat("x", 1013) + `"}`

func BenchmarkBodyAndHeaders(b *testing.B) {
	set := load(b, "")
	for _, name := range set.Names() {
		b.Run(name, func(b *testing.B) {
			p, m := get(b, set, name), message(kibibyteOfData)
			secrets := []string{p.NewSecret()}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := p.Headers(m, p.Body(m), secrets); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkVerify(b *testing.B) {
	for _, name := range []string{"standard", "stripe"} {
		b.Run(name, func(b *testing.B) {
			p := builtin(b, name)
			secrets := []string{p.NewSecret()}
			headers, body := request(b, p, message(kibibyteOfData), secrets...)
			b.ReportAllocs()
			for b.Loop() {
				if err := p.Verify(headers, body, secrets, sentAt, tolerance); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
