// Package jsondoc holds JSON as its author wrote it: keys in order, numbers as
// their source tokens, and each value with its position in its file. Hashes and
// diagnostics depend on all three, and encoding/json keeps none of them.
package jsondoc

import (
	"slices"
	"strconv"
	"strings"
)

// Kind is the JSON type of a value.
type Kind uint8

// The JSON types.
const (
	Null Kind = iota
	Bool
	Number
	String
	Array
	Object
	// verbatim is the kind of what Verbatim returns.
	verbatim
)

// String names the kind as a message would: "an object".
func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "an array", "an object", "JSON text"}[k]
}

// Value is one node of a document. The reading methods accept a nil Value,
// which stands for one that is absent.
type Value struct {
	// Text is a string's decoded text, a number's token, or "true" or "false".
	Text    string
	Items   []*Value
	Members []Member
	// Source is the number that the reader gave to the file; see Options.
	Source int32
	// Offset is the byte at which the value starts in that file, unless Reread was given an earlier version.
	Offset int32
	Kind   Kind
}

// Member is one key of an object, with its value.
type Member struct {
	Key   string
	Value *Value
}

// NewString returns a string value.
func NewString(text string) *Value { return &Value{Kind: String, Text: text} }

// NewInt returns a number value.
func NewInt(n int64) *Value { return &Value{Kind: Number, Text: strconv.FormatInt(n, 10)} }

// NewBool returns true or false.
func NewBool(b bool) *Value { return &Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// NewArray returns an array of the items.
func NewArray(items ...*Value) *Value { return &Value{Kind: Array, Items: items} }

// NewObject returns an object of the members.
func NewObject(members ...Member) *Value { return &Value{Kind: Object, Members: members} }

// Verbatim returns a value that can only be written, as the compact JSON that
// it is given. For a large answer it takes a tenth of the memory of a tree.
func Verbatim(json string) *Value { return &Value{Kind: verbatim, Text: json} }

// Is reports whether v is present and of that kind.
func (v *Value) Is(kind Kind) bool { return v != nil && v.Kind == kind }

// IsTrue reports whether v is the JSON value true.
func (v *Value) IsTrue() bool { return v.Is(Bool) && v.Text == "true" }

// Str returns the text of a string, and "" for anything else.
func (v *Value) Str() string {
	if !v.Is(String) {
		return ""
	}
	return v.Text
}

// Float returns the value of a number, and false for anything else or for one
// beyond the range of a double.
func (v *Value) Float() (float64, bool) {
	if !v.Is(Number) {
		return 0, false
	}
	f, err := strconv.ParseFloat(v.Text, 64)
	return f, err == nil
}

// Elements returns the items of an array, and nil for anything else.
func (v *Value) Elements() []*Value {
	if v == nil {
		return nil
	}
	return v.Items
}

// Fields returns the members of an object, and nil for anything else.
func (v *Value) Fields() []Member {
	if v == nil {
		return nil
	}
	return v.Members
}

// Get returns the value under key, or nil. It scans: index a large object yourself.
func (v *Value) Get(key string) *Value {
	for _, member := range v.Fields() {
		if member.Key == key {
			return member.Value
		}
	}
	return nil
}

// GetFold is Get in any letter case. An exact match wins.
func (v *Value) GetFold(key string) *Value {
	if exact := v.Get(key); exact != nil {
		return exact
	}
	for _, member := range v.Fields() {
		if strings.EqualFold(member.Key, key) {
			return member.Value
		}
	}
	return nil
}

// Set replaces the value under key in place, or appends it.
func (v *Value) Set(key string, value *Value) {
	for i := range v.Members {
		if v.Members[i].Key == key {
			v.Members[i].Value = value
			return
		}
	}
	v.Members = append(v.Members, Member{key, value})
}

// Delete removes key, if it is there.
func (v *Value) Delete(key string) {
	v.Members = slices.DeleteFunc(v.Members, func(m Member) bool { return m.Key == key })
}

// Shallow returns a copy of v whose own members and items can be changed,
// while the values below them stay shared.
func (v *Value) Shallow() *Value {
	if v == nil {
		return nil
	}
	copied := *v
	copied.Items, copied.Members = slices.Clone(v.Items), slices.Clone(v.Members)
	return &copied
}

// Clone returns a copy that shares nothing changeable with v.
func (v *Value) Clone() *Value {
	copied := v.Shallow()
	for i, item := range copied.Elements() {
		copied.Items[i] = item.Clone()
	}
	for i, member := range copied.Fields() {
		copied.Members[i].Value = member.Value.Clone()
	}
	return copied
}
