package coverage

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/internal/rules/ruleset/ruleset"
	"github.com/lorekeep/lorekeep/model"
)

// Report says how much is translated into one language. It counts what a reader of that
// language sees, so a text that pt-BR takes from pt is translated. Its slices are shared.
type Report struct {
	Locale       model.Locale
	SourceLocale model.Locale
	// Texts has each distinct source text once, in the order of first use.
	// Translated and Missing divide them.
	Texts, Translated, Missing []*Text
	Mismatches                 []Mismatch

	inventory *Inventory
	bySource  map[string]*Text
	optional  []*Text
	overrides []override
	stale     func() []Stale
}

// Text is one source text, and what a reader sees instead.
type Text struct {
	Source string
	// Translation is its rendering wherever no override applies; if they apply
	// everywhere, the first of those. It is "" for a missing text.
	Translation string
	// Locale is the language that Translation comes from.
	Locale    model.Locale
	Addresses []translation.Address

	// required is set unless all its addresses are optional.
	missing, required bool
	// plain is set if some address has no override, and outsideRulesets if such an address is not a ruleset's.
	plain, outsideRulesets bool
	wrongTokens            bool
	// firstPlain is a position in Addresses. For each address that has an override, overrides has its position in the report's.
	firstPlain int
	overrides  []int
}

// mostListed is how many of a text's addresses are worth listing: "Fire" may have thousands.
const mostListed = 20

// FirstAddresses returns as many addresses as are worth listing.
func (t *Text) FirstAddresses() []translation.Address {
	return t.Addresses[:min(len(t.Addresses), mostListed)]
}

// Missing reports whether some address shows the text untranslated.
func (t *Text) Missing() bool { return t.missing }

// Mismatch is a translation whose {tokens} are not its source's.
type Mismatch struct {
	Source, Translation string
	// Address is set for an override.
	Address *translation.Address
	translation.TokenMismatch
}

// Stale is a translation that nothing uses any more.
type Stale struct {
	// Source is the key that matches no text. It is "" for an override.
	Source, Translation string
	// Address is set for an override.
	Address *translation.Address
	// Likely is the missing text that Source most probably became, or nil.
	Likely *Text
}

// LikelySource is the source of Likely, or "".
func (s Stale) LikelySource() string {
	if s.Likely == nil {
		return ""
	}
	return s.Likely.Source
}

// SourceBytes is the size of all the distinct texts. Their PO file is at least as large.
func (r *Report) SourceBytes() int {
	size := 0
	for _, text := range r.Texts {
		size += len(text.Source)
	}
	return size
}

// Stale lists the translations in the language's own files that nothing uses. It is worked out on first use.
func (r *Report) Stale() []Stale { return r.stale() }

// Direction is the direction of the language.
func (r *Report) Direction() locale.Direction {
	if file := r.inventory.set.File(r.Locale); file != nil && file.Direction != "" {
		return file.Direction
	}
	return locale.DirectionOf(r.Locale)
}

// override is one in effect: the address, and the texts shown there.
type override struct {
	target translation.Displayed
	texts  []string
}

func measure(inv *Inventory, l, source model.Locale) *Report {
	r := &Report{Locale: l, SourceLocale: source, inventory: inv, bySource: map[string]*Text{}}
	general := inv.readable.Translator(locale.Prefer(l), source)
	for _, displayed := range inv.displayed {
		r.recordDisplayed(displayed, general.Render(displayed))
	}
	rulesets := inv.readable.RulesetTranslator(locale.Prefer(l), source)
	for _, text := range inv.byValue {
		translator := general
		if translation.IsRulesetKind(text.address.Kind) {
			translator = rulesets
		}
		r.record(text.address, translator.Lookup(text.source), text.optional)
	}
	recorded := r.Texts
	r.Texts = nil
	for _, text := range recorded {
		r.classify(text)
	}
	for _, o := range r.overrides {
		r.compareTokens(o.target.Texts(), strings.Join(o.texts, "\n"), &o.target.Address)
	}
	r.stale = sync.OnceValue(r.findStale)
	return r
}

