package formats

import (
	"regexp"
	"strings"
)

// skipDigits returns what follows the digits that text starts with.
func skipDigits(text string) string {
	for text != "" && '0' <= text[0] && text[0] <= '9' {
		text = text[1:]
	}
	return text
}

// numberToken returns the JSON form of a decimal number. That is text itself if
// JSON allows it; "+5", ".5", "5." and "007" are rewritten.
func numberToken(text string) (string, bool) {
	sign, unsigned := "", text
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		sign, unsigned = text[:1], text[1:]
	}
	rest := skipDigits(unsigned)
	whole, fraction := unsigned[:len(unsigned)-len(rest)], ""
	if strings.HasPrefix(rest, ".") {
		exponent := skipDigits(rest[1:])
		fraction, rest = rest[:len(rest)-len(exponent)], exponent
	}
	if whole == "" && len(fraction) < 2 || rest != "" && !exponentPattern.MatchString(rest) {
		return "", false
	}
	if sign != "+" && whole != "" && fraction != "." && !hasLeadingZero(whole) {
		return text, true
	}
	whole = strings.TrimLeft(whole, "0")
	if whole == "" {
		whole = "0"
	}
	if fraction == "." {
		fraction = ".0"
	}
	return strings.TrimPrefix(sign, "+") + whole + fraction + rest, true
}

func hasLeadingZero(number string) bool {
	number = strings.TrimLeft(number, "+-")
	return strings.HasPrefix(number, "0") && len(number)-len(skipDigits(number)) > 1
}

// spelling says how a cell writes a number.
type spelling uint8

const (
	notANumber spelling = iota
	// plain is 12, -1.5 or .5.
	plain
	// code is 007 or +5, which are texts unless the column is declared to hold numbers.
	code
	// decimalComma is 1,5.
	decimalComma
	// commaOrThousands is 1,234.
	commaOrThousands
	// grouped is 1,234.5, 1.234,5 or 1’234, which can only be numbers.
	grouped
	// groupedOrList is 1,234,567 or 100 200.
	groupedOrList
	spellings
)

var (
	exponentPattern     = regexp.MustCompile(`^[eE][-+]?[0-9]+$`)
	decimalCommaPattern = regexp.MustCompile(`^-?(0|[1-9][0-9]*),[0-9]+([eE][-+]?[0-9]+)?$`)
	// oneGroupPattern is a number whose one mark may be a decimal mark, or may separate thousands.
	oneGroupPattern = regexp.MustCompile(`^-?[1-9][0-9]{0,2}[.,][0-9]{3}$`)
	// groupedPattern captures the whole part and the decimal digits.
	groupedPattern = regexp.MustCompile(`^(-?[1-9][0-9]{0,2}(?:,[0-9]{3})+)(?:\.([0-9]+))?$` +
		`|^(-?[1-9][0-9]{0,2}(?:\.[0-9]{3})+)(?:,([0-9]+))?$` +
		`|^(-?[1-9][0-9]{0,2}(?:[ '’\x{A0}\x{202F}][0-9]{3})+)(?:[.,]([0-9]+))?$`)
	groupMarks = strings.NewReplacer(",", "", ".", "", " ", "", "'", "", "’", "", "\u00a0", "", "\u202f", "")
)

// readNumber returns the JSON form of a trimmed cell, and how it is spelled. For commaOrThousands it takes the comma as decimal.
func readNumber(text string) (string, spelling) {
	if rest, ok := strings.CutPrefix(text, "−"); ok {
		text = "-" + rest
	}
	token, ok := numberToken(text)
	switch {
	case ok && (text[0] == '+' || hasLeadingZero(text) || strings.HasSuffix(text, ".")):
		return token, code
	case ok:
		return token, plain
	case text == "" || text[0] != '-' && skipDigits(text) == text:
		return "", notANumber
	case oneGroupPattern.MatchString(text):
		return strings.Replace(text, ",", ".", 1), commaOrThousands
	case decimalCommaPattern.MatchString(text):
		return strings.Replace(text, ",", ".", 1), decimalComma
	}
	match := groupedPattern.FindStringSubmatch(text)
	if match == nil {
		return "", notANumber
	}
	token = groupMarks.Replace(match[1] + match[3] + match[5])
	if decimals := match[2] + match[4] + match[6]; decimals != "" {
		return token + "." + decimals, grouped
	}
	if strings.ContainsAny(text, ",. ") {
		return token, groupedOrList
	}
	return token, grouped
}
