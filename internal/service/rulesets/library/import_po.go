package library

import (
	"context"

	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// CodeOtherRuleset refuses a PO file that seems to have been made for something else.
const CodeOtherRuleset = "PO_OTHER_RULESET"

// POUpload is a PO file for one version of a ruleset.
type POUpload struct {
	Ruleset string
	Version int
	Path    string
	Data    []byte
	// Locale is "" to use the language that the file declares.
	Locale  model.Locale
	OnClash coverage.OnClash
	// Prune deletes the translations that match nothing.
	Prune bool
	// AllowOtherRuleset takes the file even if it seems to have been made for something else.
	AllowOtherRuleset bool
	// DryRun works out the outcome, and stores nothing.
	DryRun bool
}

// POOutcome is the result of a PO import. A refused import has only its diagnostics.
type POOutcome struct {
	*coverage.Changes
	Version int
	// Pruned lists the source texts whose translations are deleted.
	Pruned      []string
	Diagnostics []model.Diagnostic
}

// ImportPO merges a PO file into a version's translation.
func (s *Service) ImportPO(ctx context.Context, upload POUpload) (POOutcome, error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return POOutcome{}, err
	}
	file, diagnostics := po.Parse(upload.Path, upload.Data)
	if file == nil {
		return POOutcome{Diagnostics: diagnostics}, model.Refusef(po.CodeInvalid,
			"the file has errors, which the diagnostics list; nothing was imported").At("file")
	}
	previewed, err := s.Source(ctx, upload.Ruleset, upload.Version)
	if err != nil {
		return POOutcome{}, err
	}
	if previewed == nil {
		return POOutcome{}, model.Refusef(model.CodeNotFound,
			"the library has no ruleset %.80q, or not that version of it", upload.Ruleset).At("ruleset")
	}
	outcome, err := s.previewPO(previewed, upload, file)
	if err != nil || upload.DryRun {
		return outcome, err
	}
	err = s.Edit(ctx, "rulesetTranslationImport", upload.Ruleset, func(c *Change) error {
		version, source, err := s.sourceIn(c, outcome.Version)
		if err == nil && source != previewed {
			// Somebody has changed a translation meanwhile, which may be a clash.
			outcome, err = s.previewPO(source, upload, file)
		}
		if err != nil {
			return err
		}
		if err := c.setTexts(version, outcome.File.Locale, outcome.File.Ruleset); err != nil || len(outcome.Pruned) == 0 {
			return err
		}
		return c.deleteTexts(version, outcome.File.Locale, outcome.Pruned)
	})
	return outcome, err
}

func (s *Service) previewPO(source *rulesetview.Source, upload POUpload, file *po.File) (POOutcome, error) {
	l, err := coverage.LocaleFor(upload.Path, file, upload.Locale, model.DefaultLocale, source.Translations.Locales())
	if err != nil {
		return POOutcome{}, model.Refusef(model.CodeInvalidInput, "%v", err).At("locale")
	}
	if err := s.checkKept(l); err != nil {
		return POOutcome{}, err
	}
	report := s.Inventory(source).Report(l, source.SourceLocale)
	if err := report.CheckSubject(file); err != nil && !upload.AllowOtherRuleset {
		return POOutcome{}, model.Refusef(CodeOtherRuleset, "%v; nothing was imported", err).At("file")
	}
	changes := report.ImportPO(upload.Path, file, upload.OnClash)
	outcome := POOutcome{Changes: changes, Version: source.Version(), Diagnostics: changes.Warnings}
	if upload.Prune {
		for _, stale := range report.Stale() {
			outcome.Pruned = append(outcome.Pruned, stale.Source)
		}
	}
	return outcome, checkLengths(changes.File, "file")
}
