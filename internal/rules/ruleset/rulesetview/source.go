// Package rulesetview shows a ruleset to one reader: under their layers, in
// their language. A View is a few words pointing at shared data, and texts are
// translated as they are read, so nothing is kept for a choice of layers.
package rulesetview

import (
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// Source is a ruleset with its translations, from the library or from a revision.
type Source struct {
	Ruleset *ruleset.Ruleset
	// Translations are the ruleset's own.
	Translations *translation.Set
	// Revision is nil for a ruleset of the library.
	Revision     *model.Revision
	SourceLocale model.Locale

	// readable adds the lenders' translations, for borrowed entries.
	readable *translation.Set
	indexes  *indexes
	// overridable is set if a translation has overrides. Only those of a revision reach a ruleset's texts.
	overridable bool
}

// New returns the source of a ruleset that is outside any revision. Lenders
// are the sources of the rulesets that it borrows from.
func New(r *ruleset.Ruleset, translations []*translation.File, lenders ...*Source) *Source {
	own := translation.NewSet(translations...)
	source := &Source{
		Ruleset: r, Translations: own, SourceLocale: model.DefaultLocale,
		readable: own, indexes: &indexes{},
	}
	var borrowed []*translation.File
	for _, lender := range lenders {
		for _, l := range lender.Locales() {
			borrowed = append(borrowed, lender.readable.File(l))
		}
	}
	if len(borrowed) > 0 {
		source.readable = translation.NewSet(append(borrowed, translations...)...)
	}
	return source
}

var published = content.Derive(func(snapshot *content.Snapshot) []Source {
	set := translation.Of(snapshot)
	overridable := slices.ContainsFunc(set.Locales(), func(l model.Locale) bool { return len(set.File(l).Overrides) > 0 })
	var sources []Source
	for _, r := range ruleset.InSnapshot(snapshot) {
		sources = append(sources, Source{Ruleset: r, Translations: set, readable: set, indexes: &indexes{}, overridable: overridable})
	}
	return sources
})

// AllOf returns the rulesets of a revision, in order of key.
func AllOf(revision *model.Revision, snapshot *content.Snapshot, sourceLocale model.Locale) []*Source {
	return each(published.Of(snapshot), func(source Source) *Source {
		source.Revision, source.SourceLocale = revision, sourceLocale
		return &source
	})
}

// Of returns one ruleset of a revision, or nil.
func Of(revision *model.Revision, snapshot *content.Snapshot, sourceLocale model.Locale, key string) *Source {
	return first(AllOf(revision, snapshot, sourceLocale), func(source *Source) bool { return source.Key() == key })
}

// Key is the ruleset's id in its file.
func (s *Source) Key() string { return s.Ruleset.Key }

// Version is the ruleset's own version number.
func (s *Source) Version() int { return s.Ruleset.Version }

// Locales lists the languages that the ruleset can be read in, besides its source language.
func (s *Source) Locales() []model.Locale { return s.readable.Locales() }

// Readable is Translations together with the lenders', as a view reads them.
func (s *Source) Readable() *translation.Set { return s.readable }

// ID implements Node.
func (s *Source) ID() string { return model.NewID(TypeRuleset, s.address()...) }

func (s *Source) address() []string {
	var revision model.Revision
	if s.Revision != nil {
		revision = *s.Revision
	}
	return []string{revision.Setting, revision.Channel, revision.Hash, s.Key(), strconv.Itoa(s.Version())}
}

// View returns the ruleset as one reader sees it. It takes layers as a saved
// choice, which it repairs.
func (s *Source) View(layers []string, preference locale.Preference) *View {
	view := &View{
		Source:     s,
		layered:    s.Ruleset.Apply(layers),
		translator: s.readable.RulesetTranslator(preference, s.SourceLocale),
	}
	view.address = append(s.address(), view.translator.Key(), strconv.FormatUint(uint64(view.layered.Applied), layerSetBase))
	return view
}
