package rulesetview

import (
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/model"
)

// View is a ruleset under a choice of layers, in a reader's language.
type View struct {
	Source *Source

	layered    *ruleset.Layered
	translator translation.Translator
	// address is the start of the ids of the view and of its entries.
	address []string
}

// Term is a word of the ruleset, with its label in the reader's language.
type Term struct{ Key, Label string }

// Coverage is ruleset.Coverage with its summary in the reader's language.
type Coverage struct {
	*ruleset.Coverage
	Summary string
}

// Step is a step of a difficulty ladder, with its label in the reader's language.
type Step struct {
	ruleset.Step
	Label string
}

// Guidance is what a game master is told. It is never translated.
type Guidance struct {
	CheckGuidance                           string
	WorldGuidance, SheetGuidance, Reference *string
	// ExtendedBy lists the layers that add to the base's guidance.
	ExtendedBy []*Layer
}

// Text returns one of the ruleset's texts in the reader's language.
func (v *View) Text(text ruletext.Text) string {
	if !v.Source.overridable || text.Source == "" {
		return v.translator.Text(text.Source)
	}
	if text.Address.Kind == "" {
		text.Address.Kind, text.Address.Key = ruleset.KindRulesets, v.Source.Key()
	}
	return v.value(text.Address, text.Source)
}

// value returns how to show a value that rules compare, and that therefore is kept as a plain string.
func (v *View) value(at translation.Address, source string) string {
	return v.translator.LookupAt(at, source).Text
}

func (v *View) optionalText(text ruletext.Text) *string {
	if text.Source == "" {
		return nil
	}
	return new(v.Text(text))
}

// entryText returns the text that an entry has under a key.
func (v *View) entryText(entry *ruleset.Entry, key, source string) string {
	text := ruletext.Text{Source: source}
	if v.Source.overridable {
		text.Address = entry.Address.Child(key)
	}
	return v.Text(text)
}

func (v *View) entryLabel(entry *ruleset.Entry) string {
	return v.entryText(entry, "label", entry.Label)
}

func (v *View) term(term *ruleset.Term) *Term { return &Term{term.Key, v.Text(term.Label)} }

func (v *View) ruleset() *ruleset.Ruleset { return v.layered.Ruleset }

// Translate looks up texts that a client has from elsewhere, such as "Goblin 2".
func (v *View) Translate(texts []string) []translation.Result {
	return each(texts, v.translator.Lookup)
}

// Locale is the best language that the reader gets.
func (v *View) Locale() model.Locale { return v.translator.Locale() }

// Direction is that language's.
func (v *View) Direction() locale.Direction { return v.translator.Direction() }

// Name is the ruleset's name.
func (v *View) Name() string { return v.Text(v.ruleset().Name) }

// Edition may be absent.
func (v *View) Edition() *string { return v.optionalText(v.ruleset().Edition) }

// License may be absent.
func (v *View) License() *ruleset.License { return v.ruleset().License }

// Coverage says which parts of play the ruleset has rules for.
func (v *View) Coverage() *Coverage {
	return &Coverage{&v.ruleset().Coverage, v.Text(v.ruleset().Coverage.Summary)}
}

// Resolution is how a check is decided.
func (v *View) Resolution() ruleset.ResolutionKind { return v.ruleset().Resolution }

// GM returns the guidance of the base and of the applied layers.
func (v *View) GM() *Guidance {
	gm := v.layered.GM()
	extending := where(v.layered.Layers(), func(l *ruleset.Layer) bool { return strings.TrimSpace(l.Guidance+l.WorldGuidance) != "" })
	return &Guidance{
		gm.CheckGuidance, optional(gm.WorldGuidance), optional(gm.SheetGuidance), optional(gm.Reference), each(extending, v.layer),
	}
}

// DifficultyLadder returns the ladder in force.
func (v *View) DifficultyLadder() []*Step {
	ladder, _ := v.layered.Ladder()
	return each(ladder, func(step ruleset.Step) *Step { return &Step{step, v.Text(step.Label)} })
}

// DifficultyLadderReplacedBy is nil for the base's ladder.
func (v *View) DifficultyLadderReplacedBy() *Layer {
	_, layer := v.layered.Ladder()
	return maybe(layer, v.layer)
}

// Document returns the view in the shape of ruleset.json, with or without the catalogs' entries.
func (v *View) Document(entries bool) *jsondoc.Value {
	return v.layered.Document(v.translation(), entries)
}

// translation is Text, or nil if Text would change nothing.
func (v *View) translation() ruleset.Translate {
	if v.translator.IsSource() {
		return nil
	}
	return v.Text
}
