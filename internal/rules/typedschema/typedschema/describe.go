package typedschema

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/lorekeep/lorekeep/internal/rules/typedschema/naming"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
)

// DefaultPageSize is how many definitions a connection gives without "first".
const DefaultPageSize = 100

// The names that filters and orders have besides those of the content's fields.
const (
	referencedBy = "_referencedBy"
	keyAsNumber  = "_keyAsNumber"
	relevance    = "_relevance"
)

// The roles of helper types. None ends in another, so helper names cannot clash.
const (
	roleConnection = "Connection"
	roleEdge       = "Edge"
	roleFilter     = "Filter"
	roleList       = "List"
	roleOrder      = "Order"
	roleReferrers  = "Referrers"
	// roleReferencedBy is the filter on the referrers.
	roleReferencedBy = "ReferencedBy"
)

var (
	roles = []string{roleConnection, roleEdge, roleFilter, roleList, roleOrder, roleReferrers, roleReferencedBy}

	scalarNames = map[outline.Class]string{
		outline.JSON: "JSON", outline.Boolean: "Boolean", outline.Int: "Int",
		outline.BigInt: "BigInt", outline.Float: "Float", outline.String: "String",
	}

	//go:embed base.graphqls
	baseSDL string

	// generated is the position of everything that has no source text.
	generated = &ast.Position{Src: &ast.Source{Name: "content"}}
)

// describer writes a tableSet as GraphQL types, and binds each field to its answer.
type describer struct {
	document *ast.SchemaDocument
	types    map[string]*ast.Definition
	bindings map[coordinate]binding
}

func describe(c *tableSet) (*ast.Schema, map[coordinate]binding, error) {
	document, err := parser.ParseSchemas(validator.Prelude, &ast.Source{Name: "base.graphqls", Input: baseSDL})
	if err != nil {
		return nil, nil, err
	}
	// The prelude's @defer would be left out of the printed schema, so base.graphqls has its own.
	document.Directives = slices.DeleteFunc(document.Directives, func(d *ast.DirectiveDefinition) bool {
		return d.Name == "defer" && d.Position.Src.BuiltIn
	})
	d := &describer{document: document, types: map[string]*ast.Definition{}, bindings: baseBindings()}
	for _, definition := range document.Definitions {
		d.types[definition.Name] = definition
		if strings.HasPrefix(definition.Name, "__") {
			for slot, f := range definition.Fields {
				d.bindings[coordinate{definition.Name, f.Name}] = binding{action: readCell, slot: slot}
			}
		}
	}
	for _, t := range c.tables {
		d.table(t)
	}
	schema, err := validator.ValidateSchemaDocument(document)
	return schema, d.bindings, err
}

// define adds a type once, and returns its name. The type exists before fill
// runs, so types may refer to each other.
func (d *describer) define(kind ast.DefinitionKind, name, description string, fill func(*ast.Definition)) string {
	if d.types[name] == nil {
		definition := &ast.Definition{Kind: kind, Name: name, Description: printable(description), Position: generated}
		d.types[name], d.document.Definitions = definition, append(d.document.Definitions, definition)
		fill(definition)
	}
	return name
}

func (d *describer) bind(owner *ast.Definition, f *ast.FieldDefinition, answer binding) {
	owner.Fields = append(owner.Fields, f)
	d.bindings[coordinate{owner.Name, f.Name}] = answer
}

func (d *describer) table(t *table) {
	d.define(ast.Object, t.names.Type, t.object.description, func(object *ast.Definition) {
		object.Interfaces = []string{"Node", "Definition"}
		shared := d.types["Definition"].Fields
		d.bind(object, shared.ForName("id"), binding{action: readID})
		d.fields(object, t.object)
		d.bind(object, shared.ForName("_json"), binding{action: readJSON})
		if len(t.referrers) > 0 {
			d.bind(object, newField(referencedBy, required(d.referrers(t)), "The definitions that refer to this one, by kind."),
				binding{action: readSame})
		}
	})
	localeArgument := newArgument("locale", optional("Locale"),
		"The language of every text below. By default that of `Accept-Language`, else the source language.")

	one := newField(t.names.One, optional(t.names.Type),
		fmt.Sprintf("One definition of the kind %s. Null if there is none with that key.", quote(t.kind.Name)))
	one.Arguments = ast.ArgumentDefinitionList{
		newArgument("key", required("String"), "The definition's key, exactly as written."), localeArgument,
	}
	d.bind(d.types["Query"], one, binding{action: findByKey, table: t})

	many := d.connectionField(t, fmt.Sprintf("The definitions of the kind %s.", quote(t.kind.Name)))
	many.Arguments = append(many.Arguments, localeArgument)
	d.bind(d.types["Query"], many, binding{action: listAll, table: t})
}

func (d *describer) fields(owner *ast.Definition, object *objectType) {
	for slot, f := range slices.Concat(object.fields, object.assets) {
		d.bind(owner, newField(f.name, d.outputType(f.typ), f.description), binding{action: readCell, slot: slot})
	}
}

