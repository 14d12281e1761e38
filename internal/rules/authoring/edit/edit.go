// Package edit plans changes to an author's files, keeping their comments and
// layout. It writes nothing: the caller saves the planned files, or stores them.
package edit

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
	"github.com/lorekeep/lorekeep/model"
)

// File is a planned change to one file. Original is nil if the file is new.
type File struct {
	Path           string
	Original, Data []byte
}

// JSON plans to give a JSON file a new value.
func JSON(name string, original []byte, value *jsondoc.Value) (File, error) {
	data, err := jsonedit.Update(original, value)
	if err != nil {
		return File{}, fmt.Errorf("%s: %w", name, err)
	}
	return File{name, original, data}, nil
}

// Packages is what compiler.Gather read, and the options that it was given.
type Packages struct {
	Files   map[string][]byte
	Options compiler.Options
}

// Revise plans to replace a definition, in the file of owner that defines it,
// with what revise returns. Revise gets the body as it is written, before any patch.
func (p Packages) Revise(owner model.PackageRef, d *content.Definition, revise func(*jsondoc.Value) *jsondoc.Value) (File, error) {
	manifestName, manifest, err := p.manifestOf(owner)
	if err != nil {
		return File{}, err
	}
	for _, envelope := range manifest.GetFold("content").Elements() {
		artifactPath := pathAt(envelope, "artifactPath")
		if artifactPath == "." {
			artifactPath = compiler.DefaultArtifactPath(envelope.GetFold("kind").Str(), owner.Key)
		}
		if artifactPath != path.Clean(d.Artifact) {
			continue
		}
		name := p.spelling(path.Join(path.Dir(manifestName), pathAt(envelope, "sourcePath")))
		root := p.parse(name)
		if body := bodyIn(root, envelope, d.Key); body != nil {
			*body = *revise(body)
			return JSON(name, p.Files[name], root)
		}
	}
	return File{}, fmt.Errorf("no file of the package %s defines %s/%s", owner.Key, d.Kind, d.Key)
}

// bodyIn finds a definition in a file, which has the shape that its envelope states.
func bodyIn(root, envelope *jsondoc.Value, key string) *jsondoc.Value {
	if only := envelope.GetFold("definitionId").Str(); only == key {
		return root
	} else if only != "" {
		return nil
	}
	for _, item := range root.Elements() {
		if itemKey, _ := compiler.KeyText(item.GetFold(envelope.GetFold("idKey").Str())); itemKey == key {
			return item
		}
	}
	return root.Get(key)
}

// Add plans a new file of owner that holds one definition, and its envelope in
// package.json. Saving them in the order given leaves the package valid at each step.
func (p Packages) Add(owner model.PackageRef, kind, key, sourcePath string, body *jsondoc.Value) ([]File, error) {
	manifestName, manifest, err := p.manifestOf(owner)
	if err != nil {
		return nil, err
	}
	envelope := jsondoc.NewObject()
	envelope.Set("kind", jsondoc.NewString(kind))
	envelope.Set("sourcePath", jsondoc.NewString(sourcePath))
	envelope.Set("artifactPath", jsondoc.NewString(strings.ToLower(kind)+"/"+key+".json"))
	envelope.Set("definitionId", jsondoc.NewString(key))
	if list := manifest.GetFold("content"); list != nil {
		*list = *jsondoc.NewArray(append(list.Items, envelope)...)
	} else {
		manifest.Set("content", jsondoc.NewArray(envelope))
	}
	listed, err := JSON(manifestName, p.Files[manifestName], manifest)
	if err != nil {
		return nil, err
	}
	return []File{{Path: path.Join(path.Dir(manifestName), sourcePath), Data: body.Indented()}, listed}, nil
}

// Compile compiles the packages as the edits would leave them.
func (p Packages) Compile(edits []File) (compiler.Result, error) {
	files := maps.Clone(p.Files)
	for _, file := range edits {
		files[file.Path] = file.Data
	}
	edited, err := compiler.NewFiles(files)
	if err != nil {
		return compiler.Result{}, err
	}
	return compiler.Compile(edited, p.Options), nil
}

// manifestOf returns the path and the value of a package's package.json.
func (p Packages) manifestOf(ref model.PackageRef) (string, *jsondoc.Value, error) {
	for _, name := range slices.Sorted(maps.Keys(p.Files)) {
		if path.Base(name) != compiler.ManifestName {
			continue
		}
		manifest := p.parse(name)
		key, version := manifest.GetFold("packageId").Str(), manifest.GetFold("version").Str()
		if key == ref.Key && strings.TrimSpace(version) == strings.TrimSpace(ref.Version) {
			return name, manifest, nil
		}
	}
	return "", nil, fmt.Errorf("the package %s %s is not among the files", ref.Key, ref.Version)
}

// parse returns a file's value, or nil if it is missing or broken.
func (p Packages) parse(name string) *jsondoc.Value {
	file, _ := jsondoc.Read(name, p.Files[name], jsondoc.Options{Relaxed: true, MaxDepth: content.MaxDepth})
	return file.Root
}

// spelling returns a path as Files has it, since macOS may compose its accents differently.
func (p Packages) spelling(name string) string {
	for held := range p.Files {
		if norm.NFC.String(held) == norm.NFC.String(name) {
			return held
		}
	}
	return name
}

func pathAt(envelope *jsondoc.Value, key string) string {
	return path.Clean(strings.ReplaceAll(envelope.GetFold(key).Str(), `\`, "/"))
}
