package shape

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Unbounded is the upper bound of a length that has none.
const Unbounded = math.MaxInt

// Key returns the node under a key of this object.
func (n Node) Key(key string) Node {
	n.Expect(jsondoc.Object)
	return Node{Value: n.Value.Get(key), report: n.report, parent: &n, key: key}
}

// KeyFold is Key in any letter case.
func (n Node) KeyFold(key string) Node {
	if n.Value.Get(key) == nil {
		for _, member := range n.Value.Fields() {
			if strings.EqualFold(member.Key, key) {
				return n.Key(member.Key)
			}
		}
	}
	return n.Key(key)
}

// Members returns the members of an object, in written order.
func (n Node) Members() []Node {
	if !n.Expect(jsondoc.Object) {
		return nil
	}
	nodes := make([]Node, len(n.Value.Members))
	for i, member := range n.Value.Members {
		nodes[i] = Node{Value: member.Value, report: n.report, parent: &n, key: member.Key}
	}
	return nodes
}

// Only fails for each key of this object that is not listed.
func (n Node) Only(keys ...string) {
	for _, member := range n.Members() {
		if !slices.Contains(keys, member.key) {
			member.Failf("is not a known key%s", Suggest(member.key, keys))
		}
	}
}

// Items returns the items of an array that must have from least to most of them.
func (n Node) Items(least, most int) []Node {
	if !n.Expect(jsondoc.Array) {
		return nil
	}
	n.checkLength(len(n.Value.Items), least, most, "items")
	nodes := make([]Node, len(n.Value.Items))
	for i, item := range n.Value.Items {
		nodes[i] = Node{Value: item, report: n.report, parent: &n, index: i + 1}
	}
	return nodes
}

// Each reads every item of an array with read.
func Each[T any](n Node, least, most int, read func(Node) T) []T {
	var values []T
	for _, item := range n.Items(least, most) {
		values = append(values, read(item))
	}
	return values
}

func (n Node) checkLength(length, least, most int, unit string) {
	switch {
	case length == 0 && least > 0:
		n.Failf("must not be empty")
	case length < least:
		n.Failf("has %d %s; it needs at least %d", length, unit, least)
	case length > most:
		n.Failf("has %d %s; the most allowed is %d", length, unit, most)
	}
}

// Text reads a string of least to most UTF-16 code units.
func (n Node) Text(least, most int) string {
	if !n.Expect(jsondoc.String) {
		return ""
	}
	n.checkLength(jsondoc.UTF16Len(n.Value.Text), least, most, "characters")
	return n.Value.Text
}

// TextOr reads any string, or gives fallback.
func (n Node) TextOr(fallback string) string {
	if !n.Expect(jsondoc.String) {
		return fallback
	}
	return n.Value.Text
}

// Word reads one of a closed set of strings, or gives fallback.
func Word[T ~string](n Node, fallback T, allowed ...T) T {
	if !n.Expect(jsondoc.String) {
		return fallback
	}
	if word := T(n.Value.Text); slices.Contains(allowed, word) {
		return word
	}
	names := make([]string, len(allowed))
	for i, word := range allowed {
		names[i] = string(word)
	}
	n.Failf("is %.80q; it must be one of %s", n.Value.Text, strings.Join(names, ", "))
	return fallback
}

// BoolOr reads true or false, or gives fallback.
func (n Node) BoolOr(fallback bool) bool {
	if !n.Expect(jsondoc.Bool) {
		return fallback
	}
	return n.Value.IsTrue()
}

// FloatOr reads a number from least to most, or gives fallback.
func (n Node) FloatOr(fallback, least, most float64) float64 {
	if !n.Expect(jsondoc.Number) {
		return fallback
	}
	f, ok := n.Value.Float()
	if !ok || f < least || f > most {
		n.Failf("is %.40s; it must be from %s to %s", n.Value.Text, plain(least), plain(most))
		return fallback
	}
	return f
}

// IntOr reads a whole number from least to most, or gives fallback. Numbers are
// doubles, so 3.0 is whole and the bounds must lie within ±2^53.
func (n Node) IntOr(fallback, least, most int) int {
	f := n.FloatOr(float64(fallback), float64(least), float64(most))
	if f != math.Trunc(f) {
		n.Failf("is %.40s; it must be a whole number", n.Value.Text)
		return fallback
	}
	return int(f)
}

func plain(f float64) string {
	if math.Abs(f) >= 1e21 {
		return strconv.FormatFloat(f, 'g', 3, 64)
	}
	return strconv.FormatFloat(f, 'f', -1, 64)
}

// Closest returns the candidate that word is most likely a typo of.
func Closest(word string, candidates []string) (string, bool) {
	best, bestDistance := "", min(len(word)/4+1, 3)+1
	lower := strings.ToLower(word)
	for _, candidate := range candidates {
		if gap := len(candidate) - len(word); gap >= bestDistance || -gap >= bestDistance {
			continue
		}
		if distance := levenshtein.ComputeDistance(lower, strings.ToLower(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

// Suggest returns `; did you mean "x"?` to end a message with, or "".
func Suggest(word string, candidates []string) string {
	if closest, ok := Closest(word, candidates); ok {
		return fmt.Sprintf("; did you mean %q?", closest)
	}
	return ""
}
