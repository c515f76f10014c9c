package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// bodyLimit is the most bytes that a route reads, and how it says so.
type bodyLimit struct {
	bytes   int
	refusal *webhook.Error
}

var usualLimit = bodyLimit{512 << 10, webhook.Errorf(webhook.KindTooLarge, "body_too_large", "this route's body can have at most 512 KiB; send less")}

// An event's data is passed on untouched, so it may repeat a name or hold half of a surrogate pair.
var (
	anyData = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	reading = json.JoinOptions(anyData, json.RejectUnknownMembers(true))
)

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func borrowBuffer() *bytes.Buffer {
	buffer, _ := buffers.Get().(*bytes.Buffer)
	return buffer
}

func returnBuffer(buffer *bytes.Buffer) {
	if buffer.Cap() <= 2<<20 {
		buffer.Reset()
		buffers.Put(buffer)
	}
}

// readBody decodes the body as JSON, whatever its Content-Type says.
func readBody[T any](r *http.Request, into *T, limit bodyLimit, optional bool) error {
	if limit.bytes == 0 {
		limit = usualLimit
	}
	if r.ContentLength > int64(limit.bytes) {
		return limit.refusal
	}
	buffer := borrowBuffer()
	defer returnBuffer(buffer)
	// A length that is only claimed reserves little.
	buffer.Grow(int(min(max(r.ContentLength, 0), 1<<20+1<<10)) + bytes.MinRead)
	if _, err := buffer.ReadFrom(io.LimitReader(r.Body, int64(limit.bytes)+1)); err != nil {
		return malformed("the body could not be read to its end; send it again")
	}
	if buffer.Len() > limit.bytes {
		return limit.refusal
	}

	text := bytes.TrimPrefix(buffer.Bytes(), []byte("\uFEFF"))
	switch start := bytes.TrimSpace(text); {
	case optional && (len(start) == 0 || string(start) == "null"):
		return nil
	case !utf8.Valid(text):
		return malformed("the body is not valid UTF-8; encode it as UTF-8, without compression")
	case !bytes.HasPrefix(start, []byte("{")):
		return malformed("the body must be a JSON object")
	}
	if err := json.Unmarshal(text, into, reading); err != nil {
		return explain(err)
	}
	return nil
}

const malformedCode = "malformed_body"

func malformed(format string, args ...any) error {
	return webhook.Invalid(malformedCode, "", format, args...)
}

// explain words a decoding error without repeating a value, which may be a secret.
func explain(err error) error {
	if refusal, ok := errors.AsType[*webhook.Error](err); ok {
		return refusal
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return malformed("the body is not valid JSON: %v at byte %d", syntax.Err, syntax.ByteOffset)
	}
	meaning, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return malformed("the body is not valid JSON")
	}
	field := fieldName(meaning.JSONPointer)
	switch {
	case errors.Is(err, json.ErrUnknownName):
		return webhook.Invalid("unknown_field", field, "there is no field %s; %s", webhook.Quote(field), knownFields(meaning.GoType))
	case meaning.Err != nil && meaning.JSONKind == '"' && isText(meaning.GoType):
		return webhook.Invalid("invalid_value", field, "%s: %v", field, meaning.Err)
	}
	return webhook.Invalid("invalid_value", field, "%s must be %s", field, expected(meaning.GoType))
}

// fieldName spells /events/2/type as events[2].type.
func fieldName(pointer jsontext.Pointer) string {
	var name strings.Builder
	for token := range pointer.Tokens() {
		if token != "" && strings.Trim(token, "0123456789") == "" {
			name.WriteString("[" + token + "]")
		} else {
			name.WriteString("." + token)
		}
	}
	return strings.TrimPrefix(name.String(), ".")
}

func knownFields(t reflect.Type) string {
	var names []string
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return "this route takes no body"
	}
	return "the fields are " + strings.Join(names, ", ")
}

func isText(t reflect.Type) bool {
	return t == reflect.TypeFor[instant]() || t == reflect.TypeFor[webhook.Duration]()
}

func expected(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[instant]():
		return `a time such as "2026-01-31T12:00:00Z"`
	case t == reflect.TypeFor[webhook.Duration]():
		return `a duration such as "30s"`
	}
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}
