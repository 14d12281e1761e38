package querycheck

import (
	"strings"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

const (
	// assumedLength is the length assumed for a list without pages.
	assumedLength = 5
	// assumedTypes is the number of types assumed for a schema.
	assumedTypes = 150
)

// estimate is the expected size of a selection. cost counts the fields that are
// resolved once, and perNode those that are resolved for each node of the
// enclosing page. Both are floats, so that they cannot overflow.
type estimate struct {
	cost, perNode float64
	depth         int
}

func (e *estimate) add(other estimate) {
	e.cost, e.perNode, e.depth = e.cost+other.cost, e.perNode+other.perNode, max(e.depth, other.depth)
}

// inspection walks an operation once, for its access rules and its size.
type inspection struct {
	schema    *ast.Schema
	rules     graph.Rules
	limits    Limits
	caller    access.Caller
	variables map[string]any
	// fragments are estimated once, however often they are spread.
	fragments map[string]estimate
	// variableCosts are measured once too.
	variableCosts map[string]int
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

func (in *inspection) selections(set ast.SelectionSet) (total estimate) {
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

func (in *inspection) fragment(fragment *ast.FragmentDefinition) estimate {
	known, ok := in.fragments[fragment.Name]
	if !ok {
		known = in.selections(fragment.SelectionSet)
		in.fragments[fragment.Name] = known
	}
	return known
}

func (in *inspection) included(directives ast.DirectiveList) bool {
	for _, directive := range directives {
		in.checkNulls(directive.Arguments)
	}
	if skip := directives.ForName("skip"); skip != nil && skip.ArgumentMap(in.variables)["if"] == true {
		return false
	}
	include := directives.ForName("include")
	return include == nil || include.ArgumentMap(in.variables)["if"] != false
}

func (in *inspection) field(field *ast.Field) estimate {
	parent := field.ObjectDefinition
	if in.rules != nil && !strings.HasPrefix(parent.Name, "__") {
		in.pinning.visit(field, in.variables)
		in.authorize(parent, field)
		// A typed schema coerces its arguments itself.
		in.checkNulls(field.Arguments)
	}
	below := in.selections(field.SelectionSet)
	own := estimate{cost: 1 + below.cost, depth: 1 + below.depth}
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
	own.cost += float64(in.inputCost(field))
	// Without a cap a cost could reach infinity, which times a page size of 0 is NaN and passes every limit.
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

// inputCost is what the length of a field's alias and arguments adds to its cost.
// A variable is sent once, but it counts for every field that uses it.
func (in *inspection) inputCost(field *ast.Field) int {
	cost := len(field.Alias) / budget.BytesPerField
	if field.ObjectDefinition == in.schema.Mutation {
		// Uploads are large by nature, and the rate limit counts each mutation.
		return cost
	}
	for _, argument := range field.Arguments {
		cost += in.literalCost(argument.Value)
	}
	return cost
}

func (in *inspection) literalCost(value *ast.Value) int {
	if value.Kind == ast.Variable {
		cost, known := in.variableCosts[value.Raw]
		if !known {
			cost = valueCost(in.variables[value.Raw])
			in.variableCosts[value.Raw] = cost
		}
		return cost
	}
	cost := len(value.Raw)/budget.BytesPerField + len(value.Children)
	for _, child := range value.Children {
		cost += in.literalCost(child.Value)
	}
	return cost
}

func valueCost(value any) (cost int) {
	switch value := value.(type) {
	case string:
		return len(value) / budget.BytesPerField
	case []any:
		for _, item := range value {
			cost += 1 + valueCost(item)
		}
	case map[string]any:
		for key, member := range value {
			cost += 1 + len(key)/budget.BytesPerField + valueCost(member)
		}
	}
	return cost
}
