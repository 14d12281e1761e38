package editorschema

import (
	"net/url"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// definitionFolder holds the schemas of single definitions, under the bare
// names of their kinds, so that {"$ref": "items"} in one leads to another.
const definitionFolder = "kinds/"

// SettingFiles lists the names that SettingFile knows, for the kinds that have definitions.
func SettingFiles(snapshot *content.Snapshot) []string {
	names := []string{}
	for _, kind := range snapshot.Kinds() {
		names = append(names, kind+suffix, definitionFolder+kind)
	}
	return names
}

// SettingFile returns a schema of one of a revision's kinds, or nil. "spells.schema.json"
// is for a map or an array of definitions, and "kinds/spells" is for one definition.
func SettingFile(snapshot *content.Snapshot, name string) *jsondoc.Value {
	kindName, isDefinition := strings.CutPrefix(name, definitionFolder)
	isFile := false
	if !isDefinition {
		kindName, isFile = strings.CutSuffix(name, suffix)
	}
	kind, definitions := snapshot.Kind(kindName), snapshot.Definitions(kindName)
	switch {
	case kind.Declaration == nil && definitions == nil:
	case isFile:
		return fileSchema(kind.Name)
	case isDefinition && kind.Schema != nil:
		return kind.Schema
	case isDefinition:
		return observedSchema(definitions)
	}
	return nil
}

func object(key string, value *jsondoc.Value) *jsondoc.Value {
	return jsondoc.NewObject(jsondoc.Member{Key: key, Value: value})
}

func fileSchema(kind string) *jsondoc.Value {
	definition := object("$ref", jsondoc.NewString(definitionFolder+url.PathEscape(kind)))
	annotations := object("$schema", object("type", jsondoc.NewString("string")))
	annotations.Set("$comment", annotations.Get("$schema"))

	schema := object("$schema", jsondoc.NewString("https://json-schema.org/draft/2020-12/schema"))
	schema.Set("title", jsondoc.NewString("Lorekeep "+kind))
	schema.Set("allowComments", jsondoc.NewBool(true))
	schema.Set("allowTrailingCommas", jsondoc.NewBool(true))
	schema.Set("type", jsondoc.NewArray(jsondoc.NewString("object"), jsondoc.NewString("array")))
	schema.Set("properties", annotations)
	schema.Set("additionalProperties", definition)
	schema.Set("items", definition)
	return schema
}

// observedSchema describes the fields that a kind without a schema uses, so that an editor can complete them. It allows others too.
func observedSchema(definitions []*content.Definition) *jsondoc.Value {
	const mostDefinitions = 1000
	schema := jsondoc.NewObject()
	for _, definition := range definitions[:min(len(definitions), mostDefinitions)] {
		observe(schema, definition.Body)
	}
	return schema
}

var typeNames = map[jsondoc.Kind]string{
	jsondoc.Null: "null", jsondoc.Bool: "boolean", jsondoc.Number: "number",
	jsondoc.String: "string", jsondoc.Array: "array", jsondoc.Object: "object",
}

// observe widens a schema so that it describes v.
func observe(schema, v *jsondoc.Value) {
	const mostFields = 200
	types := ensure(schema, "type", jsondoc.Array)
	if !slices.ContainsFunc(types.Items, func(name *jsondoc.Value) bool { return name.Text == typeNames[v.Kind] }) {
		types.Items = append(types.Items, jsondoc.NewString(typeNames[v.Kind]))
	}
	for _, item := range v.Items {
		observe(ensure(schema, "items", jsondoc.Object), item)
	}
	for _, member := range v.Members {
		if fields := ensure(schema, "properties", jsondoc.Object); len(fields.Members) < mostFields || fields.Get(member.Key) != nil {
			observe(ensure(fields, member.Key, jsondoc.Object), member.Value)
		}
	}
}

// ensure returns the value under a key, after adding an empty one if there is none.
func ensure(parent *jsondoc.Value, key string, kind jsondoc.Kind) *jsondoc.Value {
	if parent.Get(key) == nil {
		parent.Set(key, &jsondoc.Value{Kind: kind})
	}
	return parent.Get(key)
}
