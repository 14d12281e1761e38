package library

import (
	"cmp"
	"context"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/internal/service/access"
	"github.com/lorekeep/lorekeep/model"
)

// The codes with which an import is refused, besides ruleset.CodeInvalid.
const (
	CodeVersionConflict = "RULESET_VERSION_CONFLICT"
	CodeOriginConflict  = "RULESET_ORIGIN_CONFLICT"
)

// Upload is a bare ruleset or a package file, with any translations that come beside it.
type Upload struct {
	File         rulepack.File
	Translations []rulepack.File
	// Carry gives the version the translations of an earlier one, for the texts that it has none for.
	Carry bool
	// Origin is model.OriginImport unless it says otherwise.
	Origin model.RulesetOrigin
	// Then, if set, goes on in the same transaction with the version that the upload holds.
	Then func(*Change, *model.RulesetVersion) error
}

// Outcome is what came of an import. A refused one has only its diagnostics.
type Outcome struct {
	Key     string
	Version int
	// IsNew is false if the library had this content already; its translations may still have changed.
	IsNew bool
	// Kept and Discarded divide the upload's languages.
	Kept, Discarded []model.Locale
	// Carried lists the languages in which translations were taken from an earlier version.
	Carried     []model.Locale
	Diagnostics []model.Diagnostic
}

// Import checks an upload and stores it, all or nothing. A new version becomes
// the current one unless that is higher.
func (s *Service) Import(ctx context.Context, upload Upload) (Outcome, error) {
	if err := access.From(ctx).CheckAllSettings(); err != nil {
		return Outcome{}, err
	}
	done, err := s.lockImports(ctx)
	if err != nil {
		return Outcome{}, err
	}
	defer done()
	imported, diagnostics, err := s.check(ctx, upload)
	if err != nil {
		return Outcome{Diagnostics: diagnostics}, err
	}
	incoming := s.record(imported, cmp.Or(upload.Origin, model.OriginImport))
	outcome := Outcome{Key: incoming.Key, Version: incoming.Version, Diagnostics: diagnostics}
	translations := s.keptTranslations(imported.Translations, &outcome)

	action := "rulesetImport"
	if incoming.Origin == model.OriginCatalog {
		action = "rulesetInstall"
	}
	var earlier *model.RulesetVersion
	err = s.change(ctx, action, incoming.Key, func(c *Change) error {
		version, err := c.add(incoming, imported.Content)
		if err != nil {
			return err
		}
		outcome.IsNew, earlier = version == incoming, c.earlierTranslated(version)
		if err := s.storeTranslations(c, version, translations, upload.Carry, &outcome); err != nil || upload.Then == nil {
			return err
		}
		return upload.Then(c, version)
	})
	if err != nil {
		return Outcome{Diagnostics: diagnostics}, err
	}
	if outcome.IsNew {
		s.remember(imported.Ruleset, translations)
	}
	if earlier == nil {
		return outcome, nil
	}
	languages := outcome.Carried
	if outcome.IsNew {
		languages = slices.Concat(languages, earlier.CorrectedLocales())
	}
	err = s.warnOfStale(ctx, earlier, languages, &outcome)
	return outcome, err
}

