package publishing

import (
	"context"
	"fmt"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/model"
)

// WarnOfLostTranslations is a Check. It names, for each language, the texts that were translated and no longer are.
func WarnOfLostTranslations(_ context.Context, change Change) (warnings []model.Diagnostic, _ error) {
	const mostListed = 5
	if change.Before == nil {
		return nil, nil
	}
	inventory := func(c Content) *coverage.Inventory {
		return coverage.Of(c.Snapshot).Titled(c.DisplayName, c.Description)
	}
	for _, before := range inventory(*change.Before).Reports(change.Before.SourceLocale) {
		if before.Locale == change.After.SourceLocale {
			continue
		}
		losses := inventory(change.After).Report(before.Locale, change.After.SourceLocale).LostSince(before)
		if len(losses) == 0 {
			continue
		}
		var listed []string
		for _, loss := range losses[:min(len(losses), mostListed)] {
			phrase := fmt.Sprintf("%.80q at %s", loss.Source, loss.Address)
			if loss.EarlierSource != loss.Source {
				phrase += fmt.Sprintf(" (it was %.80q)", loss.EarlierSource)
			}
			listed = append(listed, phrase)
		}
		if more := len(losses) - len(listed); more > 0 {
			listed = append(listed, fmt.Sprintf("and %d more", more))
		}
		warnings = append(warnings, model.Warningf("TRANSLATION_LOST",
			"readers of %s lose the translation of %s; `lorekeep translations status` lists what is missing",
			before.Locale, strings.Join(listed, ", ")))
	}
	return warnings, nil
}

// WarnOfMovedOverrides is the Check for overrides by position under which the text has changed.
func WarnOfMovedOverrides(_ context.Context, change Change) ([]model.Diagnostic, error) {
	if change.Before == nil {
		return nil, nil
	}
	return coverage.MovedOverrides(change.Before.Snapshot, change.After.Snapshot), nil
}
