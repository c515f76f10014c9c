package typegen

import (
	"cmp"
	"encoding/json"
	"maps"
	"math"
	"math/big"
	"net/url"
	"path"
	"slices"
	"strconv"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

// reader turns the schemas of one document into shapes.
type reader struct {
	// trustsFormats is for Ulak's own document. In a catalog, a format need not hold.
	trustsFormats bool

	definitions map[*jsonschema.Schema]*definition
	references  map[*definition]*shape
	unread      map[*definition]*jsonschema.Schema
	order       []*definition

	// allowance is how much may still be copied to combine schemas, in about bytes of output. Combinations can multiply.
	allowance int
}

func newReader(documentSize int) *reader {
	return &reader{
		definitions: map[*jsonschema.Schema]*definition{}, references: map[*definition]*shape{},
		unread: map[*definition]*jsonschema.Schema{}, allowance: 32 * documentSize,
	}
}

// definitionOf leaves the schema unread until its shape is needed, so that schemas can refer to each other.
func (r *reader) definitionOf(schema *jsonschema.Schema) *definition {
	d := r.definitions[schema]
	if d == nil {
		hint, _ := url.PathUnescape(path.Base(schema.Location)) // the compiler escaped it
		d = &definition{hint: hint, doc: docOf(schema)}
		r.definitions[schema] = d
		r.references[d] = &shape{kind: referenceKind, target: d}
		r.unread[d] = schema
		r.order = append(r.order, d)
	}
	return d
}

// shapeOf is unknown for a definition that is being read.
func (r *reader) shapeOf(d *definition) *shape {
	if schema := r.unread[d]; schema != nil {
		delete(r.unread, d)
		d.shape = r.read(schema)
	}
	return cmp.Or(d.shape, unknown)
}

// finish reads what is left. A definition that is itself, with no object or array between, becomes unknown.
func (r *reader) finish() {
	for i := 0; i < len(r.order); i++ { //nolint:intrange // reading adds to the list
		r.shapeOf(r.order[i])
	}
	isOpen := map[*definition]bool{}
	var visit func(*definition)
	visit = func(d *definition) {
		if _, visited := isOpen[d]; visited {
			return
		}
		isOpen[d] = true
		for _, choice := range d.shape.choices() {
			if isOpen[choice.target] {
				d.shape = unknown
			} else if choice.target != nil {
				visit(choice.target)
			}
		}
		isOpen[d] = false
	}
	for _, d := range r.order {
		visit(d)
	}
}

func docOf(s *jsonschema.Schema) doc { return doc{s.Description, s.Deprecated} }

func (r *reader) read(s *jsonschema.Schema) *shape {
	switch {
	case s == nil:
		return unknown
	case s.Bool != nil && !*s.Bool:
		return never
	case s.Ref != nil && s.DraftVersion < 2019: // those drafts ignore what stands beside a $ref
		return r.references[r.definitionOf(s.Ref)]
	}
	result := r.readTypes(s)
	if s.Const != nil {
		result = r.intersect(result, constant(*s.Const))
	}
	if s.Enum != nil {
		result = r.intersect(result, unionOf(mapped(s.Enum.Values, constant)))
	}
	if s.Ref != nil {
		result = r.intersect(result, r.references[r.definitionOf(s.Ref)])
	}
	for _, part := range s.AllOf {
		result = r.intersect(result, r.read(part))
	}
	for _, choices := range [][]*jsonschema.Schema{s.OneOf, s.AnyOf} {
		if len(choices) > 0 {
			result = r.intersect(result, unionOf(mapped(choices, r.read)))
		}
	}
	return result
}

func (r *reader) readTypes(s *jsonschema.Schema) *shape {
	if s.Types == nil {
		return r.readImplied(s)
	}
	return unionOf(mapped(s.Types.ToStrings(), func(name string) *shape {
		switch name {
		case "null":
			return &shape{kind: nullKind}
		case "boolean":
			return &shape{kind: booleanKind}
		case "integer":
			return &shape{kind: integerKind, isHuge: slices.ContainsFunc(
				[]*big.Rat{s.Minimum, s.Maximum, s.ExclusiveMinimum, s.ExclusiveMaximum}, isBeyond64Bits)}
		case "number":
			return &shape{kind: numberKind}
		case "string":
			return &shape{kind: stringKind, isTime: r.trustsFormats && s.Format != nil && s.Format.Name == "date-time"}
		case "array":
			return r.readArray(s)
		}
		return r.readObject(s)
	}))
}

func (r *reader) readImplied(s *jsonschema.Schema) *shape {
	var implied *shape
	switch {
	case len(s.Properties) > 0 || len(s.Required) > 0 || s.AdditionalProperties != nil || len(conditionalProperties(s)) > 0:
		implied = r.readObject(s)
	case s.Items != nil || s.Items2020 != nil || len(s.PrefixItems) > 0:
		implied = r.readArray(s)
	default:
		return unknown
	}
	implied.implied = true
	return implied
}

func isBeyond64Bits(bound *big.Rat) bool {
	return bound != nil && (bound.Cmp(big.NewRat(math.MaxInt64, 1)) > 0 || bound.Cmp(big.NewRat(math.MinInt64, 1)) < 0)
}

func (r *reader) readArray(s *jsonschema.Schema) *shape {
	prefix, rest := s.PrefixItems, any(s.Items2020)
	switch items := s.Items.(type) {
	case []*jsonschema.Schema:
		prefix, rest = items, s.AdditionalItems
	case *jsonschema.Schema:
		rest = items
	}
	array := &shape{kind: arrayKind, prefix: mapped(prefix, r.read), rest: r.readAdditional(rest)}
	if s.MinItems != nil {
		array.minItems = *s.MinItems
	}
	if len(prefix) > 0 && s.MaxItems != nil && *s.MaxItems <= len(prefix) {
		array.rest = never
	}
	return array
}

// readAdditional takes nil, a bool or a schema.
func (r *reader) readAdditional(additional any) *shape {
	if allowed, isBool := additional.(bool); isBool && !allowed {
		return never
	}
	schema, _ := additional.(*jsonschema.Schema)
	return r.read(schema)
}

func (r *reader) readObject(s *jsonschema.Schema) *shape {
	fields := map[string]field{}
	for _, name := range slices.Concat(s.Required, conditionalProperties(s)) {
		fields[name] = field{name: name, shape: unknown}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		fields[name] = field{name: name, shape: r.read(s.Properties[name]), doc: docOf(s.Properties[name])}
	}
	for _, name := range s.Required {
		required := fields[name]
		required.required = true
		fields[name] = required
	}
	object := &shape{kind: objectKind, fields: sortedFields(fields), listed: len(s.Properties) > 0}
	rest := r.readAdditional(s.AdditionalProperties)
	switch {
	case len(s.PatternProperties) > 0:
		byPlace := func(a, b *jsonschema.Schema) int { return cmp.Compare(a.Location, b.Location) }
		object.rest = unionOf(append(mapped(slices.SortedFunc(maps.Values(s.PatternProperties), byPlace), r.read), rest))
	case rest == never:
		object.listed = true
	case rest != unknown:
		object.rest = rest
	}
	return object
}

// conditionalProperties names what an object may hold depending on its other properties.
func conditionalProperties(s *jsonschema.Schema) (names []string) {
	branches := slices.AppendSeq([]*jsonschema.Schema{s.Then, s.Else}, maps.Values(s.DependentSchemas))
	for _, branch := range branches {
		if branch != nil {
			names = slices.AppendSeq(append(names, branch.Required...), maps.Keys(branch.Properties))
		}
	}
	return names
}

func sortedFields(fields map[string]field) []field {
	return slices.SortedFunc(maps.Values(fields), func(a, b field) int { return cmp.Compare(a.name, b.name) })
}

// largestExact is the largest integer that TypeScript holds exactly.
const largestExact = 1<<53 - 1

func constant(value any) *shape {
	switch value := value.(type) {
	case nil:
		return &shape{kind: nullKind}
	case bool:
		return &shape{kind: booleanKind, values: []string{strconv.FormatBool(value)}}
	case string:
		return &shape{kind: stringKind, values: []string{value}}
	case json.Number:
		whole, err := value.Int64()
		if err != nil {
			return &shape{kind: numberKind}
		}
		if whole < -largestExact || whole > largestExact {
			return &shape{kind: integerKind}
		}
		return &shape{kind: integerKind, values: []string{strconv.FormatInt(whole, 10)}}
	case []any:
		return &shape{kind: arrayKind, rest: unknown}
	}
	return &shape{kind: objectKind, rest: unknown}
}

func mapped[From, To any](list []From, convert func(From) To) []To {
	result := make([]To, len(list))
	for i, item := range list {
		result[i] = convert(item)
	}
	return result
}
