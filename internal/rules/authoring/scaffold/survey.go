package scaffold

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

const codeSkipped = "FILE_SKIPPED"

// keyFields are tried in this order as the key of an array's items.
var keyFields = []string{"id", "index", "key", "slug"}

// folderContents is what a folder already holds.
type folderContents struct {
	hasData     bool
	envelopes   []envelope
	diagnostics []model.Diagnostic
}

func (f *folderContents) report(severity model.Severity, code, file, format string, args ...any) {
	f.diagnostics = append(f.diagnostics, model.Diagnostic{Severity: severity, Code: code, File: file, Message: fmt.Sprintf(format, args...)})
}

func survey(folder fs.FS) *folderContents {
	found := &folderContents{}
	if _, err := fs.Lstat(folder, compiler.ManifestName); err == nil {
		found.report(model.SeverityError, "PACKAGE_EXISTS", compiler.ManifestName, "this file is already there, and nothing is overwritten")
		return found
	}
	// The visitor reports each error itself, and returns none.
	_ = fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			found.report(model.SeverityError, "SOURCE_UNREADABLE", name, "%v", err)
		case name == ".":
		case entry.IsDir() && (compiler.IsIgnoredFolder(entry.Name()) || strings.EqualFold(name, "settings")):
			return fs.SkipDir
		case entry.IsDir(), strings.HasPrefix(entry.Name(), "."), !strings.EqualFold(path.Ext(name), ".json"):
		case strings.EqualFold(entry.Name(), compiler.ManifestName):
			found.report(model.SeverityError, "PACKAGE_EXISTS", name,
				"a package is already here, and a new one around it would hide it; choose another folder")
		default:
			found.hasData = true
			found.read(folder, name, entry)
		}
		return nil
	})
	if found.hasData && found.envelopes == nil && !model.HasErrors(found.diagnostics) {
		found.report(model.SeverityError, "NO_DEFINITIONS", "",
			"none of the JSON files here holds definitions; mend one, or start in an empty folder")
	}
	return found
}

func (f *folderContents) read(folder fs.FS, name string, entry fs.DirEntry) {
	if !entry.Type().IsRegular() {
		f.report(model.SeverityWarning, codeSkipped, name, "left out: a package cannot hold a symbolic link or a special file")
		return
	}
	data, err := fs.ReadFile(folder, name)
	if err != nil {
		f.report(model.SeverityError, "SOURCE_UNREADABLE", name, "%v", err)
		return
	}
	file, faults := jsondoc.Read(name, data, jsondoc.Options{Relaxed: true})
	f.diagnostics = append(f.diagnostics, faults...)
	if file.Root == nil {
		return
	}
	stem := strings.TrimSpace(strings.TrimSuffix(entry.Name(), path.Ext(name)))
	e := envelope{kind: strings.ToLower(stem), path: name, artifact: name}
	isDefinition := func(member jsondoc.Member) bool {
		return member.Value.Is(jsondoc.Object) || compiler.IsAnnotation(member)
	}
	switch root := file.Root; {
	case root.Is(jsondoc.Array):
		i := slices.IndexFunc(keyFields, func(field string) bool { return isUnique(root.Items, field) })
		if i < 0 {
			f.report(model.SeverityWarning, codeSkipped, name,
				`left out: none of the fields %s tells all its items apart; list it in package.json with its own "idKey"`,
				strings.Join(keyFields, ", "))
			return
		}
		e.idKey = keyFields[i]
	case !root.Is(jsondoc.Object):
		f.report(model.SeverityWarning, codeSkipped, name, "left out: it is %s, not an object or an array", root.Kind)
		return
	case slices.ContainsFunc(root.Members, func(member jsondoc.Member) bool { return !isDefinition(member) }):
		e.definitionID = identifier(stem, "main")
	}
	f.envelopes = append(f.envelopes, e)
}

func isUnique(items []*jsondoc.Value, field string) bool {
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		key, ok := compiler.KeyText(item.GetFold(field))
		if !ok || seen[key] {
			return false
		}
		seen[key] = true
	}
	return true
}
