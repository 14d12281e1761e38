package typedschema

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/typedschema/outline"
	"github.com/lorekeep/lorekeep/model"
)

// inputWork is what reading one value of an argument costs.
const inputWork = 10

// readVariables coerces the variables by the specification. gqlparser has
// checked them, but lets through a string as an Int, or an enum in any case.
func (r *run) readVariables() (err error) {
	definitions := r.request.Operation.VariableDefinitions
	r.variables = make(map[string]*jsondoc.Value, len(definitions))
	for _, definition := range definitions {
		name := definition.Variable
		r.variables[name], err = r.coerce(variableValue(r.request.Variables[name]), definition.Type, "$"+name)
		if err != nil {
			return err
		}
	}
	return nil
}

// variableValue converts what gqlparser makes of a variable. Its lists are
// slices of any type, and an empty one may be nil without being null.
func variableValue(given any) *jsondoc.Value {
	switch given := given.(type) {
	case nil:
		return nil
	case string:
		return jsondoc.NewString(given)
	case bool:
		return jsondoc.NewBool(given)
	case map[string]any:
		object := jsondoc.NewObject()
		for _, key := range slices.Sorted(maps.Keys(given)) {
			object.Members = append(object.Members, jsondoc.Member{Key: key, Value: variableValue(given[key])})
		}
		return object
	}
	items := reflect.ValueOf(given)
	if items.Kind() != reflect.Slice {
		return &jsondoc.Value{Kind: jsondoc.Number, Text: fmt.Sprint(given)}
	}
	list := jsondoc.NewArray()
	for i := range items.Len() {
		list.Items = append(list.Items, variableValue(items.Index(i).Interface()))
	}
	return list
}

// arguments returns a step's arguments as an object, without those that are null.
func (r *run) arguments(s *step) (*jsondoc.Value, error) {
	arguments := jsondoc.NewObject()
	for _, definition := range s.definition.Arguments {
		var given *jsondoc.Value
		if argument := s.field.Arguments.ForName(definition.Name); argument != nil {
			given = r.literal(argument.Value)
		}
		value, err := r.coerce(given, definition.Type, definition.Name)
		if err != nil {
			return nil, err
		}
		if value != nil {
			arguments.Set(definition.Name, value)
		}
	}
	return arguments, nil
}

// literal reads a value in the query. It is nil for null, and for a variable that was not given.
func (r *run) literal(v *ast.Value) *jsondoc.Value {
	switch v.Kind {
	case ast.Variable:
		return r.variables[v.Raw]
	case ast.NullValue:
		return nil
	case ast.IntValue, ast.FloatValue:
		return &jsondoc.Value{Kind: jsondoc.Number, Text: v.Raw}
	case ast.BooleanValue:
		return jsondoc.NewBool(v.Raw == "true")
	case ast.ListValue:
		list := jsondoc.NewArray()
		for _, child := range v.Children {
			list.Items = append(list.Items, r.literal(child.Value))
		}
		return list
	case ast.ObjectValue:
		object := jsondoc.NewObject()
		for _, child := range v.Children {
			object.Members = append(object.Members, jsondoc.Member{Key: child.Name, Value: r.literal(child.Value)})
		}
		return object
	}
	return jsondoc.NewString(v.Raw)
}

// coerce returns a value in the one form that its type has. Null becomes nil,
// and is dropped from objects: every input here reads null as left out.
func (r *run) coerce(v *jsondoc.Value, t *ast.Type, path string) (*jsondoc.Value, error) {
	if !r.charge(inputWork) {
		return nil, r.fatal
	}
	if v == nil || v.Is(jsondoc.Null) {
		if t.NonNull {
			return nil, model.Errorf(model.BadUserInput, "%s cannot be null", path)
		}
		return nil, nil
	}
	if t.Elem != nil {
		return r.coerceList(v, t.Elem, path)
	}
	definition := r.schema.ast.Types[t.NamedType]
	if definition.Kind == ast.InputObject && v.Is(jsondoc.Object) {
		return r.coerceObject(v, definition, path)
	}
	if leaf := coerceLeaf(v, definition); leaf != nil {
		return leaf, nil
	}
	return nil, model.Errorf(model.BadUserInput, "%s is %.80s, which is not a valid %s", path, v, t.NamedType)
}

func (r *run) coerceList(v *jsondoc.Value, item *ast.Type, path string) (*jsondoc.Value, error) {
	if !v.Is(jsondoc.Array) {
		v = jsondoc.NewArray(v)
	}
	list := jsondoc.NewArray()
	for i, given := range v.Items {
		value, err := r.coerce(given, item, path+"."+strconv.Itoa(i))
		if err != nil {
			return nil, err
		}
		list.Items = append(list.Items, value)
	}
	return list, nil
}

func (r *run) coerceObject(v *jsondoc.Value, definition *ast.Definition, path string) (*jsondoc.Value, error) {
	object := jsondoc.NewObject()
	for _, member := range v.Members {
		f := definition.Fields.ForName(member.Key)
		if f == nil {
			return nil, model.Errorf(model.BadUserInput, "%s has %.80q, which is not a field of %s", path, member.Key, definition.Name)
		}
		value, err := r.coerce(member.Value, f.Type, path+"."+f.Name)
		if err != nil {
			return nil, err
		}
		if value != nil {
			object.Members = append(object.Members, jsondoc.Member{Key: f.Name, Value: value})
		}
	}
	return object, nil
}

// coerceLeaf returns nil for a value that the type does not take.
func coerceLeaf(v *jsondoc.Value, definition *ast.Definition) *jsondoc.Value {
	fits := false
	switch definition.Name {
	case "String", "Locale":
		fits = v.Is(jsondoc.String)
	case "ID":
		fits = v.Is(jsondoc.String) || coerceInteger(v) != nil
	case "Boolean":
		fits = v.Is(jsondoc.Bool)
	case "Float":
		_, fits = v.Float()
	case "Int":
		v = coerceInteger(v)
		if v != nil {
			_, err := strconv.ParseInt(v.Text, 10, 32)
			fits = err == nil
		}
	case "BigInt":
		if v.Is(jsondoc.String) {
			v, _ = jsondoc.Parse([]byte(v.Text), 1)
		}
		return coerceInteger(v)
	default:
		fits = v.Is(jsondoc.String) && definition.EnumValues.ForName(v.Text) != nil
	}
	if !fits {
		return nil
	}
	return v
}

func coerceInteger(v *jsondoc.Value) *jsondoc.Value {
	// Expanding a long fraction takes more than linear time.
	const maxLength = 1000
	if !v.Is(jsondoc.Number) || len(v.Text) > maxLength {
		return nil
	}
	digits, whole := outline.Integer(v)
	if !whole {
		return nil
	}
	return &jsondoc.Value{Kind: jsondoc.Number, Text: digits}
}

// viewFor returns the view that a root field's arguments ask for.
func (r *run) viewFor(arguments *jsondoc.Value) (*view, error) {
	preference := r.request.Languages
	if tag := arguments.Get("locale"); tag != nil {
		parsed, err := locale.Parse(tag.Text)
		if err != nil {
			return nil, err
		}
		preference = locale.Prefer(parsed)
	}
	return r.schema.view(preference, r.request.SourceLocale), nil
}
