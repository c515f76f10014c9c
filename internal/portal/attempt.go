package portal

import (
	"cmp"
	"net/http"
	"strconv"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// attemptView is an attempt in the viewer's language.
type attemptView struct {
	*webhook.Attempt
	Number int
	Label  string // the status, or the kind of failure if no response came
	Cause  string
	Advice string
	Cut    bool // the response fills the room that it has

	ToDestination bool // it went to an endpoint of a registered kind, whose statuses mean little to a reader
}

// Detail is the sender's own account, which is in English, where it says more than Label.
func (a attemptView) Detail() string {
	if a.Failure == webhook.FailureStatus && !a.ToDestination {
		return ""
	}
	return a.Error
}

func (x *exchange) attemptView(attempt *webhook.Attempt) *attemptView {
	if attempt == nil {
		return nil
	}
	shown := x.wordAttempt(attempt)
	limits := x.server.Service.Limits()
	shown.Cut = len(attempt.Response) >= min(limits.ResponseKeptBytes, limits.ResponseReadBytes)
	return shown
}

func (l *locale) wordAttempt(attempt *webhook.Attempt) *attemptView {
	if l.isForDestinations() || wentToDestination(attempt) {
		return l.forDestinations.wordDestinationAttempt(attempt)
	}
	shown := &attemptView{
		Attempt: attempt, Label: strings.TrimSpace(strconv.Itoa(attempt.StatusCode) + " " + http.StatusText(attempt.StatusCode)),
	}
	if attempt.Succeeded() {
		if attempt.URL == "" {
			shown.Label = l.text("pull.acknowledged")
		}
		return shown
	}
	kind := l.failureMessages(attempt)
	shown.Cause = l.text(kind + ".cause")
	shown.Advice = l.text(kind + ".advice")
	if attempt.StatusCode == 0 {
		shown.Label = l.text(kind + ".label")
	}
	return shown
}

func wentToDestination(attempt *webhook.Attempt) bool {
	return attempt.Failure == webhook.FailureDestination || !attempt.URLChanged && webhook.IsPlace(attempt.URL)
}

func (l *locale) wordDestinationAttempt(attempt *webhook.Attempt) *attemptView {
	shown := &attemptView{Attempt: attempt, Label: l.text("destination.confirmed"), ToDestination: true}
	if attempt.Succeeded() {
		return shown
	}
	kind := "failure." + string(attempt.Failure)
	if !l.has(kind + ".label") {
		kind = "failure.destination"
	}
	shown.Label = l.text(kind + ".label")
	shown.Cause = l.text(kind + ".cause")
	shown.Advice = l.text(kind + ".advice")
	return shown
}

// failureMessages returns the start of the ids of the messages that fit a failure most closely.
func (l *locale) failureMessages(attempt *webhook.Attempt) string {
	candidates := []string{string(attempt.Failure)}
	if attempt.Failure == webhook.FailureStatus {
		candidates = []string{strconv.Itoa(attempt.StatusCode), strconv.Itoa(attempt.StatusCode/100) + "xx"}
	}
	var found string
	for _, candidate := range candidates {
		if l.has("failure." + candidate + ".cause") {
			found = cmp.Or(found, candidate)
		}
	}
	return "failure." + cmp.Or(found, "other")
}
