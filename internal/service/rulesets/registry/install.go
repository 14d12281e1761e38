package registry

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/registryindex"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

// The names of the changes in the audit log.
const (
	actionRollback = "rulesetRollback"
	actionPacks    = "rulesetPacksFetch"
)

// Outcome is what came of an installation, an update or a rollback. A refused one has only its diagnostics.
type Outcome struct {
	// Before is nil for a first installation.
	Before, Current *model.RulesetVersion
	Diagnostics     []model.Diagnostic
}

// Install makes a version of a package current, or for "" its newest, and
// fetches its packs. A pack that fails does not fail the installation.
func (s *Service) Install(ctx context.Context, packageKey, version string) (outcome Outcome, err error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return outcome, err
	}
	err = s.exclusively(ctx, func() error {
		entry, err := s.lookUp(ctx, packageKey, version)
		if err == nil {
			outcome, err = s.install(ctx, entry)
		}
		return err
	})
	return outcome, err
}

// Check fetches and reads a package as Install would, and stores nothing.
func (s *Service) Check(
	ctx context.Context, packageKey, version string,
) (imported *ruleset.Imported, diagnostics []model.Diagnostic, err error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return nil, nil, err
	}
	err = s.exclusively(ctx, func() error {
		entry, err := s.lookUp(ctx, packageKey, version)
		if err != nil {
			return err
		}
		file, err := s.fetchPackage(ctx, entry, s.track(entry, entry.Artifact.Bytes))
		if err == nil {
			imported, diagnostics, err = s.library.Check(ctx, library.Upload{File: file})
		}
		return err
	})
	return imported, diagnostics, err
}

// Update installs the newest version of an installed package, named by its own
// key or its ruleset's. A registry that has only older ones changes nothing.
func (s *Service) Update(ctx context.Context, key string) (outcome Outcome, err error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return outcome, err
	}
	err = s.exclusively(ctx, func() error {
		current, err := s.current(key)
		if err != nil {
			return err
		}
		if current.Origin != model.OriginCatalog {
			return model.Refusef(library.CodeOriginConflict, "the ruleset %s was imported from a file; import its next version the same way",
				current.Key).At("ruleset")
		}
		entry, err := s.lookUp(ctx, current.Package.Key, "")
		outcome.Before, outcome.Current = current, current
		if err == nil && !isOlder(entry, current) {
			outcome, err = s.install(ctx, entry)
		}
		return err
	})
	return outcome, err
}

// current finds a ruleset by its key, or else by its package's.
func (s *Service) current(key string) (*model.RulesetVersion, error) {
	if version := cmp.Or(s.library.Index().Version(key, library.CurrentVersion), s.Installed(key)); version != nil {
		return version, nil
	}
	return nil, model.Refusef(model.CodeNotFound, "the library has no ruleset or package %.80q", key).At("ruleset")
}

func (s *Service) lookUp(ctx context.Context, key, version string) (*registryindex.Entry, error) {
	index, err := s.fetchIndex(ctx)
	if err != nil {
		return nil, err
	}
	entry := index.Find(key, version)
	// An invalid entry must not be taken for an absent one, nor let an older version be taken for the newest.
	for _, dropped := range index.Dropped {
		asked := version == dropped.Version && entry == nil
		newest := version == "" && (entry == nil || rulepack.CompareVersions(dropped.Version, entry.Manifest.Version) > 0)
		if dropped.Key == key && (asked || newest) {
			return nil, model.Refusef(CodeEntryInvalid, "the catalog's entry for %.80s %.80s cannot be used: %.2000s",
				key, dropped.Version, strings.Join(dropped.Problems, "; "))
		}
	}
	switch newest := index.Find(key, ""); {
	case entry != nil:
		return entry, nil
	case newest != nil:
		return nil, model.Refusef(model.CodeNotFound, "the catalog has no version %.80q of %s; its newest is %s",
			version, key, newest.Manifest.Version).At("version")
	}
	return nil, model.Refusef(model.CodeNotFound, "the catalog has no package %.80q%s", key, suggestPackage(index, key)).At("package")
}

// suggestPackage also helps whoever gave the ruleset's key, which a package's usually ends in.
func suggestPackage(index *registryindex.Index, key string) string {
	var keys []string
	for _, entry := range index.Entries {
		keys = append(keys, entry.Manifest.Key)
	}
	return cmp.Or(shape.Suggest(key, keys), shape.Suggest("ruleset-"+key, keys))
}

func isOlder(entry *registryindex.Entry, installed *model.RulesetVersion) bool {
	return rulepack.CompareVersions(entry.Manifest.Version, installed.Package.Version) < 0
}

func refuseDowngrade(entry *registryindex.Entry, installed *model.RulesetVersion) error {
	if installed == nil || !isOlder(entry, installed) {
		return nil
	}
	return model.Refusef(CodeDowngrade, "%s %s is older than the installed %s; to go back, roll back",
		entry.Manifest.Key, entry.Manifest.Version, installed.Package.Version).At("version")
}

