package edit

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// splitter reverses the compiler's merge. It divides a change between a patch and the files below it:
// what the patch mentions changes in the patch, and the rest is passed down. So is whatever the patch cannot express.
type splitter struct {
	*document
	// keepsNewFields is set if the definition comes from a workbook, to which no field can be added.
	keepsNewFields bool
}

// merge is one place in a definition. The patch turned below into old. Any of the three may be absent.
type merge struct {
	below, patch, old *jsondoc.Value
	pointer           string
}

// split returns the value below and the patch that together give wanted.
func (s splitter) split(m merge, wanted *jsondoc.Value) (below, patch *jsondoc.Value) {
	areAll := func(kind jsondoc.Kind) bool { return m.below.Is(kind) && m.patch.Is(kind) && wanted.Is(kind) }
	switch {
	case jsondoc.Equal(m.old, wanted):
		return m.below, m.patch
	case m.patch == nil && (m.old != nil || !s.keepsNewFields):
		return wanted, nil
	case areAll(jsondoc.Object):
		return s.splitObject(m, wanted)
	case areAll(jsondoc.Array) && s.input.MergesByKey && slices.ContainsFunc(m.patch.Items, isObject):
		return s.splitByKey(m, wanted)
	case areAll(jsondoc.Array) && s.isNumbered(m.pointer):
		return s.splitByPosition(m, wanted)
	}
	return s.override(m.below, wanted, m.pointer)
}

func isObject(v *jsondoc.Value) bool { return v.Is(jsondoc.Object) }

func (s splitter) isNumbered(pointer string) bool {
	return s.Table != nil && s.Table.NumberedLists[pointer]
}

// override has the patch say all in which wanted differs from below.
func (s splitter) override(below, wanted *jsondoc.Value, pointer string) (_, patch *jsondoc.Value) {
	isNull := func(member jsondoc.Member) bool { return member.Value.Is(jsondoc.Null) }
	switch {
	case wanted == nil && below != nil && s.Table == nil:
		return below, &jsondoc.Value{Kind: jsondoc.Null}
	case wanted == nil, wanted.Is(jsondoc.Null), s.Table != nil && !fitsInPatchTable(below, wanted):
		return wanted, nil
	case below == nil:
		return nil, wanted
	case isObject(below) && isObject(wanted):
		return s.overrideObject(below, wanted, pointer)
	case slices.ContainsFunc(wanted.Members, isNull),
		below.Is(jsondoc.Array) && (s.isNumbered(pointer) || s.input.MergesByKey && slices.ContainsFunc(wanted.Items, isObject)):
		return wanted, nil
	}
	return below, wanted
}

// fitsInPatchTable is false for a blank cell, which changes nothing, and for a number or Boolean over a text, which stays a text.
func fitsInPatchTable(below, wanted *jsondoc.Value) bool {
	hasBlank := false
	wanted.Walk(func(_ string, part *jsondoc.Value) { hasBlank = hasBlank || formats.IsBlank(part) })
	return !hasBlank && (!below.Is(jsondoc.String) || !wanted.Is(jsondoc.Number) && !wanted.Is(jsondoc.Bool))
}

func (s splitter) overrideObject(below, wanted *jsondoc.Value, pointer string) (_, patch *jsondoc.Value) {
	return divideMembers(below, jsondoc.NewObject(), wanted, func(key string, below, _, wanted *jsondoc.Value) (_, _ *jsondoc.Value) {
		if jsondoc.Equal(below, wanted) {
			return below, nil
		}
		return s.override(below, wanted, jsondoc.Child(pointer, key))
	})
}

func (s splitter) splitObject(m merge, wanted *jsondoc.Value) (below, patch *jsondoc.Value) {
	old := m.old.ByKey()
	return divideMembers(m.below, m.patch, wanted, func(key string, below, patch, wanted *jsondoc.Value) (_, _ *jsondoc.Value) {
		return s.split(merge{below, patch, old[key], jsondoc.Child(m.pointer, key)}, wanted)
	})
}

// divideMembers calls divide for each key of three objects, and returns the two objects that it makes.
func divideMembers(
	below, patch, wanted *jsondoc.Value, divide func(key string, below, patch, wanted *jsondoc.Value) (_, _ *jsondoc.Value),
) (newBelow, newPatch *jsondoc.Value) {
	belows, patches, wanteds, seen := below.ByKey(), patch.ByKey(), wanted.ByKey(), map[string]bool{}
	newBelow, newPatch = below.Shallow(), patch.Shallow()
	newBelow.Members, newPatch.Members = nil, nil
	for _, member := range slices.Concat(wanted.Members, below.Members, patch.Members) {
		if key := member.Key; !seen[key] {
			seen[key] = true
			lower, upper := divide(key, belows[key], patches[key], wanteds[key])
			appendMember(newBelow, key, lower)
			appendMember(newPatch, key, upper)
		}
	}
	return newBelow, newPatch
}

func appendMember(object *jsondoc.Value, key string, value *jsondoc.Value) {
	if value != nil {
		object.Members = append(object.Members, jsondoc.Member{Key: key, Value: value})
	}
}

