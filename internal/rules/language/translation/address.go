package translation

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Address is one value inside a definition.
type Address struct {
	// Kind is in lower case.
	Kind    string `json:"kind"`
	Key     string `json:"key"`
	Pointer string `json:"pointer"`
}

// String returns the address as one pointer, such as "/spells/fireball/name".
func (p Address) String() string { return jsondoc.Child(jsondoc.Child("", p.Kind), p.Key) + p.Pointer }

// ParseAddress reads what Address.String wrote.
func ParseAddress(text string) (Address, bool) {
	parts := strings.SplitN(text, "/", 4)
	if len(parts) < 4 || parts[0] != "" {
		return Address{}, false
	}
	names := jsondoc.Segments("/" + parts[1] + "/" + parts[2])
	return Address{strings.ToLower(names[0]), names[1], "/" + parts[3]}, true
}

// Child returns the address of a member of the object at p.
func (p Address) Child(key string) Address {
	return Address{p.Kind, p.Key, jsondoc.Child(p.Pointer, key)}
}

// Item returns the address of an item of the array at p.
func (p Address) Item(i int) Address { return Address{p.Kind, p.Key, jsondoc.Index(p.Pointer, i)} }

// CompareAddresses orders addresses by kind, key and pointer.
func CompareAddresses(a, b Address) int {
	return slices.Compare([]string{a.Kind, a.Key, a.Pointer}, []string{b.Kind, b.Key, b.Pointer})
}
