package translation

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Place is one value inside a definition.
type Place struct {
	// Kind is in lower case.
	Kind    string `json:"kind"`
	Key     string `json:"key"`
	Pointer string `json:"pointer"`
}

// String returns the place as one pointer, such as "/spells/fireball/name".
func (p Place) String() string { return jsondoc.Child(jsondoc.Child("", p.Kind), p.Key) + p.Pointer }

// ParsePlace reads what Place.String wrote.
func ParsePlace(text string) (Place, bool) {
	parts := strings.SplitN(text, "/", 4)
	if len(parts) < 4 || parts[0] != "" {
		return Place{}, false
	}
	names := jsondoc.Segments("/" + parts[1] + "/" + parts[2])
	return Place{strings.ToLower(names[0]), names[1], "/" + parts[3]}, true
}

// Child returns the place of a member of the object at p.
func (p Place) Child(key string) Place { return Place{p.Kind, p.Key, jsondoc.Child(p.Pointer, key)} }

// Item returns the place of an item of the array at p.
func (p Place) Item(i int) Place { return Place{p.Kind, p.Key, jsondoc.Index(p.Pointer, i)} }

// ComparePlaces orders places by kind, key and pointer.
func ComparePlaces(a, b Place) int {
	return slices.Compare([]string{a.Kind, a.Key, a.Pointer}, []string{b.Kind, b.Key, b.Pointer})
}
