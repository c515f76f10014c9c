package client_test

import (
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/ulak-webhooks/ulak/client"
)

// reply is what a script answers. A status of 0 breaks the connection, and -1 never answers.
type reply struct {
	status     int
	retryAfter string
}

// script stands in for the network. Its last reply repeats.
type script struct {
	replies []reply
	keys    []string
	times   []time.Time
}

func (s *script) RoundTrip(r *http.Request) (*http.Response, error) {
	next := s.replies[min(len(s.times), len(s.replies)-1)]
	s.keys = append(s.keys, r.Header.Get("Idempotency-Key"))
	s.times = append(s.times, time.Now())
	switch next.status {
	case 0:
		return nil, io.ErrUnexpectedEOF
	case -1:
		<-r.Context().Done()
		return nil, r.Context().Err()
	}
	body := io.NopCloser(strings.NewReader(`{"id":"e1"}`))
	return &http.Response{StatusCode: next.status, Header: http.Header{"Retry-After": {next.retryAfter}}, Body: body}, nil
}

func (s *script) tenant(options ...client.Option) *client.TenantClient {
	return client.New("http://127.0.0.1:1", "key", append(options, client.WithHTTPClient(&http.Client{Transport: s}))...).Tenant("acme")
}

func TestAPublishIsRepeatedWithItsKey(t *testing.T) {
	const ms = time.Millisecond
	for name, c := range map[string]struct {
		replies  []reply
		waits    []time.Duration // the least; jitter adds up to a half
		succeeds bool
	}{
		"faults that pass":           {[]reply{{0, ""}, {502, ""}, {504, ""}, {202, ""}}, []time.Duration{250 * ms, 500 * ms, 1000 * ms}, true},
		"a fault that lasts":         {[]reply{{503, ""}}, []time.Duration{250 * ms, 500 * ms, 1000 * ms}, false},
		"no answer in time":          {[]reply{{-1, ""}, {202, ""}}, []time.Duration{30 * time.Second}, true},
		"Retry-After in seconds":     {[]reply{{429, "7"}, {202, ""}}, []time.Duration{7 * time.Second}, true},
		"Retry-After as a date":      {[]reply{{503, "Sat, 01 Jan 2000 00:00:09 GMT"}, {202, ""}}, []time.Duration{9 * time.Second}, true},
		"an unreadable Retry-After":  {[]reply{{503, "soon"}, {202, ""}}, []time.Duration{250 * ms}, true},
		"a Retry-After that is long": {[]reply{{429, "99999999999999999999"}}, nil, false},
		"a refusal":                  {[]reply{{422, ""}}, nil, false},
		"a fault of the server":      {[]reply{{500, ""}}, nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := &script{replies: c.replies}
				_, err := s.tenant().Publish(t.Context(), anEvent)
				if (err == nil) != c.succeeds || len(s.times) != len(c.waits)+1 {
					t.Fatalf("got %v after %d tries", err, len(s.times))
				}
				for i, least := range c.waits {
					if waited := s.times[i+1].Sub(s.times[i]); waited < least || waited > least*3/2 {
						t.Errorf("wait %d was %s, want about %s", i+1, waited, least)
					}
				}
				if keys := slices.Compact(s.keys); len(keys) != 1 || keys[0] == "" {
					t.Errorf("the keys were %q", keys)
				}
			})
		})
	}
}

func TestOnlyWhatIsSafeIsRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, s := t.Context(), &script{replies: []reply{{503, ""}}}
		want := func(what string, tries int, err error) {
			if len(s.times) != tries || !client.IsTemporary(err) {
				t.Errorf("%s got %v after %d tries, want %d", what, err, len(s.times), tries)
			}
			s.times = nil
		}
		_, err := s.tenant().GetEndpoint(ctx, "e")
		want("a read", 4, err)
		_, err = s.tenant(client.WithRetries(0)).GetEndpoint(ctx, "e")
		want("a read without retries", 1, err)
		_, err = s.tenant().CreateEndpoint(ctx, client.NewEndpointInput{})
		want("a creation", 1, err)
		_, err = s.tenant().PollEndpoint(ctx, "e", nil)
		want("a poll", 1, err)
		want("a deletion", 1, s.tenant().DeleteEndpoint(ctx, "e"))
	})
}

func TestTheContextEndsAWait(t *testing.T) {
	for _, status := range []int{429, -1} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			s := &script{replies: []reply{{status, "20"}}}
			_, err := s.tenant().Publish(ctx, anEvent)
			if !errors.Is(err, context.DeadlineExceeded) || len(s.times) != 1 || time.Since(s.times[0]) != time.Second {
				t.Errorf("got %v after %d tries and %s", err, len(s.times), time.Since(s.times[0]))
			}
		})
	}
}

func TestATokenOfTwoLinesIsNoOutage(t *testing.T) {
	s := &script{replies: []reply{{202, ""}}}
	api := client.New("http://127.0.0.1:1", "two\nlines", client.WithHTTPClient(&http.Client{Transport: s}))
	_, err := api.Tenant("acme").Publish(t.Context(), anEvent)
	if err == nil || !strings.Contains(err.Error(), "line break") || client.IsTemporary(err) || len(s.times) > 0 {
		t.Errorf("got %v after %d tries", err, len(s.times))
	}
}
