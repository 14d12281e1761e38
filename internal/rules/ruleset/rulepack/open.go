package rulepack

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruletext"
	"github.com/lorekeep/lorekeep/model"
)

// Open reads a bare ruleset or a package file, which it tells apart by the key
// "format". The Package is never nil: after a fault it holds what could still
// be read, so that the faults inside those files are found in the same pass.
func Open(name string, data []byte) (*Package, []model.Diagnostic) {
	switch {
	case len(data) > MaxContainerBytes:
		return &Package{}, []model.Diagnostic{tooLarge(name, len(data), MaxContainerBytes)}
	case bytes.HasPrefix(data, []byte("PK\x03\x04")):
		return &Package{}, []model.Diagnostic{{
			Severity: model.SeverityError, Code: CodeInvalid, File: name,
			Message: "this is a zip archive, and a package file is plain JSON; unpack it and run `lorekeep ruleset pack` on the folder",
		}}
	case len(data) > MaxRulesetBytes && bytes.Count(data, []byte(",")) > maxManifestBytes:
		// Base64 has no commas, so this is no package, and need not fill the memory to be refused.
		return &Package{}, []model.Diagnostic{tooLarge(name, len(data), MaxRulesetBytes)}
	}
	file, diagnostics := jsondoc.Read(name, data, jsondoc.Options{})
	switch {
	case file.Root == nil:
		return &Package{}, diagnostics
	case file.Root.Get("format") != nil:
		return openContainer(file)
	case len(data) > MaxRulesetBytes:
		return &Package{}, []model.Diagnostic{tooLarge(name, len(data), MaxRulesetBytes)}
	}
	return &Package{Ruleset: &Document{File{RulesetPath, data}, file}}, nil
}

// FromFiles parses a ruleset's files, which have no manifest.
func FromFiles(files []File) (*Package, []model.Diagnostic) {
	pack := &Package{}
	var diagnostics []model.Diagnostic
	for _, file := range files {
		diagnostics = append(diagnostics, pack.add(file)...)
	}
	return pack, diagnostics
}

// Content returns the files that make up a version: all but the translations.
func (p *Package) Content() []File {
	files := []File{p.Ruleset.File}
	for _, catalog := range p.Catalogs {
		files = append(files, catalog.File)
	}
	return files
}

func (p *Package) add(file File) []model.Diagnostic {
	if Language(file.Path) != "" {
		p.Locales = append(p.Locales, file)
		return nil
	}
	parsed, diagnostics := jsondoc.Read(file.Path, file.Data, jsondoc.Options{})
	switch {
	case parsed.Root == nil:
		p.Undecoded = append(p.Undecoded, file.Path)
	case file.Path == RulesetPath:
		p.Ruleset = &Document{file, parsed}
	default:
		p.Catalogs = append(p.Catalogs, &Document{file, parsed})
	}
	return diagnostics
}

func openContainer(container *jsondoc.File) (*Package, []model.Diagnostic) {
	root, report := shape.Read(container.Root, CodeInvalid)
	root.Only("format", "version", "manifest", "files")
	shape.Word(root.Key("format"), format, format)
	ruletext.Exactly(root.Key("version"), 1)
	manifestNode, filesNode := root.Key("manifest").Required(), root.Key("files").Required()
	manifest := ReadManifest(manifestNode)

	files, undecoded := decodeFiles(filesNode)
	checkListings(manifestNode, filesNode, manifest)
	checkChecksums(manifestNode.Key("files"), manifest, files)
	pack, diagnostics := FromFiles(files)
	pack.Manifest, pack.Undecoded = manifest, append(pack.Undecoded, undecoded...)
	pack.checkGates(manifestNode.Key("capabilityApi"))
	return pack, slices.Concat(locate(report, container), diagnostics, pack.checkAnnotations())
}

func decodeFiles(n shape.Node) (files []File, undecoded []string) {
	members := n.Members()
	if n.Value.Is(jsondoc.Object) && n.Value.Get(RulesetPath) == nil {
		n.Failf("has no %s", RulesetPath)
	}
	if len(members) > maxFiles {
		n.Failf("has %d files; the most allowed is %d", len(members), maxFiles)
		return nil, nil
	}
	total, translations := 0, 0
	for _, member := range members {
		data, ok := decodeFile(member)
		if !ok {
			undecoded = append(undecoded, member.Name())
			continue
		}
		total += len(data)
		if total > maxContentBytes {
			n.FailCodef(CodeTooLarge, "hold more than %d bytes together", maxContentBytes)
			return nil, nil
		}
		if Language(member.Name()) != "" {
			translations++
		}
		files = append(files, File{strings.Clone(member.Name()), data})
	}
	if translations > translation.MaxLanguages {
		n.Failf("has %d translations; the most allowed is %d", translations, translation.MaxLanguages)
	}
	return files, undecoded
}

