package scaffold

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// dataFile is a file whose extension is that of a data format.
type dataFile struct {
	path  string
	bytes []byte
	// hashed lets the compilations of a plan share what they have read.
	hashed compiler.File
	// root is nil for a table, which is read once its key is known.
	root *jsondoc.Value
}

// survey lists the folder's files, and reports whether any of them is a data file.
func (p *planner) survey() (hasData bool) {
	_, err := fs.Lstat(p.folder, compiler.ManifestName)
	switch {
	case err == nil && !p.Update:
		p.report(model.SeverityError, "PACKAGE_EXISTS", compiler.ManifestName,
			"this file is already there, and nothing is overwritten; to add new files to it, use --update")
		return false
	case err != nil && p.Update:
		p.report(model.SeverityError, "PACKAGE_NOT_FOUND", compiler.ManifestName, "there is no such file to update; leave out --update")
		return false
	}
	p.files = compiler.ListFiles(p.folder, []string{"."})
	if p.Update && !p.openExisting() {
		return false
	}
	// The visitor reports each error itself, and returns none.
	_ = fs.WalkDir(p.folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			p.report(model.SeverityError, "SOURCE_UNREADABLE", name, "%v", err)
		case name == "." || name == compiler.ManifestName:
		case entry.IsDir() && (compiler.IsIgnoredFolder(entry.Name()) || strings.EqualFold(name, "settings")):
			return fs.SkipDir
		case entry.IsDir(), compiler.IsIgnoredFile(entry.Name()):
		case strings.EqualFold(entry.Name(), compiler.ManifestName):
			p.report(model.SeverityError, "PACKAGE_EXISTS", name,
				"a package is already here, and a new one around it would hide it; choose another folder")
		case formats.Of(name) != "" || isOtherSpreadsheet(name):
			hasData = true
			if !p.existing.covers(name) {
				p.read(name, entry)
			}
		}
		return nil
	})
	return hasData
}

func isOtherSpreadsheet(name string) bool {
	return slices.Contains([]string{".xls", ".xlsb", ".xlsm", ".ods", ".numbers"}, strings.ToLower(path.Ext(name)))
}

func (p *planner) read(name string, entry fs.DirEntry) {
	info, err := entry.Info()
	switch {
	case !p.mayRead():
		return
	case isOtherSpreadsheet(name):
		p.leaveOut(name, "a spreadsheet must be saved as .xlsx or .csv")
		return
	case !entry.Type().IsRegular():
		p.leaveOut(name, "a package cannot hold a symbolic link or a special file")
		return
	case err == nil && info.Size() > p.Limits.FileBytes:
		p.leaveOut(name, "%v", model.OverLimit("its size in bytes", p.Limits.FileBytes, model.MaxFileBytes))
		return
	}
	data, err := fs.ReadFile(p.folder, name)
	if err != nil {
		p.report(model.SeverityError, "SOURCE_UNREADABLE", name, "%v", err)
		return
	}
	file := &dataFile{path: name, bytes: data, hashed: compiler.FileOf(name, data)}
	p.hold(int64(len(data)))
	if formats.Of(name).IsTable() {
		p.data = append(p.data, file)
		return
	}
	document, faults := p.readAs(&source{}, file)
	p.hold(document.ExpandedBytes)
	file.root = document.Root
	switch {
	case file.root != nil:
		p.data = append(p.data, file)
	case isTopJSON(name):
		p.Diagnostics = append(p.Diagnostics, faults...)
	default:
		p.leaveOutFor(name, errorsOf(faults)...)
	}
}

// hold counts data that stays in memory, and fails once when it is more than a bundle may hold.
func (p *planner) hold(bytes int64) {
	limit := p.Limits.BundleBytes
	if p.heldBytes <= limit && p.heldBytes+bytes > limit {
		p.report(model.SeverityError, string(model.LimitExceeded), "", "%v",
			model.OverLimit("the size in bytes of the data", limit, model.MaxBundleBytes))
	}
	p.heldBytes += bytes
}

func (p *planner) mayRead() bool { return p.stopped() == nil && p.heldBytes <= p.Limits.BundleBytes }

// readAs reads a file in the way that a source would.
func (p *planner) readAs(s *source, file *dataFile, keyColumns ...string) (*formats.Document, []model.Diagnostic) {
	return formats.Read(file.path, file.bytes, formats.Options{
		Sheet: s.sheet, KeyColumns: keyColumns, SourceLocale: model.DefaultLocale, MaxDepth: p.Limits.Depth, MaxFileBytes: p.Limits.FileBytes,
	})
}

// isTopJSON reports whether a file is JSON, and directly in the folder.
func isTopJSON(name string) bool { return path.Dir(name) == "." && formats.Of(name) == formats.JSON }

// keepsFirstRules reports whether the folder must get the package that the first release
// wrote for it, so that scripts reach the same revision: it is a flat folder of JSON.
func (p *planner) keepsFirstRules() bool {
	return !p.Infer && !p.Update && !slices.ContainsFunc(p.data, func(f *dataFile) bool { return !isTopJSON(f.path) })
}
