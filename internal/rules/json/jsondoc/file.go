package jsondoc

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/model"
)

// DefaultMaxDepth is how many arrays and objects may nest unless Options says otherwise.
const DefaultMaxDepth = 64

// The codes of the diagnostics that Read gives.
const (
	CodeSyntax       = "JSON_INVALID"
	CodeDuplicateKey = "JSON_DUPLICATE_KEY"
	CodeTooDeep      = "JSON_TOO_DEEP"
	CodeEncoding     = "ENCODING_UNSUPPORTED"
)

// Options says how to read a file.
type Options struct {
	// Relaxed accepts comments and trailing commas.
	Relaxed bool
	// MaxDepth bounds nesting; 0 means DefaultMaxDepth.
	MaxDepth int
	// Source is set on every value, so that a document merged from
	// several files still knows where each part came from.
	Source int32
}

// File is a parsed file, kept with its text so that faults can be shown in their line.
type File struct {
	Path string
	// Root is nil if the file could not be parsed.
	Root *Value

	text       string
	lineStarts func() []int
	// base and entries are set by Reread. The values that it parsed have their position plus base as their Offset.
	base    int32
	entries []entry
}

// NewFile returns a File without a Root, for locating faults in a text of another format.
func NewFile(path, text string) *File {
	return &File{Path: path, text: text, lineStarts: sync.OnceValue(func() []int { return findLineStarts(text) })}
}

// Read parses an author's file, in any encoding that text.Decode reads. The
// File is never nil, and its Root is nil exactly when there are diagnostics.
func Read(path string, data []byte, options Options) (*File, []model.Diagnostic) {
	decoded, err := text.Decode(data)
	return read(path, decoded, err, options, nil)
}

func read(path string, decoded []byte, encodingErr error, options Options, r *rereader) (*File, []model.Diagnostic) {
	file := NewFile(path, string(decoded))
	var faults []fault
	switch {
	case len(decoded) > math.MaxInt32/2:
		faults = []fault{{code: CodeSyntax, message: "the file is over 1 GiB; split it"}}
	case encodingErr != nil:
		faults = []fault{{code: CodeEncoding, message: encodingErr.Error()}}
		if invalid, ok := errors.AsType[*text.NotUTF8Error](encodingErr); ok {
			faults[0].offset = int32(invalid.Offset)
		}
	default:
		file.Root, faults = parse(file.text, options, r)
	}
	var diagnostics []model.Diagnostic
	for _, f := range faults {
		diagnostics = append(diagnostics, file.Locate(f.offset, model.Diagnostic{
			Severity: model.SeverityError, Code: f.code, Message: f.message, Pointer: f.pointer,
		}))
	}
	return file, diagnostics
}

// Parse reads strict JSON in UTF-8 without a byte order mark, such as a stored
// document or an argument. A maxDepth of 0 means DefaultMaxDepth.
func Parse(data []byte, maxDepth int) (*Value, error) {
	return rootOrError(read("", data, text.CheckUTF8(data), Options{MaxDepth: maxDepth}, nil))
}

// ParseFile reads strict JSON that a person or another program wrote. It is
// Read for a caller that wants one error instead of diagnostics.
func ParseFile(data []byte) (*Value, error) { return rootOrError(Read("", data, Options{})) }

func rootOrError(file *File, diagnostics []model.Diagnostic) (*Value, error) {
	if len(diagnostics) > 0 {
		first := diagnostics[0]
		return nil, fmt.Errorf("line %d, column %d: %s", first.Line, first.Column, first.Message)
	}
	return file.Root, nil
}

// excerptReach is how many characters an excerpt keeps on each side of a fault.
const excerptReach = 80

// Locate fills in the file, line, column and excerpt of a diagnostic, given the
// Offset of the value at fault.
func (f *File) Locate(offset int32, d model.Diagnostic) model.Diagnostic {
	at := min(f.positionOf(offset), len(f.text))
	starts := f.lineStarts()
	line, exact := slices.BinarySearch(starts, at)
	if !exact {
		line--
	}
	before := f.text[starts[line]:at]
	d.File, d.Line, d.Column = f.Path, line+1, utf8.RuneCountInString(before)+1

	const reachBytes = excerptReach * utf8.UTFMax
	left := []rune(strings.TrimLeft(before[max(0, len(before)-2*reachBytes):], " \t"))
	if len(left) > excerptReach {
		left = append([]rune("…"), left[len(left)-excerptReach:]...)
	}
	after := f.text[at:min(len(f.text), at+2*reachBytes)]
	if end := strings.IndexAny(after, "\r\n"); end >= 0 {
		after = after[:end]
	}
	right := []rune(after)
	if len(right) > excerptReach {
		right = append(right[:excerptReach], '…')
	}
	d.Excerpt, d.ExcerptColumn = strings.Map(printable, string(left)+string(right)), len(left)+1
	return d
}

// printable keeps an author's control characters from reaching a terminal.
func printable(r rune) rune {
	if unicode.IsControl(r) {
		return ' '
	}
	return r
}

func findLineStarts(text string) []int {
	starts := []int{0}
	for i := range len(text) {
		if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i:], "\r\n") {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func (o Options) maxDepth() int { return cmp.Or(o.MaxDepth, DefaultMaxDepth) }
