package coverage

import (
	"cmp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
)

// Text returns the displayed text with that source, or nil.
func (r *Report) Text(source string) *Text { return r.bySource[source] }

// SharedAddress returns the first address at which no override applies, or nil.
func (t *Text) SharedAddress() *translation.Address {
	if !t.plain {
		return nil
	}
	return &t.Addresses[t.firstPlain]
}

// SharedCount counts the addresses at which no override applies.
func (t *Text) SharedCount() int { return len(t.Addresses) - len(t.overrides) }

// OwnTranslation returns what the language's own files hold under a text's source, as SharedAddress reads it.
// It is "" if readers get the text from elsewhere, such as a parent language, or not at all.
func (r *Report) OwnTranslation(text *Text) string {
	file := r.inventory.set.File(r.Locale)
	switch {
	case file == nil || !text.plain:
		return ""
	case translation.IsRulesetKind(text.SharedAddress().Kind):
		return cmp.Or(file.Ruleset[text.Source], file.Strings[text.Source])
	}
	return file.Strings[text.Source]
}

// Override is a translation that applies at one address.
type Override struct {
	Address translation.Address
	// Source and Text are the texts of an array joined by Separator, which is nil for a single text.
	Source, Text string
	Separator    *string
	// IsInherited is set if it is a parent language's.
	IsInherited bool
}

// FirstOverrides returns the overrides that show instead of a text's translation, as many as are worth listing.
func (r *Report) FirstOverrides(text *Text) (overrides []Override) {
	own := cmp.Or(r.inventory.set.File(r.Locale), &translation.File{})
	for _, i := range slices.Compact(slices.Clone(text.overrides[:min(len(text.overrides), mostListed)])) {
		o := r.overrides[i]
		_, isOwn := own.Overrides[o.target.Address]
		separator := o.separator()
		listed := Override{o.target.Address, strings.Join(o.target.Texts(), separator), strings.Join(o.texts, separator), nil, !isOwn}
		if o.target.Value.Is(jsondoc.Array) {
			listed.Separator = &separator
		}
		overrides = append(overrides, listed)
	}
	return overrides
}

// HasWrongTokens reports whether a text's translation, or one of its overrides, loses or invents a token.
func (t *Text) HasWrongTokens() bool { return t.wrongTokens }
