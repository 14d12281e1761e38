package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
)

// manifest returns a package.json that may be changed until saveManifests is called.
func (p *plan) manifest(packageIndex int) *jsondoc.Value {
	if p.manifests[packageIndex] == nil {
		file, _ := jsondoc.Read("", p.edited.read(p.manifestPath(packageIndex)), jsondoc.Options{Relaxed: true, MaxDepth: content.MaxDepth})
		p.manifests[packageIndex] = cmp.Or(file.Root, jsondoc.NewObject())
	}
	return p.manifests[packageIndex]
}

// envelopeOf returns an object that belongs to no manifest if the envelope is gone.
func (p *plan) envelopeOf(in *compiler.Input) *jsondoc.Value {
	for _, envelope := range p.manifest(in.PackageIndex).GetFold("content").Elements() {
		if envelope.Offset == in.EnvelopeOffset {
			return envelope
		}
	}
	return jsondoc.NewObject()
}

// field returns a field of a manifest's object, and adds it as an empty value of a kind if it is missing.
func field(object *jsondoc.Value, key string, kind jsondoc.Kind) *jsondoc.Value {
	if object.GetFold(key) == nil {
		object.Set(key, &jsondoc.Value{})
	}
	value := object.GetFold(key)
	if !value.Is(kind) {
		*value = jsondoc.Value{Kind: kind}
	}
	return value
}

func (p *plan) saveManifests() {
	for packageIndex, manifest := range p.manifests {
		name := p.manifestPath(packageIndex)
		data, err := jsonedit.Update(p.edited.read(name), manifest)
		if p.edited.err = cmp.Or(p.edited.err, err); err == nil {
			p.edited.put(name, data)
		}
	}
	clear(p.manifests)
}

func (p *plan) declareColumns(in *compiler.Input, types map[string]formats.Type) {
	for _, header := range slices.Sorted(maps.Keys(types)) {
		field(p.envelopeOf(in), "columns", jsondoc.Object).Set(header, jsondoc.NewString(string(types[header])))
	}
}

// retypedSibling returns another table of an input's glob whose column would be read differently with some declared types, or "".
func (p *plan) retypedSibling(of *compiler.Input, types map[string]formats.Type) (name, header string) {
	for _, index := range p.byKind[strings.ToLower(of.Kind)] {
		in := p.input(index)
		if len(types) == 0 || in == of || in.PackageIndex != of.PackageIndex || in.EnvelopeOffset != of.EnvelopeOffset || !in.Format.IsTable() {
			continue
		}
		doc, err := p.document(index)
		if p.edited.err = cmp.Or(p.edited.err, err); err != nil {
			continue
		}
		for _, column := range doc.Table.Columns {
			if declared := types[column.Header]; declared != "" && declared != column.Type {
				return in.Path, column.Header
			}
		}
	}
	return "", ""
}

// keepColumnTypes makes each patch that would take over a newly declared column type declare the type that its own column has had.
func (p *plan) keepColumnTypes(definer *compiler.Input) {
	declared := p.envelopeOf(definer).GetFold("columns")
	for _, index := range p.byKind[strings.ToLower(definer.Kind)] {
		in := p.input(index)
		if !in.IsPatch || !in.Format.IsTable() || in.Artifact != definer.Artifact {
			continue
		}
		patch, _ := formats.Read(in.Path, p.edited.read(in.Path), in.Options)
		if patch.Root == nil {
			continue
		}
		for _, column := range patch.Table.Columns {
			if !column.IsDeclared && declared.Get(column.Header) != nil && p.envelopeOf(in).GetFold("columns").Get(column.Header) == nil {
				p.declareColumns(in, map[string]formats.Type{column.Header: column.Type})
			}
		}
	}
}

// updateManifests lists the new files, unlists the deleted ones, and brings the hashes that patches expect up to date.
func (p *plan) updateManifests() {
	for _, doc := range p.order {
		in := doc.input
		_, exists := p.edited.all[in.Path]
		switch {
		case in.EnvelopeOffset == noEnvelope && exists:
			list := field(p.manifest(in.PackageIndex), "content", jsondoc.Array)
			list.Items = append(list.Items, p.newEnvelope(in))
		case !exists && !p.hasFiles(in):
			list, envelope := field(p.manifest(in.PackageIndex), "content", jsondoc.Array), p.envelopeOf(in)
			list.Items = slices.DeleteFunc(list.Items, func(item *jsondoc.Value) bool { return item == envelope })
		case doc.Table != nil && !in.IsPatch && p.manifests[in.PackageIndex] != nil:
			p.keepColumnTypes(in)
		}
	}
	mayBeStale := slices.ContainsFunc(p.order, p.isUnderHash)
	p.saveManifests()
	if mayBeStale {
		p.updateHashes()
	}
}

func (p *plan) newEnvelope(in *compiler.Input) *jsondoc.Value {
	envelope := jsondoc.NewObject()
	envelope.Offset = noEnvelope
	envelope.Set("kind", jsondoc.NewString(in.Kind))
	envelope.Set("sourcePath", jsondoc.NewString(strings.TrimPrefix(in.Path, p.folderOf(in)+"/")))
	envelope.Set("artifactPath", jsondoc.NewString(in.Artifact))
	if in.DefinitionID != "" {
		envelope.Set("definitionId", jsondoc.NewString(in.DefinitionID))
	}
	return envelope
}

// hasFiles reports whether any file is left to the envelope of an input.
func (p *plan) hasFiles(of *compiler.Input) bool {
	isLeft := func(in compiler.Input) bool {
		_, exists := p.edited.all[in.Path]
		return exists && in.PackageIndex == of.PackageIndex && in.EnvelopeOffset == of.EnvelopeOffset
	}
	return slices.ContainsFunc(p.Result.Assembly.Inputs, isLeft) ||
		slices.ContainsFunc(p.newFiles, func(doc *document) bool { return isLeft(*doc.input) })
}

// isUnderHash reports whether a patch expects a hash of something that changes in a file.
func (p *plan) isUnderHash(doc *document) bool {
	return slices.ContainsFunc(p.byKind[strings.ToLower(doc.input.Kind)], func(index int) bool {
		in := p.input(index)
		isTarget := func(key entryKey) bool { return in.DefinitionID == "" || in.DefinitionID == key.key }
		return in.ExpectsHash && in != doc.input && slices.ContainsFunc(p.rewrites[doc].keys, isTarget)
	})
}

// updateHashes leaves alone a hash that was wrong before the changes, since nobody has checked that patch.
func (p *plan) updateHashes() {
	assembly := p.edited.compile(compiler.Recompile).Assembly
	if assembly == nil {
		return
	}
	for _, in := range assembly.Inputs {
		wasStale := func(old compiler.Input) bool { return old.Path == in.Path && old.StaleHash != "" }
		if in.StaleHash != "" && !slices.ContainsFunc(p.Result.Assembly.Inputs, wasStale) {
			field(p.envelopeOf(&in), "expectedHash", jsondoc.String).Text = in.StaleHash
			p.edited.UpdatedHashes = append(p.edited.UpdatedHashes, UpdatedHash{p.manifestPath(in.PackageIndex), in.Path, in.StaleHash})
		}
	}
	p.saveManifests()
}
