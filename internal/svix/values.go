package svix

import (
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/ulak-webhooks/ulak/internal/service"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// field tells a member that is absent from one that is null.
type field[T any] service.Change[T]

func (f *field[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*f = field[T]{Given: true, Null: decoder.PeekKind() == 'n'}
	return json.UnmarshalDecode(decoder, &f.Value)
}

func (f field[T]) hasValue() bool { return f.Given && !f.Null }

// change reads the field for a PATCH or, if whole, for a POST or PUT, where an absent one is cleared.
func (f field[T]) change(whole bool) service.Change[T] {
	if whole && !f.Given {
		return service.Change[T]{Given: true, Null: true}
	}
	return service.Change[T](f)
}

func given[T any](value T) service.Change[T] { return service.Change[T]{Given: true, Value: value} }

// readTime reads a field or a parameter that holds a time. One that is absent is the zero time.
func readTime(name, text string) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	moment, err := webhook.ParseTime(text)
	if err != nil {
		return moment, webhook.Invalid("invalid_value", name, "%s %v", name, err)
	}
	return moment, nil
}

// listOrNull shows an empty list as null, which Svix reads as "all".
func listOrNull(list []string) *[]string {
	if len(list) == 0 {
		return nil
	}
	return &list
}
