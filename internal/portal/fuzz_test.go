package portal

import (
	"maps"
	"net/url"
	"slices"
	"strings"
	"testing"
)

// FuzzPortalFields reads what people type into forms. The first argument chooses the field.
func FuzzPortalFields(f *testing.F) {
	fields := []struct {
		check func(t *testing.T, text string)
		seeds []string
	}{
		{checkDecimal, []string{"1,500", ".5", "12.25"}},
		{checkWholeNumber, []string{"1.048.576", "1 000", "007"}},
		{checkStatuses, []string{"200; 204,\r\n409"}},
		{checkTagLines, []string{"order = /order/id\r\nuser: /u", `{"a":"/b"}`}},
		{checkVariables, []string{"TOKEN=\"a=b\"\r\n B = 'c'"}},
		{checkPeriod, []string{"2026-01-31\n2026-01-31", "2026/1/1 10:00\n2026-01-31T23:59+03:00"}},
		{checkColour, []string{"#0A7d55", "fff"}},
	}
	for i, field := range fields {
		for _, seed := range field.seeds {
			f.Add(uint8(i), seed)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) { fields[int(choice)%len(fields)].check(t, text) })
}

func checkDecimal(t *testing.T, text string) {
	for _, l := range locales() {
		got, err := l.readDecimal("rateLimit", text)
		if err != nil {
			continue
		}
		if again, err := l.readDecimal("rateLimit", l.decimal(got)); err != nil || again != got || got < 0 {
			t.Errorf("in %s, %v reads back as %v, %v", l.tag, got, again, err)
		}
	}
}

func checkWholeNumber(t *testing.T, text string) {
	got, err := readWholeNumber("batch.maxBytes", text)
	want := 0
	for _, r := range text {
		if r >= '0' && r <= '9' {
			want = want*10 + int(r-'0')
		}
	}
	if err == nil && got != want {
		t.Errorf("got %d, want %d", got, want)
	}
}

func checkStatuses(t *testing.T, text string) {
	got, _ := readStatuses(text)
	if again, err := readStatuses(statusesText(got)); err != nil || !slices.Equal(again, got) {
		t.Errorf("%v reads back as %v, %v", got, again, err)
	}
}

func checkTagLines(t *testing.T, text string) {
	got, err := readTagLines(text)
	if err != nil {
		return
	}
	if fromWindows, err := readTagLines(strings.ReplaceAll(text, "\n", "\r\n") + "\r\n"); err != nil || !maps.Equal(fromWindows, got) {
		t.Errorf("got %q, and with other line ends %q, %v", got, fromWindows, err)
	}
}

func checkVariables(t *testing.T, text string) {
	got, err := readScriptFields(url.Values{"variables": {text}}).variableChanges()
	if err == nil && len(got) != len(splitList(text, "")) {
		t.Errorf("%d variables are left of %q", len(got), splitList(text, ""))
	}
	for name, value := range got {
		if strings.ContainsAny(name, "=\r\n") || strings.ContainsAny(*value, "\r\n") || !strings.Contains(text, *value) {
			t.Errorf("%q is %q", name, *value)
		}
	}
}

func checkPeriod(t *testing.T, text string) {
	since, until, _ := strings.Cut(text, "\n")
	got, err := readPeriod(url.Values{"since": {since}, "until": {until}})
	if named, _ := readTime(until); err == nil && !named.IsZero() && (got.Until.Before(named) || !got.Until.After(got.Since)) {
		t.Errorf("got %+v", got)
	}
}

func checkColour(t *testing.T, text string) {
	got, ok := parseColour(text)
	if !ok {
		return
	}
	for surface, towards := range map[colour]colour{lightSurface: black, darkSurface: white} {
		if readable := got.readableOn(surface, towards); contrast(readable, surface) < readableContrast {
			t.Errorf("%s cannot be read on %s", readable, surface)
		}
	}
}