func (s *Service) install(ctx context.Context, entry *registryindex.Entry) (outcome Outcome, err error) {
	before := s.Installed(entry.Manifest.Key)
	if err := refuseDowngrade(entry, before); err != nil {
		return outcome, err
	}
	current := before
	var progress *Download
	if before != nil && *before.Package == packageOf(entry) {
		progress = s.track(entry, sizeOf(s.packsToFetch(entry, s.state(before))))
	} else {
		progress = s.track(entry, entry.Artifact.Bytes+sizeOf(s.packsToFetch(entry, model.PackState{})))
		current, outcome.Diagnostics, err = s.installFile(ctx, entry, before, progress)
		if err != nil {
			return outcome, err
		}
	}
	if err := s.syncPacks(ctx, current, entry, progress, causeEvent); err != nil {
		return outcome, err
	}
	for _, other := range s.installed() {
		if other.Key != current.Key && len(s.missing(s.state(other))) > 0 {
			s.retries.add(other.Key, causeEvent)
		}
	}
	outcome.Before, outcome.Current = before, cmp.Or(s.library.Index().Version(current.Key, current.Version), current)
	return outcome, nil
}

func (s *Service) installFile(
	ctx context.Context, entry *registryindex.Entry, before *model.RulesetVersion, progress *Download,
) (*model.RulesetVersion, []model.Diagnostic, error) {
	file, err := s.fetchPackage(ctx, entry, progress)
	if err != nil {
		return nil, nil, err
	}
	var installed model.RulesetVersion
	imported, err := s.library.Import(ctx, library.Upload{
		File: file, Origin: model.OriginCatalog,
		Then: func(change *library.Change, version *model.RulesetVersion) error {
			if before != nil && before.Key != version.Key {
				return model.Refusef(CodeFileMismatch, "%s now holds the ruleset %s, but it was installed with %s",
					entry.Manifest.Key, version.Key, before.Key)
			}
			// Another server may have installed a newer one during the download.
			latest, _ := change.Version(library.CurrentVersion)
			if err := refuseDowngrade(entry, latest); err != nil {
				return err
			}
			installed = *version
			installed.Package = new(packageOf(entry))
			change.SetCurrent(version)
			return s.storePacks(change, version, func(state *model.PackState) error {
				state.Packs = listed(entry, state.Packs)
				return nil
			})
		},
	})
	return &installed, imported.Diagnostics, err
}

func (s *Service) fetchPackage(ctx context.Context, entry *registryindex.Entry, progress *Download) (rulepack.File, error) {
	data, err := s.fetchFile(ctx, entry.Artifact, progress)
	if err != nil {
		return rulepack.File{}, err
	}
	return rulepack.File{Path: entry.Artifact.FileName, Data: data}, checkManifest(entry, data)
}

// checkManifest holds a package file to its entry. What is not even a sound
// package is left to the import, which lists every fault.
func checkManifest(entry *registryindex.Entry, data []byte) error {
	opened, faults := rulepack.Open(entry.Artifact.FileName, data)
	switch {
	case model.HasErrors(faults):
	case opened.Manifest == nil:
		return model.Refusef(CodeFileMismatch, "%s is not a package file: it has no manifest", entry.Artifact.FileName)
	case jsondoc.Canonical.Hash(opened.Manifest.Doc) != jsondoc.Canonical.Hash(entry.Manifest.Doc):
		return model.Refusef(CodeFileMismatch, "the manifest inside %s is not the one that the catalog lists", entry.Artifact.FileName)
	}
	return nil
}

// Rollback makes the version before the current one current again. It fetches
// nothing: that version's packs come with the next read that misses them.
func (s *Service) Rollback(ctx context.Context, key string) (outcome Outcome, err error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return outcome, err
	}
	// It does not wait for other work, so that a download that hangs cannot delay a rollback.
	if err := s.library.Refresh(ctx); err != nil {
		return outcome, err
	}
	named, err := s.current(key)
	if err != nil {
		return outcome, err
	}
	err = s.library.Edit(ctx, actionRollback, named.Key, func(change *library.Change) error {
		before, err := change.Version(library.CurrentVersion)
		if err != nil {
			return err
		}
		previous := previousOf(before, change.Versions())
		if previous == nil {
			return model.Refusef(CodeNoPreviousVersion, "the library has no version of %s before %d", before.Key, before.Version).At("ruleset")
		}
		outcome.Before, outcome.Current = before, previous
		change.SetCurrent(previous)
		return nil
	})
	return outcome, err
}

// previousOf goes by the package's version where there is one, as updates do.
func previousOf(current *model.RulesetVersion, versions []*model.RulesetVersion) *model.RulesetVersion {
	compare := func(a, b *model.RulesetVersion) int {
		if current.Origin == model.OriginCatalog {
			return cmp.Or(rulepack.CompareVersions(a.Package.Version, b.Package.Version), cmp.Compare(a.Version, b.Version))
		}
		return cmp.Compare(a.Version, b.Version)
	}
	earlier := slices.DeleteFunc(slices.Clone(versions), func(v *model.RulesetVersion) bool { return compare(v, current) >= 0 })
	if len(earlier) == 0 {
		return nil
	}
	return slices.MaxFunc(earlier, compare)
}
