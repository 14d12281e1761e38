package compiler

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/shape"
	"github.com/lorekeep/lorekeep/model"
)

// tree reads a file system within limits. It finds files through directory
// listings, so a path means the same where names ignore case as where they do not.
type tree struct {
	// rereads is set by RecompileEdit.
	rereads bool
	fsys    fs.FS
	limits  Limits
	folders map[string]*folder
	// needed holds every file that was asked for. Its hash is empty if it could not be read.
	needed map[string]model.SourceFile
	// listOnly makes every further file count as unreadable, for FindNeeded.
	listOnly bool
	// keepWrongCells is as in Options.
	keepWrongCells bool
	// reusable receives what a later compilation may reuse, and previous is the one that this compilation reuses.
	reusable reusable
	previous Result

	filesRead  int
	bytesRead  int64
	assetBytes int64
	// matches counts how often a file was matched against a glob.
	matches int
	// overLimit is set once a limit on the whole compilation is passed.
	overLimit   bool
	suggestions int
}

type folder struct {
	entries []fs.DirEntry
	// byFold groups the entries by foldName.
	byFold map[string][]fs.DirEntry
	err    error
}

// fault is a coded message that has no position yet.
type fault struct{ code, message string }

func faultf(code, format string, args ...any) *fault {
	return &fault{code, fmt.Sprintf(format, args...)}
}

func (f *fault) at(p position) model.Diagnostic { return p.errorf(f.code, "%s", f.message) }

func newTree(fsys fs.FS, limits Limits) *tree {
	return &tree{
		fsys: fsys, limits: limits, folders: map[string]*folder{},
		needed:   map[string]model.SourceFile{},
		reusable: reusable{decoded: map[decodedKey]decodedFile{}, clean: map[string]bool{}, sizes: map[model.SourceFile]imageSize{}},
	}
}

// foldName gives one spelling to the names that some file system takes as equal.
func foldName(name string) string { return strings.ToLower(norm.NFC.String(name)) }

func (t *tree) list(dir string) *folder {
	if known, ok := t.folders[dir]; ok {
		return known
	}
	listing := &folder{byFold: map[string][]fs.DirEntry{}}
	listing.entries, listing.err = fs.ReadDir(t.fsys, dir)
	for _, entry := range listing.entries {
		name := foldName(entry.Name())
		listing.byFold[name] = append(listing.byFold[name], entry)
	}
	t.folders[dir] = listing
	return listing
}

// find returns the entry of that name, or else one that differs only in case.
// Accents may be composed either way, since macOS rewrites them.
func (f *folder) find(name string) (entry fs.DirEntry, exact bool) {
	for _, entry = range f.byFold[foldName(name)] {
		if norm.NFC.String(entry.Name()) == norm.NFC.String(name) {
			return entry, true
		}
	}
	return entry, false
}

// locate returns the full path of a file that is named relative to dir.
func (t *tree) locate(dir, relative string) (string, *fault) {
	var actual string
	miscased := false
	for name := range strings.SplitSeq(path.Clean(relative), "/") {
		listing := t.list(path.Join(dir, actual))
		entry, exact := listing.find(name)
		switch {
		case errors.Is(listing.err, fs.ErrPermission):
			return "", unreadable(actual, listing.err)
		case entry == nil:
			return "", faultf(codeSourceMissing, "there is no file %.200q in this package%s", relative, t.suggest(name, listing))
		}
		actual, miscased = path.Join(actual, entry.Name()), miscased || !exact
		if entry.Type()&fs.ModeSymlink != 0 {
			return "", faultf("PACKAGE_LINK_REJECTED", "%q is a symbolic link, which could lead out of the package; put a copy there", actual)
		}
		if !entry.IsDir() && !entry.Type().IsRegular() {
			return "", faultf("SOURCE_UNREADABLE", "%q is not an ordinary file", actual)
		}
	}
	if miscased {
		return "", faultf("SOURCE_CASE_MISMATCH", "%q has the wrong letter case, which would fail on some systems; write %q", relative, actual)
	}
	return path.Join(dir, actual), nil
}

// maxSuggestions bounds searches for a similar name, each of which scans all candidates.
const maxSuggestions = 25

func (t *tree) suggest(name string, listing *folder) string {
	t.suggestions++
	if t.suggestions <= maxSuggestions && len(name) <= maxPathBytes {
		names := make([]string, len(listing.entries))
		for i, entry := range listing.entries {
			names[i] = entry.Name()
		}
		if suggestion := shape.Suggest(name, names); suggestion != "" {
			return suggestion
		}
	}
	return "; create it, or correct the path, which starts at the folder of package.json"
}

