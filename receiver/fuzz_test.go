package receiver_test

import (
	"encoding/json"
	"net/http"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/ulak-webhooks/ulak/internal/profile"
	"github.com/ulak-webhooks/ulak/internal/webhook"
	"github.com/ulak-webhooks/ulak/receiver"
)

type fuzzed struct {
	format *profile.Profile
	hooks  *receiver.Receiver
	header http.Header
	body   []byte
}

// everyProfile signs at a fixed time, so that the corpus stays valid.
func everyProfile() (all []fuzzed) {
	profiles := must(profile.Load([]byte(ownProfiles)))
	for _, name := range profiles.Names() {
		config := receiver.Config{Profile: name, ProfilesTOML: []byte(ownProfiles), Secrets: []string{secret}, Tolerance: 1e6 * time.Hour}
		format, _ := profiles.Get(name)
		header, body := signed(config, occurredAt)
		all = append(all, fuzzed{format, must(receiver.New(config)), header, body})
	}
	return all
}

// Whoever replays a captured request with other headers is refused, or gives the very same event.
func FuzzReplayedHeaders(f *testing.F) {
	all := everyProfile()
	for i, captured := range all {
		var lines strings.Builder
		check(f, captured.header.Write(&lines))
		f.Add(uint8(i), lines.String())
		for _, signedOrNot := range []string{"evt_1", "dlv-1", "order.paid", ": 42", "="} {
			f.Add(uint8(i), strings.Replace(lines.String(), signedOrNot, signedOrNot+"0", 1))
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, lines string) {
		captured, header := all[int(which)%len(all)], http.Header{}
		for line := range strings.Lines(lines) {
			name, value, _ := strings.Cut(line, ":")
			header.Add(name, value)
		}
		got, err := captured.hooks.Verify(header, captured.body)
		if err != nil {
			return
		}
		want := must(captured.hooks.Verify(captured.header, captured.body))
		got.Header, want.Header = nil, nil
		if !reflect.DeepEqual(got, want) {
			t.Errorf("the headers %v give %+v, want %+v", header, got, want)
		}
	})
}

// Any body that is rightly signed gives an event with a key, which an inbox can store.
func FuzzSignedBody(f *testing.F) {
	all := everyProfile()
	for i, captured := range all {
		f.Add(uint8(i), captured.body)
		f.Add(uint8(i), []byte(`{"id":null,"sequence":1e99,"occurredAt":[],"event":{"kind":[],"s":99999999999999}}`))
		f.Add(uint8(i), []byte("not JSON"))
	}
	message := profile.Message{Event: &webhook.Event{ID: "evt_1", Type: "a"}, DeliveryID: "dlv-1", SentAt: occurredAt}
	f.Fuzz(func(t *testing.T, which uint8, body []byte) {
		c := all[int(which)%len(all)]
		event, err := c.hooks.Verify(must(c.format.Headers(message, body, []string{secret})), body)
		check(t, err)
		if _, err := json.Marshal(event); err != nil || event.Key == "" {
			t.Errorf("got %+v, %v", event, err)
		}
	})
}
