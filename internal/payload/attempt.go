package payload

import (
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// FailedAttempt returns the attempt at an event of which the script made no request. It counts as a refusal by the receiver
// does: the fault may be the event's, so the circuit breaker holds no other event's first attempt for it.
func FailedAttempt(address string, startedAt time.Time, err error) webhook.Attempt {
	result := destination.Result{
		Outcome: destination.Retry,
		Cause:   string(webhook.FailureTransformation),
		Detail:  "the script failed, so nothing was sent: " + OneLine(err.Error()),
	}
	if errors.Is(err, ErrScriptNotRun) {
		result.Outcome = destination.Unavailable
		result.Detail = OneLine(err.Error())
	}
	return webhook.NewAttempt(address, startedAt, time.Since(startedAt), result)
}

// CanceledAttempt returns the attempt at an event that the script has canceled.
func CanceledAttempt(address string, startedAt time.Time) webhook.Attempt {
	attempt := webhook.NewAttempt(address, startedAt, time.Since(startedAt), destination.Result{
		Outcome: destination.Rejected,
		Cause:   string(webhook.FailureTransformation),
		Detail:  "the script canceled the event, so nothing was sent",
	})
	attempt.Canceled = true
	return attempt
}

// OneLine puts a space in place of each control character, in text that goes into an attempt.
func OneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
