package bind

import (
	"cmp"
	"context"

	"github.com/lorekeep/lorekeep/graph/request"
	"github.com/lorekeep/lorekeep/internal/rules/budget"
	words "github.com/lorekeep/lorekeep/internal/rules/content/search"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// Pages for translators.
type (
	SourceTextConnection       = Connection[*SourceText]
	SourceTextEdge             = Edge[*SourceText]
	StaleTranslationConnection = Connection[*StaleTranslation]
	StaleTranslationEdge       = Edge[*StaleTranslation]
	TokenMismatchConnection    = Connection[*coverage.Mismatch]
	TokenMismatchEdge          = Edge[*coverage.Mismatch]
)

// Language is the language that a reader gets.
type Language struct {
	Locale    model.Locale
	Direction locale.Direction
}

// TranslationStatus says whether a text is translated.
type TranslationStatus string

// The states of a text.
const (
	Translated TranslationStatus = "TRANSLATED"
	Missing    TranslationStatus = "MISSING"
)

// TranslationCoverage shows a report in counts and pages.
type TranslationCoverage struct{ report *coverage.Report }

// NewTranslationCoverage shows a report; one of the source language gives nil.
func NewTranslationCoverage(report *coverage.Report) *TranslationCoverage {
	if report.Locale == report.SourceLocale {
		return nil
	}
	return &TranslationCoverage{report}
}

// Locale is the language measured.
func (c *TranslationCoverage) Locale() model.Locale { return c.report.Locale }

// Direction is that language's.
func (c *TranslationCoverage) Direction() locale.Direction { return c.report.Direction() }

// TextCount counts the distinct texts.
func (c *TranslationCoverage) TextCount() int { return len(c.report.Texts) }

// TranslatedCount counts those that are translated everywhere.
func (c *TranslationCoverage) TranslatedCount() int { return len(c.report.Translated) }

// MissingCount counts the others.
func (c *TranslationCoverage) MissingCount() int { return len(c.report.Missing) }

// StaleCount counts the translations that nothing uses.
func (c *TranslationCoverage) StaleCount() int { return len(c.report.Stale()) }

// TokenMismatchCount counts the translations with wrong tokens.
func (c *TranslationCoverage) TokenMismatchCount() int { return len(c.report.Mismatches) }

// Texts pages the texts that pass the filters.
func (c *TranslationCoverage) Texts(
	status *TranslationStatus, search *string, wrongTokens bool, including []string, first int, after *string,
) (*SourceTextConnection, error) {
	page, texts := Page{First: first, After: after}, c.report.Texts
	switch {
	case search != nil || wrongTokens || len(including) > 0:
		texts, page.Work = c.filter(status, words.Parse(*cmp.Or(search, new(""))), wrongTokens, including)
	case status == nil:
	case *status == Missing:
		texts = c.report.Missing
	default:
		texts = c.report.Translated
	}
	return PageByIndex(page, texts, c.sourceText)
}

func (c *TranslationCoverage) filter(
	status *TranslationStatus, query words.Query, wrongTokens bool, including []string,
) (texts []*coverage.Text, work int) {
	included := map[string]bool{}
	for _, source := range including {
		included[source] = true
	}
	for _, text := range c.report.Texts {
		passes := (status == nil || text.Missing() == (*status == Missing)) && (!wrongTokens || text.HasWrongTokens())
		if passes && !query.IsEmpty() {
			passes = query.Matches(text.Source + " " + text.Translation)
			work += len(text.Source) + len(text.Translation)
		}
		if passes || included[text.Source] {
			texts = append(texts, text)
		}
	}
	return texts, work + len(c.report.Texts) + len(including)
}

func (c *TranslationCoverage) sourceText(text *coverage.Text) *SourceText {
	if text == nil {
		return nil
	}
	return &SourceText{text, c.report}
}

// Stale pages the translations that nothing uses.
func (c *TranslationCoverage) Stale(first int, after *string) (*StaleTranslationConnection, error) {
	return PageByIndex(Page{First: first, After: after}, c.report.Stale(), func(stale coverage.Stale) *StaleTranslation {
		return &StaleTranslation{OrNull(stale.Source), stale.Address, stale.Translation, OrNull(stale.LikelySource()), c.sourceText(stale.Likely)}
	})
}

// TokenMismatches pages the translations with wrong tokens.
func (c *TranslationCoverage) TokenMismatches(first int, after *string) (*TokenMismatchConnection, error) {
	return PageByIndex(Page{First: first, After: after}, c.report.Mismatches, func(m coverage.Mismatch) *coverage.Mismatch { return &m })
}

// Po writes the gettext file, unless the response has outgrown its limit and will be refused.
func (c *TranslationCoverage) Po(ctx context.Context) string {
	if !request.Charge(ctx, budget.Bytes, c.report.SourceBytes()) {
		return ""
	}
	return string(c.report.PO())
}

// SourceText is one distinct text.
type SourceText struct {
	text   *coverage.Text
	report *coverage.Report
}

// Source is the text as written.
func (t *SourceText) Source() string { return t.text.Source }

// Status says whether it is translated.
func (t *SourceText) Status() TranslationStatus {
	if t.text.Missing() {
		return Missing
	}
	return Translated
}

// Text is nil for a missing text.
func (t *SourceText) Text() *string { return OrNull(t.text.Translation) }

// Locale is nil for a missing text.
func (t *SourceText) Locale() *model.Locale { return OrNull(t.text.Locale) }

// Places lists the first places.
func (t *SourceText) Places() []translation.Address { return t.text.FirstAddresses() }

// PlaceCount counts them all.
func (t *SourceText) PlaceCount() int { return len(t.text.Addresses) }

// OwnText is nil unless the language's own files translate the source.
func (t *SourceText) OwnText() *string { return OrNull(t.report.OwnTranslation(t.text)) }

// SharedPlace is nil if every place has an override.
func (t *SourceText) SharedPlace() *translation.Address { return t.text.SharedAddress() }

// SharedPlaceCount counts the places without one.
func (t *SourceText) SharedPlaceCount() int { return t.text.SharedCount() }

// Overrides lists the first overrides.
func (t *SourceText) Overrides() []coverage.Override { return t.report.FirstOverrides(t.text) }

// StaleTranslation is a translation that nothing uses.
type StaleTranslation struct {
	Source       *string
	Place        *translation.Address
	Text         string
	LikelySource *string
	LikelyText   *SourceText
}
