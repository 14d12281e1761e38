// Package edit plans changes to an author's files, keeping their comments and
// layout. It writes nothing: the caller saves the planned files, or stores them.
//
// Sources.Apply first makes the changes in the compiled definitions. It then divides each
// definition's difference among the files that wrote it, and rewrites those files.
package edit

import (
	"fmt"
	"path"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsonedit"
)

// File is a planned change to one file. Original is nil if the file is new, and Data is nil if it is deleted.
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

// IsInTable reports whether the translation that a change would replace is a cell of a CSV or TSV file.
func (s *Sources) IsInTable(c Change) bool {
	entry := newPlan(s, nil).findTranslation(c)
	return entry.file != nil && entry.file.isGenerated() && s.input(int(entry.value().Source)).Format != formats.XLSX
}

// Revise replaces a definition, in the file that brought it in, with what revise returns. Unlike a Change it passes over
// the patches: revise gets the body as it is written. The file must not be one that the changes so far have written.
func (e *Edited) Revise(d *content.Definition, revise func(*jsondoc.Value) *jsondoc.Value) error {
	return e.writeMore(Change{Kind: d.Kind, Key: d.Key}, func(p *plan, c Change) error {
		target := p.definition(d.Kind, d.Key)
		if err := p.findLayers(target, c); err != nil {
			return err
		}
		definer, key := target.layers[len(target.layers)-1], entryKey{key: d.Key}
		p.setEntry(definer.document, key, revise(definer.entry(key)))
		return nil
	})
}

// Add gives a package a new JSON file that holds one definition, and lists it in package.json.
func (e *Edited) Add(packageIndex int, kind, key, sourcePath string, body *jsondoc.Value) error {
	return e.writeMore(Change{Kind: kind, Key: key}, func(p *plan, _ Change) error {
		in := &compiler.Input{
			PackageIndex: packageIndex, EnvelopeOffset: noEnvelope, Format: formats.JSON,
			Kind: kind, Artifact: p.freeArtifact(kind, key), DefinitionID: key,
		}
		if in.Path = path.Join(p.folderOf(in), sourcePath); p.isTaken(in.Path) {
			return fmt.Errorf("%s is in the way: it is not in use as the file of %s/%s; list it, or move it", in.Path, kind, key)
		}
		p.setEntry(p.addFile(in, nil), entryKey{key: key}, body)
		return nil
	})
}

// writeMore writes the entries that a function sets, as one more change.
func (e *Edited) writeMore(c Change, set func(*plan, Change) error) error {
	e.base.mutex.Lock()
	defer e.base.mutex.Unlock()
	p := newPlan(e.base, e)
	p.change, e.Outcomes = len(e.Outcomes), append(slices.Clip(e.Outcomes), Outcome{Recorded: c})
	if err := set(p, c); err != nil {
		return err
	}
	p.write()
	e.plan = nil
	e.listFiles()
	return e.Err()
}
