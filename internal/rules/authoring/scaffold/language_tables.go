package scaffold

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/compiler"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

var languageWords = []string{"language", "lang", "locale"}

// parseLanguage reads the tag of a known language. Most words of three letters are also tags, so it asks for two.
func parseLanguage(text string) (model.Locale, bool) {
	tag, err := locale.Parse(text)
	base, _, _ := strings.Cut(string(tag), "-")
	_, unknown := language.ParseBase(base)
	return tag, err == nil && unknown == nil && len(base) == 2 && translation.IsCode(string(tag))
}

// languageField returns the field whose name says that it holds each row's language, or "".
func (r *rows) languageField() string {
	for _, name := range r.fields() {
		if words, _ := subjectOf(name); len(words) > 0 && slices.Contains(languageWords, words[len(words)-1]) {
			return name
		}
	}
	return ""
}

func fieldOfRows(r *rows, name string) *field {
	isText := func(item *jsondoc.Value) bool { return item.GetFold(name).Is(jsondoc.String) }
	return &field{name: name, values: setOf(keysOf(r.items, name)), hasSingle: true, hasText: slices.ContainsFunc(r.items, isText)}
}

// addLanguageTable adds some rows as the texts of another kind, or else as a kind of their own.
func (p *planner) addLanguageTable(r *rows) {
	languageKey := r.languageField()
	keyField, kind := p.translatedKind(r, languageKey)
	if kind == "" {
		p.addRows(r)
		return
	}
	r.operation, r.kind, r.artifact, r.idKeys = "texts", kind, "", []string{keyField}
	r.set("localeKey", jsondoc.NewString(languageKey))
	r.guess("holds the texts of "+kind+" by language",
		fmt.Sprintf("%s holds keys of that kind, and has one row for each %s", keyField, languageKey))
	values := distinct(keysOf(r.items, languageKey))
	tags := tagsOf(values)
	if tags == nil {
		tags = p.lookUpLanguages(r, values)
	}
	if len(tags) > 0 && !slices.Contains(tags, p.sourceLocale) {
		// Some rows must be the fields themselves. Those of a region of the package's language are best.
		i := slices.IndexFunc(tags, func(tag model.Locale) bool { return strings.HasPrefix(string(tag), string(p.sourceLocale)+"-") })
		if i < 0 {
			i, p.sourceLocale = 0, tags[0]
		}
		r.set("sourceLocale", jsondoc.NewString(string(tags[i])))
	} else if p.sourceLocale != model.DefaultLocale {
		r.set("sourceLocale", jsondoc.NewString(string(p.sourceLocale)))
	}
	p.sources = append(p.sources, r.source)
}

// translatedKind returns the kind whose texts some rows hold, and their field with its keys. Both are "" if there is none.
func (p *planner) translatedKind(r *rows, languageKey string) (keyField, kind string) {
	if p.compiled.Snapshot == nil {
		return "", ""
	}
	targets := targetsOf(p.compiled.Snapshot)
	for _, name := range r.fields() {
		if name == languageKey || !areKeys(keysOf(r.items, name, languageKey)) || !r.hasOnlyTextsBesides(name, languageKey) {
			continue
		}
		f := fieldOfRows(r, name)
		if words := wordsOf(r.kind); len(words) > 1 {
			// A column "id" in a table such as "move_names" is about moves.
			f.outer = strings.Join(words[:len(words)-1], "_")
		}
		if m := bestMatch(f, r.kind, targets); m.target != nil && m.by == "" {
			return name, m.kind
		}
	}
	return "", ""
}

func (r *rows) hasOnlyTextsBesides(fields ...string) bool {
	hasText := false
	for _, item := range r.items {
		for _, member := range item.Members {
			if slices.Contains(fields, member.Key) {
				continue
			}
			if member.Value.Is(jsondoc.Number) || member.Value.Is(jsondoc.Bool) {
				return false
			}
			hasText = true
		}
	}
	return hasText
}

// tagsOf returns nil unless the values are all tags of different languages.
func tagsOf(values []string) (tags []model.Locale) {
	for _, value := range values {
		tag, ok := parseLanguage(value)
		if !ok || slices.Contains(tags, tag) {
			return nil
		}
		tags = append(tags, tag)
	}
	return tags
}

// lookUpLanguages writes the envelope's "locales", and returns the tags in it. They come from
// a kind of languages, from the field that gives the most values a tag of their own.
func (p *planner) lookUpLanguages(r *rows, values []string) (tags []model.Locale) {
	var best map[model.Locale]string
	var origin string
	for _, kind := range p.compiled.Snapshot.Kinds() {
		if words := wordsOf(kind); len(words) == 0 || !slices.Contains(languageWords, words[len(words)-1]) {
			continue
		}
		for _, f := range fieldsOfKind(p.compiled.Snapshot, kind) {
			// Many codes of countries are also those of other languages.
			if words := wordsOf(f.name); slices.Contains(words, "country") || slices.Contains(words, "3166") {
				continue
			}
			if found := p.languagesBy(kind, f.path, values); len(found) > len(best) {
				best, origin = found, kind+"."+f.path
			}
		}
	}
	locales := jsondoc.NewObject()
	tags = slices.Sorted(maps.Keys(best))
	for _, tag := range tags {
		locales.Set(best[tag], jsondoc.NewString(string(tag)))
	}
	r.set("locales", locales)
	if len(tags) == 0 {
		r.guess(`needs its "locales" filled in, as in {`+quote(values[0])+`: "en"}`, "no table here gives the tags of its languages")
	} else {
		r.guess(fmt.Sprintf("has %d languages", len(tags)), "their tags are in "+origin)
	}
	return tags
}

// languagesBy returns the keys of a kind by the tag that one of its fields has. The first key with a tag keeps it.
func (p *planner) languagesBy(kind, name string, keys []string) map[model.Locale]string {
	found := map[model.Locale]string{}
	for _, key := range keys {
		if definition := p.compiled.Snapshot.Definition(kind, key); definition != nil {
			text, _ := compiler.KeyText(definition.Body.GetFold(name))
			if tag, ok := parseLanguage(text); ok && found[tag] == "" {
				found[tag] = key
			}
		}
	}
	return found
}
