// Package client calls Ulak's HTTP API, and publishes events in an application's PostgreSQL transaction. It imports
// only the standard library.
//
//	ulak := client.New("https://ulak.example.com", key)
//	receipt, err := ulak.Tenant("acme").Publish(ctx, client.EventInput{Type: "order.paid", Data: order})
//
// A method is named after its operation in the OpenAPI document. Those of one tenant are on [TenantClient], and the
// others on [Client]. Their params may be nil. A list yields its rows across pages; the method with Page after its name
// returns one page. In a merge patch, a field is absent, [Some] value, or [Null].
//
// A refusal is an [*Error], and the lack of an answer a [*ConnectionError]. Calls that are safe to repeat are tried
// again after a connection error, 429, 502, 503 or 504: publishing, acknowledging, PUT, and every GET but a poll.
//
// To verify webhooks, use the package [github.com/ulak-webhooks/ulak/receiver].
package client

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"unicode"
)

const defaultRetries = 3

// Client calls one server with one token. It is safe for concurrent use.
type Client struct {
	url      string
	unusable error         // what is wrong with the URL or the token
	token    func() string // a function, so that printing a client does not show it
	http     http.Client
	retries  int
}

// Option changes a default of [New].
type Option func(*Client)

// WithHTTPClient sends requests with a copy of httpClient, which follows no redirect. Its Timeout, unless zero, bounds
// each try. By default that is 30 seconds, and 5 minutes for calls that wait for their work, such as a poll or an import.
func WithHTTPClient(httpClient *http.Client) Option {
	return func(c *Client) { c.http = *httpClient }
}

// WithRetries sets how often a call that is safe to repeat is tried again. The default is 3. The waits double from
// 250 ms, and last at least as long as Retry-After asks. If that is over 30 seconds, the call fails at once.
func WithRetries(count int) Option {
	return func(c *Client) { c.retries = count }
}

// New returns a client of the server at serverURL, which may have a path. The token is an API key, the admin key or a
// JWT. New makes no request; if the URL or the token is unusable, every call says so.
func New(serverURL, token string, options ...Option) *Client {
	c := &Client{token: func() string { return strings.TrimSpace(token) }, retries: defaultRetries}
	c.url, c.unusable = baseURL(serverURL)
	if c.unusable == nil && strings.ContainsFunc(c.token(), unicode.IsControl) {
		c.unusable = errors.New("the token holds a line break or another control character; copy it again, as one line")
	}
	for _, option := range options {
		option(c)
	}
	// A redirect could take the token elsewhere, and a redirected POST would arrive as a GET and seem to succeed.
	c.http.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return c
}

// baseURL does not repeat a bad URL, which may hold a password or be the token.
func baseURL(text string) (string, error) {
	text = strings.TrimSpace(text)
	parsed, err := url.Parse(text)
	if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Host == "" || parsed.User != nil ||
		strings.ContainsAny(text, "?#") {
		return "", errors.New("the address of Ulak must be a URL such as https://ulak.example.com, with no user or query")
	}
	return strings.TrimSuffix(strings.TrimRight(text, "/"), apiRoot), nil
}

// URL returns the server's address.
func (c *Client) URL() string { return c.url }

// Do makes a request that has no method here, once. The path follows /api/v1, is escaped, and may have a query. A nil
// body sends none, a [encoding/json.RawMessage] is sent as it is, and any other is encoded. The answer is decoded into
// answer, unless that is nil, and its header is returned.
func (c *Client) Do(ctx context.Context, method, path string, body, answer any) (http.Header, error) {
	return c.exchange(ctx, request{method: method, path: path, body: body}, answer)
}

// TenantClient calls the routes of one tenant.
type TenantClient struct {
	client *Client
	id     string
}

// Tenant returns the routes of the tenant with that id. It makes no request: a tenant exists from its first use.
func (c *Client) Tenant(id string) *TenantClient { return &TenantClient{c, id} }
