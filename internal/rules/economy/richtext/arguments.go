package richtext

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// tagWithArguments captures a tag's name and its arguments, each with the colon before it.
	tagWithArguments = regexp.MustCompile(`(?s)^<([\w-]+)(:.*)>$`)
	quotedArgument   = regexp.MustCompile(`(?s)^('([^'\\]|\\.)*'|"([^"\\]|\\.)*")`)
	// plainTags have arguments that a game takes as they are, not as MiniMessage.
	plainTags = []string{"click", "insert", "insertion", "font", "key"}
)

// expandArguments fills the tokens in the arguments of a tag that only the game knows, and keeps it a tag. A filled argument
// is quoted, so that no value can end it. It reports false for a tag that has no arguments, or whose name is one of ours.
func expandArguments(raw string, lookup func(string) (Text, bool)) (string, bool) {
	parts := tagWithArguments.FindStringSubmatch(raw)
	if parts == nil {
		return "", false
	}
	name := strings.ToLower(parts[1])
	if isTagName(name) {
		return "", false
	}
	var out strings.Builder
	out.WriteString("<" + parts[1])
	for rest := parts[2]; rest != ""; {
		written := firstArgument(rest[1:], lookup)
		out.WriteString(rest[:1] + expandArgument(written, slices.Contains(plainTags, name), lookup))
		rest = rest[1+len(written):]
	}
	return out.String() + ">", true
}

// firstArgument returns the argument that a text starts with. A colon within a placeholder does not end it.
func firstArgument(text string, lookup func(string) (Text, bool)) string {
	if quoted := quotedArgument.FindString(text); quoted != "" {
		return quoted
	}
	for from := 0; ; {
		colon := strings.IndexByte(text[from:], ':')
		if colon < 0 {
			return text
		}
		start, end, _ := findToken(text[from:], lookup)
		if start < 0 || start > colon {
			return text[:from+colon]
		}
		from += end
	}
}

func expandArgument(written string, plain bool, lookup func(string) (Text, bool)) string {
	quote, template := "'", written
	if quotedArgument.MatchString(written) {
		quote = written[:1]
		template = strings.NewReplacer(`\\`, `\`, `\`+quote, quote).Replace(written[1 : len(written)-1])
	}
	if start, _, _ := findToken(template, lookup); start < 0 {
		return written
	}
	var filled string
	if plain {
		filled = substitute(template, func(name string) (string, bool) {
			value, ok := lookup(name)
			return value.Plain(), ok
		})
	} else {
		filled = Expand(template, lookup).Source()
	}
	return quote + strings.NewReplacer(`\`, `\\`, quote, `\`+quote).Replace(filled) + quote
}
