package postgres

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// storable replaces NUL and invalid UTF-8 in text arguments. PostgreSQL raises an error on them even in a look-up, where
// SQLite just finds nothing.
func storable(args []any) []any {
	const replacement = string(utf8.RuneError)
	for i, arg := range args {
		if text, isText := arg.(string); isText && (strings.Contains(text, "\x00") || !utf8.ValidString(text)) {
			args = slices.Clone(args)
			args[i] = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", replacement), replacement)
		}
	}
	return args
}