// causeOf leaves out an error's path, which may be the host's.
func causeOf(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

func unreadable(name string, err error) *fault {
	return faultf("SOURCE_UNREADABLE", "%q cannot be read: %v", name, causeOf(err))
}

// stat counts a file among the sources. The hash that it returns is empty unless the file system knows it.
func (t *tree) stat(name string) (model.SourceFile, *fault) {
	file := model.SourceFile{Path: name}
	t.filesRead++
	if t.filesRead > t.limits.Files {
		t.overLimit = true
		return file, faultf(codeLimit, "%v", model.OverLimit("the number of files", int64(t.limits.Files), model.MaxFiles))
	}
	t.needed[name] = file
	if t.listOnly {
		return file, unreadable(name, errors.ErrUnsupported)
	}
	info, err := fs.Stat(t.fsys, name)
	switch {
	case err != nil:
		return file, unreadable(name, err)
	case info.IsDir():
		return file, faultf("SOURCE_UNREADABLE", "%q is a folder; name each file in it", name)
	}
	file.Bytes = info.Size()
	if listed, isListed := info.(*memoryNode); isListed {
		file.SHA256 = listed.file.SHA256
	}
	t.needed[name] = file
	return file, nil
}

// admit is stat for a file that is to be decoded, and applies the limits on those.
func (t *tree) admit(name string) (model.SourceFile, *fault) {
	file, failure := t.stat(name)
	if failure != nil {
		return file, failure
	}
	if file.Bytes > t.limits.FileBytes {
		what := fmt.Sprintf("the size of %q, %d bytes,", name, file.Bytes)
		return file, faultf(codeLimit, "%v", model.OverLimit(what, t.limits.FileBytes, model.MaxFileBytes))
	}
	t.bytesRead += file.Bytes
	if t.bytesRead > t.limits.BundleBytes {
		t.overLimit = true
		return file, faultf(codeLimit, "%v", model.OverLimit("the size in bytes of all files", t.limits.BundleBytes, model.MaxBundleBytes))
	}
	return file, nil
}

func (t *tree) read(name string) ([]byte, *fault) {
	file, failure := t.admit(name)
	if failure != nil {
		return nil, failure
	}
	return t.readAdmitted(file)
}

func (t *tree) readAdmitted(file model.SourceFile) ([]byte, *fault) {
	opened, err := t.fsys.Open(file.Path)
	if err != nil {
		return nil, unreadable(file.Path, err)
	}
	defer opened.Close()
	data := make([]byte, file.Bytes)
	if _, err := io.ReadFull(opened, data); err != nil {
		return nil, unreadable(file.Path, err)
	}
	if file.SHA256 == "" {
		file.SHA256 = jsondoc.HashBytes(data)
		t.needed[file.Path] = file
	}
	return data, nil
}

// sources lists the files that the compilation used.
func (t *tree) sources(roots []string) model.Sources {
	sources := model.Sources{Roots: roots}
	if len(roots) == 0 {
		sources.Roots = []string{"."}
	}
	for _, name := range slices.Sorted(maps.Keys(t.needed)) {
		if file := t.needed[name]; file.SHA256 != "" {
			sources.Files = append(sources.Files, file)
		}
	}
	return sources
}

// parse reads a manifest or a setting. Root is nil if there are diagnostics.
func (t *tree) parse(name string, data []byte) (*jsondoc.File, []model.Diagnostic) {
	file, found := jsondoc.Read(name, data, jsondoc.Options{Relaxed: true, MaxDepth: t.limits.Depth})
	return file, adviseOnDepth(found)
}

func adviseOnDepth(found []model.Diagnostic) []model.Diagnostic {
	for i := range found {
		if found[i].Code == jsondoc.CodeTooDeep {
			found[i].Message += "; raise the limit with " + model.MaxJSONDepth.String()
		}
	}
	return found
}

// IsIgnoredFolder reports whether a folder belongs to a tool rather than to a
// package, and so is left out of searches for files.
func IsIgnoredFolder(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// walk visits dir and the folders below it. It follows no link.
func (t *tree) walk(dir string, visit func(dir string, listing *folder)) {
	listing := t.list(dir)
	visit(dir, listing)
	for _, entry := range listing.entries {
		if entry.IsDir() && !IsIgnoredFolder(entry.Name()) {
			t.walk(path.Join(dir, entry.Name()), visit)
		}
	}
}

// checkCase refuses names that Windows and macOS would take for one.
func (t *tree) checkCase(root string, log *diagnostics) {
	t.walk(root, func(dir string, listing *folder) {
		if len(listing.byFold) == len(listing.entries) {
			return
		}
		for _, name := range slices.Sorted(maps.Keys(listing.byFold)) {
			if same := listing.byFold[name]; len(same) > 1 {
				log.errorf(position{path: path.Join(dir, same[1].Name())}, "PACKAGE_PATH_CASE_COLLISION",
					"%q and %q differ only in letter case, so some systems keep only one; rename one", same[0].Name(), same[1].Name())
			}
		}
	})
}
