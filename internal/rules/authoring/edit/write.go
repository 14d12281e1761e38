package edit

import (
	"cmp"
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/model"
)

// rewrite holds the new entries of one file.
type rewrite struct {
	*document
	// entries holds nil for one that is removed. An entry with a language in a table without "texts" is a row's translated cells.
	entries map[entryKey]*jsondoc.Value
	// keys has the keys of entries in order, and blame has the last change of each.
	keys  []entryKey
	blame map[entryKey]int
}

func (p *plan) setEntry(doc *document, key entryKey, value *jsondoc.Value) {
	r := p.rewrites[doc]
	if r == nil {
		r = &rewrite{document: doc, entries: map[entryKey]*jsondoc.Value{}, blame: map[entryKey]int{}}
		p.rewrites[doc], p.order = r, append(p.order, doc)
	}
	if _, isSet := r.entries[key]; !isSet {
		r.keys = append(r.keys, key)
	}
	r.entries[key], r.blame[key] = value, p.change
}

// refuse gives a change an error that shows only now. Apply then starts again without that change.
func (p *plan) refuse(change int, code, format string, args ...any) {
	outcome := &p.edited.Outcomes[change]
	outcome.Err = model.Refusef(code, "%s: "+format, append([]any{outcome.Recorded}, args...)...)
}

// write puts the changed definitions into their files.
func (p *plan) write() {
	for _, d := range p.changed {
		if !d.isGenerated() {
			p.change = d.lastChange
			p.divide(d)
		}
	}
	p.writeCells()
	written := map[string]bool{}
	for _, doc := range p.order {
		if r := p.rewrites[doc]; written[doc.Path] {
			p.refuse(r.blame[r.keys[0]], CodeInvalid, "two envelopes read %s, and only one of them can be edited at a time", doc.Path)
		} else {
			p.writeFile(r)
		}
		written[doc.Path] = true
	}
	p.updateManifests()
}

// divide gives each file that wrote a definition its share of the difference.
func (p *plan) divide(d *definition) {
	old, wanted := d.old, d.body
	for _, l := range d.layers {
		if jsondoc.Equal(old, wanted) {
			break
		}
		key := entryKey{key: d.key}
		if l.input.LocaleKey != "" {
			key.locale = l.input.Options.SourceLocale
		}
		written := l.entry(key)
		entry, below := l.divide(written, old, wanted, d.layers[len(d.layers)-1].Format == formats.XLSX)
		if !jsondoc.Equal(written, entry) {
			if l.Format == formats.XLSX {
				p.refuseWorkbook(l.document, written, entry)
				return
			}
			p.setEntry(l.document, key, entry)
		}
		old, wanted = l.below, below
	}
	if d.body == nil {
		p.removeTextRows(d)
	}
}

// divide returns a file's new entry for a definition that must go from old to wanted, and what the files below it must then give.
func (l layer) divide(written, old, wanted *jsondoc.Value, keepsNewFields bool) (entry, below *jsondoc.Value) {
	in := l.input
	switch {
	case wanted == nil:
		return nil, nil
	case old == nil && l.below != nil:
		// This patch removes the definition, and must no longer do so.
		return nil, wanted
	}
	body := written
	isBare := in.ValueKey != "" && !written.Is(jsondoc.Object)
	if isBare && written != nil {
		body = jsondoc.NewObject(jsondoc.Member{Key: in.ValueKey, Value: written})
	}
	if l.below == nil || in.Replaces && in.DefinitionID != "" {
		entry, below = carry(body, old, wanted), l.below
	} else {
		changes := body
		if in.KeyFields != nil {
			changes = compiler.WithoutFields(body, append([]string{compiler.RemoveKey, in.LocaleKey}, in.KeyFields...)...)
		}
		below, entry = splitter{l.document, keepsNewFields && l.Format != formats.XLSX}.splitObject(merge{l.below, changes, old, ""}, wanted)
		entry = carry(body, changes, entry)
	}
	if bare := entry.Get(in.ValueKey); isBare && len(entry.Members) == 1 && bare != nil && !isObject(bare) && !bare.Is(jsondoc.Null) {
		return bare, below
	}
	return entry, below
}