func decodeFile(n shape.Node) ([]byte, bool) {
	limit := sizeLimit(n.Name())
	if limit == 0 {
		n.Failf("is not a path that a package may have; use %s, catalogs/<id>.json or locales/<language>.json", RulesetPath)
		return nil, false
	}
	if !n.Expect(jsondoc.String) {
		return nil, false
	}
	// The strict decoder still skips line breaks, which the length gives away.
	data, err := base64.StdEncoding.Strict().DecodeString(n.Value.Text)
	switch {
	case err != nil || base64.StdEncoding.EncodedLen(len(data)) != len(n.Value.Text):
		n.Failf("must be standard base64, padded and without line breaks")
	case len(data) > limit:
		n.FailCodef(CodeTooLarge, "has %d bytes; the most allowed is %d", len(data), limit)
	case !utf8.Valid(data) || slices.Contains(data[:min(len(data), 2)], 0):
		n.FailCodef(jsondoc.CodeEncoding, "is not UTF-8; save it as UTF-8 and pack it again")
	default:
		return data, true
	}
	return nil, false
}

// checkListings makes sure that the manifest's two lists name the container's files, once each.
func checkListings(manifestNode, files shape.Node, manifest *Manifest) {
	checked := make([]string, len(manifest.Files))
	for i, file := range manifest.Files {
		checked[i] = file.Path
	}
	checkListing(manifestNode.Key("contributions").Key("assets").Key("paths"), manifest.Assets, files)
	checkListing(manifestNode.Key("files"), checked, files)
}

func checkListing(list shape.Node, paths []string, files shape.Node) {
	if !list.Value.Is(jsondoc.Array) || !files.Value.Is(jsondoc.Object) || max(len(paths), len(files.Value.Members)) > maxFiles {
		return
	}
	for i, item := range list.Items(0, shape.Unbounded) {
		switch path := paths[i]; {
		case path == "":
		case slices.Index(paths, path) < i:
			item.Failf("lists %.80q a second time", path)
		case files.Value.Get(path) == nil:
			item.Failf("lists %.80q, which is not among the package's files", path)
		}
	}
	for _, file := range files.Value.Members {
		if !slices.Contains(paths, file.Key) {
			list.Failf("does not list %.80q, which is among the package's files", file.Key)
		}
	}
}

func checkChecksums(list shape.Node, manifest *Manifest, files []File) {
	for i, item := range list.Items(0, shape.Unbounded) {
		listed := manifest.Files[i]
		at := slices.IndexFunc(files, func(f File) bool { return f.Path == listed.Path })
		if at < 0 || i >= maxFiles {
			continue
		}
		data := files[at].Data
		if listed.Bytes != len(data) {
			item.Key("bytes").FailCodef(CodeChecksum, "is %d, but %s has %d bytes", listed.Bytes, listed.Path, len(data))
		}
		if actual := jsondoc.HashBytes(data); listed.SHA256 != actual {
			item.Key("sha256").FailCodef(CodeChecksum, "does not match %s, whose SHA-256 is %s", listed.Path, actual)
		}
	}
}

var schemaURLs = []string{
	"https://raw.githubusercontent.com/Pasta-Devs/Marinara-Engine/main/docs/extending/ruleset.schema.json",
	"https://raw.githubusercontent.com/Pasta-Devs/Marinara-Engine/staging/docs/extending/ruleset.schema.json",
}

// checkAnnotations holds $comment and $schema to what a package may carry in them.
func (p *Package) checkAnnotations() []model.Diagnostic {
	var diagnostics []model.Diagnostic
	for _, document := range append([]*Document{p.Ruleset}, p.Catalogs...) {
		if document == nil {
			continue
		}
		root, report := shape.Read(document.JSON.Root, CodeInvalid)
		checkAnnotationsBelow(root, true)
		diagnostics = append(diagnostics, document.Diagnostics(report)...)
	}
	return diagnostics
}

func checkAnnotationsBelow(n shape.Node, isRoot bool) {
	if !isAnnotated(n.Value) {
		return
	}
	if n.Value.Is(jsondoc.Array) {
		for _, item := range n.Items(0, shape.Unbounded) {
			checkAnnotationsBelow(item, false)
		}
		return
	}
	for _, member := range n.Members() {
		switch {
		case member.Name() == "$comment":
			member.Text(0, 2000)
		case member.Name() != "$schema":
			checkAnnotationsBelow(member, false)
		case isRoot:
			shape.Word(member, "", schemaURLs...)
		default:
			member.Failf("is allowed only at the root of a packaged file")
		}
	}
}

func isAnnotated(v *jsondoc.Value) bool {
	return slices.ContainsFunc(v.Items, isAnnotated) || slices.ContainsFunc(v.Members, func(m jsondoc.Member) bool {
		return m.Key == "$comment" || m.Key == "$schema" || isAnnotated(m.Value)
	})
}

// Diagnostics turns the problems found in the document into diagnostics with a line and a column.
func (d *Document) Diagnostics(report *shape.Report) []model.Diagnostic {
	return locate(report, d.JSON)
}

func locate(report *shape.Report, file *jsondoc.File) []model.Diagnostic {
	var diagnostics []model.Diagnostic
	for _, problem := range report.Problems {
		diagnostics = append(diagnostics, problem.In(file))
	}
	return diagnostics
}

func tooLarge(name string, size, limit int) model.Diagnostic {
	return model.Diagnostic{
		Severity: model.SeverityError, Code: CodeTooLarge, File: name,
		Message: fmt.Sprintf("the file has %d bytes; the most that the format allows is %d", size, limit),
	}
}
