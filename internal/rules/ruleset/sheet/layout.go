// Package sheet holds the rules of character sheets: the layout that a ruleset
// declares, the documents that players store, the values computed from them,
// and the migrations that carry a document to a newer layout.
//
// Nothing here changes its input. A Layout that was read without errors has no
// unknown id and no cycle, so evaluating and migrating cannot fail.
package sheet

import (
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
)

// Layout is what a ruleset says about sheets. It is never changed once read.
type Layout struct {
	// Version is the "v" that a sheet has once it is migrated.
	Version    int
	Sections   []Section
	Abilities  []Ability
	Skills     []Skill
	Saves      []Skill
	Fields     []Field
	Derived    []Derived
	Lists      []List
	Pools      []Pool
	Tracks     []Track
	States     []State
	Texts      []Text
	Conditions []Named
	// Tiers are the degrees of proficiency. The first means untrained.
	Tiers []Tier
	// Migrations are sorted by the layout that they start from.
	Migrations []Migration

	modifier    abilityModifier
	proficiency *ref
	// minBonus and maxBonus bound what a player adds to a skill or a save.
	minBonus, maxBonus float64
	positions          map[element]int
}

// Named is what every element of a layout has.
type Named struct {
	ID    string
	Label ruletext.Text
}

// Section groups elements for display.
type Section struct {
	Named
	untrained *untrained
}

// Ability is a score, from which a modifier follows.
type Ability struct {
	Named
	Short             ruletext.Text
	Section           string
	Min, Max, Default int

	value []ref
}

// Computed reports whether the score is computed, whatever a sheet stores.
func (a *Ability) Computed() bool { return len(a.value) > 0 }

// Skill is a skill or a save.
type Skill struct {
	Named
	Ability, Section string

	limit     *ref
	untrained *untrained
}

// untrained is the term added to a skill or save that is on the first tier.
type untrained struct {
	by  float64
	add *ref
}

// Tier is a degree of proficiency.
type Tier struct {
	Named
	Multiplier, Flat float64
	Round            Rounding
}

// List is a table of rows on a sheet.
type List struct {
	Named
	Section  string
	MaxItems int
	Columns  []Field
	HideWhen *HideWhen
}

// Column returns the column with that id, or nil.
func (l *List) Column(id string) *Field {
	if i := slices.IndexFunc(l.Columns, func(column Field) bool { return column.ID == id }); i >= 0 {
		return &l.Columns[i]
	}
	return nil
}

// HideWhen hides an element by the value of a field, or of a derived value.
type HideWhen struct {
	Field, Derived string
	// The element is hidden when the value is among Operands or, if Negated, when it is not.
	Operands []*jsondoc.Value
	Negated  bool
}

// elementKind names a list of the layout, as a message would.
type elementKind string

const (
	kindSection elementKind = "section"
	kindAbility elementKind = "ability"
	kindSkill   elementKind = "skill"
	kindSave    elementKind = "save"
	kindField   elementKind = "field"
	kindDerived elementKind = "derived value"
	kindList    elementKind = "list"
	kindPool    elementKind = "pool"
	kindTrack   elementKind = "track"
	kindState   elementKind = "state"
	kindText    elementKind = "text"
	kindTier    elementKind = "proficiency tier"

	kindCondition elementKind = "condition"
)

// element identifies one thing in a layout.
type element struct {
	kind elementKind
	id   string
}

func (l *Layout) has(kind elementKind, id string) bool {
	_, found := l.positions[element{kind, id}]
	return found
}

// find returns the element of a kind from the list that holds that kind, or nil.
func find[T any](l *Layout, kind elementKind, list []T, id string) *T {
	if i, found := l.positions[element{kind, id}]; found {
		return &list[i]
	}
	return nil
}

// Field returns the field with that id, or nil.
func (l *Layout) Field(id string) *Field { return find(l, kindField, l.Fields, id) }

func (l *Layout) ability(id string) *Ability { return find(l, kindAbility, l.Abilities, id) }
func (l *Layout) list(id string) *List       { return find(l, kindList, l.Lists, id) }
func (l *Layout) pool(id string) *Pool       { return find(l, kindPool, l.Pools, id) }
func (l *Layout) track(id string) *Track     { return find(l, kindTrack, l.Tracks, id) }
func (l *Layout) state(id string) *State     { return find(l, kindState, l.States, id) }

func (l *Layout) skill(kind elementKind, id string) *Skill {
	if kind == kindSave {
		return find(l, kind, l.Saves, id)
	}
	return find(l, kind, l.Skills, id)
}

// untrainedOf returns the skill's own rule for being untrained, or else its section's.
func (l *Layout) untrainedOf(skill *Skill) *untrained {
	if section := find(l, kindSection, l.Sections, skill.Section); skill.untrained == nil && section != nil {
		return section.untrained
	}
	return skill.untrained
}

// HideWhenUses reports whether a field, derived value, list, pool, track or
// state is hidden by comparing that field with that value.
func (l *Layout) HideWhenUses(field, value string) bool {
	return slices.ContainsFunc(l.Fields, func(e Field) bool { return e.HideWhen.uses(field, value) }) ||
		slices.ContainsFunc(l.Derived, func(e Derived) bool { return e.HideWhen.uses(field, value) }) ||
		slices.ContainsFunc(l.Lists, func(e List) bool { return e.HideWhen.uses(field, value) }) ||
		slices.ContainsFunc(l.Pools, func(e Pool) bool { return e.HideWhen.uses(field, value) }) ||
		slices.ContainsFunc(l.Tracks, func(e Track) bool { return e.HideWhen.uses(field, value) }) ||
		slices.ContainsFunc(l.States, func(e State) bool { return e.HideWhen.uses(field, value) })
}

func (h *HideWhen) uses(field, value string) bool {
	return h != nil && h.Field == field && h.names(jsondoc.NewString(value))
}

func (h *HideWhen) names(value *jsondoc.Value) bool {
	return slices.ContainsFunc(h.Operands, func(operand *jsondoc.Value) bool { return sameScalar(operand, value) })
}

// sameScalar compares strictly: by type, strings by case, and numbers by value.
func sameScalar(a, b *jsondoc.Value) bool {
	if x, isNumber := a.Float(); isNumber {
		y, isNumber := b.Float()
		return isNumber && x == y
	}
	return a != nil && b.Is(a.Kind) && a.Text == b.Text
}

// Narrowing is what layers leave of an enum field.
type Narrowing struct {
	Values []string
	// Default is "" when the field is left without one.
	Default string
}

// Narrow returns the layout with the enum fields of those ids narrowed. All else is shared.
func (l *Layout) Narrow(byField map[string]Narrowing) *Layout {
	if len(byField) == 0 {
		return l
	}
	narrowed := *l
	narrowed.Fields = slices.Clone(l.Fields)
	for id, left := range byField {
		field := narrowed.Field(id)
		if field == nil {
			continue
		}
		field.Values, field.Default = left.Values, nil
		if left.Default != "" {
			field.Default = jsondoc.NewString(left.Default)
		}
		field.ValueLabels = maps.Clone(field.ValueLabels)
		maps.DeleteFunc(field.ValueLabels, func(value string, _ ruletext.Text) bool { return !slices.Contains(left.Values, value) })
	}
	return &narrowed
}
