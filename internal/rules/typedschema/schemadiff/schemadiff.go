// Package schemadiff finds the changes between two GraphQL schemas that can
// break a client: an operation that stops validating, or an answer that no
// longer fits the types generated for it.
package schemadiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// The codes of changes. A field is one of an object, an interface or an input.
const (
	CodeTypeRemoved         = "TYPE_REMOVED"
	CodeTypeKindChanged     = "TYPE_KIND_CHANGED"
	CodeFieldRemoved        = "FIELD_REMOVED"
	CodeFieldRetyped        = "FIELD_RETYPED"
	CodeFieldBecameNullable = "FIELD_BECAME_NULLABLE"
	CodeArgumentRemoved     = "ARGUMENT_REMOVED"
	CodeArgumentRetyped     = "ARGUMENT_RETYPED"
	CodeInputBecameRequired = "INPUT_BECAME_REQUIRED"
	CodeDefaultChanged      = "DEFAULT_CHANGED"
	CodeEnumValueRemoved    = "ENUM_VALUE_REMOVED"
	CodePossibleTypeRemoved = "POSSIBLE_TYPE_REMOVED"
	CodeDirectiveRemoved    = "DIRECTIVE_REMOVED"
)

// Change is one thing that can break a client.
type Change struct {
	Code string `json:"code"`
	// Coordinate names what changed: "Spell", "Spell.level" or "Query.spells(first:)".
	Coordinate string `json:"coordinate"`
	// Message is a sentence that includes the coordinate.
	Message string `json:"message"`
}

// Compare lists what breaks when after replaces before, in order of coordinate.
func Compare(before, after *ast.Schema) []Change {
	var c comparison
	for name, old := range before.Types {
		if !old.BuiltIn {
			c.definition(old, after.Types[name])
		}
	}
	for name, old := range before.Directives {
		c.directive(old, after.Directives[name])
	}
	c.root(ast.Query, before.Query, after.Query)
	c.root(ast.Mutation, before.Mutation, after.Mutation)
	c.root(ast.Subscription, before.Subscription, after.Subscription)
	slices.SortFunc(c.changes, func(a, b Change) int {
		return cmp.Or(strings.Compare(a.Coordinate, b.Coordinate), strings.Compare(a.Message, b.Message))
	})
	return c.changes
}

type comparison struct{ changes []Change }

func (c *comparison) report(code, coordinate, format string, args ...any) {
	c.changes = append(c.changes, Change{code, coordinate, coordinate + " " + fmt.Sprintf(format, args...)})
}

func (c *comparison) root(operation ast.Operation, old, now *ast.Definition) {
	if old != nil && now != nil && old.Name != now.Name {
		c.report(CodeTypeKindChanged, old.Name, "is no longer the %s root", operation)
	}
}

func (c *comparison) definition(old, now *ast.Definition) {
	switch {
	case now == nil:
		c.report(CodeTypeRemoved, old.Name, "was removed")
		return
	case now.Kind != old.Kind:
		c.report(CodeTypeKindChanged, old.Name, "changed from %s to %s", old.Kind, now.Kind)
		return
	case old.Kind == ast.InputObject:
		c.inputs(inputFields(old), inputFields(now), CodeFieldRemoved, CodeFieldRetyped)
		if old.Directives.ForName("oneOf") == nil && now.Directives.ForName("oneOf") != nil {
			c.report(CodeTypeKindChanged, old.Name, "now takes exactly one field")
		}
		return
	}
	for _, field := range old.Fields {
		if !strings.HasPrefix(field.Name, "__") {
			c.field(old.Name+"."+field.Name, field, now.Fields.ForName(field.Name))
		}
	}
	for _, value := range old.EnumValues {
		if now.EnumValues.ForName(value.Name) == nil {
			c.report(CodeEnumValueRemoved, old.Name+"."+value.Name, "was removed")
		}
	}
	for _, name := range missing(old.Interfaces, now.Interfaces) {
		c.report(CodePossibleTypeRemoved, old.Name, "no longer implements %s", name)
	}
	for _, name := range missing(old.Types, now.Types) {
		c.report(CodePossibleTypeRemoved, old.Name, "no longer includes %s", name)
	}
}

