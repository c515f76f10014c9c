package typegen

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ulak-webhooks/ulak/internal/webhook"
)

var languages = []Language{Go, Python, TypeScript}

func awkwardCatalog(t *testing.T) []webhook.EventType {
	t.Helper()
	text, err := os.ReadFile("testdata/catalog.json")
	if err != nil {
		t.Fatal(err)
	}
	type entry struct {
		Name, Description string
		Deprecated        bool
		Schema            json.RawMessage
	}
	var entries []entry
	if err := json.Unmarshal(text, &entries); err != nil {
		t.Fatal(err)
	}
	return mapped(entries, func(e entry) webhook.EventType {
		return webhook.EventType{Name: e.Name, Description: e.Description, Deprecated: e.Deprecated, Schema: e.Schema}
	})
}

func generate(t *testing.T, language Language, entries ...webhook.EventType) []byte {
	t.Helper()
	source, err := Catalog(entries, language, Options{Header: "Generated.", Package: "main"})
	if err != nil {
		t.Fatal(err)
	}
	return source
}

const rightProgram = `package main

import ("encoding/json"; "errors"; "fmt")

func main() {
	for _, sent := range []Event{
		OrderPaid{Order: 9007199254740993}, TreeGrown{Name: "oak"}, Ping("[1.10]"), Event_2(nil),
		PaymentMade{Method: []byte("{}"), Status: PaymentMadeStatusOpen, Coupon: Null[string]()},
		Labeled{Rows: []*LabeledLabels{nil, new(LabeledLabels)}},
	} {
		data, _ := json.Marshal(sent)
		received, err := Decode(sent.WebhookEventType(), data)
		fmt.Printf("%T %s %v\n", received, data, err)
		switch e := received.(type) {
		case OrderPaid:
			fmt.Println(e.Order)
		case PaymentMade:
			fmt.Println(e.Coupon.Present, e.Payee.Present)
		}
	}
	_, err := Decode("order.piad", []byte("{}"))
	fmt.Println(errors.Is(err, ErrUnknownType))
}`

func TestTheGoCompilerJudgesPublishersAndReceivers(t *testing.T) {
	folder, entries := t.TempDir(), awkwardCatalog(t)
	for i, schema := range slices.Sorted(maps.Keys(inTypeScript)) {
		entries = append(entries, webhook.EventType{Name: fmt.Sprint("e", i), Schema: []byte(schema)})
	}
	const labelsOrNull = `{"anyOf":[{"$ref":"#/$defs/labels"},{"type":"null"}]}`
	entries = append(entries, webhook.EventType{Name: "labeled", Schema: []byte(`{"type":"object","required":["labels"],
		"properties":{"labels":` + labelsOrNull + `,"rows":{"type":"array","items":` + labelsOrNull + `}},
		"$defs":{"labels":{"type":"array","items":{"type":"string"}}}}`)})
	run := func(program string) (string, error) {
		for name, text := range map[string][]byte{
			"go.mod": []byte("module shop\ngo 1.24\n"), "events.go": generate(t, Go, entries...), "main.go": []byte(program),
		} {
			if err := os.WriteFile(filepath.Join(folder, name), text, 0o600); err != nil {
				t.Fatal(err)
			}
		}
		command := exec.CommandContext(t.Context(), "go", "run", ".")
		command.Dir = folder
		output, err := command.CombinedOutput()
		return string(output), err
	}
	const want = `main.OrderPaid {"order":9007199254740993} <nil>
9007199254740993
main.TreeGrown {"children":[],"name":"oak"} <nil>
main.Ping [1.10] <nil>
main.Event_2 [] <nil>
main.PaymentMade {"coupon":null,"method":{},"paidAt":null,"status":"open"} <nil>
true false
main.Labeled {"labels":null,"rows":[null,[]]} <nil>
true
`
	if output, err := run(rightProgram); err != nil || output != want {
		t.Errorf("%v:\n%s", err, output)
	}
	mistakes := strings.NewReplacer("case OrderPaid", "case OrderPiad", "{Order:", "{Ordr:", `"oak"`, "7", "e.Payee", "e.Paye")
	output, _ := run(mistakes.Replace(rightProgram))
	for _, fault := range []string{"undefined: OrderPiad", "unknown field Ordr", "cannot use 7", "e.Paye undefined"} {
		if !strings.Contains(output, fault) {
			t.Errorf("the compiler does not say %q:\n%s", fault, output)
		}
	}
}

