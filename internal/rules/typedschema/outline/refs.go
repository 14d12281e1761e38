package outline

import (
	"net/url"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/content/kindschema"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// refTargets maps the value of each "$ref" in a bundle's schemas to the schema
// that it names: in its own document, or in another kind's, by name or "$id".
var refTargets = content.Derive(func(snapshot *content.Snapshot) map[*jsondoc.Value]*jsondoc.Value {
	schemas, documents := kindschema.SchemasOf(snapshot), map[*content.Kind]*document{}
	for _, kind := range schemas.Kinds {
		documents[kind] = readDocument(kind.Schema)
	}
	targets := map[*jsondoc.Value]*jsondoc.Value{}
	for kind, d := range documents {
		for _, ref := range d.refs {
			if target := schemas.Target(kind, ref.Text); target != nil {
				_, fragment, _ := strings.Cut(ref.Text, "#")
				targets[ref] = documents[target].find(fragment)
			}
		}
	}
	return targets
})

// document is one kind's schema.
type document struct {
	root    *jsondoc.Value
	refs    []*jsondoc.Value
	anchors map[string]*jsondoc.Value
}

func readDocument(root *jsondoc.Value) *document {
	d := &document{root: root, anchors: map[string]*jsondoc.Value{}}
	root.Walk(func(_ string, v *jsondoc.Value) {
		if ref := v.Get("$ref"); ref.Is(jsondoc.String) {
			d.refs = append(d.refs, ref)
		}
		if anchor := v.Get("$anchor"); anchor.Is(jsondoc.String) {
			d.anchors[anchor.Text] = v
		}
	})
	return d
}

func (d *document) find(fragment string) *jsondoc.Value {
	pointer, err := url.PathUnescape(fragment)
	if err != nil || pointer != "" && pointer[0] != '/' {
		return d.anchors[fragment]
	}
	return d.root.At(pointer)
}
