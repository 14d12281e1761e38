package registry

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/registryindex"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

// parallelPacks is how many packs are fetched at once.
const parallelPacks = 4

// Packs returns the state of each language that the operator wants of a version.
func (s *Service) Packs(version *model.RulesetVersion) []model.LanguagePack {
	return s.wanted(s.state(version).Packs)
}

// wanted leaves out the languages that --locales does not call for.
func (s *Service) wanted(packs []model.LanguagePack) []model.LanguagePack {
	kept := locale.Keep(s.library.Locales(), localesOf(packs))
	return slices.DeleteFunc(slices.Clone(packs), func(pack model.LanguagePack) bool { return !slices.Contains(kept, pack.Locale) })
}

// missing lists the wanted languages that are not held.
func (s *Service) missing(state model.PackState) []model.Locale {
	return localesOf(slices.DeleteFunc(s.wanted(state.Packs), func(pack model.LanguagePack) bool { return pack.Hash != "" }))
}

func localesOf(packs []model.LanguagePack) []model.Locale {
	locales := make([]model.Locale, len(packs))
	for i, pack := range packs {
		locales[i] = pack.Locale
	}
	return locales
}

func find(packs []model.LanguagePack, l model.Locale) model.LanguagePack {
	if i := slices.IndexFunc(packs, func(pack model.LanguagePack) bool { return pack.Locale == l }); i >= 0 {
		return packs[i]
	}
	return model.LanguagePack{Locale: l}
}

// listed returns the entry's languages, each in the state that it had.
func listed(entry *registryindex.Entry, before []model.LanguagePack) []model.LanguagePack {
	packs := make([]model.LanguagePack, len(entry.Packs))
	for i, pack := range entry.Packs {
		packs[i] = find(before, pack.Locale)
	}
	return packs
}

// packsToFetch lists the wanted packs, except where that very file is held.
func (s *Service) packsToFetch(entry *registryindex.Entry, state model.PackState) []*registryindex.Pack {
	var packs []*registryindex.Pack
	for _, held := range s.wanted(listed(entry, state.Packs)) {
		if pack := entry.Pack(held.Locale); pack.SHA256 != held.Hash {
			packs = append(packs, pack)
		}
	}
	return packs
}

func sizeOf(packs []*registryindex.Pack) int {
	size := 0
	for _, pack := range packs {
		size += pack.Bytes
	}
	return size
}

// fetched is what came of fetching one pack: its file, or a failure.
type fetched struct {
	model.LanguagePack
	file *translation.File
}

func (s *Service) fetchPacks(ctx context.Context, packs []*registryindex.Pack, progress *Download) []fetched {
	ctx, cancel := context.WithTimeout(ctx, s.config.Timeout)
	defer cancel()
	results := make([]fetched, len(packs))
	var group errgroup.Group
	group.SetLimit(parallelPacks)
	for i, pack := range packs {
		group.Go(func() error {
			file, err := s.fetchPack(ctx, pack, progress)
			results[i] = fetched{model.LanguagePack{Locale: pack.Locale, Hash: pack.SHA256}, file}
			if err != nil {
				results[i].Hash, results[i].Failure = "", err.Error()
			}
			return nil
		})
	}
	_ = group.Wait() // Each failure is in its result.
	return results
}

func (s *Service) fetchPack(ctx context.Context, pack *registryindex.Pack, progress *Download) (*translation.File, error) {
	data, err := s.fetchFile(ctx, pack.Download, progress)
	if err != nil {
		return nil, err
	}
	file, diagnostics := translation.Parse(pack.FileName, data, translation.Expect{Code: pack.Code, Pack: true})
	if file == nil {
		return nil, fmt.Errorf("%s is not a valid language pack: %.300s", pack.FileName, model.FirstError(diagnostics).Message)
	}
	return file, nil
}

// syncPacks makes a version's packs the ones that its entry lists. A pack that
// fails leaves its language untranslated, even if an older one was held.
func (s *Service) syncPacks(
	ctx context.Context, version *model.RulesetVersion, entry *registryindex.Entry, progress *Download, why cause,
) error {
	results := s.fetchPacks(ctx, s.packsToFetch(entry, s.state(version)), progress)
	if err := ctx.Err(); err != nil {
		return err // The caller left, which says nothing about the packs.
	}
	return s.editPacks(ctx, version, why, func(change *library.Change, version *model.RulesetVersion, state *model.PackState) error {
		state.Packs = listed(entry, state.Packs)
		kept := localesOf(s.wanted(state.Packs))
		for i, pack := range state.Packs {
			if !slices.Contains(kept, pack.Locale) {
				state.Packs[i] = model.LanguagePack{Locale: pack.Locale}
			}
		}
		for _, result := range results {
			pack, err := result.store(change, version)
			if err != nil {
				return err
			}
			if pack.Failure != "" {
				s.log.WarnContext(ctx, "a language pack was not installed", "ruleset", version.Key, "locale", pack.Locale, "reason", pack.Failure)
			}
			state.Packs[slices.Index(localesOf(state.Packs), pack.Locale)] = pack
		}
		return nil
	})
}

