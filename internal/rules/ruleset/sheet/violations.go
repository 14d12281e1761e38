package sheet

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// ViolationKind says how a value breaks its ruleset.
type ViolationKind string

// The kinds of violation.
const (
	OutOfRange ViolationKind = "OUT_OF_RANGE"
	NotOffered ViolationKind = "NOT_OFFERED"
	TooLong    ViolationKind = "TOO_LONG"
	WrongType  ViolationKind = "WRONG_TYPE"
)

// Violation is a stored value that the layout does not allow.
type Violation struct {
	Kind ViolationKind
	// Path starts with "document" or "live".
	Path    []string
	Value   *jsondoc.Value
	Message string
}

// Violations lists the values that are outside the layout's ranges and choices, in the layout's order. It passes
// over values whose ids the layout lacks, because migrations leave those behind and nothing is computed from them.
func (r *Reading) Violations() []Violation {
	if r.layout == nil {
		return nil
	}
	var found []Violation
	build := storedValue{r.Document, []string{"document"}, &found}.key("build")
	r.layout.checkScores(build)
	r.layout.checkFields(build)
	newEvaluator(r.layout, r.Character).checkLive(storedValue{r.Live, []string{"live"}, &found})
	return found
}

func (l *Layout) checkScores(build storedValue) {
	for _, ability := range l.Abilities {
		if !ability.Computed() {
			build.key("abilities").key(ability.ID).checkRange(float64(ability.Min), float64(ability.Max), true)
		}
	}
	tiers := each(l.Tiers, func(tier *Tier) string { return tier.ID })
	for _, skill := range slices.Concat(l.Skills, l.Saves) {
		list := "saves"
		if l.has(kindSkill, skill.ID) {
			list = "skills"
		}
		build.key(list).key(skill.ID).checkChoice(tiers)
		build.key("bonuses").key(skill.ID).checkRange(l.minBonus, l.maxBonus, false)
	}
}

func (l *Layout) checkFields(build storedValue) {
	for i := range l.Fields {
		build.key("fields").key(l.Fields[i].ID).checkField(&l.Fields[i])
	}
	for _, list := range l.Lists {
		stored := build.key("lists").key(list.ID)
		rows := stored.items()
		if len(rows) > list.MaxItems {
			stored.value = jsondoc.NewInt(int64(len(rows)))
			stored.report(TooLong, "must have at most %d rows", list.MaxItems)
		}
		for _, row := range rows {
			for i := range list.Columns {
				row.key(list.Columns[i].ID).checkField(&list.Columns[i])
			}
		}
	}
}

func (e *evaluator) checkLive(live storedValue) {
	for i := range e.layout.Pools {
		pool := &e.layout.Pools[i]
		stored := live.key("pools").key(pool.ID)
		stored.key("value").checkRange(0, e.poolMax(pool), true)
		if pool.AllowTemp {
			stored.key("temp").checkRange(0, maxLiveNumber, true)
		} else {
			stored.key("temp").checkRange(0, 0, true)
		}
	}
	for i := range e.layout.Tracks {
		track := &e.layout.Tracks[i]
		if !track.IsWound() {
			live.key("tracks").key(track.ID).checkRange(float64(track.Min), e.trackMax(track), true)
			continue
		}
		kinds := each(track.Kinds, func(kind *WoundKind) string { return kind.ID })
		for _, mark := range live.key("wounds").key(track.ID).key("marks").items() {
			if mark.value.Str() != "" {
				mark.checkChoice(kinds)
			}
		}
	}
	for _, state := range e.layout.States {
		live.key("states").key(state.ID).checkChoice(state.Values)
	}
	for _, text := range e.layout.Texts {
		live.key("text").key(text.ID).checkLength(text.MaxLength)
	}
}

// storedValue is a place in a character's documents. Its value is nil if nothing is stored there, and then passes every check.
type storedValue struct {
	value *jsondoc.Value
	path  []string
	found *[]Violation
}

func (s storedValue) key(key string) storedValue { return s.child(key, s.value.Get(key)) }

func (s storedValue) child(step string, value *jsondoc.Value) storedValue {
	if value == nil {
		return storedValue{}
	}
	return storedValue{value, append(slices.Clip(s.path), step), s.found}
}

func (s storedValue) items() []storedValue {
	var items []storedValue
	for i, item := range s.value.Elements() {
		items = append(items, s.child(strconv.Itoa(i), item))
	}
	return items
}

func (s storedValue) report(kind ViolationKind, format string, args ...any) {
	*s.found = append(*s.found, Violation{kind, s.path, s.value, strings.Join(s.path, ".") + " " + fmt.Sprintf(format, args...)})
}

func (s storedValue) checkField(field *Field) {
	switch {
	case s.value == nil:
	case !s.value.Is(field.Type.kind()):
		s.report(WrongType, "must be of type %s", field.Type)
	case field.Type == Number:
		s.checkRange(field.Min, field.Max, field.Integer)
	case field.Type == Enum:
		s.checkChoice(field.Values)
	case field.Type == ShortText, field.Type == LongText:
		s.checkLength(field.MaxLength)
	}
}

func (s storedValue) checkRange(least, most float64, whole bool) {
	switch number := numberOr(s.value, 0); {
	case s.value == nil:
	case number < least || number > most:
		s.report(OutOfRange, "must be from %s to %s", newNumber(least).Text, newNumber(most).Text)
	case whole && number != math.Trunc(number):
		s.report(OutOfRange, "must be a whole number")
	}
}

func (s storedValue) checkChoice(choices []string) {
	if s.value != nil && !slices.Contains(choices, s.value.Str()) {
		s.report(NotOffered, "must be one of: %s", strings.Join(choices, ", "))
	}
}

func (s storedValue) checkLength(most int) {
	if s.value != nil && len(utf16.Encode([]rune(s.value.Str()))) > most {
		s.report(TooLong, "must have at most %d characters", most)
	}
}
