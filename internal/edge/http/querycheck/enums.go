package querycheck

import (
	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/model"
)

// checkEnums refuses a variable that spells an enum value in another letter
// case. The validator lets it through, and it would equal no constant of ours.
func checkEnums(schema *ast.Schema, operation *graphql.OperationContext) error {
	for _, variable := range operation.Operation.VariableDefinitions {
		if err := checkEnumsIn(schema, variable.Definition, operation.Variables[variable.Variable]); err != nil {
			return err
		}
	}
	return nil
}

func checkEnumsIn(schema *ast.Schema, definition *ast.Definition, value any) error {
	if definition.Kind == ast.Scalar {
		return nil
	}
	switch value := value.(type) {
	case string:
		if definition.EnumValues.ForName(value) == nil {
			return model.Errorf(model.BadUserInput, "%.80q is not a value of %s; letter case counts", value, definition.Name)
		}
	case map[string]any:
		for _, field := range definition.Fields {
			if err := checkEnumsIn(schema, schema.Types[field.Type.Name()], value[field.Name]); err != nil {
				return err
			}
		}
	case nil:
	default:
		return checkEnumList(schema, definition, graphql.CoerceList(value))
	}
	return nil
}

func checkEnumList(schema *ast.Schema, definition *ast.Definition, items []any) error {
	for _, item := range items {
		switch item.(type) {
		case string, map[string]any, []any:
			if err := checkEnumsIn(schema, definition, item); err != nil {
				return err
			}
		}
	}
	return nil
}
