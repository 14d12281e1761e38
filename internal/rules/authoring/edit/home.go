package edit

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// noEnvelope is the EnvelopeOffset of a new file that package.json must still list.
const noEnvelope = -1

// homeFor returns the file for a new definition: one that holds others of its kind, or a new one in the manner of those.
func (p *plan) homeFor(d *definition, c Change) (*document, error) {
	candidates := slices.DeleteFunc(slices.Clone(p.byKind[d.kind]), func(i int) bool {
		in := p.input(i)
		return in.LocaleKey != "" || in.IsPatch && (!in.Replaces || in.DefinitionID != "") || p.isDropped(i)
	})
	if beside, _ := p.writersOf(p.definition(d.kind, c.Beside)); beside != nil && slices.Contains(candidates, beside[len(beside)-1]) {
		candidates = slices.Insert(candidates, 0, beside[len(beside)-1])
	}
	for _, index := range candidates {
		in := p.input(index)
		switch {
		case in.Format == formats.XLSX:
		case in.EachFile:
			if home := p.fileInGlob(in, d.key); home != nil {
				return home, nil
			}
		case in.DefinitionID != "":
			if model.IsIdentifier(d.key) && !p.isPatchedLater(in) {
				return p.newFile(c, in.PackageIndex, in.Kind, d.key, p.relative(in, d.key))
			}
		default:
			return p.document(index)
		}
	}
	if len(candidates) > 0 && p.input(candidates[0]).Format == formats.XLSX {
		return p.document(candidates[0])
	}
	return p.newFileForKind(d, c)
}

// relative names a new file that is in the folder and the format of an input, from the package's folder.
func (p *plan) relative(in *compiler.Input, name string) string {
	return strings.TrimPrefix(path.Join(path.Dir(in.Path), name+path.Ext(in.Path)), p.folderOf(in)+"/")
}

// isPatchedLater reports whether a later package patches an input's kind. A further artifact could make its target ambiguous.
func (p *plan) isPatchedLater(in *compiler.Input) bool {
	return slices.ContainsFunc(p.byKind[strings.ToLower(in.Kind)], func(i int) bool {
		later := p.input(i)
		return later.IsPatch && later.DefinitionID == "" && later.PackageIndex > in.PackageIndex
	})
}

// fileInGlob returns a new file that an envelope with "each": "file" will take in, or nil.
func (p *plan) fileInGlob(sibling *compiler.Input, key string) *document {
	relative := p.relative(sibling, key)
	in := *sibling
	in.Path = path.Join(p.folderOf(sibling), relative)
	if strings.ContainsAny(key, `/\:*?"<>|`) || !sibling.Matches(relative) || p.isTaken(in.Path) {
		return nil
	}
	return p.addFile(&in, nil)
}

// newFileForKind uses the last package, where nothing can patch the file. Each language gets a file, and any other kind gets one map.
func (p *plan) newFileForKind(d *definition, c Change) (*document, error) {
	last, kind := len(p.Result.Assembly.Folders)-1, d.kind
	if d.kind == translation.Kind && model.IsIdentifier(d.key) {
		return p.newFile(c, last, kind, d.key, kind+"/"+d.key[strings.LastIndexByte(d.key, '.')+1:]+".json")
	}
	for _, doc := range p.newFiles {
		if strings.EqualFold(doc.input.Kind, kind) && !doc.isOneDefinition() {
			return doc, nil
		}
	}
	if inputs := p.byKind[kind]; inputs != nil {
		kind = p.input(inputs[0]).Kind
	} else if !model.IsIdentifier(kind) {
		return nil, invalidf(c, "a new kind is named with letters, digits, dots, dashes and underscores")
	}
	return p.newFile(c, last, kind, "", d.kind+".json")
}

// newFile plans a file with an envelope of its own. It keeps clear of other files, and of the globs that would read it a second time.
func (p *plan) newFile(c Change, packageIndex int, kind, definitionID, relative string) (*document, error) {
	folder, extension := p.Result.Assembly.Folders[packageIndex], path.Ext(relative)
	for _, name := range []string{relative, strings.TrimSuffix(relative, extension) + ".added" + extension, "added/" + relative} {
		matches := func(in compiler.Input) bool { return in.PackageIndex == packageIndex && in.Matches(name) }
		if p.isTaken(path.Join(folder, name)) || slices.ContainsFunc(p.Result.Assembly.Inputs, matches) {
			continue
		}
		in := &compiler.Input{
			Path: path.Join(folder, name), PackageIndex: packageIndex, EnvelopeOffset: noEnvelope, Format: formats.Of(name),
			Kind: kind, Artifact: p.freeArtifact(kind, strings.TrimSuffix(path.Base(name), extension)), DefinitionID: definitionID,
		}
		if definitionID != "" {
			in.Artifact = p.freeArtifact(kind, definitionID)
			return p.addFile(in, nil), nil
		}
		return p.addFile(in, jsondoc.NewObject()), nil
	}
	return nil, invalidf(c, "it needs a new file, but %q is taken, or a glob of the package would read it", relative)
}

func (p *plan) addFile(in *compiler.Input, root *jsondoc.Value) *document {
	doc := &document{Document: &formats.Document{Path: in.Path, Format: in.Format, Root: root}, input: in}
	p.newFiles = append(p.newFiles, doc)
	return doc
}

// isTaken ignores letter case, as some file systems do.
func (p *plan) isTaken(name string) bool {
	for held := range p.edited.all {
		if strings.EqualFold(held, name) {
			return true
		}
	}
	return slices.ContainsFunc(p.newFiles, func(doc *document) bool { return strings.EqualFold(doc.Path, name) })
}

func (p *plan) freeArtifact(kind, name string) string {
	artifact := fmt.Sprintf("%s/%s.json", strings.ToLower(kind), name)
	isInput := func(in compiler.Input) bool { return strings.EqualFold(in.Artifact, artifact) }
	isNew := func(doc *document) bool { return isInput(*doc.input) }
	for n := 2; slices.ContainsFunc(p.Result.Assembly.Inputs, isInput) || slices.ContainsFunc(p.newFiles, isNew); n++ {
		artifact = fmt.Sprintf("%s/%s-%d.json", strings.ToLower(kind), name, n)
	}
	return artifact
}
