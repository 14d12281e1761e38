package jsonedit

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Pair is a child that an object or array is to have, with the child of the file that it is written over.
type Pair struct {
	// Old is a position among the old children, or -1 for a new child.
	Old int
	// Key is "" in an array.
	Key   string
	Value *jsondoc.Value
}

// Pairs lists the children of wanted in the order in which to write them, given two objects or two arrays.
// The old children that stay keep their order, and an object's new keys go last.
func Pairs(old, wanted *jsondoc.Value) []Pair {
	if wanted.Is(jsondoc.Array) {
		return pairItems(old, wanted)
	}
	pairs, pending := make([]Pair, 0, len(wanted.Members)), wanted.ByKey()
	for i, member := range old.Members {
		if value := pending[member.Key]; value != nil {
			pairs = append(pairs, Pair{i, member.Key, value})
			delete(pending, member.Key)
		}
	}
	for _, member := range wanted.Members {
		if pending[member.Key] != nil {
			pairs = append(pairs, Pair{-1, member.Key, member.Value})
		}
	}
	return pairs
}

// pairItems first pairs the items that it can recognise, and then those between them by position.
func pairItems(old, wanted *jsondoc.Value) []Pair {
	pairs, recognised := make([]Pair, len(wanted.Items)), recognise(old, wanted)
	next := 0
	for i, item := range wanted.Items {
		pairs[i] = Pair{Old: -1, Value: item}
		if at := recognised(i, next); at >= next {
			pairs[i].Old, next = at, at+1
		}
	}
	isTaken := make([]bool, len(old.Items))
	for _, pair := range pairs {
		if pair.Old >= 0 {
			isTaken[pair.Old] = true
		}
	}
	next = 0
	for i := range pairs {
		if pairs[i].Old < 0 && next < len(old.Items) && !isTaken[next] {
			pairs[i].Old = next
		}
		next = max(next, pairs[i].Old+1)
	}
	return pairs
}

// recognise returns a function that finds a wanted item among the old ones, preferably from a position on. It gives -1 if it cannot.
// An item is recognised by the place in the file that it was read from, by its key, or by its value.
func recognise(old, wanted *jsondoc.Value) func(i, from int) int {
	type origin struct{ source, offset int32 }
	byOrigin := make(map[origin]int, len(old.Items))
	for i, item := range slices.Backward(old.Items) {
		byOrigin[origin{item.Source, item.Offset}] = i
	}
	var byKey []int
	var byHash map[string][]int
	return func(i, from int) int {
		item := wanted.Items[i]
		if at, ok := byOrigin[origin{item.Source, item.Offset}]; ok && at >= from && item.Is(jsondoc.Object) {
			return at
		}
		if byHash == nil {
			byKey, _ = jsondoc.MatchItems(wanted, old)
			byHash = map[string][]int{}
			for at, other := range old.Items {
				hash := jsondoc.Canonical.Hash(other)
				byHash[hash] = append(byHash[hash], at)
			}
		}
		if byKey != nil {
			return byKey[i]
		}
		if len(old.Items) == len(wanted.Items) {
			return i
		}
		same := byHash[jsondoc.Canonical.Hash(item)]
		if n, _ := slices.BinarySearch(same, from); n < len(same) {
			return same[n]
		}
		return -1
	}
}
