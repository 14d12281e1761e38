package content

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Artifact is one map of definitions, after all patches.
type Artifact struct {
	// Kind is spelled as in the envelope, since that spelling is hashed.
	Kind string
	Path string
	Map  *jsondoc.Value
	// Introducers holds the Definition.PackageIndex of each key of Map.
	Introducers map[string]int
}

// Build hashes artifacts into a revision, and keeps them, so the caller must not change them afterwards. Each value's
// Source is an index into sources. Keys are put in the order that is hashed,
// so that two snapshots of one revision cannot be told apart.
func Build(builtIn BuiltInKinds, setting string, packages []Package, sources []Source, artifacts []Artifact) *Snapshot {
	return Rebuild(nil, builtIn, setting, packages, sources, artifacts)
}

// Rebuild is Build, except that it takes an artifact from previous, without hashing it again,
// if its definitions are the same values in memory. Previous may be nil.
func Rebuild(
	previous *Snapshot, builtIn BuiltInKinds, setting string, packages []Package, sources []Source, artifacts []Artifact,
) *Snapshot {
	slices.SortFunc(artifacts, func(a, b Artifact) int {
		return cmp.Or(jsondoc.CompareOrdinal(a.Kind, b.Kind), jsondoc.CompareOrdinal(a.Path, b.Path))
	})
	known := map[string]*builtArtifact{}
	if previous != nil {
		for _, artifact := range previous.artifacts {
			known[artifact.Path] = artifact
		}
	}
	built := make([]*builtArtifact, len(artifacts))
	for i, artifact := range artifacts {
		isSorted := builtIn.Kind(artifact.Kind).Form == jsondoc.Canonical
		if isSorted {
			sortMembers(artifact.Map)
		}
		if earlier := known[artifact.Path]; earlier != nil && earlier.isBuiltFrom(artifact) {
			built[i] = earlier
			continue
		}
		if isSorted {
			sortKeys(artifact.Map)
		}
		built[i] = buildArtifact(artifact)
	}
	snapshot := assemble(builtIn, setting, packages, sources, built)
	for kind, definitions := range snapshot.byKind {
		if previous != nil && slices.Equal(definitions, previous.byKind[kind]) {
			snapshot.derivedByKind[kind] = previous.derivedByKind[kind]
		}
	}
	return snapshot
}

func assemble(builtIn BuiltInKinds, setting string, packages []Package, sources []Source, artifacts []*builtArtifact) *Snapshot {
	manifest := model.Manifest{SchemaVersion: 1, Setting: setting}
	for _, p := range packages {
		manifest.Chain = append(manifest.Chain, p.Key+"@"+p.Version)
	}
	var definitions []*Definition
	size := 0
	for _, artifact := range artifacts {
		manifest.Artifacts = append(manifest.Artifacts, artifact.Artifact)
		definitions, size = append(definitions, artifact.definitions...), size+artifact.size
	}
	manifest.Revision = jsondoc.Canonical.Hash(manifestValue(manifest))

	snapshot := New(builtIn, manifest, definitions)
	snapshot.packages, snapshot.sources, snapshot.artifacts, snapshot.size = packages, sources, artifacts, size
	return snapshot
}

// Size returns the length in bytes of the artifacts in canonical form.
func (s *Snapshot) Size() int { return s.size }

// builtArtifact is an artifact with its hashes. It never changes, so revisions share it.
type builtArtifact struct {
	model.Artifact
	root *jsondoc.Value
	// definitions is in the order of root's members.
	definitions []*Definition
	// size is the length of the canonical text.
	size    int
	origins origins
	// chunks is computed only for an artifact that is stored.
	chunks func() []chunk
}

// buildArtifact writes each definition once, for its own hash and the artifact's.
func buildArtifact(artifact Artifact) *builtArtifact {
	members := artifact.Map.Members
	built := &builtArtifact{root: artifact.Map, definitions: make([]*Definition, len(members))}
	sum, kind := sha256.New(), strings.ToLower(artifact.Kind)
	text := []byte{'{'}
	for i, member := range members {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(jsondoc.CanonicalOrdered.AppendString(text, member.Key), ':')
		start := len(text)
		text = jsondoc.CanonicalOrdered.Append(text, member.Value)
		built.definitions[i] = &Definition{
			Kind: kind, Key: member.Key, Hash: jsondoc.HashBytes(text[start:]), Artifact: artifact.Path,
			PackageIndex: artifact.Introducers[member.Key], Body: member.Value,
		}
		built.origins.Definitions.add(artifact.Introducers[member.Key])
		sum.Write(text)
		built.size, text = built.size+len(text), text[:0]
	}
	text = append(text, '}')
	sum.Write(text)
	built.size += len(text)
	built.Artifact = model.Artifact{
		Kind: artifact.Kind, Path: artifact.Path, Hash: hex.EncodeToString(sum.Sum(nil)), DefinitionCount: len(members),
	}
	eachValue(artifact.Map, func(v *jsondoc.Value) { built.origins.Values.add(int(v.Source)) })
	built.chunks = sync.OnceValue(func() []chunk { return split(members) })
	return built
}

func (b *builtArtifact) isBuiltFrom(artifact Artifact) bool {
	return b.Kind == artifact.Kind && b.root.Source == artifact.Map.Source && slices.Equal(b.root.Members, artifact.Map.Members) &&
		!slices.ContainsFunc(b.definitions, func(d *Definition) bool { return d.PackageIndex != artifact.Introducers[d.Key] })
}

func sortKeys(v *jsondoc.Value) { eachValue(v, sortMembers) }

// sortMembers writes nothing to a value that is in order already, which another snapshot may share.
func sortMembers(v *jsondoc.Value) {
	byKey := func(a, b jsondoc.Member) int { return jsondoc.CompareOrdinal(a.Key, b.Key) }
	if !slices.IsSortedFunc(v.Members, byKey) {
		slices.SortFunc(v.Members, byKey)
	}
}

// eachValue visits a value, and then all that it holds.
func eachValue(v *jsondoc.Value, visit func(*jsondoc.Value)) {
	visit(v)
	for _, item := range v.Items {
		eachValue(item, visit)
	}
	for _, member := range v.Members {
		eachValue(member.Value, visit)
	}
}

// manifestValue leaves the revision out until there is one.
func manifestValue(manifest model.Manifest) *jsondoc.Value {
	artifacts, chain := jsondoc.NewArray(), jsondoc.NewArray()
	for _, artifact := range manifest.Artifacts {
		entry := jsondoc.NewObject()
		entry.Set("definitionCount", jsondoc.NewInt(int64(artifact.DefinitionCount)))
		entry.Set("hash", jsondoc.NewString(artifact.Hash))
		entry.Set("kind", jsondoc.NewString(artifact.Kind))
		entry.Set("path", jsondoc.NewString(artifact.Path))
		artifacts.Items = append(artifacts.Items, entry)
	}
	for _, link := range manifest.Chain {
		chain.Items = append(chain.Items, jsondoc.NewString(link))
	}
	value := jsondoc.NewObject()
	value.Set("artifacts", artifacts)
	value.Set("configChain", chain)
	value.Set("configName", jsondoc.NewString(manifest.Setting))
	value.Set("schemaVersion", jsondoc.NewInt(int64(manifest.SchemaVersion)))
	if manifest.Revision != "" {
		value.Set("revision", jsondoc.NewString(manifest.Revision))
	}
	return value
}
