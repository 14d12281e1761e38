package translation

import (
	"cmp"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/model"
)

// Translator gives each text in the best language that one reader can have it
// in. It is small enough to copy, and its zero value translates nothing.
type Translator struct {
	chain  []*File
	source model.Locale
	scope  scope
}

// scope says which sections of a file answer, and in what order.
type scope uint8

const (
	scopeAnything scope = iota
	scopeRuleset
	scopeDefinition
)

func (s scope) find(file *File, source string) string {
	switch s {
	case scopeRuleset:
		return cmp.Or(file.Ruleset[source], file.Strings[source])
	case scopeDefinition:
		return file.Strings[source]
	}
	return cmp.Or(file.Strings[source], file.Ruleset[source])
}

// Result is a text as a reader sees it.
type Result struct {
	Source string
	Text   string
	// Locale is the language that Text is in: the source language if nobody translated it.
	Locale model.Locale
	// Overridden is set when Text was written for this one address.
	Overridden bool
}

// Text returns the translation of source, or source itself.
func (t Translator) Text(source string) string { return t.Lookup(source).Text }

// Lookup is Text that also says which language answered. An exact key in any
// language of the chain wins; failing that, "Goblin 2" reads "Goblin".
func (t Translator) Lookup(source string) Result {
	if text, l := t.exact(source); text != "" {
		return Result{Source: source, Text: text, Locale: l}
	}
	if stem, number := CutNumber(source); number != "" {
		if text, l := t.exact(stem); text != "" {
			return Result{Source: source, Text: text + number, Locale: l}
		}
	}
	return Result{Source: source, Text: source, Locale: t.sourceLocale()}
}

func (t Translator) exact(source string) (string, model.Locale) {
	for _, file := range t.chain {
		if text := t.scope.find(file, source); text != "" {
			return text, file.Locale
		}
	}
	return "", ""
}

// CutNumber splits a final space and digits off a text, if it has them.
func CutNumber(text string) (stem, number string) {
	rest := strings.TrimRight(text, "0123456789")
	if rest == text || !strings.HasSuffix(rest, " ") {
		return text, ""
	}
	return text[:len(rest)-1], text[len(rest)-1:]
}

// IsSource reports whether every text stays as it was written.
func (t Translator) IsSource() bool { return len(t.chain) == 0 }

// Locale returns the best language that the reader gets.
func (t Translator) Locale() model.Locale {
	if t.IsSource() {
		return t.sourceLocale()
	}
	return t.chain[0].Locale
}

// Direction returns the direction of Locale: as its file states, or as its script implies.
func (t Translator) Direction() locale.Direction {
	for _, file := range t.chain {
		if file.Direction != "" {
			return file.Direction
		}
	}
	return locale.DirectionOf(t.Locale())
}

// Key names the languages consulted, as in "pt-BR,pt,en". Readers of one Set
// who have the same key see the same texts, whatever they asked for. Read as an
// Accept-Language header, it leads to this translator again.
func (t Translator) Key() string {
	var key strings.Builder
	for _, file := range t.chain {
		key.WriteString(string(file.Locale) + ",")
	}
	return key.String() + string(t.sourceLocale())
}

func (t Translator) sourceLocale() model.Locale { return cmp.Or(t.source, model.DefaultLocale) }
