package content

import "github.com/lorekeep/lorekeep/internal/rules/json/shape"

// Finding is a problem inside one definition. Its pointer starts at the
// definition's body; the compiler traces it to the file that wrote that value.
type Finding struct {
	Definition *Definition
	shape.Problem
}

// Check judges a bundle before it becomes a revision.
type Check func(*Snapshot) []Finding

// Findings attributes the problems of a report to the definition that was read.
func (d *Definition) Findings(report *shape.Report) []Finding {
	findings := make([]Finding, len(report.Problems))
	for i, problem := range report.Problems {
		findings[i] = Finding{d, problem}
	}
	return findings
}
