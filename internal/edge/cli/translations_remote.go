package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/lorekeep/lorekeep/model"
)

// remoteTexts is a revision or a library's ruleset, as a server has it.
type remoteTexts struct {
	server *client
	// query has a place for more variables, and one for the fields to select.
	query     string
	arguments variables
	owner     coverageOwner
}

// coverageOwner is what Revision and Ruleset have in common.
type coverageOwner struct {
	SourceLocale         model.Locale
	TranslationCoverages []struct{ Locale model.Locale }
	TranslationCoverage  struct {
		TextCount, TranslatedCount int
		Texts                      page[missingText]
		Stale                      page[staleText]
		TokenMismatches            page[tokenMismatch]
		Po                         string
	}
}

type coverageData struct {
	Setting struct{ Revision *coverageOwner }
	Ruleset *coverageOwner
}

func (d coverageData) owner() *coverageOwner {
	return cmp.Or(d.Ruleset, d.Setting.Revision, &coverageOwner{})
}

func (s *translationSource) openRemote(ctx context.Context) (*remoteTexts, error) {
	remote := &remoteTexts{
		server:    s.server,
		query:     `query($ruleset: String!, $version: Int %s) { ruleset(key: $ruleset, version: $version) { %s } }`,
		arguments: variables{"ruleset": s.ruleset, "version": s.rulesetVersion()},
	}
	if s.ruleset == "" {
		setting, err := findSetting(ctx, s.server, s.packages.setting)
		if err != nil {
			return nil, fmt.Errorf("%w (to read files instead, name their folder)", err)
		}
		remote.query = `query($setting: String!, $channel: String, $hash: String! %s) { setting(key: $setting, channel: $channel) { revision(hash: $hash) { %s } } }`
		remote.arguments = setting.arguments()
		if remote.arguments["hash"], err = setting.hashOf(ctx, cmp.Or(s.revision, s.channel)); err != nil {
			return nil, err
		}
	}
	data, err := call[coverageData](ctx, s.server, fmt.Sprintf(remote.query, "", `sourceLocale translationCoverages { locale }`), remote.arguments)
	if remote.owner = *data.owner(); err == nil && remote.owner.SourceLocale == "" {
		err = model.Refusef(model.CodeNotFound, "the library has no ruleset %q, or not that version of it; `lorekeep ruleset list` shows them", s.ruleset)
	}
	return remote, err
}

func (r *remoteTexts) languages() (model.Locale, []model.Locale) {
	var held []model.Locale
	for _, coverage := range r.owner.TranslationCoverages {
		held = append(held, coverage.Locale)
	}
	return r.owner.SourceLocale, held
}

// about returns the query for fields of one language's coverage.
func (r *remoteTexts) about(l model.Locale, declarations, fields string) (string, variables) {
	arguments := maps.Clone(r.arguments)
	arguments["locale"] = l
	return fmt.Sprintf(r.query, "$locale: Locale! "+declarations, `translationCoverage(locale: $locale) { `+fields+` }`), arguments
}

func (r *remoteTexts) po(ctx context.Context, l model.Locale) ([]byte, error) {
	query, arguments := r.about(l, "", "po")
	data, err := call[coverageData](ctx, r.server, query, arguments)
	return []byte(data.owner().TranslationCoverage.Po), err
}

func (r *remoteTexts) status(ctx context.Context, l model.Locale) (*languageStatus, error) {
	query, arguments := r.about(l, "", "textCount translatedCount")
	data, err := call[coverageData](ctx, r.server, query, arguments)
	if err != nil {
		return nil, err
	}
	counts := data.owner().TranslationCoverage
	status := &languageStatus{Locale: l, TextCount: counts.TextCount, TranslatedCount: counts.TranslatedCount}
	const place = `{ kind key pointer }`
	if status.Missing, err = coverageList(ctx, r, l, "texts(status: MISSING,", "source places "+place,
		func(o *coverageOwner) page[missingText] { return o.TranslationCoverage.Texts }); err != nil {
		return nil, err
	}
	if status.Stale, err = coverageList(ctx, r, l, "stale(", "source text likelySource place "+place,
		func(o *coverageOwner) page[staleText] { return o.TranslationCoverage.Stale }); err != nil {
		return nil, err
	}
	status.TokenMismatches, err = coverageList(ctx, r, l, "tokenMismatches(", "source text lost invented place "+place,
		func(o *coverageOwner) page[tokenMismatch] { return o.TranslationCoverage.TokenMismatches })
	return status, err
}

// coverageList reads all of a connection, whose field is given up to its paging arguments.
func coverageList[Node any](ctx context.Context, r *remoteTexts, l model.Locale, field, nodes string, pick func(*coverageOwner) page[Node]) ([]Node, error) {
	query, arguments := r.about(l, "$after: String", field+` first: 200, after: $after) { nodes { `+nodes+` } pageInfo { hasNextPage endCursor } }`)
	return allPages(ctx, r.server, query, arguments, func(data coverageData) page[Node] { return pick(data.owner()) })
}
