package client

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"
)

// Error is a refusal: an answer that is not 2xx or not Ulak's, or an event that this package would not send.
type Error struct {
	// Status is that of the answer, whoever gave it. It is zero if nothing was sent.
	Status int `json:"-"`
	// Code is stable, for programs to act on. It is empty if something other than Ulak answered, such as a proxy.
	Code ErrorCode `json:"code"`
	// Field names the input at fault, if there is one.
	Field string `json:"field"`
	// Detail is the cause and the remedy, for people.
	Detail string `json:"detail"`
	// RetryAfter is how long the server asked the caller to wait, if it did.
	RetryAfter time.Duration `json:"-"`
}

// Error returns the Detail.
func (e *Error) Error() string { return e.Detail }

// ConnectionError is a request that got no answer, and so may or may not have had its effect.
type ConnectionError struct {
	// URL is the server's address.
	URL string
	// Cause is what went wrong, such as a timeout.
	Cause error
}

// Error names the server and the cause.
func (e *ConnectionError) Error() string {
	return fmt.Sprintf("no answer from %s (%v); check that Ulak is running there", e.URL, e.Cause)
}

// Unwrap returns the Cause.
func (e *ConnectionError) Unwrap() error { return e.Cause }

// IsTemporary reports whether the call that ended in err may succeed later. It may have had its effect already.
func IsTemporary(err error) bool {
	if refusal, refused := errors.AsType[*Error](err); refused {
		return refusal.Status == http.StatusTooManyRequests || refusal.Status >= http.StatusBadGateway
	}
	_, unanswered := errors.AsType[*ConnectionError](err)
	return unanswered
}

func (c *Client) refusal(response *http.Response, body []byte) *Error {
	var refusal Error
	if json.Unmarshal(body, &refusal) != nil || refusal.Code == "" {
		refusal = Error{
			Detail: fmt.Sprintf("%s answered %s, and not as Ulak does; check the address and any proxy before it", c.url, response.Status),
		}
	}
	refusal.Status = response.StatusCode
	refusal.RetryAfter = retryAfter(response.Header)
	return &refusal
}

func (c *Client) unanswered(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if request, ok := errors.AsType[*url.Error](err); ok {
		err = request.Err
	}
	return &ConnectionError{URL: c.url, Cause: err}
}

func (c *Client) notUlak(status int, cause error) *Error {
	return &Error{Status: status, Detail: fmt.Sprintf("the answer of %s is not Ulak's; check the address: %v", c.url, cause)}
}

func invalid(code ErrorCode, field, format string, args ...any) *Error {
	return &Error{Code: code, Field: field, Detail: fmt.Sprintf(format, args...)}
}
