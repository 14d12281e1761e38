package sheet

import (
	"math"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// evaluator computes the numbers of one character, each when it is first needed.
type evaluator struct {
	layout      *Layout
	build, live *jsondoc.Value
	known       map[element]float64
}

func newEvaluator(layout *Layout, character Character) *evaluator {
	return &evaluator{layout: layout, build: character.Document.Get("build"), live: character.Live, known: map[element]float64{}}
}

// once keeps the work linear in the size of the layout, however often values read each other.
func (e *evaluator) once(kind elementKind, id string, compute func() float64) float64 {
	value, found := e.known[element{kind, id}]
	if !found {
		value = finite(compute())
		e.known[element{kind, id}] = value
	}
	return value
}

func (e *evaluator) read(r *ref) float64 {
	switch r.key {
	case refField:
		return numberOr(e.field(r.id), 0)
	case refDerived:
		return e.derived(r.id)
	case refAbilityScore:
		return e.score(r.id)
	case refAbilityMod:
		return e.abilityModifier(r.id)
	case refModFromField:
		return e.abilityModifier(e.chosenAbility(r.id))
	case refSkillMod, refSaveMod:
		return e.skillModifier(refTargets[r.key], r.id)
	case refListSum:
		return e.listSum(e.layout.list(r.id), r.sum)
	case refLivePool:
		return e.poolValue(e.layout.pool(r.id))
	case refLiveTrack:
		return e.trackReading(e.layout.track(r.id), r.reading)
	}
	return r.constant
}

func (e *evaluator) combine(refs []ref, with func(a, b float64) float64) float64 {
	result := e.read(&refs[0])
	for i := 1; i < len(refs); i++ {
		result = finite(with(result, e.read(&refs[i])))
	}
	return result
}

func add(a, b float64) float64      { return a + b }
func multiply(a, b float64) float64 { return a * b }

func (e *evaluator) storedField(id string) *jsondoc.Value { return e.build.Get("fields").Get(id) }
func (e *evaluator) field(id string) *jsondoc.Value {
	return e.layout.Field(id).Effective(e.storedField(id))
}

// chosenAbility differs from the effective value: with no default, no ability is chosen.
func (e *evaluator) chosenAbility(id string) string {
	field, stored := e.layout.Field(id), e.storedField(id)
	if field.holds(stored) {
		return stored.Text
	}
	return field.Default.Str()
}

func (e *evaluator) derived(id string) float64 {
	return e.once(kindDerived, id, func() float64 {
		switch d := find(e.layout, kindDerived, e.layout.Derived, id); d.op {
		case opSum:
			return e.combine(d.of, add)
		case opMin:
			return e.combine(d.of, math.Min)
		case opMax:
			return e.combine(d.of, math.Max)
		case opMultiply:
			return e.combine(d.of, multiply)
		case opScale:
			return d.round.apply(float64(e.read(&d.of[0]) * d.multiplier))
		case opStepTable:
			return d.steps.at(e.read(&d.of[0]))
		case opEnumTable:
			value := e.lookupText(d.lookup)
			return d.lookup.first(func(text string) bool { return text == value })
		default:
			words := fold(e.lookupText(d.lookup))
			return d.lookup.first(func(phrase string) bool { return hasWord(words, fold(phrase)) })
		}
	})
}

func (e *evaluator) lookupText(l lookup) string {
	if l.state != "" {
		return e.state(e.layout.state(l.state))
	}
	return e.field(l.field).Str()
}

func (l lookup) first(matches func(text string) bool) float64 {
	for _, row := range l.rows {
		if matches(row.text) {
			return row.value
		}
	}
	return l.fallback
}

func (e *evaluator) score(id string) float64 {
	return e.once(kindAbility, id, func() float64 {
		ability := e.layout.ability(id)
		if ability.Computed() {
			return clamp(math.Floor(e.combine(ability.value, add)), float64(ability.Min), float64(ability.Max))
		}
		return numberOr(e.build.Get("abilities").Get(id), float64(ability.Default))
	})
}

// abilityModifier gives 0 for anything that is not an ability's id.
func (e *evaluator) abilityModifier(id string) float64 {
	if !e.layout.has(kindAbility, id) {
		return 0
	}
	return finite(e.layout.modifier(e.score(id)))
}

func (e *evaluator) proficiencyBonus() float64 {
	if e.layout.proficiency == nil {
		return 0
	}
	return finite(e.read(e.layout.proficiency))
}

// tier returns the position of a skill's tier. One that is missing or unknown is the first.
func (e *evaluator) tier(kind elementKind, id string) int {
	return e.layout.positions[element{kindTier, e.build.Get(buildMaps[kind][0]).Get(id).Str()}]
}

func (e *evaluator) skillModifier(kind elementKind, id string) float64 {
	return e.once(kind, id, func() float64 {
		skill, position := e.layout.skill(kind, id), e.tier(kind, id)
		tier := e.layout.Tiers[position]
		modifier := e.abilityModifier(skill.Ability) + tier.Round.apply(float64(tier.Multiplier*e.proficiencyBonus())) +
			tier.Flat + numberOr(e.build.Get("bonuses").Get(id), 0)
		if rule := e.layout.untrainedOf(skill); rule != nil && position == 0 {
			modifier += rule.by
			if rule.add != nil {
				modifier += e.read(rule.add)
			}
		}
		if skill.limit != nil {
			return min(modifier, math.Floor(e.read(skill.limit)))
		}
		return modifier
	})
}

func (e *evaluator) listSum(list *List, sum *listSum) float64 {
	if e.hides(list.HideWhen) {
		return 0
	}
	var total float64
	for _, row := range e.build.Get("lists").Get(list.ID).Elements() {
		switch {
		case sum.onlyWhen != "" && !list.cell(row, sum.onlyWhen).IsTrue():
		case sum.whereColumn != "" && !sameScalar(sum.whereEquals, list.cell(row, sum.whereColumn)):
		case sum.column == "":
			total++
		default:
			total += list.number(row, sum.column)
		}
	}
	return finite(total)
}

func (e *evaluator) hides(h *HideWhen) bool {
	switch {
	case h == nil:
		return false
	case h.Derived != "":
		return h.names(newNumber(e.derived(h.Derived))) != h.Negated
	}
	return h.names(e.field(h.Field)) != h.Negated
}

// shows reports whether a pool or a track is on the sheet that the player sees.
func (e *evaluator) shows(kind elementKind, id string) bool {
	if kind == kindTrack {
		return !e.hides(e.layout.track(id).HideWhen)
	}
	pool := e.layout.pool(id)
	return !e.hides(pool.HideWhen) && e.poolMax(pool) > 0
}

func (e *evaluator) poolMax(pool *Pool) float64 {
	return e.once(kindPool, pool.ID, func() float64 { return max(0, math.Floor(e.read(&pool.max))) })
}

func (e *evaluator) poolValue(pool *Pool) float64 {
	var start float64
	if !pool.StartsEmpty {
		start = e.poolMax(pool)
	}
	return numberOr(e.live.Get("pools").Get(pool.ID).Get("value"), start)
}

func (e *evaluator) trackMax(track *Track) float64 {
	return e.once(kindTrack, track.ID, func() float64 { return max(float64(track.Min), math.Floor(e.read(&track.max))) })
}

// trackValue is a plain track's number, or how many boxes of a wound track are marked.
func (e *evaluator) trackValue(track *Track) float64 {
	if !track.IsWound() {
		return numberOr(e.live.Get("tracks").Get(track.ID), float64(track.Default))
	}
	var marked float64
	for _, mark := range e.live.Get("wounds").Get(track.ID).Get("marks").Elements() {
		if mark.Str() != "" {
			marked++
		}
	}
	return marked
}

func (e *evaluator) trackReading(track *Track, reading trackReading) float64 {
	value := e.trackValue(track)
	switch {
	case reading == readFilled:
		return max(0, value-float64(track.Min))
	case reading == readRemaining:
		return max(0, e.trackMax(track)-value)
	case reading != readPenalty:
		return value
	case track.boxPenalty != nil:
		return track.boxPenalty.at(e.trackReading(track, track.boxPenaltyBy))
	case value > 0 && len(track.Levels) > 0:
		return float64(track.Levels[min(int(value), len(track.Levels))-1].Penalty)
	}
	return 0
}

func (e *evaluator) state(state *State) string {
	if stored := e.live.Get("states").Get(state.ID).Str(); slices.Contains(state.Values, stored) {
		return stored
	}
	return state.Default
}
