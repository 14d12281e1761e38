package bind

import (
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// Pages of rulesets.
type (
	RulesetConnection        = Connection[*rulesetview.Source]
	RulesetEdge              = Edge[*rulesetview.Source]
	RulesetVersionConnection = Connection[*model.RulesetVersion]
	RulesetVersionEdge       = Edge[*model.RulesetVersion]
	RulesetEntryConnection   = Connection[*rulesetview.Entry]
	RulesetEntryEdge         = Edge[*rulesetview.Entry]
)