func (c *comparison) field(coordinate string, old, now *ast.FieldDefinition) {
	switch {
	case now == nil:
		c.report(CodeFieldRemoved, coordinate, "was removed")
		return
	case !sameIgnoringNulls(old.Type, now.Type):
		c.report(CodeFieldRetyped, coordinate, "changed from %s to %s", old.Type, now.Type)
	case allowsMoreNulls(now.Type, old.Type):
		c.report(CodeFieldBecameNullable, coordinate, "became nullable: from %s to %s", old.Type, now.Type)
	}
	c.inputs(arguments(coordinate, old.Arguments), arguments(coordinate, now.Arguments), CodeArgumentRemoved, CodeArgumentRetyped)
}

func (c *comparison) directive(old, now *ast.DirectiveDefinition) {
	coordinate := "@" + old.Name
	if now == nil {
		c.report(CodeDirectiveRemoved, coordinate, "was removed")
		return
	}
	for _, location := range missing(old.Locations, now.Locations) {
		c.report(CodeDirectiveRemoved, coordinate, "is no longer allowed on %s", location)
	}
	if old.IsRepeatable && !now.IsRepeatable {
		c.report(CodeDirectiveRemoved, coordinate, "is no longer repeatable")
	}
	c.inputs(arguments(coordinate, old.Arguments), arguments(coordinate, now.Arguments), CodeArgumentRemoved, CodeArgumentRetyped)
}

// input is an argument or an input field. Both break in the same ways.
type input struct {
	typ          *ast.Type
	defaultValue *ast.Value
}

func (i input) required() bool { return i.typ.NonNull && i.defaultValue == nil }

func inputFields(definition *ast.Definition) map[string]input {
	inputs := map[string]input{}
	for _, field := range definition.Fields {
		inputs[definition.Name+"."+field.Name] = input{field.Type, field.DefaultValue}
	}
	return inputs
}

func arguments(owner string, list ast.ArgumentDefinitionList) map[string]input {
	inputs := map[string]input{}
	for _, argument := range list {
		inputs[owner+"("+argument.Name+":)"] = input{argument.Type, argument.DefaultValue}
	}
	return inputs
}

func (c *comparison) inputs(before, after map[string]input, removed, retyped string) {
	for coordinate, old := range before {
		switch now, kept := after[coordinate]; {
		case !kept:
			c.report(removed, coordinate, "was removed")
		case !sameIgnoringNulls(old.typ, now.typ):
			c.report(retyped, coordinate, "changed from %s to %s", old.typ, now.typ)
		case allowsMoreNulls(old.typ, now.typ):
			c.report(CodeInputBecameRequired, coordinate, "no longer takes null: from %s to %s", old.typ, now.typ)
		case now.required() && !old.required():
			c.report(CodeInputBecameRequired, coordinate, "lost its default, and is now required")
		case old.defaultValue != nil && old.defaultValue.String() != now.defaultValue.String():
			c.report(CodeDefaultChanged, coordinate, "no longer defaults to %s", old.defaultValue)
		}
	}
	for coordinate, now := range after {
		if _, existed := before[coordinate]; !existed && now.required() {
			c.report(CodeInputBecameRequired, coordinate, "is new and required")
		}
	}
}

func sameIgnoringNulls(a, b *ast.Type) bool {
	if a.Elem != nil && b.Elem != nil {
		return sameIgnoringNulls(a.Elem, b.Elem)
	}
	return a.NamedType == b.NamedType
}

// allowsMoreNulls reports whether a admits a null at some level where b does not.
func allowsMoreNulls(a, b *ast.Type) bool {
	return b.NonNull && !a.NonNull || a.Elem != nil && allowsMoreNulls(a.Elem, b.Elem)
}

func missing[T comparable](before, after []T) []T {
	return slices.DeleteFunc(slices.Clone(before), func(item T) bool { return slices.Contains(after, item) })
}
