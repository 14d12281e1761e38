package jsondoc

import (
	"slices"
	"strconv"
	"strings"
)

// ItemKeyFields are the fields that can identify an object in an array, best first. The slice is shared.
var ItemKeyFields = []string{"key", "id", "_id", "index", "slug", "item", "name"}

// ItemKey identifies an object in an array: one of its fields, and that field's value.
type ItemKey struct {
	Field, Text string
}

// String returns the key as a segment of a keyed pointer, such as "item=rope".
func (k ItemKey) String() string { return k.Field + "=" + k.Text }

// ItemIndex finds the objects of an array by their keys. Diffs, overrides, patches and drafts all use it.
//
// An object's key is the first of ItemKeyFields that it has with a scalar value. So a shop's
// product goes by its "key" if it has one, and else by its "item". If two objects
// would have the same key, the best field is set aside and the rest are tried.
type ItemIndex struct {
	// Keys has the key of each item.
	Keys []ItemKey

	fields []string
	byText map[string]int
	// byField has each value of each key field. It gives -1 for one that several items have.
	byField map[ItemKey]int
}

// IndexItems returns nil unless array is an array in which each item has a key of its own.
func IndexItems(array *Value) *ItemIndex {
	for first := range ItemKeyFields {
		if index := indexItemsBy(array, ItemKeyFields[first:]); index != nil {
			return index
		}
	}
	return nil
}

func indexItemsBy(array *Value, fields []string) *ItemIndex {
	if !array.Is(Array) {
		return nil
	}
	index := &ItemIndex{fields: fields, byText: map[string]int{}, byField: map[ItemKey]int{}}
	for i, item := range array.Items {
		key, ok := index.KeyOf(item)
		if _, repeated := index.byText[key.Text]; !ok || repeated {
			return nil
		}
		index.Keys, index.byText[key.Text] = append(index.Keys, key), i
		for _, field := range fields {
			other := ItemKey{field, scalarText(item.Get(field))}
			if _, repeated := index.byField[other]; repeated {
				index.byField[other] = -1
			} else {
				index.byField[other] = i
			}
		}
	}
	return index
}

// scalarText returns "" for an empty string, null, an array and an object.
func scalarText(v *Value) string {
	if v == nil {
		return ""
	}
	return v.Text
}

// KeyOf returns the key that an object would have in the array, and false if it would have none.
func (x *ItemIndex) KeyOf(object *Value) (ItemKey, bool) {
	for _, field := range x.fields {
		if text := scalarText(object.Get(field)); text != "" {
			return ItemKey{field, text}, true
		}
	}
	return ItemKey{}, false
}

// Find returns the position of the item with that key, or else of the only item
// that has that value in that field. It returns -1 if there is neither.
func (x *ItemIndex) Find(key ItemKey) int {
	if i, ok := x.byText[key.Text]; ok {
		return i
	}
	if i, ok := x.byField[key]; ok {
		return i
	}
	return -1
}

// MatchItems pairs the items of two versions of an array by their keys. For each item of from it gives
// the position in to, or -1. It gives false unless the same fields identify the items of both.
func MatchItems(from, to *Value) ([]int, bool) {
	for first := range ItemKeyFields {
		fromIndex, toIndex := indexItemsBy(from, ItemKeyFields[first:]), indexItemsBy(to, ItemKeyFields[first:])
		if fromIndex == nil || toIndex == nil {
			continue
		}
		positions := slices.Repeat([]int{-1}, len(from.Items))
		for i, key := range fromIndex.Keys {
			if at, ok := toIndex.byText[key.Text]; ok {
				positions[i] = at
			}
		}
		return positions, true
	}
	return nil, false
}

// KeyedPointers converts between a pointer by position, such as "/items/0/name", and a keyed
// one, such as "/items/item=bow/name". It remembers the arrays that it has indexed,
// so they must not change while it is in use. It is not safe for concurrent use.
type KeyedPointers map[*Value]*ItemIndex

// ByKey names each item on the way by its key, in the arrays that have keys.
func (k KeyedPointers) ByKey(root *Value, pointer string) string {
	return k.rewrite(root, pointer, func(array *Value, position int) string {
		if index := k.index(array); index != nil {
			return index.Keys[position].String()
		}
		return strconv.Itoa(position)
	})
}

// ByPosition names each item on the way by its position. What leads nowhere stays as it is written.
func (k KeyedPointers) ByPosition(root *Value, pointer string) string {
	return k.rewrite(root, pointer, func(_ *Value, position int) string { return strconv.Itoa(position) })
}

func (k KeyedPointers) rewrite(v *Value, pointer string, name func(array *Value, position int) string) string {
	if !strings.HasPrefix(pointer, "/") {
		return pointer
	}
	var rewritten string
	for _, segment := range Segments(pointer) {
		next := v.Get(segment)
		if position := k.position(v, segment); position >= 0 {
			next, segment = v.Items[position], name(v, position)
		}
		v, rewritten = next, Child(rewritten, segment)
	}
	return rewritten
}

// position returns the item of an array that a segment names, or -1.
func (k KeyedPointers) position(array *Value, segment string) int {
	field, text, keyed := strings.Cut(segment, "=")
	switch {
	case !array.Is(Array):
		return -1
	case !keyed:
		return array.itemPosition(segment)
	case text == "":
		return -1
	}
	hasKey := func(item *Value) bool { return scalarText(item.Get(field)) == text }
	if index := k.index(array); index != nil {
		if at := index.Find(ItemKey{field, text}); at >= 0 && hasKey(array.Items[at]) {
			return at
		}
	}
	// Other items may have lost their keys since the pointer was written. It holds while it fits only one.
	at := slices.IndexFunc(array.Items, hasKey)
	if at < 0 || slices.ContainsFunc(array.Items[at+1:], hasKey) {
		return -1
	}
	return at
}

func (k KeyedPointers) index(array *Value) *ItemIndex {
	index, known := k[array]
	if !known {
		index = IndexItems(array)
		k[array] = index
	}
	return index
}
