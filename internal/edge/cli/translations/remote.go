package translations

import (
	"cmp"
	"context"
	"fmt"

	"github.com/lorekeep/lorekeep/graph/bind"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/model"
)

// coveragePart is one of the large parts of a language's coverage. A request asks for one.
type coveragePart int

const (
	partPO coveragePart = iota
	partMissing
	partStale
	partMismatches
)

// remoteTexts is a revision or a library's ruleset, as a server has it.
type remoteTexts struct {
	*translationSource
	// published is set when no ruleset is named.
	published client.Revision
	source    model.Locale
	held      []generated.CoveredLanguage
}

func (s *translationSource) openRemote(ctx context.Context) (*remoteTexts, error) {
	if s.ruleset != "" {
		return s.openLibraryRuleset(ctx)
	}
	setting, err := client.FindSetting(ctx, s.server, s.packages.Setting)
	if err != nil {
		return nil, fmt.Errorf("%w (to read files instead, name their folder)", err)
	}
	r, err := setting.Revision(ctx, cmp.Or(s.revision, s.channel))
	if err != nil {
		return nil, err
	}
	data, err := generated.RevisionLanguages(ctx, s.server, r.Setting, r.Channel, r.Hash)
	return &remoteTexts{s, r, data.Setting.Revision.SourceLocale, data.Setting.Revision.TranslationCoverages}, err
}

func (s *translationSource) openLibraryRuleset(ctx context.Context) (*remoteTexts, error) {
	data, err := generated.RulesetLanguages(ctx, s.server, s.ruleset, s.rulesetVersion())
	if err != nil {
		return nil, err
	}
	if data.Ruleset == nil {
		return nil, model.Refusef(model.CodeNotFound,
			"the library has no ruleset %q, or not that version of it; `lorekeep ruleset list` shows them", s.ruleset)
	}
	return &remoteTexts{translationSource: s, source: data.Ruleset.SourceLocale, held: data.Ruleset.TranslationCoverages}, nil
}

func (r *remoteTexts) languages() (model.Locale, []model.Locale) {
	return r.source, bind.Map(r.held, func(language generated.CoveredLanguage) model.Locale { return language.Locale })
}

// fetch returns a language's counts, and one page of one part of its coverage.
func (r *remoteTexts) fetch(ctx context.Context, l model.Locale, part coveragePart, after *string) (generated.Coverage, error) {
	po, missing, stale, mismatches := part == partPO, part == partMissing, part == partStale, part == partMismatches
	if r.ruleset != "" {
		data, err := generated.RulesetCoverage(ctx, r.server, r.ruleset, r.rulesetVersion(), l, po, missing, stale, mismatches, after)
		return data.Ruleset.TranslationCoverage, err
	}
	p := r.published
	data, err := generated.RevisionCoverage(ctx, r.server, p.Setting, p.Channel, p.Hash, l, po, missing, stale, mismatches, after)
	return data.Setting.Revision.TranslationCoverage, err
}

func (r *remoteTexts) po(ctx context.Context, l model.Locale) ([]byte, error) {
	found, err := r.fetch(ctx, l, partPO, nil)
	return []byte(found.Po), err
}

func (r *remoteTexts) status(ctx context.Context, l model.Locale) (status *languageStatus, err error) {
	status = &languageStatus{Locale: l}
	status.Missing, err = client.AllNodes(func(after *string) (client.Page[generated.MissingText], error) {
		found, err := r.fetch(ctx, l, partMissing, after)
		status.TextCount, status.TranslatedCount = found.TextCount, found.TranslatedCount
		return &found.Texts, err
	})
	if err != nil {
		return nil, err
	}
	status.Stale, err = client.AllNodes(func(after *string) (client.Page[generated.StaleText], error) {
		found, err := r.fetch(ctx, l, partStale, after)
		return &found.Stale, err
	})
	if err != nil {
		return nil, err
	}
	status.TokenMismatches, err = client.AllNodes(func(after *string) (client.Page[generated.TokenMismatch], error) {
		found, err := r.fetch(ctx, l, partMismatches, after)
		return &found.TokenMismatches, err
	})
	return status, err
}
