package typegen

import (
	"cmp"
	"fmt"
	"go/format"
	"go/token"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// eventMethod is named so that no field is likely to want its name.
const eventMethod = "WebhookEventType"

type goWriter struct {
	*file
	text
	imports      map[string]bool
	types        map[*definition]goType
	holding      map[*definition]bool // true while the struct's fields are being written
	structs      map[*definition]string
	fillers      map[*definition][]string // statements that make a struct's nil lists and maps empty
	usesNullable bool
}

// goType is a type without the pointer that null may need.
type goType struct {
	shape    *shape // what to write: never a union, and unknown for raw JSON
	nullable bool
	// base is the shape with references followed, and record the struct that it is, if any.
	base   *shape
	record *definition
}

var rawJSON = goType{shape: unknown, base: unknown}

// hasNil says whether the type needs no pointer to be absent or null.
func (t goType) hasNil() bool {
	return t.record == nil && (t.base == unknown || t.base.kind == arrayKind || t.base.kind == objectKind)
}

func writeGo(f *file) ([]byte, error) {
	if !token.IsIdentifier(f.Package) || f.Package == "_" {
		return nil, fmt.Errorf("%q cannot be the name of a Go package", f.Package)
	}
	w := &goWriter{
		file: f, imports: map[string]bool{}, types: map[*definition]goType{},
		holding: map[*definition]bool{}, structs: map[*definition]string{}, fillers: map[*definition][]string{},
	}
	for _, d := range f.ordered {
		w.declaration(d)
	}
	if f.isCatalog {
		w.events()
	}
	if w.usesNullable {
		w.imports["encoding/json"] = true
		w.WriteString(nullableSource)
	}
	var head text
	for _, line := range commentLines(f.Header) {
		head.linef("// %s", line)
	}
	head.linef("\npackage %s", f.Package)
	if len(w.imports) > 0 {
		head.linef("import (\n\"%s\"\n)", strings.Join(slices.Sorted(maps.Keys(w.imports)), "\"\n\""))
	}
	return format.Source([]byte(head.String() + w.String()))
}

// goComment never lets a line be a build constraint, which gofmt would move to the top of the file.
func goComment(d doc) string {
	var comment text
	for _, line := range commentLines(strings.ReplaceAll(d.text, "+build", "＋build")) {
		comment.linef("// %s", line)
	}
	if d.deprecated {
		if comment.Len() > 0 {
			comment.linef("//")
		}
		comment.linef("// Deprecated: it is marked so where it is defined.")
	}
	return comment.String()
}

// isStruct is false for a record with a name that a struct tag cannot hold.
func isStruct(s *shape) bool {
	unfit := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("!#$%&()*+-./:;<=>?@[]^_{|}~ ", c)
	}
	return s.isRecord() && !slices.ContainsFunc(s.fields, func(f field) bool {
		return f.name == "" || f.name == "-" || strings.ContainsFunc(f.name, unfit)
	})
}

// isNeverNil says whether the type is a list or a map that the schema does not allow to be null.
func (t goType) isNeverNil() bool { return t.hasNil() && t.base != unknown && !t.nullable }

// typeOf looks only at the outermost type, so definitions can hold each other.
func (w *goWriter) typeOf(s *shape) goType {
	d := w.definitionFor(s)
	if d == nil {
		return w.outermost(s)
	}
	t := w.typeOfDefinition(d)
	t.shape = s
	return t
}

func (w *goWriter) typeOfDefinition(d *definition) goType {
	t, known := w.types[d]
	if known {
		return t
	}
	t = w.outermost(d.shape)
	if isStruct(d.shape) {
		t.record = d
	}
	// An event's type has a method, so it cannot be a pointer.
	if d.event != "" && t.nullable && !t.hasNil() {
		t = rawJSON
	}
	w.types[d] = t
	return t
}

func (w *goWriter) outermost(s *shape) goType {
	switch s.kind {
	case unknownKind, neverKind, nullKind:
		return rawJSON
	case referenceKind:
		return w.typeOf(s)
	case unionKind:
		if len(s.members) > 2 || s.members[1].kind != nullKind {
			return rawJSON
		}
		t := w.typeOf(s.members[0])
		t.nullable = t.base != unknown
		return t
	}
	return goType{shape: s, base: s}
}

func (w *goWriter) nameOf(t goType) string {
	if d := w.definitionFor(t.shape); d != nil {
		return d.name
	}
	return w.spelledOut(t.shape)
}