func (d *describer) outputType(t *valueType) *ast.Type {
	typ := &ast.Type{NonNull: !t.nullable, Position: generated}
	if t.item != nil {
		typ.Elem = d.outputType(t.item)
	} else {
		typ.NamedType = d.leafType(t)
	}
	return typ
}

func (d *describer) leafType(t *valueType) string {
	switch {
	case t.link != nil && t.link.isAsset:
		return d.assetType()
	case t.link != nil && len(t.link.targets) == 1:
		return t.link.targets[0].names.Type
	case t.link != nil:
		return "Definition"
	case t.object != nil:
		return d.define(ast.Object, t.object.name, t.object.description, func(object *ast.Definition) { d.fields(object, t.object) })
	case t.enum != nil:
		return d.enum(t.enum)
	}
	return scalarNames[t.class]
}

func (d *describer) enum(enum *enumType) string {
	return d.define(ast.Enum, enum.name, "The values that the kind's schema allows here.", func(definition *ast.Definition) {
		for _, choice := range enum.choices {
			description := cmp.Or(choice.Description, fmt.Sprintf("Written as %s.", quote(choice.Value)))
			definition.EnumValues = append(definition.EnumValues,
				&ast.EnumValueDefinition{Name: enum.names[choice.Value], Description: printable(description), Position: generated})
		}
	})
}

func (d *describer) referrers(t *table) string {
	description := fmt.Sprintf("The definitions that refer to one `%s`.", t.names.Type)
	return d.define(ast.Object, naming.Helper(t.names.Type, roleReferrers), description, func(object *ast.Definition) {
		for _, from := range t.referrers {
			f := d.connectionField(from, fmt.Sprintf("Those of the kind %s.", quote(from.kind.Name)))
			d.bind(object, f, binding{action: listReferrers, table: from})
		}
	})
}

func (d *describer) connectionField(t *table, description string) *ast.FieldDefinition {
	first := newArgument("first", optional("Int"), "The size of the page. The server's limit applies, 500 unless it was changed.")
	first.DefaultValue = &ast.Value{Kind: ast.IntValue, Raw: strconv.Itoa(DefaultPageSize), Position: generated}
	f := newField(t.names.Many, required(d.connection(t)), description)
	f.Arguments = ast.ArgumentDefinitionList{
		newArgument("where", optional(d.objectFilter(t.object)),
			"Keeps the definitions that meet every condition. Texts are compared as the reader sees them."),
		newArgument("orderBy", listOf(d.order(t.object)),
			"The fields to order by, one in each item. Ties, and a list without this, are in order of key."),
		newArgument("search", optional("String"),
			"Keeps the definitions whose key or displayed texts have each of these words, ignoring case and accents."),
		first,
		newArgument("after", optional("String"), "The cursor that the page starts after."),
		newArgument("offset", optional("Int"), "How many matches to skip before the page, for numbered pages. It counts from `after`."),
	}
	return f
}

func (d *describer) connection(t *table) string {
	name := t.names.Type
	edge := d.define(ast.Object, naming.Helper(name, roleEdge), fmt.Sprintf("One `%s` in a page.", name), func(object *ast.Definition) {
		d.bind(object, newField("cursor", required("String"), "Pass it as `after` to continue from here."), binding{action: readCursor})
		d.bind(object, newField("node", required(name), "The definition."), binding{action: readSame})
	})
	return d.define(ast.Object, naming.Helper(name, roleConnection), fmt.Sprintf("A page of `%s`.", name), func(object *ast.Definition) {
		every := func(item string) *ast.Type { return ast.NonNullListType(required(item), generated) }
		d.bind(object, newField("edges", every(edge), "The definitions on this page, with their cursors."), binding{action: readRows})
		d.bind(object, newField("nodes", every(name), "The definitions on this page."), binding{action: readRows})
		d.bind(object, newField("totalCount", required("Int"), "How many match, on all pages together."), binding{action: readTotal})
		d.bind(object, newField("pageInfo", required("PageInfo"), "Where this page lies."), binding{action: readSame})
	})
}

func newField(name string, typ *ast.Type, description string) *ast.FieldDefinition {
	return &ast.FieldDefinition{Name: name, Type: typ, Description: printable(description), Position: generated}
}

func newArgument(name string, typ *ast.Type, description string) *ast.ArgumentDefinition {
	return &ast.ArgumentDefinition{Name: name, Type: typ, Description: description, Position: generated}
}

func optional(name string) *ast.Type { return ast.NamedType(name, generated) }
func required(name string) *ast.Type { return ast.NonNullNamedType(name, generated) }
func listOf(name string) *ast.Type   { return ast.ListType(required(name), generated) }

// printable drops the control characters, which the schema language cannot hold in a description.
func printable(description string) string {
	return strings.TrimSpace(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, description))
}
