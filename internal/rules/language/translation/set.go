package translation

import (
	"cmp"
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// Set is the languages that something is translated into. It never changes,
// and a nil Set holds none.
type Set struct {
	files   map[model.Locale]*File
	locales []model.Locale
	offer   locale.Offer
}

// NewSet merges the files of each language; a later one wins per text. The
// files are shared, and must not change afterwards.
func NewSet(files ...*File) *Set {
	byLocale := map[model.Locale][]*File{}
	for _, file := range files {
		if file.Locale != "" && !file.Empty() {
			byLocale[file.Locale] = append(byLocale[file.Locale], file)
		}
	}
	set := &Set{files: map[model.Locale]*File{}, locales: slices.Sorted(maps.Keys(byLocale))}
	for l, ofLocale := range byLocale {
		set.files[l] = Merge(ofLocale...)
	}
	set.offer = locale.NewOffer(set.locales)
	return set
}

// Merge returns one file for one or more of a language; a later one wins per text.
func Merge(files ...*File) *File {
	if len(files) == 1 {
		return files[0]
	}
	merged := NewFile(files[0].Locale)
	for _, file := range files {
		merged.Direction = cmp.Or(file.Direction, merged.Direction)
		// Rulesets read their own section first, where an older text would shadow this one.
		for source := range file.Strings {
			delete(merged.Ruleset, source)
		}
		maps.Copy(merged.Package, file.Package)
		maps.Copy(merged.Ruleset, file.Ruleset)
		maps.Copy(merged.Strings, file.Strings)
		maps.Copy(merged.Overrides, file.Overrides)
	}
	return merged
}

// NewFile returns a file with no texts yet.
func NewFile(l model.Locale) *File {
	return &File{
		Locale: l, Package: map[string]string{}, Ruleset: map[string]string{},
		Strings: map[string]string{}, Overrides: map[Address]Override{},
	}
}

// Locales lists the languages, sorted. The slice is shared.
func (s *Set) Locales() []model.Locale {
	if s == nil {
		return nil
	}
	return s.locales
}

// Besides lists the languages other than the source, whose own file nobody reads.
func (s *Set) Besides(source model.Locale) []model.Locale {
	return slices.DeleteFunc(slices.Clone(s.Locales()), func(l model.Locale) bool { return l == source })
}

// File returns the merged texts of exactly that language, or nil.
func (s *Set) File(l model.Locale) *File {
	if s == nil {
		return nil
	}
	return s.files[l]
}

// Translator returns the translator of one reader, for content written in source.
func (s *Set) Translator(preference locale.Preference, source model.Locale) Translator {
	translator := Translator{source: source}
	if s != nil {
		for _, l := range s.offer.Chain(preference, source) {
			translator.chain = append(translator.chain, s.files[l])
		}
	}
	return translator
}

// RulesetTranslator is Translator for the texts of a ruleset, where a file's
// ruleset section comes before its strings.
func (s *Set) RulesetTranslator(preference locale.Preference, source model.Locale) Translator {
	translator := s.Translator(preference, source)
	translator.scope = scopeRuleset
	return translator
}
