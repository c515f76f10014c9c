package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	apiRoot = "/api/v1"

	usualTimeout = 30 * time.Second
	slowTimeout  = 5 * time.Minute
)

// request is one call of an operation.
type request struct {
	method string
	path   string   // after apiRoot, with %s for each of ids
	ids    []string // not yet escaped
	query  parameters
	header parameters
	body   any
	check  func() error // unless nil, refuses a decoded answer that cannot be Ulak's

	repeatable bool
	slow       bool // the server answers when its work is done, or after a wait
}

// call makes a request that has an answer.
func call[Answer any](ctx context.Context, c *Client, r request) (Answer, error) {
	var answer, none Answer
	if _, err := c.exchange(ctx, r, &answer); err != nil {
		return none, err
	}
	return answer, nil
}

// send makes a request that has none.
func send(ctx context.Context, c *Client, r request) error {
	_, err := c.exchange(ctx, r, nil)
	return err
}

func (c *Client) exchange(ctx context.Context, r request, answer any) (http.Header, error) {
	target, targetErr := r.target()
	body, bodyErr := encode(r.body)
	if err := cmp.Or(c.unusable, targetErr, bodyErr); err != nil {
		return nil, err
	}
	for retries := 0; ; retries++ {
		header, err := c.try(ctx, r, target, body, answer)
		wait, worthIt := waitAfter(err, retries)
		if !worthIt || !r.repeatable || retries >= c.retries {
			return header, err
		}
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
	}
}

func (c *Client) try(ctx context.Context, r request, target string, body []byte, answer any) (http.Header, error) {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, c.url+apiRoot+target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	maps.Copy(outgoing.Header, r.header)
	outgoing.Header.Set("Authorization", "Bearer "+c.token())
	outgoing.Header.Set("Content-Type", "application/json")
	sender := c.http
	sender.Timeout = cmp.Or(sender.Timeout, r.timeout())
	response, err := sender.Do(outgoing)
	if err != nil {
		return nil, c.unanswered(ctx, err)
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return nil, c.unanswered(ctx, err)
	case response.StatusCode/100 != 2:
		return nil, c.refusal(response, text)
	case response.StatusCode == http.StatusNoContent && answer == nil:
		return response.Header, nil
	case answer == nil:
		answer = new(json.RawMessage) // a proxy's page is no success
	}
	err = json.Unmarshal(text, answer)
	if err == nil && r.check != nil {
		err = r.check()
	}
	if err != nil {
		return nil, c.notUlak(response.StatusCode, err)
	}
	return response.Header, nil
}

func (r request) timeout() time.Duration {
	if r.slow {
		return slowTimeout
	}
	return usualTimeout
}

// target returns the path with its ids, and the query.
func (r request) target() (string, error) {
	// With an empty id, a proxy that tidies paths would make a call for one thing a call for all.
	if slices.Contains(r.ids, "") {
		return "", errors.New("an id in the path of a call to Ulak is empty")
	}
	target := r.path
	if len(r.ids) > 0 {
		escaped := make([]any, len(r.ids))
		for i, id := range r.ids {
			escaped[i] = escapeSegment(id)
		}
		target = fmt.Sprintf(r.path, escaped...)
	}
	if len(r.query) > 0 {
		target += "?" + url.Values(r.query).Encode()
	}
	return target, nil
}

func escapeSegment(id string) string {
	if id == "." || id == ".." {
		return strings.Repeat("%2E", len(id))
	}
	return url.PathEscape(id)
}

// encode leaves JSON text as it is, and HTML's characters unescaped.
func encode(value any) ([]byte, error) {
	if text, isText := value.(json.RawMessage); isText || value == nil {
		return text, nil
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(text.Bytes(), []byte("\n")), err
}

// parameters are a query's or a header's values. Setting a zero value leaves it out.
type parameters map[string][]string

func (p parameters) setString(name, value string) {
	if value != "" {
		p[name] = []string{value}
	}
}

func (p parameters) setStringPointer(name string, value *string) {
	if value != nil {
		p[name] = []string{*value}
	}
}

func (p parameters) setBoolPointer(name string, value *bool) {
	if value != nil {
		p[name] = []string{strconv.FormatBool(*value)}
	}
}

func (p parameters) setInt(name string, value int) {
	if value != 0 {
		p[name] = []string{strconv.Itoa(value)}
	}
}

func (p parameters) setTime(name string, value time.Time) {
	if !value.IsZero() {
		p[name] = []string{value.UTC().Format(time.RFC3339Nano)}
	}
}

func (p parameters) setDuration(name string, value time.Duration) {
	if value != 0 {
		p[name] = []string{value.String()}
	}
}

func orZero[T any](value *T) T { return *cmp.Or(value, new(T)) }
