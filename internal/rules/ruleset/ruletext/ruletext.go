// Package ruletext reads the basic types of the ruleset format: ids, texts that
// are safe in a prompt, dice and scalars. Like the readers of package shape,
// each gives its zero value for a node that is absent.
package ruletext

import (
	"math"
	"regexp"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// Lengths, in UTF-16 code units.
const (
	MaxSID    = 40
	MaxLabel  = 80
	MaxScalar = 4000
)

var (
	slugPattern   = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	sidPattern    = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)
	dicePattern   = regexp.MustCompile(`^[1-9]\d{0,2}d([2-9]|[1-9]\d{1,3})([+-]\d{1,4})?$`)
	sha256Pattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
	unsafePattern = regexp.MustCompile(`[\x00-\x1F\x7F\x{85}\x{2028}\x{2029}\[\]]|\{\{|\}\}`)
)

// IsSID reports whether text is a short id, which has underscores and no hyphens.
func IsSID(text string) bool { return len(text) <= MaxSID && sidPattern.MatchString(text) }

// Slug reads the id of a ruleset, a package or a catalog entry.
func Slug(n shape.Node, most int) string {
	return Matching(n, most, slugPattern, `lower-case letters and digits joined by hyphens, such as "salt-marsh"`)
}

// SID reads any other id.
func SID(n shape.Node) string {
	return Matching(n, MaxSID, sidPattern, `a lower-case letter followed by letters, digits and underscores, such as "low_magic"`)
}

// Dice reads a roll.
func Dice(n shape.Node) string {
	return Matching(n, shape.Unbounded, dicePattern, `dice such as "2d6" or "1d8+2"`)
}

// SHA256 reads a file's checksum.
func SHA256(n shape.Node) string {
	return Matching(n, shape.Unbounded, sha256Pattern, "64 lower-case hex digits")
}

// Matching reads a text that must fit a pattern, which wanted puts into words.
func Matching(n shape.Node, most int, pattern *regexp.Regexp, wanted string) string {
	text := n.Text(1, most)
	if text != "" && !pattern.MatchString(text) {
		n.Failf("is %.80q; it must be %s", text, wanted)
	}
	return text
}

// Safe reads one line of text that cannot be mistaken for a tag or a macro.
func Safe(n shape.Node, most int) string {
	text := n.Text(1, most)
	if found := unsafePattern.FindString(text); found != "" {
		n.Failf("contains %q; line breaks, control characters, square brackets and double braces are not allowed", found)
	}
	return text
}

// Label reads a displayed name.
func Label(n shape.Node) Text { return SafeText(n, MaxLabel) }

// Text is something that a player reads, untranslated, with the address where it is written.
// A translation may override the text at one address.
type Text struct {
	Source string
	// Address has no Kind and no Key for a text in the ruleset's own file.
	Address translation.Address
}

// TextAt returns source with the address of the node that it was read from.
func TextAt(n shape.Node, source string) Text {
	if source == "" {
		return Text{}
	}
	return Text{source, translation.Address{Pointer: n.Pointer()}}
}

// SafeText is Safe for a text that is displayed.
func SafeText(n shape.Node, most int) Text { return TextAt(n, Safe(n, most)) }

// IDOf reads the "id" that an object must have.
func IDOf(object shape.Node) string { return SID(object.Key("id").Required()) }

// LabelOf reads the "label" that an object must have.
func LabelOf(object shape.Node) Text { return Label(object.Key("label").Required()) }

// Number reads any finite number, or gives fallback.
func Number(n shape.Node, fallback float64) float64 {
	return n.FloatOr(fallback, -math.MaxFloat64, math.MaxFloat64)
}

// Exactly requires one number, such as the only version of a format.
func Exactly(n shape.Node, want float64) {
	if got, _ := n.Value.Float(); n.Required().Expect(jsondoc.Number) && got != want {
		n.Failf("is %.40s; it must be %v", n.Value.Text, want)
	}
}

// Scalar reads a finite number, true or false, or a string.
func Scalar(n shape.Node) *jsondoc.Value {
	if !n.Present() {
		return nil
	}
	switch n.Value.Kind {
	case jsondoc.Number:
		Number(n, 0)
	case jsondoc.String:
		n.Text(0, MaxScalar)
	case jsondoc.Bool:
	default:
		n.Failf("must be a number, a string, true or false, not %s", n.Value.Kind)
		return nil
	}
	return n.Value
}

// Unique fails for each object whose "id" an earlier one has, and returns the objects.
func Unique(objects []shape.Node) []shape.Node {
	seen := make(map[string]bool, len(objects))
	for _, object := range objects {
		id := object.Value.Get("id").Str()
		if seen[id] && id != "" {
			object.Key("id").Failf("repeats the id %.80q", id)
		}
		seen[id] = true
	}
	return objects
}

// OneKey returns the one of keys that an object has. It fails, and gives "",
// if the object has none of them or several.
func OneKey(object shape.Node, keys ...string) string {
	if !object.Expect(jsondoc.Object) {
		return ""
	}
	var found []string
	for _, key := range keys {
		if object.Value.Get(key) != nil {
			found = append(found, key)
		}
	}
	if len(found) != 1 {
		object.Failf("must have exactly one of the keys %s; it has %d", strings.Join(keys, ", "), len(found))
		return ""
	}
	return found[0]
}
