package outline

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// sample sums up the values seen at one path.
type sample struct {
	// seen counts every value, and filled those that are not null.
	seen, filled int
	class        Class
	// overflowsFloat is set once a number would not survive as a Float.
	overflowsFloat bool
	items          *sample
	members        map[string]*sample
	// byKind counts the values of each JSON type.
	byKind [jsondoc.Object + 1]int
	// standIns counts the texts that standInPattern matches, up to the first that it does not.
	standIns int
}

// kindSample sums up all the definitions of a kind.
var kindSample = content.Summarize(func(definitions []*content.Definition) *sample {
	root := &sample{}
	for _, definition := range definitions {
		root.add(definition.Body, 0)
	}
	return root
}, HaveSameTypes)

func infer(root *sample) *Record {
	fieldsLeft := maxFieldsPerKind
	return root.record(&fieldsLeft)
}

func (s *sample) add(v *jsondoc.Value, depth int) {
	s.seen++
	if v.Is(jsondoc.Null) {
		return
	}
	s.filled++
	if v.Is(jsondoc.String) && s.standIns == s.byKind[jsondoc.String] && standInPattern.MatchString(v.Text) {
		s.standIns++
	}
	s.byKind[v.Kind]++
	s.widen(v)
	switch {
	case s.class != List && s.class != Object:
	case depth > maxDepth || depth > 0 && len(s.members) > maxNestedFields:
		s.class, s.items, s.members = JSON, nil, nil
	case s.class == List:
		s.addItems(v.Items, depth+1)
	default:
		s.addMembers(v.Members, depth+1)
	}
}

func (s *sample) widen(v *jsondoc.Value) {
	class := classOf(v)
	isNumber := func(c Class) bool { return c == Int || c == BigInt || c == Float }
	s.overflowsFloat = s.overflowsFloat || class == BigInt && !fitsFloat(v)
	switch {
	case s.filled == 1 || s.class == class:
		s.class = class
	case isNumber(s.class) && isNumber(class):
		s.class = max(s.class, class)
	default:
		s.class = JSON
	}
	if s.class == Float && s.overflowsFloat {
		s.class = JSON
	}
}

func (s *sample) addItems(items []*jsondoc.Value, depth int) {
	if s.items == nil {
		s.items = &sample{}
	}
	for _, item := range items {
		s.items.add(item, depth)
	}
}

func (s *sample) addMembers(members []jsondoc.Member, depth int) {
	if s.members == nil {
		s.members = map[string]*sample{}
	}
	for _, member := range members {
		if s.members[member.Key] == nil {
			s.members[member.Key] = &sample{}
		}
		s.members[member.Key].add(member.Value, depth)
	}
}

// shape describes a sample of a path that could have had a value so many times.
func (s *sample) shape(times int, fieldsLeft *int) *Shape {
	shape := &Shape{Class: s.class, Nullable: s.filled < times || s.filled == 0}
	switch {
	case s.class == List && s.items.filled > 0:
		shape.Item = s.items.shape(s.items.seen, fieldsLeft)
	case s.class == Object && !s.isMap() && len(s.members) <= *fieldsLeft:
		shape.Record = s.record(fieldsLeft)
	case s.class == List || s.class == Object:
		shape.Class = JSON
	}
	return shape
}

func (s *sample) record(fieldsLeft *int) *Record {
	keys := slices.Sorted(maps.Keys(s.members))
	kept := min(len(keys), MaxFields)
	record := &Record{Omitted: keys[kept:]}
	*fieldsLeft -= kept
	for _, key := range keys[:kept] {
		record.Fields = append(record.Fields, &Field{Key: key, Shape: s.members[key].shape(s.filled, fieldsLeft)})
	}
	return record
}

// isMap reports whether the keys of an object are data rather than names: most
// of them do not look like names, or there are many, each rare, with like values.
func (s *sample) isMap() bool {
	const manyKeys, rareShare = 12, 4
	unnamed, uses, classes := 0, 0, map[Class]bool{}
	for key, member := range s.members {
		if key == "" || unicode.IsDigit(rune(key[0])) || strings.ContainsAny(key, " ./:") {
			unnamed++
		}
		uses += member.seen
		classes[member.class] = true
	}
	keys := len(s.members)
	sparse := keys >= manyKeys && len(classes) == 1 && uses*rareShare <= keys*s.filled
	return keys == 0 || keys > maxNestedFields || unnamed*2 > keys || sparse
}
