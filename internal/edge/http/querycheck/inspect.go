package querycheck

import (
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// assumedLength is what a list without paging counts as.
	assumedLength = 5
	// assumedTypes is what a schema's list of types counts as.
	assumedTypes = 150
)

// weight is what a selection asks for. Its cost is an estimate of the fields
// that it resolves, with perNode apart: the part that a page's size multiplies.
// They are floats so that a hostile query cannot make them wrap around.
type weight struct {
	cost, perNode float64
	depth         int
}

func (w *weight) add(other weight) {
	w.cost, w.perNode, w.depth = w.cost+other.cost, w.perNode+other.perNode, max(w.depth, other.depth)
}

// inspection walks an operation once, for its access rules and its size.
type inspection struct {
	schema    *ast.Schema
	rules     graph.Rules
	limits    Limits
	caller    access.Caller
	variables map[string]any
	// fragments are weighed once, however often they are spread.
	fragments map[string]weight
	// variableBulk is measured once too.
	variableBulk map[string]int
	// contentOnly stays true while every selected field is content.
	contentOnly bool
	pinning     pinning
	err         error
}

func (in *inspection) fail(err error) {
	if in.err == nil {
		in.err = err
	}
}

func (in *inspection) selections(set ast.SelectionSet) (total weight) {
	for _, selection := range set {
		switch selection := selection.(type) {
		case *ast.Field:
			if in.included(selection.Directives) {
				total.add(in.field(selection))
			}
		case *ast.InlineFragment:
			if in.included(selection.Directives) {
				total.add(in.selections(selection.SelectionSet))
			}
		case *ast.FragmentSpread:
			if in.included(selection.Directives) {
				total.add(in.fragment(selection.Definition))
			}
		}
	}
	return total
}

func (in *inspection) fragment(fragment *ast.FragmentDefinition) weight {
	known, ok := in.fragments[fragment.Name]
	if !ok {
		known = in.selections(fragment.SelectionSet)
		in.fragments[fragment.Name] = known
	}
	return known
}

func (in *inspection) included(directives ast.DirectiveList) bool {
	if skip := directives.ForName("skip"); skip != nil && skip.ArgumentMap(in.variables)["if"] == true {
		return false
	}
	include := directives.ForName("include")
	return include == nil || include.ArgumentMap(in.variables)["if"] != false
}

func (in *inspection) field(field *ast.Field) weight {
	parent := field.ObjectDefinition
	if in.rules != nil && !strings.HasPrefix(parent.Name, "__") {
		in.pinning.see(field, in.variables)
		in.authorize(parent, field)
	}
	below := in.selections(field.SelectionSet)
	own := weight{cost: 1 + below.cost, depth: 1 + below.depth}
	switch {
	case field.Definition.Arguments.ForName("first") != nil:
		if size := in.pageSize(field); field.Definition.Type.Elem != nil {
			own.cost = 1 + size*below.cost
		} else if size > 0 {
			own.cost += size * below.perNode
		}
	case field.Definition.Type.Elem == nil:
	case (field.Name == "nodes" || field.Name == "edges") && isConnection(parent):
		own.cost, own.perNode = 1, below.cost
	case parent.Name == "__Schema" && field.Name == "types":
		own.cost = 1 + assumedTypes*below.cost
	default:
		own.cost = 1 + assumedLength*below.cost
	}
	own.cost += float64(in.bulk(field))
	// Capped, so that nothing becomes infinite and then, times an empty page, not a number.
	ceiling := float64(in.limits.Cost) + 1
	own.cost, own.perNode = min(own.cost, ceiling), min(own.perNode, ceiling)
	return own
}

// isConnection tells a page from an author's type that has a list named `nodes`.
func isConnection(definition *ast.Definition) bool {
	info := definition.Fields.ForName("pageInfo")
	return info != nil && info.Type.Name() == "PageInfo"
}

func (in *inspection) pageSize(field *ast.Field) float64 {
	first := field.ArgumentMap(in.variables)["first"]
	if first == nil {
		return float64(in.limits.PageSize)
	}
	size, err := graphql.UnmarshalInt64(first)
	switch {
	case err != nil || size < 0:
		in.fail(model.Errorf(model.BadUserInput, "`first` of %s must be a whole number, 0 or more", field.Name))
	case size > int64(in.limits.PageSize):
		in.fail(model.OverLimit("`first` of "+field.Name, int64(in.limits.PageSize), model.MaxPageSize))
	}
	return float64(size)
}

func (in *inspection) authorize(parent *ast.Definition, field *ast.Field) {
	if parent.Kind != ast.Object || strings.HasPrefix(field.Name, "__") {
		// The field that returned the interface has decided who gets the object, and anyone may introspect.
		return
	}
	rule := in.rules[field.Definition]
	in.contentOnly = in.contentOnly && rule.Content
	if rule.Allows(in.caller) {
		return
	}
	code := model.Forbidden
	if in.caller.Anonymous() {
		code = model.Unauthenticated
	}
	in.fail(model.Errorf(code, "%s.%s needs %s", parent.Name, field.Name, rule.Needs()))
}