// splitByPosition is for columns such as "drops[1].count". It passes the whole array down if items come or go among those of the patch.
func (s splitter) splitByPosition(m merge, wanted *jsondoc.Value) (below, patch *jsondoc.Value) {
	mentioned := len(m.patch.Items)
	if len(wanted.Items) != len(m.old.Items) && mentioned > min(len(wanted.Items), len(m.below.Items)) {
		return wanted, nil
	}
	below, patch = m.below.Shallow(), jsondoc.NewArray()
	below.Items = append(below.Items[:min(mentioned, len(below.Items))], wanted.Items[mentioned:]...)
	for i, upper := range m.patch.Items {
		if upper.Is(jsondoc.Null) {
			upper = nil
		}
		if i < len(m.below.Items) {
			below.Items[i], upper = s.split(merge{below.Items[i], upper, m.old.Items[i], jsondoc.Index(m.pointer, i)}, wanted.Items[i])
		} else {
			upper = wanted.Items[i]
		}
		if upper == nil {
			upper = &jsondoc.Value{Kind: jsondoc.Null}
		}
		patch.Items = append(patch.Items, upper)
	}
	return below, patch
}

// keyedPatch is an array of a patch with the strategy "mergeByKey", while it is divided.
type keyedPatch struct {
	index *jsondoc.ItemIndex
	// changes has the position in the patch of what it says about each item below, and additions that of each item that it adds.
	changes   map[int]int
	additions map[string]int
}

// splitByKey passes the whole array down if its items change their order or their keys.
func (s splitter) splitByKey(m merge, wanted *jsondoc.Value) (below, patch *jsondoc.Value) {
	k := keyedPatch{jsondoc.IndexItems(m.below), map[int]int{}, map[string]int{}}
	inBelow, isKeyed := jsondoc.MatchItems(wanted, m.below)
	inOld, _ := jsondoc.MatchItems(wanted, m.old)
	if !isKeyed || inOld == nil || !k.read(m.patch) {
		return wanted, nil
	}
	// Items start as removed from both arrays, except those that the patch removes.
	lower, upper := make([]*jsondoc.Value, len(m.below.Items)), make([]*jsondoc.Value, len(m.patch.Items))
	for at, i := range k.changes {
		if m.patch.Items[i].Get(compiler.RemoveKey).IsTrue() && !slices.Contains(inBelow, at) {
			lower[at], upper[i] = m.below.Items[at], m.patch.Items[i]
		}
	}
	// order has each wanted item's place in what the merge will give.
	var order []int
	isPastBelow := false
	for n, item := range wanted.Items {
		key, hasKey := k.index.KeyOf(item)
		added, isAdded := k.additions[key.Text]
		switch at := inBelow[n]; {
		case !hasKey:
			return wanted, nil
		case at >= 0:
			if !s.splitItem(m, k, at, m.old.At(jsondoc.Index("", inOld[n])), item, lower, upper) {
				return wanted, nil
			}
			order = append(order, at)
		case isAdded:
			upper[added], order, isPastBelow = item, append(order, len(wanted.Items)+len(m.below.Items)+added), true
		case isPastBelow:
			order, upper = append(order, len(wanted.Items)+len(m.below.Items)+len(upper)), append(upper, item)
		default:
			order, lower = append(order, len(lower)), append(lower, item)
		}
	}
	if !slices.IsSorted(order) {
		return wanted, nil
	}
	if patch = withItems(m.patch, upper); len(patch.Items) == 0 {
		patch = nil
	}
	return withItems(m.below, lower), patch
}

func (k keyedPatch) read(patch *jsondoc.Value) bool {
	if k.index == nil {
		return false
	}
	for i, change := range patch.Items {
		key, hasKey := k.index.KeyOf(change)
		if !hasKey {
			return false
		}
		if at := k.index.Find(key); at >= 0 {
			k.changes[at] = i
		} else {
			k.additions[key.Text] = i
		}
	}
	return true
}

// splitItem fills in lower and upper for the item at a position below. It gives false if the patch would no longer find the item.
func (s splitter) splitItem(m merge, k keyedPatch, at int, old, wanted *jsondoc.Value, lower, upper []*jsondoc.Value) bool {
	i, isMentioned := k.changes[at]
	if !isMentioned || old == nil {
		lower[at] = wanted
		return true
	}
	written := m.patch.Items[i]
	key, _ := k.index.KeyOf(written)
	changes := compiler.WithoutFields(written, key.Field, compiler.RemoveKey)
	below, patch := s.splitObject(merge{m.below.Items[at], changes, old, jsondoc.Index(m.pointer, i)}, wanted)
	lower[at], upper[i] = below, carry(written, changes, patch)
	newKey, _ := k.index.KeyOf(upper[i])
	return newKey == key && jsondoc.Equal(below.Get(key.Field), m.below.Items[at].Get(key.Field))
}

// withItems returns a copy of an array that has those of the items that are not nil.
func withItems(array *jsondoc.Value, items []*jsondoc.Value) *jsondoc.Value {
	array = array.Shallow()
	array.Items = slices.DeleteFunc(items, func(item *jsondoc.Value) bool { return item == nil })
	return array
}
