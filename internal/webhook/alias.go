package webhook

import "maps"

const (
	maxAliasLength   = 256
	maxMetadataBytes = 4096
)

// CheckAlias refuses what cannot be a caller's second name for a tenant, an endpoint or an event. Empty means none.
func CheckAlias(field, alias string) error {
	if alias != "" && (len(alias) > maxAliasLength || !madeOf(alias, "._:@|+-")) {
		return Invalid("invalid_id", field, "%s %s must be 1 to %d of A-Z, a-z, 0-9 and . _ : @ | + -", field, Quote(alias), maxAliasLength)
	}
	return nil
}

// AliasTaken reports an alias that is already the id or the alias of another thing of its kind.
func AliasTaken(noun, field, alias string) *Error {
	refusal := Errorf(KindConflict, "alias_taken", "another %s is already known as %s; use that one, or choose another %s", noun,
		Quote(alias), field)
	refusal.Field = field
	return refusal
}

// Metadata is a caller's own notes on a tenant or an endpoint. Ulak only keeps it.
type Metadata map[string]string

// Check refuses metadata that is too large.
func (m Metadata) Check() error {
	size := 0
	for name, value := range m {
		size += len(name) + len(value)
	}
	if size > maxMetadataBytes {
		return Invalid("limit_exceeded", "metadata", "the names and values of metadata can have at most %d bytes together; these have %d",
			maxMetadataBytes, size)
	}
	return nil
}

// MetadataEdits is a merge patch of metadata: a nil value removes its name.
type MetadataEdits = Change[map[string]*string]

// Edited returns the metadata after the edits, and leaves m as it is.
func (m Metadata) Edited(edits MetadataEdits) Metadata {
	if !edits.Given {
		return m
	}
	edited := Metadata{}
	if !edits.Null {
		maps.Copy(edited, m)
	}
	for name, value := range edits.Value {
		if value == nil {
			delete(edited, name)
		} else {
			edited[name] = *value
		}
	}
	return edited
}
