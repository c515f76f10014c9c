// Package typegen writes JSON Schemas as Go, Python and TypeScript declarations. What a language cannot express becomes
// its unknown type. The same schemas always give the same text.
package typegen

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// Language is what declarations are written in.
type Language string

// The languages.
const (
	Go         Language = "go"
	Python     Language = "python"
	TypeScript Language = "ts"
)

// Options are the choices for one file.
type Options struct {
	Header  string // the comment that opens the file
	Package string // for Go
	// KeepNull says, for Go, in which types a field that is optional and nullable tells absent from null. Nil is none.
	KeepNull func(name string) bool
	// ZeroIsAbsent gives, in Go, no pointer to an optional string, number, boolean or time that cannot be null.
	ZeroIsAbsent bool
}

// Components writes a file with a type for each schema in an OpenAPI 3.1 document's components, under the schema's name.
func Components(document []byte, language Language, options Options) ([]byte, error) {
	var outline struct {
		Components struct{ Schemas map[string]json.RawMessage }
	}
	if err := json.Unmarshal(document, &outline); err != nil {
		return nil, err
	}
	whole, err := jsonschema.UnmarshalJSON(bytes.NewReader(document))
	if err != nil {
		return nil, err
	}
	const address = "ulak:///openapi"
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.AssertFormat() // or formats are not kept
	if err := compiler.AddResource(address, whole); err != nil {
		return nil, err
	}
	f := newFile(language, options, false)
	r := newReader(len(document))
	r.trustsFormats = true
	for _, name := range slices.Sorted(maps.Keys(outline.Components.Schemas)) {
		schema, err := compiler.Compile(address + "#/components/schemas/" + url.PathEscape(name))
		if err != nil {
			return nil, err
		}
		f.addRoot(r.definitionOf(schema), name)
	}
	r.finish()
	return f.write()
}

// Catalog writes a file with a type for the data of each event type, and what ties those types to the events' names.
func Catalog(entries []webhook.EventType, language Language, options Options) ([]byte, error) {
	options.KeepNull = func(string) bool { return true }
	f := newFile(language, options, true)
	byName := func(a, b webhook.EventType) int { return strings.Compare(a.Name, b.Name) }
	for _, entry := range slices.SortedFunc(slices.Values(entries), byName) {
		data := &definition{shape: unknown}
		if entry.Schema != nil {
			schema, err := catalog.Compile(entry.Schema)
			if err != nil {
				return nil, fmt.Errorf("event type %s: %w", entry.Name, err)
			}
			r := newReader(len(entry.Schema))
			data = r.definitionOf(schema)
			r.finish()
		}
		data.event = entry.Name
		data.doc = doc{cmp.Or(entry.Description, data.doc.text), entry.Deprecated || data.doc.deprecated}
		f.addRoot(data, entry.Name)
	}
	return f.write()
}
