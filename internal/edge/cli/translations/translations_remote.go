package translations

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/model"
)

// remoteTexts is a revision or a library's ruleset, as a server has it.
type remoteTexts struct {
	server *client.Client
	// query has a place for more variables, and one for the fields to select.
	query     string
	arguments client.Variables
	owner     coverageOwner
}

// coverageOwner is what Revision and Ruleset have in common.
type coverageOwner struct {
	SourceLocale         model.Locale
	TranslationCoverages []struct{ Locale model.Locale }
	TranslationCoverage  struct {
		TextCount, TranslatedCount int
		Texts                      client.Page[missingText]
		Stale                      client.Page[staleText]
		TokenMismatches            client.Page[tokenMismatch]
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
		arguments: client.Variables{"ruleset": s.ruleset, "version": s.rulesetVersion()},
	}
	if s.ruleset == "" {
		setting, err := client.FindSetting(ctx, s.server, s.packages.Setting)
		if err != nil {
			return nil, fmt.Errorf("%w (to read files instead, name their folder)", err)
		}
		remote.query = `query($setting: String!, $channel: String, $hash: String! %s) { setting(key: $setting, channel: $channel) { revision(hash: $hash) { %s } } }`
		remote.arguments = setting.Arguments()
		if remote.arguments["hash"], err = setting.HashOf(ctx, cmp.Or(s.revision, s.channel)); err != nil {
			return nil, err
		}
	}
	data, err := client.Call[coverageData](ctx, s.server, fmt.Sprintf(remote.query, "", `sourceLocale translationCoverages { locale }`), remote.arguments)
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
func (r *remoteTexts) about(l model.Locale, declarations, fields string) (string, client.Variables) {
	arguments := maps.Clone(r.arguments)
	arguments["locale"] = l
	return fmt.Sprintf(r.query, "$locale: Locale! "+declarations, `translationCoverage(locale: $locale) { `+fields+` }`), arguments
}

func (r *remoteTexts) po(ctx context.Context, l model.Locale) ([]byte, error) {
	query, arguments := r.about(l, "", "po")
	data, err := client.Call[coverageData](ctx, r.server, query, arguments)
	return []byte(data.owner().TranslationCoverage.Po), err
}

func (r *remoteTexts) status(ctx context.Context, l model.Locale) (*languageStatus, error) {
	query, arguments := r.about(l, "", "textCount translatedCount")
	data, err := client.Call[coverageData](ctx, r.server, query, arguments)
	if err != nil {
		return nil, err
	}
	counts := data.owner().TranslationCoverage
	status := &languageStatus{Locale: l, TextCount: counts.TextCount, TranslatedCount: counts.TranslatedCount}
	const place = `{ kind key pointer }`
	if status.Missing, err = coverageList(ctx, r, l, "texts(status: MISSING,", "source places "+place,
		func(o *coverageOwner) client.Page[missingText] { return o.TranslationCoverage.Texts }); err != nil {
		return nil, err
	}
	if status.Stale, err = coverageList(ctx, r, l, "stale(", "source text likelySource place "+place,
		func(o *coverageOwner) client.Page[staleText] { return o.TranslationCoverage.Stale }); err != nil {
		return nil, err
	}
	status.TokenMismatches, err = coverageList(ctx, r, l, "tokenMismatches(", "source text lost invented place "+place,
		func(o *coverageOwner) client.Page[tokenMismatch] { return o.TranslationCoverage.TokenMismatches })
	return status, err
}

// coverageList reads all of a connection, whose field is given up to its paging arguments.
func coverageList[Node any](ctx context.Context, r *remoteTexts, l model.Locale, field, nodes string, pick func(*coverageOwner) client.Page[Node]) ([]Node, error) {
	query, arguments := r.about(l, "$after: String", field+` first: 200, after: $after) { nodes { `+nodes+` } pageInfo { hasNextPage endCursor } }`)
	return client.AllPages(ctx, r.server, query, arguments, func(data coverageData) client.Page[Node] { return pick(data.owner()) })
}
