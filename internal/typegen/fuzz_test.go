package typegen_test

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/ulak-webhooks/ulak/internal/catalog"
	"github.com/ulak-webhooks/ulak/internal/typegen"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

// FuzzCatalogTypes wants, of every schema that the catalog takes, the same text each time, and Go that the compiler accepts.
func FuzzCatalogTypes(f *testing.F) {
	f.Add("order.paid", "*/ \"\"\"\n//go:build a", `{"type":"object","required":["id"],"properties":{"id":{"type":"integer"},"ID":true}}`)
	f.Add("1/a", "", `{"$defs":{"n":{"type":["object","null"],"properties":{"next":{"$ref":"#/$defs/n"}}}},"items":{"$ref":"#/$defs/n"}}`)
	f.Add("event", "\\", `{"oneOf":[{"enum":["a","A",1]},{"allOf":[{"const":"b"},{"type":"string"}]},{"additionalProperties":{"$ref":"#"}}]}`)
	f.Fuzz(func(t *testing.T, name, description, schema string) {
		if webhook.CheckEventType("name", name, 256) != nil || !webhook.IsText(description) {
			return
		}
		if _, err := catalog.Compile([]byte(schema)); err != nil {
			return
		}
		entries := []webhook.EventType{{Name: name, Description: description, Schema: []byte(schema)}, {Name: "-" + name}}
		for _, language := range []typegen.Language{typegen.Go, typegen.Python, typegen.TypeScript} {
			options := typegen.Options{Header: "Generated.", Package: "events"}
			text, err := typegen.Catalog(entries, language, options)
			if err != nil {
				t.Fatalf("%s: %v", language, err)
			}
			again, _ := typegen.Catalog(entries, language, options)
			if !bytes.Equal(text, again) || !utf8.Valid(text) || bytes.ContainsAny(text, "\x00\r") {
				t.Errorf("%s gave %q, and then %q", language, text, again)
			}
			if language == typegen.Go {
				wantValidGo(t, text)
			}
		}
	})
}

// wantValidGo loads no imports, so it passes over the names that come from them.
func wantValidGo(t *testing.T, text []byte) {
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "events.go", text, 0)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	checker := types.Config{Error: func(err error) {
		if !strings.Contains(err.Error(), "could not import") {
			t.Errorf("%v in\n%s", err, text)
		}
	}}
	_, _ = checker.Check("events", files, []*ast.File{file}, nil) // Error has seen each
}
