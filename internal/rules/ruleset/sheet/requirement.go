package sheet

import (
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Requirement asks that one number of a sheet is at least some value.
type Requirement struct {
	value   ref
	atLeast float64
}

// ReadRequirement reads {value, atLeast}. Faults go to the node's report, and a requirement that has any must not be used.
func (l *Layout) ReadRequirement(n shape.Node) *Requirement {
	r := &reader{Layout: l}
	requirement := &Requirement{r.readRef(n.Key("value").Required()), ruletext.Number(n.Key("atLeast").Required(), 0)}
	for _, check := range r.checks {
		check()
	}
	return requirement
}

// Meets reports whether the character, with its live state, meets a requirement. Nobody meets a nil one.
func (r *Reading) Meets(requirement *Requirement) bool {
	return requirement != nil && r.layout != nil && newEvaluator(r.layout, r.Character).read(&requirement.value) >= requirement.atLeast
}
