package profile_test

import (
	"bytes"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
)

func TestDataIsSentByteForByte(t *testing.T) {
	payloads := []string{
		`{"z":1, "a":2}`, `{"i":9007199254740993,"x":1e308,"p":1.10}`, `{"s":"a\u0000b"}`, `{"s":"<b>&é İıŞğ 🎉"}`,
		`[1, 2]`, `"text"`, `12.50`, `null`, "{\r\n  \"a\": 1\r\n}", `{"s":"{{id}} {{data}}"}`,
	}
	eachBuiltin(t, func(t *testing.T, p *profile.Profile) {
		before, after, _ := strings.Cut(string(p.Body(message("MARK"))), "MARK")
		for _, data := range payloads {
			if got, want := string(p.Body(message(data))), before+data+after; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		}
	})
}

func TestBodyIsTheSameAfterTheEventWasStored(t *testing.T) {
	eachBuiltin(t, func(t *testing.T, p *profile.Profile) {
		first, retry := message(`{}`), message(`{}`)
		retry.SentAt = sentAt.Add(time.Hour)
		retry.Event.OccurredAt = time.UnixMicro(first.Event.OccurredAt.UnixMicro()).UTC()
		if !bytes.Equal(p.Body(first), p.Body(retry)) {
			t.Errorf("first %s, then %s", p.Body(first), p.Body(retry))
		}
	})
}

func TestBodyPlaceholders(t *testing.T) {
	for template, want := range map[string]string{
		`{"a": {"b": [{{data}}, true]}, "v": 2}`:       `{"a": {"b": [{}, true]}, "v": 2}`,
		`"{{tenant-id}}/{{ id }}/{{delivery-id}}"`:     `"acme/evt_1/dlv-1"`,
		`{"{{type}}":{{sequence}},"n":"{{sequence}}"}`: `{"order.created":42,"n":"42"}`,
		`["\"{{id}}\\",{{data}}]`:                      `["\"evt_1\\",{}]`,
		`"{{occurred-at.rfc3339}}"`:                    `"2025-12-31T23:59:58.12045Z"`,
		`"{{occurred-at.rfc3339-s}}"`:                  `"2025-12-31T23:59:58Z"`,
		`"{{occurred-at.rfc3339-ms}}"`:                 `"2025-12-31T23:59:58.120Z"`,
		`"{{occurred-at.rfc3339-us}}"`:                 `"2025-12-31T23:59:58.120450Z"`,
		`{{occurred-at.unix}}`:                         `1767225598`,
		`{{occurred-at.unix-ms}}`:                      `1767225598120`,
	} {
		if got := custom(t, "body = '"+template+"'").Body(message(`{}`)); string(got) != want {
			t.Errorf("%s gave %s, want %s", template, got, want)
		}
	}
}

func TestTextIsEscapedForJSONButNotForHTML(t *testing.T) {
	m := message(`{}`)
	m.Event.Type = "<a>&\"\\\n\x1fİ"
	if got, want := custom(t, `body = '"{{type}}"'`).Body(m), `"<a>&\"\\\u000a\u001fİ"`; string(got) != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBodyAllocations(t *testing.T) {
	m := message(kibibyteOfData)
	m.Event.ID, m.Event.Type = strings.Repeat("i", 128), strings.Repeat("t", 256)
	for name, want := range map[string]float64{"standard": 1, "2people": 1, "simple": 1, "svix": 0} {
		p := builtin(t, name)
		if got := testing.AllocsPerRun(100, func() { p.Body(m) }); got != want {
			t.Errorf("%s allocates %v times, want %v", name, got, want)
		}
	}
}
