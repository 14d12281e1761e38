package compiler

import (
	"io"
	"io/fs"
	"path"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// Assembly tells which files made the content, so that they can be edited.
type Assembly struct {
	// Snapshot holds what could be assembled. Only Result.Snapshot is known to be valid.
	Snapshot *content.Snapshot
	// Folders has the folder of each of the snapshot's packages.
	Folders []string
	// Inputs is indexed by the Source of each value.
	Inputs []Input
}

// Input is a data file, with what its envelope says about it.
type Input struct {
	// Path names the file in the file system.
	Path         string
	PackageIndex int
	// EnvelopeOffset is the Offset of the envelope in its package's manifest.
	EnvelopeOffset int32
	Format         formats.Format
	// Options gives formats.Read the values that the compiler had.
	Options formats.Options

	Kind, Artifact, DefinitionID, ValueKey string
	KeyFields                              []string
	EachFile, IsAsset                      bool

	IsPatch, Replaces, MergesByKey, ExpectsHash bool
	// StaleHash is the hash that the target has, if a patch expects another.
	StaleHash string
	// Before holds each definition that a patch or a table of texts changed, as it was until then. It is nil for one that was added.
	Before map[string]*jsondoc.Value

	// LocaleKey is "" unless the operation is "texts". Locales is nil if that column holds the tags themselves.
	LocaleKey string
	Locales   map[string]model.Locale

	glob    string
	exclude []string
}

// Matches reports whether the envelope has a glob that would take in a file, which is named from the package's folder.
func (in *Input) Matches(relative string) bool {
	return in.glob != "" && mayHoldData(relative) && globMatches(in.glob, relative) && !(&envelope{exclude: in.exclude}).excludes(relative)
}

// LocaleOf returns the language of a row of a table of texts, or "".
func (in *Input) LocaleOf(row *jsondoc.Value) model.Locale {
	if in.LocaleKey == "" {
		return ""
	}
	language, _ := KeyText(row.GetFold(in.LocaleKey))
	if tag, ok := (&source{envelope: &envelope{locales: in.Locales}}).localeOf(language); ok {
		return tag
	}
	return ""
}

// KeyOf returns the key that an object has in the file, and whether it has all the KeyFields.
func (in *Input) KeyOf(object *jsondoc.Value) (string, bool) { return keyOf(object, in.KeyFields) }

func (s *source) recordBefore(a *artifact, key string) {
	if s.before == nil {
		s.before = map[string]*jsondoc.Value{}
	}
	s.before[key] = a.get(key)
}

func (b *assembly) describe(snapshot *content.Snapshot) *Assembly {
	described := &Assembly{Snapshot: snapshot, Inputs: make([]Input, len(b.sources))}
	for _, p := range b.packages {
		described.Folders = append(described.Folders, p.dir)
	}
	for i, s := range b.sources {
		in := Input{
			Path: s.document.Path, PackageIndex: s.packageIndex, EnvelopeOffset: s.node.Value.Offset, Format: s.document.Format,
			Options: s.readWith, Kind: s.kind, Artifact: s.artifactPath, DefinitionID: s.definitionID, ValueKey: s.valueKey,
			KeyFields: s.keyFields, EachFile: s.eachFile, IsPatch: s.operation == operationPatch,
			ExpectsHash: s.expectedHash != "", StaleHash: s.staleHash, Before: s.before, LocaleKey: s.localeKey, Locales: s.locales,
		}
		in.IsAsset = s.operation == operationAsset
		in.Replaces, in.MergesByKey = in.IsPatch && s.strategy == strategyReplace, in.IsPatch && s.strategy == strategyMergeByKey
		in.Options.MaxDepth, in.Options.MaxFileBytes = b.files.limits.Depth, b.files.limits.FileBytes
		if s.path != s.sourcePath {
			in.glob, in.exclude = path.Clean(s.sourcePath), s.exclude
		}
		described.Inputs[i] = in
	}
	return described
}

// ListFiles returns the files below the roots that a compilation could read. Their hashes are known if fsys is a NewFileList.
func ListFiles(fsys fs.FS, roots []string) (files []File) {
	t, seen := newTree(fsys, DefaultLimits), map[string]bool{}
	visit := func(dir string, listing *folder) {
		for _, entry := range listing.entries {
			name := path.Join(dir, entry.Name())
			info, err := entry.Info()
			if _, unsafe := safePath(name); err != nil || unsafe != nil || seen[name] || !entry.Type().IsRegular() {
				continue
			}
			file := File{model.SourceFile{Path: name, Bytes: info.Size()}, func() (io.ReadCloser, error) { return fsys.Open(name) }}
			if listed, isListed := info.(*memoryNode); isListed {
				file.SHA256 = listed.file.SHA256
			}
			files, seen[name] = append(files, file), true
		}
	}
	// A list holds only what was chosen for it, which may be in a folder that a search leaves out.
	if list, isList := fsys.(memoryFS); isList {
		for name, node := range list {
			if node.isDir {
				visit(name, t.list(name))
			}
		}
		return files
	}
	for _, root := range slices.Compact(slices.Sorted(slices.Values(roots))) {
		t.walk(path.Clean(root), visit)
	}
	return files
}
