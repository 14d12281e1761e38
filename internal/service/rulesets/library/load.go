package library

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/db"
	"github.com/lorekeep/lorekeep/internal/lib/cache"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

// Estimates of the heap per byte of JSON, search indexes included.
const (
	memoryPerEntryByte       = 3
	memoryPerDocumentByte    = 16
	memoryPerTranslationByte = 3
)

type versionID struct {
	key     string
	version int
}

// loaded is a version in memory.
type loaded struct {
	source *rulesetview.Source
	// state is what Index.stateOf gave for the translations in source.
	state string
	// translations are by hash, so that a change to one language reloads only that one.
	translations map[string]loadedTranslation
}

// incomplete is the state of an entry that only serves as parts for the next load.
const incomplete = "incomplete"

type loadedTranslation struct {
	file  *translation.File
	bytes int
}

type versionCache = cache.Cache[versionID, *loaded]

func newCache(bytes int64) versionCache {
	return cache.Sized(cmp.Or(bytes, DefaultCacheBytes), func(_ versionID, l *loaded) int { return l.weight() })
}

func (l *loaded) weight() int {
	entries, rest := l.source.Ruleset.Size()
	weight := entries*memoryPerEntryByte + rest*memoryPerDocumentByte
	for _, t := range l.translations {
		weight += t.bytes * memoryPerTranslationByte
	}
	return weight
}

// stateOf names the translations that a version is read with: its own and its lenders'.
// It fills in states, and so is only for an Index that is being built.
func (x *Index) stateOf(version *model.RulesetVersion) string {
	if known, ok := x.states[version]; ok {
		return known
	}
	var state strings.Builder
	for _, t := range version.Translations {
		state.WriteString(t.Hash)
	}
	for _, t := range version.Corrections {
		state.WriteString("+" + t.Hash)
	}
	for _, lender := range x.lenders(version) {
		state.WriteString("(" + x.stateOf(lender) + ")")
	}
	x.states[version] = jsondoc.HashBytes([]byte(state.String()))
	return x.states[version]
}

func (x *Index) lenders(version *model.RulesetVersion) []*model.RulesetVersion {
	var lenders []*model.RulesetVersion
	for _, key := range slices.Sorted(maps.Keys(version.Lenders)) {
		lenders = append(lenders, x.Version(key, version.Lenders[key]))
	}
	return lenders
}

// Source returns a version of a ruleset, or nil if the library lacks it.
func (s *Service) Source(ctx context.Context, key string, version int) (*rulesetview.Source, error) {
	if version != CurrentVersion && s.Index().Version(key, version) == nil {
		// A run may be pinned to a version that another server has only just stored.
		if err := s.Refresh(ctx); err != nil {
			return nil, err
		}
	}
	return s.SourceOn(ctx, s.Index(), key, version)
}

// SourceOn is Source for a caller that keeps to one Index.
func (s *Service) SourceOn(ctx context.Context, index *Index, key string, version int) (*rulesetview.Source, error) {
	record := index.Version(key, version)
	if record == nil {
		return nil, nil
	}
	state := index.states[record]
	if held, ok := s.cache.Get(versionID{key, record.Version}); ok && held.state == state {
		return held.source, nil
	}
	source, err, _ := s.loading.Do(fmt.Sprint(key, " ", record.Version, " ", state), func() (any, error) {
		// Others may be waiting for the same load, so it outlives a caller who leaves.
		return db.Query(context.WithoutCancel(ctx), s.database, func(session *db.Session) (*rulesetview.Source, error) {
			return s.load(session, index, record)
		})
	})
	return source.(*rulesetview.Source), err
}

// load reads whatever the cache lacks of a version.
func (s *Service) load(session *db.Session, index *Index, record *model.RulesetVersion) (*rulesetview.Source, error) {
	id, state := versionID{record.Key, record.Version}, index.states[record]
	held, ok := s.cache.Get(id)
	if ok && held.state == state {
		return held.source, nil
	}
	var lenders []*rulesetview.Source
	for _, lender := range index.lenders(record) {
		source, err := s.load(session, index, lender)
		if err != nil {
			return nil, err
		}
		lenders = append(lenders, source)
	}
	if !ok {
		r, err := loadRuleset(session, record, lenders)
		if err != nil {
			return nil, err
		}
		held = &loaded{source: &rulesetview.Source{Ruleset: r}}
	}
	fresh := &loaded{state: state, translations: map[string]loadedTranslation{}}
	files, err := fresh.loadTranslations(record.Key, record.Translations, held.translations, func(l model.Locale) ([]byte, error) {
		return session.Library().Translation(record, l)
	})
	if err != nil {
		return nil, err
	}
	corrections, err := fresh.loadTranslations(record.Key, record.Corrections, held.translations, func(l model.Locale) ([]byte, error) {
		return session.Library().Corrections(record.Key, l)
	})
	if err != nil {
		return nil, err
	}
	fresh.source = rulesetview.New(held.source.Ruleset, append(files, corrections...), lenders...)
	s.cache.Set(id, fresh)
	return fresh.source, nil
}

func loadRuleset(session *db.Session, record *model.RulesetVersion, lenders []*rulesetview.Source) (*ruleset.Ruleset, error) {
	files, err := session.Library().Files(record)
	if err != nil {
		return nil, err
	}
	r, diagnostics := ruleset.Load(files, func(key string) *ruleset.Ruleset {
		return lenders[slices.IndexFunc(lenders, func(lender *rulesetview.Source) bool { return lender.Key() == key })].Ruleset
	})
	if r == nil {
		return nil, fmt.Errorf("read the stored version %d of %s: %v", record.Version, record.Key, diagnostics)
	}
	return r, nil
}

func (l *loaded) loadTranslations(
	key string, stored []model.StoredTranslation, held map[string]loadedTranslation, read func(model.Locale) ([]byte, error),
) ([]*translation.File, error) {
	var files []*translation.File
	for _, wanted := range stored {
		if found, ok := held[wanted.Hash]; ok {
			l.translations[wanted.Hash], files = found, append(files, found.file)
			continue
		}
		data, err := read(wanted.Locale)
		if err != nil {
			return nil, err
		}
		hash := jsondoc.HashBytes(data)
		if hash != wanted.Hash {
			// It has changed since the index was read, so this copy must not be taken for that state.
			l.state = incomplete
		}
		if data == nil {
			continue
		}
		file, err := parseStored(key, wanted.Locale, data)
		if err != nil {
			return nil, err
		}
		l.translations[hash], files = loadedTranslation{file, len(data)}, append(files, file)
	}
	return files, nil
}

func parseStored(key string, l model.Locale, data []byte) (*translation.File, error) {
	file, diagnostics := translation.Parse(rulepack.LocalePath(string(l)), data, translation.Expect{})
	if file == nil {
		return nil, fmt.Errorf("read the stored translation of %s: %v", key, diagnostics)
	}
	return file, nil
}
