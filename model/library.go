package model

import (
	"slices"
	"time"
)

// RulesetOrigin says how a ruleset came into the library.
type RulesetOrigin string

// The origins. All versions of one ruleset have the same.
const (
	OriginImport  RulesetOrigin = "IMPORT"
	OriginCatalog RulesetOrigin = "CATALOG"
)

// RulesetVersion is the library's record of one version of a ruleset.
type RulesetVersion struct {
	Key     string
	Version int
	Name    string
	// Hash identifies the content, which never changes. Translations are not part of it.
	Hash   string
	Origin RulesetOrigin
	// Package is nil for a bare ruleset.
	Package *PackageRef
	// Lenders pins the version of each ruleset whose catalogs this one borrows.
	Lenders    map[string]int
	ImportedAt time.Time
	IsCurrent  bool
	// Translations are in order of locale.
	Translations []StoredTranslation
	// Corrections are read above Translations, and are the same for all versions. Only a registry's ruleset has any.
	Corrections []StoredTranslation
}

// StoredTranslation identifies the file that is kept for one language.
type StoredTranslation struct {
	Locale Locale
	Hash   string
}

// Locales lists the languages that have a translation or corrections, in order.
func (v *RulesetVersion) Locales() []Locale {
	locales := LocalesOf(slices.Concat(v.Translations, v.Corrections))
	slices.Sort(locales)
	return slices.Compact(locales)
}

// CorrectedLocales lists the languages that have corrections.
func (v *RulesetVersion) CorrectedLocales() []Locale { return LocalesOf(v.Corrections) }

// LocalesOf lists the language of each translation.
func LocalesOf(translations []StoredTranslation) []Locale {
	locales := make([]Locale, len(translations))
	for i, translation := range translations {
		locales[i] = translation.Locale
	}
	return locales
}
