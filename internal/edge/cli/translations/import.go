package translations

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client"
	"github.com/lorekeep/lorekeep/internal/edge/cli/client/generated"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/language/coverage"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/service/rulesets/library"
	"github.com/lorekeep/lorekeep/model"
)

// maxPOBytes is far above a PO file of the largest bundle's texts.
const maxPOBytes = 256 << 20

// importResult is what `translations import --json` prints. Its names are the API's.
type importResult struct {
	Locale           model.Locale       `json:"locale"`
	ChangedCount     int                `json:"changedCount"`
	OverrideCount    int                `json:"overrideCount"`
	UnchangedCount   int                `json:"unchangedCount"`
	UnconfirmedCount int                `json:"unconfirmedCount"`
	ClashCount       int                `json:"clashCount"`
	PrunedCount      int                `json:"prunedCount"`
	Files            []string           `json:"files"`
	Diagnostics      []model.Diagnostic `json:"diagnostics"`
	UserErrors       []model.Refusal    `json:"userErrors,omitempty"`
}

// translationImport is one run of `translations import`.
type translationImport struct {
	*translationSource
	language             *cli.LocaleValue
	parallel, packageKey string
	prune, overwrite     bool
	dryRun, allowOther   bool

	changes *coverage.Changes
	result  importResult
}

// importer works out what an input changes in one language.
type importer func(*coverage.Report) *coverage.Changes

func translationsImportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "import (FILE.po | --parallel DIR) [PATH...]", Short: "Take translations from a PO file, or from a translated copy of the data",
		Long: "Take translations from a PO file, or from a translated copy of the data, and write them into the language's file.\n" +
			"It only adds and corrects; empty and fuzzy entries change nothing.\n" + translationSourceHelp +
			"\nWithout paths it uses the current folder.",
		Example: "  lorekeep translations import de.po my-game\n  lorekeep translations import --parallel data/fr-FR data/en --locale fr\n" +
			"  lorekeep translations import de.po --ruleset salt-marsh",
		Args: cobra.ArbitraryArgs,
	}
	run, asJSON := &translationImport{translationSource: translationSourceFlags(cmd)}, cli.JSONFlag(cmd)
	run.language = cli.LocaleFlag(cmd, "the language (default: the PO file's Language, or the name of the --parallel folder)")
	cmd.Flags().StringVar(&run.parallel, "parallel", "", "a `DIR` with translated copies of the packages' data files, under the same names")
	cmd.Flags().StringVar(&run.packageKey, "package", "",
		"the package to write to (default: the last that has the language, else the setting's last)")
	cmd.Flags().BoolVar(&run.prune, "prune", false, "also delete the file's stale translations")
	cmd.Flags().BoolVar(&run.overwrite, "overwrite", false,
		"where a translation was changed both in the PO file and, since its export, where it is kept, take the PO file's")
	cmd.Flags().BoolVar(&run.dryRun, "dry-run", false, "say what would change and what clashes, and change nothing")
	cmd.Flags().BoolVar(&run.allowOther, "allow-other-ruleset", false, "with --ruleset, take a file that seems to be for another ruleset")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		run.result = importResult{Files: []string{}, Diagnostics: []model.Diagnostic{}}
		err := run.run(args)
		switch {
		case err != nil && len(run.result.Diagnostics) == 0:
			return err
		case *asJSON:
			return cmp.Or(cli.PrintJSON(cmd.OutOrStdout(), run.result), cli.PrintDiagnostics(io.Discard, run.result.Diagnostics), err)
		}
		err = cmp.Or(cli.PrintDiagnostics(cmd.ErrOrStderr(), run.result.Diagnostics), err)
		if err == nil {
			run.result.describe(cmd.OutOrStdout())
		}
		if err == nil && run.dryRun {
			fmt.Fprintln(cmd.OutOrStdout(), "This was a dry run, so nothing has changed.")
		}
		if err == nil && run.result.ClashCount > 0 && !run.overwrite {
			fmt.Fprintln(cmd.OutOrStdout(), "To take the PO file's side of each clash, import it again with --overwrite.")
		}
		return err
	}
	return cmd
}

