package coverage

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lorekeep/lorekeep/internal/rules/json/jsondoc"
	"github.com/lorekeep/lorekeep/internal/rules/language/po"
	"github.com/lorekeep/lorekeep/internal/rules/language/translation"
	"github.com/lorekeep/lorekeep/model"
)

// maxReferences is how many of a text's addresses its entry names.
const maxReferences = 5

// generator names this program in an export's header.
const generator = "Lorekeep"

// braceFormat makes Poedit and Weblate check {tokens} while the translator types.
const braceFormat = "python-brace-format"

// onlyTokens matches a text whose braces all belong to tokens that gettext understands.
var onlyTokens = regexp.MustCompile(`^[^{}]*(\{[A-Za-z_][A-Za-z0-9_]*\}[^{}]*)+$`)

// PO returns the language as a gettext file: every text, then each override
// with its address as the context, then the stale translations as obsolete
// entries. A missing text that a stale key resembles gets its translation as a
// fuzzy suggestion. A report for no language gives a template.
func (r *Report) PO() []byte {
	file, record, addresses := po.File{Header: r.header()}, exportRecord{}, translation.AddressesIn(r.inventory.snapshot)
	suggestions := map[*Text]Stale{}
	for _, stale := range r.Stale() {
		if _, taken := suggestions[stale.Likely]; stale.Likely != nil && !taken {
			suggestions[stale.Likely] = stale
		}
	}
	for _, text := range r.Texts {
		if text.plain {
			file.Entries = append(file.Entries, r.textEntry(text, suggestions[text]))
			record.add(po.Entry{ID: text.Source}, text.Translation)
		}
	}
	for _, text := range r.optional {
		entry := r.textEntry(text, Stale{})
		entry.Notes = append(entry.Notes, "Optional: it has no words, or only operators see it.")
		file.Entries = append(file.Entries, entry)
	}
	for _, o := range r.overrides {
		entry := overrideEntry(o, addresses.ByKey(o.target.Address))
		file.Entries = append(file.Entries, entry)
		record.add(entry, entry.Text)
	}
	if r.Locale != "" {
		file.Header = append(file.Header, record.field(r.Locale))
	}
	for _, stale := range r.Stale() {
		if stale.Address == nil {
			file.Entries = append(file.Entries, po.Entry{ID: stale.Source, Text: stale.Translation, Obsolete: true})
		}
	}
	file.Entries = slices.DeleteFunc(file.Entries, func(e po.Entry) bool { return e.ID == "" || !po.CanHold(e.Context+e.ID) })
	for i, entry := range file.Entries {
		if !po.CanHold(entry.Text + entry.PreviousID) {
			file.Entries[i].Text, file.Entries[i].PreviousID = "", ""
		}
	}
	return file.Encode()
}

// header has no date of its own, so that exporting twice gives the same bytes.
func (r *Report) header() []po.Field {
	return []po.Field{
		{Name: "Project-Id-Version", Value: r.inventory.name},
		{Name: "PO-Revision-Date"},
		{Name: "Last-Translator"},
		{Name: "Language-Team"},
		{Name: "Language", Value: gettextCode(r.Locale)},
		{Name: "MIME-Version", Value: "1.0"},
		{Name: "Content-Type", Value: "text/plain; charset=UTF-8"},
		{Name: "Content-Transfer-Encoding", Value: "8bit"},
		{Name: "X-Source-Language", Value: gettextCode(r.SourceLocale)},
		{Name: "X-Generator", Value: generator},
	}
}

func gettextCode(l model.Locale) string { return strings.ReplaceAll(string(l), "-", "_") }

func (r *Report) textEntry(text *Text, suggestion Stale) po.Entry {
	entry := po.Entry{ID: text.Source, Text: text.Translation}
	for _, address := range text.Addresses[:min(len(text.Addresses), maxReferences)] {
		entry.References = append(entry.References, address.String())
	}
	if more := len(text.Addresses) - maxReferences; more > 0 {
		entry.Notes = append(entry.Notes, fmt.Sprintf("Also shown in %d more places.", more))
	}
	if !text.missing && text.Locale != r.Locale {
		entry.Notes = append(entry.Notes, fmt.Sprintf("Taken from %s until you change it.", text.Locale))
	}
	if suggestion.Likely != nil {
		entry.Text, entry.PreviousID, entry.Flags = suggestion.Translation, suggestion.Source, []string{po.FlagFuzzy}
	}
	return withTokenCheck(entry)
}

func overrideEntry(o override, address translation.Address) po.Entry {
	separator := o.separator()
	entry := po.Entry{
		Context: address.String(),
		ID:      strings.Join(o.target.Texts(), separator),
		Text:    strings.Join(o.texts, separator),
		Notes:   []string{"This translation is for this one place."},
	}
	if o.target.Value.Is(jsondoc.Array) {
		entry.Notes = append(entry.Notes, fmt.Sprintf("It is a list of any length, separated by %q.", separator))
	}
	return withTokenCheck(entry)
}

// The separators between the texts of an array: a line break, unless they hold one.
const (
	lineSeparator      = "\n"
	paragraphSeparator = "\n¶\n"
)

func (o override) separator() string {
	if strings.Contains(strings.Join(slices.Concat(o.target.Texts(), o.texts), ""), lineSeparator) {
		return paragraphSeparator
	}
	return lineSeparator
}

// withTokenCheck flags an entry that has tokens. One that is wrong already
// becomes fuzzy, which puts it among the translator's work.
func withTokenCheck(entry po.Entry) po.Entry {
	mismatch, differ := translation.CompareTokens(entry.ID, entry.Text)
	if entry.Text != "" && differ && !entry.Fuzzy() {
		entry.Notes = append(entry.Notes, fmt.Sprintf("The translation %s.", mismatch))
		entry.Flags = append(entry.Flags, po.FlagFuzzy)
	}
	if onlyTokens.MatchString(entry.ID) && (entry.Text == "" || entry.Fuzzy() || onlyTokens.MatchString(entry.Text)) {
		entry.Flags = append(entry.Flags, braceFormat)
	}
	return entry
}
