package graph

import (
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// Rule says who may select a field. The zero Rule lets nobody.
type Rule struct {
	// Content is set where the value follows from releases and the library alone.
	Content bool
	Anyone  bool
	Players bool
	Roles   []model.Role
}

// Rules holds the rule of each field of each object type.
type Rules map[*ast.FieldDefinition]Rule

// Allows reports whether the caller may select the field.
func (r Rule) Allows(caller access.Caller) bool {
	return r.Anyone || r.Players && caller.Player != nil || len(r.Roles) > 0 && caller.Has(r.Roles...)
}

// Needs names the credentials that pass, such as "a player token or a key with the role BACKEND".
func (r Rule) Needs() string {
	var choices []string
	if r.Players {
		choices = append(choices, "a player token")
	}
	if slices.Contains(r.Roles, model.RoleReader) {
		choices = append(choices, "a key")
	} else if len(r.Roles) > 0 {
		names := make([]string, len(r.Roles))
		for i, role := range r.Roles {
			names[i] = string(role)
		}
		choices = append(choices, "a key with the role "+strings.Join(names, " or "))
	}
	return strings.Join(choices, ", or ")
}

func readRules(schema *ast.Schema) Rules {
	rules := Rules{}
	for _, definition := range schema.Types {
		for _, field := range definition.Fields {
			if rule, ok := readRule(field.Directives); ok {
				rules[field] = rule
			} else if rule, ok := readRule(definition.Directives); ok {
				rules[field] = rule
			}
		}
	}
	return rules
}

func readRule(directives ast.DirectiveList) (rule Rule, found bool) {
	directive := directives.ForName("access")
	if directive == nil {
		found = directives.ForName("content") != nil
		return Rule{Content: found, Anyone: found}, found
	}
	for _, audience := range directive.Arguments.ForName("to").Value.Children {
		switch name := audience.Value.Raw; name {
		case "ANYONE":
			rule.Anyone = true
		case "PLAYER":
			rule.Players = true
		default:
			rule.Roles = append(rule.Roles, model.Role(name))
		}
	}
	return rule, true
}

// describeAccess writes rules into descriptions, because introspection leaves applied directives out.
func describeAccess(definition *ast.Definition) {
	describe := func(description *string, directives ast.DirectiveList) {
		if rule, ok := readRule(directives); ok && !rule.Anyone {
			*description += "\n\nNeeds " + rule.Needs() + "."
		}
	}
	describe(&definition.Description, definition.Directives)
	for _, field := range definition.Fields {
		describe(&field.Description, field.Directives)
	}
}
