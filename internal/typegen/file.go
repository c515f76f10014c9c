package typegen

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// file names the definitions of one output file, and puts them in order.
type file struct {
	Options
	language  Language
	isCatalog bool

	names   scope
	roots   []*definition
	ordered []*definition          // each after those that it uses, unless they use each other
	named   map[*shape]*definition // the records and enums, which are never written in place
	visited map[*definition]bool
}

func newFile(language Language, options Options, isCatalog bool) *file {
	var reserved []string
	switch language {
	case Go:
		reserved = []string{"Nullable", "Some", "Null"}
	case Python:
		reserved = []string{"Any", "False", "Literal", "NoReturn", "None", "NotRequired", "True", "TypeAlias", "TypedDict", "Union"}
	case TypeScript:
		reserved = []string{"Array"}
	}
	if isCatalog {
		reserved = append(reserved, "Event", "Events", "EventName", "Decode", "ErrUnknownType")
	}
	return &file{
		Options: options, language: language, isCatalog: isCatalog,
		names: newScope(reserved...), named: map[*shape]*definition{}, visited: map[*definition]bool{},
	}
}

func (f *file) addRoot(d *definition, name string) {
	d.name = f.names.take(capitalized(name, f.language))
	f.roots = append(f.roots, d)
}

func (f *file) write() ([]byte, error) {
	for _, root := range f.roots {
		f.declare(root, root.name)
	}
	switch f.language {
	case Go:
		return writeGo(f)
	case Python:
		return writePython(f), nil
	case TypeScript:
		return writeTypeScript(f), nil
	}
	return nil, fmt.Errorf("no types can be written in %q", f.language)
}

func needsName(s *shape) bool { return s.isRecord() || s.kind == stringKind && len(s.values) > 1 }

// declare adds a definition and all that it uses. The root's name starts the names of the schema's own $defs.
func (f *file) declare(d *definition, root string) {
	if f.visited[d] {
		return
	}
	f.visited[d] = true
	if d.name == "" {
		d.name = f.names.take(root + capitalized(d.hint, f.language))
	}
	if needsName(d.shape) && f.named[d.shape] == nil {
		f.named[d.shape] = d
	}
	if d.shape.kind == unionKind {
		f.nameParts(d.shape, d.name+"Value", root)
	} else {
		f.nameParts(d.shape, d.name, root)
	}
	f.ordered = append(f.ordered, d)
}

func (f *file) name(s *shape, name, root string) {
	name = identifier(name)
	switch {
	case !needsName(s):
		f.nameParts(s, name, root)
	case f.named[s] == nil:
		f.declare(&definition{name: f.names.take(name), shape: s}, root)
	}
}

func (f *file) nameParts(s *shape, name, root string) {
	if s.target != nil {
		f.declare(s.target, root)
	}
	for _, field := range s.fields {
		f.name(field.shape, name+cmp.Or(capitalized(field.name, f.language), "Field"), root)
	}
	for i, item := range s.prefix {
		f.name(item, name+"Item"+strconv.Itoa(i+1), root)
	}
	if s.rest != nil {
		f.name(s.rest, name+"Item", root)
	}
	for _, member := range s.members {
		f.name(member, name+capitalized(discriminant(member), f.language), root)
	}
}

// discriminant is the constant that tells a record from the other choices of a union, if it has one.
func discriminant(s *shape) string {
	for _, f := range s.fields {
		if f.shape.kind == stringKind && len(f.shape.values) == 1 {
			return f.shape.values[0]
		}
	}
	return ""
}

// definitionFor returns the definition whose name stands for the shape, or nil if the shape is written in place.
func (f *file) definitionFor(s *shape) *definition { return cmp.Or(s.target, f.named[s]) }

// presentFields leaves out the fields that the schema forbids.
func presentFields(s *shape) (fields []field) {
	for _, f := range s.fields {
		if f.shape != never || f.required {
			fields = append(fields, f)
		}
	}
	return fields
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// commentLines returns text as lines that hold only what can be seen, with no blank line among them.
func commentLines(text string) (lines []string) {
	for line := range strings.Lines(lineEnds.Replace(text)) {
		line = strings.Map(func(c rune) rune {
			if !unicode.IsGraphic(c) {
				return ' '
			}
			return c
		}, line)
		line = strings.Join(strings.Fields(line), " ")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// quoted writes a string literal for Python or TypeScript, which differ in how they escape what needs over 16 bits.
// Characters that may be wider than a column are escaped, so that the length of a line is the count of its characters.
func quoted(text, wideEscape string) string {
	const firstWide = 0x530
	var literal strings.Builder
	for _, c := range text {
		switch {
		case c == '\\':
			literal.WriteString(`\\`)
		case c > 0xffff:
			fmt.Fprintf(&literal, wideEscape, c)
		case c == '"' || c >= firstWide || !unicode.IsPrint(c) || unicode.IsMark(c):
			fmt.Fprintf(&literal, `\u%04x`, c)
		default:
			literal.WriteRune(c)
		}
	}
	return `"` + literal.String() + `"`
}

// text is output that is being written.
type text struct{ strings.Builder }

func (t *text) linef(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }
