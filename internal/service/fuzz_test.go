package service

import (
	"encoding/json"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/ulak-webhooks/ulak/internal/address"
	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/store/query"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// FuzzValues reads the small values that callers, brokers and receivers send. The first argument chooses the parser.
func FuzzValues(f *testing.F) {
	parsers := []struct {
		check func(t *testing.T, text string)
		seeds []string
	}{
		{checkTime, []string{"2026-01-31T12:00:00.5+03:00", "Sat, 31 Jan 2026 1:00 PM GMT", "20260131T120000Z[UTC]", "2026/1/31"}},
		{checkDuration, []string{"1d 12H", "1.5h30m", "500ms", "106751d23h47m"}},
		{checkRetryAfter, []string{"120", "1.5 min, 3", "1e400", "1900000000", "Sat, 31 Jan 2026 12:00:09 GMT"}},
		{checkPatterns, []string{"order.*\norder.paid", " * \n*", "com.example/*\na*"}},
		{checkCursor, []string{"a1", "b0" + query.Mark{Major: 1, Minor: -1}.Cursor(), query.Mark{Major: 7}.Cursor()}},
		{checkDeliveryID, []string{webhook.DeliveryRef{Position: 1769860800000001, Endpoint: 5}.ID()}},
		{checkEmail, []string{"Doe, Jo <MAILTO:Jo@Örnek.example>;", "a+b@example.com"}},
		{checkTag, []string{"/a~1b/1\n" + `{"a/b":[0,1.50],"c":null}`, "/a/b\n" + `{"a":{"b":" x "},"a":{"b":true}}`}},
		{checkMessage, []string{
			`{"tenantId":"acme","type":"order.paid","data":{"n":1.0},"tags":["a"]}`,
			"\uFEFF" + `{"tenantId":"acme","id":"e1","type":"a","occurredAt":"2026-01-31 12:00Z","retainData":"1d","data":"\ud800"}`,
		}},
	}
	for i, parser := range parsers {
		for _, seed := range parser.seeds {
			f.Add(uint8(i), seed)
		}
	}
	f.Fuzz(func(t *testing.T, choice uint8, text string) { parsers[int(choice)%len(parsers)].check(t, text) })
}

func checkTime(t *testing.T, text string) {
	got, err := webhook.ParseTimeAssumingUTC(text)
	if err != nil {
		return
	}
	if want, err := time.Parse(time.RFC3339Nano, text); err == nil && !got.Equal(want) {
		t.Errorf("got %s, and the standard library %s", got, want)
	}
	if again, err := webhook.ParseTime(got.Format(time.RFC3339Nano)); err != nil || !again.Equal(got) {
		t.Errorf("%s reads back as %s, %v", got, again, err)
	}
}

func checkDuration(t *testing.T, text string) {
	got, err := webhook.ParseDuration(text)
	if want, unreadable := time.ParseDuration(text); unreadable == nil && !strings.ContainsAny(text, "+-") && (err != nil || got != want) {
		t.Errorf("got %s, %v, and the standard library %s", got, err, want)
	}
	if again, unreadable := webhook.ParseDuration(webhook.Duration(got).String()); got < 0 || unreadable != nil || again != got {
		t.Errorf("%s reads back as %s, %v", got, again, unreadable)
	}
}

func checkRetryAfter(t *testing.T, text string) {
	now := time.Date(2026, 1, 31, 12, 0, 0, 0, time.UTC)
	got := webhook.ParseRetryAfter(http.Header{"Retry-After": {text}}, now)
	want := max(got, 0)
	if seconds, err := strconv.ParseUint(text, 10, 29); err == nil {
		want = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(text); err == nil {
		want = max(date.Sub(now), 0)
	} else if _, err := strconv.ParseFloat(text, 64); err == nil {
		want = min(want, math.MaxInt32*time.Second)
	}
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func checkPatterns(t *testing.T, text string) {
	limits := webhook.DefaultLimits()
	subscription, err := webhook.ParseSubscription(strings.Split(text, "\n"), nil, limits)
	if err != nil {
		return
	}
	if again, err := webhook.ParseSubscription(subscription, nil, limits); err != nil || !slices.Equal(again, subscription) {
		t.Errorf("%q reads back as %q, %v", subscription, again, err)
	}
	for _, pattern := range subscription {
		alone := webhook.Subscription{pattern}
		member := strings.Replace(pattern, "*", "x", 1)
		neighbour := strings.TrimRight(pattern, "./*") + "x"
		if !alone.Matches(member) || alone.Matches(neighbour) != (pattern == "*") {
			t.Errorf("%q must match %q, and not %q", pattern, member, neighbour)
		}
	}
}

func checkCursor(t *testing.T, text string) {
	var search eventSearch
	if err := search.resume(text); err == nil && text != "" && search.nextCursor() != text {
		t.Errorf("the search goes on at %q", search.nextCursor())
	}
	mark, err := query.ParseMark(text)
	if again, _ := query.ParseMark(mark.Cursor()); err == nil && again != mark {
		t.Errorf("%v reads back as %v", mark, again)
	}
}

func checkDeliveryID(t *testing.T, text string) {
	ref, ok := webhook.ParseDeliveryID(text)
	if ok && (ref.ID() != uuid.MustParse(text).String() || ref.Position < 0 || ref.Endpoint < 0) {
		t.Errorf("got %+v, whose id is %s", ref, ref.ID())
	}
}

func checkEmail(t *testing.T, text string) {
	got, err := address.ParseEmail(text)
	if err != nil {
		return
	}
	breaksHeader := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`<>,;"`, r) }
	if again, err := address.ParseEmail(got); err != nil || again != got || strings.ContainsFunc(got, breaksHeader) {
		t.Errorf("%q reads back as %q, %v", got, again, err)
	}
}

// checkTag takes a pointer and, on the next line, data. It follows the pointer through what encoding/json has decoded.
func checkTag(t *testing.T, text string) {
	const longest = 128
	pointer, data, _ := strings.Cut(text, "\n")
	pointers, err := catalog.CheckTags(map[string]string{"n": pointer}, webhook.DefaultLimits())
	if err != nil {
		return
	}
	got := catalog.NewTagger(pointers).Tags(&webhook.Event{Data: []byte(data)}, longest)
	decoder := json.NewDecoder(strings.NewReader(data))
	decoder.UseNumber()
	var value any
	if !json.Valid([]byte(data)) || decoder.Decode(&value) != nil {
		return
	}
	for _, step := range strings.Split(pointers["n"], "/")[1:] {
		members, _ := value.(map[string]any)
		if items, isList := value.([]any); isList {
			members = map[string]any{}
			for i, item := range items {
				members[strconv.Itoa(i)] = item
			}
		}
		value = members[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)]
	}
	tag := "n:"
	switch value := value.(type) {
	case string:
		tag += strings.TrimSpace(value)
	case json.Number:
		tag += value.String()
	case bool:
		tag += strconv.FormatBool(value)
	}
	var want []string
	if tag != "n:" && webhook.CheckLabel("tags", tag, longest) == nil {
		want = []string{tag}
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func checkMessage(t *testing.T, text string) {
	offer := Message{Body: []byte(text)}.Offer()
	if offer.Refusal != nil {
		if said := offer.Refusal.Error(); !utf8.ValidString(said) || len(said) > 2000 {
			t.Errorf("the refusal is %q", said)
		}
		return
	}
	var members map[string]json.RawMessage
	if err := json.Unmarshal([]byte(strings.TrimPrefix(text, "\uFEFF")), &members); err != nil {
		t.Fatalf("a message that is no JSON object was accepted: %v", err)
	}
	if offer.Event.ID == "" && offer.IdempotencyKey == "" {
		t.Errorf("a second delivery would be a second event: it has only %q", slices.Sorted(maps.Keys(members)))
	}
	if data, given := members["data"]; given && !offer.Event.Raw && string(data) != "null" && string(offer.Event.Data) != string(data) {
		t.Errorf("the data %s became %s", data, offer.Event.Data)
	}
}
