package coverage

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/locale"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// The codes of the diagnostics that an import gives.
const (
	CodeUnmatched     = "TRANSLATION_UNMATCHED"
	CodeShadowed      = "TRANSLATION_SHADOWED"
	CodeNotDisplayed  = "TRANSLATION_NOT_DISPLAYED"
	CodeClash         = "TRANSLATION_CLASH"
	CodeNewRegion     = "TRANSLATION_NEW_REGION"
	CodePluralSkipped = "PO_PLURAL_SKIPPED"
)

// Changes is what an import would do to one language. An import only adds and
// corrects: whatever it does not mention stays.
type Changes struct {
	// File holds the texts and overrides that are new or different. Its overrides name the objects of arrays by key.
	File *translation.File
	// Unchanged counts those that were already the same, and Unconfirmed the fuzzy
	// entries that were left out.
	Unchanged, Unconfirmed int
	// Clashes lists the entries of a PO file that were changed on both sides. Each has a warning too.
	Clashes []Clash
	// Undisplayed lists, by kind, the paths that a translated copy changes although they are no displayed texts.
	Undisplayed map[string][]string
	// Warnings are about texts that may not do what their translator meant.
	Warnings []model.Diagnostic

	report    *Report
	addresses translation.Addresses
}

func (r *Report) newChanges() *Changes {
	return &Changes{File: translation.NewFile(r.Locale), report: r, addresses: translation.AddressesIn(r.inventory.snapshot)}
}

// Texts counts the translations that are new or different, without the overrides.
func (c *Changes) Texts() int { return len(c.File.Ruleset) + len(c.File.Strings) }

// Before returns the translation that readers had of a source text, or "".
func (c *Changes) Before(source string) string {
	if text := c.report.Text(source); text != nil {
		return text.Translation
	}
	return ""
}

// NotIn counts the changes that a set does not show, because something in it wins over them.
func (c *Changes) NotIn(set *translation.Set) int {
	merged := cmp.Or(set.File(c.File.Locale), &translation.File{})
	count := countDifferent(c.File.Ruleset, merged.Ruleset) + countDifferent(c.File.Strings, merged.Strings)
	for address, override := range c.File.Overrides {
		if !slices.Equal(override.Texts, merged.Overrides[c.addresses.ByPosition(address)].Texts) {
			count++
		}
	}
	return count
}

func countDifferent(wanted, held map[string]string) int {
	count := 0
	for source, text := range wanted {
		if held[source] != text {
			count++
		}
	}
	return count
}

// setText records the translation of a source text, in the section where its readers look first.
func (c *Changes) setText(source, text string) {
	known, held := c.report.bySource[source], c.report.inventory.set.File(c.report.Locale)
	if held == nil {
		held = c.File
	}
	onlyRulesets := known == nil || !known.outsideRulesets
	section, before := c.File.Strings, held.Strings[source]
	if c.report.inventory.snapshot == nil || onlyRulesets && held.Ruleset[source] != "" {
		section, before = c.File.Ruleset, held.Ruleset[source]
	}
	if text == before || known != nil && known.plain && text == known.Translation {
		c.Unchanged++
		return
	}
	section[source] = text
}

func (c *Changes) setOverride(address translation.Address, override translation.Override) {
	c.File.Overrides[c.addresses.ByKey(address)] = override
}

// warnOfNewRegion warns when an import starts a language such as de-AT beside de, which may have been meant.
func (c *Changes) warnOfNewRegion() {
	set, l := c.report.inventory.set, c.report.Locale
	if set.File(l) != nil || c.File.Empty() {
		return
	}
	if parents := locale.Chain(locale.Prefer(l), set.Locales(), c.report.SourceLocale); len(parents) > 0 {
		c.warnf(model.Diagnostic{}, CodeNewRegion, "%s is a new language beside %s, whose readers will not get these texts; "+
			"if they are for %[2]s, name that locale for the import, and delete %[1]s", l, parents[0])
	}
}

