package querycheck

import (
	"fmt"

	"github.com/vektah/gqlparser/v2/gqlerror"
	"github.com/vektah/gqlparser/v2/validator/core"
	validation "github.com/vektah/gqlparser/v2/validator/rules"
)

const (
	// MaxErrors bounds a response's errors.
	MaxErrors = 100

	maxProblemRunes = 1000
)

// ValidationRules are the specification's, for one document. They stop at MaxErrors.
func ValidationRules() *validation.Rules {
	rules := validation.NewDefaultRules()
	// This rule takes exponential time on nested fragments; the limit on fields bounds introspection instead.
	rules.RemoveRule(validation.MaxIntrospectionDepth.Name)
	problems := 0
	for name, rule := range rules.GetInner() {
		rules.ReplaceRule(name, func(observers *core.Events, report core.AddErrFunc) {
			rule(observers, func(options ...core.ErrorOption) {
				problems++
				if problems > MaxErrors {
					*observers = core.Events{}
					return
				}
				report(append(options, shorten)...)
			})
		})
	}
	return rules
}

func shorten(problem *gqlerror.Error) {
	if short := fmt.Sprintf("%.*s", maxProblemRunes, problem.Message); short != problem.Message {
		problem.Message = short + "…"
	}
}
