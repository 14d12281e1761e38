package content

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

const (
	originsVersion = 1
	// MaxDepth is the deepest nesting that a definition can be stored with.
	MaxDepth = 1000
	// MaxBundleDepth adds the levels of a bundle above its definitions.
	MaxBundleDepth = MaxDepth + 3
)

// originsRecord is what a snapshot knows beyond its bundle. Its lists follow
// the artifacts in the manifest's order, and their contents in stored order.
type originsRecord struct {
	Version  int       `json:"version"`
	Packages []Package `json:"packages"`
	Sources  []Source  `json:"sources"`
	// Values holds the source of every value, parents first.
	Values runLengths `json:"values"`
	// Definitions holds the package that brought in each definition.
	Definitions runLengths `json:"definitions"`
}

// runLengths is a list of numbers, as pairs of a number and how often it repeats.
type runLengths [][2]int

func (r *runLengths) add(n int) {
	if last := len(*r) - 1; last >= 0 && (*r)[last][0] == n {
		(*r)[last][1]++
		return
	}
	*r = append(*r, [2]int{n, 1})
}

// next takes the first number, and reports whether there was one below bound.
func (r *runLengths) next(bound int) (int, bool) {
	if len(*r) == 0 {
		return 0, false
	}
	n := (*r)[0][0]
	(*r)[0][1]--
	if (*r)[0][1] <= 0 {
		*r = (*r)[1:]
	}
	return n, n >= 0 && n < bound
}

// Document returns {artifacts, manifest}, with keys in the order that is hashed. It is shared.
func (s *Snapshot) Document() *jsondoc.Value { return document.Of(s) }

var document = Derive(func(s *Snapshot) *jsondoc.Value {
	artifacts := jsondoc.NewObject()
	for i, artifact := range s.Manifest.Artifacts {
		artifacts.Members = append(artifacts.Members, jsondoc.Member{Key: artifact.Path, Value: s.maps[i]})
	}
	slices.SortFunc(artifacts.Members, func(a, b jsondoc.Member) int { return jsondoc.CompareOrdinal(a.Key, b.Key) })
	manifest := manifestValue(s.Manifest)
	sortKeys(manifest)
	return jsondoc.NewObject(jsondoc.Member{Key: "artifacts", Value: artifacts}, jsondoc.Member{Key: "manifest", Value: manifest})
})

// Bundle returns the canonical text of Document.
func (s *Snapshot) Bundle() []byte {
	const perArtifact = 512
	return jsondoc.CanonicalOrdered.Append(make([]byte, 0, s.size+perArtifact*(1+len(s.maps))), s.Document())
}

// Encode returns what Decode needs: the bundle, and a record of where each of
// its values came from.
func Encode(s *Snapshot) (bundle, origins []byte) {
	record := originsRecord{Version: originsVersion, Packages: s.packages, Sources: s.sources}
	for i, artifact := range s.maps {
		eachValue(artifact, func(v *jsondoc.Value) { record.Values.add(int(v.Source)) })
		for _, member := range artifact.Members {
			record.Definitions.add(s.Definition(s.Manifest.Artifacts[i].Kind, member.Key).PackageIndex)
		}
	}
	// Strings and numbers always marshal.
	origins, _ = json.Marshal(record)
	return s.Bundle(), origins
}

var errOriginsMismatch = errors.New("the origins do not belong to the bundle")

// Decode reads what Encode wrote, and checks that it still has its hash.
func Decode(builtIn BuiltInKinds, bundle, origins []byte) (*Snapshot, error) {
	var record originsRecord
	if err := json.Unmarshal(origins, &record); err != nil {
		return nil, fmt.Errorf("read origins: %w", err)
	}
	if record.Version != originsVersion {
		return nil, fmt.Errorf("the origins have version %d; this program reads version %d", record.Version, originsVersion)
	}
	for _, source := range record.Sources {
		if source.PackageIndex < 0 || source.PackageIndex >= len(record.Packages) {
			return nil, errOriginsMismatch
		}
	}
	root, err := jsondoc.Parse(bundle, MaxBundleDepth)
	if err != nil {
		return nil, fmt.Errorf("read bundle: %w", err)
	}
	artifacts, err := record.assignSources(root)
	if err != nil {
		return nil, err
	}
	manifest := root.Get("manifest")
	snapshot := Build(builtIn, manifest.Get("configName").Str(), record.Packages, record.Sources, artifacts)
	if stored := manifest.Get("revision").Str(); stored != snapshot.Manifest.Revision {
		return nil, fmt.Errorf("the bundle is damaged: it is named %.64s but hashes to %s", stored, snapshot.Manifest.Revision)
	}
	return snapshot, nil
}

// assignSources gives each value of a parsed bundle its source, and empties the record as it goes.
func (r *originsRecord) assignSources(bundle *jsondoc.Value) ([]Artifact, error) {
	byPath := map[string]*jsondoc.Value{}
	for _, member := range bundle.Get("artifacts").Fields() {
		byPath[member.Key] = member.Value
	}
	var artifacts []Artifact
	fits := true
	take := func(from *runLengths, bound int) int {
		n, ok := from.next(bound)
		fits = fits && ok
		return n
	}
	for _, entry := range bundle.Get("manifest").Get("artifacts").Elements() {
		artifact := Artifact{Kind: entry.Get("kind").Str(), Path: entry.Get("path").Str(), Introducers: map[string]int{}}
		var err error
		artifact.Map, err = takeMap(byPath, artifact.Path)
		if err != nil {
			return nil, err
		}
		eachValue(artifact.Map, func(v *jsondoc.Value) { v.Source = int32(take(&r.Values, len(r.Sources))) })
		for _, member := range artifact.Map.Members {
			artifact.Introducers[member.Key] = take(&r.Definitions, len(r.Packages))
		}
		artifacts = append(artifacts, artifact)
	}
	if !fits || len(r.Values)+len(r.Definitions) > 0 {
		return nil, errOriginsMismatch
	}
	return artifacts, nil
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

func eachValue(v *jsondoc.Value, visit func(*jsondoc.Value)) {
	visit(v)
	for _, item := range v.Items {
		eachValue(item, visit)
	}
	for _, member := range v.Members {
		eachValue(member.Value, visit)
	}
}
