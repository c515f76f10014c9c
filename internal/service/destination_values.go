package service

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/ulak-webhooks/ulak/destination"
	"github.com/ulak-webhooks/ulak/internal/webhook"
)

const longestDestinationValue = 8192

// mergeValues applies a patch to a copy of the stored values of a group: config or credentials. It takes names and choices
// in any letter case, and refuses unknown ones.
func mergeValues(
	group string, fields []destination.Field, stored map[string]string, patch webhook.Change[map[string]*string],
) (map[string]string, error) {
	values := map[string]string{}
	if !patch.Null {
		maps.Copy(values, stored)
	}
	given := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(patch.Value)) {
		field, known := fieldNamed(fields, name)
		if patch.Value[name] == nil {
			delete(values, cmp.Or(field.Name, name))
			continue
		}
		if !known {
			return nil, unknownDestinationField(group, name, fields)
		}
		path := group + "." + field.Name
		if given[field.Name] {
			return nil, invalidValue(path, "%s is given twice, in different spellings; give it once", path)
		}
		given[field.Name] = true
		value, err := storedValue(path, field, *patch.Value[name])
		if err != nil {
			return nil, err
		}
		delete(values, field.Name)
		if value != "" {
			values[field.Name] = value
		}
	}
	return values, nil
}

func fieldNamed(fields []destination.Field, name string) (found destination.Field, known bool) {
	for _, field := range fields {
		if field.Name == name {
			return field, true
		}
		if strings.EqualFold(field.Name, strings.TrimSpace(name)) {
			found, known = field, true
		}
	}
	return found, known
}

func unknownDestinationField(group, name string, fields []destination.Field) error {
	var names []string
	for _, field := range fields {
		names = append(names, field.Name)
	}
	path := group + "." + name
	return webhook.Invalid("unknown_field", path, "there is no field %s; this kind's %s has %s",
		webhook.Quote(path), group, cmp.Or(strings.Join(names, ", "), "none"))
}

// storedValue never repeats the value in its error, since it may be a credential.
func storedValue(path string, field destination.Field, typed string) (string, error) {
	value := strings.ReplaceAll(strings.TrimSpace(typed), "\r\n", "\n")
	if err := webhook.CheckText(path, value, longestDestinationValue); err != nil {
		return "", err
	}
	if value == "" || len(field.Choices) == 0 {
		return value, nil
	}
	for _, choice := range field.Choices {
		if strings.EqualFold(choice, value) {
			return choice, nil
		}
	}
	return "", invalidValue(path, "%s must be one of %s", path, strings.Join(field.Choices, ", "))
}

// completeValues is mergeValues, but refuses a result that lacks a required field.
func completeValues(
	group string, fields []destination.Field, stored map[string]string, patch webhook.Change[map[string]*string],
) (map[string]string, error) {
	values, err := mergeValues(group, fields, stored, patch)
	if err != nil {
		return nil, err
	}
	for _, field := range fields {
		if path := group + "." + field.Name; field.Required && values[field.Name] == "" {
			return nil, invalidValue(path, "%s", strings.TrimSpace(path+" is missing. "+field.Help))
		}
	}
	return values, nil
}
