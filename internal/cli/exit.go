package cli

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/ulak-webhooks/ulak/client"
	"github.com/ulak-webhooks/ulak/internal/admin"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Exit statuses, which docs/cli.md promises to scripts.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitDenied      = 3
	exitNotFound    = 4
	exitConflict    = 5
	exitUnavailable = 6
	exitInterrupted = 130
)

type statusError struct {
	error
	status int
}

func (e statusError) Unwrap() error { return e.error }

// withStatus chooses the exit status of an error, and leaves nil as it is.
func withStatus(status int, err error) error {
	if err == nil {
		return nil
	}
	return statusError{err, status}
}

func badInput(format string, args ...any) error {
	return withStatus(exitBadInput, fmt.Errorf(format, args...))
}

func exitStatus(err error) int {
	if chosen, ok := errors.AsType[statusError](err); ok {
		return chosen.status
	}
	if refusal, ok := errors.AsType[admin.Refusal](err); ok {
		switch refusal.Kind {
		case webhook.KindInvalid:
			return exitBadInput
		case webhook.KindUnauthenticated:
			return exitDenied
		case webhook.KindConflict:
			return exitConflict
		}
	}
	if client.IsTemporary(err) {
		return exitUnavailable
	}
	if problem, ok := errors.AsType[*client.Error](err); ok && problem.Code != "" {
		switch problem.Status {
		case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity:
			return exitBadInput
		case http.StatusUnauthorized, http.StatusForbidden:
			return exitDenied
		case http.StatusNotFound:
			return exitNotFound
		case http.StatusConflict:
			return exitConflict
		}
	}
	return exitFailed
}
