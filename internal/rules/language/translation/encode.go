package translation

import (
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Encode returns the file as compact JSON.
func (f *File) Encode() []byte { return jsondoc.Compact.Append(nil, f.JSON()) }

// JSON returns the file as a document, its keys sorted so that it diffs well.
func (f *File) JSON() *jsondoc.Value {
	meta := jsondoc.NewObject(jsondoc.Member{Key: "locale", Value: jsondoc.NewString(string(f.Locale))})
	if f.Direction != "" {
		meta.Set("direction", jsondoc.NewString(string(f.Direction)))
	}
	root := jsondoc.NewObject(
		jsondoc.Member{Key: "_meta", Value: meta},
		jsondoc.Member{Key: "package", Value: pairsJSON(f.Package)},
		jsondoc.Member{Key: "ruleset", Value: pairsJSON(f.Ruleset)},
		jsondoc.Member{Key: "strings", Value: pairsJSON(f.Strings)},
		jsondoc.Member{Key: "overrides", Value: overridesJSON(f.Overrides)},
	)
	root.Members = slices.DeleteFunc(root.Members, func(m jsondoc.Member) bool { return len(m.Value.Members) == 0 })
	return root
}

func pairsJSON(pairs map[string]string) *jsondoc.Value {
	object := jsondoc.NewObject()
	for _, source := range slices.Sorted(maps.Keys(pairs)) {
		object.Members = append(object.Members, jsondoc.Member{Key: source, Value: jsondoc.NewString(pairs[source])})
	}
	return object
}

func overridesJSON(overrides map[Address]Override) *jsondoc.Value {
	// Addresses come sorted, so the object for a key is either the last one or new.
	below := func(parent *jsondoc.Value, key string) *jsondoc.Value {
		if n := len(parent.Members); n == 0 || parent.Members[n-1].Key != key {
			parent.Members = append(parent.Members, jsondoc.Member{Key: key, Value: jsondoc.NewObject()})
		}
		return parent.Members[len(parent.Members)-1].Value
	}
	root := jsondoc.NewObject()
	for _, address := range slices.SortedFunc(maps.Keys(overrides), CompareAddresses) {
		below(below(root, address.Kind), address.Key).Set(address.Pointer, overrides[address].JSON())
	}
	return root
}

// JSON returns the override as a file has it.
func (o Override) JSON() *jsondoc.Value {
	if !o.IsArray {
		return jsondoc.NewString(o.Texts[0])
	}
	array := jsondoc.NewArray()
	for _, text := range o.Texts {
		array.Items = append(array.Items, jsondoc.NewString(text))
	}
	return array
}
