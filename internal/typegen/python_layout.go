package typegen

import (
	"strings"
	"unicode/utf8"
)

// The layout is that of ruff's formatter with its default settings.
const (
	pythonColumns = 88
	oneLevel      = "    "
)

// annotation is a Python type: a name, perhaps with arguments in brackets.
type annotation struct {
	name      string
	arguments []annotation
}

// within returns the annotation on one line, or "" if that takes more columns.
func (a annotation) within(columns int) string {
	line := a.name
	separator := "["
	for _, argument := range a.arguments {
		if utf8.RuneCountInString(line) >= columns {
			return ""
		}
		inner := argument.within(columns - utf8.RuneCountInString(line))
		if inner == "" {
			return ""
		}
		line += separator + inner
		separator = ", "
	}
	if a.arguments != nil {
		line += "]"
	}
	if utf8.RuneCountInString(line) > columns {
		return ""
	}
	return line
}

// lines gives each argument a line of its own if the whole does not fit on one.
func (a annotation) lines(indent, before, after string) string {
	if line := a.within(pythonColumns - utf8.RuneCountInString(indent+before+after)); line != "" {
		return indent + before + line + after
	}
	if name, isOptional := strings.CutSuffix(a.name, " | None"); isOptional {
		return indent + before + name + "\n" + indent + "| None" + after
	}
	if a.arguments == nil {
		return indent + before + a.name + after
	}
	comma := ","
	if len(a.arguments) == 1 {
		comma = ""
	}
	inner := mapped(a.arguments, func(argument annotation) string { return argument.lines(indent+oneLevel, "", comma) })
	return indent + before + a.name + "[\n" + strings.Join(inner, "\n") + "\n" + indent + "]" + after
}

// statement puts a name that is too long for its line in parentheses, if it fits there.
func (a annotation) statement(indent, before string) string {
	fits := a.within(pythonColumns-len(indent+before)) != ""
	if a.arguments == nil && !fits && a.within(pythonColumns-len(indent+oneLevel)) != "" {
		return indent + before + "(\n" + indent + oneLevel + a.name + "\n" + indent + ")"
	}
	return a.lines(indent, before, "")
}
