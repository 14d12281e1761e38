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
		v = v.step(segment)
	}
	return v
}

// Nearest returns the value that pointer leads to, or else the last one on its
// way: the place to show for something that is missing.
func (v *Value) Nearest(pointer string) *Value {
	for _, segment := range Segments(pointer) {
		next := v.step(segment)
		if next == nil {
			break
		}
		v = next
	}
	return v
}

func (v *Value) step(segment string) *Value {
	if !v.Is(Array) {
		return v.Get(segment)
	}
	if i, err := strconv.Atoi(segment); err == nil && i >= 0 && i < len(v.Items) {
		return v.Items[i]
	}
	return nil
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
