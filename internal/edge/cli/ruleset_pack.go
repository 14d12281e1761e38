package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/rules/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/translation"
	"github.com/lorekeep/lorekeep/model"
)

func rulesetPackCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use: "pack PATH", Short: "Write a package file from a ruleset, its catalogs and its translations", Args: cobra.ExactArgs(1),
		Long: "Write a package file from a ruleset's file, or from a folder that has ruleset.json.\n" +
			"The catalog files that it names, and locales/*.json beside it, go in too. Nothing is written unless the result imports.",
		Example: "  lorekeep ruleset pack salt-marsh --package-version 1.2.0",
	}
	asJSON, translations, lenders := jsonFlag(cmd), translationFlag(cmd), borrowFlag(cmd)
	output := cmd.Flags().StringP("output", "o", "", "the `FILE` to write (default: <package id>-<package version>.ruleset.json)")
	var header rulepack.Header
	cmd.Flags().StringVar(&header.Key, "package-id", "", "the manifest's id (default: ruleset-<the ruleset's id>)")
	cmd.Flags().StringVar(&header.Version, "package-version", "", "the manifest's version (default: <the ruleset's version>.0.0)")
	cmd.Flags().StringVar(&header.Description, "description", "", "the manifest's description (default: the ruleset's coverage.summary)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		folder, err := readRulesetFolder(args[0], *translations)
		if err != nil {
			return err
		}
		header := folder.complete(header)
		packed := rulepack.File{Path: cmp.Or(*output, header.FileName()), Data: rulepack.Write(header, folder.files)}
		diagnostics, err := folder.check(packed, *lenders)
		if printRulesetDiagnostics(cmd.ErrOrStderr(), diagnostics); err != nil {
			return err
		}
		if err := folder.write(packed); err != nil {
			return err
		}
		if *asJSON {
			return printJSON(cmd.OutOrStdout(), variables{"file": packed.Path, "bytes": len(packed.Data), "sha256": jsondoc.HashBytes(packed.Data)})
		}
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s (%d bytes).\n", printable(packed.Path), len(packed.Data))
		return nil
	}
	return cmd
}

// rulesetFolder is what goes into a package.
type rulesetFolder struct {
	files []rulepack.File
	// sources maps a path in the package to the file that it was read from.
	sources map[string]string
	// root is the ruleset, or nil if it is not JSON.
	root *jsondoc.Value
}

func readRulesetFolder(path string, translations []string) (*rulesetFolder, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, rulepack.RulesetPath)
	}
	folder, dir := &rulesetFolder{sources: map[string]string{}}, filepath.Dir(path)
	if err := folder.add(rulepack.RulesetPath, path); err != nil {
		return nil, err
	}
	// A broken file is reported in place when the package is checked.
	folder.root, _ = jsondoc.Parse(folder.files[0].Data, 0)
	for _, catalog := range folder.root.Get("catalogs").Elements() {
		if asset := catalog.Get("asset").Str(); rulepack.IsCatalogPath(asset) {
			if err := folder.add(asset, filepath.Join(dir, asset)); err != nil {
				return nil, err
			}
		}
	}
	// The pattern is constant, so it cannot be malformed.
	beside, _ := fs.Glob(os.DirFS(dir), rulepack.LocalePath("*"))
	for _, name := range beside {
		if err := folder.add(name, filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	for _, source := range translations {
		if err := folder.addTranslation(source); err != nil {
			return nil, err
		}
	}
	return folder, nil
}

func (f *rulesetFolder) add(path, source string) error {
	data, err := readBounded(source, translation.MaxFileBytes)
	f.files = slices.DeleteFunc(f.files, func(file rulepack.File) bool { return file.Path == path })
	f.files, f.sources[path] = append(f.files, rulepack.File{Path: path, Data: data}), source
	return err
}

// addTranslation files a translation of any name under its _meta.locale.
func (f *rulesetFolder) addTranslation(source string) error {
	data, err := readBounded(source, translation.MaxFileBytes)
	if err != nil {
		return err
	}
	if file, diagnostics := translation.Parse(source, data, translation.Expect{}); file == nil {
		var faults strings.Builder
		printRulesetDiagnostics(&faults, diagnostics)
		return model.Refusef(translation.CodeInvalid, "nothing was written, because a translation has errors:\n%s", strings.TrimSpace(faults.String()))
	}
	root, err := jsondoc.Parse(data, 0)
	if err != nil {
		return err
	}
	return f.add(rulepack.LocalePath(root.At("/_meta/locale").Str()), source)
}

// complete fills in a header from the ruleset. A ruleset too broken for that
// gets stand-ins, so that only its own faults are reported.
func (f *rulesetFolder) complete(header rulepack.Header) rulepack.Header {
	version, _ := f.root.Get("version").Float()
	header.Key = cmp.Or(header.Key, "ruleset-"+cmp.Or(f.root.Get("id").Str(), "unnamed"))
	header.Name = cmp.Or(f.root.Get("name").Str(), header.Key)
	header.Version = cmp.Or(header.Version, strconv.Itoa(max(1, int(version)))+".0.0")
	header.Description = cmp.Or(header.Description, f.root.At("/coverage/summary").Str())
	// The newest, because the format has many more gates than can be checked here.
	header.API = rulepack.Supported
	return header
}

// check imports the package, and places its faults in the author's own files.
func (f *rulesetFolder) check(packed rulepack.File, lenders []string) ([]model.Diagnostic, error) {
	_, diagnostics, err := openRuleset(packed, nil, lenders)
	for i, diagnostic := range diagnostics {
		diagnostics[i].File = cmp.Or(f.sources[diagnostic.File], diagnostic.File)
	}
	if model.HasErrors(diagnostics) {
		err = model.Refusef(rulepack.CodeInvalid, "nothing was written; see the errors above")
	}
	return diagnostics, err
}

func (f *rulesetFolder) write(packed rulepack.File) error {
	if target, err := os.Stat(packed.Path); err == nil {
		for _, source := range f.sources {
			if input, err := os.Stat(source); err == nil && os.SameFile(input, target) {
				return usagef("--output would overwrite %s, which goes into the package", source)
			}
		}
	}
	return os.WriteFile(packed.Path, packed.Data, 0o644)
}
