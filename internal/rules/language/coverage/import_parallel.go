package coverage

import (
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/authoring/formats"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// pair is one displayed address, and what a translated copy has there.
type pair struct {
	translation.Displayed
	texts []string
	at    model.Diagnostic
}

// aligned reports whether the two sides can be matched text by text.
func (p pair) aligned() bool { return len(p.texts) == len(p.Items()) }

// ImportParallel works out what a translated copy of a revision's data files
// changes. The commonest rendering of a text becomes its translation; any other
// becomes an override, as does a list of paragraphs that is divided differently.
func (r *Report) ImportParallel(files []*formats.Document) *Changes {
	changes := r.newChanges()
	pairs := newParallel(r.inventory.snapshot, files, changes).pairs()

	renderings := map[string][]string{}
	for _, p := range pairs {
		changes.checkTokens(p.at, strings.Join(p.Texts(), "\n"), strings.Join(p.texts, "\n"))
		for i, source := range p.Texts() {
			if p.aligned() && !isBlank(source) && !isBlank(p.texts[i]) {
				renderings[source] = append(renderings[source], p.texts[i])
			}
		}
	}
	// A text that another kind shows too may mean something else there, so only the kinds of the copy get it.
	kinds := kindsBySource(pairs)
	homonyms := r.homonyms(kinds)
	for _, source := range slices.Sorted(maps.Keys(renderings)) {
		if !homonyms[source] {
			changes.setText(source, commonest(renderings[source]))
		}
	}

	translator := changes.preview()
	isPaired := map[translation.Address]bool{}
	for _, p := range pairs {
		isPaired[p.Address] = true
		shown := translator.Render(p.Displayed)
		if homonyms[p.Texts()[0]] && slices.Equal(shown.Texts(), p.texts) {
			changes.Unchanged++
		}
		changes.overrideWhereNeeded(p, shown)
	}
	for _, displayed := range r.inventory.displayed {
		if !isPaired[displayed.Address] {
			changes.overrideUntranslated(displayed, translator, func(source string) []string {
				if homonyms[source] && kinds[source][displayed.Kind] {
					return renderings[source]
				}
				return nil
			})
		}
	}
	changes.warnOfNewRegion()
	return changes
}

// overrideUntranslated gives each untranslated text at an address the commonest of its renderings, if it has any.
func (c *Changes) overrideUntranslated(displayed translation.Displayed, t translation.Translator, renderingsOf func(string) []string) {
	shown := t.Render(displayed)
	for i, item := range displayed.Items() {
		renderings := renderingsOf(item.Value.Text)
		if renderings != nil && !shown.WholeArray && shown.Results[i].Locale == c.report.SourceLocale {
			c.setOverride(item.Address, translation.Override{Texts: []string{commonest(renderings)}})
		}
	}
}

// kindsBySource gives the kinds in which the copy translates each source text.
func kindsBySource(pairs []pair) map[string]map[string]bool {
	kinds := map[string]map[string]bool{}
	for _, p := range pairs {
		for i, source := range p.Texts() {
			if !p.aligned() || isBlank(source) || isBlank(p.texts[i]) {
				continue
			}
			if kinds[source] == nil {
				kinds[source] = map[string]bool{}
			}
			kinds[source][p.Kind] = true
		}
	}
	return kinds
}

// homonyms returns the translated texts that are also displayed in a kind where the copy does not translate them.
func (r *Report) homonyms(kinds map[string]map[string]bool) map[string]bool {
	found := map[string]bool{}
	for _, displayed := range r.inventory.displayed {
		for _, text := range displayed.Texts() {
			if kinds[text] == nil {
				text, _ = translation.CutNumber(text) // "Goblin 2" would read the translation of "Goblin".
			}
			if kinds[text] != nil && !kinds[text][displayed.Kind] {
				found[text] = true
			}
		}
	}
	return found
}

// commonest returns the most frequent text, and of equals the first.
func commonest(texts []string) string {
	counts := map[string]int{}
	for _, text := range texts {
		counts[text]++
	}
	return slices.MaxFunc(texts, func(a, b string) int { return counts[a] - counts[b] })
}

// preview returns the translator that the language would have after the changes so far.
func (c *Changes) preview() translation.Translator {
	set := c.report.inventory.set
	var files []*translation.File
	for _, l := range set.Locales() {
		files = append(files, set.File(l))
	}
	after := translation.NewSet(append(files, translation.Merge(translation.NewFile(c.File.Locale), c.File))...)
	return after.Translator(locale.Prefer(c.report.Locale), c.report.SourceLocale)
}

func (c *Changes) overrideWhereNeeded(p pair, shown translation.Rendering) {
	switch {
	case slices.Equal(shown.Texts(), p.texts):
	case !p.aligned() || shown.WholeArray:
		c.setOverride(p.Address, translation.Override{Texts: p.texts, IsArray: true})
	default:
		for i, item := range p.Items() {
			if text := p.texts[i]; text != shown.Results[i].Text && !isBlank(text) {
				c.setOverride(item.Address, translation.Override{Texts: []string{text}})
			}
		}
	}
}