func (r *Report) recordDisplayed(displayed translation.Displayed, rendering translation.Rendering) {
	if rendering.WholeArray {
		r.overrides = append(r.overrides, override{displayed, rendering.Texts()})
		whole := rendering.Results[0]
		whole.Text = strings.Join(rendering.Texts(), "\n")
		for _, item := range displayed.Items() {
			whole.Source = item.Value.Text
			r.record(item.Address, whole, false)
		}
		return
	}
	for i, item := range displayed.Items() {
		result := rendering.Results[i]
		if result.Overridden {
			r.overrides = append(r.overrides, override{item, []string{result.Text}})
		}
		r.record(item.Address, result, false)
	}
}

func (r *Report) record(address translation.Address, result translation.Result, optional bool) {
	if isBlank(result.Source) {
		return
	}
	text := r.bySource[result.Source]
	if text == nil {
		text = &Text{Source: result.Source, Translation: result.Text, Locale: result.Locale}
		r.bySource[text.Source], r.Texts = text, append(r.Texts, text)
	}
	text.Addresses, text.required = append(text.Addresses, address), text.required || !optional
	if result.Overridden {
		text.overrides = append(text.overrides, len(r.overrides)-1)
		return
	}
	if !text.plain {
		text.firstPlain = len(text.Addresses) - 1
		text.plain, text.Translation, text.Locale = true, result.Text, result.Locale
	}
	text.outsideRulesets = text.outsideRulesets || !translation.IsRulesetKind(address.Kind)
	text.missing = text.missing || result.Locale == r.SourceLocale
}

// classify puts a text among the translated, missing or optional ones, once all its addresses are known.
func (r *Report) classify(text *Text) {
	if text.missing {
		text.Translation, text.Locale = "", ""
	} else if text.plain {
		r.compareTokens([]string{text.Source}, text.Translation, nil)
	}
	switch {
	case !text.missing:
		r.Texts, r.Translated = append(r.Texts, text), append(r.Translated, text)
	case text.required && hasLetter(text.Source):
		r.Texts, r.Missing = append(r.Texts, text), append(r.Missing, text)
	default:
		r.optional = append(r.optional, text)
	}
}

func (r *Report) compareTokens(sources []string, text string, address *translation.Address) {
	source := strings.Join(sources, "\n")
	if mismatch, differ := translation.CompareTokens(source, text); differ {
		r.Mismatches = append(r.Mismatches, Mismatch{source, text, address, mismatch})
		// An array's override is listed with its first text that is not blank.
		if i := slices.IndexFunc(sources, func(source string) bool { return r.bySource[source] != nil }); i >= 0 {
			r.bySource[sources[i]].wrongTokens = true
		}
	}
}

func (r *Report) findStale() []Stale {
	file := r.inventory.set.File(r.Locale)
	if file == nil {
		return nil
	}
	stems := map[string]bool{}
	for _, text := range r.Texts {
		stem, _ := translation.CutNumber(text.Source)
		stems[stem] = true
	}
	pairs := map[string]string{}
	maps.Copy(pairs, file.Ruleset)
	maps.Copy(pairs, file.Strings)

	var stale []Stale
	candidates := sync.OnceValue(func() *similarity { return newSimilarity(r.Missing) })
	for _, source := range slices.Sorted(maps.Keys(pairs)) {
		if r.bySource[source] == nil && !stems[source] {
			stale = append(stale, Stale{Source: source, Translation: pairs[source], Likely: candidates().closest(source)})
		}
	}
	for _, address := range slices.SortedFunc(maps.Keys(file.Overrides), translation.CompareAddresses) {
		o := file.Overrides[address]
		if target, found := r.inventory.target(address); !found || !o.Fits(target) {
			stale = append(stale, Stale{Translation: strings.Join(o.Texts, "\n"), Address: &address})
		}
	}
	return stale
}

func (inv *Inventory) target(address translation.Address) (translation.Displayed, bool) {
	if inv.snapshot == nil {
		return translation.Displayed{}, false
	}
	return ruleset.OverrideTarget(inv.snapshot, address)
}
