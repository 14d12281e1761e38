package model

import (
	"fmt"
	"slices"
	"strings"
)

// Severity says whether a diagnostic stops the work.
type Severity string

// The severities.
const (
	SeverityError   Severity = "ERROR"
	SeverityWarning Severity = "WARNING"
)

// Diagnostic is a fault in an author's file, with its position.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     string   `json:"code"`
	Message  string   `json:"message"`
	// File is relative to what the author handed in, with forward slashes.
	File string `json:"file"`
	// Line and Column count characters from 1, and are 0 for a whole file.
	Line   int `json:"line"`
	Column int `json:"column"`
	// Pointer is an RFC 6901 pointer into the file.
	Pointer string `json:"pointer"`
	// Excerpt is the source line, clipped if it is long, and ExcerptColumn
	// the position of the fault within it.
	Excerpt       string `json:"excerpt,omitempty"`
	ExcerptColumn int    `json:"excerptColumn,omitempty"`
	// Kind, Key and ValuePointer name the value at fault, if the fault is in a definition.
	Kind, Key, ValuePointer string `json:"-"`
}

// Warningf returns a warning that concerns no one file.
func Warningf(code, format string, args ...any) Diagnostic {
	return Diagnostic{Severity: SeverityWarning, Code: code, Message: fmt.Sprintf(format, args...)}
}

// String renders the diagnostic for a terminal, with a caret under the fault.
func (d Diagnostic) String() string {
	var out strings.Builder
	switch {
	case d.Line > 0:
		fmt.Fprintf(&out, "%s:%d:%d: ", d.File, d.Line, d.Column)
	case d.File != "":
		fmt.Fprintf(&out, "%s: ", d.File)
	}
	fmt.Fprintf(&out, "%s %s: %s", strings.ToLower(string(d.Severity)), d.Code, d.Message)
	if d.Excerpt != "" {
		fmt.Fprintf(&out, "\n    %s\n    %*s", d.Excerpt, d.ExcerptColumn, "^")
	}
	return out.String()
}

// HasErrors reports whether any diagnostic is an error.
func HasErrors(diagnostics []Diagnostic) bool {
	return slices.ContainsFunc(diagnostics, func(d Diagnostic) bool { return d.Severity == SeverityError })
}

// FirstError returns the first diagnostic that is an error, or the zero one.
func FirstError(diagnostics []Diagnostic) Diagnostic {
	for _, d := range diagnostics {
		if d.Severity == SeverityError {
			return d
		}
	}
	return Diagnostic{}
}
