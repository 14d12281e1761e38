package locale

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/lorekeep/lorekeep/model"
)

// maxLanguages bounds the work that one Accept-Language header can cause.
const maxLanguages = 32

// Preference is the languages that a reader asks for, best first. It is
// comparable, and its zero value asks for the source language.
type Preference struct {
	// tags is joined by commas.
	tags string
}

// Prefer returns the preference for one language.
func Prefer(l model.Locale) Preference { return Preference{string(l)} }

// ParseAcceptLanguage reads an Accept-Language header. A browser sends it
// unasked, so a part that cannot be read is left out rather than refused.
func ParseAcceptLanguage(header string) Preference {
	type entry struct {
		tag    string
		weight float64
	}
	var entries []entry
	parts := strings.SplitN(header, ",", maxLanguages+1)
	for _, part := range parts[:min(len(parts), maxLanguages)] {
		tag, parameter, _ := strings.Cut(part, ";")
		if weight := weightOf(parameter); weight > 0 {
			entries = append(entries, entry{strings.TrimSpace(tag), weight})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(b.weight, a.weight) })

	var tags []string
	for _, entry := range entries {
		if entry.tag == "*" {
			break // Any language will do, and the source is always there.
		}
		if l, err := Parse(entry.tag); err == nil && !slices.Contains(tags, string(l)) {
			tags = append(tags, string(l))
		}
	}
	return Preference{strings.Join(tags, ",")}
}

// weightOf reads "q=0.8". Anything unreadable gives 0.
func weightOf(parameter string) float64 {
	if strings.TrimSpace(parameter) == "" {
		return 1
	}
	name, value, _ := strings.Cut(parameter, "=")
	weight, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil || !strings.EqualFold(strings.TrimSpace(name), "q") || weight > 1 {
		return 0
	}
	return weight
}

// IsZero reports whether the reader named no language.
func (p Preference) IsZero() bool { return p.tags == "" }

// String lists the languages in a form that ParseAcceptLanguage reads back.
func (p Preference) String() string { return p.tags }
