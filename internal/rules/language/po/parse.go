package po

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/model"
)

// CodeInvalid is the code of every diagnostic that Parse gives.
const CodeInvalid = "PO_INVALID"

// maxFaults bounds the diagnostics for a file that is not PO at all.
const maxFaults = 20

var (
	obsoleteKeyword   = regexp.MustCompile(`^#~\s*msg`)
	pluralFormKeyword = regexp.MustCompile(`^msgstr\s*\[\s*\d{1,3}\s*\]$`)
)

// Parse reads a PO file, passing over its obsolete entries. The File is nil
// exactly when there are diagnostics.
func Parse(path string, data []byte) (*File, []model.Diagnostic) {
	p := &parser{path: path, seen: map[[2]string]int{}}
	text, line, err := decode(data)
	if err != nil {
		p.failf(line, "%v", err)
		return nil, p.faults
	}
	for line := range strings.Lines(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text))) {
		p.line++
		p.readLine(strings.TrimSpace(line))
		if len(p.faults) >= maxFaults {
			break
		}
	}
	p.checkStringCame(p.line)
	p.finishEntry()
	if len(p.faults) == 0 && len(p.seen) == 0 {
		p.failf(0, "the file has no messages; a PO file has msgid and msgstr lines")
	}
	if len(p.faults) > 0 {
		return nil, p.faults
	}
	return &p.file, nil
}

type parser struct {
	path   string
	line   int
	file   File
	faults []model.Diagnostic
	// seen gives the line of each (context, id) so far.
	seen map[[2]string]int

	entry Entry
	// keyword is the last one of the entry being read, and parts holds each one's string.
	keyword string
	parts   map[string]*strings.Builder
	// awaitsString is set while the last keyword has had no string.
	awaitsString bool
	// broken is set once the entry has had a fault, to report no second one for it.
	broken bool
}

func (p *parser) failf(line int, format string, args ...any) {
	if !p.broken {
		p.faults = append(p.faults, model.Diagnostic{
			Severity: model.SeverityError, Code: CodeInvalid, File: p.path,
			Line: line, Column: min(line, 1), Message: fmt.Sprintf(format, args...),
		})
	}
	p.broken = true
}

func (p *parser) readLine(line string) {
	if line != "" && line[0] != '"' {
		p.checkStringCame(p.line - 1)
	}
	switch {
	case line == "":
	case obsoleteKeyword.MatchString(line):
		// It may hold anything that gettext can. The flags above it are its own, and go with it.
		p.finishEntry()
	case strings.HasPrefix(line, "#,"):
		if p.keyword == "msgstr" {
			p.finishEntry()
		}
		for flag := range strings.SplitSeq(line[2:], ",") {
			p.entry.Flags = append(p.entry.Flags, strings.TrimSpace(flag))
		}
	case line[0] != '#':
		p.readStatement(line)
	}
}

// checkStringCame fails at a line if the last keyword still has no string.
func (p *parser) checkStringCame(line int) {
	if p.awaitsString {
		p.failf(line, "a string in straight quotes must follow the keyword")
	}
	p.awaitsString = false
}

func (p *parser) readStatement(line string) {
	quote := strings.IndexByte(line, '"')
	if quote < 0 {
		quote = len(line)
	}
	if keyword := strings.TrimSpace(line[:quote]); keyword != "" && !p.start(keyword, line) {
		return
	}
	if p.keyword == "" {
		p.failf(p.line, "a string must follow msgctxt, msgid or msgstr")
		return
	}
	// A keyword's string may begin on the next line.
	p.awaitsString = quote == len(line)
	if p.awaitsString {
		return
	}
	text, err := unquote(line[quote:])
	if err != nil {
		p.failf(p.line, "%v", err)
	}
	p.parts[p.keyword].WriteString(text)
}

// start begins the string of a keyword, and reports whether it may stand here.
func (p *parser) start(keyword, line string) bool {
	switch {
	case keyword == "msgid_plural" || pluralFormKeyword.MatchString(keyword):
		return p.startPlural(keyword)
	case keyword == "domain":
		return false
	case !slices.Contains([]string{"msgctxt", "msgid", "msgstr"}, keyword):
		p.failf(p.line, "found %.40q where msgctxt, msgid or msgstr and a string in straight quotes should be", line)
		return false
	case keyword == "msgstr" && p.keyword != "msgid":
		p.failf(p.line, "this msgstr has no msgid before it")
	case keyword == "msgstr":
		p.entry.TextLine = p.line
	case keyword == "msgctxt" || p.keyword != "msgctxt":
		if p.keyword != "" {
			p.finishEntry()
		}
		p.broken = false
	}
	if keyword != "msgstr" {
		p.entry.Line = p.line
	}
	if p.parts == nil {
		p.parts = map[string]*strings.Builder{"msgctxt": {}, "msgid": {}, "msgstr": {}}
	}
	p.keyword = keyword
	return true
}

// startPlural begins a string of a message with plural forms. Such strings are checked, and not kept.
func (p *parser) startPlural(keyword string) bool {
	switch {
	case keyword == "msgid_plural" && p.keyword == "msgid":
		p.entry.Plural, p.keyword = true, keyword
		p.parts[keyword] = &strings.Builder{}
	case keyword != "msgid_plural" && p.entry.Plural:
		p.keyword = "msgstr"
	default:
		p.failf(p.line, "this %s is out of place; a message with plural forms has msgid, msgid_plural, then msgstr[0]", keyword)
		return false
	}
	return true
}

func (p *parser) finishEntry() {
	entry, last, parts := p.entry, p.keyword, p.parts
	p.entry, p.keyword, p.parts = Entry{}, "", nil
	if last == "" {
		return
	}
	entry.Context, entry.ID, entry.Text = parts["msgctxt"].String(), parts["msgid"].String(), parts["msgstr"].String()
	if entry.Plural {
		entry.Text = ""
	}
	key := [2]string{entry.Context, entry.ID}
	switch first, repeated := p.seen[key]; {
	case last != "msgstr":
		p.failf(entry.Line, "this message has no msgstr; is the file cut short?")
	case !utf8.ValidString(entry.Context) || !utf8.ValidString(entry.ID) || !utf8.ValidString(entry.Text):
		p.failf(entry.Line, "the escapes in this message do not spell UTF-8")
	case repeated:
		p.failf(entry.Line, "the message %.40q is also on line %d; keep one", entry.ID, first)
	case key == [2]string{}:
		p.seen[key], p.file.Header = entry.Line, readHeader(entry.Text)
	default:
		p.seen[key], p.file.Entries = entry.Line, append(p.file.Entries, entry)
	}
}

func readHeader(text string) []Field {
	var fields []Field
	for line := range strings.Lines(text) {
		if name, value, ok := strings.Cut(line, ":"); ok {
			fields = append(fields, Field{strings.TrimSpace(name), strings.TrimSpace(value)})
		}
	}
	return fields
}
