package typedschema

import (
	"fmt"
	"slices"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/typedschema/naming"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
)

// inner returns the object type that filters and orders reach through a value, or nil.
func (t *valueType) inner() *objectType {
	if t.link != nil && len(t.link.targets) == 1 {
		return t.link.targets[0].object
	}
	return t.object
}

func (t *valueType) isRanged() bool {
	return slices.Contains([]outline.Class{outline.Int, outline.BigInt, outline.Float, outline.String}, t.class)
}

func (t *valueType) isSortKey() bool {
	return t.isRanged() || t.class == outline.Boolean || t.class == outline.Enum
}

// sortable reports whether an order can reach a single value through t.
func (t *valueType) sortable(seen map[*objectType]bool) bool {
	object := t.inner()
	if object == nil || seen[object] {
		return t.isSortKey()
	}
	seen[object] = true
	return slices.ContainsFunc(object.fields, func(f *field) bool { return f.typ.sortable(seen) })
}

func isNullField() *ast.FieldDefinition {
	return newField("isNull", optional("Boolean"), "True matches a value that is null or absent, and false any other.")
}

func (d *describer) objectFilter(object *objectType) string {
	name := naming.Helper(object.name, roleFilter)
	description := fmt.Sprintf("Conditions on a `%s`, all of which must hold. On a list, one item must meet them all.", object.name)
	return d.define(ast.InputObject, name, description, func(input *ast.Definition) {
		input.Fields = ast.FieldList{
			newField("and", listOf(name), "Every one of these must hold."),
			newField("or", listOf(name), "At least one of these must hold."),
			newField("not", optional(name), "This must not hold."),
			isNullField(),
		}
		for _, f := range object.fields {
			input.Fields = append(input.Fields,
				newField(naming.FilterField(f.name), optional(d.filter(f.typ)), fmt.Sprintf("Conditions on `%s`.", f.name)))
		}
		if t := object.table; t != nil && len(t.referrers) > 0 {
			input.Fields = append(input.Fields,
				newField(referencedBy, optional(d.referrersFilter(t)), "Conditions on the definitions that refer to this one."))
		}
	})
}

func (d *describer) referrersFilter(t *table) string {
	description := fmt.Sprintf("Conditions on what refers to a `%s`, all of which must hold.", t.names.Type)
	return d.define(ast.InputObject, naming.Helper(t.names.Type, roleReferencedBy), description, func(input *ast.Definition) {
		for _, from := range t.referrers {
			input.Fields = append(input.Fields, newField(from.names.Many, optional(d.objectFilter(from.object)),
				fmt.Sprintf("One of the kind %s meets all of these. `isNull` asks whether there is none.", quote(from.kind.Name))))
		}
	})
}

func (d *describer) filter(t *valueType) string {
	switch leaf := t.leaf(); {
	case leaf.inner() != nil:
		return d.objectFilter(leaf.inner())
	case !leaf.isSortKey():
		return d.define(ast.InputObject, naming.Helper("JSON", roleFilter),
			"Conditions on a value that has no single type.", func(input *ast.Definition) {
				input.Fields = ast.FieldList{isNullField()}
			})
	case t.item != nil:
		return d.listFilter(leaf)
	}
	return d.scalarFilter(t)
}

func (d *describer) scalarFilter(t *valueType) string {
	name := d.leafType(t)
	description := fmt.Sprintf("Conditions on a `%s`, all of which must hold. Null meets only `isNull`.", name)
	return d.define(ast.InputObject, naming.Helper(name, roleFilter), description, func(input *ast.Definition) {
		input.Fields = comparisonFields(t, name, "The value")
		if t.class == outline.String {
			input.Fields = append(input.Fields, newField("contains", optional(name), "The text has this in it, ignoring case and accents."))
		}
		input.Fields = append(input.Fields, isNullField())
	})
}

func (d *describer) listFilter(item *valueType) string {
	name := d.leafType(item)
	description := fmt.Sprintf("Conditions on a list of `%s`, all of which must hold. Each may be met by another item.", name)
	return d.define(ast.InputObject, naming.Helper(name, roleList), description, func(input *ast.Definition) {
		input.Fields = append(comparisonFields(item, name, "An item"),
			newField("contains", optional(name), "The list has exactly this item."),
			newField("some", optional(d.scalarFilter(item)), "One item meets all of these."),
			isNullField())
	})
}

func comparisonFields(t *valueType, name, subject string) ast.FieldList {
	fields := ast.FieldList{
		newField("eq", optional(name), subject+" is exactly this."),
		newField("in", listOf(name), subject+" is one of these."),
	}
	if t.isRanged() {
		fields = append(fields,
			newField("gt", optional(name), subject+" comes after this."),
			newField("gte", optional(name), subject+" is this, or comes after it."),
			newField("lt", optional(name), subject+" comes before this."),
			newField("lte", optional(name), subject+" is this, or comes before it."))
	}
	return fields
}

func (d *describer) order(object *objectType) string {
	description := fmt.Sprintf("One field of `%s` to order by. Give exactly one.", object.name)
	return d.define(ast.InputObject, naming.Helper(object.name, roleOrder), description, func(input *ast.Definition) {
		for _, f := range object.fields {
			switch {
			case f.typ.isSortKey():
				input.Fields = append(input.Fields, newField(f.name, optional("_SortDirection"), fmt.Sprintf("Orders by `%s`.", f.name)))
			case f.typ.sortable(map[*objectType]bool{}):
				input.Fields = append(input.Fields,
					newField(f.name, optional(d.order(f.typ.inner())), fmt.Sprintf("Orders by a field of `%s`.", f.name)))
			}
		}
		if object.table != nil {
			input.Fields = append(input.Fields,
				newField(keyAsNumber, optional("_SortDirection"), "Orders by the key, read as a number. Other keys come last."),
				newField(relevance, optional("_SortDirection"),
					"Orders by how well the definition matches `search`; `DESC` puts the best first. Not through a reference."))
		}
	})
}
