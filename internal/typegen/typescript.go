package typegen

import (
	"regexp"
	"strings"
)

type typeScriptWriter struct {
	*file
	text
}

func writeTypeScript(f *file) []byte {
	w := &typeScriptWriter{file: f}
	for _, line := range commentLines(f.Header) {
		w.linef("// %s", line)
	}
	for _, d := range f.ordered {
		w.linef("")
		w.comment("", d.doc)
		w.declaration(d)
	}
	if f.isCatalog {
		w.events()
	}
	return []byte(w.String())
}

// An @ starts a tag or a directive, such as @ts-ignore.
var jsDocEscapes = strings.NewReplacer("*/", `*\/`, "@", "&#64;")

func (w *typeScriptWriter) comment(indent string, d doc) {
	lines := commentLines(jsDocEscapes.Replace(d.text))
	if d.deprecated {
		lines = append(lines, "@deprecated")
	}
	switch len(lines) {
	case 0:
	case 1:
		w.linef("%s/** %s */", indent, lines[0])
	default:
		w.linef("%[1]s/**\n%[1]s * %[2]s\n%[1]s */", indent, strings.Join(lines, "\n"+indent+" * "))
	}
}

func (w *typeScriptWriter) declaration(d *definition) {
	fields := presentFields(d.shape)
	switch {
	case !d.shape.isRecord():
		w.linef("export type %s = %s;", d.name, w.spelledOut(d.shape))
	case len(fields) == 0:
		w.linef("export type %s = { [key: string]: never };", d.name)
	default:
		w.linef("export interface %s {", d.name)
		for _, f := range fields {
			w.comment("  ", f.doc)
			w.linef("  %s;", w.property(f))
		}
		w.linef("}")
	}
}

var plainProperty = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

func typeScriptString(value string) string { return quoted(value, `\u{%x}`) }

func (w *typeScriptWriter) property(f field) string {
	name := f.name
	if !plainProperty.MatchString(name) {
		name = typeScriptString(name)
	}
	if !f.required {
		name += "?"
	}
	return name + ": " + w.typeOf(f.shape)
}

func (w *typeScriptWriter) typeOf(s *shape) string {
	if d := w.definitionFor(s); d != nil {
		return d.name
	}
	return w.spelledOut(s)
}

func (w *typeScriptWriter) spelledOut(s *shape) string {
	switch {
	case s.kind == stringKind && s.values != nil:
		return strings.Join(mapped(s.values, typeScriptString), " | ")
	case s.values != nil:
		return strings.Join(s.values, " | ")
	}
	switch s.kind {
	case nullKind:
		return "null"
	case booleanKind:
		return "boolean"
	case integerKind, numberKind:
		return "number"
	case stringKind:
		return "string"
	case arrayKind:
		return w.array(s)
	case objectKind:
		parts := append(mapped(presentFields(s), w.property), "[key: string]: "+w.typeOf(s.element()))
		return "{ " + strings.Join(parts, "; ") + " }"
	case unionKind:
		return strings.Join(distinct(mapped(s.members, w.typeOf)), " | ")
	case referenceKind:
		return s.target.name
	}
	return "unknown"
}

func (w *typeScriptWriter) array(s *shape) string {
	operand := func(item *shape) string {
		written := w.typeOf(item)
		if w.definitionFor(item) == nil && (item.kind == unionKind || len(item.values) > 1) {
			return "(" + written + ")"
		}
		return written
	}
	if len(s.prefix) == 0 {
		return operand(s.rest) + "[]"
	}
	var items []string
	for i, item := range s.prefix {
		if i < s.minItems {
			items = append(items, w.typeOf(item))
		} else {
			items = append(items, operand(item)+"?")
		}
	}
	if s.rest != never {
		items = append(items, "..."+operand(s.rest)+"[]")
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func (w *typeScriptWriter) events() {
	w.linef("\n/** The data of each event type, by its name. */\nexport interface Events {")
	for _, d := range w.roots {
		w.comment("  ", d.doc)
		w.linef("  %s: %s;", typeScriptString(d.event), d.name)
	}
	w.linef(`}

/** The name of an event type. */
export type EventName = keyof Events;

/** Any event. Comparing its type narrows its data. */
export type Event = { [Name in EventName]: { type: Name; data: Events[Name] } }[EventName];`)
}