func (w *goWriter) spelledOut(s *shape) string {
	switch {
	case s.isTime:
		w.imports["time"] = true
		return "time.Time"
	case s.isHuge:
		w.imports["encoding/json"] = true
		return "json.Number"
	case goScalars[s.kind] != "":
		return goScalars[s.kind]
	case s.kind == arrayKind && len(s.prefix) == 0:
		return "[]" + w.valueType(s.rest)
	case s.kind == arrayKind:
		return "[]" + w.valueType(s.element())
	case s.kind == objectKind:
		return "map[string]" + w.valueType(s.element())
	}
	w.imports["encoding/json"] = true
	return "json.RawMessage"
}

var goScalars = map[kind]string{booleanKind: "bool", integerKind: "int64", numberKind: "float64", stringKind: "string"}

func (w *goWriter) valueType(s *shape) string {
	t := w.typeOf(s)
	if t.nullable && !t.hasNil() || w.hidesNull(t) {
		return "*" + w.nameOf(t)
	}
	return w.nameOf(t)
}

// hidesNull says whether null is allowed where the type is a named list or map, which writes its nil as an empty one.
func (w *goWriter) hidesNull(t goType) bool {
	d := w.definitionFor(t.shape)
	return w.isCatalog && t.nullable && d != nil && w.typeOfDefinition(d).isNeverNil()
}

func (w *goWriter) declaration(d *definition) {
	w.linef("")
	w.WriteString(goComment(d.doc))
	t := w.typeOfDefinition(d)
	hasMethods := t.base == unknown || t.base.isTime || t.base.isHuge
	switch {
	case t.record == d:
		w.linef("type %s %s", d.name, w.structOf(d))
	case hasMethods && d.event != "":
		w.rawEvent(d.name)
	case t.shape == d.shape && t.shape.target == nil && !hasMethods:
		w.linef("type %s %s", d.name, w.spelledOut(t.shape))
		w.constants(d)
	case d.event != "" || t.base.kind == arrayKind || t.base.kind == objectKind && t.record == nil:
		w.linef("type %s %s", d.name, w.nameOf(t)) // an alias could not hold itself
	default:
		w.linef("type %s = %s", d.name, w.nameOf(t))
	}
	if w.isCatalog && !hasMethods {
		w.marshaler(d, t)
	}
	if d.event != "" {
		w.linef("\n// %[1]s returns the name of the event type.\nfunc (%[2]s) %[1]s() string { return %[3]q }", eventMethod, d.name, d.event)
	}
}

func (w *goWriter) constants(d *definition) {
	if d.shape.kind != stringKind || len(d.shape.values) < 2 {
		return
	}
	w.linef("\n// The values of %s.\nconst (", d.name)
	for _, value := range d.shape.values {
		w.linef("%s %s = %q", w.names.take(d.name+cmp.Or(capitalized(value, Go), "Value")), d.name, value)
	}
	w.linef(")")
}

func (w *goWriter) structOf(d *definition) string {
	if written, known := w.structs[d]; known {
		return written
	}
	w.holding[d] = true
	var body text
	names := newScope(eventMethod, "MarshalJSON")
	for _, f := range presentFields(d.shape) {
		tag := f.name
		if !f.required {
			tag += ",omitzero"
		}
		name, fieldType := names.take(GoName(f.name)), w.fieldType(d, f)
		body.linef("%s%s %s `json:%q`", goComment(f.doc), name, fieldType, tag)
		if f.required && w.typeOf(f.shape).isNeverNil() {
			w.fillers[d] = append(w.fillers[d], fmt.Sprintf("if v.%[1]s == nil {\nv.%[1]s = %[2]s{}\n}\n", name, fieldType))
		}
	}
	w.holding[d] = false
	w.structs[d] = "struct{}"
	if body.Len() > 0 {
		w.structs[d] = "struct {\n" + body.String() + "}"
	}
	return w.structs[d]
}

func (w *goWriter) fieldType(owner *definition, f field) string {
	t := w.typeOf(f.shape)
	switch {
	case t.nullable && !f.required && w.KeepNull != nil && w.KeepNull(owner.name):
		w.usesNullable = true
		return "Nullable[" + w.nameOf(t) + "]"
	case w.hidesNull(t):
		return "*" + w.nameOf(t)
	case t.hasNil() || w.ZeroIsAbsent && t.record == nil && !t.nullable:
		return w.nameOf(t)
	case t.nullable || !f.required || w.holding[t.record]: // a struct cannot hold itself
		return "*" + w.nameOf(t)
	case t.record != nil:
		w.structOf(t.record) // to find out whether it leads back here
	}
	return w.nameOf(t)
}