func (i *translationImport) run(args []string) error {
	poPath, paths, err := i.splitArguments(args)
	if err != nil {
		return err
	}
	if i.ruleset != "" && len(paths) == 0 && i.parallel == "" {
		return i.upload(poPath)
	}
	if i.dryRun && i.prune {
		return cli.Usagef("--dry-run does not count what --prune would delete from files; `lorekeep translations status` lists it")
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	texts, err := i.openLocal(paths)
	if err != nil {
		return err
	}
	var changesTo importer
	if i.parallel != "" {
		changesTo, err = i.readParallel(texts)
	} else {
		changesTo, err = i.readPO(poPath, texts)
	}
	if err != nil {
		return err
	}
	changes := changesTo(texts.report(i.result.Locale))
	i.result.ChangedCount, i.result.OverrideCount = changes.Texts(), len(changes.File.Overrides)
	i.result.UnchangedCount, i.result.UnconfirmedCount = changes.Unchanged, changes.Unconfirmed
	i.result.ClashCount = len(changes.Clashes)
	i.note(changes.Warnings...)
	if i.parallel != "" && changes.File.Empty() && changes.Unchanged == 0 {
		return model.Refusef(coverage.CodeUnmatched, "nothing in %s translates a displayed text; its files need the names of the packages' own",
			i.parallel)
	}
	if i.dryRun {
		return nil
	}
	i.changes = changes
	return i.save(texts)
}

// splitArguments takes the PO file from among the paths: the one that is named like one, else the first.
func (i *translationImport) splitArguments(args []string) (string, []string, error) {
	at := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(filepath.Ext(arg), ".po") })
	switch {
	case i.parallel != "" && at >= 0:
		return "", nil, cli.Usagef("give either a PO file or --parallel")
	case i.parallel != "":
		return "", args, nil
	case len(args) == 0:
		return "", nil, cli.Usagef("name a PO file, or a translated copy of the data with --parallel")
	}
	at = max(at, 0)
	return args[at], slices.Delete(slices.Clone(args), at, at+1), nil
}

func (i *translationImport) note(diagnostics ...model.Diagnostic) {
	i.result.Diagnostics = append(i.result.Diagnostics, diagnostics...)
}

func (i *translationImport) readPO(path string, texts *localTexts) (importer, error) {
	data, err := cli.ReadFile(path, maxPOBytes)
	if err != nil {
		return nil, err
	}
	file, diagnostics := po.Parse(path, data)
	i.note(diagnostics...)
	if file == nil {
		return nil, cli.ErrReported
	}
	i.result.Locale, err = coverage.LocaleFor(path, file, i.language.Locale, texts.source, texts.set.Locales())
	if err != nil {
		return nil, model.Refusef(model.CodeInvalidInput, "%v (--locale)", err)
	}
	return func(report *coverage.Report) *coverage.Changes {
		return report.ImportPO(path, file, coverage.OnClash(i.overwrite))
	}, nil
}

func (i *translationImport) readParallel(texts *localTexts) (importer, error) {
	if texts.build == nil {
		return nil, cli.Usagef("--parallel works on packages, not on a ruleset's file")
	}
	if info, err := os.Stat(i.parallel); err != nil || !info.IsDir() {
		return nil, model.Refusef(cli.CodeFileUnreadable, "%s is not a folder that can be read", i.parallel)
	}
	absolute, _ := filepath.Abs(i.parallel) // If this fails, the name is not a language tag, which is reported below.
	named, _ := locale.Parse(filepath.Base(absolute))
	i.result.Locale = cmp.Or(i.language.Locale, named)
	if i.result.Locale == "" {
		return nil, cli.Usagef("the folder's name is not a language tag; name the language with --locale")
	}
	if err := checkTarget(i.result.Locale, texts.source); err != nil {
		return nil, err
	}
	files, err := i.readDataFiles(i.parallel)
	if err == nil && model.HasErrors(i.result.Diagnostics) {
		err = cli.ErrReported
	}
	return func(report *coverage.Report) *coverage.Changes { return report.ImportParallel(files) }, err
}

