package compiler

import (
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// RemoveKey marks a row of a table, or an item of a list, that a patch removes.
const RemoveKey = "$remove"

const codePatchItem = "PATCH_ITEM_UNMATCHED"

// removes reports whether a patch of an artifact removes the definition for which it has this value.
func (s *source) removes(change *jsondoc.Value) bool {
	return s.strategy != strategyReplace && (change.Is(jsondoc.Null) || s.keyFields != nil && change.Get(RemoveKey).IsTrue())
}

// changesIn returns what a patch of an artifact changes in one definition. The fields of a row that only find it are no changes.
func (s *source) changesIn(change *jsondoc.Value) *jsondoc.Value {
	if s.keyFields == nil {
		return change
	}
	return WithoutFields(change, append([]string{RemoveKey}, s.keyFields...)...)
}

// additionIn returns the definition that a patch of an artifact adds. A row's "$remove" is no field of it.
func (s *source) additionIn(change *jsondoc.Value) *jsondoc.Value {
	if s.keyFields == nil {
		return change
	}
	return WithoutFields(change, RemoveKey)
}

// keepText keeps a text a text where a table's patch only looks like a number or a Boolean, such as the name "1984".
func (s *source) keepText(old, patch *jsondoc.Value) *jsondoc.Value {
	table := s.document.Table
	if table == nil || !old.Is(jsondoc.String) || !patch.Is(jsondoc.Number) && !patch.Is(jsondoc.Bool) {
		return patch
	}
	if cell := table.Cells[patch.Offset]; !table.ColumnOf(cell).IsDeclared && !table.ColumnOf(cell).IsList {
		return generated(jsondoc.String, cell.Text, patch)
	}
	return patch
}

// mergeArrays returns the array that a patch leaves at a pointer, which starts with the artifact and the definition.
func (s *source) mergeArrays(old, patch *jsondoc.Value, pointer string) *jsondoc.Value {
	parts := strings.SplitN(pointer, "/", 4)
	isNumbered := len(parts) == 4 && s.isNumberedList("/"+parts[3])
	switch {
	case s.strategy == strategyMergeByKey && slices.ContainsFunc(patch.Items, hasKeyField):
		return s.mergeByKey(old, patch, pointer)
	case isNumbered:
		return s.mergeByPosition(old, patch, pointer)
	case s.strategy == strategyMergeByKey && slices.ContainsFunc(patch.Items, isObject) && slices.ContainsFunc(old.Items, hasKeyField):
		// This reports the objects without a key, which would otherwise replace the whole array.
		return s.mergeByKey(old, patch, pointer)
	}
	s.checker.checkLoss(old, patch, pointer)
	return patch
}

func isObject(v *jsondoc.Value) bool { return v.Is(jsondoc.Object) }

func hasKeyField(item *jsondoc.Value) bool {
	return slices.ContainsFunc(jsondoc.ItemKeyFields, func(field string) bool { return item.Get(field) != nil })
}

// mergeByKey merges each object into the one with its key, and appends the new ones.
func (s *source) mergeByKey(old, patch *jsondoc.Value, pointer string) *jsondoc.Value {
	const bytesPerItem = 64
	s.reread += bytesPerItem * len(old.Items)
	index := jsondoc.IndexItems(old)
	if index == nil {
		s.log.errorf(s.valuePosition(patch), codePatchItem, `the objects of the array that this changes cannot be told apart by any of %q; `+
			`give each its own "key", or replace the array in a patch with the strategy "merge"`, jsondoc.ItemKeyFields)
		return old
	}
	merged, seen := generated(jsondoc.Array, "", patch), map[string]bool{}
	merged.Items = slices.Clone(old.Items)
	for _, change := range patch.Items {
		key, hasKey := index.KeyOf(change)
		isRemoval := change.Get(RemoveKey).IsTrue()
		change.Delete(RemoveKey)
		switch i := index.Find(key); {
		case change.Is(jsondoc.Null) && s.document.Table != nil:
			// The columns of this item are blank.
		case !hasKey:
			s.log.errorf(s.valuePosition(change), codePatchItem, "this has no key to find it by; add one of %q", jsondoc.ItemKeyFields)
		case seen[key.Text] || i >= 0 && merged.Items[i] == nil:
			s.log.errorf(s.valuePosition(change), codePatchItem, "the object with %.140s is already in this array of the patch; keep one", key)
		case isRemoval && i < 0:
			s.log.warnf(s.valuePosition(change), codePatchItem, "the array has no object with %.140s, so nothing is removed", key)
		case isRemoval:
			s.checker.checkRemoval(merged.Items[i], change, jsondoc.Child(pointer, key.Text))
			merged.Items[i], s.cleared = nil, append(s.cleared, jsondoc.Index(pointer, i))
		case i < 0:
			s.checker.checkNewItem(index, key, change, pointer)
			merged.Items = append(merged.Items, change)
		default:
			merged.Items[i] = s.merge(merged.Items[i], WithoutFields(change, key.Field), jsondoc.Index(pointer, i))
		}
		seen[key.Text] = true
	}
	merged.Items = slices.DeleteFunc(merged.Items, func(item *jsondoc.Value) bool { return item == nil })
	return merged
}

// checkRemovals warns of each "$remove" in an array of a patch that the merge has not used up, and that is therefore stored as data.
func (s *source) checkRemovals(v *jsondoc.Value) {
	for _, item := range v.Items {
		if mark := item.Get(RemoveKey); mark.IsTrue() && v != s.document.Root {
			s.log.warnf(s.valuePosition(mark), codePatchItem,
				`this removes nothing, and is stored as a field; it needs "patchStrategy": "mergeByKey", and an array that the target has`)
		}
		s.checkRemovals(item)
	}
	for _, member := range v.Members {
		s.checkRemovals(member.Value)
	}
}

// mergeByPosition applies columns such as "drops[1].count", which leave the other items as they are.
func (s *source) mergeByPosition(old, patch *jsondoc.Value, pointer string) *jsondoc.Value {
	merged := generated(jsondoc.Array, "", patch)
	merged.Items = slices.Clone(old.Items)
	for i, change := range patch.Items {
		if i >= len(merged.Items) {
			merged.Items = append(merged.Items, change)
		} else if !change.Is(jsondoc.Null) {
			merged.Items[i] = s.merge(merged.Items[i], change, jsondoc.Index(pointer, i))
		}
	}
	return merged
}
