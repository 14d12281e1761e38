package spreadsheet

import (
	"crypto/sha256"
	"encoding/base32"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	// maxCellLength is Excel's limit, in UTF-16 code units.
	maxCellLength = 32_767
	tooLong       = "(too long for a cell)"
	// exactDigits is how many digits of a number a spreadsheet program keeps.
	exactDigits = 15
)

// shown returns a value as its cell holds it: a text, a number or a Boolean. It is nil for a blank cell.
func (c column) shown(v *jsondoc.Value) *jsondoc.Value {
	if v == nil || v.Is(jsondoc.Number) || v.Is(jsondoc.Bool) {
		return v
	}
	text := v.String()
	switch {
	case c.isList && isPlainList(v):
		var items []string
		for _, item := range v.Items {
			items = append(items, item.Text)
		}
		text = strings.Join(items, "|")
	case v.Is(jsondoc.String) && (c.kind != formats.JSONText || jsondoc.Equal(readAny(v.Text), v)):
		text = v.Text
	}
	if strings.TrimSpace(text) == "" {
		return nil
	}
	if jsondoc.UTF16Len(text) >= maxCellLength {
		text = tooLong
	}
	return jsondoc.NewString(text)
}

// isLongInteger reports whether a spreadsheet program would round a whole number, which must therefore stand in its cell as a text.
func isLongInteger(v *jsondoc.Value) bool {
	return v.Is(jsondoc.Number) && len(v.Text) > exactDigits && !strings.ContainsAny(v.Text, ".eE")
}

// readAny reads a cell of a column whose values have several types. It gives nil for what starts like JSON but is not.
func readAny(text string) *jsondoc.Value {
	trimmed := strings.TrimSpace(text)
	if strings.EqualFold(trimmed, "true") || strings.EqualFold(trimmed, "false") {
		trimmed = strings.ToLower(trimmed)
	}
	if v, err := jsondoc.Parse([]byte(trimmed), 0); err == nil {
		return v
	}
	if strings.HasPrefix(trimmed, "{") || strings.HasPrefix(trimmed, "[") {
		return nil
	}
	return jsondoc.NewString(text)
}

// convertible matches the texts that a spreadsheet program takes for a formula, a number, a date or a Boolean when it opens a CSV file.
// It also matches what starts with the mark that protects them, and with that of a comment.
var convertible = regexp.MustCompile(`(?i)^(\s*[-=+@'#]|[\t\r]|\s*[(.$]?[0-9][-0-9.,:/ e%)]*$|\s*(true|false)\s*$)`)

// protect puts an apostrophe before a text that would not stay a text. An upload drops it again.
func protect(text string) string {
	if convertible.MatchString(text) {
		return "'" + text
	}
	return text
}

func unprotect(text string) string {
	if rest, isMarked := strings.CutPrefix(text, "'"); isMarked && convertible.MatchString(rest) {
		return rest
	}
	return text
}

// A row's cell under downloadedHeader has the digest of its key, and then those of the header and the value of each cell that is not blank.
// So an upload tells what its editor changed from what others have changed since, and the server need not keep the download.
const (
	digestLength = 8
	// markPrefix keeps a spreadsheet program from reading the cell as a number.
	markPrefix = "v1:"
)

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return base32.StdEncoding.EncodeToString(sum[:5])
}

// digestOf leaves out what a spreadsheet program changes by itself: control characters, and the spelling of numbers. It is "" for nil.
func digestOf(shown *jsondoc.Value) string {
	if shown == nil {
		return ""
	}
	text := shown.Text
	if number, ok := shown.Float(); ok && !isLongInteger(shown) {
		text = strconv.FormatFloat(number, 'g', exactDigits, 64)
	}
	return digest(shown.Kind.String() + strings.Map(func(r rune) rune {
		if r == unicode.ReplacementChar || unicode.IsControl(r) && r != '\n' {
			return -1
		}
		return r
	}, text))
}

// readMarks returns the digest of a row's key, and those of its values by the digests of their headers. It gives nil for a damaged cell.
func readMarks(cell string) (key string, values map[string]string) {
	marks, isMarked := strings.CutPrefix(strings.TrimSpace(cell), markPrefix)
	if !isMarked || len(marks)%(2*digestLength) != digestLength {
		return "", nil
	}
	values = map[string]string{}
	for rest := marks[digestLength:]; rest != ""; rest = rest[2*digestLength:] {
		values[rest[:digestLength]] = rest[digestLength : 2*digestLength]
	}
	return marks[:digestLength], values
}
