package querycheck

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// NormalizeIntegers rewrites each whole number in decoded variables as plain digits. JSON makes no difference
// between 2.0 and 2, but the validator takes only the second as an Int. A JSON argument is read from the
// request's own text, so its numbers stay as they were written.
func NormalizeIntegers(variables map[string]any) {
	for name, value := range variables {
		variables[name] = withPlainIntegers(value)
	}
}

func withPlainIntegers(value any) any {
	switch value := value.(type) {
	case map[string]any:
		NormalizeIntegers(value)
	case []any:
		for i, item := range value {
			value[i] = withPlainIntegers(item)
		}
	case json.Number:
		// Longer and larger numbers fit no integer type, and would be slow to expand.
		const maxLength = 64
		if len(value) > maxLength || !strings.ContainsAny(string(value), ".eE") {
			break
		}
		if size, _ := value.Float64(); math.Abs(size) > math.MaxInt64 {
			break
		}
		if digits, whole := outline.Integer(&jsondoc.Value{Kind: jsondoc.Number, Text: string(value)}); whole {
			return json.Number(digits)
		}
	}
	return value
}

// checkNulls refuses a variable that is null where the schema allows no null. The validator accepts a nullable
// variable there if the variable or the position has a default, and gqlgen would read the null as zero.
func (in *inspection) checkNulls(arguments ast.ArgumentList) {
	for _, argument := range arguments {
		in.checkNullsIn(argument.Name, argument.Value)
	}
}

func (in *inspection) checkNullsIn(name string, value *ast.Value) {
	if value.Kind == ast.Variable && value.ExpectedType != nil && value.ExpectedType.NonNull {
		if given, isSet := in.variables[value.Raw]; isSet && given == nil {
			in.fail(model.Errorf(model.BadUserInput,
				"$%.80s is null, but `%s` cannot be null; give a value, or leave the variable out to use the default", value.Raw, name))
		}
	}
	for _, child := range value.Children {
		in.checkNullsIn(cmp.Or(child.Name, name), child.Value)
	}
}
