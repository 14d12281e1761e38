package sheet

import "github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"

// Evaluation is everything computed from one character, in the layout's order.
type Evaluation struct {
	ProficiencyBonus float64
	Abilities        []EvaluatedAbility
	Skills, Saves    []EvaluatedSkill
	Fields           []EvaluatedField
	Derived          []EvaluatedDerived
	Lists            []EvaluatedList
	Pools            []EvaluatedPool
	Tracks           []EvaluatedTrack
	States, Texts    []EvaluatedText
}

// EvaluatedAbility is an ability's score and modifier.
type EvaluatedAbility struct {
	Key             string
	Score, Modifier float64
}

// EvaluatedSkill is the tier and the modifier of a skill or a save.
type EvaluatedSkill struct {
	Key, Tier string
	Modifier  float64
}

// EvaluatedField is a field's value. Stored, which may be nil, is what the player
// sees; it differs from Effective when the ruleset no longer offers it.
type EvaluatedField struct {
	Key               string
	Stored, Effective *jsondoc.Value
	Hidden            bool
}

// EvaluatedDerived is a derived value.
type EvaluatedDerived struct {
	Key    string
	Value  float64
	Hidden bool
}

// EvaluatedList says whether a list is shown.
type EvaluatedList struct {
	Key    string
	Hidden bool
}

// EvaluatedPool is what a pool holds. It is also hidden while its maximum is 0.
type EvaluatedPool struct {
	Key              string
	Value, Temp, Max float64
	Hidden           bool
}

// EvaluatedTrack is where a track stands. The Value of a wound track counts its marks.
type EvaluatedTrack struct {
	Key                      string
	Value, Min, Max, Penalty float64
	Hidden                   bool
}

// EvaluatedText is the value of a live state or a live text.
type EvaluatedText struct {
	Key, Value string
	Hidden     bool
}

// Evaluate computes the values of a character that has been migrated to this layout.
func (l *Layout) Evaluate(character Character) *Evaluation {
	e := newEvaluator(l, character)
	return &Evaluation{
		ProficiencyBonus: e.proficiencyBonus(),
		Abilities: each(l.Abilities, func(a *Ability) EvaluatedAbility {
			return EvaluatedAbility{a.ID, e.score(a.ID), e.abilityModifier(a.ID)}
		}),
		Skills: each(l.Skills, func(s *Skill) EvaluatedSkill { return e.evaluateSkill(kindSkill, s.ID) }),
		Saves:  each(l.Saves, func(s *Skill) EvaluatedSkill { return e.evaluateSkill(kindSave, s.ID) }),
		Fields: each(l.Fields, func(f *Field) EvaluatedField {
			return EvaluatedField{f.ID, e.storedField(f.ID), e.field(f.ID), e.hides(f.HideWhen)}
		}),
		Derived: each(l.Derived, func(d *Derived) EvaluatedDerived {
			return EvaluatedDerived{d.ID, e.derived(d.ID), e.hides(d.HideWhen)}
		}),
		Lists:  each(l.Lists, func(list *List) EvaluatedList { return EvaluatedList{list.ID, e.hides(list.HideWhen)} }),
		Pools:  each(l.Pools, e.evaluatePool),
		Tracks: each(l.Tracks, e.evaluateTrack),
		States: each(l.States, func(s *State) EvaluatedText { return EvaluatedText{s.ID, e.state(s), e.hides(s.HideWhen)} }),
		Texts: each(l.Texts, func(t *Text) EvaluatedText {
			return EvaluatedText{t.ID, e.live.Get("text").Get(t.ID).Str(), e.hides(t.HideWhen)}
		}),
	}
}

func each[Element, Result any](elements []Element, evaluate func(*Element) Result) []Result {
	results := make([]Result, len(elements))
	for i := range elements {
		results[i] = evaluate(&elements[i])
	}
	return results
}

func (e *evaluator) evaluateSkill(kind elementKind, id string) EvaluatedSkill {
	return EvaluatedSkill{Key: id, Tier: e.layout.Tiers[e.tier(kind, id)].ID, Modifier: e.skillModifier(kind, id)}
}

func (e *evaluator) evaluatePool(pool *Pool) EvaluatedPool {
	return EvaluatedPool{
		Key: pool.ID, Value: e.poolValue(pool), Max: e.poolMax(pool), Hidden: !e.shows(kindPool, pool.ID),
		Temp: numberOr(e.live.Get("pools").Get(pool.ID).Get("temp"), 0),
	}
}

func (e *evaluator) evaluateTrack(track *Track) EvaluatedTrack {
	return EvaluatedTrack{
		Key: track.ID, Value: e.trackValue(track), Min: float64(track.Min), Max: e.trackMax(track),
		Penalty: e.trackReading(track, readPenalty), Hidden: !e.shows(kindTrack, track.ID),
	}
}
