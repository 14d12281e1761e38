package edit

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// translationFile is a definition of the kind "translations".
type translationFile struct {
	*definition
	locale model.Locale
}

// translationEntry is a place in a translation file. Its zero value stands for none.
type translationEntry struct {
	file       *translationFile
	pointer    string
	isOverride bool
}

func (e translationEntry) value() *jsondoc.Value {
	if e.file == nil {
		return nil
	}
	return e.file.body.At(e.pointer)
}

// translatedCell is a translation that belongs in a table.
type translatedCell struct {
	table   *document
	key     entryKey
	pointer string
	value   *jsondoc.Value
	change  int
}

// translationFiles returns them in the order in which they are merged, so that a later one wins.
func (p *plan) translationFiles() []*translationFile {
	if p.translations == nil {
		for _, d := range p.snapshot().InPackageOrder(translation.Kind) {
			tag, _ := locale.Parse(d.Body.At("/_meta/locale").Str())
			p.translations = append(p.translations, &translationFile{p.definition(d.Kind, d.Key), tag})
		}
	}
	return p.translations
}

// findTranslation returns the entry that is in force at a change's address, in exactly its language.
func (p *plan) findTranslation(c Change) translationEntry {
	body := p.definition(c.Kind, c.Key).body
	pointer := byPosition(body, c.Pointer)
	sections, source := []string{"/strings"}, body.At(pointer)
	if translation.IsRulesetKind(c.Kind) {
		sections = []string{"/ruleset", "/strings"}
	}
	var shared translationEntry
	for _, file := range slices.Backward(p.translationFiles()) {
		if file.locale != c.Locale {
			continue
		}
		if override := findOverride(file, c, body, pointer); override.file != nil {
			return override
		}
		for _, section := range sections {
			entry := translationEntry{file: file, pointer: jsondoc.Child(section, source.Str())}
			if shared.file == nil && source.Is(jsondoc.String) && !formats.IsBlank(entry.value()) {
				shared = entry
			}
		}
	}
	return shared
}

// findOverride finds the override of a text, or its item in the override of a whole array.
func findOverride(file *translationFile, c Change, body *jsondoc.Value, pointer string) translationEntry {
	for _, kind := range file.body.Get("overrides").Fields() {
		if !strings.EqualFold(kind.Key, c.Kind) {
			continue
		}
		for _, override := range kind.Value.Get(c.Key).Fields() {
			item, isBelow := strings.CutPrefix(pointer+"/", byPosition(body, override.Key)+"/")
			entry := translationEntry{file, overridePointer(kind.Key, c.Key, override.Key) + strings.TrimSuffix("/"+item, "/"), true}
			if isBelow && !formats.IsBlank(entry.value()) {
				return entry
			}
		}
	}
	return translationEntry{}
}

func overridePointer(kind, key, pointer string) string {
	return jsondoc.Child(jsondoc.Child(jsondoc.Child("/overrides", kind), key), pointer)
}

func isText(v *jsondoc.Value) bool { return v.Is(jsondoc.String) }

func isTextList(v *jsondoc.Value) bool {
	return v.Is(jsondoc.Array) && !slices.ContainsFunc(v.Items, func(item *jsondoc.Value) bool { return !isText(item) })
}

