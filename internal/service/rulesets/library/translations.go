package library

import (
	"cmp"
	"context"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// CodeLocaleNotKept refuses a language that --locales leaves out.
const CodeLocaleNotKept = "LOCALE_NOT_KEPT"

// An inventory is needed only while a translator works on its ruleset, so few are kept, and not for long.
const (
	cachedInventories = 8
	inventoryLife     = 10 * time.Minute
)

// Inventory returns the texts of a ruleset of the library.
func (s *Service) Inventory(source *rulesetview.Source) *coverage.Inventory {
	return s.inventories.Make(source.Translations, func() *coverage.Inventory {
		return coverage.OfRuleset(source)
	})
}

// POUpload is a PO file for one version of a ruleset.
type POUpload struct {
	Ruleset string
	Version int
	Path    string
	Data    []byte
	// Locale is "" to use the language that the file declares.
	Locale model.Locale
	// Prune deletes the translations that match nothing.
	Prune bool
}

// POOutcome is the result of a PO import. A refused import has only its diagnostics.
type POOutcome struct {
	*coverage.Changes
	Version     int
	Pruned      int
	Diagnostics []model.Diagnostic
}

// ImportPO merges a PO file into a version's translation.
func (s *Service) ImportPO(ctx context.Context, upload POUpload) (outcome POOutcome, err error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return outcome, err
	}
	file, diagnostics := po.Parse(upload.Path, upload.Data)
	if file == nil {
		return POOutcome{Diagnostics: diagnostics}, model.Refusef(po.CodeInvalid,
			"the file has errors, which the diagnostics list; nothing was imported").At("file")
	}
	source, err := s.Source(ctx, upload.Ruleset, upload.Version)
	if err != nil {
		return outcome, err
	}
	if source == nil {
		return outcome, model.Refusef(model.CodeNotFound, "the library has no ruleset %.80q, or not that version of it", upload.Ruleset).
			At("ruleset")
	}
	l, err := s.localeOf(upload, file, source.Translations.Locales())
	if err != nil {
		return outcome, err
	}
	report := s.Inventory(source).Report(l, source.SourceLocale)
	outcome = POOutcome{Changes: report.ImportPO(upload.Path, file, coverage.KeepCurrent), Version: source.Version()}
	outcome.Diagnostics = outcome.Warnings
	err = s.Edit(ctx, "rulesetTranslationImport", upload.Ruleset, func(change *Change) error {
		return outcome.store(change, report, upload.Prune)
	})
	return outcome, err
}

func (s *Service) localeOf(upload POUpload, file *po.File, held []model.Locale) (model.Locale, error) {
	l, err := coverage.LocaleFor(upload.Path, file, upload.Locale, model.DefaultLocale, held)
	if err != nil {
		return "", model.Refusef(model.CodeInvalidInput, "%v", err).At("locale")
	}
	if len(locale.Keep(s.config.Locales, []model.Locale{l})) == 0 {
		return "", model.Refusef(CodeLocaleNotKept, "this server does not keep %s; add it to --locales", l).At("locale")
	}
	return l, nil
}

// store merges into what the transaction holds, so that two translators' files both count.
func (o *POOutcome) store(change *Change, report *coverage.Report, prune bool) error {
	version, err := change.Version(o.Version)
	if err != nil {
		return err
	}
	held, err := change.Translation(version, report.Locale)
	if err != nil {
		return err
	}
	document := o.ApplyTo(cmp.Or(held, translation.NewFile(report.Locale)).JSON())
	if prune {
		document, o.Pruned = report.Prune(document)
	}
	merged, diagnostics := translation.Parse("", []byte(document.String()), translation.Expect{})
	switch {
	case merged == nil:
		return model.Refusef(model.CodeInvalidInput, "the translation would not be valid: %.400s", model.FirstError(diagnostics).Message).
			At("file")
	case merged.Empty():
		return change.RemoveTranslation(version, report.Locale)
	}
	return change.SetTranslation(version, merged)
}
