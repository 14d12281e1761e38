package diff

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Field is one value that was added, removed or changed.
type Field struct {
	// Pointer starts at the definition. For a removed item of an array it has
	// the old position, and otherwise the new one.
	Pointer string
	Change  Change
	// Before is nil for a value that was added, and After for one that was removed.
	Before, After *jsondoc.Value
	// Origin is the file responsible: the one that wrote the new value, the
	// patch that removes the old one, or else the file that no longer writes it.
	Origin content.Origin
	// PreviousOrigin is the file that wrote the old value, if there was one.
	PreviousOrigin *content.Origin
}

// Fields lists the smallest values that differ. A definition that was added or
// removed is one field, with the empty pointer.
func (d Definition) Fields() []Field {
	c := comparer{Definition: d}
	var before, after *jsondoc.Value
	if d.Before != nil {
		before = d.Before.Body
	}
	if d.After != nil {
		after = d.After.Body
	}
	c.compare("", before, after, nil)
	return c.fields
}

type comparer struct {
	Definition
	fields []Field
}

// compare records how two values differ. array is the new array that holds them, if any. Arrays are
// written whole, so the file that wrote it is responsible for what is missing from it.
func (c *comparer) compare(pointer string, before, after, array *jsondoc.Value) {
	switch {
	case before.Is(jsondoc.Object) && after.Is(jsondoc.Object):
		c.compareObjects(pointer, before, after, array)
	case before.Is(jsondoc.Array) && after.Is(jsondoc.Array):
		c.compareArrays(pointer, before, after)
	case !equal(before, after):
		c.add(pointer, before, after, array)
	}
}

func (c *comparer) compareObjects(pointer string, before, after, array *jsondoc.Value) {
	found := len(c.fields)
	key := func(m jsondoc.Member) string { return m.Key }
	pair(before.Members, after.Members, key, func(key string, old, current *jsondoc.Member) {
		c.compare(jsondoc.Child(pointer, key), valueOf(old), valueOf(current), array)
	})
	// Only the order of keys is left to differ, in a kind where it has meaning.
	if len(c.fields) == found && !slices.EqualFunc(before.Members, after.Members, func(a, b jsondoc.Member) bool { return a.Key == b.Key }) {
		c.add(pointer, before, after, array)
	}
}

func valueOf(member *jsondoc.Member) *jsondoc.Value {
	if member == nil {
		return nil
	}
	return member.Value
}

func equal(a, b *jsondoc.Value) bool {
	sameMember := func(a, b jsondoc.Member) bool { return a.Key == b.Key && equal(a.Value, b.Value) }
	return a != nil && b != nil && a.Kind == b.Kind && a.Text == b.Text &&
		slices.EqualFunc(a.Items, b.Items, equal) && slices.EqualFunc(a.Members, b.Members, sameMember)
}

func (c *comparer) add(pointer string, before, after, array *jsondoc.Value) {
	field := Field{Pointer: pointer, Change: changeOf(before, after), Before: before, After: after}
	if before != nil {
		field.PreviousOrigin = new(c.diff.Before.OriginOf(pointer, before))
	}
	switch {
	case after != nil:
		field.Origin = c.diff.After.OriginOf(pointer, after)
	case array != nil:
		field.Origin = c.diff.After.OriginOf(pointer, array)
	default:
		field.Origin = *field.PreviousOrigin
		if patch, ok := c.diff.After.RemoverOf(c.Before, pointer); ok {
			field.Origin = patch
		}
	}
	c.fields = append(c.fields, field)
}
