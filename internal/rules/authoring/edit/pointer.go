package edit

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

var errNoItem = errors.New("the array has no such item")

func byPosition(root *jsondoc.Value, pointer string) string {
	return jsondoc.KeyedPointers{}.ByPosition(root, pointer)
}

// valueAt follows a pointer that may name items by their keys.
func valueAt(root *jsondoc.Value, pointer string) *jsondoc.Value {
	return root.At(byPosition(root, pointer))
}

// with returns a copy of root that has a value at a pointer, or lacks it for nil. It adds the objects and arrays on the way.
func with(root *jsondoc.Value, pointer string, value *jsondoc.Value) (*jsondoc.Value, error) {
	if strings.Count(pointer, "/") > content.MaxDepth {
		return nil, errors.New("the pointer is too long")
	}
	pointer = byPosition(root, pointer)
	if value == nil && root.At(pointer) == nil {
		return root, nil
	}
	return withAt(root, jsondoc.Segments(pointer), value)
}

func withAt(v *jsondoc.Value, segments []string, value *jsondoc.Value) (*jsondoc.Value, error) {
	if len(segments) == 0 {
		return value, nil
	}
	segment := segments[0]
	if v == nil || v.Is(jsondoc.Null) {
		v = &jsondoc.Value{Kind: jsondoc.Object, Source: -1}
		if segment == "0" || segment == "-" || isKeyed(segment) {
			v.Kind = jsondoc.Array
		}
	}
	if v.Is(jsondoc.Array) {
		return withItem(v.Shallow(), segments, value)
	}
	if !v.Is(jsondoc.Object) {
		return nil, fmt.Errorf("%.80q cannot be set inside %s", segment, v.Kind)
	}
	child, err := withAt(v.Get(segment), segments[1:], value)
	if v = v.Shallow(); child == nil {
		v.Delete(segment)
	} else {
		v.Set(segment, child)
	}
	return v, err
}

func isKeyed(segment string) bool {
	field, _, found := strings.Cut(segment, "=")
	return found && slices.Contains(jsondoc.ItemKeyFields, field)
}

// withItem changes array, which must be a copy.
func withItem(array *jsondoc.Value, segments []string, value *jsondoc.Value) (*jsondoc.Value, error) {
	segment := segments[0]
	old := array.At(jsondoc.Child("", segment))
	if old == nil && segment != "-" && segment != strconv.Itoa(len(array.Items)) && (!isKeyed(segment) || len(segments) > 1) {
		return nil, errNoItem
	}
	item, err := withAt(old, segments[1:], value)
	switch i, _ := strconv.Atoi(segment); {
	case old == nil:
		array.Items = append(array.Items, item)
	case item == nil:
		array.Items = slices.Delete(array.Items, i, i+1)
	default:
		array.Items[i] = item
	}
	return array, err
}

// stablePointer returns the pointer under which to record a change that turned before into after. It names items by their keys.
// It ends at an array whose items have none, or where the change gave an item another key.
func stablePointer(before, after *jsondoc.Value, pointer string) (stable string) {
	for _, segment := range jsondoc.Segments(byPosition(before, pointer)) {
		if before != nil && after == nil {
			// A table drops an object with its last field.
			return stable
		}
		if !before.Is(jsondoc.Array) && !after.Is(jsondoc.Array) {
			stable, before, after = jsondoc.Child(stable, segment), before.Get(segment), after.Get(segment)
			continue
		}
		old, changed := jsondoc.IndexItems(before), jsondoc.IndexItems(after)
		i, err := strconv.Atoi(segment)
		switch {
		case old == nil || changed == nil:
			return stable
		case len(changed.Keys) > len(old.Keys):
			return jsondoc.Child(stable, changed.Keys[len(old.Keys)].String())
		case err != nil || i < 0 || i >= len(old.Keys):
			return jsondoc.Child(stable, segment)
		case len(changed.Keys) < len(old.Keys):
			return jsondoc.Child(stable, old.Keys[i].String())
		case old.Keys[i] != changed.Keys[i]:
			return stable
		}
		stable, before, after = jsondoc.Child(stable, old.Keys[i].String()), before.Items[i], after.Items[i]
	}
	return stable
}

// carry makes in written the changes that turn from into to. Written is from as a file has it: with its own order
// of keys, without the fields that the compiler adds, and with those that only find a definition.
func carry(written, from, to *jsondoc.Value) *jsondoc.Value {
	if jsondoc.Equal(from, to) {
		return written
	}
	if !written.Is(jsondoc.Object) || !from.Is(jsondoc.Object) || !to.Is(jsondoc.Object) {
		return to
	}
	carried, before, pending := written.Shallow(), from.ByKey(), to.ByKey()
	carried.Members = carried.Members[:0]
	for _, member := range written.Members {
		if member.Value = carry(member.Value, before[member.Key], pending[member.Key]); member.Value != nil {
			carried.Members = append(carried.Members, member)
		}
		delete(pending, member.Key)
	}
	for _, member := range to.Members {
		if pending[member.Key] != nil && !jsondoc.Equal(before[member.Key], member.Value) {
			carried.Members = append(carried.Members, member)
		}
	}
	return carried
}
