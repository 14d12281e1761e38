package rulesetview

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/sheet"
)

// Layout is what a character sheet has on it.
type Layout struct {
	view   *View
	layout *sheet.Layout
}

// Ability is a score, from which a modifier follows.
type Ability struct {
	Term
	Short                  *string
	Section                *Term
	Min, Max, DefaultScore int
	IsComputed             bool
}

// Skill is a skill or a save.
type Skill struct {
	Term
	Ability *Ability
	Section *Term
}

// Tier is a degree of proficiency.
type Tier struct {
	Term
	Multiplier, Flat float64
}

// Derived is a value that is computed from others.
type Derived struct {
	Term
	Section  *Term
	HideWhen *HideWhen
	IsSigned bool
}

// List is a table of rows on a sheet.
type List struct {
	Term
	Section  *Term
	HideWhen *HideWhen
	MaxItems int
	Columns  []Field
}

// Pool is something that a character spends in play.
type Pool struct {
	Term
	HideWhen                *HideWhen
	Unit, Units             *string
	StartsEmpty, AllowsTemp bool
}

// Track is a counter, or a row of boxes that wounds mark.
type Track struct {
	Term
	HideWhen           *HideWhen
	Min, DefaultNumber int
	IsWound            bool
	Kinds              []*WoundKind
	Levels             []*WoundLevel
}

// WoundKind is a kind of mark.
type WoundKind struct {
	Term
	Severity int
}

// WoundLevel is a box of a wound track, with the penalty for having reached it.
type WoundLevel struct {
	Label   string
	Penalty int
}

// State is a choice that changes in play.
type State struct {
	Term
	HideWhen      *HideWhen
	Options       []*Option
	DefaultOption *Option
}

// Note is a text that changes in play.
type Note struct {
	Term
	HideWhen  *HideWhen
	MaxLength int
}

// HideWhen hides an element by the value of a field, or of a derived value.
type HideWhen struct {
	Field, Derived *string
	Values         []*jsondoc.Value
	IsNegated      bool
}

// Sheet returns the layout of a character sheet.
func (v *View) Sheet() *Layout { return &Layout{v, v.ruleset().Layout} }

// Layout returns the layout that sheets are migrated to and evaluated by, under the view's layers.
func (v *View) Layout() *sheet.Layout { return v.layered.Layout() }

// address is where a package would write one of the keys of "sheet".
func (l *Layout) address(key string) translation.Address {
	return translation.Address{Kind: ruleset.KindRulesets, Key: l.view.Source.Key(), Pointer: "/sheet"}.Child(key)
}

func (l *Layout) named(named sheet.Named) Term { return Term{named.ID, l.view.Text(named.Label)} }

func (l *Layout) section(key string) *Term {
	for _, section := range l.layout.Sections {
		if section.ID == key {
			return new(l.named(section.Named))
		}
	}
	return nil
}

func hideWhen(rule *sheet.HideWhen) *HideWhen {
	if rule == nil {
		return nil
	}
	return &HideWhen{optional(rule.Field), optional(rule.Derived), rule.Operands, rule.Negated}
}

// Version is the "v" of a sheet in this layout.
func (l *Layout) Version() int { return l.layout.Version }

// Sections group the other elements.
func (l *Layout) Sections() []*Term {
	return each(l.layout.Sections, func(s sheet.Section) *Term { return new(l.named(s.Named)) })
}

// Abilities lists the scores.
func (l *Layout) Abilities() []*Ability {
	return each(l.layout.Abilities, func(a sheet.Ability) *Ability {
		return &Ability{l.named(a.Named), l.view.optionalText(a.Short), l.section(a.Section), a.Min, a.Max, a.Default, a.Computed()}
	})
}

// Skills lists the skills.
func (l *Layout) Skills() []*Skill { return l.skills(l.layout.Skills) }

// Saves lists the saves.
func (l *Layout) Saves() []*Skill { return l.skills(l.layout.Saves) }

func (l *Layout) skills(skills []sheet.Skill) []*Skill {
	abilities := l.Abilities()
	return each(skills, func(s sheet.Skill) *Skill {
		return &Skill{l.named(s.Named), first(abilities, func(a *Ability) bool { return a.Key == s.Ability }), l.section(s.Section)}
	})
}

// Tiers lists the degrees of proficiency, untrained first.
func (l *Layout) Tiers() []*Tier {
	return each(l.layout.Tiers, func(t sheet.Tier) *Tier { return &Tier{l.named(t.Named), t.Multiplier, t.Flat} })
}

// Derived lists the computed values.
func (l *Layout) Derived() []*Derived {
	return each(l.layout.Derived, func(d sheet.Derived) *Derived {
		return &Derived{l.named(d.Named), l.section(d.Section), hideWhen(d.HideWhen), d.Signed}
	})
}

// Lists lists the tables.
func (l *Layout) Lists() []*List { return eachAt(l.address("lists"), l.layout.Lists, l.list) }

// listWith returns the list of that key, or nil.
func (l *Layout) listWith(key string) *List {
	if i := slices.IndexFunc(l.layout.Lists, func(list sheet.List) bool { return list.ID == key }); i >= 0 {
		return l.list(l.address("lists").Item(i), l.layout.Lists[i])
	}
	return nil
}

func (l *Layout) list(at translation.Address, list sheet.List) *List {
	columns := eachAt(at.Child("columns"), list.Columns, l.column)
	return &List{l.named(list.Named), l.section(list.Section), hideWhen(list.HideWhen), list.MaxItems, columns}
}

// Pools lists what a character spends.
func (l *Layout) Pools() []*Pool {
	return each(l.layout.Pools, func(p sheet.Pool) *Pool {
		return &Pool{
			l.named(p.Named), hideWhen(p.HideWhen), l.view.optionalText(p.Unit), l.view.optionalText(p.Units), p.StartsEmpty, p.AllowTemp,
		}
	})
}

// Tracks lists the counters and wound tracks.
func (l *Layout) Tracks() []*Track {
	return each(l.layout.Tracks, func(t sheet.Track) *Track {
		kinds := each(t.Kinds, func(kind sheet.WoundKind) *WoundKind { return &WoundKind{l.named(kind.Named), kind.Severity} })
		levels := each(t.Levels, func(level sheet.WoundLevel) *WoundLevel { return &WoundLevel{l.view.Text(level.Label), level.Penalty} })
		return &Track{l.named(t.Named), hideWhen(t.HideWhen), t.Min, t.Default, t.IsWound(), kinds, levels}
	})
}

// States lists the choices that change in play.
func (l *Layout) States() []*State {
	return eachAt(l.address("live").Child("states"), l.layout.States, func(at translation.Address, s sheet.State) *State {
		options := l.view.options(at.Child("values"), s.Values, s.ValueLabels)
		return &State{l.named(s.Named), hideWhen(s.HideWhen), options, optionWith(options, s.Default)}
	})
}

// Texts lists the notes that change in play.
func (l *Layout) Texts() []*Note {
	return each(l.layout.Texts, func(t sheet.Text) *Note { return &Note{l.named(t.Named), hideWhen(t.HideWhen), t.MaxLength} })
}

// Conditions lists what can befall a character.
func (l *Layout) Conditions() []*Term {
	return each(l.layout.Conditions, func(condition sheet.Named) *Term { return new(l.named(condition)) })
}
