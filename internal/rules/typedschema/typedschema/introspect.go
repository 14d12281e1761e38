package typedschema

import (
	"maps"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"
)

// introspection is the schema as cells, so that the executor answers
// "__schema" as it answers content. Nothing in it is deprecated.
type introspection struct {
	schema *ast.Schema
	root   cell
	types  map[string]cell
}

func introspect(schema *ast.Schema) *introspection {
	in := &introspection{schema: schema, types: map[string]cell{}}
	names := slices.Sorted(maps.Keys(schema.Types))
	// Types refer to each other, so each has its cells before any is filled.
	for _, name := range names {
		in.types[name] = in.object("__Type", nil)
	}
	for _, name := range names {
		copy(in.types[name].children, in.namedType(schema.Types[name]).children)
	}
	in.root = in.object("__Schema", map[string]cell{
		"types":     listCell(names, in.named),
		"queryType": in.named(schema.Query.Name),
		"directives": listCell(slices.Sorted(maps.Keys(schema.Directives)), func(name string) cell {
			return in.directive(schema.Directives[name])
		}),
	})
	return in
}

func (in *introspection) object(typeName string, values map[string]cell) cell {
	return listCell(in.schema.Types[typeName].Fields, func(f *ast.FieldDefinition) cell {
		if f.Name == "isDeprecated" {
			return booleanCell(false)
		}
		return values[f.Name]
	})
}

func (in *introspection) named(name string) cell { return in.types[name] }

func (in *introspection) namedType(definition *ast.Definition) cell {
	values := map[string]cell{
		"kind": textCell(string(definition.Kind)), "name": textCell(definition.Name), "description": optionalText(definition.Description),
	}
	switch definition.Kind {
	case ast.Object, ast.Interface:
		isMeta := func(f *ast.FieldDefinition) bool { return f.Name == "__schema" || f.Name == "__type" }
		values["fields"] = listCell(slices.DeleteFunc(slices.Clone(definition.Fields), isMeta), in.field)
		values["interfaces"] = listCell(definition.Interfaces, in.named)
	case ast.Enum:
		values["enumValues"] = listCell(definition.EnumValues, func(v *ast.EnumValueDefinition) cell {
			return in.object("__EnumValue", map[string]cell{"name": textCell(v.Name), "description": optionalText(v.Description)})
		})
	case ast.InputObject:
		values["isOneOf"] = booleanCell(false)
		values["inputFields"] = listCell(definition.Fields, func(f *ast.FieldDefinition) cell {
			return in.input(&ast.ArgumentDefinition{Name: f.Name, Description: f.Description, Type: f.Type, DefaultValue: f.DefaultValue})
		})
	}
	if definition.Kind == ast.Interface {
		values["possibleTypes"] = listCell(objectTypes(in.schema, definition), func(d *ast.Definition) cell { return in.named(d.Name) })
	}
	return in.object("__Type", values)
}

// objectTypes lists what a value of some type can be. gqlparser also counts interfaces.
func objectTypes(schema *ast.Schema, of *ast.Definition) []*ast.Definition {
	return slices.DeleteFunc(slices.Clone(schema.GetPossibleTypes(of)), func(d *ast.Definition) bool { return d.Kind != ast.Object })
}

func (in *introspection) typeRef(t *ast.Type) cell {
	wrap := func(kind string, inner cell) cell {
		return in.object("__Type", map[string]cell{"kind": textCell(kind), "ofType": inner})
	}
	ref := in.named(t.NamedType)
	if t.Elem != nil {
		ref = wrap("LIST", in.typeRef(t.Elem))
	}
	if t.NonNull {
		ref = wrap("NON_NULL", ref)
	}
	return ref
}

func (in *introspection) field(f *ast.FieldDefinition) cell {
	return in.object("__Field", map[string]cell{
		"name": textCell(f.Name), "description": optionalText(f.Description), "args": listCell(f.Arguments, in.input), "type": in.typeRef(f.Type),
	})
}

func (in *introspection) input(a *ast.ArgumentDefinition) cell {
	values := map[string]cell{"name": textCell(a.Name), "description": optionalText(a.Description), "type": in.typeRef(a.Type)}
	if a.DefaultValue != nil {
		values["defaultValue"] = textCell(a.DefaultValue.String())
	}
	return in.object("__InputValue", values)
}

func (in *introspection) directive(d *ast.DirectiveDefinition) cell {
	return in.object("__Directive", map[string]cell{
		"name": textCell(d.Name), "description": optionalText(d.Description), "isRepeatable": booleanCell(d.IsRepeatable),
		"locations": listCell(d.Locations, func(l ast.DirectiveLocation) cell { return textCell(string(l)) }),
		"args":      listCell(d.Arguments, in.input),
	})
}

func listCell[T any](items []T, convert func(T) cell) cell {
	cells := make([]cell, len(items))
	for i, item := range items {
		cells[i] = convert(item)
	}
	return compositeCell(cells)
}

func booleanCell(b bool) cell { return tokenCell(strconv.FormatBool(b)) }

func optionalText(text string) cell {
	if text == "" {
		return cell{}
	}
	return textCell(text)
}
