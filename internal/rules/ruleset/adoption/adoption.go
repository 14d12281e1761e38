// Package adoption decides whether a run may move to another revision.
package adoption

import (
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// KindModes is the kind of definition that a run's mode names.
const KindModes = "modes"

// The codes of refusals.
const (
	CodePinned         = "RUN_PINNED"
	CodeModeMissing    = "MODE_MISSING"
	CodeRulesetMissing = "RULESET_MISSING"
	CodeLayerMissing   = "LAYER_MISSING"
)

// Allowed reports whether a mode, as a revision defines it, lets its runs adopt other revisions.
func Allowed(snapshot *content.Snapshot, mode string) bool {
	definition := bodyOf(snapshot, KindModes, mode)
	capabilities := bodyOf(snapshot, "capability-policies", definition.GetFold("capabilityPolicyId").Str())
	binding := bodyOf(snapshot, "content-binding-policies", definition.GetFold("contentBindingPolicyId").Str())
	return definition.GetFold("allowHotReload").IsTrue() ||
		capabilities.GetFold("allowHotReloadActivation").IsTrue() && strings.EqualFold(binding.GetFold("activeRuns").Str(), "versioned")
}

func bodyOf(snapshot *content.Snapshot, kind, key string) *jsondoc.Value {
	if definition := snapshot.Definition(kind, key); definition != nil {
		return definition.Body
	}
	return nil
}

// Blockers returns every reason why a run cannot move from its own revision,
// current, to target. The run's own revision decides whether it may move at all,
// so no release can unpin a run.
func Blockers(run *model.Run, current, target *content.Snapshot) []*model.Refusal {
	if target.Manifest.Revision == run.Revision {
		return nil
	}
	var blockers []*model.Refusal
	block := func(code, format string, args ...any) {
		blockers = append(blockers, model.Refusef(code, format, args...).At("revision"))
	}
	switch {
	case run.Mode == "":
		block(CodePinned, "the run has no mode, so it stays on the revision that it started with")
	case !Allowed(current, run.Mode):
		block(CodePinned, "the mode %q, as the run's own revision defines it, does not allow hot reload", run.Mode)
	case bodyOf(target, KindModes, run.Mode) == nil:
		block(CodeModeMissing, "that revision has no mode %q", run.Mode)
	}
	if run.Ruleset == "" || run.LibraryVersion != 0 {
		return blockers
	}
	rules := ruleset.FromSnapshot(target, run.Ruleset)
	if rules == nil {
		block(CodeRulesetMissing, "that revision has no ruleset %q", run.Ruleset)
		return blockers
	}
	for _, layer := range run.Layers {
		if rules.Layer(layer) == nil {
			block(CodeLayerMissing, "in that revision the ruleset %q has no layer %q", run.Ruleset, layer)
		}
	}
	return blockers
}

// Preview is what adopting a revision would come to.
type Preview struct {
	Run      *model.Run
	To       *model.Revision
	Blockers []*model.Refusal
}

// Adopted returns the run as it would be.
func (p *Preview) Adopted() *model.Run {
	adopted := *p.Run
	adopted.Revision = p.To.Hash
	return &adopted
}

// Allowed reports whether nothing stands in the way.
func (p *Preview) Allowed() bool { return len(p.Blockers) == 0 }
