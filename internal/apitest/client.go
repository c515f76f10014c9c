package apitest

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// Client calls a server on behalf of one test. In a path, a leading T stands for /api/v1/tenants/{Tenant}.
type Client struct {
	Tenant string

	tb      testing.TB
	server  *Server
	headers map[string]string
}

var (
	tenants atomic.Int64
	web     = &http.Client{Timeout: patience, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
)

// Client returns the operator's client for a tenant that no other client has.
func (s *Server) Client(tb testing.TB) Client {
	return Client{Tenant: fmt.Sprint("tenant-", tenants.Add(1)), tb: tb, server: s, headers: map[string]string{}}.As(s.Config.AdminKey)
}

// As returns a client that sends another token.
func (c Client) As(token string) Client { return c.With("Authorization", "Bearer "+token) }

// With returns a client that also sends a header, or with an empty value no longer sends it.
func (c Client) With(header, value string) Client {
	c.headers = maps.Clone(c.headers)
	c.headers[header] = value
	if value == "" {
		delete(c.headers, header)
	}
	return c
}

// On returns a client that calls another server.
func (c Client) On(s *Server) Client {
	c.server = s
	return c
}

// Do makes a call. An answer that departs from the OpenAPI document fails the test. Any goroutine may call it.
func (c Client) Do(method, path, body string) *Response {
	c.tb.Helper()
	if rest, ofTenant := strings.CutPrefix(path, "T"); ofTenant {
		path = "/api/v1/tenants/" + c.Tenant + rest
	}
	response := &Response{tb: c.tb, call: method + " " + path}
	if err := c.exchange(method, path, body, response); err != nil {
		c.tb.Errorf("%s: %v", response.call, err)
	}
	return response
}

func (c Client) exchange(method, path, body string, into *Response) error {
	request, err := http.NewRequestWithContext(c.tb.Context(), method, c.server.URL+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	for name, value := range c.headers {
		request.Header.Set(name, value)
	}
	answer, err := web.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = answer.Body.Close() }()
	text, err := io.ReadAll(answer.Body)
	if err != nil {
		return err
	}
	into.Status, into.Header, into.Body = answer.StatusCode, answer.Header, string(text)
	into.value, _ = decode(into.Body) // a page or an empty body has no JSON value
	return c.server.checkDocumented(request, into)
}

// Get makes a GET call.
func (c Client) Get(path string) *Response {
	c.tb.Helper()
	return c.Do(http.MethodGet, path, "")
}

// Post makes a POST call.
func (c Client) Post(path, body string) *Response {
	c.tb.Helper()
	return c.Do(http.MethodPost, path, body)
}

// Put makes a PUT call.
func (c Client) Put(path, body string) *Response {
	c.tb.Helper()
	return c.Do(http.MethodPut, path, body)
}

// Patch makes a PATCH call.
func (c Client) Patch(path, body string) *Response {
	c.tb.Helper()
	return c.Do(http.MethodPatch, path, body)
}

// Delete makes a DELETE call.
func (c Client) Delete(path string) *Response {
	c.tb.Helper()
	return c.Do(http.MethodDelete, path, "")
}

// Await gets path until its JSON holds want, in the sense of Response.Want. It is for state that follows a signal, such
// as the record of a request that a receiver has answered.
func (c Client) Await(path, want string) *Response {
	c.tb.Helper()
	for tick, deadline := time.Tick(10*time.Millisecond), time.Now().Add(patience); ; <-tick {
		if got := c.Get(path); got.Status != http.StatusOK || got.holds(want) || time.Now().After(deadline) {
			return got.Want(http.StatusOK, want)
		}
	}
}

// Endpoint creates an endpoint, with further fields such as `"events":["order.*"]`.
func (c Client) Endpoint(url string, fields ...string) *Response {
	c.tb.Helper()
	return c.Post("T/endpoints", object(append(fields, fmt.Sprintf(`"url":%q`, url)))).Want(http.StatusCreated, `{}`)
}

// Publish publishes an event with the data {} and further fields such as `"tags":["a"]`, and returns its id.
func (c Client) Publish(eventType string, fields ...string) string {
	c.tb.Helper()
	return c.Post("T/events", object(append(fields, fmt.Sprintf(`"type":%q,"data":{}`, eventType)))).Want(http.StatusAccepted, `{}`).Text("id")
}

// Delivery returns the path of an event's only delivery.
func (c Client) Delivery(eventID string) string {
	c.tb.Helper()
	return "T/deliveries/" + c.Get("T/deliveries?eventId="+eventID).Want(http.StatusOK, `{"data":[{}]}`).Text("data.0.id")
}

// Key returns the token of a new API key that is bound to the client's tenant.
func (c Client) Key(permissions ...string) string {
	c.tb.Helper()
	body := fmt.Sprintf(`{"tenantId":%q,"permissions":["%s"]}`, c.Tenant, strings.Join(permissions, `","`))
	return c.Post("/api/v1/api-keys", body).Want(http.StatusCreated, `{}`).Text("key")
}

func object(fields []string) string { return "{" + strings.Join(fields, ",") + "}" }
