package richtext

import "strings"

type decoration uint8

const (
	bold decoration = iota + 1
	italic
	underlined
	strikethrough
	obfuscated
)

var decorations = map[string]decoration{
	"bold": bold, "b": bold,
	"italic": italic, "i": italic, "em": italic,
	"underlined": underlined, "u": underlined,
	"strikethrough": strikethrough, "st": strikethrough,
	"obfuscated": obfuscated, "obf": obfuscated,
}

// tag is an opening tag. It sets one of a decoration, a colour and a ramp.
type tag struct {
	// name is what a closing tag must say.
	name       string
	decoration decoration
	off        bool
	color      color
	ramp       *ramp
}

// parseTag reads what stands between the angle brackets, in lower case.
func parseTag(body string) (tag, bool) {
	name, arguments, hasArguments := strings.Cut(body, ":")
	parsed := tag{name: name}
	ok := false
	switch name {
	case "color", "colour", "c":
		parsed.color, ok = parseColor(arguments)
	case "gradient":
		parsed.ramp, ok = parseGradient(arguments)
	case "rainbow":
		parsed.ramp, ok = parseRainbow(arguments)
	default:
		bare, negated := strings.CutPrefix(name, "!")
		parsed.decoration, ok = decorations[bare]
		if ok {
			parsed.off = negated || arguments == "false"
			return parsed, !hasArguments || arguments == "true" || arguments == "false"
		}
		parsed.color, ok = parseColor(body)
	}
	return parsed, ok
}

func isTagName(name string) bool {
	_, ok := parseTag(name)
	return ok || name == "color" || name == "colour" || name == "c"
}