func (c *Changes) warnf(at model.Diagnostic, code, format string, args ...any) {
	at.Severity, at.Code, at.Message = model.SeverityWarning, code, fmt.Sprintf(format, args...)
	c.Warnings = append(c.Warnings, at)
}

func (c *Changes) checkTokens(at model.Diagnostic, source, text string) {
	if mismatch, differ := translation.CompareTokens(source, text); differ {
		c.warnf(at, translation.CodeTokenMismatch, "the translation of %.60q %s", source, mismatch)
	}
}

// ApplyTo returns a translation file's document with the changes made in it,
// or a new document for nil. The order of what was there is kept.
func (c *Changes) ApplyTo(document *jsondoc.Value) *jsondoc.Value {
	changes := c.File.JSON()
	if document == nil {
		return changes
	}
	changes.Delete("_meta")
	document = document.Clone()
	// A kind may be written in any letter case, and must not be added again in another.
	kinds := changes.Get("overrides").Fields()
	for _, written := range document.Get("overrides").Fields() {
		if i := slices.IndexFunc(kinds, func(m jsondoc.Member) bool { return strings.EqualFold(m.Key, written.Key) }); i >= 0 {
			kinds[i].Key = written.Key
		}
	}
	// An override replaces one that names the same text in another way.
	changed := c.addresses.OverridesByPosition(c.File.Overrides)
	removeOverrides(document, func(written translation.Address) bool {
		_, isRewritten := c.File.Overrides[written]
		_, isChanged := changed[c.addresses.ByPosition(written)]
		return isChanged && !isRewritten
	})
	overlay(document, changes)
	return document
}

func overlay(object, changes *jsondoc.Value) {
	index := make(map[string]int, len(object.Members))
	for i, member := range object.Members {
		index[member.Key] = i
	}
	for _, change := range changes.Members {
		switch i, found := index[change.Key]; {
		case !found:
			object.Members = append(object.Members, change)
		case change.Value.Is(jsondoc.Object) && object.Members[i].Value.Is(jsondoc.Object):
			overlay(object.Members[i].Value, change.Value)
		default:
			object.Members[i].Value = change.Value
		}
	}
}

// Prune returns a translation file's document without its stale keys and
// overrides, and how many those were.
func (r *Report) Prune(document *jsondoc.Value) (*jsondoc.Value, int) {
	sources, addresses := map[string]bool{}, map[translation.Address]bool{}
	for _, stale := range r.Stale() {
		if stale.Address != nil {
			addresses[*stale.Address] = true
		} else {
			sources[stale.Source] = true
		}
	}
	document = document.Clone()
	removed := removeMembers(document.Get("ruleset"), func(key string) bool { return sources[key] }) +
		removeMembers(document.Get("strings"), func(key string) bool { return sources[key] })
	converter := translation.AddressesIn(r.inventory.snapshot)
	removed += removeOverrides(document, func(written translation.Address) bool { return addresses[converter.ByPosition(written)] })
	for _, kind := range document.Get("overrides").Fields() {
		kind.Value.Members = slices.DeleteFunc(kind.Value.Members, func(m jsondoc.Member) bool { return len(m.Value.Members) == 0 })
	}
	return document, removed
}

func removeOverrides(document *jsondoc.Value, unwanted func(written translation.Address) bool) (removed int) {
	for _, kind := range document.Get("overrides").Fields() {
		for _, definition := range kind.Value.Members {
			removed += removeMembers(definition.Value, func(pointer string) bool {
				return unwanted(translation.Address{Kind: strings.ToLower(kind.Key), Key: definition.Key, Pointer: pointer})
			})
		}
	}
	return removed
}

func removeMembers(object *jsondoc.Value, unwanted func(key string) bool) int {
	before := len(object.Fields())
	if before > 0 {
		object.Members = slices.DeleteFunc(object.Members, func(m jsondoc.Member) bool { return unwanted(m.Key) })
	}
	return before - len(object.Fields())
}
