// Package naming turns the names of kinds, keys and enum values into GraphQL
// names. Each name depends only on the text it is made from, so new content
// never renames what exists, and different texts almost never meet in one name.
//
// Clients are compiled against these names: no rule here may ever change.
package naming

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

var (
	plainKey       = regexp.MustCompile(`^[A-Za-z]([A-Za-z0-9_]*[A-Za-z0-9])?$`)
	underscoredKey = regexp.MustCompile(`^_[A-Za-z]([A-Za-z0-9_]*[A-Za-z0-9])?$`)
	hyphenatedKey  = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9]*(-[A-Za-z0-9]+)+$`)
	keySuffix      = regexp.MustCompile(`^(.*[a-z0-9])(?:Id|ID|Key|_id|_key)(s?)$`)
	word           = regexp.MustCompile(`[A-Za-z0-9]+`)
)

// Field names the field for a key of the content. "id" is renamed because
// client caches merge objects by it, and a leading "_" is kept for the fields
// that the server adds.
func Field(key string) string { return identifier(key, key == "id") }

// EnumValue names one value of an enum.
func EnumValue(value string) string {
	return identifier(value, value == "true" || value == "false" || value == "null")
}

// FilterField names a field within a filter, where the operators are taken.
func FilterField(field string) string {
	if slices.Contains([]string{"and", "or", "not", "isNull"}, field) {
		return field + "_"
	}
	return field
}

func identifier(text string, reserved bool) string {
	switch {
	case reserved || underscoredKey.MatchString(text):
		return text + "_"
	case plainKey.MatchString(text):
		return text
	case hyphenatedKey.MatchString(text):
		return strings.ReplaceAll(text, "-", "_") + "_"
	}
	readable := strings.Join(words(text), "_")
	if readable == "" || unicode.IsDigit(rune(readable[0])) {
		readable = "key" + readable
	}
	return readable + "_" + digest(text)
}

// Nested names the type of a field's objects or enum values.
func Nested(owner, field string) string {
	switch {
	case strings.Contains(field, "__"):
		// It would read as two levels.
		field = strings.Join(words(field), "_") + "_" + digest(field)
	case unicode.IsUpper(rune(field[0])):
		// Code generators fold the case of this letter, and would merge "Tags" with "tags".
		field += "_"
	}
	return owner + "__" + field
}

// Helper names a type that serves another, such as its "Filter".
func Helper(typeName, role string) string { return "_" + typeName + role }

// Target names the definition that a field like "cardId" or "card_keys" names:
// "card", "cards". It is "" for a field whose name does not speak of a key.
func Target(field string) string {
	parts := keySuffix.FindStringSubmatch(field)
	switch {
	case parts == nil || strings.HasPrefix(field, "_") || parts[1] == "id":
		return ""
	case parts[2] == "":
		return parts[1]
	}
	return plural(parts[1])
}

// maxWords keeps the name of a key that is a sentence short.
const maxWords = 6

// words returns the Latin words of a text, without their accents.
func words(text string) []string {
	bare := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text))
	return word.FindAllString(bare, maxWords)
}

func digest(text string) string { return jsondoc.HashBytes([]byte(text))[:8] }
