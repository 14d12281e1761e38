package content

import "github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"

// Project returns the same revision with each definition's body replaced by what show returns for it, or left out if that is nil.
// Its definitions and artifacts have the hashes of their new text. It shares those that have not changed.
func (s *Snapshot) Project(show func(*Definition) *jsondoc.Value) *Snapshot {
	var artifacts []*builtArtifact
	for _, artifact := range s.artifacts {
		shown := Artifact{Kind: artifact.Kind, Path: artifact.Path, Map: jsondoc.NewObject(), Introducers: map[string]int{}}
		changed := false
		for _, definition := range artifact.definitions {
			body := show(definition)
			changed = changed || body != definition.Body
			if body != nil {
				shown.Map.Members = append(shown.Map.Members, jsondoc.Member{Key: definition.Key, Value: body})
				shown.Introducers[definition.Key] = definition.PackageIndex
			}
		}
		switch {
		case len(shown.Map.Members) == 0 && (changed || s.Kind(artifact.Kind).ServerOnly):
		case changed:
			built := buildArtifact(shown, false, nil)
			// Most of its values are still shared.
			s.CountMemory(built.heapBytes() / 2)
			artifacts = append(artifacts, built)
		default:
			artifacts = append(artifacts, artifact)
		}
	}
	projected := assemble(s.builtIn, s.Manifest.Setting, s.packages, s.sources, artifacts)
	projected.Manifest.Revision, projected.whole = s.Manifest.Revision, s
	return projected
}

// Whole returns the revision with all that a projection leaves out. It is for the server's rules, and never for an answer.
func (s *Snapshot) Whole() *Snapshot {
	if s.whole != nil {
		return s.whole
	}
	return s
}

// Hides reports whether this is a projection that leaves out a kind, or some of its values.
func (s *Snapshot) Hides(kind string) bool {
	return s.whole != nil && s.whole.Kind(kind).HidesAnything()
}
