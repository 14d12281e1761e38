package shop

import (
	_ "embed"
	"slices"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// formsJSON holds a JSON Schema for each shape of object that this package reads.
//
//go:embed forms.json
var formsJSON []byte

var forms = sync.OnceValue(func() *jsondoc.Value {
	var value jsondoc.Value
	if err := value.UnmarshalJSON(formsJSON); err != nil {
		panic("the embedded forms.json: " + err.Error())
	}
	return &value
})

var formOfKind = map[string]string{
	KindShops: "shop", KindPools: "pool", KindPromotions: "promotion", KindCategories: "category", KindMenus: "menu",
	KindCurrencies: "currency",
}

// EditorSchema returns the JSON Schema of a file that maps keys to definitions
// of one of this package's kinds, or nil for another kind.
func EditorSchema(kind string) *jsondoc.Value {
	form, known := formOfKind[kind]
	if !known {
		return nil
	}
	member := func(key string, value *jsondoc.Value) jsondoc.Member { return jsondoc.Member{Key: key, Value: value} }
	text := jsondoc.NewObject(member("type", jsondoc.NewString("string")))
	return jsondoc.NewObject(
		member("$schema", jsondoc.NewString("https://json-schema.org/draft/2020-12/schema")),
		member("title", jsondoc.NewString("Lorekeep "+kind)),
		member("type", jsondoc.NewString("object")),
		member("properties", jsondoc.NewObject(member("$schema", text), member("$comment", text))),
		member("additionalProperties", jsondoc.NewObject(member("$ref", jsondoc.NewString("#/$defs/"+form)))),
		member("$defs", forms()),
	)
}

var formKeys = sync.OnceValue(func() map[string][]string {
	keys := map[string][]string{}
	for _, form := range forms().Members {
		for _, property := range form.Value.Get("properties").Fields() {
			keys[form.Key] = append(keys[form.Key], property.Key)
		}
	}
	keys["poolItem"] = append(keys["poolItem"], keys["item"]...)
	// Every TypeWriter entry has these keys, so they must not be reported as typos.
	for _, form := range formOfKind {
		keys[form] = append(keys[form], "id", "name", "type", "blueprintId", "tags")
	}
	return keys
})

// warnUnknownKeys warns of a key that is nearly a known one. Authors may add any other key.
func warnUnknownKeys(n shape.Node, form string) {
	known := formKeys()[form]
	for _, member := range n.Members() {
		switch {
		case slices.Contains(known, member.Name()):
		case slices.Contains(known, "dynamicPricing") && slices.Contains(formKeys()["dynamicPricing"], member.Name()):
			member.Warnf(codeUnknownKey, "is ignored here; it belongs inside dynamicPricing")
		default:
			if hint := shape.Suggest(member.Name(), known); hint != "" {
				member.Warnf(codeUnknownKey, "is not a known key, and is ignored%s", hint)
			}
		}
	}
}
