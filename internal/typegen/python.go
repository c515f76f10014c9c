package typegen

import (
	"regexp"
	"slices"
	"strings"
)

type pythonWriter struct {
	*file
	text
	declared   map[*definition]bool
	imports    map[string]bool
	takesNoBar map[string]bool // the aliases of None or of a quoted name, which | does not take
	afterClass bool
}

func writePython(f *file) []byte {
	w := &pythonWriter{file: f, declared: map[*definition]bool{}, imports: map[string]bool{}, takesNoBar: map[string]bool{}}
	for _, d := range f.ordered {
		if d.shape.isRecord() {
			w.record(d.name, d.doc, presentFields(d.shape))
		} else {
			w.alias(d.name, d.doc, w.spelledOut(d.shape))
		}
		w.declared[d] = true
	}
	if f.isCatalog {
		w.events()
	}
	return []byte(w.head() + w.String())
}

func (w *pythonWriter) head() string {
	used := func(names ...string) string {
		return strings.Join(slices.DeleteFunc(names, func(name string) bool { return !w.imports[name] }), ", ")
	}
	var head text
	for _, line := range commentLines(w.Header) {
		head.linef("# %s", line)
	}
	head.linef("")
	recent := used("NotRequired", "TypedDict")
	if recent != "" {
		head.linef("import sys")
	}
	if names := used("Any", "Literal", "NoReturn", "TypeAlias", "Union"); names != "" {
		head.linef("from typing import %s", names)
	}
	if recent != "" {
		head.linef("\nif sys.version_info >= (3, 11):\n    from typing import %[1]s\nelse:\n    from typing_extensions import %[1]s", recent)
	}
	return head.String()
}

func (w *pythonWriter) imported(name string) string {
	w.imports[name] = true
	return name
}

// begin leaves the blank lines that come before a statement.
func (w *pythonWriter) begin(isClass bool) {
	w.linef("")
	if isClass || w.afterClass {
		w.linef("")
	}
	w.afterClass = isClass
}

// comment starts its lines with "#:", which documents what follows. Tools take their directives from after a plain "#".
func (w *pythonWriter) comment(indent string, d doc) {
	lines := commentLines(strings.ReplaceAll(d.text, "#", "＃"))
	if d.deprecated {
		lines = append(lines, "Deprecated.")
	}
	for _, line := range lines {
		w.linef("%s#: %s", indent, line)
	}
}

func (w *pythonWriter) alias(name string, d doc, value annotation) {
	w.takesNoBar[name] = value.name == "None" || value.name[0] == '"' || w.takesNoBar[value.name]
	w.begin(false)
	w.comment("", d)
	w.linef("%s", value.statement("", name+": "+w.imported("TypeAlias")+" = "))
}

var (
	plainKey = regexp.MustCompile(`^_?[a-z]\w{0,39}$`)
	// specialKeys are the keywords, and the types that a class's field would hide.
	specialKeys = strings.Fields(`and as assert async await break class continue def del elif else except finally for from global if
		import in is lambda nonlocal not or pass raise return try while with yield bool dict float int list str`)
)

func (w *pythonWriter) record(name string, d doc, fields []field) {
	needsQuotes := func(f field) bool { return !plainKey.MatchString(f.name) || slices.Contains(specialKeys, f.name) }
	isClass := !slices.ContainsFunc(fields, needsQuotes)
	w.begin(isClass)
	w.comment("", d)
	if isClass {
		w.linef("class %s(%s):", name, w.imported("TypedDict"))
		for _, f := range fields {
			w.comment(oneLevel, f.doc)
			w.linef("%s", w.fieldType(f).statement(oneLevel, f.name+": "))
		}
		if len(fields) == 0 {
			w.linef("    pass")
		}
		return
	}
	w.linef("%[1]s = %[2]s(\n    %[1]q,\n    {", name, w.imported("TypedDict"))
	for _, f := range fields {
		w.comment(oneLevel+oneLevel, f.doc)
		w.linef("%s", w.fieldType(f).lines(oneLevel+oneLevel, pythonString(f.name)+": ", ","))
	}
	w.linef("    },\n)")
}

func pythonString(value string) string { return quoted(value, `\U%08x`) }

func (w *pythonWriter) fieldType(f field) annotation {
	if f.required {
		return w.typeOf(f.shape)
	}
	return annotation{w.imported("NotRequired"), []annotation{w.typeOf(f.shape)}}
}

func (w *pythonWriter) typeOf(s *shape) annotation {
	if d := w.definitionFor(s); d != nil {
		return w.nameOf(d)
	}
	return w.spelledOut(s)
}

func (w *pythonWriter) nameOf(d *definition) annotation {
	if w.declared[d] {
		return annotation{name: d.name}
	}
	return annotation{name: pythonString(d.name)}
}

var pythonScalars = map[kind]string{nullKind: "None", booleanKind: "bool", integerKind: "int", numberKind: "float", stringKind: "str"}

func (w *pythonWriter) spelledOut(s *shape) annotation {
	switch {
	case s.values != nil:
		return annotation{w.imported("Literal"), mapped(s.values, func(value string) annotation {
			if s.kind == stringKind {
				return annotation{name: pythonString(value)}
			}
			return annotation{name: strings.ToUpper(value[:1]) + value[1:]}
		})}
	case pythonScalars[s.kind] != "":
		return annotation{name: pythonScalars[s.kind]}
	case s.kind == arrayKind: // a tuple too, since JSON is read as lists
		return annotation{"list", []annotation{w.elementOf(s)}}
	case s.kind == objectKind:
		return annotation{"dict", []annotation{{name: "str"}, w.elementOf(s)}}
	case s.kind == unionKind:
		return w.union(mapped(s.members, w.typeOf))
	case s.kind == referenceKind:
		return w.nameOf(s.target)
	}
	return annotation{name: w.imported("Any")}
}

func (w *pythonWriter) elementOf(s *shape) annotation {
	if len(s.prefix) == 0 && len(s.fields) == 0 && s.rest != nil {
		return w.typeOf(s.rest)
	}
	return w.typeOf(s.element())
}

// union uses | only to make one short type optional.
func (w *pythonWriter) union(members []annotation) annotation {
	const longestOptional = 30
	if len(members) == 2 && members[1].name == "None" && members[0].arguments == nil && !w.takesNoBar[members[0].name] {
		if first := members[0].name; len(first) <= longestOptional && first[0] != '"' {
			return annotation{name: first + " | None"}
		}
	}
	if len(members) == 1 {
		return members[0]
	}
	return annotation{w.imported("Union"), members}
}

func (w *pythonWriter) events() {
	var names, events []annotation
	for _, d := range w.roots {
		name := w.names.take(d.name + "Event")
		w.record(name, d.doc, []field{
			{name: "type", shape: constant(d.event), required: true},
			{name: "data", shape: &shape{kind: referenceKind, target: d}, required: true},
		})
		names = append(names, annotation{name: pythonString(d.event)})
		events = append(events, annotation{name: name})
	}
	var name, event annotation
	if len(w.roots) == 0 {
		name.name = w.imported("NoReturn")
		event = name
	} else {
		name, event = annotation{w.imported("Literal"), names}, w.union(events)
	}
	w.alias("EventName", doc{text: "The name of an event type."}, name)
	w.alias("Event", doc{text: "Any event. Comparing its type narrows its data."}, event)
}
