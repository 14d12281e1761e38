package ruleset

import (
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// ResolutionKind is how a ruleset decides a check.
type ResolutionKind string

// The kinds of resolution.
const (
	DiceSum     ResolutionKind = "dice-sum"
	DicePool    ResolutionKind = "dice-pool"
	DiceHighest ResolutionKind = "dice-highest"
	RollAgainst ResolutionKind = "roll-against"
	SymbolPool  ResolutionKind = "symbol-pool"
)

// Step is one rung of a difficulty ladder. Which numbers it has depends on the resolution.
type Step struct {
	Label                         ruletext.Text
	DC, Successes, Target, Divide *int
}

// span is an inclusive range.
type span struct{ least, most int }

// ladderRules say which numbers a step may have, for the base ladder and for every layer's.
type ladderRules struct {
	kind ResolutionKind
	// allowed is nil if the kind is unknown, and then the numbers go unchecked.
	allowed  map[string]span
	required string
}

// maxDiceNumber bounds the figures that a ladder's limits are worked out from.
const maxDiceNumber = 1_000_000

func readLadderRules(resolution shape.Node) ladderRules {
	kind := shape.Word(resolution.Key("kind").Required(), "", DiceSum, DicePool, DiceHighest, RollAgainst, SymbolPool)
	rules := ladderRules{kind: kind, required: "dc"}
	switch kind {
	case DiceSum:
		rules.allowed = map[string]span{"dc": {-100, 1000}}
	case DicePool:
		rules.allowed, rules.required = readPoolLimits(resolution), "successes"
	case DiceHighest:
		keep := resolution.Key("keep").IntOr(1, 1, 1000)
		rules.allowed = map[string]span{"dc": {1, keep * resolution.Key("die").Key("sides").IntOr(6, 2, maxDiceNumber)}}
	case RollAgainst:
		rules.allowed = map[string]span{"dc": {-1000, 1000}, "divide": {2, 10}}
	case SymbolPool:
		rules.allowed = map[string]span{"dc": {0, resolution.Key("difficulty").Key("max").IntOr(5, 0, maxDiceNumber)}}
	}
	return rules
}

func readPoolLimits(resolution shape.Node) map[string]span {
	pool := resolution.Key("pool")
	reachable := pool.Key("max").IntOr(40, 1, maxDiceNumber)
	if least := pool.Key("min").IntOr(1, 0, maxDiceNumber); least > reachable {
		pool.Key("min").Failf("is %d, which is above max (%d)", least, reachable)
	}
	for _, doubling := range []string{"explode", "double"} {
		if resolution.Key(doubling).Present() {
			reachable *= 2
		}
	}
	limits := map[string]span{"successes": {1, min(100, reachable)}}

	target := resolution.Key("target").Required()
	least := target.Key("min").Required().IntOr(0, 0, maxDiceNumber)
	most := target.Key("max").Required().IntOr(maxDiceNumber, least, maxDiceNumber)
	target.Key("default").Required().IntOr(least, least, most)
	if least < most {
		limits["target"] = span{max(2, least), min(100, most)}
	}
	return limits
}

func (rules ladderRules) readLadder(n shape.Node) []Step { return shape.Each(n, 1, 12, rules.readStep) }

func (rules ladderRules) readStep(n shape.Node) Step {
	return Step{
		Label:     ruletext.LabelOf(n),
		DC:        rules.readNumber(n.Key("dc")),
		Successes: rules.readNumber(n.Key("successes")),
		Target:    rules.readNumber(n.Key("target")),
		Divide:    rules.readNumber(n.Key("divide")),
	}
}

func (rules ladderRules) readNumber(n shape.Node) *int {
	limits, allowed := rules.allowed[n.Name()]
	switch {
	case rules.allowed == nil:
	case allowed && n.Name() == rules.required:
		return new(n.Required().IntOr(0, limits.least, limits.most))
	case !n.Present():
	case allowed:
		return new(n.IntOr(0, limits.least, limits.most))
	case rules.kind == DicePool && n.Name() == "target":
		n.Failf("is not allowed, because resolution.target has the same min and max")
	default:
		n.Failf("does not belong in a step of a %s ladder", rules.kind)
	}
	return nil
}

// readLayerLadder also refuses unknown keys, as everything inside a layer does.
func (rules ladderRules) readLayerLadder(n shape.Node) []Step {
	for _, step := range n.Items(1, 12) {
		if step.Value.Is(jsondoc.Object) {
			step.Only("label", "dc", "successes", "target", "divide")
		}
	}
	return rules.readLadder(n)
}
