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

// Rebuild is Build, except that it takes a definition or a whole artifact from previous, without hashing it again,
// if it has the same values in memory. Previous may be nil.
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
		earlier := known[artifact.Path]
		var order []int
		if isSorted {
			order = sortDefinitions(artifact.Map, earlier)
		}
		if earlier != nil && earlier.isBuiltFrom(artifact) {
			built[i] = earlier
		} else {
			built[i] = buildArtifact(artifact, isSorted, earlier)
			built[i].order = order
		}
	}
	snapshot := assemble(builtIn, setting, packages, sources, built)
	if previous != nil {
		snapshot.takeSummaries(previous)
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
	// written has an entry for each definition. It is kept only for an artifact that is being edited, which is
	// one that shares definitions with the version before it.
	written []writtenMember
	// order has the position that each definition had before they were sorted. It is nil if they were not.
	order []int
}

// writtenMember is what a definition adds to its artifact's hash and origins.
type writtenMember struct {
	// text is the key and the body in canonical form.
	text    []byte
	sources runLengths
}

// buildArtifact writes each definition once, for its own hash and the artifact's, unless the earlier version has done so.
// Earlier may be nil.
func buildArtifact(artifact Artifact, isSorted bool, earlier *builtArtifact) *builtArtifact {
	members := artifact.Map.Members
	built := &builtArtifact{root: artifact.Map, definitions: make([]*Definition, len(members)), size: len("{}")}
	shared := earlier.positionsOf(artifact)
	if shared != nil {
		built.written = make([]writtenMember, len(members))
	}
	sum, kind, comma := sha256.New(), strings.ToLower(artifact.Kind), []byte{','}
	sum.Write([]byte{'{'})
	built.origins.Values.add(int(artifact.Map.Source), 1)
	var written writtenMember
	for i, member := range members {
		var d *Definition
		if shared != nil {
			written = writtenMember{}
			if at := shared[i]; at >= 0 && earlier.written != nil {
				d, written = earlier.definitions[at], earlier.written[at]
			}
		}
		if d == nil {
			d = &Definition{
				Kind: kind, Key: member.Key, Hash: written.fill(member, isSorted), Artifact: artifact.Path,
				PackageIndex: artifact.Introducers[member.Key], Body: member.Value,
			}
		}
		if shared != nil {
			built.written[i] = written
		}
		if i > 0 {
			sum.Write(comma)
			built.size++
		}
		sum.Write(written.text)
		built.definitions[i], built.size = d, built.size+len(written.text)
		built.origins.Definitions.add(d.PackageIndex, 1)
		for _, run := range written.sources {
			built.origins.Values.add(run[0], run[1])
		}
	}
	sum.Write([]byte{'}'})
	built.Artifact = model.Artifact{
		Kind: artifact.Kind, Path: artifact.Path, Hash: hex.EncodeToString(sum.Sum(nil)), DefinitionCount: len(members),
	}
	built.chunks = sync.OnceValue(func() []chunk { return split(members) })
	return built
}

// fill writes a definition over what w held, after sorting its keys if asked to, and returns the hash of its body.
func (w *writtenMember) fill(member jsondoc.Member, isSorted bool) string {
	w.sources = w.sources[:0]
	eachValue(member.Value, func(v *jsondoc.Value) {
		if isSorted {
			sortMembers(v)
		}
		w.sources.add(int(v.Source), 1)
	})
	w.text = append(jsondoc.CanonicalOrdered.AppendString(w.text[:0], member.Key), ':')
	start := len(w.text)
	w.text = jsondoc.CanonicalOrdered.Append(w.text, member.Value)
	return jsondoc.HashBytes(w.text[start:])
}

// positionsOf returns, for each definition of a later version of the artifact, its position in b, or -1 if it is new or
// different. It returns nil if they share none, or if b is nil.
func (b *builtArtifact) positionsOf(later Artifact) []int {
	if b == nil || b.Kind != later.Kind {
		return nil
	}
	var byBody map[*jsondoc.Value]int
	positions, next, sharesAny := make([]int, len(later.Map.Members)), 0, false
	for i, member := range later.Map.Members {
		// Most edits keep the keys and their order, and need no index.
		if next >= len(b.definitions) || b.definitions[next].Key != member.Key {
			if byBody == nil {
				byBody = make(map[*jsondoc.Value]int, len(b.definitions))
				for at, d := range b.definitions {
					byBody[d.Body] = at
				}
			}
			next = byBody[member.Value]
		}
		positions[i] = -1
		if next < len(b.definitions) && b.root.Members[next] == member && b.definitions[next].PackageIndex == later.Introducers[member.Key] {
			positions[i], sharesAny = next, true
		}
		next++
	}
	if !sharesAny {
		return nil
	}
	return positions
}

func (b *builtArtifact) isBuiltFrom(artifact Artifact) bool {
	return b.Kind == artifact.Kind && b.root.Source == artifact.Map.Source && slices.Equal(b.root.Members, artifact.Map.Members) &&
		!slices.ContainsFunc(b.definitions, func(d *Definition) bool { return d.PackageIndex != artifact.Introducers[d.Key] })
}

// sortDefinitions puts an artifact's definitions in order of key, and returns the position that each had.
// If the earlier version, which may be nil, was given the same keys in the same order, they are not compared again.
func sortDefinitions(root *jsondoc.Value, earlier *builtArtifact) (order []int) {
	given := slices.Clone(root.Members)
	hasKey := func(at int, sorted jsondoc.Member) bool { return given[at].Key == sorted.Key }
	if earlier != nil && len(earlier.order) == len(given) && slices.EqualFunc(earlier.order, earlier.root.Members, hasKey) {
		order = earlier.order
	} else {
		order = make([]int, len(given))
		for i := range order {
			order[i] = i
		}
		slices.SortFunc(order, func(a, b int) int { return jsondoc.CompareOrdinal(given[a].Key, given[b].Key) })
	}
	for i, at := range order {
		if i != at {
			root.Members[i] = given[at]
		}
	}
	return order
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
