package locale

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/text/language"

	"github.com/lorekeep/lorekeep/model"
)

// Offer is a list of languages that are held, prepared for matching.
type Offer struct {
	languages []offered
}

type offered struct {
	locale model.Locale
	parts
}

// NewOffer prepares the languages for matching.
func NewOffer(held []model.Locale) Offer {
	languages := make([]offered, len(held))
	for i, l := range held {
		languages[i] = offered{l, analyze(l)}
	}
	return Offer{languages}
}

// Chain is Offer.Chain, for a list that is matched only once.
func Chain(p Preference, held []model.Locale, source model.Locale) []model.Locale {
	return NewOffer(held).Chain(p, source)
}

// Chain returns the held languages to consult for a text, best first, before
// falling back to the source. They are the tag and the parents of the first
// requested language that can be met, so a reader never sees a mix of unrelated languages.
func (o Offer) Chain(p Preference, source model.Locale) []model.Locale {
	source = cmp.Or(source, model.DefaultLocale)
	if p.IsZero() || len(o.languages) == 0 {
		return nil
	}
	original := offered{source, analyze(source)}
	for tag := range strings.SplitSeq(p.tags, ",") {
		requested := offered{model.Locale(tag), analyze(model.Locale(tag))}
		if chain := o.chainFor(requested, original); len(chain) > 0 || requested.sameLanguage(original.parts) {
			return chain
		}
	}
	return nil
}

func (o Offer) chainFor(requested, source offered) []model.Locale {
	type match struct {
		locale   model.Locale
		distance int
	}
	sourceDistance, sourceServes := requested.distanceTo(source)
	var matches []match
	for _, held := range o.languages {
		if distance, ok := requested.distanceTo(held); ok && (!sourceServes || distance < sourceDistance) {
			matches = append(matches, match{held.locale, distance})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(a.locale, b.locale))
	})
	var chain []model.Locale
	for _, m := range matches {
		chain = append(chain, m.locale)
	}
	return chain
}

// The distances between a requested language and a more general one. Each is more than the sum of those before it.
const (
	otherSpelling = 1 << iota
	impliedScript
	noVariant
	widerRegion
	noRegion = widerRegion << 4
)

// distanceTo says how much more general a held language is than the requested one. It gives
// false if the held one is neither that language nor one of its parents.
func (requested offered) distanceTo(held offered) (int, bool) {
	if requested.locale == held.locale {
		return 0, true
	}
	if !requested.sameLanguage(held.parts) || !strings.HasPrefix(requested.variants, held.variants) ||
		strings.Contains(string(held.locale), "-x-") {
		return 0, false
	}
	distance := otherSpelling
	if !held.writesScript {
		distance += impliedScript
	}
	if held.variants != requested.variants {
		distance += noVariant
	}
	switch held.region {
	case requested.region:
		return distance, true
	case "":
		return distance + noRegion, true
	}
	steps := slices.Index(requested.parentRegions(), held.region) + 1
	return distance + steps*widerRegion, steps > 0
}

// SameLanguage reports whether two tags are one language in one script, in whatever region.
func SameLanguage(a, b model.Locale) bool { return analyze(a).sameLanguage(analyze(b)) }

// IsLikelyForm reports whether l only adds to general the region where that language is most used, as de-DE does to de.
func IsLikelyForm(l, general model.Locale) bool {
	specific, bare := analyze(l), analyze(general)
	likely, _ := language.Make(string(general)).Region()
	return specific.sameLanguage(bare) && bare.region == "" && specific.variants == bare.variants && specific.region == likely.String()
}

// IsOtherCode reports whether two tags differ only in having two codes for one language, such as no and nb.
func IsOtherCode(a, b model.Locale) bool { return a != b && analyze(a) == analyze(b) }

// sameLanguage reports whether the two are one language in one script.
func (p parts) sameLanguage(other parts) bool {
	return p.language == other.language && (p.script == other.script || other.script == "")
}

// parentRegions lists the regions between a tag and its bare language, such as
// Latin America for Mexican Spanish.
func (p parts) parentRegions() []string {
	var regions []string
	tag, ok := p.known()
	for ok && tag != language.Und {
		tag = tag.Parent()
		if _, _, region := tag.Raw(); region != (language.Region{}) {
			regions = append(regions, region.String())
		}
	}
	return regions
}

// Keep returns the offered languages that a server limited to the wanted ones
// keeps: the best match of each. With none wanted it keeps them all.
func Keep(wanted, offered []model.Locale) []model.Locale {
	if len(wanted) == 0 {
		return offered
	}
	offer := NewOffer(offered)
	var kept []model.Locale
	for _, l := range wanted {
		if chain := offer.Chain(Prefer(l), model.DefaultLocale); len(chain) > 0 && !slices.Contains(kept, chain[0]) {
			kept = append(kept, chain[0])
		}
	}
	return kept
}

// Unreached returns l without its region, such as pt for pt-BR, and reports
// whether readers who ask for that would get none of the held languages.
func Unreached(l model.Locale, held []model.Locale, source model.Locale) (model.Locale, bool) {
	p := analyze(l)
	if p.region == "" || p.sameLanguage(analyze(cmp.Or(source, model.DefaultLocale))) {
		return "", false
	}
	bare := model.Locale(p.language)
	if analyze(bare).script != p.script {
		bare += model.Locale("-" + p.script)
	}
	return bare, len(Chain(Prefer(bare), held, source)) == 0
}
