package portal

import (
	"cmp"

	"golang.org/x/text/language"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Words lends one language's messages to mail.
type Words struct{ locale *locale }

// WordsIn returns the messages of the nearest language that the portal speaks.
func WordsIn(tag string) Words {
	_, index := language.MatchStrings(matcher, tag)
	return Words{locales()[index]}
}

// Text fills in a message from pairs of a name and a value.
func (w Words) Text(id string, pairs ...any) string { return w.locale.text(id, pairs...) }

// Explain says of a failure what a page says of it.
func (w Words) Explain(cause webhook.Cause, toDestination bool) (label, explanation, advice string) {
	l := w.locale
	if toDestination {
		l = l.forDestinations
	}
	shown := l.wordAttempt(&webhook.Attempt{Failure: cause.Failure, StatusCode: cause.StatusCode})
	return shown.Label, shown.Cause, shown.Advice
}

// ButtonColour returns the accent as the light theme has it, on which white can be read. The setting has been checked.
func ButtonColour(accent string) string {
	parsed, _ := parseColour(cmp.Or(accent, defaultAccent))
	return parsed.readableOn(lightSurface, black).String()
}
