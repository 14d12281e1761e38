package ruleset

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/lorekeep/lorekeep/internal/lib/text"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// Lenders finds the ruleset that a catalog is borrowed from, or gives nil.
type Lenders func(key string) *Ruleset

// ImportOptions is what comes with a ruleset's file.
type ImportOptions struct {
	// Translations may have any name. One replaces the package's own file of its language.
	Translations []rulepack.File
	// Lender may be nil if there are no other rulesets.
	Lender Lenders
}

// Imported is a file that has passed every check.
type Imported struct {
	Ruleset *Ruleset
	// Manifest is nil for a bare ruleset.
	Manifest *rulepack.Manifest
	// Content is the files that make up the version. Load reads them again.
	Content []rulepack.File
	// Hash identifies the content: comments count, layout and translations do not.
	Hash string
	// Translations has one file for each language that translates anything.
	Translations []*translation.File
}

// Import reads a bare ruleset or a package file. It reports all the faults that
// it can find, and its result is nil exactly when one of them is an error.
func Import(name string, data []byte, options ImportOptions) (*Imported, []model.Diagnostic) {
	pack, diagnostics := rulepack.Open(name, data)
	ruleset, faults := readPackage(pack, options.Lender)
	translations, translationFaults := readTranslations(pack.Locales, options.Translations)
	diagnostics = slices.Concat(diagnostics, faults, translationFaults)
	if ruleset == nil || model.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	return &Imported{ruleset, pack.Manifest, pack.Content(), contentHash(pack), translations}, diagnostics
}

// Load reads a stored ruleset from ruleset.json and its catalog files. The result is
// nil if there are errors.
func Load(content []rulepack.File, lender Lenders) (*Ruleset, []model.Diagnostic) {
	content = slices.Clone(content)
	for i := range content {
		content[i].Data = text.MarkStored(content[i].Data)
	}
	pack, diagnostics := rulepack.FromFiles(content)
	ruleset, faults := readPackage(pack, lender)
	diagnostics = append(diagnostics, faults...)
	if model.HasErrors(diagnostics) {
		return nil, diagnostics
	}
	return ruleset, diagnostics
}

// packaged is the externals of a ruleset that came as files.
type packaged struct {
	pack    *rulepack.Package
	lenders Lenders
	reports map[*rulepack.Document]*shape.Report
}

func readPackage(pack *rulepack.Package, lenders Lenders) (*Ruleset, []model.Diagnostic) {
	if pack.Ruleset == nil {
		return nil, nil
	}
	root, report := readDocument(pack.Ruleset.JSON.Root)
	if other := mistakenFor(root.Value); other != "" {
		root.Failf("this is not a ruleset; it looks like %s", other)
		return nil, pack.Ruleset.Diagnostics(report)
	}
	around := &packaged{pack, lenders, map[*rulepack.Document]*shape.Report{}}
	ruleset := read(root, around).Ruleset

	diagnostics := inFileOrder(pack.Ruleset.Diagnostics(report))
	for _, file := range pack.Catalogs {
		if report, used := around.reports[file]; used {
			diagnostics = append(diagnostics, inFileOrder(file.Diagnostics(report))...)
			continue
		}
		diagnostics = append(diagnostics, model.Diagnostic{
			Severity: model.SeverityError, Code: CodeCatalogUnused, File: file.Path,
			Message: "no catalog of the ruleset has this file as its asset; remove the file, or add the catalog",
		})
	}
	return ruleset, diagnostics
}

func inFileOrder(diagnostics []model.Diagnostic) []model.Diagnostic {
	slices.SortStableFunc(diagnostics, func(a, b model.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
	return diagnostics
}

func (p *packaged) catalogFile(catalog string, asset shape.Node) (shape.Node, bool) {
	path := rulepack.CatalogPath(catalog)
	i := slices.IndexFunc(p.pack.Catalogs, func(d *rulepack.Document) bool { return d.Path == path })
	switch {
	case i >= 0:
		file := p.pack.Catalogs[i]
		root, report := readDocument(file.JSON.Root)
		p.reports[file] = report
		return root, true
	case slices.Contains(p.pack.Undecoded, path):
	case p.pack.Manifest == nil:
		asset.FailCodef(CodeCatalogMissing, "a bare ruleset cannot have catalog files; name its folder instead, write the entries inline, "+
			"or make a package file with `lorekeep ruleset pack`")
	default:
		asset.FailCodef(CodeCatalogMissing, "the package has no file %s", path)
	}
	return shape.Node{}, false
}

func (p *packaged) lender(key shape.Node) *Ruleset {
	if p.lenders != nil {
		if lender := p.lenders(key.Value.Str()); lender != nil {
			return lender
		}
	}
	key.FailCodef(CodeLenderMissing, "the ruleset %.80q is not installed; import it first", key.Value.Str())
	return nil
}

func readTranslations(packed, beside []rulepack.File) ([]*translation.File, []model.Diagnostic) {
	var files []*translation.File
	var diagnostics []model.Diagnostic
	fail := func(path, format string, args ...any) {
		diagnostics = append(diagnostics, model.Diagnostic{
			Severity: model.SeverityError, Code: translation.CodeInvalid, File: path, Message: fmt.Sprintf(format, args...),
		})
	}
	for group, sources := range [][]rulepack.File{packed, beside} {
		seen := map[model.Locale]string{}
		for _, source := range sources {
			var expect translation.Expect
			if group == 0 {
				expect.Code = rulepack.Language(source.Path)
			}
			file, faults := translation.Parse(source.Path, source.Data, expect)
			diagnostics = append(diagnostics, faults...)
			if file == nil || file.Empty() {
				continue
			}
			if other, repeated := seen[file.Locale]; repeated {
				fail(source.Path, "%s is also the language of %s; keep one file for each language", file.Locale, other)
			}
			seen[file.Locale] = source.Path
			files = append(slices.DeleteFunc(files, func(f *translation.File) bool { return f.Locale == file.Locale }), file)
		}
	}
	if len(files) > translation.MaxLanguages && len(beside) > 0 {
		fail("", "there are %d translations; the most allowed is %d", len(files), translation.MaxLanguages)
	}
	return files, diagnostics
}

func contentHash(pack *rulepack.Package) string {
	documents := append([]*rulepack.Document{pack.Ruleset}, pack.Catalogs...)
	slices.SortFunc(documents, func(a, b *rulepack.Document) int { return cmp.Compare(a.Path, b.Path) })
	all := jsondoc.NewObject()
	for _, document := range documents {
		all.Set(document.Path, withPlainNumbers(document.JSON.Root))
	}
	return jsondoc.CanonicalOrdered.Hash(all)
}

// withPlainNumbers spells each number one way, because 3.0 and 3 are the same double.
func withPlainNumbers(v *jsondoc.Value) *jsondoc.Value {
	if number, ok := v.Float(); ok {
		if plain := strconv.FormatFloat(number, 'g', -1, 64); plain != v.Text {
			return &jsondoc.Value{Kind: jsondoc.Number, Text: plain}
		}
	}
	return mapChildren(v, func(_ string, _ int, child *jsondoc.Value) *jsondoc.Value { return withPlainNumbers(child) })
}
