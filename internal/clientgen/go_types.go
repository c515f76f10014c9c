package clientgen

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/format"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/typegen"
)

const goHeader = "Code generated from the OpenAPI document by `" + Renewal + "`. DO NOT EDIT."

// goWrittenByHand are the components that the package client declares itself, or has no use for.
var goWrittenByHand = []string{"EventInput", "BatchEventInput", "BatchInput", "BatchReceipt", "Problem"}

// goEnumNames are better than the name of the first component that has the enum, followed by the field's.
var goEnumNames = map[string]string{
	"ProblemCode": "ErrorCode", "APIKeyPermissions": "Permission", "AttemptFailure": "Failure", "FateRemedies": "Remedy",
	"ReplayWhich": "ReplayScope", "SetAsideRowSource": "SetAsideSource",
}

// goSchema is a schema to rewrite.
type goSchema = map[string]any

// GoTypes returns the file of the Go client's types.
func GoTypes(document []byte) ([]byte, error) {
	operations, err := Operations(document)
	if err != nil {
		return nil, err
	}
	var parsed struct {
		Components struct{ Schemas map[string]goSchema }
	}
	if err := json.Unmarshal(document, &parsed); err != nil {
		return nil, err
	}
	schemas := parsed.Components.Schemas
	shareEnums(schemas)
	for _, name := range goWrittenByHand {
		delete(schemas, name)
	}
	patches, answers := map[string]bool{}, map[string]bool{}
	for _, o := range operations {
		if o.Method == http.MethodPatch {
			markReached(schemas, o.Body.Name(), patches)
		}
		if o.DryRun != nil {
			delete(propertiesOf(schemas[o.Body.Name()]), "dryRun") // it has a method of its own
		}
		for _, answer := range []Schema{o.Answer, o.DryRun, o.Row} {
			if schemas[answer.Name()] != nil {
				answers[typegen.GoName(answer.Name())] = true
			}
		}
	}
	describeComponents(schemas, operations)
	rewritten, err := json.Marshal(goSchema{"components": goSchema{"schemas": schemas}})
	if err != nil {
		return nil, err
	}
	isPatch := func(goName string) bool {
		return slices.ContainsFunc(slices.Collect(maps.Keys(patches)), func(name string) bool { return typegen.GoName(name) == goName })
	}
	options := typegen.Options{Header: goHeader, Package: "client", ZeroIsAbsent: true, KeepNull: isPatch}
	source, err := typegen.Components(rewritten, typegen.Go, options)
	if err != nil {
		return nil, err
	}
	return keepingText(string(source), slices.Sorted(maps.Keys(answers)))
}

func propertiesOf(schema goSchema) goSchema {
	properties, _ := schema["properties"].(goSchema)
	return properties
}

func reference(name string) goSchema { return goSchema{"$ref": "#/components/schemas/" + name} }

// markReached marks a component and those that it holds.
func markReached(schemas map[string]goSchema, name string, reached map[string]bool) {
	reached[name] = true
	text, _ := json.Marshal(schemas[name]) // it was JSON
	for other := range schemas {
		if !reached[other] && strings.Contains(string(text), `"#/components/schemas/`+other+`"`) {
			markReached(schemas, other, reached)
		}
	}
}

// shareEnums makes one component of the enums that have the same values, so that a status read from one type can be
// compared with another's. The component with the shortest name lends it.
func shareEnums(schemas map[string]goSchema) {
	owners := slices.SortedFunc(maps.Keys(schemas), func(a, b string) int { return cmp.Or(len(a)-len(b), cmp.Compare(a, b)) })
	names := map[string]string{}
	for _, owner := range owners {
		properties := propertiesOf(schemas[owner])
		for _, field := range slices.Sorted(maps.Keys(properties)) {
			schema, _ := properties[field].(goSchema)
			if items, isList := schema["items"].(goSchema); isList {
				schema = items
			}
			values := enumValues(schema)
			if len(values) < 2 {
				continue
			}
			key := fmt.Sprint(values)
			if names[key] == "" {
				name := typegen.GoName(owner) + typegen.GoName(field)
				names[key] = cmp.Or(goEnumNames[name], name)
				about := names[key] + " is one of the values below. A newer server may add others."
				schemas[names[key]] = goSchema{"type": "string", "enum": values, "description": about}
			}
			referTo(schema, names[key])
		}
	}
}

// enumValues also reads an enum that takes any other string, as each of Go's does.
func enumValues(schema goSchema) []any {
	if choices, isOpen := schema["anyOf"].([]any); isOpen {
		schema, _ = choices[0].(goSchema)
	}
	listed, _ := schema["enum"].([]any)
	return slices.DeleteFunc(slices.Clone(listed), func(value any) bool { return value == nil })
}

func referTo(schema goSchema, component string) {
	_, nullable := schema["type"].([]any)
	delete(schema, "type")
	delete(schema, "enum")
	delete(schema, "anyOf")
	if nullable {
		schema["oneOf"] = []goSchema{reference(component), {"type": "null"}}
	} else {
		maps.Copy(schema, reference(component))
	}
}

// describeComponents gives each type a doc comment that says where it is used.
func describeComponents(schemas map[string]goSchema, operations []Operation) {
	describe := func(name, use string) {
		if schema := schemas[name]; schema != nil && schema["description"] == nil {
			schema["description"] = typegen.GoName(name) + " is " + use + "."
		}
	}
	for _, o := range slices.Backward(operations) {
		describe(o.Row.Name(), "a row of "+goLink(o))
	}
	for _, o := range slices.Backward(operations) {
		describe(o.Body.Name(), "the input of "+goLink(o))
		describe(o.DryRun.Name(), "the answer to a dry run of "+goLink(o))
		if o.Row != nil {
			describe(o.Answer.Name(), "a page of "+goLink(o))
		}
		describe(o.Answer.Name(), "the answer to "+goLink(o))
	}
	names := slices.Sorted(maps.Keys(schemas))
	for _, owner := range names {
		parts := map[string]bool{}
		markReached(schemas, owner, parts)
		delete(parts, owner)
		for part := range parts {
			describe(part, "part of ["+typegen.GoName(owner)+"]")
		}
	}
	for _, name := range names {
		describe(name, "the data of an event that Ulak publishes itself")
	}
}

// keepingText gives the types of answers their method JSON.
func keepingText(source string, answers []string) ([]byte, error) {
	var methods strings.Builder
	for _, name := range answers {
		opening := "\ntype " + name + " struct {\n"
		if !strings.Contains(source, opening) {
			return nil, fmt.Errorf("the answer %s is not a struct", name)
		}
		source = strings.Replace(source, opening, opening+"verbatim `json:\"-\"`\n\n", 1)
		fmt.Fprintf(&methods, `
// UnmarshalJSON implements json.Unmarshaler.
func (v *%[1]s) UnmarshalJSON(text []byte) error {
	type fields %[1]s
	return v.decode(text, (*fields)(v))
}
`, name)
	}
	return format.Source([]byte(source + methods.String()))
}
