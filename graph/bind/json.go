package bind

import (
	"context"
	"encoding/json"
	"io"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// MarshalJSON writes a document, unless the response has outgrown its limit.
func MarshalJSON(value *jsondoc.Value) graphql.ContextMarshaler {
	return graphql.ContextWriterFunc(func(ctx context.Context, w io.Writer) error {
		text := []byte("null")
		if !request.Stopped(ctx) {
			text = jsondoc.Compact.Append(nil, value)
			request.Charge(ctx, budget.Bytes, len(text))
		}
		_, err := w.Write(text)
		return err
	})
}

// UnmarshalJSON reads a document. The executor hands over maps, so the document
// is looked up where it was written, to keep its key order and number tokens.
func UnmarshalJSON(ctx context.Context, input any) (*jsondoc.Value, error) {
	variables, err := request.Variables(ctx)
	if err != nil {
		return nil, err
	}
	field := graphql.GetFieldContext(ctx)
	arguments := jsondoc.NewObject()
	for _, argument := range field.Field.Arguments {
		arguments.Set(argument.Name, written(argument.Value, variables))
	}
	pointer := ""
	for _, step := range graphql.GetPath(ctx)[len(field.Path()):] {
		switch step := step.(type) {
		case ast.PathName:
			pointer = jsondoc.Child(pointer, string(step))
		case ast.PathIndex:
			pointer = jsondoc.Index(pointer, int(step))
		}
	}
	if value := arguments.At(pointer); value != nil && (variables != nil || len(graphql.GetOperationContext(ctx).Variables) == 0) {
		return jsondoc.Parse(jsondoc.Compact.Append(nil, value), 0)
	}
	// A variable's default value, whose keys come out sorted.
	encoded, err := json.Marshal(input)
	if err != nil {
		return nil, err
	}
	return jsondoc.Parse(encoded, 0)
}

// written converts a literal of the operation, with its variables filled in.
func written(value *ast.Value, variables *jsondoc.Value) *jsondoc.Value {
	switch value.Kind {
	case ast.Variable:
		return variables.Get(value.Raw)
	case ast.IntValue, ast.FloatValue:
		return &jsondoc.Value{Kind: jsondoc.Number, Text: value.Raw}
	case ast.BooleanValue:
		return jsondoc.NewBool(value.Raw == "true")
	case ast.NullValue:
		return &jsondoc.Value{}
	case ast.ListValue:
		list := jsondoc.NewArray()
		for _, child := range value.Children {
			list.Items = append(list.Items, written(child.Value, variables))
		}
		return list
	case ast.ObjectValue:
		object := jsondoc.NewObject()
		for _, child := range value.Children {
			object.Members = append(object.Members, jsondoc.Member{Key: child.Name, Value: written(child.Value, variables)})
		}
		return object
	default:
		return jsondoc.NewString(value.Raw)
	}
}
