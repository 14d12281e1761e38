package jsondoc

import "slices"

// Equal reports whether two values mean the same. The order of keys does not count,
// and neither does the spelling of a number, so 1.0 equals 1. Two absent values are equal.
func Equal(a, b *Value) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind || len(a.Members) != len(b.Members):
		return false
	case a.Kind == Number:
		return a.Text == b.Text || equalNumbers(a, b)
	case a.Kind != Object:
		return a.Text == b.Text && slices.EqualFunc(a.Items, b.Items, Equal)
	}
	var byKey map[string]*Value
	for i, member := range a.Members {
		other := b.Members[i].Value
		if b.Members[i].Key != member.Key {
			if byKey == nil {
				byKey = b.ByKey()
			}
			other = byKey[member.Key]
		}
		if !Equal(member.Value, other) {
			return false
		}
	}
	return true
}

// equalNumbers takes numbers as different if they have more digits than a double can tell apart.
func equalNumbers(a, b *Value) bool {
	const exactDigits = 15
	x, isX := a.Float()
	y, isY := b.Float()
	return isX && isY && x == y && max(len(a.Text), len(b.Text)) <= exactDigits
}

// ByKey indexes the members of an object. It is empty for anything else.
func (v *Value) ByKey() map[string]*Value {
	index := make(map[string]*Value, len(v.Fields()))
	for _, member := range v.Fields() {
		index[member.Key] = member.Value
	}
	return index
}
