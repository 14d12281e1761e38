package sheet

import (
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// The keys that say what a reference reads.
const (
	refConst        = "const"
	refField        = "field"
	refDerived      = "derived"
	refAbilityScore = "abilityScore"
	refAbilityMod   = "abilityMod"
	refModFromField = "abilityModFromField"
	refSkillMod     = "skillMod"
	refSaveMod      = "saveMod"
	refListSum      = "listSum"
	refLivePool     = "livePool"
	refLiveTrack    = "liveTrack"
	refItemStat     = "itemStat"
)

// refTargets gives the kind of element named by each reference that is a plain id.
var refTargets = map[string]elementKind{
	refDerived: kindDerived, refAbilityScore: kindAbility, refAbilityMod: kindAbility,
	refSkillMod: kindSkill, refSaveMod: kindSave, refLivePool: kindPool, refLiveTrack: kindTrack,
}

// ref is a reference to one number of a sheet.
type ref struct {
	key, id string
	// constant is also what an itemStat reads, since a sheet holds no items.
	constant float64
	reading  trackReading
	sum      *listSum
}

// listSum totals a column, or counts rows when column is "".
type listSum struct {
	column, onlyWhen, whereColumn string
	whereEquals                   *jsondoc.Value
}

func (r *reader) optionalRef(n shape.Node) *ref {
	if !n.Present() {
		return nil
	}
	return new(r.readRef(n))
}

func (r *reader) readRef(n shape.Node) ref {
	read := ref{key: ruletext.OneKey(n, refConst, refField, refDerived, refAbilityScore, refAbilityMod,
		refModFromField, refSkillMod, refSaveMod, refListSum, refLivePool, refLiveTrack, refItemStat)}
	switch target := n.Key(read.key); read.key {
	case "":
	case refConst:
		read.constant = ruletext.Number(target, 0)
	case refField:
		read.id = r.fieldOf(target, Number)
	case refModFromField:
		read.id = r.fieldOf(target, Enum)
	case refListSum:
		read.id, read.sum = r.readListSum(target)
	case refItemStat:
		read.constant = ruletext.Number(target.Key("default"), 0)
	case refLiveTrack:
		read.reading = shape.Word(n.Key("read"), readValue, readValue, readFilled, readRemaining, readPenalty)
		fallthrough
	default:
		read.id = r.idOf(refTargets[read.key], target)
	}
	return read
}

func (r *reader) readListSum(n shape.Node) (string, *listSum) {
	id := r.idOf(kindList, n.Key("list").Required())
	if ruletext.OneKey(n, "column", "count") == "count" && !n.Key("count").BoolOr(true) {
		n.Key("count").Failf("must be true; to total a column, name it in \"column\" instead")
	}
	where := n.Key("where")
	sum := &listSum{whereEquals: ruletext.Scalar(where.Key("equals").Required())}
	r.later(func() {
		if list := r.list(id); list != nil {
			sum.column = list.columnOf(n.Key("column"), Number)
			sum.onlyWhen = list.columnOf(n.Key("onlyWhen"), Boolean)
			sum.whereColumn = list.columnOf(where.Key("column").Required())
		}
	})
	return id, sum
}
