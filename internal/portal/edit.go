package portal

import (
	"encoding/base64"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/auth"
	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var errClash = webhook.Errorf(webhook.KindConflict, "edit_clash", "someone else has changed what this form changes")

// fieldTexts holds the fields of a form by name, each in one spelling, so that equal values are equal texts.
type fieldTexts map[string]string

// digests is what an edit form carries in its field "was". The texts themselves could double the form's size.
func (f fieldTexts) digests() url.Values {
	digests := url.Values{}
	for field, text := range f {
		digests.Set(field, digestOf(text))
	}
	return digests
}

// digestOf is empty for an empty text, as it is for a field that the form did not have.
func digestOf(text string) string {
	if text == "" {
		return ""
	}
	return base64.RawURLEncoding.EncodeToString(auth.Hash(text)[:12])
}

// edit tells what was typed into a form from what the form merely showed, so that a save undoes nobody else's change.
type edit struct {
	was    url.Values
	typed  fieldTexts
	theirs fieldTexts // the fields that clash, as they are stored
}

// readEdit takes a form that does not say what it showed to have shown what is stored.
func readEdit(posted url.Values, typed, stored fieldTexts) *edit {
	was, err := url.ParseQuery(posted.Get("was"))
	if err != nil || len(was) == 0 {
		was = stored.digests()
	}
	return &edit{was: was, typed: typed}
}

func (e *edit) changes(field string) bool {
	text, inForm := e.typed[field]
	return inForm && digestOf(text) != e.was.Get(field)
}

// ifEdited returns the change, or none if the field was left as it was shown.
func ifEdited[T any](e *edit, field string, change service.Change[T]) service.Change[T] {
	if !e.changes(field) {
		return service.Change[T]{}
	}
	return change
}

// check refuses the edit if someone else has meanwhile given one of its fields yet another value.
func (e *edit) check(stored fieldTexts) error {
	e.theirs = fieldTexts{}
	for field, typed := range e.typed {
		if e.changes(field) && digestOf(stored[field]) != e.was.Get(field) && stored[field] != typed {
			e.theirs[field] = stored[field]
		}
		// Credentials, and a header that may be one, were typed for the address that the form showed.
		if isAddressField(field) && e.bringsCredentials() && !e.changes(field) && stored[field] != typed {
			e.theirs[field] = stored[field]
		}
	}
	if len(e.theirs) > 0 {
		return errClash
	}
	return nil
}

func (e *edit) bringsCredentials() bool {
	for field, typed := range e.typed {
		if field == credentialField || strings.HasPrefix(field, headerField) && typed != "" {
			return true
		}
	}
	return false
}

// editView is what a form needs of an edit.
type editView struct {
	Was     string
	Clashes []clash
}

// clash is a field that someone else has changed too, with their value.
type clash struct{ Label, Theirs string }

// view shows the other values. The form has then shown them, so saving it again replaces them.
func (e *edit) view(l *locale) editView {
	was := maps.Clone(e.was)
	var clashes []clash
	for _, field := range slices.Sorted(maps.Keys(e.theirs)) {
		was.Set(field, digestOf(e.theirs[field]))
		clashes = append(clashes, l.clash(field, e.theirs[field]))
	}
	return editView{was.Encode(), clashes}
}

// fieldLabels are the ids of the messages that name the fields.
var fieldLabels = map[string]string{
	"url": "form.url", "description": "form.description", "events": "form.events", "channels": "field.channels", "filter": "field.filter",
	"rateLimit": "form.rateLimit", "successStatuses": "form.successStatuses", "example": "catalog.example", "schema": "catalog.schema",
	"tags": "field.tags", "batch": "batch.title",
}

func (l *locale) clash(field, theirs string) clash {
	if name, isHeader := strings.CutPrefix(field, headerField); isHeader {
		return clash{l.text("form.headers"), name + ": " + theirs}
	}
	switch {
	case theirs == "":
		theirs = l.text("clash.empty")
	case field == "rateLimit":
		theirs = strings.Replace(theirs, ".", l.decimalMark(), 1)
	case field == "events" && theirs == "*":
		theirs = l.text("form.allEvents")
	}
	if name, isConfig := strings.CutPrefix(field, configField); isConfig {
		return clash{name, theirs}
	}
	return clash{l.text(fieldLabels[field]), theirs}
}

// ticked is the text of a checkbox. With only two values, it never clashes.
func ticked(is bool) string {
	if is {
		return "on"
	}
	return ""
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// tidyText undoes what a browser does to a text area's line ends, and drops the spaces around it.
func tidyText(text string) string { return strings.TrimSpace(lineEnds.Replace(text)) }

// splitList returns the items between line ends or any of the separators, without the spaces around them.
func splitList(text, separators string) (items []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("\r\n"+separators, r) }) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// setText spells a list whose order does not matter.
func setText(items []string) string {
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(items))), "\n")
}

func given[T any](value T) service.Change[T] { return service.Change[T]{Given: true, Value: value} }