func TestOutputIsStableAndDescriptionsStayComments(t *testing.T) {
	entries := awkwardCatalog(t)
	reversed := slices.Clone(entries)
	slices.Reverse(reversed)
	for _, language := range languages {
		source := generate(t, language, entries...)
		if !bytes.Equal(source, generate(t, language, reversed...)) {
			t.Errorf("%s: the output depends on the order of the entries", language)
		}
		if bytes.ContainsAny(source, "\r\u2028\u202e\ufeff") || !bytes.Contains(source, []byte("alert(1)")) ||
			!bytes.Contains(bytes.ToLower(source), []byte("deprecated")) {
			t.Errorf("%s: a comment is missing, or holds what cannot be seen", language)
		}
		for line := range strings.Lines(string(source)) {
			isComment := strings.ContainsAny(strings.TrimLeft(line, " \t")[:1], "/#*")
			if strings.Contains(line, "*/ here") && language == TypeScript || strings.Contains(line, "alert(1)") && !isComment {
				t.Errorf("%s: %q leaves its comment", language, line)
			}
		}
	}
	source := generate(t, Go, entries...)
	if formatted, err := format.Source(source); err != nil || !bytes.Equal(formatted, source) || bytes.Contains(source, []byte("//go:")) {
		t.Errorf("gofmt would change the file, or it has a directive: %v", err)
	}
}

// inTypeScript gives schemas their types. The Go compiler gets them too.
var inTypeScript = map[string]string{
	`{"oneOf":[{"const":"a"},{"const":"b"},{"type":"null"}]}`:                       "EValue | null",
	`{"type":"string","enum":["a",1]}`:                                              `"a"`,
	`{"allOf":[{"type":"number"},{"type":["integer","string"]}]}`:                   "number",
	`{"allOf":[{"type":"string"},{"type":"integer"}]}`:                              "unknown",
	`{"not":{"type":"string"}}`:                                                     "unknown",
	`{"$ref":"#"}`:                                                                  "unknown",
	`{"type":"object","allOf":[{"$ref":"#"}]}`:                                      "unknown",
	`{"type":"array","items":{"$ref":"#"}}`:                                         "E[]",
	`{"type":"array","items":{"enum":[1,2]}}`:                                       "(1 | 2)[]",
	`{"type":"array","prefixItems":[{"type":"string"}],"minItems":1}`:               "[string, ...unknown[]]",
	`{"type":["object","null"],"required":["a"]}`:                                   "{ a: unknown; [key: string]: unknown } | null",
	`{"type":"object","additionalProperties":{"$ref":"#"}}`:                         "{ [key: string]: E }",
	`{"type":"object","patternProperties":{"^a":{"type":"string"}}}`:                "{ [key: string]: unknown }",
	`{"$ref":"#n","$defs":{"count":{"$anchor":"n","type":["integer","null"]}}}`:     "ECount",
	`{"anyOf":[{"$ref":"#/$defs/a"},{"type":"null"}],"$defs":{"a":{"items":true}}}`: "EA | null",
}

func TestSchemasAsTypes(t *testing.T) {
	for schema, want := range inTypeScript {
		source := string(generate(t, TypeScript, webhook.EventType{Name: "e", Schema: []byte(schema)}))
		if !strings.Contains(source, "export type E = "+want+";") {
			t.Errorf("%s is not %s:\n%s", schema, want, source)
		}
	}
}

func TestOutputGrowsNoFasterThanTheSchema(t *testing.T) {
	repeated := func(count int, pattern string) string {
		parts := make([]string, count)
		for i := range parts {
			parts[i] = fmt.Sprintf(pattern, i, i+1)
		}
		return strings.Join(parts, ",")
	}
	for name, schema := range map[string]string{
		"choices": `{"allOf":[` + repeated(40, `{"oneOf":[{"properties":{"a%d":{}}},{"properties":{"b%d":{}}}]}`) + `]}`,
		"doubling": `{"$ref":"#/$defs/d0","$defs":{"d40":{"type":"string"},` + repeated(40,
			`"d%d":{"type":"array","allOf":[{"prefixItems":[{"$ref":"#/$defs/d%[2]d","minItems":1},{"$ref":"#/$defs/d%[2]d","items":true}]}]}`) + `}}`,
		"heirs": `{"$defs":{"base":{"properties":{` + repeated(300, `"f%d_%d":{}`) + `}}},"properties":{` +
			repeated(300, `"h%d":{"$ref":"#/$defs/base","required":["x%d"]}`) + `}}`,
	} {
		for _, language := range languages {
			if size := len(generate(t, language, webhook.EventType{Name: "e", Schema: []byte(schema)})); size > 150*len(schema) {
				t.Errorf("%s in %s: %d bytes from a schema of %d", name, language, size, len(schema))
			}
		}
	}
}
