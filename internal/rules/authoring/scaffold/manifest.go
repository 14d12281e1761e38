package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/editorschema"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
	"github.com/lorekeep/lorekeep/model"
)

const kindsPath = "kinds.json"

// source is an envelope of the manifest, with what the plan knows about it.
type source struct {
	// operation is "" for definitions.
	operation, kind string
	// path is a file or a glob.
	path string
	// artifact is what follows the kind in the artifact's path, or "" for the default path.
	artifact            string
	sheet, definitionID string
	idKeys              []string
	// more holds the envelope's other keys.
	more []jsondoc.Member

	// files has the files that a glob matches, and is nil for a single file.
	files []string
	// folder is where the glob starts.
	folder string
	// keys has the keys of the definitions.
	keys []string
	// generated is the content of a file that the plan creates.
	generated []byte
	guesses   []Guess
}

func (s *source) guess(conclusion, evidence string) {
	subject := s.path
	if s.sheet != "" {
		subject += fmt.Sprintf(", sheet %q", s.sheet)
	}
	s.guesses = append(s.guesses, Guess{subject, conclusion, evidence})
}

func (s *source) set(key string, value *jsondoc.Value) {
	s.more = append(s.more, jsondoc.Member{Key: key, Value: value})
}

func (s *source) envelope() *jsondoc.Value {
	envelope := jsondoc.NewObject()
	setText := func(key, text string) {
		if text != "" {
			envelope.Set(key, jsondoc.NewString(text))
		}
	}
	setText("operation", s.operation)
	setText("kind", s.kind)
	setText("sourcePath", s.path)
	setText("sheet", s.sheet)
	if s.artifact != "" {
		setText("artifactPath", s.kind+"/"+s.artifact)
	}
	setText("definitionId", s.definitionID)
	if len(s.idKeys) > 1 {
		envelope.Set("idKey", textList(s.idKeys))
	} else {
		setText("idKey", strings.Join(s.idKeys, ""))
	}
	envelope.Members = append(envelope.Members, s.more...)
	return envelope.Clone()
}

func textList(texts []string) *jsondoc.Value {
	list := jsondoc.NewArray()
	for _, text := range texts {
		list.Items = append(list.Items, jsondoc.NewString(text))
	}
	return list
}

// listIn returns the array under a key of an object, and adds it if it is missing.
func listIn(object *jsondoc.Value, key string) *jsondoc.Value {
	if !object.Get(key).Is(jsondoc.Array) {
		object.Set(key, jsondoc.NewArray())
	}
	return object.Get(key)
}

// addExcluded excludes each file in the globs that match it, or else in the first envelope.
func addExcluded(envelopes []*jsondoc.Value, names []string) {
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		var holders []*jsondoc.Value
		for _, envelope := range envelopes {
			if compiler.PathMatches(sourcePathOf(envelope), name) {
				holders = append(holders, envelope)
			}
		}
		if holders == nil {
			holders = envelopes[:min(1, len(envelopes))]
		}
		for _, envelope := range holders {
			// A workbook stays in the package if only some of its sheets are left out.
			if sourcePathOf(envelope) != name {
				list := listIn(envelope, "exclude")
				list.Items = append(list.Items, jsondoc.NewString(literalGlob(name)))
			}
		}
	}
}

// literalGlob returns a glob that matches a path. A manifest reads "\" as "/", so brackets do the escaping.
var literalGlob = strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]", "{", "?", "}", "?").Replace

// globOf returns a glob for the files in and below a folder that have one of the extensions of some files. For "." it stays at the top.
func globOf(dir string, files []string) string {
	var extensions []string
	for _, name := range files {
		extensions = append(extensions, path.Ext(name)[1:])
	}
	extensions = distinct(extensions)
	pattern := "*." + extensions[0]
	if len(extensions) > 1 {
		pattern = "*.{" + strings.Join(extensions, ",") + "}"
	}
	if dir == "." {
		return pattern
	}
	return literalGlob(dir) + "/**/" + pattern
}

// freePath returns a name for a new file, with a number in it if the folder has the wanted one in any letter case.
func (p *planner) freePath(wanted string) string {
	name := wanted
	for n := 2; slices.ContainsFunc(p.files, func(f compiler.File) bool { return strings.EqualFold(f.Path, name) }); n++ {
		name = fmt.Sprintf("%s-%d.json", strings.TrimSuffix(wanted, path.Ext(wanted)), n)
	}
	return name
}

