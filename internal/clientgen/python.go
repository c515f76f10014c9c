package clientgen

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ulak-webhooks/ulak/internal/typegen"
)

// PythonModels writes a TypedDict for each schema of an OpenAPI document.
func PythonModels(document []byte) ([]byte, error) {
	return typegen.Components(document, typegen.Python, typegen.Options{Header: pythonNotice})
}

const pythonOperationsHead = `# %s

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Iterator
from datetime import datetime
from typing import Any

from . import models
from ._calls import Answer, Call
`

const pythonClassHead = `

class %[1]sOperations(ABC):
    """A method for each operation of the API, and an iterator for each paged list."""

    @abstractmethod
    %[2]sdef _send(self, call: Call[Answer]) -> Answer: ...

    @abstractmethod
    def _items(self, call: Call[Any]) -> %[1]sIterator[Any]: ...
`

// pythonManner holds the words that make a class async. They are empty for the other.
type pythonManner struct{ class, def, await string }

// PythonOperations writes the methods of the sync and the async client.
func PythonOperations(operations []Operation) []byte {
	// These are written by hand, to take the catalog's types and to add an idempotency key.
	operations = slices.DeleteFunc(slices.Clone(operations), func(o Operation) bool {
		return o.ID == "publishEvent" || o.ID == "publishBatch"
	})

	var text strings.Builder
	fmt.Fprintf(&text, pythonOperationsHead, pythonNotice)
	for _, manner := range []pythonManner{{}, {"Async", "async ", "await "}} {
		fmt.Fprintf(&text, pythonClassHead, manner.class, manner.def)
		for _, o := range operations {
			for _, method := range pythonMethods(o, manner) {
				text.WriteString(method.source(o))
			}
		}
	}
	return []byte(text.String())
}

type pythonMethod struct {
	def     string // def list_events
	summary string
	returns string
	through string // what it gives its Call to
	body    string
}

func pythonMethods(o Operation, manner pythonManner) []pythonMethod {
	name := pythonName(o.ID)
	plain := pythonMethod{
		def: manner.def + "def " + name, summary: o.Summary + ".", returns: pythonType(o.Answer),
		through: manner.await + "self._send", body: "body",
	}
	other := plain
	switch {
	case o.Row != nil:
		other.def = "def iter_" + strings.TrimPrefix(name, "list_")
		other.summary = "Iterate over `" + name + "`, fetching its pages as they are needed."
		other.returns = manner.class + "Iterator[" + pythonType(o.Row) + "]"
		other.through = "self._items"
	case o.DryRun != nil:
		other.def += "_dry_run"
		other.summary = "Say what `" + name + "` would do, and do nothing."
		other.returns = pythonType(o.DryRun)
		other.body = `{**body, "dryRun": True}`
	default:
		return []pythonMethod{plain}
	}
	return []pythonMethod{plain, other}
}

func (m pythonMethod) source(o Operation) string {
	const inClass, inMethod = pythonIndent, pythonIndent + pythonIndent
	signature := pythonCode{m.def + "(", pythonArguments(o), ") -> " + m.returns + ":"}
	statement := pythonCode{m.through + "(", []pythonCode{m.call(o)}, ")"}
	if o.Answer != nil {
		statement.open = "return " + statement.open
	}

	doc := m.summary + "\n\n" + inMethod + o.Description + "\n"
	heading := "\n" + inMethod + "Args:\n"
	for _, p := range slices.Concat(o.Query, o.Headers) {
		if p.Description != "" {
			doc += heading + inMethod + pythonIndent + pythonName(p.Name) + ": " + p.Description + "\n"
			heading = ""
		}
	}
	doc = strings.NewReplacer(`\`, `\\`, `"""`, `\"\"\"`).Replace(doc)
	return "\n" + signature.lines(inClass, "") + inMethod + `"""` + doc + inMethod + `"""` + "\n" + statement.lines(inMethod, "")
}

func pythonArguments(o Operation) []pythonCode {
	arguments := []pythonCode{pythonPlain("self")}
	add := func(name, annotation string, required bool) {
		if !required {
			annotation += " | None = None"
		}
		arguments = append(arguments, pythonPlain(pythonName(name)+": "+annotation))
	}
	for _, p := range o.PathParameters {
		add(p.Name, "str", true)
	}
	if o.Body != nil {
		add("body", pythonType(o.Body), o.BodyRequired)
	}
	for i, p := range slices.Concat(o.Query, o.Headers) {
		if i == 0 {
			arguments = append(arguments, pythonPlain("*"))
		}
		add(p.Name, pythonType(p.Schema), p.Required)
	}
	return arguments
}

func (m pythonMethod) call(o Operation) pythonCode {
	call := pythonCode{"Call(", pythonStrings([]string{o.Method, o.Path}), ")"}
	add := func(keyword string, parameters []Parameter) {
		values := pythonCode{open: keyword + "={", close: "}"}
		for _, p := range parameters {
			values.items = append(values.items, pythonPlain(strconv.Quote(p.Name)+": "+pythonName(p.Name)))
		}
		if len(parameters) > 0 {
			call.items = append(call.items, values)
		}
	}
	add("segments", o.PathParameters)
	add("query", o.Query)
	add("headers", o.Headers)
	if o.Body != nil {
		call.items = append(call.items, pythonPlain("body="+m.body))
	}
	if o.Repeatable() {
		call.items = append(call.items, pythonPlain("repeatable=True"))
	}
	if o.Slow() {
		call.items = append(call.items, pythonPlain("slow=True"))
	}
	return call
}

// pythonType is for parameters, bodies and answers, whose schemas are simple or else have a name.
func pythonType(s Schema) string {
	var read struct {
		Type, Format string
		Items        Schema
		AnyOf        []Schema
	}
	_ = json.Unmarshal(s, &read) // what has another form is Any
	switch {
	case s == nil:
		return "None"
	case s.Name() != "":
		return "models." + s.Name()
	case len(read.AnyOf) > 0: // the known values, and then any string
		return pythonType(read.AnyOf[len(read.AnyOf)-1])
	case read.Type == "array":
		return "list[" + pythonType(read.Items) + "]"
	case read.Type == "integer":
		return "int"
	case read.Type == "boolean":
		return "bool"
	case read.Format == "date-time":
		return "datetime | str"
	case read.Type == "string":
		return "str"
	}
	return "Any"
}
