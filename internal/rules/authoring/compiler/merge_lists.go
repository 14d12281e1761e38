package compiler

import (
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// removeKey marks an item of a list that a patch removes.
const removeKey = "$remove"

// removes reports whether a patch of an artifact removes the definition for which it has this value.
func (s *source) removes(change *jsondoc.Value) bool {
	return s.strategy != strategyReplace && (change.Is(jsondoc.Null) || s.keyFields != nil && change.Get(removeKey).IsTrue())
}

// changesIn returns what a patch of an artifact changes in one definition. The fields of a row that only find it are no changes.
func (s *source) changesIn(change *jsondoc.Value) *jsondoc.Value {
	if s.keyFields == nil {
		return change
	}
	return withoutFields(change, append([]string{removeKey}, s.keyFields...))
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
	if parts := strings.SplitN(pointer, "/", 4); len(parts) == 4 && s.isNumberedList("/"+parts[3]) {
		return s.mergeByPosition(old, patch, pointer)
	}
	return patch
}

// mergeByPosition applies columns such as "drops[1].count", which leave the other items as they are.
func (s *source) mergeByPosition(old, patch *jsondoc.Value, pointer string) *jsondoc.Value {
	merged := generated(jsondoc.Array, "", patch)
	merged.Items = old.Items
	for i, change := range patch.Items {
		if i >= len(merged.Items) {
			merged.Items = append(merged.Items, change)
		} else if !change.Is(jsondoc.Null) {
			merged.Items[i] = s.merge(merged.Items[i], change, jsondoc.Index(pointer, i))
		}
	}
	return merged
}
