package library

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// The codes of the warnings about what an import does to translations that the library had.
const (
	CodeNotCarried  = "TRANSLATION_NOT_CARRIED"
	CodeReplaced    = "TRANSLATION_REPLACED"
	CodeBecameStale = "TRANSLATION_BECAME_STALE"
)

// earlierTranslated returns the version whose translations a later one can take over: the current one,
// or else the highest that has any. It is nil if there is none.
func (c *Change) earlierTranslated(version *model.RulesetVersion) (earlier *model.RulesetVersion) {
	for _, other := range c.Versions() {
		if other.Version < version.Version && len(other.Locales()) > 0 && (earlier == nil || other.IsCurrent) {
			earlier = other
		}
	}
	return earlier
}

// carry gives a version each translation of an earlier one for which it has none of its own.
func (s *Service) carry(c *Change, earlier, version *model.RulesetVersion, outcome *Outcome) error {
	for _, l := range locale.Keep(s.config.Locales, earlier.Locales()) {
		carried, err := c.translation(earlier, l)
		if err != nil {
			return err
		}
		own, err := c.translation(version, l)
		if err != nil {
			return err
		}
		merged := translation.Merge(carried, own)
		if outcome.IsNew {
			outcome.warnOfReplaced(carried, merged, fmt.Sprintf("; version %d still has them", earlier.Version))
		}
		if len(merged.Ruleset) == len(own.Ruleset) {
			continue
		}
		if err := c.SetTranslation(version, merged); err != nil {
			return err
		}
		outcome.Carried = append(outcome.Carried, l)
	}
	slices.Sort(outcome.Carried)
	return nil
}

// warnOfNotCarried names the languages in which a new version lacks translations that an earlier one has.
func (o *Outcome) warnOfNotCarried(earlier *model.RulesetVersion) {
	for _, l := range earlier.Locales() {
		if !slices.Contains(o.Kept, l) {
			o.warnf(CodeNotCarried, "version %d is translated into %s, and version %d is not; to take that over, "+
				"import it again and carry the translations (--carry-translations)", earlier.Version, l, o.Version)
		}
	}
}

// warnOfReplaced names the translations of before that after changes or lacks.
func (o *Outcome) warnOfReplaced(before, after *translation.File, ending string) {
	replaced := slices.DeleteFunc(slices.Sorted(maps.Keys(before.Ruleset)), func(source string) bool {
		return before.Ruleset[source] == after.Ruleset[source]
	})
	if len(replaced) > 0 {
		o.warnf(CodeReplaced, "the uploaded %s file changes or drops the translations of %s%s", before.Locale, quoteSome(replaced), ending)
	}
}

// warnOfStale names the translations that an earlier version showed, and that the imported one holds but has no text for.
func (s *Service) warnOfStale(ctx context.Context, earlier *model.RulesetVersion, languages []model.Locale, outcome *Outcome) error {
	if len(languages) == 0 {
		return nil
	}
	before, err := s.Source(ctx, earlier.Key, earlier.Version)
	if err != nil {
		return err
	}
	after, err := s.Source(ctx, earlier.Key, outcome.Version)
	if err != nil {
		return err
	}
	for _, l := range languages {
		shown, report := s.Inventory(before).Report(l, before.SourceLocale), s.Inventory(after).Report(l, after.SourceLocale)
		var sources []string
		for _, stale := range report.Stale() {
			if shown.Text(stale.Source) != nil {
				sources = append(sources, stale.Source)
			}
		}
		if len(sources) > 0 {
			outcome.warnf(CodeBecameStale, "version %d no longer has %s; what translates them into %s is kept, as stale",
				outcome.Version, quoteSome(sources), l)
		}
	}
	return nil
}

// quoteSome lists the first texts, and counts the others.
func quoteSome(texts []string) string {
	const most = 5
	var quoted []string
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", text))
	}
	if len(texts) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(texts)-most)
	}
	return strings.Join(quoted, ", ")
}

func (o *Outcome) warnf(code, format string, args ...any) {
	o.Diagnostics = append(o.Diagnostics, model.Diagnostic{Severity: model.SeverityWarning, Code: code, Message: fmt.Sprintf(format, args...)})
}
