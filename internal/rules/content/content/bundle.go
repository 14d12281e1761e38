package content

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	// MaxDepth is the deepest nesting that a definition can be stored with.
	MaxDepth = 1000
	// MaxBundleDepth adds the levels of a bundle above its definitions.
	MaxBundleDepth = MaxDepth + 3
)

// Document returns {artifacts, manifest}, with keys in the order that is hashed. It is shared.
func (s *Snapshot) Document() *jsondoc.Value { return document.Of(s) }

var document = Derive(func(s *Snapshot) *jsondoc.Value {
	artifacts := jsondoc.NewObject()
	for i, artifact := range s.Manifest.Artifacts {
		artifacts.Members = append(artifacts.Members, jsondoc.Member{Key: artifact.Path, Value: s.artifacts[i].root})
	}
	slices.SortFunc(artifacts.Members, func(a, b jsondoc.Member) int { return jsondoc.CompareOrdinal(a.Key, b.Key) })
	manifest := manifestValue(s.Manifest)
	sortKeys(manifest)
	return jsondoc.NewObject(jsondoc.Member{Key: "artifacts", Value: artifacts}, jsondoc.Member{Key: "manifest", Value: manifest})
})

// ManifestJSON returns the text of the manifest in Document.
func (s *Snapshot) ManifestJSON() []byte {
	manifest := manifestValue(s.Manifest)
	sortKeys(manifest)
	return jsondoc.Compact.Append(nil, manifest)
}

// Bundle returns the canonical text of Document.
func (s *Snapshot) Bundle() []byte {
	const perArtifact = 512
	return jsondoc.CanonicalOrdered.Append(make([]byte, 0, s.size+perArtifact*(1+len(s.artifacts))), s.Document())
}

// bundleOrigins is what was stored beside a whole bundle. Its lists follow the artifacts in the manifest's order.
type bundleOrigins struct {
	header
	origins
}

// DecodeBundle reads a revision that was stored as one bundle, as all were before schema version 11.
// It checks that the revision still has its hash.
func DecodeBundle(builtIn BuiltInKinds, bundle, origins []byte) (*Snapshot, error) {
	var record bundleOrigins
	if err := json.Unmarshal(origins, &record); err != nil {
		return nil, fmt.Errorf("read origins: %w", err)
	}
	if err := record.check(); err != nil {
		return nil, err
	}
	root, err := jsondoc.Parse(bundle, MaxBundleDepth)
	if err != nil {
		return nil, fmt.Errorf("read bundle: %w", err)
	}
	byPath := map[string]*jsondoc.Value{}
	for _, member := range root.Get("artifacts").Fields() {
		byPath[member.Key] = member.Value
	}
	manifest := root.Get("manifest")
	var artifacts []Artifact
	for _, entry := range manifest.Get("artifacts").Elements() {
		artifact := Artifact{Kind: entry.Get("kind").Str(), Path: entry.Get("path").Str()}
		artifact.Map, err = takeMap(byPath, artifact.Path)
		if err != nil {
			return nil, err
		}
		if !record.assign(&artifact, record.header) {
			return nil, errOriginsMismatch
		}
		artifacts = append(artifacts, artifact)
	}
	if !record.isEmpty() {
		return nil, errOriginsMismatch
	}
	snapshot := Build(builtIn, manifest.Get("configName").Str(), record.Packages, record.Sources, artifacts)
	return checkRevision(snapshot, manifest.Get("revision").Str())
}

// takeMap hands out each artifact once, and only if it is a map of objects.
func takeMap(byPath map[string]*jsondoc.Value, path string) (*jsondoc.Value, error) {
	definitions, listed := byPath[path]
	byPath[path] = nil
	isNoDefinition := func(member jsondoc.Member) bool { return !member.Value.Is(jsondoc.Object) }
	switch {
	case !listed:
		return nil, fmt.Errorf("the bundle lacks its artifact %q", path)
	case definitions == nil:
		return nil, fmt.Errorf("the manifest lists the artifact %q twice", path)
	case !definitions.Is(jsondoc.Object) || slices.ContainsFunc(definitions.Members, isNoDefinition):
		return nil, fmt.Errorf("the artifact %q is not a map of definitions", path)
	}
	return definitions, nil
}