func (p *plan) translate(c Change) Outcome {
	tag, err := locale.Parse(string(c.Locale))
	if err != nil || !translation.IsCode(string(tag)) {
		return Outcome{Recorded: c, Err: invalidf(c, `the language must be a code such as "fr", "pt-BR" or "zh-Hans"`)}
	}
	if c.Locale = tag; formats.IsBlank(c.Value) {
		c.Value = nil
	}
	d, entry := p.definition(c.Kind, c.Key), p.findTranslation(c)
	outcome, source := Outcome{Current: entry.value(), Recorded: c}, valueAt(d.body, c.Pointer)
	switch outcome.Err = checkExpected(c, outcome.Current); {
	case outcome.Err != nil:
	case source == nil:
		outcome.Err = missing(c, "there is no such text")
	case !isText(source) && !isTextList(source):
		outcome.Err = invalidf(c, "only a text or a list of texts can be translated, not %s", source.Kind)
	case c.Value != nil && (isText(source) != isText(c.Value) || isTextList(source) != isTextList(c.Value)):
		outcome.Err = invalidf(c, "the translation must be a text for a text, and a list of texts for a list")
	case !jsondoc.Equal(outcome.Current, c.Value):
		outcome.Err = p.setTranslation(d, c, entry)
	}
	if outcome.Err == nil {
		r := &outcome.Recorded
		r.Pointer, r.Expected, r.HasExpected = jsondoc.KeyedPointers{}.ByKey(d.body, c.Pointer), outcome.Current, true
	}
	return outcome
}

func (p *plan) setTranslation(d *definition, c Change, entry translationEntry) error {
	pointer := byPosition(d.body, c.Pointer)
	if entry.file != nil && (entry.isOverride || !c.OnlyHere) {
		if entry.file.isGenerated() {
			return p.setCell(d, c, entry)
		}
		return p.setEntryOf(entry, c)
	}
	if c.Value == nil {
		return nil
	}
	if table := p.tableFor(d, c, pointer); table != nil {
		file := p.generatedFile(table, c.Locale)
		p.cells = append(p.cells, translatedCell{table, entryKey{d.key, c.Locale}, pointer, c.Value, p.change})
		return p.setEntryOf(translationEntry{file: file, pointer: overridePointer(d.kind, d.key, pointer)}, c)
	}
	file := p.ownFile(c.Locale)
	entry = translationEntry{file: file, pointer: jsondoc.Child("/strings", d.body.At(pointer).Str())}
	if c.OnlyHere || !isText(c.Value) {
		kind := d.kind
		for _, written := range file.body.Get("overrides").Fields() {
			if strings.EqualFold(written.Key, kind) {
				kind = written.Key
			}
		}
		entry.pointer = overridePointer(kind, d.key, jsondoc.KeyedPointers{}.ByKey(d.body, pointer))
	}
	return p.setEntryOf(entry, c)
}

func (p *plan) setEntryOf(entry translationEntry, c Change) error {
	file, body := entry.file, entry.file.body
	if body == nil {
		body, _ = withAt(nil, []string{"_meta", "locale"}, jsondoc.NewString(string(file.locale)))
	}
	if !file.isGenerated() {
		if err := p.findLayers(file.definition, Change{Kind: file.kind, Key: file.key}); err != nil {
			return err
		}
	}
	body, err := withKeys(body, jsondoc.Segments(entry.pointer), c.Value)
	if err != nil {
		return invalidf(c, "%v", err)
	}
	p.setBody(file.definition, body)
	return nil
}

// withKeys is withAt for a way whose missing parts are all objects, even where a key is "0" or "-".
func withKeys(v *jsondoc.Value, segments []string, value *jsondoc.Value) (*jsondoc.Value, error) {
	if v == nil {
		v = jsondoc.NewObject()
	}
	if len(segments) > 1 {
		var err error
		if value, err = withKeys(v.Get(segments[0]), segments[1:], value); err != nil {
			return nil, err
		}
	}
	return withAt(v, segments[:1], value)
}

// ownFile returns the last file of a language that an author wrote, or a new one in the last package.
func (p *plan) ownFile(tag model.Locale) *translationFile {
	for _, file := range slices.Backward(p.translationFiles()) {
		if file.locale == tag && !file.isGenerated() && file.body != nil {
			return file
		}
	}
	packages := p.snapshot().Packages()
	file := &translationFile{p.definition(translation.Kind, packages[len(packages)-1].Key+"."+string(tag)), tag}
	p.translations = append(p.translations, file)
	return file
}

