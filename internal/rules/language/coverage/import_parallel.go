package coverage

import (
	"maps"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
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
func (r *Report) ImportParallel(files []*jsondoc.File) *Changes {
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
	for _, source := range slices.Sorted(maps.Keys(renderings)) {
		changes.setText(source, commonest(renderings[source]))
	}

	translator := changes.preview()
	for _, p := range pairs {
		changes.overrideWhereNeeded(p, translator.Render(p.Displayed))
	}
	return changes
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
		c.File.Overrides[p.Address] = translation.Override{Texts: p.texts, IsArray: true}
	default:
		for i, item := range p.Items() {
			if text := p.texts[i]; text != shown.Results[i].Text && !isBlank(text) {
				c.File.Overrides[item.Address] = translation.Override{Texts: []string{text}}
			}
		}
	}
}
