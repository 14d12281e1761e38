package rulesets

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/internal/edge/cli"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/rulepack"
	"github.com/lorekeep/lorekeep/model"
)

// Folder is what goes into a package.
type Folder struct {
	files []rulepack.File
	// sources maps a path in the package to the file that it was read from.
	sources map[string]string
	// root is the ruleset, or nil if it is not JSON.
	root *jsondoc.Value
}

// ReadFolder reads a ruleset, the catalog files that it names, the translations beside it and any further translation files.
func ReadFolder(path string, translations []string) (*Folder, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, rulepack.RulesetPath)
	}
	folder, dir := &Folder{sources: map[string]string{}}, filepath.Dir(path)
	if err := folder.add(rulepack.RulesetPath, path); err != nil {
		return nil, err
	}
	// A broken file is reported in place when the package is checked.
	folder.root, _ = jsondoc.ParseFile(folder.files[0].Data)
	for _, catalog := range folder.root.Get("catalogs").Elements() {
		if asset := catalog.Get("asset").Str(); rulepack.IsCatalogPath(asset) {
			if err := folder.add(asset, filepath.Join(dir, asset)); err != nil {
				return nil, err
			}
		}
	}
	for _, name := range LocalesIn(dir) {
		if err := folder.add(name, filepath.Join(dir, name)); err != nil {
			return nil, err
		}
	}
	for _, source := range translations {
		if err := folder.addTranslation(source); err != nil {
			return nil, err
		}
	}
	return folder, nil
}

func (f *Folder) add(path, source string) error {
	data, err := cli.ReadFile(source, translation.MaxFileBytes)
	f.files = slices.DeleteFunc(f.files, func(file rulepack.File) bool { return file.Path == path })
	f.files, f.sources[path] = append(f.files, rulepack.File{Path: path, Data: data}), source
	return err
}

// addTranslation adds a translation file of any name, at the path that its _meta.locale gives.
func (f *Folder) addTranslation(source string) error {
	data, err := cli.ReadFile(source, translation.MaxFileBytes)
	if err != nil {
		return err
	}
	if file, diagnostics := translation.Parse(source, data, translation.Expect{}); file == nil {
		var faults strings.Builder
		printRulesetDiagnostics(&faults, diagnostics)
		return model.Refusef(translation.CodeInvalid, "nothing was written, because a translation has errors:\n%s",
			strings.TrimSpace(faults.String()))
	}
	root, err := jsondoc.ParseFile(data)
	if err != nil {
		return err
	}
	return f.add(rulepack.LocalePath(root.At("/_meta/locale").Str()), source)
}

// complete fills in a header from the ruleset. What the ruleset lacks gets a default,
// so that only the faults of the ruleset are reported, and none of the header.
func (f *Folder) complete(header rulepack.Header) rulepack.Header {
	version, _ := f.root.Get("version").Float()
	header.Key = cmp.Or(header.Key, "ruleset-"+cmp.Or(f.root.Get("id").Str(), "unnamed"))
	header.Name = cmp.Or(f.root.Get("name").Str(), header.Key)
	header.Version = cmp.Or(header.Version, strconv.Itoa(max(1, int(version)))+".0.0")
	header.Description = cmp.Or(header.Description, f.root.At("/coverage/summary").Str())
	// The newest format version, because the oldest one that would do cannot be worked out here.
	header.API = rulepack.Supported
	return header
}

// DropTranslations removes the translation files.
func (f *Folder) DropTranslations() {
	f.files = slices.DeleteFunc(f.files, func(file rulepack.File) bool { return strings.HasPrefix(file.Path, "locales/") })
}

// Pack returns the package file, under a name.
func (f *Folder) Pack(name string, header rulepack.Header) Input {
	return Input{rulepack.File{Path: name, Data: rulepack.Write(f.complete(header), f.files)}, f.sources}
}

// LocalesIn lists the translation files of a ruleset's folder, by their paths in a package.
func LocalesIn(dir string) []string {
	names, _ := fs.Glob(os.DirFS(dir), rulepack.LocalePath("*")) // The pattern is constant, so it cannot be malformed.
	return names
}
