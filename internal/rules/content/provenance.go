package content

import (
	"github.com/lorekeep/lorekeep/internal/rules/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Package is one of the packages that a revision was compiled from.
type Package struct {
	model.PackageRef
	Dependencies []Dependency `json:"dependencies,omitempty"`
}

// Dependency is a package's need for another, with the range as it was written.
type Dependency struct {
	Key   string `json:"key"`
	Range string `json:"range"`
}

// Operation is what an envelope does.
type Operation string

// The operations.
const (
	OperationDefinition Operation = "DEFINITION"
	OperationPatch      Operation = "PATCH"
)

// Source is one applied envelope. A value's Source field is an index into a
// snapshot's list of them, which is in the order of application.
type Source struct {
	PackageIndex int       `json:"package"`
	Path         string    `json:"path"`
	Operation    Operation `json:"operation"`
}

// Origin says which file last wrote one place in a definition.
type Origin struct {
	// Pointer starts at the definition.
	Pointer string
	Package model.PackageRef
	// SourcePath is relative to the package's folder.
	SourcePath string
	Operation  Operation
}

// Packages lists the packages in the order of application. The slice is shared.
func (s *Snapshot) Packages() []Package { return s.packages }

// Provenance lists the origin of every value of a definition that is not null,
// each object and array before what it holds.
func (s *Snapshot) Provenance(definition *Definition) []Origin {
	var origins []Origin
	definition.Body.Walk(func(pointer string, value *jsondoc.Value) {
		if !value.Is(jsondoc.Null) {
			origins = append(origins, s.OriginOf(pointer, value))
		}
	})
	return origins
}

// OriginOf returns the origin of one of the snapshot's values, which stands at pointer.
func (s *Snapshot) OriginOf(pointer string, value *jsondoc.Value) Origin {
	if int(value.Source) >= len(s.sources) {
		return Origin{Pointer: pointer}
	}
	source := s.sources[value.Source]
	return Origin{pointer, s.packages[source.PackageIndex].PackageRef, source.Path, source.Operation}
}
