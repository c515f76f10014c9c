package typegen

import "slices"

type kind int

const (
	unknownKind kind = iota
	neverKind
	nullKind
	booleanKind
	integerKind
	numberKind
	stringKind
	arrayKind
	objectKind
	unionKind
	referenceKind
)

// shape is what types can say of a schema. It takes in every value that the schema does, and often more.
// It does not change once it is made, so shapes share parts.
type shape struct {
	kind kind

	values []string // a scalar's only values, or nil for any; integers and booleans are as JSON writes them
	isTime bool     // a string in RFC 3339
	isHuge bool     // an integer that may not fit 64 bits

	prefix   []*shape // an array's first items
	minItems int
	// rest is an array's further items, or what an object holds beside its fields. For an object, nil is no word on that.
	rest *shape

	fields []field // by name
	listed bool    // the schema lists the object's properties

	// implied marks an object or array whose schema has that kind's keywords but no type. It stands for the kind unless
	// another part of the schema names one.
	implied bool

	members []*shape // a union's, none of which is a union
	target  *definition
}

type field struct {
	name     string
	shape    *shape
	required bool
	doc      doc
}

type doc struct {
	text       string
	deprecated bool
}

// definition is a shape that is declared under a name.
type definition struct {
	name  string
	hint  string // what the schema calls it
	event string // the event type whose data it is, if any
	doc   doc
	shape *shape
}

var (
	unknown = &shape{kind: unknownKind}
	never   = &shape{kind: neverKind}
)

// isRecord says whether an object is its fields and nothing more.
func (s *shape) isRecord() bool { return s.kind == objectKind && s.listed && s.rest == nil }

// element is the shape of any item of an array, or any value of an object that is no record.
func (s *shape) element() *shape {
	if s.kind == arrayKind {
		return unionOf(append(slices.Clone(s.prefix), s.rest))
	}
	if s.rest == nil || len(s.fields) > 0 {
		return unknown
	}
	return s.rest
}

func (s *shape) choices() []*shape {
	if s.kind == unionKind {
		return s.members
	}
	return []*shape{s}
}

// unionOf joins scalars of one kind, so that a choice of constants is an enum. Null comes last.
func unionOf(shapes []*shape) *shape {
	var members []*shape
	scalars, seen := map[kind]*shape{}, map[*shape]bool{}
	for _, s := range shapes {
		for _, member := range s.choices() {
			joined := scalars[member.kind]
			switch {
			case member.kind == unknownKind:
				return unknown
			case member.kind == neverKind || seen[member]:
			case member.kind > stringKind:
				members = append(members, member)
			case joined == nil:
				joined = new(*member)
				joined.values = slices.Clone(member.values)
				scalars[member.kind] = joined
				if member.kind != nullKind {
					members = append(members, joined)
				}
			default:
				joined.widen(member)
			}
			seen[member] = true
		}
	}
	for _, joined := range scalars {
		joined.values = distinct(joined.values)
	}
	if null := scalars[nullKind]; null != nil {
		members = append(members, null)
	}
	switch len(members) {
	case 0:
		return never
	case 1:
		return members[0]
	}
	return &shape{kind: unionKind, members: members}
}

func (s *shape) widen(other *shape) {
	s.isTime = s.isTime && other.isTime
	s.isHuge = s.isHuge || other.isHuge
	if s.values == nil || other.values == nil {
		s.values = nil
		return
	}
	s.values = append(s.values, other.values...)
}

func distinct(values []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(values, func(value string) bool {
		repeated := seen[value]
		seen[value] = true
		return repeated
	})
}
