package diff

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// maxComparisons bounds the search for the equal items of two arrays without keys.
const maxComparisons = 100_000

// compareArrays compares each item with its old version, so that one item put in or taken out is one
// change, not one for each item after it. A new order is one change too, of the whole array.
func (c *comparer) compareArrays(pointer string, before, after *jsondoc.Value) {
	if equal(before, after) {
		return
	}
	oldPositions, hasKeys := jsondoc.MatchItems(after, before)
	if hasKeys {
		matchRenamed(oldPositions, before, after)
	} else {
		oldPositions = matchByValue(before.Items, after.Items)
	}
	matched := slices.DeleteFunc(slices.Clone(oldPositions), func(old int) bool { return old < 0 })
	isKept := make([]bool, len(before.Items))
	for _, old := range matched {
		isKept[old] = true
	}
	for i := range max(len(before.Items), len(after.Items)) {
		at := jsondoc.Index(pointer, i)
		if i < len(before.Items) && !isKept[i] {
			c.add(at, before.Items[i], nil, after)
		}
		if i < len(after.Items) && oldPositions[i] < 0 {
			c.add(at, nil, after.Items[i], after)
		} else if i < len(after.Items) {
			c.compare(at, before.Items[oldPositions[i]], after.Items[i], after)
		}
	}
	if !slices.IsSorted(matched) {
		c.add(pointer, before, after, after)
	}
}

// matchRenamed pairs an item that is known only by a new name with the one that had its position and is gone.
// A name is a text that authors correct, which is no reason to show the whole item twice.
func matchRenamed(oldPositions []int, before, after *jsondoc.Value) {
	if len(before.Items) != len(after.Items) {
		return
	}
	isKept := map[int]bool{}
	for _, old := range oldPositions {
		isKept[old] = true
	}
	for i, key := range jsondoc.IndexItems(after).Keys {
		if key.Field == "name" && oldPositions[i] < 0 && !isKept[i] {
			oldPositions[i] = i
		}
	}
}

// matchByValue returns the old position of each current item, or -1. If the length has changed, it pairs
// as many equal items as their order allows. The items between those are paired by position.
func matchByValue(old, current []*jsondoc.Value) []int {
	positions := slices.Repeat([]int{-1}, len(current))
	for len(old) != len(current) && min(len(old), len(current)) > 0 && equal(old[len(old)-1], current[len(current)-1]) {
		old, current = old[:len(old)-1], current[:len(current)-1]
		positions[len(current)] = len(old)
	}
	var equalPairs [][2]int
	if len(old) != len(current) && len(old)*len(current) <= maxComparisons {
		equalPairs = commonSubsequence(old, current)
	}
	i, j := 0, 0
	for _, next := range append(equalPairs, [2]int{len(old), len(current)}) {
		for ; i < next[0] && j < next[1]; i, j = i+1, j+1 {
			positions[j] = i
		}
		if next[1] < len(current) {
			positions[next[1]] = next[0]
		}
		i, j = next[0]+1, next[1]+1
	}
	return positions
}

// commonSubsequence returns the positions in a and b of their longest common subsequence.
func commonSubsequence(a, b []*jsondoc.Value) (pairs [][2]int) {
	// longest[i][j] is the length of that subsequence for a[i:] and b[j:].
	longest := make([][]int, len(a)+1)
	for i := len(a); i >= 0; i-- {
		longest[i] = make([]int, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			if equal(a[i], b[j]) {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case equal(a[i], b[j]):
			pairs, i, j = append(pairs, [2]int{i, j}), i+1, j+1
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return pairs
}
