package compiler

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// maxDiagnostics bounds the errors, and the warnings, that one run shows.
const maxDiagnostics = 500

const codeLimit = string(model.LimitExceeded)

// locator is a file in any format.
type locator interface {
	Locate(offset int32, d model.Diagnostic) model.Diagnostic
}

// position is where a diagnostic points: a value in a parsed file, or else a whole path.
type position struct {
	file    locator
	offset  int32
	pointer string
	path    string
}

// positionOf returns the position of a node of file, or of its holder if it is absent.
func positionOf(file *jsondoc.File, node shape.Node) position {
	pointer, value := node.Pointer(), node.Value
	if value == nil {
		value = file.Root.Nearest(pointer)
	}
	return position{file: file, offset: value.Offset, pointer: pointer}
}

func (p position) diagnostic(severity model.Severity, code, message string) model.Diagnostic {
	d := model.Diagnostic{Severity: severity, Code: code, Message: message, File: p.path, Pointer: p.pointer}
	if p.file == nil {
		return d
	}
	return p.file.Locate(p.offset, d)
}

func (p position) errorf(code, format string, args ...any) model.Diagnostic {
	return p.diagnostic(model.SeverityError, code, fmt.Sprintf(format, args...))
}

// diagnostics collects what one run reports.
type diagnostics struct {
	shown            []model.Diagnostic
	errors, warnings int
}

func (l *diagnostics) failed() bool { return l.errors > 0 }

// countOne counts a diagnostic, and reports whether there is room to show it.
func (l *diagnostics) countOne(severity model.Severity) bool {
	count := &l.warnings
	if severity == model.SeverityError {
		count = &l.errors
	}
	*count++
	return *count <= maxDiagnostics
}

func (l *diagnostics) add(found ...model.Diagnostic) {
	for _, d := range found {
		if l.countOne(d.Severity) {
			l.shown = append(l.shown, d)
		}
	}
}

// addAsWarnings reports as warnings the errors of something that the setting does not use.
func (l *diagnostics) addAsWarnings(found []model.Diagnostic, why string) {
	for _, d := range found {
		if d.Severity == model.SeverityError {
			d.Severity, d.Message = model.SeverityWarning, d.Message+" ("+why+")"
			l.add(d)
		}
	}
}

func (l *diagnostics) errorf(at position, code, format string, args ...any) {
	if l.countOne(model.SeverityError) {
		l.shown = append(l.shown, at.errorf(code, format, args...))
	}
}

func (l *diagnostics) warnf(at position, code, format string, args ...any) {
	if l.countOne(model.SeverityWarning) {
		l.shown = append(l.shown, at.diagnostic(model.SeverityWarning, code, fmt.Sprintf(format, args...)))
	}
}

func (l *diagnostics) sorted() []model.Diagnostic {
	slices.SortFunc(l.shown, func(a, b model.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line),
			cmp.Compare(a.Column, b.Column), cmp.Compare(a.Message, b.Message))
	})
	shown := slices.Compact(l.shown)
	if errors, warnings := max(0, l.errors-maxDiagnostics), max(0, l.warnings-maxDiagnostics); errors+warnings > 0 {
		shown = append(shown, position{}.diagnostic(model.SeverityWarning, "DIAGNOSTICS_TRUNCATED",
			fmt.Sprintf("%d more errors and %d more warnings are not shown", errors, warnings)))
	}
	return shown
}

// listed joins names for a message, keeping it short.
func listed(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
