package content

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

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
	slices.SortFunc(artifacts, func(a, b Artifact) int {
		return cmp.Or(jsondoc.CompareOrdinal(a.Kind, b.Kind), jsondoc.CompareOrdinal(a.Path, b.Path))
	})
	manifest := model.Manifest{SchemaVersion: 1, Setting: setting}
	for _, p := range packages {
		manifest.Chain = append(manifest.Chain, p.Key+"@"+p.Version)
	}
	var hashed hasher
	maps := make([]*jsondoc.Value, len(artifacts))
	for i, artifact := range artifacts {
		maps[i] = artifact.Map
		if builtIn.Kind(artifact.Kind).Form == jsondoc.Canonical {
			sortKeys(artifact.Map)
		}
		manifest.Artifacts = append(manifest.Artifacts, model.Artifact{
			Kind: artifact.Kind, Path: artifact.Path, Hash: hashed.add(artifact), DefinitionCount: len(artifact.Map.Members),
		})
	}
	manifest.Revision = jsondoc.Canonical.Hash(manifestValue(manifest))

	snapshot := New(builtIn, manifest, hashed.definitions)
	snapshot.packages, snapshot.sources, snapshot.maps, snapshot.size = packages, sources, maps, hashed.size
	return snapshot
}

// Size returns the length in bytes of the artifacts in canonical form.
func (s *Snapshot) Size() int { return s.size }

// hasher writes each definition once, for its own hash and its artifact's.
type hasher struct {
	definitions []*Definition
	size        int
	buffer      []byte
}

func (h *hasher) add(artifact Artifact) string {
	sum, kind := sha256.New(), strings.ToLower(artifact.Kind)
	text := h.buffer[:0]
	text = append(text, '{')
	for i, member := range artifact.Map.Members {
		if i > 0 {
			text = append(text, ',')
		}
		text = append(jsondoc.CanonicalOrdered.AppendString(text, member.Key), ':')
		start := len(text)
		text = jsondoc.CanonicalOrdered.Append(text, member.Value)
		h.definitions = append(h.definitions, &Definition{
			Kind: kind, Key: member.Key, Hash: jsondoc.HashBytes(text[start:]), Artifact: artifact.Path,
			PackageIndex: artifact.Introducers[member.Key], Body: member.Value,
		})
		sum.Write(text)
		h.size, text = h.size+len(text), text[:0]
	}
	text = append(text, '}')
	sum.Write(text)
	h.size, h.buffer = h.size+len(text), text
	return hex.EncodeToString(sum.Sum(nil))
}

func sortKeys(v *jsondoc.Value) {
	slices.SortFunc(v.Members, func(a, b jsondoc.Member) int { return jsondoc.CompareOrdinal(a.Key, b.Key) })
	for _, item := range v.Items {
		sortKeys(item)
	}
	for _, member := range v.Members {
		sortKeys(member.Value)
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