func (i *translationImport) readDataFiles(dir string) ([]*formats.Document, error) {
	var files []*formats.Document
	limits := i.packages.Limits
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && compiler.IsIgnoredFolder(entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || compiler.IsIgnoredFile(entry.Name()) || formats.Of(name) == "":
			return nil
		}
		path := filepath.ToSlash(filepath.Join(dir, name))
		if info, err := entry.Info(); err == nil && info.Size() > limits.FileBytes {
			return model.OverLimit("the size of "+path, limits.FileBytes, model.MaxFileBytes)
		}
		data, err := cli.ReadFile(path, limits.FileBytes)
		if err != nil {
			return err
		}
		file, diagnostics := formats.Read(path, data, formats.Options{MaxDepth: limits.Depth, MaxFileBytes: limits.FileBytes})
		i.note(diagnostics...)
		files = append(files, file)
		return nil
	})
	return files, err
}

func (i *translationImport) upload(path string) error {
	data, err := cli.ReadFile(path, maxPOBytes)
	if err != nil {
		return err
	}
	p, err := client.Payload(generated.RulesetTranslationImport(i.cmd.Context(), i.server, generated.RulesetTranslationImportInput{
		Ruleset: i.ruleset, Version: i.rulesetVersion(), Locale: i.language.OrNull(), Prune: i.prune, File: client.File(path, data),
		Overwrite: i.overwrite, AllowOtherRuleset: i.allowOther, DryRun: i.dryRun,
	}))
	i.result = importResult{
		Locale: p.Locale, ChangedCount: p.ChangedCount, UnchangedCount: p.UnchangedCount, UnconfirmedCount: p.UnconfirmedCount,
		PrunedCount: p.PrunedCount, Files: []string{}, Diagnostics: p.Diagnostics, UserErrors: p.UserErrors,
	}
	for _, d := range p.Diagnostics {
		if d.Code == coverage.CodeClash {
			i.result.ClashCount++
		}
	}
	if len(p.UserErrors) > 0 && p.UserErrors[0].Code == library.CodeOtherRuleset {
		return model.Refusef(library.CodeOtherRuleset, "%s; if it is the right file, add --allow-other-ruleset", p.UserErrors[0].Message)
	}
	return err
}

func (r importResult) describe(out io.Writer) {
	parts := []string{cli.Count(r.ChangedCount, "text") + " new or changed"}
	for _, part := range []struct {
		count int
		text  string
	}{
		{r.OverrideCount, cli.Count(r.OverrideCount, "override")},
		{r.UnchangedCount, fmt.Sprint(r.UnchangedCount, " as before")},
		{r.UnconfirmedCount, fmt.Sprint(r.UnconfirmedCount, " fuzzy and left out")},
		{r.ClashCount, fmt.Sprint(r.ClashCount, " changed on both sides")},
		{r.PrunedCount, fmt.Sprint(r.PrunedCount, " stale and deleted")},
	} {
		if part.count > 0 {
			parts = append(parts, part.text)
		}
	}
	fmt.Fprintf(out, "%s: %s.\n", r.Locale, strings.Join(parts, ", "))
	for _, file := range r.Files {
		fmt.Fprintf(out, "Wrote %s\n", cli.Printable(file))
	}
}

// adviseOnRegion tells the author of a new regional language whom it does not reach.
func (i *translationImport) adviseOnRegion(texts *localTexts) {
	l := i.result.Locale
	if advice := translation.RegionAdvice(l, append(texts.set.Besides(texts.source), l)); advice != "" && texts.set.File(l) == nil {
		i.note(model.Diagnostic{
			Severity: model.SeverityWarning, Code: translation.CodeRegionOnly, Message: advice + ", in the file's _meta.locale",
		})
	}
}
