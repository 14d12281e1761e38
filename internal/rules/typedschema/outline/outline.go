// Package outline works out the shape that the definitions of a kind share,
// from a JSON Schema or from the definitions themselves. It guarantees that
// every definition fits the shape that it returns.
package outline

import (
	"math/big"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Beyond these bounds a value is served as JSON, so that no content makes a
// schema too large to introspect.
const (
	maxDepth         = 16
	maxNestedFields  = 200
	maxFieldsPerKind = 5000
	// MaxFields is how many keys of a definition itself get a field.
	MaxFields = 1000
)

// Class is the sort of value that a shape describes.
type Class uint8

// The classes. JSON admits anything.
const (
	JSON Class = iota
	Boolean
	Int
	BigInt
	Float
	String
	Enum
	List
	Object
)

// Shape describes the values at one path.
type Shape struct {
	Class Class
	// Nullable says that the value may be null or absent.
	Nullable bool
	// Item is set for a List, Record for an Object, and Choices for an Enum.
	Item    *Shape
	Record  *Record
	Choices []Choice
}

// Leaf returns what is inside a shape's lists, or the shape itself.
func (s *Shape) Leaf() *Shape {
	for s.Class == List {
		s = s.Item
	}
	return s
}

// Record lists the fields of an object. One from a recursive schema contains itself.
type Record struct {
	Description string
	Fields      []*Field
	// Omitted lists the keys beyond MaxFields.
	Omitted []string

	declared bool
}

// Field is one key of an object.
type Field struct {
	Key         string
	Description string
	Shape       *Shape
	// References are those that reach this field: its own value, or with
	// Gathers set, keys or values inside it that have no field of their own.
	References []*content.Reference
	Gathers    bool
}

// Choice is one value of an enum.
type Choice struct {
	Value       string
	Description string
}

// Of returns the shape of a kind's definitions.
func Of(snapshot *content.Snapshot, kind *content.Kind) *Record {
	definitions := snapshot.Definitions(kind.Name)
	record := declare(kind.Schema, refTargets.Of(snapshot))
	if len(record.Fields) > 0 {
		for _, definition := range definitions {
			record.admit(definition.Body)
		}
	} else {
		description := record.Description
		record = infer(kindSample.Of(snapshot, kind.Name))
		record.Description = description
	}
	for i := range kind.References {
		markReference(record, &kind.References[i])
	}
	return record
}

// classOf returns the narrowest class that holds a value other than null.
func classOf(v *jsondoc.Value) Class {
	switch v.Kind {
	case jsondoc.Bool:
		return Boolean
	case jsondoc.String:
		return String
	case jsondoc.Array:
		return List
	case jsondoc.Object:
		return Object
	}
	if !strings.ContainsAny(v.Text, ".eE") {
		return integerClass(v.Text)
	}
	if _, ok := v.Float(); ok {
		return Float
	}
	return JSON
}

func integerClass(digits string) Class {
	if _, err := strconv.ParseInt(digits, 10, 32); err == nil {
		return Int
	}
	return BigInt
}

// fitsFloat reports whether a Float holds a number without changing it.
func fitsFloat(v *jsondoc.Value) bool {
	const maxExact = 1 << 53
	class := classOf(v)
	if class != BigInt {
		return class == Int || class == Float
	}
	n, err := strconv.ParseInt(v.Text, 10, 64)
	return err == nil && -maxExact <= n && n <= maxExact
}

// Integer returns the digits of a whole number, however it is spelled: JSON
// Schema counts 2.0 and 1e3 as integers.
func Integer(v *jsondoc.Value) (digits string, ok bool) {
	switch class := classOf(v); {
	case v.Text == "-0" && class == Int:
		return "0", true
	case class == Int || class == BigInt:
		return v.Text, true
	case class != Float:
		return "", false
	}
	// A number below 1 may have an exponent that would take long to expand.
	if f, _ := v.Float(); -1 < f && f < 1 {
		mantissa, _, _ := strings.Cut(strings.ToLower(v.Text), "e")
		return "0", strings.Trim(mantissa, "-0.") == ""
	}
	exact, ok := new(big.Rat).SetString(v.Text)
	if !ok || !exact.IsInt() {
		return "", false
	}
	return exact.Num().String(), true
}
