package edit

import (
	"slices"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Entry is a recorded change of a draft, with who made it.
type Entry struct {
	Change Change `json:"change"`
	// Draft is the draft's key. It is set once the change is published.
	Draft string    `json:"draft,omitempty"`
	Actor string    `json:"actor"`
	At    time.Time `json:"at"`
	// Number rises with each change of the draft. EditVersion is the draft's after the request that made the change.
	Number      int `json:"-"`
	EditVersion int `json:"-"`
}

// ChangesOf returns the change of each entry.
func ChangesOf(entries []Entry) []Change {
	changes := make([]Change, len(entries))
	for i, entry := range entries {
		changes[i] = entry.Change
	}
	return changes
}

// DoesNothing reports whether a recorded change leaves its value as it found it.
func (c Change) DoesNothing() bool { return jsondoc.Equal(c.Expected, c.Value) }

// Blob returns the hash of the file that a change gives, or "".
func (c Change) Blob() string {
	if c.Path == "" {
		return ""
	}
	return c.Value.Str()
}

// Overlaps reports whether two changes are of the same value, or one is of a part of the other's.
func (c Change) Overlaps(other Change) bool {
	_, isInside := below(c.Pointer, other.Pointer)
	_, isAround := below(other.Pointer, c.Pointer)
	return c.Path == other.Path && c.Kind == other.Kind && c.Key == other.Key && (isInside || isAround)
}

// Parts divides an entry into one for each of the smallest values that its change makes different.
func (e Entry) Parts() (parts []Entry) {
	for _, part := range differences(e.Change) {
		e.Change = part
		parts = append(parts, e)
	}
	return parts
}

// Combine makes one entry of successive changes of one value, and leaves out those that then do nothing.
// Other sources conflict with the result only where the changes made a difference in the end.
func Combine(entries []Entry) (combined []Entry) {
	type definitionKey struct{ kind, key string }
	positions := map[definitionKey][]int{}
	for _, entry := range entries {
		c := entry.Change
		key, earlier := definitionKey{c.Kind, c.Key}, -1
		for _, i := range slices.Backward(positions[key]) {
			if combined[i].Change.Overlaps(c) {
				earlier = i
				break
			}
		}
		if earlier >= 0 && canCombine(combined[earlier].Change, c, earlier == len(combined)-1) {
			entry.Change.Expected, entry.Change.Beside = combined[earlier].Change.Expected, combined[earlier].Change.Beside
			combined[earlier] = entry
			continue
		}
		if c.Path != "" {
			// A file may hold any definition, so no change is moved past it.
			clear(positions)
		}
		positions[key] = append(positions[key], len(combined))
		combined = append(combined, entry)
	}
	return slices.DeleteFunc(combined, func(entry Entry) bool { return entry.Change.DoesNothing() })
}

func canCombine(first, second Change, areAdjacent bool) bool {
	isSameValue := first.Pointer == second.Pointer && first.Locale == second.Locale && first.OnlyHere == second.OnlyHere &&
		first.CarryTranslations == second.CarryTranslations
	// A translation may be shared with other addresses, and a file with any definition, so a change in between may depend on it.
	isShared := first.Locale != "" || first.CarryTranslations || first.Path != ""
	// A value that is removed and added again moves to the end of its object.
	return isSameValue && first.Value != nil && (areAdjacent || !isShared)
}
