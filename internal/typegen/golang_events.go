package typegen

import "strings"

const nullableSource = `
// Nullable is a field that can be absent, null or a value. Its zero value is absent.
type Nullable[T any] struct {
	Present bool
	Value   *T // nil for null
}

// Some returns a field that holds the value.
func Some[T any](value T) Nullable[T] { return Nullable[T]{Present: true, Value: &value} }

// Null returns a field that is null.
func Null[T any]() Nullable[T] { return Nullable[T]{Present: true} }

// MarshalJSON implements json.Marshaler.
func (n Nullable[T]) MarshalJSON() ([]byte, error) { return json.Marshal(n.Value) }

// UnmarshalJSON implements json.Unmarshaler.
func (n *Nullable[T]) UnmarshalJSON(text []byte) error {
	*n = Nullable[T]{Present: true}
	return json.Unmarshal(text, &n.Value)
}
`

// rawEvent declares an event whose data is any JSON. A type does not inherit the methods of json.RawMessage.
func (w *goWriter) rawEvent(name string) {
	w.linef(`type %[1]s json.RawMessage

// MarshalJSON implements json.Marshaler.
func (e %[1]s) MarshalJSON() ([]byte, error) { return json.RawMessage(e).MarshalJSON() }

// UnmarshalJSON implements json.Unmarshaler.
func (e *%[1]s) UnmarshalJSON(text []byte) error { return (*json.RawMessage)(e).UnmarshalJSON(text) }`, name)
}

// marshaler keeps encoding/json from writing null for a nil list or map that the schema requires.
func (w *goWriter) marshaler(d *definition, t goType) {
	var fill string
	switch {
	case t.isNeverNil():
		fill = "if v == nil {\nv = " + d.name + "{}\n}\n"
	case t.record == d || t.record != nil && d.event != "":
		w.structOf(t.record)
		fill = strings.Join(w.fillers[t.record], "")
	}
	if fill != "" {
		w.linef(`
// MarshalJSON writes a nil list or map as an empty one.
func (v %[1]s) MarshalJSON() ([]byte, error) {
	%[2]stype plain %[1]s
	return json.Marshal(plain(v))
}`, d.name, fill)
	}
}

func (w *goWriter) events() {
	for _, path := range []string{"encoding/json", "errors", "fmt"} {
		w.imports[path] = true
	}
	w.linef(`
// Event is the data of an event, which knows the name of its type.
type Event interface {
	%s() string
}

// ErrUnknownType is what Decode returns for a type that was not in the catalog when this file was made.
var ErrUnknownType = errors.New("unknown event type")

// Decode reads the data of a received event as a value of its type, for a type switch.
func Decode(eventType string, data []byte) (Event, error) {
	switch eventType {`, eventMethod)
	for _, d := range w.roots {
		w.linef("case %q:\nreturn decodeEvent[%s](data)", d.event, d.name)
	}
	w.linef(`}
	return nil, fmt.Errorf("%%w %%q", ErrUnknownType, eventType)
}

func decodeEvent[E Event](data []byte) (Event, error) {
	var event E
	if err := json.Unmarshal(data, &event); err != nil {
		return nil, fmt.Errorf("the data of %%s: %%w", event.%s(), err)
	}
	return event, nil
}`, eventMethod)
}
