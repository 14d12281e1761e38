package sheet

import (
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Pool is something that a character spends in play.
type Pool struct {
	Named
	HideWhen               *HideWhen
	StartsEmpty, AllowTemp bool
	// Unit and Units name one of what the pool holds, and several. Either may be empty.
	Unit, Units ruletext.Text

	max ref
}

// Track is a counter or, if it has Kinds, a row of boxes that wounds mark.
type Track struct {
	Named
	HideWhen     *HideWhen
	Min, Default int
	Kinds        []WoundKind
	Levels       []WoundLevel

	max ref
	// boxPenalty is looked up with the reading boxPenaltyBy.
	boxPenalty   stepTable
	boxPenaltyBy trackReading
}

// IsWound reports whether the track holds marks and not a number.
func (t *Track) IsWound() bool { return len(t.Kinds) > 0 }

// WoundKind is a kind of mark.
type WoundKind struct {
	Named
	Severity int
}

// WoundLevel is a box of a wound track, with the penalty for having reached it.
type WoundLevel struct {
	Label   ruletext.Text
	Penalty int
}

// trackReading says which number of a track a reference reads.
type trackReading string

const (
	readValue     trackReading = "value"
	readFilled    trackReading = "filled"
	readRemaining trackReading = "remaining"
	readPenalty   trackReading = "penalty"
)

// State is a choice that changes in play, such as a stance.
type State struct {
	Named
	HideWhen    *HideWhen
	Values      []string
	ValueLabels map[string]ruletext.Text
	// Default is the declared default, or else the first value.
	Default string
}

// Text is a note that changes in play.
type Text struct {
	Named
	HideWhen  *HideWhen
	MaxLength int
}

func (r *reader) readLive(n shape.Node) {
	r.Pools = elements(r, kindPool, n.Key("pools").Items(0, 60), r.readPool)
	r.Tracks = elements(r, kindTrack, n.Key("tracks").Items(0, 30), r.readTrack)
	r.States = elements(r, kindState, n.Key("states").Items(0, 12), r.readState)
	r.Texts = elements(r, kindText, n.Key("text").Items(0, 12), r.readText)
	r.Conditions = elements(r, kindCondition, n.Key("conditions").Items(0, 640), func(_ shape.Node, name Named) Named { return name })
}

func (r *reader) readPool(n shape.Node, name Named) Pool {
	return Pool{
		Named:       name,
		HideWhen:    r.readHideWhen(n),
		StartsEmpty: shape.Word(n.Key("start"), "full", "full", "empty") == "empty",
		AllowTemp:   n.Key("allowTemp").BoolOr(false),
		Unit:        ruletext.TextAt(n.Key("unit"), n.Value.Get("unit").Str()),
		Units:       ruletext.TextAt(n.Key("units"), n.Value.Get("units").Str()),
		max:         r.readMaximum(n.Key("max").Required()),
	}
}

// readMaximum reads a reference that the build alone must decide, because
// migrations choose a pool by it before any live state can be read.
func (r *reader) readMaximum(n shape.Node) ref {
	if n.Value.Is(jsondoc.Number) {
		n.Failf(`must be a reference, such as {"const": %.40s}`, n.Value.Text)
		return ref{}
	}
	maximum := r.readRef(n)
	r.forbid(n, &maximum, readsLive)
	return maximum
}

func (r *reader) readTrack(n shape.Node, name Named) Track {
	track := Track{Named: name, HideWhen: r.readHideWhen(n), Min: n.Key("min").Required().IntOr(0, -maxInteger, maxInteger)}
	top := maxInteger
	if limit := n.Key("max").Required(); limit.Value.Is(jsondoc.Number) {
		top = limit.IntOr(top, track.Min, maxInteger)
		track.max = ref{key: refConst, constant: float64(top)}
	} else {
		track.max = r.readMaximum(limit)
	}
	track.Default = n.Key("default").IntOr(track.Min, track.Min, top)
	if n.Key("kinds").Present() || n.Key("levels").Present() || n.Key("boxes").Present() {
		track.readWounds(n)
	}
	return track
}

func (t *Track) readWounds(n shape.Node) {
	for _, kind := range ruletext.Unique(n.Key("kinds").Required().Items(1, 6)) {
		t.Kinds = append(t.Kinds, WoundKind{readNamed(kind), kind.Key("severity").Required().IntOr(0, -maxInteger, maxInteger)})
	}
	t.Levels = shape.Each(n.Key("levels"), 1, 16, func(level shape.Node) WoundLevel {
		return WoundLevel{ruletext.LabelOf(level), level.Key("penalty").Required().IntOr(0, -maxInteger, maxInteger)}
	})
	if penalty := n.Value.Get("boxes").Get("penalty"); penalty.Get("table") != nil {
		t.boxPenalty, t.boxPenaltyBy = readStepTable(n.Key("boxes").Key("penalty").Key("table")), readFilled
		if penalty.Get("by").Str() == string(readRemaining) {
			t.boxPenaltyBy = readRemaining
		}
	}
	if ruletext.OneKey(n, "levels", "boxes") == "levels" && (t.max.key != refConst || t.max.constant != float64(len(t.Levels))) {
		n.Key("max").Failf("must be %d, the number of levels", len(t.Levels))
	}
	if t.Min != 0 {
		n.Key("min").Failf("must be 0 on a wound track")
	}
	if t.HideWhen != nil {
		n.Key("hideWhen").Failf("is not allowed on a wound track, which is always shown")
	}
}

func (r *reader) readState(n shape.Node, name Named) State {
	state := State{Named: name, HideWhen: r.readHideWhen(n)}
	state.Values, state.ValueLabels = readChoices(n, 2)
	if len(state.Values) > 0 {
		state.Default = n.Key("default").TextOr(state.Values[0])
	}
	return state
}

func (r *reader) readText(n shape.Node, name Named) Text {
	text := Text{Named: name, MaxLength: n.Key("maxLength").Required().IntOr(1, 1, ruletext.MaxScalar)}
	hide := n.Key("hideWhen")
	if ruletext.OneKey(hide, "field", "derived") != "derived" {
		text.HideWhen = r.readHideWhen(n)
		return text
	}
	var operands []shape.Node
	text.HideWhen, operands = readComparison(hide)
	text.HideWhen.Derived = r.idOf(kindDerived, hide.Key("derived"))
	for _, operand := range operands {
		operand.Expect(jsondoc.Number)
	}
	return text
}
