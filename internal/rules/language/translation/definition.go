package translation

import (
	"slices"

	"github.com/lorekeep/lorekeep/internal/rules/content/content"
	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
)

// Kind is the kind of the definitions that hold translations.
const Kind = "translations"

var snapshotSet = content.Derive(func(snapshot *content.Snapshot) *Set {
	var files []*File
	addresses := AddressesIn(snapshot)
	for _, definition := range snapshot.InPackageOrder(Kind) {
		file := ReadDefinition(definition.Body)
		file.Overrides = addresses.OverridesByPosition(file.Overrides)
		files = append(files, file)
	}
	return NewSet(files...)
}, Kind)

// Of returns the languages of a revision.
func Of(snapshot *content.Snapshot) *Set { return snapshotSet.Of(snapshot) }

// TextAt returns the string at an address in a definition as the reader sees it,
// or "" if there is none.
func (t Translator) TextAt(definition *content.Definition, pointer string) string {
	value := definition.Body.At(pointer)
	if !value.Is(jsondoc.String) {
		return ""
	}
	return t.LookupAt(Address{definition.Kind, definition.Key, pointer}, value.Text).Text
}

// TextsAt is TextAt for an array of strings, which an override may replace
// with a longer or shorter one.
func (t Translator) TextsAt(definition *content.Definition, pointer string) []string {
	address, array := Address{definition.Kind, definition.Key, pointer}, definition.Body.At(pointer)
	if override, _ := t.arrayOverride(address, array); override != nil {
		return slices.Clone(override)
	}
	var texts []string
	for i, item := range array.Elements() {
		if item.Is(jsondoc.String) {
			texts = append(texts, t.LookupAt(address.Item(i), item.Text).Text)
		}
	}
	return texts
}

// LookupAt is Lookup for a known address. Within a language an override comes first.
func (t Translator) LookupAt(address Address, source string) Result {
	t.scope = scopeOf(address.Kind)
	for _, file := range t.chain {
		if text, overridden := t.scope.findAt(file, address, source); text != "" {
			return Result{Source: source, Text: text, Locale: file.Locale, Overridden: overridden}
		}
	}
	return t.Lookup(source)
}

func (s scope) findAt(file *File, address Address, source string) (text string, overridden bool) {
	if override, ok := file.Overrides[address]; ok && !override.IsArray {
		return override.Texts[0], true
	}
	return s.find(file, source), false
}

// arrayOverride returns the texts that replace a whole array and the file that
// has them, unless a better language translates some of the array's items.
func (t Translator) arrayOverride(address Address, array *jsondoc.Value) ([]string, *File) {
	if !isTextArray(array) {
		return nil, nil
	}
	for rank, file := range t.chain {
		override := file.Overrides[address]
		if !override.IsArray {
			continue
		}
		for _, better := range t.chain[:rank] {
			for i, item := range array.Items {
				if text, _ := scopeOf(address.Kind).findAt(better, address.Item(i), item.Text); text != "" {
					return nil, nil
				}
			}
		}
		return override.Texts, file
	}
	return nil, nil
}

func isTextArray(value *jsondoc.Value) bool {
	return len(value.Elements()) > 0 &&
		!slices.ContainsFunc(value.Items, func(item *jsondoc.Value) bool { return !item.Is(jsondoc.String) })
}

// IsRulesetKind reports whether a kind's texts belong to a ruleset.
func IsRulesetKind(kind string) bool {
	return kind == "rulesets" || kind == "ruleset-catalogs" || kind == "ruleset-layers"
}

func scopeOf(kind string) scope {
	if IsRulesetKind(kind) {
		return scopeRuleset
	}
	return scopeDefinition
}
