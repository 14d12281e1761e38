package outline

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// declarer turns one JSON Schema into shapes.
type declarer struct {
	reader
	fieldsLeft int
	// open holds the records being built, so that a recursive schema leads back to them.
	open map[*jsondoc.Value]*Record
}

func declare(schema *jsondoc.Value, targets map[*jsondoc.Value]*jsondoc.Value) *Record {
	d := &declarer{reader: reader{targets, maxVisits}, fieldsLeft: maxFieldsPerKind, open: map[*jsondoc.Value]*Record{}}
	record := &Record{}
	d.fill(record, d.read(schema, 0), 0)
	return record
}

func (d *declarer) fill(record *Record, f facets, depth int) {
	record.Description, record.declared = f.description, true
	d.fieldsLeft -= len(f.properties)
	for i, property := range f.properties {
		if i >= MaxFields {
			record.Omitted = append(record.Omitted, property.Key)
			continue
		}
		inner := d.read(property.Value, 0)
		shape := d.shape(inner, depth+1)
		shape.Nullable = shape.Nullable || !slices.Contains(f.required, property.Key)
		record.Fields = append(record.Fields, &Field{Key: property.Key, Description: inner.description, Shape: shape})
	}
}

func (d *declarer) shape(f facets, depth int) *Shape {
	types := f.impliedTypes()
	shape := &Shape{Nullable: types&nullType != 0}
	types &^= nullType
	switch {
	case types == booleanType:
		shape.Class = Boolean
	case types == integerType && f.wide:
		shape.Class = BigInt
	case types == integerType:
		shape.Class = Int
	case types == numberType:
		shape.Class = Float
	case types == stringType && len(f.choices) > 0:
		shape.Class, shape.Choices = Enum, f.choices
	case types == stringType:
		shape.Class = String
	case depth > maxDepth:
	case types == arrayType && f.items != nil:
		shape.Class, shape.Item = List, d.shape(d.read(f.items, 0), depth+1)
	case types == objectType && d.open[f.origin] != nil:
		shape.Class, shape.Record = Object, d.open[f.origin]
	case types == objectType && len(f.properties) > 0 && len(f.properties) <= min(d.fieldsLeft, MaxFields):
		shape.Class, shape.Record = Object, &Record{}
		if f.origin != nil {
			d.open[f.origin] = shape.Record
			defer delete(d.open, f.origin)
		}
		d.fill(shape.Record, f, depth)
	}
	return shape
}

// admit widens a declared record until an object fits it. The compiler has
// validated the object, but a schema can say more than a GraphQL type can.
func (r *Record) admit(object *jsondoc.Value) {
	for _, field := range r.Fields {
		field.Shape.admit(object.Get(field.Key))
	}
}

func (s *Shape) admit(v *jsondoc.Value) {
	if v == nil || v.Is(jsondoc.Null) {
		s.Nullable = true
		return
	}
	switch {
	case !s.holds(v):
		*s = Shape{Class: JSON, Nullable: s.Nullable}
	case s.Class == Int:
		digits, _ := Integer(v)
		s.Class = integerClass(digits)
	case s.Class == Object:
		s.Record.admit(v)
	case s.Class == List:
		for _, item := range v.Items {
			s.Item.admit(item)
		}
	}
}

func (s *Shape) holds(v *jsondoc.Value) bool {
	switch s.Class {
	case Int, BigInt:
		_, whole := Integer(v)
		return whole
	case Float:
		return fitsFloat(v)
	case Enum:
		return v.Is(jsondoc.String) && hasChoice(s.Choices, v.Text)
	}
	return s.Class == classOf(v)
}

func hasChoice(choices []Choice, value string) bool {
	return slices.ContainsFunc(choices, func(c Choice) bool { return c.Value == value })
}
