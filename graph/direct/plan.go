package direct

import (
	"fmt"
	"strconv"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/charges"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// writer writes an object, or one field of it.
type writer[T any] func(*output, *T)

// column writes one field.
type column[T any] struct {
	signature
	// plan returns nil if something below the field has no table.
	plan func(planner, graphql.CollectedField) writer[T]
}

// signature is what a column assumes about its field. A test compares it with the schema.
type signature struct {
	// scalar is the name of the type, or "" for an object. String stands for every type that is written as a JSON string.
	scalar         string
	list, nullable bool
	empty          bool
	arguments      []string
	fields         map[string]signature
}

// table has the fields of a type that can be planned.
type table[T any] map[string]column[T]

func (t table[T]) signatures() map[string]signature {
	all := map[string]signature{}
	for name, c := range t {
		all[name] = c.signature
	}
	return all
}

type planner struct {
	operation *graphql.OperationContext
	schema    *ast.Schema
}

// planObject plans the selection of a field whose type is an object or a list of them.
func planObject[T any](p planner, parent graphql.CollectedField, fields table[T]) writer[T] {
	definition := p.schema.Types[parent.Definition.Type.Name()]
	selected := graphql.CollectFields(p.operation, parent.Selections, append([]string{definition.Name}, definition.Interfaces...))
	keys, values := make([]string, len(selected)), make([]writer[T], len(selected))
	work := 0
	for i, field := range selected {
		charge, _ := charges.Of(definition.Name, field.Name)
		work += charge.Units
		c, found := fields[field.Name]
		if field.Name == "__typename" {
			c, found = text(func(*T) string { return definition.Name }), true
		}
		if !found || len(field.Deferrables) > 0 {
			return nil
		}
		values[i] = c.plan(p, field)
		if values[i] == nil {
			return nil
		}
		// An alias is a name, which needs no escaping.
		keys[i] = `,"` + field.Alias + `":`
		if i == 0 {
			keys[i] = keys[i][1:]
		}
	}
	_, isWorker := any((*T)(nil)).(charges.Worker)
	return func(o *output, object *T) {
		o.work += work
		if isWorker {
			o.work += charges.WorkOf(object)
		}
		o.raw("{")
		for i := 0; i < len(keys) && o.mayContinue(); i++ {
			o.raw(keys[i])
			values[i](o, object)
		}
		o.raw("}")
	}
}

func leaf[T any](scalar string, write writer[T]) column[T] {
	return column[T]{signature{scalar: scalar}, func(planner, graphql.CollectedField) writer[T] { return write }}
}

func text[T any](get func(*T) string) column[T] {
	return leaf("String", func(o *output, object *T) { o.text(get(object)) })
}

func boolean[T any](get func(*T) bool) column[T] {
	return leaf("Boolean", func(o *output, object *T) { o.bytes = strconv.AppendBool(o.bytes, get(object)) })
}

func integer[T any, N int | int64](get func(*T) N) column[T] {
	return leaf("Int", func(o *output, object *T) { o.bytes = strconv.AppendInt(o.bytes, int64(get(object)), 10) })
}

func document[T any](get func(*T) *jsondoc.Value) column[T] {
	return leaf("JSON", func(o *output, object *T) { o.document(get(object)) })
}

func optionalText[T any](get func(*T) *string) column[T] {
	return optional(get, leaf("String", func(o *output, value *string) { o.text(*value) }))
}

func optionalInteger[T any](get func(*T) *int) column[T] {
	return optional(get, leaf("Int", func(o *output, n *int) { o.bytes = strconv.AppendInt(o.bytes, int64(*n), 10) }))
}

func optionalFloat[T any](get func(*T) *float64) column[T] {
	return optional(get, leaf("Float", func(o *output, value *float64) { o.bytes = fmt.Appendf(o.bytes, "%g", *value) }))
}

// derive returns a column that writes with the help of the planned writer of inner.
func derive[T, V any](s signature, inner column[V], write func(*output, *T, writer[V])) column[T] {
	return column[T]{s, func(p planner, field graphql.CollectedField) writer[T] {
		writeInner := inner.plan(p, field)
		if writeInner == nil {
			return nil
		}
		return func(o *output, object *T) { write(o, object, writeInner) }
	}}
}

// optional writes nil as null.
func optional[T, V any](get func(*T) *V, inner column[V]) column[T] {
	s := inner.signature
	s.nullable = true
	return derive(s, inner, func(o *output, object *T, write writer[V]) {
		if value := get(object); value != nil {
			write(o, value)
		} else {
			o.raw("null")
		}
	})
}

func (t table[T]) column() column[T] {
	plan := func(p planner, field graphql.CollectedField) writer[T] { return planObject(p, field, t) }
	return column[T]{signature{fields: t.signatures()}, plan}
}

func object[T, V any](get func(*T) *V, fields table[V]) column[T] {
	return optional(get, fields.column())
}

func list[T, V any](get func(*T) []*V, fields table[V]) column[T] {
	s := signature{list: true, fields: fields.signatures()}
	return derive(s, fields.column(), func(o *output, object *T, write writer[V]) { writeEach(o, get(object), write) })
}

// optionalList writes a nil list as null.
func optionalList[T, V any](get func(*T) []*V, fields table[V]) column[T] {
	s := signature{list: true, nullable: true, fields: fields.signatures()}
	return derive(s, fields.column(), func(o *output, object *T, write writer[V]) {
		if items := get(object); items != nil {
			writeEach(o, items, write)
		} else {
			o.raw("null")
		}
	})
}

// emptyList is for a list that is known to be empty, whatever is selected in it.
func emptyList[T any]() column[T] {
	c := leaf("", func(o *output, _ *T) { o.raw("[]") })
	c.list, c.empty = true, true
	return c
}

// made is for an object that its getter makes. If that fails, the generated code writes the whole list, with the error.
func made[T, V any](get func(*T) (V, error), inner column[V]) column[T] {
	return column[T]{inner.signature, func(p planner, field graphql.CollectedField) writer[T] {
		write := inner.plan(p, field)
		if write == nil {
			return nil
		}
		// A plan writes one element at a time, so all can use this memory.
		value := new(V)
		return func(o *output, object *T) {
			var err error
			if *value, err = get(object); err != nil {
				o.failed = true
			} else {
				write(o, value)
			}
		}
	}}
}
