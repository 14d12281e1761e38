package direct

import (
	"fmt"
	"strconv"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// writer writes an object, or one field of it.
type writer[T any] func(*output, *T)

// column plans one field. It returns nil if something below it has no table.
type column[T any] func(planner, graphql.CollectedField) writer[T]

// table has the fields of a type that can be planned.
type table[T any] map[string]column[T]

type planner struct {
	operation *graphql.OperationContext
	schema    *ast.Schema
}

// planObject plans the selection of a field whose type is an object or a list of them.
func planObject[T any](p planner, parent graphql.CollectedField, fields table[T]) writer[T] {
	definition := p.schema.Types[parent.Definition.Type.Name()]
	selected := graphql.CollectFields(p.operation, parent.Selections, append([]string{definition.Name}, definition.Interfaces...))
	keys, values := make([]string, len(selected)), make([]writer[T], len(selected))
	for i, field := range selected {
		plan := fields[field.Name]
		if field.Name == "__typename" {
			plan = text(func(*T) string { return definition.Name })
		}
		if plan == nil || len(field.Deferrables) > 0 {
			return nil
		}
		if values[i] = plan(p, field); values[i] == nil {
			return nil
		}
		// An alias is a name, which needs no escaping.
		if keys[i] = `,"` + field.Alias + `":`; i == 0 {
			keys[i] = keys[i][1:]
		}
	}
	return func(o *output, object *T) {
		o.raw("{")
		for i := 0; i < len(keys) && o.mayContinue(); i++ {
			o.raw(keys[i])
			values[i](o, object)
		}
		o.raw("}")
	}
}

func leaf[T any](write writer[T]) column[T] {
	return func(planner, graphql.CollectedField) writer[T] { return write }
}

func text[T any](get func(*T) string) column[T] {
	return leaf(func(o *output, object *T) { o.text(get(object)) })
}

func boolean[T any](get func(*T) bool) column[T] {
	return leaf(func(o *output, object *T) { o.bytes = strconv.AppendBool(o.bytes, get(object)) })
}

func integer[T any, N int | int64](get func(*T) N) column[T] {
	return leaf(func(o *output, object *T) { o.bytes = strconv.AppendInt(o.bytes, int64(get(object)), 10) })
}

func document[T any](get func(*T) *jsondoc.Value) column[T] {
	return leaf(func(o *output, object *T) { o.document(get(object)) })
}

func optionalText[T any](get func(*T) *string) column[T] {
	return leaf(orNull(get, func(o *output, value *string) { o.text(*value) }))
}

func optionalFloat[T any](get func(*T) *float64) column[T] {
	return leaf(orNull(get, func(o *output, value *float64) { o.bytes = fmt.Appendf(o.bytes, "%g", *value) }))
}

func orNull[T, V any](get func(*T) *V, write writer[V]) writer[T] {
	if write == nil {
		return nil
	}
	return func(o *output, object *T) {
		if value := get(object); value != nil {
			write(o, value)
		} else {
			o.raw("null")
		}
	}
}

func object[T, V any](get func(*T) *V, fields table[V]) column[T] {
	return func(p planner, field graphql.CollectedField) writer[T] {
		return orNull(get, planObject(p, field, fields))
	}
}

func list[T, V any](get func(*T) []*V, fields table[V]) column[T] {
	return func(p planner, field graphql.CollectedField) writer[T] {
		write := planObject(p, field, fields)
		if write == nil {
			return nil
		}
		return func(o *output, object *T) { writeEach(o, get(object), write) }
	}
}

func optionalInteger[T any](get func(*T) *int) column[T] {
	return leaf(orNull(get, func(o *output, n *int) { o.bytes = strconv.AppendInt(o.bytes, int64(*n), 10) }))
}

// optionalList writes a nil list as null.
func optionalList[T, V any](get func(*T) []*V, fields table[V]) column[T] {
	return func(p planner, field graphql.CollectedField) writer[T] {
		write := planObject(p, field, fields)
		if write == nil {
			return nil
		}
		return func(o *output, object *T) {
			if items := get(object); items != nil {
				writeEach(o, items, write)
			} else {
				o.raw("null")
			}
		}
	}
}

// fallible is for an object that may not be had. The generated code then writes the list, and the error.
func fallible[T, V any](get func(*T) (V, error), fields table[V]) column[T] {
	return func(p planner, field graphql.CollectedField) writer[T] {
		write := planObject(p, field, fields)
		if write == nil {
			return nil
		}
		return func(o *output, object *T) {
			if value, err := get(object); err != nil {
				o.failed = true
			} else {
				write(o, &value)
			}
		}
	}
}
