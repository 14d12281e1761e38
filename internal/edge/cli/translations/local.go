package translations

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/content"
	"github.com/lorekeep/lorekeep/internal/edge/cli/rulesets"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// localTexts is packages or a ruleset in this machine's files.
type localTexts struct {
	inventory *coverage.Inventory
	set       *translation.Set
	source    model.Locale
	// build is nil for a ruleset, which has its file and those of its translations instead.
	build        *content.Build
	rulesetPath  string
	translations []rulepack.File
}

func (t *localTexts) languages() (model.Locale, []model.Locale) {
	return t.source, t.set.Besides(t.source)
}

func (t *localTexts) report(l model.Locale) *coverage.Report { return t.inventory.Report(l, t.source) }

func (t *localTexts) status(_ context.Context, l model.Locale) (*languageStatus, error) {
	return statusOf(t.report(l)), nil
}

func (t *localTexts) po(_ context.Context, l model.Locale) ([]byte, error) {
	return t.report(l).PO(), nil
}

func (s *translationSource) openLocal(paths []string) (*localTexts, error) {
	if s.ruleset != "" {
		return nil, cli.Usagef("--ruleset names a ruleset on the server; give either that or paths")
	}
	if s.version != 0 {
		return nil, cli.Usagef("--ruleset-version goes with --ruleset, not with paths")
	}
	if path, ok := rulesetAt(paths[0]); ok && len(paths) == 1 {
		return s.openRulesetFile(path)
	}
	if len(*s.translations) > 0 {
		return nil, cli.Usagef("--translation goes with one ruleset's file; packages list their translations in package.json")
	}
	b, err := s.packages.Compile(paths)
	if err != nil {
		return nil, err
	}
	// The compiler's warnings are not printed: `compile` gives them, and this command reports those about translations itself.
	if b.Snapshot == nil {
		return nil, cli.PrintDiagnostics(s.cmd.ErrOrStderr(), b.Diagnostics)
	}
	return textsOf(b), nil
}

func textsOf(b *content.Build) *localTexts {
	source := cmp.Or(b.Presentation.SourceLocale, model.DefaultLocale)
	inventory := coverage.Of(b.Snapshot).Titled(b.Presentation.DisplayName, b.Presentation.Description)
	return &localTexts{inventory: inventory, set: translation.Of(b.Snapshot), source: source, build: b}
}

// rulesetAt returns the ruleset's file that a path stands for, and false if it stands for packages.
func rulesetAt(path string) (string, bool) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		return path, filepath.Base(path) != compiler.ManifestName && (err == nil || filepath.Ext(path) == ".json")
	}
	inside := filepath.Join(path, rulepack.RulesetPath)
	return inside, cli.Exists(inside) && !cli.Exists(filepath.Join(path, compiler.ManifestName))
}

func (s *translationSource) openRulesetFile(path string) (*localTexts, error) {
	paths := *s.translations
	if len(paths) == 0 {
		for _, name := range rulesets.LocalesIn(filepath.Dir(path)) {
			paths = append(paths, filepath.Join(filepath.Dir(path), name))
		}
	}
	input, err := readWithCatalogFiles(path)
	if err != nil {
		return nil, err
	}
	files, err := rulesets.ReadTranslationFiles(paths)
	if err != nil {
		return nil, err
	}
	source, diagnostics, err := input.Open(files, *s.lenders)
	if err != nil {
		return nil, cmp.Or(cli.PrintDiagnostics(s.cmd.ErrOrStderr(), diagnostics), err)
	}
	return &localTexts{
		inventory: coverage.OfRuleset(source), set: source.Translations, source: source.SourceLocale,
		rulesetPath: path, translations: files,
	}, nil
}

// readWithCatalogFiles packs a ruleset that keeps catalogs in files beside it, since only a package can have those.
func readWithCatalogFiles(path string) (rulesets.Input, error) {
	input, err := rulesets.Read(path)
	root, _ := jsondoc.ParseFile(input.Data) // A broken file is reported in place when it is opened.
	if !slices.ContainsFunc(root.Get("catalogs").Elements(), func(catalog *jsondoc.Value) bool { return catalog.Get("asset") != nil }) {
		return input, err
	}
	folder, err := rulesets.ReadFolder(path, nil)
	if err != nil {
		return input, err
	}
	folder.DropTranslations()
	return folder.Pack(path, rulepack.Header{}), nil
}