// store puts the file in the library, and returns the state that the language then has.
func (f fetched) store(change *library.Change, version *model.RulesetVersion) (model.LanguagePack, error) {
	switch {
	case f.file == nil:
		return f.LanguagePack, nil
	case f.file.Empty():
		return f.LanguagePack, change.RemoveTranslation(version, f.Locale)
	}
	err := change.SetTranslation(version, f.file)
	if _, refused := errors.AsType[model.UserError](err); refused {
		return model.LanguagePack{Locale: f.Locale, Failure: err.Error()}, nil
	}
	return f.LanguagePack, err
}

// keepPacks replaces syncPacks when the registry cannot say what a version
// has. A held pack stays if some wanted language reads it.
func (s *Service) keepPacks(ctx context.Context, version *model.RulesetVersion, reason string, why cause) error {
	return s.editPacks(ctx, version, why, func(_ *library.Change, _ *model.RulesetVersion, state *model.PackState) error {
		missing := s.missing(*state)
		for i, pack := range state.Packs {
			switch {
			case slices.Contains(missing, pack.Locale):
				state.Packs[i].Failure = reason
			case !s.isRead(pack.Locale):
				state.Packs[i] = model.LanguagePack{Locale: pack.Locale}
			}
		}
		return nil
	})
}

func (s *Service) isRead(l model.Locale) bool {
	return len(locale.Keep(s.library.Locales(), []model.Locale{l})) > 0
}

// editPacks changes a version's packs and sets the time of the next retry,
// unless the version has stopped being current meanwhile.
func (s *Service) editPacks(
	ctx context.Context, version *model.RulesetVersion, why cause, edit func(*library.Change, *model.RulesetVersion, *model.PackState) error,
) error {
	return s.library.Edit(ctx, actionPacks, version.Key, func(change *library.Change) error {
		current, err := change.Version(library.CurrentVersion)
		if err != nil || current.Version != version.Version {
			return err
		}
		return s.storePacks(change, current, func(state *model.PackState) error {
			err := edit(change, current, state)
			s.scheduleRetry(state, why)
			return err
		})
	})
}

// storePacks edits the state of one version's packs, and takes all others'
// away. Whatever the states no longer hold is deleted from the library.
func (s *Service) storePacks(change *library.Change, version *model.RulesetVersion, edit func(*model.PackState) error) error {
	if err := change.SeparateCorrections(); err != nil {
		return err
	}
	tx := change.Session()
	states, err := tx.Packs().List(version.Key)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(states, func(state model.PackState) bool { return state.Version == version.Version }) {
		states = append(states, model.PackState{Ruleset: version.Key, Version: version.Version, RetryAt: s.now()})
	}
	for _, before := range states {
		after, owner := before, version
		after.Packs = slices.Clone(before.Packs)
		if before.Version == version.Version {
			err = edit(&after)
		} else {
			owner, err = change.Version(before.Version)
			after = withoutPacks(after)
		}
		if err != nil {
			return err
		}
		if err := storeState(change, owner, before, after); err != nil {
			return err
		}
	}
	tx.AfterCommit(func() {
		// The change stands even if this read fails, and Run will try again.
		_ = s.refresh(context.Background())
		s.bus.Publish(packsChanged)
	})
	return nil
}

func withoutPacks(state model.PackState) model.PackState {
	for i, pack := range state.Packs {
		state.Packs[i] = model.LanguagePack{Locale: pack.Locale}
	}
	state.Retries = 0
	return state
}

func storeState(change *library.Change, version *model.RulesetVersion, before, after model.PackState) error {
	for _, pack := range before.Packs {
		if pack.Hash != "" && find(after.Packs, pack.Locale).Hash == "" {
			if err := change.RemoveTranslation(version, pack.Locale); err != nil {
				return err
			}
		}
	}
	return change.Session().Packs().Set(after)
}