// refuseWorkbook names the first cell that would have to change.
func (p *plan) refuseWorkbook(doc *document, written, wanted *jsondoc.Value) {
	where := ""
	if written != nil {
		cell := written
		for _, leaf := range differences(Change{Expected: written, Value: wanted}) {
			cell = written.Nearest(leaf.Pointer)
			break
		}
		where = ", " + doc.Position(cell)
	}
	p.refuse(p.change, CodeReadOnly, "it belongs in the workbook %s%s. Lorekeep never writes into a workbook, which may have formulas; "+
		"change it in a spreadsheet program, and upload the file", doc.Path, where)
}

// removeTextRows removes a definition's rows from the tables of texts that can be written.
func (p *plan) removeTextRows(d *definition) {
	for _, doc := range p.textTables(d.kind) {
		for key := range doc.positions {
			if key.key == d.key && key.locale != "" {
				p.setEntry(doc, key, nil)
			}
		}
	}
}

func (p *plan) textTables(kind string) (tables []*document) {
	for _, index := range p.byKind[kind] {
		if in := p.input(index); in.LocaleKey != "" && in.Format != formats.XLSX {
			doc, err := p.document(index)
			if p.edited.err = cmp.Or(p.edited.err, err); err == nil {
				tables = append(tables, doc)
			}
		}
	}
	return tables
}

func (p *plan) writeFile(r *rewrite) {
	rewritten, err := r.render(r.keys)
	if err != nil {
		for _, key := range r.faultyKeys(r.keys) {
			_, cause := r.render([]entryKey{key})
			p.refuse(r.blame[key], CodeInvalid, "it cannot be written into %s: %v", r.Path, cmp.Or(cause, err))
		}
		return
	}
	if other, header := p.retypedSibling(r.input, rewritten.Columns); other != "" {
		p.refuse(r.blame[r.keys[len(r.keys)-1]], CodeInvalid, "the column %q of %s would have to become %s, and so would that of %s, "+
			"which has the same envelope; give the two an envelope each", header, r.Path, rewritten.Columns[header], other)
		return
	}
	p.edited.put(r.Path, rewritten.Data)
	p.declareColumns(r.input, rewritten.Columns)
}

// faultyKeys finds the entries that cannot be written, given some that cannot be written together.
func (r *rewrite) faultyKeys(keys []entryKey) (faulty []entryKey) {
	if len(keys) > 1 {
		for half := range slices.Chunk(keys, (len(keys)+1)/2) {
			if _, err := r.render(half); err != nil {
				faulty = append(faulty, r.faultyKeys(half)...)
			}
		}
	}
	if faulty == nil {
		return keys[len(keys)-1:]
	}
	return faulty
}

// render returns the file with some of its new entries. Its Data is nil if the file is to be deleted.
func (r *rewrite) render(keys []entryKey) (formats.Rewritten, error) {
	root := r.entries[keys[0]]
	var translations []formats.Translation
	if !r.isOneDefinition() {
		root, translations = r.rootWith(keys)
	}
	switch {
	case root == nil:
		return formats.Rewritten{}, nil
	case r.original == nil:
		return formats.Rewritten{Data: formats.Write(r.Format, root)}, nil
	}
	return r.Rewrite(r.original, r.input.Options, root, translations)
}

func (r *rewrite) rootWith(keys []entryKey) (*jsondoc.Value, []formats.Translation) {
	root := r.document.entries().Shallow()
	isArray, isTranslated := root.Is(jsondoc.Array), func(key entryKey) bool { return key.locale != "" && r.input.LocaleKey == "" }
	rows := map[string]*jsondoc.Value{}
	for _, key := range keys {
		value := r.entries[key]
		switch i, isThere := r.positions[key]; {
		case isTranslated(key):
		case isThere && isArray:
			root.Items[i], rows[key.key] = value, value
		case isThere:
			root.Members[i].Value = value
		case isArray && value != nil:
			value = unplaced(value)
			root.Items, rows[key.key] = append(root.Items, value), value
		default:
			appendMember(root, key.key, value)
		}
	}
	root.Items = slices.DeleteFunc(root.Items, func(item *jsondoc.Value) bool { return item == nil })
	root.Members = slices.DeleteFunc(root.Members, func(member jsondoc.Member) bool { return member.Value == nil })
	var translations []formats.Translation
	for _, key := range keys {
		if !isTranslated(key) {
			continue
		}
		if row := slices.Index(root.Items, cmp.Or(rows[key.key], r.entry(entryKey{key: key.key}))); row >= 0 {
			translations = append(translations, formats.Translation{Row: row, Locale: key.locale, Body: r.entries[key]})
		}
	}
	return root, translations
}
