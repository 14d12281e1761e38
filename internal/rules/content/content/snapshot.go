// Package content holds a compiled bundle, indexed for reading. A Snapshot and
// everything reached from it never change, so readers need no lock.
package content

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Definition is one JSON object with a key, after all patches.
type Definition struct {
	// Kind is in lower case.
	Kind     string
	Key      string
	Hash     string
	Artifact string
	// PackageIndex is the index, in the order of application, of the package
	// that brought the definition in.
	PackageIndex int
	Body         *jsondoc.Value
}

// Snapshot is the content of one revision.
type Snapshot struct {
	Manifest model.Manifest

	builtIn BuiltInKinds
	byKind  map[string][]*Definition
	derived sync.Map
	// derivedByKind holds the values of each KindSummary.
	derivedByKind map[string]*sync.Map
	memory        memory

	packages []Package
	sources  []Source
	// artifacts is in the manifest's order.
	artifacts []*builtArtifact
	size      int
	// whole is the snapshot that this one is a projection of, or nil.
	whole *Snapshot
}

// New indexes the definitions of a bundle.
func New(builtIn BuiltInKinds, manifest model.Manifest, definitions []*Definition) *Snapshot {
	snapshot := &Snapshot{Manifest: manifest, builtIn: builtIn, byKind: map[string][]*Definition{}}
	for _, definition := range definitions {
		snapshot.byKind[definition.Kind] = append(snapshot.byKind[definition.Kind], definition)
	}
	snapshot.derivedByKind = map[string]*sync.Map{}
	for kind, ofKind := range snapshot.byKind {
		snapshot.derivedByKind[kind] = &sync.Map{}
		slices.SortFunc(ofKind, func(a, b *Definition) int { return jsondoc.CompareOrdinal(a.Key, b.Key) })
	}
	return snapshot
}

// Kinds lists the kinds that have a definition, sorted.
func (s *Snapshot) Kinds() []string { return slices.Sorted(maps.Keys(s.byKind)) }

// Definitions returns a kind's definitions in ordinal order of key. The slice is shared.
func (s *Snapshot) Definitions(kind string) []*Definition { return s.byKind[strings.ToLower(kind)] }

// InPackageOrder returns a kind's definitions, earlier packages first.
func (s *Snapshot) InPackageOrder(kind string) []*Definition {
	ordered := slices.Clone(s.Definitions(kind))
	slices.SortStableFunc(ordered, func(a, b *Definition) int { return cmp.Compare(a.PackageIndex, b.PackageIndex) })
	return ordered
}

// Definition returns one definition, or nil.
func (s *Snapshot) Definition(kind, key string) *Definition {
	ofKind := s.Definitions(kind)
	i, found := slices.BinarySearchFunc(ofKind, key, func(d *Definition, key string) int {
		return jsondoc.CompareOrdinal(d.Key, key)
	})
	if !found {
		return nil
	}
	return ofKind[i]
}
