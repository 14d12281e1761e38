package jsondoc

import (
	"strconv"
	"strings"
)

var (
	pointerEscaper   = strings.NewReplacer("~", "~0", "/", "~1")
	pointerUnescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// Child returns the RFC 6901 pointer to a key below pointer.
func Child(pointer, key string) string { return pointer + "/" + pointerEscaper.Replace(key) }

// Index returns the pointer to an array's item below pointer.
func Index(pointer string, i int) string { return pointer + "/" + strconv.Itoa(i) }

// Step leads from a container to one of its children.
type Step struct {
	Key string
	// Index selects an array's item. It is -1 for an object's Key.
	Index int
}

// KeyStep returns the step to a member of an object.
func KeyStep(key string) Step { return Step{Key: key, Index: -1} }

// ItemStep returns the step to an item of an array.
func ItemStep(index int) Step { return Step{Index: index} }

// IsItem reports whether the step leads into an array.
func (s Step) IsItem() bool { return s.Index >= 0 }

// Trail is the way from the root to a value. A walk keeps one, so that it
// builds a pointer string only where it needs one.
type Trail []Step

// Push goes one level down.
func (t *Trail) Push(step Step) { *t = append(*t, step) }

// Pop goes one level up.
func (t *Trail) Pop() { *t = (*t)[:len(*t)-1] }

// Pointer returns the trail as a pointer.
func (t *Trail) Pointer() string {
	var pointer strings.Builder
	for _, step := range *t {
		if step.IsItem() {
			pointer.WriteString(Index("", step.Index))
		} else {
			pointer.WriteString(Child("", step.Key))
		}
	}
	return pointer.String()
}

// Segments returns the keys and indices that a pointer is made of.
func Segments(pointer string) []string {
	segments := strings.Split(pointer, "/")[1:]
	for i, segment := range segments {
		segments[i] = pointerUnescaper.Replace(segment)
	}
	return segments
}

// At returns the value that pointer leads to, or nil.
func (v *Value) At(pointer string) *Value {
	if pointer != "" && pointer[0] != '/' {
		return nil
	}
	for _, segment := range Segments(pointer) {
		v = v.child(segment)
	}
	return v
}

// Nearest returns the value that pointer leads to, or else the last one on its
// way: the position to show for something that is missing.
func (v *Value) Nearest(pointer string) *Value {
	for _, segment := range Segments(pointer) {
		next := v.child(segment)
		if next == nil {
			break
		}
		v = next
	}
	return v
}

func (v *Value) child(segment string) *Value {
	if !v.Is(Array) {
		return v.Get(segment)
	}
	if i := v.itemPosition(segment); i >= 0 {
		return v.Items[i]
	}
	return nil
}

// itemPosition returns the item that an index names, or -1. An index has one spelling: "01" and "+1" lead nowhere.
func (v *Value) itemPosition(segment string) int {
	if i, err := strconv.Atoi(segment); err == nil && i >= 0 && i < len(v.Items) && strconv.Itoa(i) == segment {
		return i
	}
	return -1
}

// Walk visits v and everything below it in written order, parents first.
func (v *Value) Walk(visit func(pointer string, value *Value)) { v.walk("", visit) }

func (v *Value) walk(pointer string, visit func(string, *Value)) {
	visit(pointer, v)
	for i, item := range v.Items {
		item.walk(Index(pointer, i), visit)
	}
	for _, member := range v.Members {
		member.Value.walk(Child(pointer, member.Key), visit)
	}
}
