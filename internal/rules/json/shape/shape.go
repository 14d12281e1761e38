// Package shape reads typed values out of a JSON document. A value of the
// wrong shape is recorded as a problem and reads as its zero value, so that one
// pass finds every fault in a file.
package shape

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// maxProblems bounds what one document can make a Report hold, per severity.
const maxProblems = 500

// Problem is a fault at one position in a document.
type Problem struct {
	Severity model.Severity
	Code     string
	Pointer  string
	Message  string
}

// Path returns the position in dotted form, such as "layers.0.id".
func (p Problem) Path() string { return strings.Join(jsondoc.Segments(p.Pointer), ".") }

// Diagnostic returns the problem without a file, its path leading the message.
func (p Problem) Diagnostic() model.Diagnostic {
	message := p.Message
	if p.Pointer != "" {
		message = p.Path() + ": " + message
	}
	return model.Diagnostic{Severity: p.Severity, Code: p.Code, Message: message, Pointer: p.Pointer}
}

// In locates the problem in the file whose root was read.
func (p Problem) In(file *jsondoc.File) model.Diagnostic {
	return file.Locate(file.Root.Nearest(p.Pointer).Offset, p.Diagnostic())
}

// Report collects the problems of one document.
type Report struct {
	Problems []Problem

	code             string
	errors, warnings int
}

// Read starts on a document. Its problems get code, unless they name their own.
func Read(root *jsondoc.Value, code string) (Node, *Report) {
	report := &Report{code: code}
	return Node{Value: root, report: report}, report
}

// Errors counts the errors so far. Comparing it before and after reading a
// part tells whether that part was valid.
func (r *Report) Errors() int { return r.errors }

func (r *Report) add(problem Problem) {
	count := &r.warnings
	if problem.Severity == model.SeverityError {
		count = &r.errors
	}
	*count++
	if *count <= maxProblems && !slices.Contains(r.Problems, problem) {
		r.Problems = append(r.Problems, problem)
	}
}

// Node is a position in a document. Its Value is nil where nothing is written.
type Node struct {
	Value *jsondoc.Value

	report *Report
	parent *Node
	key    string
	// index is the position in an array, plus one; 0 means that key applies.
	index int
}

// Present reports whether anything is written here.
func (n Node) Present() bool { return n.Value != nil }

// Name returns the key under which the node stands.
func (n Node) Name() string { return n.key }

// Report returns the report that the node's problems go to.
func (n Node) Report() *Report { return n.report }

// Pointer returns the node's position, from the root.
func (n Node) Pointer() string {
	switch {
	case n.parent == nil:
		return ""
	case n.index > 0:
		return jsondoc.Index(n.parent.Pointer(), n.index-1)
	}
	return jsondoc.Child(n.parent.Pointer(), n.key)
}

// Failf records an error here, with the report's code.
func (n Node) Failf(format string, args ...any) { n.FailCodef(n.report.code, format, args...) }

// FailCodef records an error here, with a code of its own.
func (n Node) FailCodef(code, format string, args ...any) {
	n.report.add(Problem{model.SeverityError, code, n.Pointer(), fmt.Sprintf(format, args...)})
}

// Warnf records a warning here.
func (n Node) Warnf(code, format string, args ...any) {
	n.report.add(Problem{model.SeverityWarning, code, n.Pointer(), fmt.Sprintf(format, args...)})
}

// Required fails if the node is absent from an object that is there.
func (n Node) Required() Node {
	if !n.Present() && (n.parent == nil || n.parent.Value.Is(jsondoc.Object)) {
		n.Failf("is required")
	}
	return n
}

// Nullable reads null as absent.
func (n Node) Nullable() Node {
	if n.Value.Is(jsondoc.Null) {
		n.Value = nil
	}
	return n
}

// Expect reports whether the node is of that kind, and fails if it is present
// and of another.
func (n Node) Expect(kind jsondoc.Kind) bool {
	if n.Present() && n.Value.Kind != kind {
		n.Failf("must be %s, not %s", kind, n.Value.Kind)
	}
	return n.Value.Is(kind)
}
