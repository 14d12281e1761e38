package rulesets

import (
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulesetview"
	"github.com/lorekeep/lorekeep/model"
)

const rulesetPathHelp = "a bare ruleset, a package file, or a folder with ruleset.json, catalogs/ and locales/."

// Input is a bare ruleset or a package file, read from disk or packed in memory from a folder.
type Input struct {
	rulepack.File
	// sources maps a path in such a package to the file that it was read from.
	sources map[string]string
}

// Read reads a ruleset file or a package file. A folder is packed in memory.
func Read(path string) (Input, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		data, err := cli.ReadFile(path, rulepack.MaxContainerBytes)
		return Input{File: rulepack.File{Path: path, Data: data}}, err
	}
	folder, err := ReadFolder(path, nil)
	if err != nil {
		return Input{}, err
	}
	return folder.Pack(path, rulepack.Header{}), nil
}

// locate points diagnostics at the author's own files, instead of at the package that was made of them.
func (r Input) locate(diagnostics []model.Diagnostic) {
	for i, d := range diagnostics {
		inContainer := d.File == r.Path && (strings.HasPrefix(d.Pointer, "/files/") || strings.HasPrefix(d.Pointer, "/manifest"))
		if r.sources == nil || !inContainer {
			diagnostics[i].File = cmp.Or(r.sources[d.File], d.File)
			continue
		}
		// The container was never written, so its lines mean nothing to the author.
		diagnostics[i] = model.Diagnostic{Severity: d.Severity, Code: d.Code, Message: d.Message, File: r.Path}
		if path := jsondoc.Segments(d.Pointer); path[0] == "files" {
			diagnostics[i].File = cmp.Or(r.sources[path[1]], r.Path)
		}
	}
}

// BorrowFlag gives a command --borrow-from.
func BorrowFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("borrow-from", nil,
		"the `FILE` of a ruleset whose catalogs this one borrows; may be repeated, lenders first")
}

// Open checks the ruleset as an import would, with the lenders' files standing in for the library.
func (r Input) Open(translations []rulepack.File, lenderPaths []string) (*rulesetview.Source, []model.Diagnostic, error) {
	var diagnostics []model.Diagnostic
	lenders := map[string]*rulesetview.Source{}
	for _, path := range lenderPaths {
		input, err := Read(path)
		if err != nil {
			return nil, diagnostics, err
		}
		lender, found, err := input.openAmong(lenders, nil)
		diagnostics = append(diagnostics, found...)
		if err != nil {
			return nil, diagnostics, err
		}
		lenders[lender.Key()] = lender
	}
	source, found, err := r.openAmong(lenders, translations)
	return source, append(diagnostics, found...), err
}

func (r Input) openAmong(
	others map[string]*rulesetview.Source, translations []rulepack.File,
) (*rulesetview.Source, []model.Diagnostic, error) {
	imported, diagnostics := ruleset.Import(r.Path, r.Data, ruleset.ImportOptions{
		Translations: translations,
		Lender: func(key string) *ruleset.Ruleset {
			if other := others[key]; other != nil {
				return other.Ruleset
			}
			return nil
		},
	})
	r.locate(diagnostics)
	if imported == nil {
		atFault := cmp.Or(model.FirstError(diagnostics).File, r.Path)
		return nil, diagnostics, model.Refusef(ruleset.CodeInvalid, "%s cannot be used; see the errors above", atFault)
	}
	var lenders []*rulesetview.Source
	for _, lender := range imported.Ruleset.Lenders {
		lenders = append(lenders, others[lender.Key])
	}
	return rulesetview.New(imported.Ruleset, imported.Translations, lenders...), diagnostics, nil
}

// ReadTranslationFiles reads the files of --translation.
func ReadTranslationFiles(paths []string) ([]rulepack.File, error) {
	files := make([]rulepack.File, len(paths))
	for i, path := range paths {
		data, err := cli.ReadFile(path, translation.MaxFileBytes)
		if err != nil {
			return nil, err
		}
		files[i] = rulepack.File{Path: path, Data: data}
	}
	return files, nil
}

func printRulesetDiagnostics(out io.Writer, diagnostics []model.Diagnostic) {
	// The caller fails with a coded refusal of its own.
	_ = cli.PrintDiagnostics(out, diagnostics)
}
