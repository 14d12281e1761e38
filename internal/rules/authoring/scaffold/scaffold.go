// Package scaffold plans the files that turn a folder into a package: a small
// game if it is empty, and otherwise a manifest for the JSON data that is there.
package scaffold

import (
	"cmp"
	"embed"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

const settingPath = "settings/default.json"

//go:embed starter
var starter embed.FS

// Options says how to name things.
type Options struct {
	// Name is the folder's, and gives the package its key.
	Name string
	// Server is the address at which editors find the JSON Schemas.
	Server string
}

// File is a file to create.
type File struct {
	Path string
	Data []byte
}

// Plan returns the files to create in folder, none of which exists. It returns
// none if a diagnostic is an error.
func Plan(folder fs.FS, options Options) ([]File, []model.Diagnostic) {
	found := survey(folder)
	if model.HasErrors(found.diagnostics) {
		return nil, found.diagnostics
	}
	var files []File
	envelopes := found.envelopes
	if !found.hasData {
		files, envelopes = starterFiles(options.Server)
	}
	key := identifier(options.Name, "my-game")
	if _, err := fs.Stat(folder, settingPath); err != nil {
		files = append(files, File{settingPath, setting(key, options)})
	}
	// The manifest goes last: until it is written, the folder is no package, and the command can be run again.
	return append(files, File{compiler.ManifestName, manifest(key, envelopes, options.Server)}), found.diagnostics
}

func starterFiles(server string) (files []File, envelopes []envelope) {
	// Embedded files cannot fail to be read.
	entries, _ := starter.ReadDir("starter/content")
	for _, entry := range entries {
		name, kind := path.Join("content", entry.Name()), strings.TrimSuffix(entry.Name(), ".json")
		data, _ := starter.ReadFile(path.Join("starter", name))
		if slices.Contains(editorschema.Files(), path.Base(editorschema.URL("", kind))) {
			data = append(fmt.Appendf(nil, "{\n  \"$schema\": %s,", quote(editorschema.URL(server, kind))), data[1:]...)
		}
		files, envelopes = append(files, File{name, data}), append(envelopes, envelope{kind: kind, path: name, artifact: "base.json"})
	}
	return files, envelopes
}

var notIdentifier = regexp.MustCompile(`[^A-Za-z0-9._-]+`)

func identifier(name, fallback string) string {
	const most = 128
	key := strings.Trim(notIdentifier.ReplaceAllString(name, "-"), "-.")
	return cmp.Or(key[:min(len(key), most)], fallback)
}

func quote(text string) string { return jsondoc.NewString(text).String() }

// envelope is an entry of the manifest's content.
type envelope struct {
	kind, path, idKey, definitionID string
	// artifact is what follows the kind in the artifact's path.
	artifact string
}

func (e envelope) String() string {
	more := ""
	switch {
	case e.idKey != "":
		more = `, "idKey": ` + quote(e.idKey)
	case e.definitionID != "":
		more = `, "definitionId": ` + quote(e.definitionID)
	}
	return fmt.Sprintf(`    { "kind": %s, "sourcePath": %s, "artifactPath": %s%s }`, quote(e.kind),
		quote(e.path), quote(e.kind+"/"+e.artifact), more)
}

func manifest(key string, envelopes []envelope, server string) []byte {
	lines := make([]string, len(envelopes))
	for i, e := range envelopes {
		lines[i] = e.String()
	}
	return fmt.Appendf(nil, `{
  "$schema": %s,
  "schemaVersion": 1,
  "packageId": %s,
  "version": "1.0.0",
  "content": [
%s
  ]
}
`, quote(editorschema.URL(server, "package")), quote(key), strings.Join(lines, ",\n"))
}

func setting(key string, options Options) []byte {
	return fmt.Appendf(nil, `{
  "$schema": %s,
  "schemaVersion": 1,
  "settingId": "default",
  "displayName": %s,
  "packages": [{ "packageId": %s, "versionRange": "*" }]
}
`, quote(editorschema.URL(options.Server, "setting")), quote(options.Name), quote(key))
}
