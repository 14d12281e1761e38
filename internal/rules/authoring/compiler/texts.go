package compiler

import (
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/authoring/interpreted"
	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// GeneratedPrefix starts the keys of the translations that are made from tables, and the names of the
// artifacts that no envelope defines. It sorts before the letters, so a package's own translation files win.
const GeneratedPrefix = "@"

// tableTexts gathers the translations that tables hold.
type tableTexts struct {
	// byLocale holds the current package's definitions of the kind "translations".
	byLocale map[model.Locale]*jsondoc.Value
	// children indexes the objects inside those.
	children map[childOf]*jsondoc.Value
	// paths holds one translated row for each path of each kind.
	paths map[string]map[string]translatedPath
}

func newTableTexts() tableTexts {
	return tableTexts{map[model.Locale]*jsondoc.Value{}, map[childOf]*jsondoc.Value{}, map[string]map[string]translatedPath{}}
}

type childOf struct {
	parent *jsondoc.Value
	key    string
}

// translatedPath is an example of a path that is translated: a text, and the row that holds it.
type translatedPath struct{ row, text *jsondoc.Value }

// generated returns a value that counts as written where origin is.
func generated(kind jsondoc.Kind, text string, origin *jsondoc.Value) *jsondoc.Value {
	return &jsondoc.Value{Kind: kind, Text: text, Source: origin.Source, Offset: origin.Offset}
}

// child returns the object under a key of parent, and adds it if it is missing.
func (t *tableTexts) child(parent *jsondoc.Value, key string, origin *jsondoc.Value) *jsondoc.Value {
	found := t.children[childOf{parent, key}]
	if found == nil {
		found = generated(jsondoc.Object, "", origin)
		t.children[childOf{parent, key}], parent.Members = found, append(parent.Members, jsondoc.Member{Key: key, Value: found})
	}
	return found
}

// translate records the texts of a row as overrides for one definition.
func (t *tableTexts) translate(s *source, key string, tag model.Locale, row *jsondoc.Value) {
	kind := strings.ToLower(s.kind)
	if t.byLocale[tag] == nil {
		t.byLocale[tag] = generated(jsondoc.Object, "", row)
		t.child(t.byLocale[tag], "_meta", row).Set("locale", generated(jsondoc.String, string(tag), row))
	}
	if t.paths[kind] == nil {
		t.paths[kind] = map[string]translatedPath{}
	}
	overrides := t.child(t.child(t.child(t.byLocale[tag], "overrides", row), kind, row), key, row)
	s.visitTexts(row, "", "", func(pointer, path string, value, firstText *jsondoc.Value) {
		overrides.Set(pointer, value)
		if t.paths[kind][path].row == nil {
			t.paths[kind][path] = translatedPath{row, firstText}
		}
	})
}

// visitTexts visits each text of a translated row, and each list of texts that stands in one cell.
func (s *source) visitTexts(v *jsondoc.Value, pointer, path string, visit func(pointer, path string, value, firstText *jsondoc.Value)) {
	isNotText := func(item *jsondoc.Value) bool { return !item.Is(jsondoc.String) }
	switch {
	case v.Is(jsondoc.String):
		visit(pointer, path, v, v)
	case len(v.Items) > 0 && !s.isNumberedList(pointer) && !slices.ContainsFunc(v.Items, isNotText):
		visit(pointer, path, v, v.Items[0])
	default:
		for i, item := range v.Items {
			s.visitTexts(item, jsondoc.Index(pointer, i), path+"[]", visit)
		}
		for _, member := range v.Members {
			s.visitTexts(member.Value, jsondoc.Child(pointer, member.Key), strings.TrimPrefix(path+"."+member.Key, "."), visit)
		}
	}
}

// isNumberedList reports whether a table gives each item of the array at a pointer from a row its own columns.
func (s *source) isNumberedList(pointer string) bool {
	return s.document.Table != nil && s.document.Table.NumberedLists[pointer]
}

// addTranslatedColumns records the columns such as "name@fr" of a table that has been applied.
func (b *assembly) addTranslatedColumns(s *source) {
	if s.document.Table == nil || len(s.document.Table.Translations) == 0 {
		return
	}
	keys := make(map[int]string, len(s.itemIndexes))
	for key, row := range s.itemIndexes {
		keys[row] = key
	}
	for _, translated := range s.document.Table.Translations {
		if key, ok := keys[translated.Row]; ok {
			b.texts.translate(s, key, translated.Locale, translated.Body)
		}
	}
}

// skippedRows counts the rows that are left out for one reason, so that they draw one warning.
type skippedRows struct {
	first, count int
	values       map[string]bool
}

func (r *skippedRows) add(row int, value string) {
	if r.count == 0 {
		r.first, r.values = row, map[string]bool{}
	}
	r.count++
	r.values[shownKey(value)] = true
}

func (r *skippedRows) report(s *source, reason string) {
	if r.count > 0 {
		s.log.warnf(s.itemPosition(r.first), formats.CodeRowsSkipped, "this row is skipped (%d in all), since %s: %s",
			r.count, reason, listed(slices.Sorted(maps.Keys(r.values))))
	}
}

// applyTexts applies a table that has a row for each definition and language.
func (b *assembly) applyTexts(s *source) bool {
	if !s.document.Root.Is(jsondoc.Array) {
		b.log.errorf(s.rootPosition(), codeDefinitionInvalid, `this file is %s; "texts" needs a table, or an array of rows`, s.document.Root.Kind)
		return false
	}
	errorsBefore, artifacts := b.log.errors, b.artifactsOf(s.kind)
	var otherLanguages, unknownKeys skippedRows
	type rowKey struct {
		key string
		tag model.Locale
	}
	seen := map[rowKey]int{}
	s.itemIndexes = map[string]int{}
	for i, row := range s.document.Root.Items {
		key, hasKey := keyOf(row, s.keyFields)
		language, hasLanguage := KeyText(row.GetFold(s.localeKey))
		tag, isKnown := s.localeOf(language)
		holder := slices.IndexFunc(artifacts, func(a *artifact) bool { return a.get(key) != nil })
		switch first, repeated := seen[rowKey{key, tag}]; {
		case !hasKey || !hasLanguage:
			b.log.errorf(s.itemPosition(i), codeDefinitionInvalid, "item %d must be an object with %q and %q", i, s.keyFields, s.localeKey)
		case !isKnown && s.locales == nil:
			b.log.errorf(s.itemPosition(i), codeDefinitionInvalid,
				`%s is %.40q, which is not a language code such as "fr"; say what it stands for in the envelope, as in "locales": {%.40[2]q: "fr"}`,
				s.localeKey, language)
			return false
		case !isKnown:
			otherLanguages.add(i, language)
		case repeated:
			b.log.errorf(s.itemPosition(i), "DEFINITION_DUPLICATE", "%s are both for %.140q in %s; keep one", s.nameItems(first, i), key, tag)
		case holder < 0:
			unknownKeys.add(i, key)
		default:
			seen[rowKey{key, tag}] = i
			b.applyTextRow(s, i, artifacts[holder], key, tag)
		}
	}
	otherLanguages.report(s, `"locales" in the envelope does not name its language`)
	if !b.mayLack(strings.ToLower(s.kind)) {
		unknownKeys.report(s, "no earlier envelope defines its key in the kind "+s.kind)
	}
	b.limitRereading(s)
	return b.log.errors == errorsBefore
}

func (s *source) localeOf(language string) (model.Locale, bool) {
	if s.locales == nil {
		return parseLanguage(language)
	}
	tag, ok := s.locales[language]
	return tag, ok
}

func (b *assembly) applyTextRow(s *source, i int, a *artifact, key string, tag model.Locale) {
	texts := WithoutFields(s.document.Root.Items[i], append(slices.Clip(s.keyFields), s.localeKey)...)
	if tag != s.options.SourceLocale {
		b.texts.translate(s, key, tag, texts)
		return
	}
	s.itemIndexes[key] = i
	s.recordBefore(a, key)
	old := a.get(key)
	merged := s.merge(old, texts, jsondoc.Child(jsondoc.Child("", a.path), key))
	// A fault of the whole definition is still shown in the file that defines it.
	merged.Source, merged.Offset = old.Source, old.Offset
	b.putDefinition(a, key, merged, s)
}

// finishTexts makes the translations that a package's tables hold an artifact of that package.
func (b *assembly) finishTexts(packageIndex int) {
	name := GeneratedPrefix + b.packages[packageIndex].Key
	for _, tag := range slices.Sorted(maps.Keys(b.texts.byLocale)) {
		b.addGenerated(translation.Kind, name, name+"."+string(tag), b.texts.byLocale[tag])
	}
	clear(b.texts.byLocale)
	clear(b.texts.children)
}

// addGenerated puts a definition into the artifact <kind>/<name>.json.
func (b *assembly) addGenerated(kind, name, key string, body *jsondoc.Value) {
	path, s := kind+"/"+name+".json", b.sources[body.Source]
	a := b.artifactAt(path)
	if a == nil {
		a = b.addArtifact(kind, path, s, 1)
	}
	a.set(key, body, s.packageIndex)
}

// declareTranslatedPaths adds each translated column that is not yet a displayed text to the "text" of its kind.
func (b *assembly) declareTranslatedPaths() {
	declarations := map[string]*jsondoc.Value{}
	for _, a := range b.artifactsOf(content.KindOfKinds) {
		for _, member := range a.compacted().Members {
			declarations[strings.ToLower(member.Key)] = member.Value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.texts.paths)) {
		declaration := declarations[name]
		kind := interpreted.BuiltIn().Declared(name, declaration)
		missing := undisplayedPaths(kind, b.texts.paths[name])
		if missing == nil {
			continue
		}
		if declaration == nil {
			declaration = generated(jsondoc.Object, "", missing[0])
			b.addGenerated(content.KindOfKinds, GeneratedPrefix+"texts", name, declaration)
		}
		if declaration.Get("text") == nil {
			declaration.Set("text", defaultTextsOf(kind, missing[0]))
		}
		if list := declaration.Get("text"); list.Is(jsondoc.Array) {
			list.Items = append(list.Items, missing...)
		}
	}
}

// undisplayedPaths returns the translated paths that a kind does not display, as strings.
func undisplayedPaths(kind *content.Kind, translated map[string]translatedPath) (paths []*jsondoc.Value) {
	for _, path := range slices.Sorted(maps.Keys(translated)) {
		example, isDisplayed := translated[path], false
		kind.VisitTexts(example.row, func(_ string, text *jsondoc.Value) { isDisplayed = isDisplayed || text == example.text })
		if !isDisplayed {
			paths = append(paths, generated(jsondoc.String, path, example.text))
		}
	}
	return paths
}

// defaultTextsOf returns the paths that a declared "text" would otherwise replace.
func defaultTextsOf(kind *content.Kind, origin *jsondoc.Value) *jsondoc.Value {
	list := generated(jsondoc.Array, "", origin)
	if !kind.Interpreted {
		for _, path := range kind.Text {
			list.Items = append(list.Items, generated(jsondoc.String, path.String(), origin))
		}
	}
	return list
}
