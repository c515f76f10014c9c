package profile_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

// Whatever loads gives a JSON body and sendable headers, and notices a changed body.
func FuzzTemplates(f *testing.F) {
	f.Add(`{"id":"{{id}}","n":{{sequence}},"data":{{data}}}`, "t={{sent-at.unix}},{{signature}}", "{{sent-at.unix}}.{{body}}",
		"order.created", `{"a":1}`)
	f.Add(`{{data}}`, "{{signature}}", "{{body}}", "a", `"text"`)
	f.Add(`["\\{{type}}", "\u00{{id}}"]`, "{{type}};{{signature}}", "{{body}}{{type}}", "\"\\\n", `-1`)
	f.Add(`{"{{type}}":"{{occurred-at.rfc3339}}"}`, "({{signature}}", "{{ body }}}}", "\"\\\n", `null`)
	f.Fuzz(func(t *testing.T, body, header, content, eventType, data string) {
		type table = map[string]string
		own := struct {
			Body      string `toml:"body"`
			Headers   table  `toml:"headers"`
			Signature table  `toml:"signature"`
		}{body, table{"X-Sig": header}, table{"content": content}}
		keys, err := toml.Marshal(own)
		if err != nil || !json.Valid([]byte(data)) {
			return
		}
		set, err := profile.Load(append([]byte("[profiles.own]\n"), bytes.ReplaceAll(keys, []byte("\n["), []byte("\n[profiles.own."))...))
		if err != nil {
			return
		}
		p, m := get(t, set, "own"), message(data)
		secrets := []string{base64Of(seed)}
		headers, signed := request(t, p, m, secrets...)
		if strings.ContainsFunc(headers.Get("X-Sig"), unicode.IsControl) {
			t.Errorf("cannot send %q", headers.Get("X-Sig"))
		}
		if p.Verify(headers, append(slices.Clone(signed), ' '), secrets, sentAt, tolerance) == nil {
			t.Error("accepted a changed body")
		}
		m.Event.Type = eventType
		if got := p.Body(m); !json.Valid(got) {
			t.Errorf("%s is not JSON", got)
		}
	})
}

// Whatever the headers say, only the signed body is accepted, and each refusal has exactly one reason.
func FuzzVerify(f *testing.F) {
	set := load(f, "")
	names, secrets := set.Names(), []string{base64Of(seed)}
	for i, name := range names {
		headers, body := request(f, get(f, set, name), message(`{}`), secrets...)
		var lines strings.Builder
		if err := headers.Write(&lines); err != nil {
			f.Fatal(err)
		}
		f.Add(uint8(i), lines.String(), body)
		f.Add(uint8(i), strings.ReplaceAll(lines.String(), "=", ","), []byte(`[]`))
	}
	reasons := []error{profile.ErrMissingHeader, profile.ErrMalformedHeader, profile.ErrMismatch, profile.ErrStaleTimestamp}
	f.Fuzz(func(t *testing.T, which uint8, lines string, body []byte) {
		p, headers := get(t, set, names[int(which)%len(names)]), http.Header{}
		for line := range strings.Lines(lines) {
			name, value, _ := strings.Cut(line, ":")
			headers.Add(name, value)
		}
		err := p.Verify(headers, body, secrets, sentAt, tolerance)
		if err == nil {
			signedBy := func(name string) bool { return bytes.Equal(body, get(t, set, name).Body(message(`{}`))) }
			if !slices.ContainsFunc(names, signedBy) {
				t.Errorf("accepted %s", body)
			}
		} else if matching := slices.DeleteFunc(slices.Clone(reasons),
			func(reason error) bool { return !errors.Is(err, reason) }); len(matching) != 1 {
			t.Errorf("%v has the reasons %v", err, matching)
		}
	})
}
