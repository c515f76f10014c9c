package profile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// table is a TOML table being read. It is read key by key, not decoded into a struct, so that a key left out keeps
// the parent's value and each mistake is reported in the operator's terms.
type table struct {
	path     string
	values   map[string]any
	known    []string
	children []*table
	problems []error
}

// parseDocument returns the [profiles.*] tables by name.
func parseDocument(document []byte) (map[string]*table, error) {
	if bytes.HasPrefix(document, []byte{0xff, 0xfe}) || bytes.HasPrefix(document, []byte{0xfe, 0xff}) {
		return nil, errors.New("the config file is UTF-16; save it as UTF-8")
	}
	// Line ends must not reach receivers through a multi-line template.
	document = bytes.ReplaceAll(bytes.TrimPrefix(document, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	var top map[string]any
	if err := toml.Unmarshal(document, &top); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, column := syntax.Position()
			return nil, fmt.Errorf("the config file is not valid TOML at line %d, column %d: %w", line, column, err)
		}
		return nil, fmt.Errorf("the config file is not valid TOML: %w", err)
	}
	profiles, ok := top["profiles"].(map[string]any)
	if !ok && top["profiles"] != nil {
		return nil, errors.New("profiles: must be a table; start each profile with [profiles.NAME]")
	}
	tables := make(map[string]*table, len(profiles))
	for _, name := range slices.Sorted(maps.Keys(profiles)) {
		values, ok := profiles[name].(map[string]any)
		if !ok {
			return nil, fmt.Errorf("profiles.%s: must be a table; start each profile with [profiles.NAME]", name)
		}
		tables[name] = &table{path: "profiles." + name, values: values}
	}
	return tables, nil
}

// read stores the parsed value of key, and leaves into as it is if the key is absent or its value is bad.
func read[T any](t *table, key string, into *T, parse parser[T]) {
	t.known = append(t.known, key)
	value, present := t.values[key]
	if !present {
		return
	}
	parsed, err := parse(value)
	if err != nil {
		t.refuse(key, err)
		return
	}
	*into = parsed
}

// child returns the table under key, which is empty if there is none.
func (t *table) child(key string) *table {
	child := &table{path: t.path + "." + key}
	read(t, key, &child.values, typed[map[string]any](fmt.Sprintf("a table; write its keys under [%s]", child.path)))
	t.children = append(t.children, child)
	return child
}

func (t *table) has(key string) bool { return t.values[key] != nil }

func (t *table) keys() []string { return slices.Sorted(maps.Keys(t.values)) }

func (t *table) refuse(key string, cause error) {
	t.problems = append(t.problems, t.errorAt(key, cause))
}

func (t *table) errorAt(key string, cause error) error {
	return fmt.Errorf("%s.%s: %w", t.path, key, cause)
}

// err reports every bad value and every key that nothing has read, here and below.
func (t *table) err() error {
	problems := slices.Clone(t.problems)
	for _, key := range t.keys() {
		if !slices.Contains(t.known, key) {
			problems = append(problems, t.errorAt(key, fmt.Errorf("unknown key; use one of %s", strings.Join(t.known, ", "))))
		}
	}
	for _, child := range t.children {
		problems = append(problems, child.err())
	}
	return errors.Join(problems...)
}
