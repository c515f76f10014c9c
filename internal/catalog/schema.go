// Package catalog checks the JSON Schemas of event types, holds data to them, and writes them out as an OpenAPI document.
package catalog

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// schemaAddress is what relative references are resolved against.
const schemaAddress = "ulak:///schema"

var beyondGo = []syntax.ErrorCode{
	syntax.ErrInvalidPerlOp, syntax.ErrInvalidNamedCapture, syntax.ErrInvalidEscape, syntax.ErrInvalidRepeatSize,
}

// CheckJSON is as strict as the API, which has to show the text again.
func CheckJSON(field string, text []byte) error {
	if err := json.Unmarshal(text, new(jsontext.Value)); err != nil {
		if fault, is := errors.AsType[*jsontext.SyntacticError](err); is {
			err = fmt.Errorf("line %d: %w", 1+bytes.Count(text[:min(int(fault.ByteOffset), len(text))], []byte("\n")), fault.Err)
		}
		return webhook.Invalid("invalid_json", field, "%s is not valid JSON: %v", field, err)
	}
	return nil
}

// CheckSchema refuses what is not a JSON Schema that stands on its own.
func CheckSchema(text []byte) error {
	_, err := compileSchema(text, compilePattern)
	return err
}

// Compile returns a schema with its references resolved. Its patterns are not for matching data.
func Compile(text []byte) (*jsonschema.Schema, error) {
	entries, err := compileSchema(text, compilePattern)
	if err != nil {
		return nil, err
	}
	return entries[0], nil
}

// compileSchema reads a text without $schema as draft 2020-12. It returns the whole, and then the parts with a $dynamicAnchor.
func compileSchema(text []byte, patterns jsonschema.RegexpEngine) (entries []*jsonschema.Schema, err error) {
	const largest, deepest = 64 << 10, 64
	if len(text) > largest {
		return nil, invalidSchema("schema can be at most %d KiB; move repeated parts to $defs", largest>>10)
	}
	if err := CheckJSON("schema", text); err != nil {
		return nil, err
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return nil, err
	}
	if !nestsWithin(document, deepest) {
		return nil, invalidSchema("schema can nest at most %d levels deep; move inner parts to $defs", deepest)
	}
	compiler := jsonschema.NewCompiler()
	compiler.DefaultDraft(jsonschema.Draft2020)
	compiler.UseLoader(dialectLoader{})
	correctFormats(compiler)
	// Once the schema is compiled, the engine only sees data of the format regex, which need not be in RE2 syntax.
	compiler.UseRegexpEngine(func(pattern string) (jsonschema.Regexp, error) {
		if entries != nil {
			return compilePattern(pattern)
		}
		return patterns(pattern)
	})
	if err := compiler.AddResource(schemaAddress, document); err != nil {
		return nil, explainCompiling(err, document)
	}
	whole, err := compiler.Compile(schemaAddress)
	if err != nil {
		return nil, explainCompiling(err, document)
	}
	compiled := []*jsonschema.Schema{whole}
	for _, address := range dynamicAnchors(document, schemaAddress+"#") {
		// One that does not compile is no schema, but part of an example or a constant.
		if part, err := compiler.Compile(address); err == nil {
			compiled = append(compiled, part)
		}
	}
	return compiled, nil
}

func invalidSchema(format string, args ...any) error {
	return webhook.Invalid("invalid_schema", "schema", format, args...)
}

func explainCompiling(err error, document any) error {
	if outside, is := errors.AsType[*jsonschema.LoadURLError](err); is {
		root, _ := document.(object)
		if dialect, _ := root["$schema"].(string); strings.TrimSuffix(dialect, "#") == outside.URL {
			return invalidSchema("$schema is %s, and Ulak fetches nothing; "+
				"name draft 4, 6, 7, 2019-09 or 2020-12 or OpenAPI 3.1's dialect, or leave it out", webhook.Quote(dialect))
		}
		return invalidSchema("schema refers to %s, and Ulak fetches nothing; put that part under $defs",
			webhook.Quote(strings.TrimPrefix(outside.URL, "ulak:///")))
	}
	if invalid, is := errors.AsType[*jsonschema.SchemaValidationError](err); is {
		err = invalid.Err
		for cause, _ := errors.AsType[*jsonschema.ValidationError](err); cause != nil && len(cause.Causes) > 0; {
			cause = cause.Causes[0]
			err = cause
		}
	}
	return invalidSchema("schema is not a valid JSON Schema: %.400s", strings.ReplaceAll(err.Error(), schemaAddress, ""))
}

// exactPattern is for a schema that is enforced.
func exactPattern(pattern string) (jsonschema.Regexp, error) {
	compiled, err := regexp.Compile(pattern)
	if err != nil {
		return nil, fmt.Errorf("to be enforced, a pattern must be in RE2 syntax: %w", err)
	}
	return compiled, nil
}

// compilePattern lets through what JSON Schema allows and Go's expressions lack, such as a lookahead. No data is matched.
func compilePattern(pattern string) (jsonschema.Regexp, error) {
	compiled, err := regexp.Compile(pattern)
	if fault, is := errors.AsType[*syntax.Error](err); is && slices.Contains(beyondGo, fault.Code) {
		return regexp.MustCompile(""), nil
	}
	return compiled, err
}

// nestsWithin bounds the time to compile a schema, which grows much faster than its depth.
func nestsWithin(value any, levels int) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, inner := range value {
			if levels == 0 || !nestsWithin(inner, levels-1) {
				return false
			}
		}
	case []any:
		for _, inner := range value {
			if levels == 0 || !nestsWithin(inner, levels-1) {
				return false
			}
		}
	}
	return true
}
