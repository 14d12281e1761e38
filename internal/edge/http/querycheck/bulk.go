package querycheck

import (
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/request"
)

// bulk is what a field's alias and arguments add to its cost. A request holds
// a variable once, but every field that uses it reads all of it, each time.
func (in *inspection) bulk(field *ast.Field) int {
	bulk := len(field.Alias) / request.BytesPerField
	if field.ObjectDefinition == in.schema.Mutation {
		// Uploads are large by nature, and the rate limit counts each mutation.
		return bulk
	}
	for _, argument := range field.Arguments {
		bulk += in.literalBulk(argument.Value)
	}
	return bulk
}

func (in *inspection) literalBulk(value *ast.Value) int {
	if value.Kind == ast.Variable {
		bulk, known := in.variableBulk[value.Raw]
		if !known {
			if in.variableBulk == nil {
				in.variableBulk = map[string]int{}
			}
			bulk = bulkOf(in.variables[value.Raw])
			in.variableBulk[value.Raw] = bulk
		}
		return bulk
	}
	bulk := len(value.Raw)/request.BytesPerField + len(value.Children)
	for _, child := range value.Children {
		bulk += in.literalBulk(child.Value)
	}
	return bulk
}

func bulkOf(value any) (bulk int) {
	switch value := value.(type) {
	case string:
		return len(value) / request.BytesPerField
	case []any:
		for _, item := range value {
			bulk += 1 + bulkOf(item)
		}
	case map[string]any:
		for key, member := range value {
			bulk += 1 + len(key)/request.BytesPerField + bulkOf(member)
		}
	}
	return bulk
}
