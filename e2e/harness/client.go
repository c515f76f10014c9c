package harness

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Client calls the HTTP API. Try is safe in any goroutine; the calls that can fail the test belong in the test's own.
type Client struct {
	tb     testing.TB
	http   *http.Client
	target atomic.Pointer[target]
}

type target struct{ url, token string }

// Response is an answer, read whole.
type Response struct {
	Status int
	Header http.Header
	Body   []byte
}

func newClient(tb testing.TB) *Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 64}
	tb.Cleanup(transport.CloseIdleConnections)
	return &Client{tb: tb, http: &http.Client{Transport: transport, Timeout: 30 * time.Second}}
}

// URL is the node's address.
func (c *Client) URL() string { return c.target.Load().url }

// Token is what the client sends as its bearer token.
func (c *Client) Token() string { return c.target.Load().token }

// As returns a client with another token, for as long as the node keeps its port.
func (c *Client) As(token string) *Client {
	other := &Client{tb: c.tb, http: c.http}
	other.target.Store(&target{url: c.URL(), token: token})
	return other
}

// Try makes a request and returns whatever came of it. Headers are pairs of a name and a value.
func (c *Client) Try(method, path, body string, headers ...string) (Response, error) {
	request, err := http.NewRequestWithContext(c.tb.Context(), method, c.URL()+path, strings.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token())
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	response, err := c.http.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer func() { _ = response.Body.Close() }()
	text, err := io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header, text}, err
}

// Do makes a request, and fails the test unless it is answered with 2xx.
func (c *Client) Do(method, path, body string, headers ...string) Response {
	c.tb.Helper()
	response, err := c.Try(method, path, body, headers...)
	if err != nil || response.Status/100 != 2 {
		c.tb.Fatalf("%s %s: status %d, error %v: %s", method, path, response.Status, err, response.Body)
	}
	return response
}

// Decode reads a JSON answer.
func Decode[T any](tb testing.TB, response Response) (value T) {
	tb.Helper()
	if err := json.Unmarshal(response.Body, &value); err != nil {
		tb.Fatalf("%v in %s", err, response.Body)
	}
	return value
}
