package typegen

import (
	"cmp"
	"slices"
)

// intersect returns the shape of the values that have both shapes, or unknown once the allowance is spent.
func (r *reader) intersect(a, b *shape) *shape {
	switch {
	case r.allowance < 0 && a != unknown && b != unknown:
		return unknown
	case a == b || b == unknown:
		return a
	case a == unknown:
		return b
	case a == never || b == never:
		return never
	}
	r.allowance -= 16
	switch {
	case a.kind == referenceKind:
		return r.intersectReference(a, b)
	case b.kind == referenceKind:
		return r.intersectReference(b, a)
	case a.isRecord() && onlyRequires(b):
		return a
	case a.kind == unionKind:
		return r.intersectChoices(a, b)
	case b.kind == unionKind:
		return r.intersectChoices(b, a)
	}
	r.spendOn(a)
	r.spendOn(b)
	switch {
	case a.kind == objectKind && b.kind == objectKind:
		return r.intersectObjects(a, b)
	case a.kind == arrayKind && b.kind == arrayKind:
		return r.intersectArrays(a, b)
	case a.kind == b.kind:
		return intersectScalars(a, b)
	case b.implied || a.kind == integerKind && b.kind == numberKind:
		return a
	case a.implied || a.kind == numberKind && b.kind == integerKind:
		return b
	}
	return never
}

func (r *reader) intersectReference(reference, other *shape) *shape {
	target := r.shapeOf(reference.target)
	if target == unknown && reference.target.shape == nil {
		return unknown // it has fields that are not known yet
	}
	// A schema that holds itself would be opened for ever.
	reference.target.shape = nil
	both := r.intersect(target, other)
	reference.target.shape = target
	if both == target {
		return reference
	}
	r.spendOn(both)
	return both
}

func (r *reader) intersectChoices(union, other *shape) *shape {
	var choices []*shape
	for _, member := range union.members {
		if r.allowance < 0 {
			return unknown
		}
		choices = append(choices, r.intersect(member, other))
	}
	return unionOf(choices)
}

// onlyRequires says whether a union is one such as "either email or phone", which adds nothing to a record's type.
func onlyRequires(s *shape) bool {
	return s.kind == unionKind && !slices.ContainsFunc(s.members, func(m *shape) bool { return !m.isBareObject() })
}

func (s *shape) isBareObject() bool { return s.kind == objectKind && !s.listed && s.rest == nil }

// spendOn takes from the allowance what a copy of the shape adds to the output.
func (r *reader) spendOn(s *shape) {
	r.allowance -= 8
	if s == nil || r.allowance < 0 {
		return
	}
	for _, value := range s.values {
		r.allowance -= 4 + len(value)
	}
	for _, f := range s.fields {
		r.allowance -= len(f.name) + len(f.doc.text)
		r.spendOn(f.shape)
	}
	for _, inner := range slices.Concat(s.prefix, s.members) {
		r.spendOn(inner)
	}
	if s.rest != nil {
		r.spendOn(s.rest)
	}
}

func (r *reader) intersectObjects(a, b *shape) *shape {
	if b.isBareObject() && len(b.fields) == 0 {
		return a
	}
	fields := map[string]field{}
	for _, f := range slices.Concat(a.fields, b.fields) {
		if first, inBoth := fields[f.name]; inBoth {
			f.shape = r.intersect(first.shape, f.shape)
			f.required = f.required || first.required
			f.doc = cmp.Or(first.doc, f.doc)
		}
		fields[f.name] = f
	}
	return &shape{
		kind: objectKind, fields: sortedFields(fields), listed: a.listed || b.listed, rest: cmp.Or(a.rest, b.rest),
		implied: a.implied && b.implied,
	}
}

func (r *reader) intersectArrays(a, b *shape) *shape {
	item := func(s *shape, i int) *shape {
		if i < len(s.prefix) {
			return s.prefix[i]
		}
		return s.rest
	}
	both := &shape{kind: arrayKind, minItems: max(a.minItems, b.minItems), implied: a.implied && b.implied}
	for i := range max(len(a.prefix), len(b.prefix)) {
		both.prefix = append(both.prefix, r.intersect(item(a, i), item(b, i)))
		r.spendOn(both.prefix[i])
	}
	both.rest = r.intersect(a.rest, b.rest)
	return both
}

func intersectScalars(a, b *shape) *shape {
	switch {
	case b.values == nil && (a.values != nil || !b.isTime && !b.isHuge):
		return a
	case a.values == nil:
		return b
	}
	inB := map[string]bool{}
	for _, value := range b.values {
		inB[value] = true
	}
	values := slices.DeleteFunc(slices.Clone(a.values), func(value string) bool { return !inB[value] })
	if len(values) == 0 {
		return never
	}
	return &shape{kind: a.kind, values: values}
}
