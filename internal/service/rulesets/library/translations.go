package library

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/edit"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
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

// TextChange sets the translation of one source text.
type TextChange struct {
	// Text deletes the translation if it is blank.
	Source, Text string
	// Expected, if set, is what a reader of the language must get now; "" stands for no translation.
	Expected *string
}

// EditTranslation makes all of the changes, or none. It returns the version's number, and with a conflict the changes at fault.
func (s *Service) EditTranslation(
	ctx context.Context, key string, number int, l model.Locale, changes []TextChange,
) (edited int, clashes []coverage.Clash, err error) {
	err = s.Edit(ctx, "rulesetTranslationEdit", key, func(c *Change) error {
		version, source, err := s.sourceIn(c, number)
		if err != nil {
			return err
		}
		if err := coverage.CheckTarget(l, source.SourceLocale); err != nil {
			return model.Refusef(model.CodeInvalidInput, "%v", err).At("locale")
		}
		file, err := s.fileOf(source, l, changes)
		if err != nil {
			return err
		}
		if clashes = clashesOf(source, l, changes); len(clashes) > 0 {
			return model.Refusef(edit.CodeConflict, "the translation of %.60q has meanwhile become %.80q", clashes[0].Source, clashes[0].Current).
				At("changes")
		}
		edited = version.Version
		return c.setTexts(version, l, file.Ruleset)
	})
	return edited, clashes, err
}

// fileOf checks changes, and returns them as a file in which "" deletes a translation.
func (s *Service) fileOf(source *rulesetview.Source, l model.Locale, changes []TextChange) (*translation.File, error) {
	if err := s.checkKept(l); err != nil {
		return nil, err
	}
	displayed := map[string]bool{}
	source.Ruleset.Texts(func(_, text string) { displayed[text] = true })
	file := translation.NewFile(l)
	for _, change := range changes {
		switch {
		case strings.TrimSpace(change.Text) == "":
			file.Ruleset[change.Source] = ""
		case !displayed[change.Source] || strings.TrimSpace(change.Source) == "":
			return nil, model.Refusef(model.CodeNotFound, "version %d of %s has no text %.60q", source.Version(), source.Key(), change.Source).
				At("changes")
		default:
			file.Ruleset[change.Source] = change.Text
		}
	}
	return file, checkLengths(file, "changes")
}

func clashesOf(source *rulesetview.Source, l model.Locale, changes []TextChange) (clashes []coverage.Clash) {
	translator := source.Readable().RulesetTranslator(locale.Prefer(l), source.SourceLocale)
	for _, change := range changes {
		current := ""
		if read := translator.Lookup(change.Source); read.Locale != source.SourceLocale {
			current = read.Text
		}
		if change.Expected != nil && current != *change.Expected && current != change.Text {
			clashes = append(clashes, coverage.Clash{Source: change.Source, Current: current, Incoming: change.Text})
		}
	}
	return clashes
}

// RemoveLanguage deletes a version's translation into a language. Of a registry's ruleset it deletes the
// corrections, which all versions share, and leaves the pack. It returns the version's number.
func (s *Service) RemoveLanguage(ctx context.Context, key string, number int, l model.Locale) (edited int, err error) {
	err = s.Edit(ctx, "rulesetTranslationRemove", key, func(c *Change) error {
		version, err := c.Version(number)
		if err != nil {
			return err
		}
		edited = version.Version
		if !slices.Contains(version.Locales(), l) {
			return model.Refusef(model.CodeNotFound, "version %d of %s has no translation into %s", version.Version, key, l).At("locale")
		}
		if version.Origin != model.OriginCatalog {
			return c.RemoveTranslation(version, l)
		}
		if err := c.SeparateCorrections(); err != nil {
			return err
		}
		corrections, err := c.corrections(l)
		if err != nil {
			return err
		}
		if corrections.Empty() {
			return model.Refusef(model.CodeInvalidInput,
				"%s has no corrections, only the catalog's pack; the server's --locales chooses which packs are kept", l).At("locale")
		}
		return c.setCorrections(translation.NewFile(l))
	})
	return edited, err
}

// sourceIn returns a version with the translations that it had when a change began. Call it before changing any.
func (s *Service) sourceIn(c *Change, number int) (*model.RulesetVersion, *rulesetview.Source, error) {
	version, err := c.Version(number)
	if err != nil {
		return nil, nil, err
	}
	source, err := s.load(c.tx, c.index, version)
	return version, source, err
}

func (s *Service) checkKept(l model.Locale) error {
	if len(locale.Keep(s.config.Locales, []model.Locale{l})) == 0 {
		return model.Refusef(CodeLocaleNotKept, "this server does not keep %s; add it to --locales", l).At("locale")
	}
	return nil
}

// checkLengths refuses texts that a translation file cannot hold. Field is the input that they came from.
func checkLengths(file *translation.File, field string) error {
	if read, diagnostics := translation.Parse("", file.Encode(), translation.Expect{}); read == nil {
		return model.Refusef(model.CodeInvalidInput, "the translation would not be valid: %.400s", model.FirstError(diagnostics).Message).
			At(field)
	}
	return nil
}
