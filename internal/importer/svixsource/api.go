package svixsource

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const (
	largestAnswer = 64 << 20
	firstWait     = 100 * time.Millisecond
	longestWait   = 30 * time.Second
	patience      = 10 * time.Minute // with one request that is rate limited
	mostFaults    = 6                // other temporary failures of one request
)

type server struct {
	url, token string
	http       *http.Client
}

// get rides out rate limits and brief faults.
func get[Answer any](ctx context.Context, s server, path string) (answer Answer, err error) {
	began, faults := time.Now(), 0
	for backoff := firstWait; ; backoff = min(2*backoff, longestWait) {
		text, err := s.exchange(ctx, path)
		if err == nil {
			// The decoder's own words could repeat a secret.
			if json.Unmarshal(text, &answer) != nil {
				return answer, s.notSvix(path)
			}
			return answer, nil
		}
		problem, _ := errors.AsType[*client.Error](err)
		problem = cmp.Or(problem, &client.Error{Status: http.StatusBadGateway})
		if problem.Status >= http.StatusInternalServerError && problem.Status != http.StatusNotImplemented {
			faults++
		} else if problem.Status != http.StatusTooManyRequests {
			return answer, err
		}
		wait := max(backoff, problem.RetryAfter)
		if faults == mostFaults || time.Since(began)+wait > patience {
			return answer, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return answer, context.Cause(ctx)
		}
	}
}

// refusedWith reports whether err is an answer with one of the statuses.
func refusedWith(err error, statuses ...int) bool {
	problem, refused := errors.AsType[*client.Error](err)
	return refused && slices.Contains(statuses, problem.Status)
}

func (s server) notSvix(path string) error {
	return fmt.Errorf("the answer of %s to GET /api/v1%s is not Svix's; check the address", s.url, path)
}

func (s server) exchange(ctx context.Context, path string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+"/api/v1"+path, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	response, err := s.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("no answer from Svix: %w", err)
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(io.LimitReader(response.Body, largestAnswer))
	if err != nil || response.StatusCode == http.StatusOK {
		return text, err
	}
	problem := &client.Error{Status: response.StatusCode}
	_ = json.Unmarshal(text, problem) // the status then says it all
	reason := ""
	if problem.Detail != "" {
		reason = ": " + webhook.Quote(problem.Detail)
	}
	problem.Detail = fmt.Sprintf("%s answered GET /api/v1%s with %s%s", s.url, path, response.Status, reason)
	problem.RetryAfter = webhook.ParseRetryAfter(response.Header, time.Now())
	return nil, problem
}

// list follows every page. Path ends in ? or &.
func list[Item any](ctx context.Context, s server, path string, progress func(count int)) (all []Item, err error) {
	type page struct {
		Data     []Item `json:"data"`
		Iterator string `json:"iterator"`
		Done     *bool  `json:"done"`
	}
	seen := map[string]bool{"": true}
	for query := (url.Values{"limit": {"250"}}); ; {
		next, err := get[page](ctx, s, path+query.Encode())
		if err != nil {
			return nil, err
		}
		all = append(all, next.Data...)
		progress(len(all))
		switch {
		case next.Done == nil:
			return nil, s.notSvix(path + query.Encode())
		case *next.Done:
			return all, nil
		case seen[next.Iterator]:
			return nil, fmt.Errorf("%s has more of /api/v1%s, but gives no new iterator; check any proxy before it",
				s.url, path[:len(path)-1])
		}
		seen[next.Iterator] = true
		query.Set("iterator", next.Iterator)
	}
}