// generatedFile returns the definition into which the compiler puts a table's texts in a language.
func (p *plan) generatedFile(table *document, tag model.Locale) *translationFile {
	name := compiler.GeneratedPrefix + p.snapshot().Packages()[table.input.PackageIndex].Key
	d := p.definition(translation.Kind, name+"."+string(tag))
	if at := slices.IndexFunc(p.translationFiles(), func(file *translationFile) bool { return file.definition == d }); at >= 0 {
		return p.translations[at]
	}
	d.artifact = translation.Kind + "/" + name + ".json"
	p.translations = append(p.translations, &translationFile{d, tag})
	return p.translations[len(p.translations)-1]
}

// tableFor returns the table that has a blank cell, or room for a row, for a translation. It is nil if there is none.
func (p *plan) tableFor(d *definition, c Change, pointer string) *document {
	if p.findLayers(d, c) != nil {
		return nil
	}
	for _, l := range d.layers {
		if l.Format != formats.XLSX && l.column(c.Locale, pointer) != nil {
			return l.document
		}
	}
	for _, table := range p.textTables(d.kind) {
		isAfterDefiner := d.layers[len(d.layers)-1].input.EnvelopeOffset != noEnvelope
		if isAfterDefiner && table.column("", pointer) != nil && table.languageCell(c.Locale) != "" {
			return table
		}
	}
	return nil
}

// languageCell returns what stands for a language in a table of texts, or "" if its rows cannot translate into that.
func (d *document) languageCell(tag model.Locale) string {
	if tag == d.input.Options.SourceLocale {
		return ""
	}
	if d.input.Locales == nil {
		return string(tag)
	}
	for _, cell := range slices.Sorted(maps.Keys(d.input.Locales)) {
		if d.input.Locales[cell] == tag {
			return cell
		}
	}
	return ""
}

// setCell changes a translation that a table holds.
func (p *plan) setCell(d *definition, c Change, entry translationEntry) error {
	pointer, cell := byPosition(d.body, c.Pointer), entry.value()
	table := p.tableFor(d, c, pointer)
	if cell.Source >= 0 {
		var err error
		if table, err = p.document(int(cell.Source)); err != nil {
			return err
		}
	}
	if table == nil {
		return invalidf(c, "the translation is part of a list in one cell; translate the whole list")
	}
	if table.Format == formats.XLSX {
		p.refuseWorkbook(table, cell, c.Value)
		return p.edited.Outcomes[p.change].Err
	}
	p.cells = append(p.cells, translatedCell{table, entryKey{d.key, c.Locale}, pointer, c.Value, p.change})
	return p.setEntryOf(entry, c)
}

func (p *plan) writeCells() {
	for _, cell := range p.cells {
		table := cell.table
		if p.change = cell.change; p.definition(table.input.Kind, cell.key.key).body == nil {
			continue
		}
		row := table.translatedRow(cell.key)
		if r := p.rewrites[table]; r != nil {
			row = cmp.Or(r.entries[cell.key], row)
		}
		changed, err := withCell(row, jsondoc.Segments(cell.pointer), cell.value, table, "")
		if err != nil {
			p.refuse(cell.change, CodeInvalid, "%v", err)
			continue
		}
		p.setEntry(table, cell.key, changed)
	}
}

// withCell is withAt for a row of translations, whose numbered lists have null where a cell is blank.
func withCell(v *jsondoc.Value, segments []string, value *jsondoc.Value, table *document, pointer string) (*jsondoc.Value, error) {
	if len(segments) == 0 {
		return value, nil
	}
	null, next := &jsondoc.Value{Kind: jsondoc.Null}, jsondoc.Child("", segments[0])
	if table.Table != nil && table.Table.NumberedLists[pointer] {
		v = jsondoc.NewArray(slices.Clone(v.Elements())...)
		for v.At(next) == nil {
			v.Items = append(v.Items, null)
		}
		value = cmp.Or(value, null)
	}
	child, err := withCell(v.At(next), segments[1:], value, table, pointer+next)
	if err != nil {
		return nil, err
	}
	return withAt(v, segments[:1], child)
}

