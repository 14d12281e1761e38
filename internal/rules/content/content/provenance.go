package content

import (
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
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
	// Cleared lists the values that a patch deleted or replaced whole, as
	// pointers that start with the artifact's path.
	Cleared []string `json:"cleared,omitempty"`
}

// Origin says which file last wrote one value in a definition.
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
	return s.origin(pointer, int(value.Source))
}

var lastClearingSource = Derive(func(s *Snapshot) map[string]int {
	last := map[string]int{}
	for i, source := range s.sources {
		for _, address := range source.Cleared {
			last[address] = i
		}
	}
	return last
})

// RemoverOf returns the patch that explains why a value in a definition is
// absent from the snapshot, if there is one. The definition may be another revision's.
func (s *Snapshot) RemoverOf(definition *Definition, pointer string) (Origin, bool) {
	address := jsondoc.Child(jsondoc.Child("", definition.Artifact), definition.Key) + pointer
	for ; address != ""; address = address[:strings.LastIndexByte(address, '/')] {
		if source, ok := lastClearingSource.Of(s)[address]; ok {
			return s.origin(pointer, source), true
		}
	}
	return Origin{}, false
}

func (s *Snapshot) origin(pointer string, sourceIndex int) Origin {
	if sourceIndex >= len(s.sources) {
		return Origin{Pointer: pointer}
	}
	source := s.sources[sourceIndex]
	return Origin{pointer, s.packages[source.PackageIndex].PackageRef, source.Path, source.Operation}
}
