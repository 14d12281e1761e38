// Package compiler turns package folders into a validated snapshot, or into
// diagnostics that say where each fault is. The same bytes give the same
// revision whatever the order of files, their layout or the operating system.
package compiler

import (
	"cmp"
	"io/fs"
	"maps"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Options says what to compile.
type Options struct {
	// Roots are folders within the file system, each a package or a folder of
	// packages. None means ".".
	Roots []string
	// Setting may be empty if the roots hold only one.
	Setting string
	Limits  Limits
	// KeepWrongCells keeps a table in the Assembly although a cell does not fit its column's type, so that an editor can show it.
	KeepWrongCells bool
}

// Limits bounds a compilation. A zero field takes its value from DefaultLimits.
type Limits struct {
	// FileBytes bounds one file.
	FileBytes int64
	// Files bounds how many files are read.
	Files int
	// BundleBytes bounds the bytes that are read, and the bundle made of them.
	BundleBytes int64
	// AssetBytes bounds one asset, and TotalAssetBytes all of them. Assets count towards no other size.
	AssetBytes, TotalAssetBytes int64
	// Depth bounds the nesting of JSON, up to content.MaxDepth.
	Depth int
}

// DefaultLimits leaves ample room for the largest known games.
var DefaultLimits = Limits{
	FileBytes: 16 << 20, Files: 50_000, BundleBytes: 256 << 20, Depth: jsondoc.DefaultMaxDepth,
	AssetBytes: 128 << 20, TotalAssetBytes: 8 << 30,
}

// WithDefaults fills in the zero fields.
func (l Limits) WithDefaults() Limits {
	return Limits{
		FileBytes:   cmp.Or(l.FileBytes, DefaultLimits.FileBytes),
		Files:       cmp.Or(l.Files, DefaultLimits.Files),
		BundleBytes: cmp.Or(l.BundleBytes, DefaultLimits.BundleBytes),
		Depth:       min(cmp.Or(l.Depth, DefaultLimits.Depth), content.MaxDepth),

		AssetBytes:      cmp.Or(l.AssetBytes, DefaultLimits.AssetBytes),
		TotalAssetBytes: cmp.Or(l.TotalAssetBytes, DefaultLimits.TotalAssetBytes),
	}
}

// Result is the outcome of a compilation.
type Result struct {
	// Setting is the key of the setting that was compiled, if one was found.
	Setting string
	// Snapshot is nil exactly when a diagnostic is an error.
	Snapshot     *content.Snapshot
	Presentation model.Presentation
	// Sources lists all that another host needs to reach the same revision, and nothing else.
	Sources model.Sources
	// Diagnostics holds the errors, then the warnings, each in order of position.
	Diagnostics []model.Diagnostic
	// Assembly is also there if the content has errors. It is nil if compiling stopped before the envelopes were applied.
	Assembly *Assembly

	reusable reusable
}

// Compile compiles and validates one setting.
func Compile(fsys fs.FS, options Options) Result { return Recompile(Result{}, fsys, options) }

// Recompile gives the same result as Compile, but shares with an earlier result whatever has not changed, which saves time and memory.
// It can do so for the files of a NewFileList. Results that share their values must not be recompiled at the same time.
func Recompile(previous Result, fsys fs.FS, options Options) Result {
	return recompile(previous, fsys, options, false)
}

// RecompileEdit is Recompile, but also shares the unchanged definitions of a JSON file that has changed.
// The offsets of the result's values then do not say where in their files they are, so no edit may be planned from it.
func RecompileEdit(previous Result, fsys fs.FS, options Options) Result {
	return recompile(previous, fsys, options, true)
}

func recompile(previous Result, fsys fs.FS, options Options, rereads bool) Result {
	files := newTree(fsys, options.Limits.WithDefaults())
	files.previous, files.keepWrongCells, files.rereads = previous, options.KeepWrongCells, rereads
	return compile(files, options)
}

// FindNeeded returns the key of the setting, if it can be told, and the paths of the files that Compile would read.
// It reads only the manifests and the settings. While one of those is unreadable, the list may be incomplete.
func FindNeeded(fsys fs.FS, options Options) (setting string, paths []string) {
	files, log := newTree(fsys, options.Limits.WithDefaults()), &diagnostics{}
	found := discover(files, options.Roots, log)
	if chosen := found.chooseSetting(options.Setting, log); chosen != nil {
		setting, files.listOnly = chosen.key, true
		assemble(files, resolve(found, chosen, log), log)
	}
	return setting, slices.Sorted(maps.Keys(files.needed))
}

func compile(files *tree, options Options) Result {
	var result Result
	log := &diagnostics{}
	found := discover(files, options.Roots, log)
	if chosen := found.chooseSetting(options.Setting, log); chosen != nil {
		result.Setting, result.Presentation = chosen.key, chosen.presentation
		result.Assembly = compileSetting(files, found, chosen, log)
	}
	if result.Assembly != nil && !log.failed() {
		result.Snapshot, result.reusable = result.Assembly.Snapshot, files.reusable
	}
	result.Diagnostics, result.Sources = log.sorted(), files.sources(options.Roots)
	return result
}

func compileSetting(files *tree, found *discovery, chosen *setting, log *diagnostics) *Assembly {
	packages := resolve(found, chosen, log)
	found.reportPackages(packages, chosen, log)
	if packages == nil {
		return nil
	}
	bundle := assemble(files, packages, log)
	if files.overLimit {
		return nil
	}
	if len(bundle.artifacts) == 0 && !log.failed() {
		log.errorf(chosen.packagesAt, "SETTING_EMPTY", `the setting's packages define nothing; list a file under "content" in a package.json`)
	}
	snapshot := bundle.snapshot(chosen.key)
	if limit := files.limits.BundleBytes; int64(snapshot.Size()) > limit {
		log.errorf(chosen.packagesAt, codeLimit, "%v", model.OverLimit("the bundle's size in bytes", limit, model.MaxBundleBytes))
		return nil
	}
	bundle.validate(snapshot, chosen)
	return bundle.describe(snapshot)
}