// translatedRow returns what a table says of a definition in a language. In a table of texts, that is a row with its keys.
func (d *document) translatedRow(key entryKey) *jsondoc.Value {
	if d.input.LocaleKey == "" {
		if row, isThere := d.positions[entryKey{key: key.key}]; isThere {
			return cmp.Or(d.Table.Translated(row, key.locale), jsondoc.NewObject())
		}
		return jsondoc.NewObject()
	}
	row := jsondoc.NewObject()
	for i, part := range strings.SplitN(key.key, ".", len(d.input.KeyFields)) {
		row.Members = append(row.Members, d.keyMember(d.input.KeyFields[i], part))
	}
	row.Members = append(row.Members, d.keyMember(d.input.LocaleKey, d.languageCell(key.locale)))
	return cmp.Or(d.entry(key), row)
}

// carryTranslations gives each text of after the translations of the one that it replaces in before.
// An override stays with its address, and needs no carrying.
func (p *plan) carryTranslations(before, after *jsondoc.Value) (err error) {
	if before == nil || after == nil {
		return nil
	}
	after.Walk(func(pointer string, text *jsondoc.Value) {
		parent := pointer[:max(0, strings.LastIndexByte(pointer, '/'))]
		hasMoved := pointer != "" && len(before.At(parent).Elements()) != len(after.At(parent).Elements())
		if old := before.At(pointer); isText(old) && isText(text) && old.Text != text.Text && !hasMoved {
			err = cmp.Or(err, p.carryText(old.Text, text.Text))
		}
	})
	return err
}

// carryText leaves the old entries while another text uses them, and never replaces a translation of the new text.
func (p *plan) carryText(old, text string) error {
	isStillUsed, hasText := p.isTextUsed(old), map[model.Locale]bool{}
	for _, file := range p.translationFiles() {
		hasText[file.locale] = hasText[file.locale] || !formats.IsBlank(file.body.Get("strings").Get(text))
	}
	for _, file := range p.translationFiles() {
		for _, section := range []string{"/strings", "/ruleset"} {
			from, to := translationEntry{file: file, pointer: jsondoc.Child(section, old)}, jsondoc.Child(section, text)
			translated := from.value()
			if formats.IsBlank(translated) || hasText[file.locale] || strings.TrimSpace(text) == "" {
				continue
			}
			err := p.setEntryOf(translationEntry{file: file, pointer: to}, Change{Value: translated})
			if !isStillUsed {
				err = cmp.Or(err, p.setEntryOf(from, Change{}))
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// isTextUsed reports whether any definition still has a text, also with a number after it as in "Goblin 2".
func (p *plan) isTextUsed(text string) bool {
	if p.textUses == nil {
		p.textUses = map[string]int{}
		for _, kind := range p.snapshot().Kinds() {
			for _, d := range p.snapshot().Definitions(kind) {
				eachText(kind, d.Body, func(held string) { p.textUses[held]++ })
			}
		}
	}
	uses := p.textUses[text]
	count := func(d *definition, body *jsondoc.Value, step int) {
		eachText(d.kind, body, func(held string) {
			if held == text {
				uses += step
			}
		})
	}
	for _, d := range p.changed {
		count(d, d.old, -1)
		count(d, d.body, 1)
	}
	return uses > 0
}

func eachText(kind string, v *jsondoc.Value, visit func(string)) {
	if kind == translation.Kind {
		return
	}
	if isText(v) {
		visit(v.Text)
		if stem, number := translation.CutNumber(v.Text); number != "" {
			visit(stem)
		}
	}
	for _, item := range v.Elements() {
		eachText(kind, item, visit)
	}
	for _, member := range v.Fields() {
		eachText(kind, member.Value, visit)
	}
}
