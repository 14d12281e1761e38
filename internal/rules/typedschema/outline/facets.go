package outline

import (
	"cmp"
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// A schema that needs more than this to unfold is read as allowing anything.
const (
	maxVisits  = 200_000
	maxUnfolds = 32
	maxChoices = 1000
)

// typeSet is a set of JSON Schema types.
type typeSet uint8

const (
	nullType typeSet = 1 << iota
	booleanType
	integerType
	fractionType
	stringType
	arrayType
	objectType

	numberType = integerType | fractionType
	anyType    = objectType<<1 - 1
)

var typesByName = map[string]typeSet{
	"null": nullType, "boolean": booleanType, "integer": integerType, "number": numberType,
	"string": stringType, "array": arrayType, "object": objectType,
}

// facets is the part of a JSON Schema that a GraphQL type can express.
type facets struct {
	types       typeSet
	description string
	// choices is empty when any string is allowed.
	choices []Choice
	// wide says that integers may pass 32 bits.
	wide       bool
	items      *jsondoc.Value
	properties []jsondoc.Member
	required   []string
	// origin is the schema that the properties come from, which tells recursion.
	origin *jsondoc.Value
}

// impliedTypes reads a schema with "properties" or "items" but no "type" as its author meant it.
func (f facets) impliedTypes() typeSet {
	switch {
	case f.types == anyType && len(f.properties) > 0:
		return objectType
	case f.types == anyType && f.items != nil:
		return arrayType
	}
	return f.types
}

// reader unfolds the references and combinations of one schema.
type reader struct {
	// targets gives the schema that each "$ref" leads to.
	targets    map[*jsondoc.Value]*jsondoc.Value
	visitsLeft int
}

func (r *reader) read(schema *jsondoc.Value, unfolds int) facets {
	r.visitsLeft -= 1 + len(schema.Get("properties").Fields())
	if r.visitsLeft < 0 || unfolds > maxUnfolds || !schema.Is(jsondoc.Object) {
		return facets{types: anyType}
	}
	f := ownFacets(schema)
	if ref := schema.Get("$ref"); ref != nil {
		f = f.and(r.read(r.targets[ref], unfolds+1), schema)
	}
	for _, part := range schema.Get("allOf").Elements() {
		f = f.and(r.read(part, unfolds+1), schema)
	}
	for _, keyword := range []string{"anyOf", "oneOf"} {
		if branches := schema.Get(keyword).Elements(); len(branches) > 0 {
			f = f.and(r.readAlternatives(branches, unfolds+1, schema), schema)
		}
	}
	return f
}

func (r *reader) readAlternatives(branches []*jsondoc.Value, unfolds int, schema *jsondoc.Value) facets {
	either := r.read(branches[0], unfolds)
	for _, branch := range branches[1:] {
		either = either.or(r.read(branch, unfolds), schema)
	}
	return either
}

func ownFacets(schema *jsondoc.Value) facets {
	f := facets{
		types:       statedTypes(schema.Get("type")),
		description: cmp.Or(schema.Get("description").Str(), schema.Get("title").Str()),
		properties:  schema.Get("properties").Fields(),
		wide:        isWide(schema),
	}
	if len(f.properties) > 0 {
		f.origin = schema
	}
	if schema.Get("prefixItems") == nil {
		f.items = schema.Get("items")
	}
	for _, key := range schema.Get("required").Elements() {
		f.required = append(f.required, key.Str())
	}
	if constant := schema.Get("const"); constant != nil {
		f.allowOnly([]*jsondoc.Value{constant}, f.description)
	} else if values := schema.Get("enum").Elements(); len(values) > 0 {
		f.allowOnly(values, "")
	}
	return f
}

func statedTypes(stated *jsondoc.Value) typeSet {
	types := typesByName[stated.Str()]
	for _, name := range stated.Elements() {
		types |= typesByName[name.Str()]
	}
	return cmp.Or(types, anyType)
}

func isWide(schema *jsondoc.Value) bool {
	for _, keyword := range []string{"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"} {
		if bound, ok := schema.Get(keyword).Float(); ok && (bound < math.MinInt32 || bound > math.MaxInt32) {
			return true
		}
	}
	return schema.Get("format").Str() == "int64"
}

func (f *facets) allowOnly(values []*jsondoc.Value, description string) {
	typesByClass := map[Class]typeSet{
		Boolean: booleanType, Int: integerType, BigInt: integerType, Float: numberType, JSON: numberType,
		String: stringType, List: arrayType, Object: objectType,
	}
	var types typeSet
	for _, value := range values {
		if value.Is(jsondoc.Null) {
			types |= nullType
			continue
		}
		types |= typesByClass[classOf(value)]
		if value.Is(jsondoc.String) && len(values) <= maxChoices && !hasChoice(f.choices, value.Text) {
			f.choices = append(f.choices, Choice{value.Text, description})
		}
	}
	f.types &= types
}

// and returns what holds when both do.
func (f facets) and(other facets, schema *jsondoc.Value) facets {
	both := f.merge(other, "allOf", schema)
	both.types = f.types & other.types
	both.description = cmp.Or(f.description, other.description)
	both.required = slices.Concat(f.required, other.required)
	both.choices = f.choices
	if len(f.choices) == 0 {
		both.choices = other.choices
	}
	return both
}

// or returns what holds when either does.
func (f facets) or(other facets, schema *jsondoc.Value) facets {
	either := f.merge(other, "anyOf", schema)
	either.types = f.types | other.types
	switch {
	case other.types == nullType:
		either.description = f.description
	case f.types == nullType:
		either.description = other.description
	}
	for _, key := range slices.Concat(f.required, other.required) {
		if f.requires(key) && other.requires(key) && !slices.Contains(either.required, key) {
			either.required = append(either.required, key)
		}
	}
	if f.limitsStrings() && other.limitsStrings() && len(f.choices)+len(other.choices) <= maxChoices {
		added := slices.DeleteFunc(slices.Clone(other.choices), func(c Choice) bool { return hasChoice(f.choices, c.Value) })
		either.choices = slices.Concat(f.choices, added)
	}
	return either
}

func (f facets) requires(key string) bool {
	return f.types&objectType == 0 || slices.Contains(f.required, key)
}

func (f facets) limitsStrings() bool { return f.types&stringType == 0 || len(f.choices) > 0 }

// merge joins the items and properties of two schemas. Where both have one, it
// writes their combination as a schema, to be read when it is reached.
func (f facets) merge(other facets, keyword string, schema *jsondoc.Value) facets {
	combine := func(a, b *jsondoc.Value) *jsondoc.Value {
		if a == nil || b == nil {
			return cmp.Or(a, b)
		}
		return jsondoc.NewObject(jsondoc.Member{Key: keyword, Value: jsondoc.NewArray(a, b)})
	}
	merged := facets{wide: f.wide || other.wide, items: combine(f.items, other.items), origin: schema}
	if f.origin == nil || other.origin == nil {
		merged.origin = cmp.Or(f.origin, other.origin)
	}
	merged.properties = slices.Clone(f.properties)
	indexes := make(map[string]int, len(f.properties))
	for i, property := range f.properties {
		indexes[property.Key] = i
	}
	for _, property := range other.properties {
		if i, shared := indexes[property.Key]; shared {
			merged.properties[i].Value = combine(f.properties[i].Value, property.Value)
		} else {
			merged.properties = append(merged.properties, property)
		}
	}
	return merged
}
