package compiler

import (
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
)

// unknownKind is the key in assembly.incomplete for a faulty envelope whose kind could not be read.
const unknownKind = ""

// assembly applies the envelopes of the selected packages.
type assembly struct {
	files    *tree
	log      *diagnostics
	packages []*packageInfo
	byKey    map[string]*packageInfo

	// sources is indexed by the Source of each value.
	sources   []*source
	artifacts []*artifact
	// byPath is keyed by the path in lower case.
	byPath map[string]*artifact
	// failedPaths and incomplete record what earlier faults have left out, so
	// that its absence is not reported as further faults.
	failedPaths, incomplete map[string]bool
	// dependencies holds all that the current package depends on. It is filled at the package's first patch.
	dependencies map[string]bool
	// reread counts the bytes of their targets that all patches have read: see limitRereading.
	reread int64
}

// source is an envelope with its file.
type source struct {
	*envelope
	index, packageIndex int
	document            *jsondoc.File
	// itemIndexes maps each key to its item's index, if the file is an array.
	itemIndexes map[string]int
	// cleared becomes content.Source.Cleared.
	cleared []string
	// reread is how many bytes of its target a patch has gone over.
	reread int
}

// positionOf returns where one of the source's values was written, given its
// definition's key and its pointer from that definition.
func (s *source) positionOf(value *jsondoc.Value, key, pointer string) position {
	switch {
	case s.idKey != "":
		pointer = jsondoc.Index("", s.itemIndexes[key]) + pointer
	case s.definitionID == "":
		pointer = jsondoc.Child("", key) + pointer
	}
	return position{file: s.document, offset: value.Offset, pointer: pointer}
}

func (b *assembly) positionOf(value *jsondoc.Value, key, pointer string) position {
	return b.sources[value.Source].positionOf(value, key, pointer)
}

func (b *assembly) packageOf(sourceIndex int) *packageInfo {
	return b.packages[b.sources[sourceIndex].packageIndex]
}

func assemble(files *tree, packages []*packageInfo, log *diagnostics) *assembly {
	b := &assembly{files: files, log: log, packages: packages, byKey: map[string]*packageInfo{},
		byPath: map[string]*artifact{}, failedPaths: map[string]bool{}, incomplete: map[string]bool{}}
	for _, p := range packages {
		b.byKey[p.Key] = p
	}
	for packageIndex, p := range packages {
		files.checkCase(p.dir, log)
		b.dependencies = nil
		for i := range p.envelopes {
			if files.overLimit {
				return b
			}
			if e := &p.envelopes[i]; !e.valid || !b.apply(e, packageIndex) {
				b.incomplete[strings.ToLower(e.kind)], b.failedPaths[e.artifactPath] = true, true
			}
		}
	}
	b.dropRepeatedKeys()
	return b
}

// apply reports whether the whole file went in.
func (b *assembly) apply(e *envelope, packageIndex int) bool {
	var data []byte
	name, failure := b.files.locate(b.packages[packageIndex].dir, e.sourcePath)
	if failure == nil {
		data, failure = b.files.read(name)
	}
	if failure != nil {
		b.log.errorf(e.at("sourcePath"), failure.code, "%s", failure.message)
		return false
	}
	document, faults := b.files.parse(name, data, len(b.sources))
	b.log.add(faults...)
	if document.Root == nil {
		return false
	}
	s := &source{envelope: e, index: len(b.sources), packageIndex: packageIndex, document: document}
	b.sources = append(b.sources, s)
	if e.isPatch {
		return b.patch(s)
	}
	return b.define(s)
}

// dropRepeatedKeys refuses a key that two artifacts of one kind hold, and keeps the first.
func (b *assembly) dropRepeatedKeys() {
	byKind := map[string][]*artifact{}
	for _, a := range b.artifacts {
		byKind[strings.ToLower(a.kind)] = append(byKind[strings.ToLower(a.kind)], a)
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		if len(byKind[kind]) == 1 {
			continue
		}
		holders := map[string]*artifact{}
		for _, a := range byKind[kind] {
			for _, member := range a.compacted().Members {
				first, repeated := holders[member.Key]
				if !repeated {
					holders[member.Key] = a
					continue
				}
				b.log.errorf(b.positionOf(member.Value, member.Key, ""), "DEFINITION_DUPLICATE",
					"%s/%.140s is already in %q, from %s; rename one, or change the first with a patch",
					kind, member.Key, first.path, b.packages[first.introducers[member.Key]])
				a.remove(member.Key)
			}
		}
	}
}

func (b *assembly) snapshot(setting string) *content.Snapshot {
	packages := make([]content.Package, len(b.packages))
	for i, p := range b.packages {
		packages[i].PackageRef = p.PackageRef
		for _, needed := range p.dependencies {
			packages[i].Dependencies = append(packages[i].Dependencies, content.Dependency{Key: needed.key, Range: needed.rangeText})
		}
	}
	sources := make([]content.Source, len(b.sources))
	for i, s := range b.sources {
		sources[i] = content.Source{PackageIndex: s.packageIndex, Path: s.sourcePath, Operation: content.OperationDefinition}
		if s.isPatch {
			sources[i].Operation, sources[i].Cleared = content.OperationPatch, s.cleared
		}
	}
	artifacts := make([]content.Artifact, len(b.artifacts))
	for i, a := range b.artifacts {
		artifacts[i] = content.Artifact{Kind: a.kind, Path: a.path, Map: a.compacted(), Introducers: a.introducers}
	}
	return content.Build(interpreted.BuiltIn(), setting, packages, sources, artifacts)
}

// suggest is shape.Suggest for candidates that may be many. It gives up once
// there are so many errors that nobody would read the advice.
func (b *assembly) suggest(word string, candidates func() []string) string {
	if b.log.errors >= maxSuggestions || len(word) > maxPathBytes {
		return ""
	}
	return shape.Suggest(word, candidates())
}
