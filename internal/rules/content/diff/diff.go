// Package diff compares two revisions: their packages, artifacts and
// definitions, down to the field and the file responsible.
package diff

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Change says what became of something.
type Change string

// The changes.
const (
	Added   Change = "ADDED"
	Removed Change = "REMOVED"
	Changed Change = "CHANGED"
)

// Diff is what differs between two revisions.
type Diff struct {
	Before, After *content.Snapshot
	// Packages is sorted by key, Artifacts by path, and Definitions by kind and key.
	Packages    []Package
	Artifacts   []Artifact
	Definitions []Definition
	// The counts are of definitions.
	AddedCount, RemovedCount, ChangedCount int
}

// Work is about what comparing the two revisions cost, in units of budget.Work.
func (d *Diff) Work() (work int) {
	if d == nil {
		return 0
	}
	for _, snapshot := range []*content.Snapshot{d.Before, d.After} {
		for _, kind := range snapshot.Kinds() {
			work += 2 * len(snapshot.Definitions(kind))
		}
	}
	return work
}

// Package is a package that was added, was removed or has another version.
type Package struct {
	Key           string
	Change        Change
	Before, After *string
}

// Artifact is an artifact that was added, was removed or has another hash.
type Artifact struct {
	Kind, Path    string
	Change        Change
	Before, After *string
}

// Definition is a definition that was added, was removed or has another hash.
type Definition struct {
	Kind, Key string
	Change    Change
	// Before is nil for one that was added, and After for one that was removed.
	Before, After *content.Definition

	diff *Diff
}

// Between compares two revisions by their hashes, which reads no definition's
// body. A nil before stands for no content at all.
func Between(before, after *content.Snapshot) *Diff {
	if before == nil {
		before = content.New(interpreted.BuiltIn(), model.Manifest{}, nil)
	}
	d := &Diff{Before: before, After: after}
	d.comparePackages()
	d.compareArtifacts()
	kinds := append(before.Kinds(), after.Kinds()...)
	slices.Sort(kinds)
	for _, kind := range slices.Compact(kinds) {
		d.compareDefinitions(kind)
	}
	return d
}

// From returns the hash of Before, or nil if there was no content.
func (d *Diff) From() *string {
	if d.Before.Manifest.Revision == "" {
		return nil
	}
	return &d.Before.Manifest.Revision
}

// To returns the hash of After.
func (d *Diff) To() string { return d.After.Manifest.Revision }

// OfKind returns the changed definitions of one kind. The slice is shared.
func (d *Diff) OfKind(kind string) []Definition {
	kind = strings.ToLower(kind)
	start := sort.Search(len(d.Definitions), func(i int) bool { return d.Definitions[i].Kind >= kind })
	end := sort.Search(len(d.Definitions), func(i int) bool { return d.Definitions[i].Kind > kind })
	return d.Definitions[start:end]
}

func (d *Diff) comparePackages() {
	key := func(p content.Package) string { return p.Key }
	pair(d.Before.Packages(), d.After.Packages(), key, func(key string, before, after *content.Package) {
		changed := Package{Key: key, Change: changeOf(before, after)}
		if before != nil {
			changed.Before = &before.Version
		}
		if after != nil {
			changed.After = &after.Version
		}
		if changed.Change != Changed || before.Version != after.Version {
			d.Packages = append(d.Packages, changed)
		}
	})
}

func (d *Diff) compareArtifacts() {
	path := func(a model.Artifact) string { return a.Path }
	pair(d.Before.Manifest.Artifacts, d.After.Manifest.Artifacts, path, func(path string, before, after *model.Artifact) {
		changed := Artifact{Kind: strings.ToLower(cmp.Or(after, before).Kind), Path: path, Change: changeOf(before, after)}
		if before != nil {
			changed.Before = &before.Hash
		}
		if after != nil {
			changed.After = &after.Hash
		}
		if changed.Change != Changed || before.Hash != after.Hash {
			d.Artifacts = append(d.Artifacts, changed)
		}
	})
}

func (d *Diff) compareDefinitions(kind string) {
	key := func(d *content.Definition) string { return d.Key }
	pair(d.Before.Definitions(kind), d.After.Definitions(kind), key, func(key string, before, after **content.Definition) {
		changed := Definition{Kind: kind, Key: key, Change: changeOf(before, after), diff: d}
		if before != nil {
			changed.Before = *before
		}
		if after != nil {
			changed.After = *after
		}
		switch {
		case before == nil:
			d.AddedCount++
		case after == nil:
			d.RemovedCount++
		case changed.Before.Hash != changed.After.Hash:
			d.ChangedCount++
		default:
			return
		}
		d.Definitions = append(d.Definitions, changed)
	})
}

func changeOf[T any](before, after *T) Change {
	switch {
	case before == nil:
		return Added
	case after == nil:
		return Removed
	}
	return Changed
}

// pair visits each key of either list in ordinal order, with nil for a side that lacks it.
func pair[T any](before, after []T, key func(T) string, visit func(key string, before, after *T)) {
	compare := func(a, b T) int { return jsondoc.CompareOrdinal(key(a), key(b)) }
	sorted := func(list []T) []T {
		if slices.IsSortedFunc(list, compare) {
			return list
		}
		return slices.SortedFunc(slices.Values(list), compare)
	}
	for before, after = sorted(before), sorted(after); len(before)+len(after) > 0; {
		switch {
		case len(after) == 0 || len(before) > 0 && compare(before[0], after[0]) < 0:
			visit(key(before[0]), &before[0], nil)
			before = before[1:]
		case len(before) == 0 || compare(before[0], after[0]) > 0:
			visit(key(after[0]), nil, &after[0])
			after = after[1:]
		default:
			visit(key(after[0]), &before[0], &after[0])
			before, after = before[1:], after[1:]
		}
	}
}
