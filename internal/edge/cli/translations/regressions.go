package translations

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// regressions is what has become worse in one language. A new text without a translation is not among them.
type regressions struct {
	// Lost has the texts that readers had translated, and now see in the source language.
	Lost            []generated.MissingText   `json:"lost"`
	TokenMismatches []generated.TokenMismatch `json:"tokenMismatches"`
}

// comparedTexts is files, with an older version of them.
type comparedTexts struct {
	*localTexts
	old *localTexts
}

// openCompared is open, for paths that are compared with older ones if there are any.
func (s *translationSource) openCompared(oldPaths, paths []string) (translatable, error) {
	if len(oldPaths) == 0 {
		return s.open(paths)
	}
	if len(paths) == 0 {
		return nil, cli.Usagef("--from compares files, so give the new paths too")
	}
	old, err := s.openLocal(oldPaths)
	if err != nil {
		return nil, err
	}
	current, err := s.openLocal(paths)
	return comparedTexts{current, old}, err
}

// languages includes those whose translation has been deleted.
func (t comparedTexts) languages() (model.Locale, []model.Locale) {
	all := slices.Concat(t.set.Besides(t.source), t.old.set.Besides(t.source))
	slices.Sort(all)
	return t.source, slices.Compact(all)
}

func (t comparedTexts) status(_ context.Context, l model.Locale) (*languageStatus, error) {
	before, after := t.old.report(l), t.report(l)
	wasWrong := map[[2]string]bool{}
	for _, m := range before.Mismatches {
		wasWrong[[2]string{m.Source, m.Translation}] = true
	}
	status := statusOf(after)
	status.Regressions = &regressions{
		Lost: bind.Map(after.LostSince(before), func(loss coverage.Loss) generated.MissingText {
			return generated.MissingText{Source: loss.Source, Places: []translation.Address{loss.Address}}
		}),
		TokenMismatches: slices.DeleteFunc(slices.Clone(status.TokenMismatches), func(m generated.TokenMismatch) bool {
			return wasWrong[[2]string{m.Source, m.Text}]
		}),
	}
	return status, nil
}

func (r *regressions) print(out io.Writer, l model.Locale, all bool) {
	printSample(out, "No longer translated in "+string(l), bind.Map(r.Lost, describeMissingText), all)
	printSample(out, "Newly wrong tokens in "+string(l), bind.Map(r.TokenMismatches, describeTokenMismatch), all)
	if len(r.Lost)+len(r.TokenMismatches) == 0 {
		fmt.Fprintf(out, "\nNothing has become worse in %s.\n", l)
	}
}
