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
	// byPath and byKind are keyed in lower case.
	byPath map[string]*artifact
	byKind map[string][]*artifact
	texts  tableTexts
	// listed holds the files that the current package's envelopes name.
	listed map[string]bool
	// failedPaths and incomplete record what earlier faults have left out, so
	// that its absence is not reported as further faults.
	failedPaths, incomplete map[string]bool
	// dependencies holds all that the current package depends on. It is filled at the package's first patch.
	dependencies map[string]bool
	// hashes is filled by hashOf.
	hashes map[string]string
	// reread counts the bytes of their targets that all patches have read: see limitRereading.
	reread int64
	// history is nil until the first patch.
	history *patchHistory
}

func (b *assembly) positionOf(value *jsondoc.Value, key, pointer string) position {
	return b.sources[value.Source].positionOf(value, key, pointer)
}

func (b *assembly) packageOf(sourceIndex int) *packageInfo {
	return b.packages[b.sources[sourceIndex].packageIndex]
}

func assemble(files *tree, packages []*packageInfo, log *diagnostics) *assembly {
	b := &assembly{files: files, log: log, packages: packages, byKey: map[string]*packageInfo{},
		byPath: map[string]*artifact{}, failedPaths: map[string]bool{}, incomplete: map[string]bool{},
		byKind: map[string][]*artifact{}, texts: newTableTexts()}
	for _, p := range packages {
		b.byKey[p.Key] = p
	}
	for packageIndex, p := range packages {
		files.checkCase(p.dir, log)
		b.dependencies, b.listed = nil, map[string]bool{}
		for i := range p.envelopes {
			if files.overLimit {
				return b
			}
			if e := &p.envelopes[i]; !e.valid || !b.apply(e, packageIndex) {
				b.incomplete[strings.ToLower(e.kind)], b.failedPaths[e.artifactPath] = true, true
			}
		}
		b.finishTexts(packageIndex)
		if len(b.incomplete) == 0 {
			b.checkUnlisted(p)
		}
	}
	b.dropRepeatedKeys()
	b.declareTranslatedPaths()
	return b
}

// artifactAt finds an artifact by its path in any letter case, or returns nil.
func (b *assembly) artifactAt(path string) *artifact { return b.byPath[strings.ToLower(path)] }

// artifactsOf returns the artifacts of a kind, in the order in which they were defined.
func (b *assembly) artifactsOf(kind string) []*artifact { return b.byKind[strings.ToLower(kind)] }

// addArtifact adds an empty artifact, with room for about size definitions.
func (b *assembly) addArtifact(kind, path string, definer *source, size int) *artifact {
	a := &artifact{kind: kind, path: path, definer: definer.index, identityKey: interpreted.BuiltIn().Kind(kind).IDKey}
	a.empty(size)
	a.root.Source = int32(definer.index)
	b.artifacts, b.byPath[strings.ToLower(path)] = append(b.artifacts, a), a
	b.byKind[strings.ToLower(kind)] = append(b.artifactsOf(kind), a)
	return a
}

// dropRepeatedKeys refuses a key that two artifacts of one kind hold, and keeps the first.
func (b *assembly) dropRepeatedKeys() {
	for _, kind := range slices.Sorted(maps.Keys(b.byKind)) {
		if len(b.byKind[kind]) == 1 {
			continue
		}
		holders := map[string]*artifact{}
		for _, a := range b.byKind[kind] {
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
		sources[i] = content.Source{PackageIndex: s.packageIndex, Path: s.path, Operation: content.OperationDefinition}
		if s.operation == operationPatch || s.operation == operationTexts {
			sources[i].Operation, sources[i].Cleared = content.OperationPatch, s.cleared
		}
	}
	artifacts := make([]content.Artifact, len(b.artifacts))
	for i, a := range b.artifacts {
		artifacts[i] = content.Artifact{Kind: a.kind, Path: a.path, Map: a.compacted(), Introducers: a.introducers}
	}
	return content.Rebuild(b.files.previous.Snapshot, interpreted.BuiltIn(), setting, packages, sources, artifacts)
}

// suggest is shape.Suggest for candidates that may be many. It gives up once
// there are so many errors that nobody would read the advice.
func (b *assembly) suggest(word string, candidates func() []string) string {
	if b.log.errors >= maxSuggestions || len(word) > maxPathBytes {
		return ""
	}
	return shape.Suggest(word, candidates())
}