// Check reads an upload as Import would, and stores nothing.
func (s *Service) Check(ctx context.Context, upload Upload) (*ruleset.Imported, []model.Diagnostic, error) {
	done, err := s.lockImports(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer done()
	return s.check(ctx, upload)
}

// lockImports waits until no other upload is being read.
func (s *Service) lockImports(ctx context.Context) (done func(), err error) {
	select {
	case s.importing <- struct{}{}:
		return func() { <-s.importing }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (s *Service) check(ctx context.Context, upload Upload) (*ruleset.Imported, []model.Diagnostic, error) {
	// A lender may have been imported through another server a moment ago.
	if err := s.Refresh(ctx); err != nil {
		return nil, nil, err
	}
	index := s.Index()
	var failure error
	lent := map[string]*ruleset.Ruleset{}
	lender := func(key string) *ruleset.Ruleset {
		source, err := s.SourceOn(ctx, index, key, CurrentVersion)
		failure = cmp.Or(failure, err)
		if source != nil && lent[key] == nil {
			lent[key] = source.Ruleset
		}
		return lent[key]
	}
	imported, diagnostics := ruleset.Import(upload.File.Path, upload.File.Data,
		ruleset.ImportOptions{Translations: upload.Translations, Lender: lender})
	switch {
	case failure != nil:
		return nil, nil, failure
	case imported == nil:
		return nil, diagnostics, model.Refusef(ruleset.CodeInvalid,
			"the ruleset has errors, which the diagnostics list; nothing was imported").At("file")
	}
	return imported, diagnostics, nil
}

func (s *Service) record(imported *ruleset.Imported, origin model.RulesetOrigin) *model.RulesetVersion {
	r := imported.Ruleset
	record := &model.RulesetVersion{
		Key: r.Key, Version: r.Version, Name: r.Name.Source, Hash: imported.Hash, Origin: origin,
		Lenders: map[string]int{}, ImportedAt: s.now(),
	}
	if manifest := imported.Manifest; manifest != nil {
		record.Package = &model.PackageRef{Key: manifest.Key, Version: manifest.Version}
	}
	for _, lender := range r.Lenders {
		record.Lenders[lender.Key] = lender.Version
	}
	return record
}

// keptTranslations returns the translations that the operator's languages call for.
func (s *Service) keptTranslations(files []*translation.File, outcome *Outcome) []encoded {
	var offered []model.Locale
	for _, file := range files {
		offered = append(offered, file.Locale)
	}
	wanted := locale.Keep(s.config.Locales, offered)
	var kept []encoded
	for _, file := range files {
		if !slices.Contains(wanted, file.Locale) {
			outcome.Discarded = append(outcome.Discarded, file.Locale)
			continue
		}
		kept, outcome.Kept = append(kept, encode(file)), append(outcome.Kept, file.Locale)
		if advice := translation.RegionAdvice(file.Locale, offered); advice != "" {
			outcome.warnf(translation.CodeRegionOnly, "%s", advice)
		}
	}
	slices.Sort(outcome.Kept)
	slices.Sort(outcome.Discarded)
	return kept
}

// add stores a version and returns it, or returns the equal one that is there already.
func (c *Change) add(incoming *model.RulesetVersion, files []rulepack.File) (*model.RulesetVersion, error) {
	existing := c.index.Version(incoming.Key, incoming.Version)
	if err := c.checkOrigin(incoming, existing); err != nil {
		return nil, err
	}
	switch {
	case existing == nil:
		c.note("added version %d", incoming.Version)
		c.current = max(c.current, incoming.Version)
		return incoming, c.store.Add(incoming, files)
	case existing.Hash != incoming.Hash:
		return nil, model.Refusef(CodeVersionConflict,
			`version %d of %s is already in the library with other content, and a version never changes; raise "version" to %d`,
			incoming.Version, incoming.Key, c.Versions()[0].Version+1).At("file")
	case incoming.Origin == existing.Origin && incoming.Package != nil && (existing.Package == nil || *existing.Package != *incoming.Package):
		c.note("version %d now comes from %s %s", incoming.Version, incoming.Package.Key, incoming.Package.Version)
		return existing, c.store.SetPackage(existing, incoming.Package)
	}
	return existing, nil
}

// checkOrigin keeps an import and a registry's package, or two packages, from taking each other's key.
func (c *Change) checkOrigin(incoming, existing *model.RulesetVersion) error {
	owner := c.index.Version(incoming.Key, CurrentVersion)
	fromCatalog := incoming.Origin == model.OriginCatalog
	switch {
	case owner == nil:
	case owner.Origin != model.OriginCatalog:
		if fromCatalog {
			return model.Refusef(CodeOriginConflict,
				"the library already has a ruleset %q (%s), which was imported from a file; a catalog cannot replace it", owner.Key, owner.Name)
		}
	case fromCatalog && owner.Package.Key != incoming.Package.Key, !fromCatalog && existing == nil:
		return model.Refusef(CodeOriginConflict, "the ruleset %q was installed from the catalog's package %s, "+
			"and only that package can add versions; give this one another id", owner.Key, owner.Package.Key)
	}
	return nil
}

// storeTranslations gives a version the upload's translations, and carries an earlier version's if that is wanted.
func (s *Service) storeTranslations(c *Change, version *model.RulesetVersion, translations []encoded, carry bool, outcome *Outcome) error {
	if version.Origin == model.OriginCatalog {
		for _, t := range translations {
			if err := c.setTexts(version, t.Locale, t.file.Ruleset); err != nil {
				return err
			}
		}
		return nil
	}
	earlier := c.earlierTranslated(version)
	if err := s.replaceTranslations(c, version, translations, outcome); err != nil || earlier == nil {
		return err
	}
	if carry {
		return s.carry(c, earlier, version, outcome)
	}
	if outcome.IsNew {
		outcome.warnOfNotCarried(earlier)
	}
	return nil
}

// replaceTranslations stores each language whole. With the operator's languages
// limited, it also deletes what the new files take over from, or nobody reads.
func (s *Service) replaceTranslations(c *Change, version *model.RulesetVersion, translations []encoded, outcome *Outcome) error {
	var incoming []model.Locale
	for _, t := range translations {
		incoming = append(incoming, t.Locale)
	}
	for _, l := range superseded(s.config.Locales, version.Locales(), incoming) {
		if err := c.RemoveTranslation(version, l); err != nil {
			return err
		}
	}
	for _, t := range translations {
		before, err := c.translation(version, t.Locale)
		if err != nil {
			return err
		}
		if err := c.setTranslation(version, t); err != nil {
			return err
		}
		if !t.file.Empty() {
			outcome.warnOfReplaced(before, t.file, "")
		}
	}
	return nil
}

func superseded(wanted, held, incoming []model.Locale) []model.Locale {
	if len(wanted) == 0 || len(incoming) == 0 {
		return nil
	}
	staying := slices.Clone(incoming)
	for _, l := range wanted {
		if one := []model.Locale{l}; len(locale.Keep(one, incoming)) == 0 {
			staying = append(staying, locale.Keep(one, held)...)
		}
	}
	return slices.DeleteFunc(held, func(l model.Locale) bool { return slices.Contains(staying, l) })
}

// remember saves the first reader from parsing what the import has just parsed.
func (s *Service) remember(r *ruleset.Ruleset, translations []encoded) {
	parts := &loaded{source: &rulesetview.Source{Ruleset: r}, state: incomplete, translations: map[string]loadedTranslation{}}
	for _, t := range translations {
		parts.translations[t.Hash] = loadedTranslation{t.file, len(t.data)}
	}
	s.cache.SetIfAbsent(versionID{r.Key, r.Version}, parts)
}
