package typewriter

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
)

var notInNames = regexp.MustCompile(`[^a-z0-9._-]+`)

// fileName makes a name that is valid as an identifier and on every file system.
func fileName(text, fallback string) string {
	const most = 64
	name := strings.Trim(notInNames.ReplaceAllString(strings.ToLower(text), "-"), ".-")
	if name == "" {
		return fallback
	}
	return name[:min(len(name), most)]
}

// File returns where in a package the definition is kept: one file per kind and page.
func (d Definition) File() string {
	page := path.Base(strings.ReplaceAll(d.Page, `\`, "/"))
	return d.Kind + "/" + fileName(strings.TrimSuffix(page, path.Ext(page)), "page") + ".json"
}

// NewPackage returns the files of an empty package, with a setting that selects it.
func NewPackage(name string) map[string][]byte {
	id := fileName(name, "shops")
	return map[string][]byte{
		compiler.ManifestName: fmt.Appendf(nil,
			"{\n  \"schemaVersion\": 1,\n  \"packageId\": %q,\n  \"version\": \"1.0.0\",\n  \"content\": []\n}\n", id),
		"settings/default.json": fmt.Appendf(nil,
			"{\n  \"schemaVersion\": 1,\n  \"settingId\": \"default\",\n  \"packages\": [{\"packageId\": %q}]\n}\n", id),
	}
}

// Files returns the files that hold the definitions, and the package's manifest
// with an envelope for each. The manifest keeps its comments and layout.
func Files(definitions []Definition, manifestText []byte) (map[string][]byte, error) {
	manifest, faults := jsondoc.Read(compiler.ManifestName, manifestText, jsondoc.Options{Relaxed: true})
	if manifest.Root == nil {
		return nil, fmt.Errorf("%s", faults[0])
	}
	if !manifest.Root.Is(jsondoc.Object) || manifest.Root.GetFold("packageId") == nil {
		return nil, fmt.Errorf("%s has no packageId, so it is not a package's manifest", compiler.ManifestName)
	}
	contentKey := "content"
	for _, member := range manifest.Root.Members {
		if strings.EqualFold(member.Key, contentKey) {
			contentKey = member.Key
		}
	}
	envelopes := slices.Clone(manifest.Root.Get(contentKey).Elements())
	maps := map[string]*jsondoc.Value{}
	for _, definition := range definitions {
		file := definition.File()
		if maps[file] == nil {
			maps[file] = jsondoc.NewObject()
		}
		maps[file].Set(definition.Key, definition.Body)
		if !slices.ContainsFunc(envelopes, func(e *jsondoc.Value) bool { return e.GetFold("sourcePath").Str() == file }) {
			envelopes = append(envelopes, envelope(definition.Kind, file))
		}
	}
	manifest.Root.Set(contentKey, jsondoc.NewArray(envelopes...))
	updated, err := jsonedit.Update(manifestText, manifest.Root)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", compiler.ManifestName, err)
	}
	files := map[string][]byte{compiler.ManifestName: updated}
	for file, definitions := range maps {
		files[file] = definitions.Indented()
	}
	return files, nil
}

func envelope(kind, file string) *jsondoc.Value {
	return jsondoc.NewObject(
		jsondoc.Member{Key: "kind", Value: jsondoc.NewString(kind)},
		jsondoc.Member{Key: "artifactPath", Value: jsondoc.NewString(file)},
		jsondoc.Member{Key: "sourcePath", Value: jsondoc.NewString(file)},
	)
}