// plannedFiles returns what is to be written.
func (p *planner) plannedFiles() []File {
	files, envelopes := p.contentFiles()
	if p.existing != nil {
		return append(files, p.edit(compiler.ManifestName, p.existing.manifest, p.existing.with(envelopes, p.excluded, false))...)
	}
	if _, err := fs.Stat(p.folder, settingPath); err != nil {
		files = append(files, File{Path: settingPath, Data: p.setting()})
	}
	return append(files, File{Path: compiler.ManifestName, Data: p.manifest(envelopes)})
}

// edit returns the file that gives a JSON file a new value in its own layout, or none if nothing changes.
func (p *planner) edit(name string, file editedFile, wanted *jsondoc.Value) []File {
	data, err := jsonedit.Update(file.bytes, wanted)
	if err != nil {
		p.report(model.SeverityError, "SOURCE_UNREADABLE", name, "%v", err)
	}
	if slices.Equal(data, file.bytes) {
		return nil
	}
	return []File{{name, data, true}}
}

// contentFiles returns the data files that the plan writes, and all its envelopes.
func (p *planner) contentFiles() (files []File, envelopes []*jsondoc.Value) {
	sources := slices.Clip(p.sources)
	switch {
	case len(p.declarations.Members) == 0:
	case p.existing != nil && p.existing.kinds.root.Is(jsondoc.Object):
		merged := p.existing.kinds.root.Clone()
		merged.Members = append(merged.Members, p.declarations.Members...)
		files = p.edit(kindsPath, p.existing.kinds, merged)
	default:
		document := jsondoc.NewObject(jsondoc.Member{Key: "$schema", Value: jsondoc.NewString(editorschema.URL(p.Server, content.KindOfKinds))})
		document.Members = append(document.Members, p.declarations.Members...)
		sources = append(sources, &source{kind: content.KindOfKinds, path: p.freePath(kindsPath), generated: []byte(layOut(document, "") + "\n")})
	}
	for _, s := range sources {
		envelopes = append(envelopes, s.envelope())
		if s.generated != nil {
			files = append(files, File{Path: s.path, Data: s.generated})
		}
	}
	// A glob must not take in a file that has an envelope of its own.
	for i, glob := range sources {
		for _, s := range sources {
			if glob.files != nil && s.files == nil && compiler.PathMatches(glob.path, s.path) {
				addExcluded(envelopes[i:i+1], []string{s.path})
			}
		}
	}
	return files, envelopes
}

func (p *planner) manifest(envelopes []*jsondoc.Value) []byte {
	addExcluded(envelopes, p.excluded)
	lines := make([]string, len(envelopes))
	for i, envelope := range envelopes {
		lines[i] = "    " + layOut(envelope, "    ")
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
`, quote(editorschema.URL(p.Server, "package")), quote(p.packageKey), strings.Join(lines, ",\n"))
}

func (p *planner) setting() []byte {
	language := ""
	if p.sourceLocale != model.DefaultLocale {
		language = "\n  \"sourceLocale\": " + quote(string(p.sourceLocale)) + ","
	}
	return fmt.Appendf(nil, `{
  "$schema": %s,
  "schemaVersion": 1,
  "settingId": "default",
  "displayName": %s,%s
  "packages": [{ "packageId": %s, "versionRange": "*" }]
}
`, quote(editorschema.URL(p.Server, "setting")), quote(cmp.Or(p.Name, p.packageKey)), language, quote(p.packageKey))
}

func quote(text string) string { return jsondoc.NewString(text).String() }

// layOut writes a value on one line if it is short or has few plain parts, and otherwise with each part on its own line.
func layOut(v *jsondoc.Value, indent string) string {
	const width, fewParts = 110, 4
	var parts []string
	isPlain := true
	add := func(label string, part *jsondoc.Value) {
		parts = append(parts, label+layOut(part, indent+"  "))
		isPlain = isPlain && len(part.Items)+len(part.Members) == 0
	}
	for _, item := range v.Items {
		add("", item)
	}
	for _, member := range v.Members {
		add(quote(member.Key)+": ", member.Value)
	}
	start, space, end := "{", " ", "}"
	if v.Is(jsondoc.Array) {
		start, space, end = "[", "", "]"
	}
	switch line := strings.Join(parts, ", "); {
	case parts == nil:
		return v.String()
	case isPlain && len(parts) <= fewParts, indent != "" && len(line) <= width && !strings.Contains(line, "\n"):
		return start + space + line + space + end
	}
	return start + "\n  " + indent + strings.Join(parts, ",\n  "+indent) + "\n" + indent + end
}
